package grainline.sources.bi.powerquery;

import grainline.core.Location;
import grainline.sources.BadFileException;
import grainline.sources.bi.Workbook;
import grainline.sources.bi.Workbook.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the partitions of one table read, and how its columns come from that. */
public final class PowerQuery {
  private final Map<String, String> shared;
  private final Map<String, Expression> parsed = new HashMap<>();
  private final Reads reads;
  private final Evaluator evaluator;
  private @Nullable Rows rows;

  /** A column of the result. Its formula is "" if it is a copy. */
  public record Output(List<Column> sources, String formula) {}

  /** {@code shared} has the model's other queries, its functions and its parameters, by name. */
  public PowerQuery(Map<String, String> shared, Location at) {
    this.shared = shared;
    reads = new Reads(at);
    evaluator = new Evaluator(reads, this::definition);
  }

  private @Nullable Expression definition(String name) {
    String text = shared.get(name);
    return text == null
        ? null
        : parsed.computeIfAbsent(name, absent -> parse(text, "the query " + name));
  }

  private Expression parse(String text, String what) {
    try {
      return Parser.parse(text);
    } catch (BadFileException e) {
      reads.lost(what + " could not be read: " + e.getMessage());
      return new Expression.Operation(List.of());
    }
  }

  /** Adds a partition in M. */
  public void addM(String text) {
    add(reads.rows(evaluator.evaluate(parse(text, "its query"))));
  }

  /** Adds a partition in SQL. */
  public void addSql(String sql) {
    add(reads.query("", Value.Scalar.of(sql)));
  }

  /** Adds a partition that is a table, as in Direct Lake. */
  public void addTable(List<String> name) {
    add(reads.table("", name));
  }

  private void add(Rows partition) {
    rows = rows == null ? partition : rows.and(partition);
  }

  public Output column(String name) {
    Value value = rows == null ? Value.Scalar.UNKNOWN : rows.column(name);
    List<Column> sources = reads.sources(value, "a column of tables");
    return new Output(
        sources,
        value instanceof Value.Scalar scalar && !sources.isEmpty() ? scalar.formula() : "");
  }

  public List<Workbook.Origin> origins() {
    return List.copyOf(reads.origins.values());
  }

  /** What its steps do. Ask for its columns first, which may show more that is not understood. */
  public Workbook.Preparation preparation() {
    return new Workbook.Preparation(
        List.copyOf(reads.choosing),
        List.copyOf(reads.named),
        rows != null && !rows.whole(),
        reads.unknownSteps.isEmpty()
            ? ""
            : "its query has steps that are not followed: " + String.join(", ", reads.unknownSteps),
        String.join("; ", reads.unread));
  }
}
