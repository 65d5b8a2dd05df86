package grainline.workspace.meaning;

import grainline.core.Location;
import grainline.core.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One step of one table on the way from the sources to a table or a column.
 *
 * @param of the table that takes it
 */
public record Clause(
    String of,
    Clause.Kind kind,
    String text,
    Scope scope,
    Clause.Weight weight,
    Location location) {
  /** What a step does. */
  public enum Kind {
    SOURCE,
    FILTER,
    JOIN,
    GROUP,
    DEDUPE,
    COMBINE,
    LIMIT,
    VALUE,
    /** Something that is not understood, and that may do any of these. */
    UNKNOWN
  }

  /** How much it says to someone who asks what the rows or the values are. */
  public enum Weight {
    TELLING,
    /** A cast, a DISTINCT, a test against the present, or a look-up of other columns. */
    ROUTINE,
    /** It computes what a filter tests. */
    INDIRECT
  }

  /** Its text, with the rows that it is for if those are not all. */
  public String scopedText() {
    return switch (scope.kind()) {
      case ALL -> text;
      case ARM -> text + "  [rows from " + scope.label() + " only]";
      case MATCH -> kind == Kind.VALUE ? text : text + "  [matches in " + scope.label() + " only]";
      case LATER -> scope.label() + ": " + text;
    };
  }

  /** The nearest {@code limit} clauses, in their order. A limit of 0 keeps all. */
  public static List<Clause> nearest(List<Clause> all, int limit) {
    List<Clause> ranked = new ArrayList<>(all.reversed());
    ranked.sort(Comparator.comparingInt(Clause::rank));
    Set<Clause> kept = new HashSet<>(Phrases.first(ranked, limit));
    return all.stream().filter(kept::contains).toList();
  }

  /** How far it lies from the table's own rows and values. The lowest is told first. */
  public int rank() {
    int own =
        switch (kind) {
          case UNKNOWN, VALUE -> weight == Weight.INDIRECT ? scope.distance() : 0;
          case SOURCE, FILTER, DEDUPE, LIMIT -> scope.distance();
          case JOIN, GROUP, COMBINE -> 1 + scope.distance();
        };
    return own + (weight == Weight.TELLING ? 0 : 3);
  }
}
