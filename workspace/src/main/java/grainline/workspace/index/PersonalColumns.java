package grainline.workspace.index;

import grainline.compiler.config.Configuration;
import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Definition;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.Personal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which columns hold personal data: those that are tagged, listed in grainline.yml or
 * recognised, those of a tagged table, and every column whose value is computed from one of them.
 */
public final class PersonalColumns {

  private final Index index;
  private final Flow flow;
  private final Map<String, StoredTable> tables = new HashMap<>();
  private final Map<String, History.Kept> profiles;
  private final Set<String> listed;
  private final Map<String, Boolean> decided = new HashMap<>();
  private @Nullable Map<String, List<Node>> placed;

  /** {@code profiles} may grow meanwhile, if tables are asked about after those that they read. */
  public PersonalColumns(
      Index index, List<StoredTable> catalog, Map<String, History.Kept> profiles) {
    this.index = index;
    this.profiles = profiles;
    catalog.forEach(table -> tables.putIfAbsent(table.relation().toString(), table));
    flow = new Flow(index.graph());
    listed = listed(index.files());
  }

  /** The names under {@code warehouse.personal} in grainline.yml, in lower case. */
  public static Set<String> listed(Snapshot files) {
    return Configuration.read(files).section("warehouse").get("personal").texts().stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The table's personal columns, as the warehouse spells them. */
  public Set<String> of(StoredTable table) {
    List<Node> nodes = nodes(table.relation().toString());
    Set<String> personal = new TreeSet<>();
    for (StoredTable.Column column : table.columns()) {
      if (isStored(table, column) || nodes.stream().anyMatch(node -> has(node, column.name()))) {
        personal.add(column.name());
      }
    }
    return personal;
  }

  /**
   * The personal ones among the columns that a table of this bare name once had, in any warehouse.
   * It is taken for every relation of that name, since nothing links it any more.
   */
  Set<String> ofNamesakes(String table, Collection<String> columns) {
    List<Node> nodes =
        Stream.of(table, table.toLowerCase(Locale.ROOT))
            .flatMap(name -> index.graph().aliased(name).stream())
            .filter(node -> node.type().isRelation())
            .toList();
    return columns.stream()
        .filter(
            column -> isNamed(table, column) || nodes.stream().anyMatch(node -> has(node, column)))
        .collect(Collectors.toSet());
  }

  /** Whether a relation's column is personal. The name may be spelled as a file or catalog does. */
  public boolean has(Node relation, String column) {
    return Stream.of(column, column.toLowerCase(Locale.ROOT))
        .distinct()
        .anyMatch(name -> isPersonal(new Address(relation.id(), name)));
  }

  private List<Node> nodes(String stored) {
    if (placed == null) {
      placed =
          index.relations().stream()
              .collect(Collectors.groupingBy(node -> node.get(Property.STORED_AS)));
    }
    return placed.getOrDefault(stored, List.of());
  }

  private boolean isStored(StoredTable table, StoredTable.Column column) {
    History.Kept kept = profiles.get(table.relation().toString());
    return isNamed(table.relation().name(), column.name())
        || Personal.isTag(column.comment())
        || (kept != null
            && kept.profile().column(column.name()).filter(ColumnProfile::personal).isPresent());
  }

  /** Whether a column is personal by its name, or by the list in grainline.yml. */
  public boolean isNamed(String table, String column) {
    return isNamed(table, column, listed);
  }

  private static boolean isNamed(String table, String column, Set<String> listed) {
    return Personal.isName(column)
        || Stream.of(column, table + "." + column, table + ".*")
            .anyMatch(name -> listed.contains(name.toLowerCase(Locale.ROOT)));
  }

  private boolean isPersonal(Address column) {
    Node table = index.names().node(column.node());
    boolean any = column.column().equals(Address.ANY_COLUMN);
    StoredTable stored = tables.get(table.get(Property.STORED_AS));
    // What is stored is asked every time, since a profile may have been taken meanwhile.
    if (stored != null
        && stored.columns().stream()
            .anyMatch(
                c -> (any || c.name().equalsIgnoreCase(column.column())) && isStored(stored, c))) {
      return true;
    }
    Boolean known = decided.putIfAbsent(column.id(), false);
    if (known != null) {
      return known;
    }
    // Several sources may name one table, and a mark on any of them is a mark on it.
    List<Node> same = stored == null ? List.of(table) : nodes(stored.relation().toString());
    boolean personal =
        same.stream().anyMatch(node -> isMarked(node, column.column()))
            || (any
                ? index.table(table.id()).columns().stream()
                    .anyMatch(c -> isPersonal(new Address(table.id(), c.name())))
                : inherits(column));
    decided.put(column.id(), personal);
    return personal;
  }

  private boolean isMarked(Node table, String column) {
    return isTagged(table.attributes())
        || isNamed(table.name(), column)
        || index
            .graph()
            .node(new Address(table.id(), column).id())
            .filter(node -> isTagged(node.attributes()))
            .isPresent();
  }

  /** Whether a definition of any revision marks a column, or for {@code *} any that it lists. */
  public static boolean isMarked(Definition table, String column, Set<String> listed) {
    return isTagged(table.node().attributes())
        || isNamed(table.node().name(), column, listed)
        || isNamed(table.relation().table(), column, listed)
        || table.columns().stream()
            .filter(
                each -> column.equals(Address.ANY_COLUMN) || each.name().equalsIgnoreCase(column))
            .anyMatch(each -> isTagged(each.attributes()));
  }

  private boolean inherits(Address column) {
    List<Edge> sources =
        flow.upstream(column.id()).stream().filter(edge -> edge.kind().carriesValues()).toList();
    if (sources.isEmpty() && !index.graph().problems(column.node()).isEmpty()) {
      // Its SQL is not understood, so it may come from any column that the SQL reads.
      return flow.upstream(column.node()).stream()
          .filter(edge -> edge.kind() == EdgeKind.READS)
          .anyMatch(edge -> isPersonal(new Address(edge.from(), Address.ANY_COLUMN)));
    }
    return sources.stream()
        .map(edge -> Address.of(edge.from()))
        .anyMatch(source -> source.isColumn() && isPersonal(source));
  }

  /** Whether the tags or the meta entries of a table or a column say that it is personal. */
  static boolean isTagged(List<Node.Attribute> attributes) {
    for (Property.Mark mark : Property.marks(attributes)) {
      String name = mark.key();
      boolean isLabel = name.endsWith("tags") || !name.contains("owner");
      if (isLabel
          && !mark.value().matches("(?i)false|no|none|0|")
          && (Personal.isTag(name)
              || Personal.isTag(mark.value())
              || name.endsWith("policy_tags")
              || name.endsWith("masking_policy"))) {
        return true;
      }
    }
    return false;
  }
}
