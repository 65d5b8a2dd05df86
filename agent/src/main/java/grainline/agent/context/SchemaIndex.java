package grainline.agent.context;

import grainline.compiler.config.Configuration;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.sources.dbt.project.Target;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.Context;
import grainline.workspace.generated.Aspect;
import grainline.workspace.generated.Blank;
import grainline.workspace.generated.Filled;
import grainline.workspace.generated.Generated;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.joins.DirectJoin;
import grainline.workspace.search.Standing;
import grainline.workspace.warehouse.Queryable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One revision's tables, joins and metrics, indexed in memory for questions. It is built once and
 * kept for the last few revisions, so that a running server does not read the graph for each one.
 */
public final class SchemaIndex {
  private static final Kept<SchemaIndex> KEPT = new Kept<>(3);
  private static final Set<String> LAYER_WORDS =
      Set.copyOf(Stems.of("dim fct fact stg int rpt mart base grp raw src tbl vw"));
  private static final Pattern WORKINGS =
      Pattern.compile("(stg|base|int|tmp|temp|raw|src)_.*|.*/(staging|intermediate|base)/.*");
  private static final Pattern MART =
      Pattern.compile("(dim|fct|fact|rpt|mart)_.*|.*/(marts?|gold|reports?)/.*");

  final List<Sheet> sheets;
  final Map<String, Integer> positions = new HashMap<>();
  final Map<String, List<DirectJoin>> joins = new HashMap<>();
  final Ranking ranking;
  final Recipes recipes;
  final SheetFacts.Known facts = new SheetFacts.Known();
  private final Queryable warehouse;
  private final Dialect dialect;
  private final String version;

  private SchemaIndex(Context context, Index index, String version) {
    this.version = version;
    warehouse = Queryable.of(context, index);
    List<Outline> outlines = index.outlines();
    dialect = warehouse.engine() != null ? warehouse.engine().dialect() : commonest(outlines);
    Map<String, String> generated =
        Generated.of(
                context,
                () ->
                    index.relations().stream()
                        .flatMap(node -> Blank.of(node, index).stream())
                        .filter(blank -> blank.aspect() != Aspect.ROLE)
                        .toList())
            .stream()
            .collect(
                Collectors.toMap(
                    Filled::id,
                    text ->
                        text.text() + (text.strength() == Strength.GENERATED ? " (generated)" : ""),
                    (one, other) -> one));
    Map<String, Standing> standings = Standing.of(index.relations(), index.graph());
    Map<String, Sheet> byName = new LinkedHashMap<>();
    Map<String, String> names = new HashMap<>();
    for (Outline outline : outlines) {
      Node node = index.names().node(outline.relation().id());
      if (isQueryable(node, outline)) {
        Sheet sheet = sheet(node, outline, index, generated, standings.get(node.id()));
        names.put(node.id(), sheet.sqlName());
        // A source is often a seed or a model under another id.
        byName.merge(
            sheet.sqlName(),
            sheet,
            (one, other) -> other.standing() > one.standing() ? other : one);
      }
    }
    sheets = List.copyOf(byName.values());
    List<String> order = List.copyOf(byName.keySet());
    Map<String, Integer> places =
        IntStream.range(0, order.size()).boxed().collect(Collectors.toMap(order::get, i -> i));
    names.forEach((id, name) -> positions.put(id, Objects.requireNonNull(places.get(name))));
    for (DirectJoin join : DirectJoin.known(index)) {
      if (positions.containsKey(join.left()) && positions.containsKey(join.right())) {
        Stream.of(join.left(), join.right())
            .distinct()
            .forEach(
                id -> joins.computeIfAbsent(sheet(id).id(), key -> new ArrayList<>()).add(join));
      }
    }
    ranking = new Ranking(sheets, positions, joins);
    recipes = new Recipes(index, positions.keySet());
  }

  public static SchemaIndex of(Context context, Index index) {
    String settings =
        index.files().exists(Configuration.FILE) ? index.files().version(Configuration.FILE) : "";
    String version =
        Digest.of(
            index.overview().revision(),
            Queryable.version(context),
            settings,
            Generated.version(context));
    return KEPT.get(context.workspace() + version, () -> new SchemaIndex(context, index, version));
  }

