package grainline.agent.eval.suite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A question for {@code ask}.
 *
 * @param sql the queries whose rows are right; none if it must be declined
 * @param ranked whether the order of the rows counts
 * @param tempting a wrong query that the names suggest, or ""
 * @param fact what tells the right query from the tempting one, or null
 */
public record Golden(
    String id,
    String question,
    List<String> sql,
    boolean ranked,
    String tempting,
    Golden.@Nullable Fact fact) {
  /** Words that the context must have for a table, or for {@code table.column}. */
  public record Fact(String about, String says) {}

  public Golden(String id, String question, List<String> sql, boolean ranked) {
    this(id, question, sql, ranked, "", null);
  }
}
