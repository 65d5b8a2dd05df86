package grainline.sql.schema;

import grainline.sql.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table as a statement sees it.
 *
 * @param id the caller's name for the table, used in all results
 * @param columns the columns known to exist, in order, spelled as by {@code Dialect.normalize}
 * @param open whether it may have more columns than those
 */
public record Table(
    String id, List<Table.Column> columns, boolean open, List<Constraint> constraints) {
  /** A column. Its type is unknown if nobody says. */
  public record Column(String name, DataType type) {}

  /** A table of which only the name is known. */
  public static Table unknown(String id) {
    return new Table(id, List.of(), true, List.of());
  }

  /** This table with more constraints, such as a model's own tests. */
  public Table with(List<Constraint> more) {
    return new Table(
        id, columns, open, Stream.concat(constraints.stream(), more.stream()).toList());
  }

  /** This table under another id. */
  public Table named(String newId) {
    return new Table(newId, columns, open, constraints);
  }
}