  /** Changes with the graph, the settings and the data. */
  public String version() {
    return version;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Queryable warehouse() {
    return warehouse;
  }

  public boolean isEmpty() {
    return sheets.isEmpty();
  }

  Sheet sheet(String id) {
    return sheets.get(Objects.requireNonNull(positions.get(id)));
  }

  private static Dialect commonest(List<Outline> outlines) {
    return outlines.stream()
        .collect(Collectors.groupingBy(Outline::dialect, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(Dialect.ANSI);
  }

  private boolean isQueryable(Node node, Outline outline) {
    if (warehouse.engine() != null) {
      return warehouse.tables().containsKey(node.id());
    }
    return !Set.of(NodeType.QUERY, NodeType.STREAM, NodeType.DERIVED_TABLE).contains(node.type())
        && !outline.relation().name().table().startsWith("__dbt__cte__");
  }

  private Sheet sheet(
      Node node,
      Outline outline,
      Index index,
      Map<String, String> generated,
      @Nullable Standing ofModel) {
    Standing.Role role = ofModel == null ? Standing.Role.FINAL : ofModel.role();
    Queryable.Stored stored = warehouse.tables().get(node.id());
    TableProfile profile = stored == null ? null : stored.profile();
    Map<String, Node> described = new HashMap<>();
    index
        .graph()
        .columns(node.id())
        .forEach(column -> described.put(Address.of(column.id()).column(), column));
    Map<String, String> types = new LinkedHashMap<>();
    if (stored != null) {
      // A query runs on the table as it was built, whatever its model says by now.
      stored
          .table()
          .columns()
          .forEach(column -> types.put(dialect.normalize(column.name(), true), column.type()));
    } else {
      outline.table().columns().forEach(column -> types.put(column.name(), column.type().name()));
      if (outline.table().open()) {
        new Flow(index.graph())
            .columnsInUse(node.id())
            .forEach(name -> types.putIfAbsent(name, ""));
      }
      outline.missingColumns().forEach(types::remove);
    }
    List<Sheet.Column> columns = new ArrayList<>();
    types.forEach(
        (name, type) -> {
          Node known = described.get(name);
          ColumnProfile seen = profile == null ? null : profile.column(name).orElse(null);
          String description = known == null ? "" : description(known, generated);
          columns.add(
              new Sheet.Column(
                  name,
                  type.isEmpty() && known != null ? known.get(Property.TYPE) : type,
                  description,
                  Stems.of(name),
                  new TreeSet<>(Stems.of(description)),
                  values(name, seen, outline.table()),
                  seen));
        });
    List<String> stems =
        Stems.of(node.name()).stream()
            .filter(stem -> !LAYER_WORDS.contains(stem))
            .distinct()
            .toList();
    String name =
        stored != null
            ? stored.sqlName()
            : outline.relation().name().parts().stream()
                .filter(part -> !part.equals(Target.UNNAMED_DATABASE))
                .map(part -> Quoting.folded(part, dialect))
                .collect(Collectors.joining("."));
    return new Sheet(
        node,
        outline,
        name,
        description(node, generated),
        columns,
        profile,
        stems,
        role,
        (role.isRetired() ? 0.5 : standing(node)) * (columns.isEmpty() ? 0.5 : 1));
  }

  private static String description(Node node, Map<String, String> generated) {
    return node.description().isBlank()
        ? generated.getOrDefault(node.id(), "")
        : node.description();
  }

  private static List<String> values(String name, @Nullable ColumnProfile seen, Table table) {
    if (seen != null) {
      List<ColumnProfile.Value> values = seen.values();
      return values == null || seen.kind() != ColumnKind.TEXT
          ? List.of()
          : values.stream().map(ColumnProfile.Value::value).toList();
    }
    for (Constraint constraint : table.constraints()) {
      if (constraint instanceof Constraint.Values listed && listed.column().equals(name)) {
        return listed.values();
      }
    }
    return List.of();
  }

  private static double standing(Node node) {
    String name = node.name().toLowerCase(Locale.ROOT);
    String file = node.location().file();
    if (node.isUndefined() || node.isInstalled()) {
      return 0.55;
    }
    if (node.type() == NodeType.SOURCE) {
      return 0.65;
    }
    if (WORKINGS.matcher(name).matches() || WORKINGS.matcher(file).matches()) {
      return 0.75;
    }
    return MART.matcher(name).matches() || MART.matcher(file).matches() ? 1 : 0.9;
  }
}
