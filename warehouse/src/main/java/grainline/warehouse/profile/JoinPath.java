package grainline.warehouse.profile;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.as;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.countIf;
import static grainline.sql.write.SqlBuilder.equal;
import static grainline.sql.write.SqlBuilder.filled;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.storedColumn;
import static grainline.sql.write.SqlBuilder.total;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.write.SelectBuilder;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A chain of equality joins. Columns are spelled as the warehouse spells them. */
public record JoinPath(StoredTable from, List<JoinPath.Step> steps) {
  /** Joins {@code columns} of the table before it to {@code tableColumns} of {@code table}. */
  public record Step(List<String> columns, StoredTable table, List<String> tableColumns) {}

  /** The name that its measures are kept under. */
  public String label() {
    StringBuilder label = new StringBuilder(from.relation().toString());
    steps.forEach(
        step ->
            label
                .append(step.columns())
                .append(" = ")
                .append(step.tableColumns())
                .append(step.table().relation()));
    return label.toString();
  }

  /** A value that changes whenever one of its tables does, or "" if there is none. */
  public String version() {
    List<String> versions = tables().map(StoredTable::version).toList();
    return versions.contains("") ? "" : String.join(" ", versions);
  }

  public Stream<StoredTable> tables() {
    return Stream.concat(Stream.of(from), steps.stream().map(Step::table));
  }

  /**
   * Measures it in one query. Counts are added up from the far end, so the joined rows are never
   * built, however far they would fan out.
   */
  public JoinMeasure measure(Session session, Duration timeout, Instant now) {
    Expr matches = column("w", "n");
    SelectBuilder select =
        select(
                COUNT_ALL,
                countIf(filled(qualified(steps.getFirst().columns()))),
                call("count", matches),
                total(matches))
            .from(as(from.relation().from(), "t"));
    return session.query(
        session.engine().unparser().query(joinCounts(select, From.Join.Kind.LEFT, 0)),
        timeout,
        0,
        result -> {
          result.next();
          return new JoinMeasure(
              now.toString(),
              result.getLong(1),
              result.getLong(2),
              result.getLong(3),
              result.getLong(4));
        });
  }

  /** Joins {@code w}, which has for each key of a step the rows from there on, counted as n. */
  private SelectBuilder joinCounts(SelectBuilder select, From.Join.Kind kind, int position) {
    Step step = steps.get(position);
    List<Expr> keys = qualified(step.tableColumns());
    SelectBuilder counts =
        select().keyItems(keys).from(as(step.table().relation().from(), "t")).groupBy(keys);
    if (position == steps.size() - 1) {
      counts.item(COUNT_ALL, "n");
    } else {
      joinCounts(
          counts.item(call("sum", column("w", "n")), "n"), From.Join.Kind.INNER, position + 1);
    }
    return select.join(
        kind,
        counts.as("w"),
        equal(qualified(step.columns()), SelectBuilder.keys("w", keys.size())));
  }

  private static List<Expr> qualified(List<String> columns) {
    return columns.stream().map(column -> storedColumn("t", column)).toList();
  }
}
