package grainline.sql.witness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL on DuckDB. */
public interface Runner {
  /**
   * A table to run on.
   *
   * @param shape a query that gives its columns their types
   * @param rows a query that gives its rows, in order
   */
  record Table(String name, String shape, String rows) {}

  /**
   * The rows, in which a value is a BigDecimal, a String, a Boolean, a list of those, or null.
   * Throws {@link NoWitness} with the engine's message if the query fails.
   */
  List<List<@Nullable Object>> rows(List<Table> tables, String sql);
}
