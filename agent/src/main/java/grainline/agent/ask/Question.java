package grainline.agent.ask;

import grainline.agent.context.Rung;
import grainline.core.UsageException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * A question, and how it is to be answered.
 *
 * @param repairs the most times that the model may try again
 * @param limit the most rows; 0 for all
 * @param today the day that "last month" is counted from
 */
public record Question(String text, Set<Rung> rungs, int repairs, int limit, LocalDate today) {
  public Question {
    if (text.isBlank()) {
      throw new UsageException(
          "The question is empty. Ask one, as in: grainline ask 'What was revenue last month?'");
    }
    text = text.strip();
    rungs = Collections.unmodifiableSet(new TreeSet<>(rungs));
  }
}
