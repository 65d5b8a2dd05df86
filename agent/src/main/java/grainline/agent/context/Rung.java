package grainline.agent.context;

import grainline.core.Phrases;
import grainline.core.UsageException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A layer of help for the model, which can be switched off to see what it is worth. */
public enum Rung {
  /** Tables, columns and types. */
  DDL,
  /** Descriptions, joins, and what the SQL says of rows and columns. */
  DOCS,
  /** Metric recipes, exact values, time coverage and caveats. */
  METRICS,
  EXAMPLES,
  /** Another try after a refusal or an error. */
  REPAIR,
  /** Another try after a finding of {@code check_sql}. */
  CHECK;

  /** The first {@code count} layers. */
  public static Set<Rung> upTo(int count) {
    return new TreeSet<>(List.of(values()).subList(0, count));
  }

  /** Reads numbers, ranges and names with commas between them, as in {@code 1-3,repair}. */
  public static Set<Rung> parse(String text) {
    Set<Rung> rungs = new TreeSet<>();
    for (String piece : text.strip().split("[,\\s]+", -1)) {
      String[] ends = piece.split("-", 2);
      if (!piece.equalsIgnoreCase("none")) {
        int from = position(ends[0]);
        int to = position(ends[ends.length - 1]);
        rungs.addAll(List.of(values()).subList(Math.min(from, to), Math.max(from, to) + 1));
      }
    }
    return rungs;
  }

  private static int position(String word) {
    return IntStream.range(0, values().length)
        .filter(
            i -> values()[i].name().equalsIgnoreCase(word) || word.equals(String.valueOf(i + 1)))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    "There is no layer '"
                        + Phrases.brief(word, 40)
                        + "'. Use 1 to 6, or ddl, docs, metrics, examples, repair and check, as in 1-3,repair."));
  }
}
