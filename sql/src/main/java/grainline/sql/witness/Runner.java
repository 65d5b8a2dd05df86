package grainline.sql.witness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL on DuckDB. */
public interface Runner {
  /**
   * The rows, in which a value is a BigDecimal, a String, a Boolean, a list of those, or null.
   * Throws {@link NoWitness} with the engine's message if the query fails.
   */
  List<List<@Nullable Object>> rows(String sql);
}
