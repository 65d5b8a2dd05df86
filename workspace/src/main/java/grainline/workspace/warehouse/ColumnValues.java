package grainline.workspace.warehouse;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.countDistinct;
import static grainline.sql.write.SqlBuilder.in;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sql.syntax.Expr;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Session;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.Personal;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import grainline.workspace.lookup.Lookup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Counts the rows behind the values of a column, under the rules that hold for {@code query}. */
public final class ColumnValues {
  private static final int MAX_VALUES = 1_000_000;
  private static final Duration TIME = Duration.ofMinutes(2);

  private final Access access;
  private final Index index;
  private final boolean agent;
  private final PersonalColumns personal;

  /**
   * A column's values, each with its rows.
   *
   * @param empty how many rows hold null or a blank
   * @param personal whether it holds personal data, none of which may be stored
   */
  public record Counts(Map<String, Long> rows, long empty, boolean personal) {}

  private record Stored(StoredTable table, StoredTable.Column column) {}

  private ColumnValues(Access access, Index index, boolean agent) {
    this.access = access;
    this.index = index;
    this.agent = agent;
    access.current();
    personal = access.personal(index);
  }

  public static <T> T with(
      Context context, Index index, Caller caller, Function<ColumnValues, T> work) {
    return Access.with(
        context, access -> work.apply(new ColumnValues(access, index, caller.isAgent())));
  }

  /** The column of this name. */
  public static Node column(Index index, String name) {
    Node node = Lookup.node(index, name);
    if (node.type() != NodeType.COLUMN) {
      throw new UsageException(
          node.name()
              + " is not a column. Write TABLE.COLUMN; `describe "
              + node.name()
              + "` lists them.");
    }
    return node;
  }

  /** Fails with the fix if the workspace has no warehouse. */
  public static void require(Context context) {
    Access.with(context, Access::current);
  }

  /** The text columns that a profile found unique, where reading them costs nothing. */
  public List<Node> keyColumns() {
    List<Node> keys = new ArrayList<>();
    if (!access.current().inventory().engine().isLocal()) {
      return keys;
    }
    Map<String, History.Kept> profiles = access.history().latest();
    for (Node relation : index.relations()) {
      StoredTable table = access.table(relation).orElse(null);
      History.Kept kept = table == null ? null : profiles.get(table.relation().toString());
      if (table == null || kept == null) {
        continue;
      }
      for (Node column : index.graph().columns(relation.id())) {
        kept.profile().columns().stream()
            .filter(c -> c.name().equalsIgnoreCase(Address.of(column.id()).column()))
            .filter(c -> c.kind() == ColumnKind.TEXT && c.distinct() <= MAX_VALUES / 10)
            .filter(c -> c.distinct() > 1 && c.distinct() >= 0.95 * kept.profile().rows())
            .filter(c -> !personal.of(table).contains(c.name()))
            .findFirst()
            .ifPresent(found -> keys.add(column));
      }
    }
    return keys;
  }

  public Counts count(Node column) {
    Stored stored = stored(column);
    boolean hidden = personal.of(stored.table()).contains(stored.column().name());
    refuseAgent(column, hidden);
    String sql = sql(stored, select(text(stored), COUNT_ALL).groupBy(List.of(number(1))));
    List<List<String>> found = access.session().query(sql, TIME, MAX_VALUES + 1, Session::texts);
    if (found.size() > MAX_VALUES) {
      throw new UsageException(
          column.name()
              + " has more than "
              + Phrases.number(MAX_VALUES)
              + " values. Choose a column of codes or names.");
    }
    Map<String, Long> rows = new TreeMap<>();
    long empty = 0;
    for (List<String> row : found) {
      if (row.getFirst().isBlank()) {
        empty += Long.parseLong(row.getLast());
      } else {
        rows.merge(row.getFirst(), Long.parseLong(row.getLast()), Long::sum);
      }
    }
    hidden |= rows.keySet().stream().anyMatch(Personal::isValue);
    refuseAgent(column, hidden);
    return new Counts(rows, empty, hidden);
  }

  private void refuseAgent(Node column, boolean hidden) {
    if (hidden && agent) {
      throw new UsageException(
          column.name() + " holds personal data, so agents are not shown its values.");
    }
  }

  /** For each set of a column's values, the distinct values of another column in their rows. */
  public List<Long> distinct(Node column, Node other, List<Set<String>> sets) {
    if (!Address.of(column.id()).node().equals(Address.of(other.id()).node())) {
      throw new UsageException(other.name() + " and " + column.name() + " are not in one table.");
    }
    Stored stored = stored(column);
    Expr counted = countDistinct(storedColumn(stored(other).column().name()));
    List<Long> counts = new ArrayList<>();
    for (Set<String> values : sets) {
      SelectBuilder select =
          select(counted)
              .where(in(text(stored), values.stream().sorted().map(SqlBuilder::string).toList()));
      counts.add(
          values.isEmpty()
              ? 0
              : Long.parseLong(
                  access
                      .session()
                      .query(sql(stored, select), TIME, 1, Session::texts)
                      .getFirst()
                      .getFirst()));
    }
    return counts;
  }

  private String sql(Stored stored, SelectBuilder select) {
    return access
        .current()
        .inventory()
        .engine()
        .unparser()
        .query(select.from(stored.table().relation().from()));
  }

  private static Expr text(Stored stored) {
    Expr column = storedColumn(stored.column().name());
    return ColumnKind.of(stored.column().type()) == ColumnKind.TEXT
        ? column
        : cast(column, "varchar");
  }

  private Stored stored(Node column) {
    Address address = Address.of(column.id());
    QueryRules rules = QueryRules.of(access, agent);
    if (rules.closed() != null) {
      throw new UsageException(rules.closed());
    }
    Stored stored =
        access
            .table(index.names().node(address.node()))
            .flatMap(table -> table.column(address.column()).map(found -> new Stored(table, found)))
            .orElseThrow(
                () ->
                    new UsageException(
                        column.name()
                            + " is not in the warehouse. Build it, then run `grainline index`."));
    if (!rules.allows(stored.table().relation())) {
      throw new UsageException(
          stored.table().relation() + " is outside the schemas that agents may read.");
    }
    return stored;
  }
}
