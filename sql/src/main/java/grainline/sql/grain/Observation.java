package grainline.sql.grain;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.text.TimeUnit;
import java.util.List;

/** Something seen while deriving, which a rule may turn into a finding. */
public sealed interface Observation {
  /**
   * An aggregate whose input may hold one value several times.
   *
   * @param value the repeated column, with its table where that is known
   * @param causes what repeats it, worst first
   * @param crossed the value's own table is on the many side of another join
   * @param counts the function is known to change when a row is repeated
   */
  record Repeated(
      String function, String value, List<Cause> causes, boolean crossed, boolean counts, Span span)
      implements Observation {}

  /**
   * A sum of values that do not add up over rows that differ in {@code across}.
   *
   * @param evident more than the kind of value shows that the sum is wrong
   * @param source where the value is made or read
   */
  record NotAdditive(
      Constraint.NotAdditive.Kind kind,
      String value,
      List<String> across,
      boolean evident,
      Span source,
      Span span)
      implements Observation {}

  /**
   * One reason why a value is on several rows.
   *
   * @param each what it is repeated for, to follow "once for each"
   * @param inherited it is repeated before any join of this query
   * @param test a query whose rows, if any, show that it is repeated, or ""
   */
  record Cause(
      Risk risk,
      Ground ground,
      String each,
      String detail,
      boolean inherited,
      String test,
      Span span) {
    Cause on(Ground other) {
      return new Cause(risk, other, each, detail, inherited, test, span);
    }

    /** The same risk at the same join, in the words of the earlier join that it stems from. */
    Cause explainedBy(Cause earlier) {
      String why = earlier.detail.isEmpty() ? "" : "in an earlier join, " + earlier.detail;
      return new Cause(risk, ground, earlier.each, why, inherited, earlier.test, span);
    }

    Cause undecided() {
      return new Cause(Risk.UNKNOWN, ground, each, detail, inherited, test, span);
    }

    /**
     * The risk that later queries are told of. Without a stated key or a structure behind it, it is
     * a likelihood at most.
     */
    Risk lastingRisk() {
      return switch (ground) {
        case STRUCTURE, STATED_KEY -> risk;
        case MADE_KEY, INCIDENTAL -> risk == Risk.BY_DESIGN ? Risk.LIKELY : risk;
      };
    }

    Strength lastingStrength() {
      return ground == Ground.STRUCTURE ? Strength.PROVED : Strength.ASSUMED;
    }
  }

  /** The query is too intricate to derive all of its grain within the bound on work. */
  record Abandoned() implements Observation {}

  /** A WHERE that drops every row for which an outer join found no match, by these tests. */
  record Undone(String table, String column, Span join, Span span, List<Scalar> tests)
      implements Observation {}

  /** A ranking whose partition is a key of its rows. */
  record OneRowEach(Strength strength, String reason, Span span) implements Observation {}

  /** A comparison with a value that the column does not hold. */
  record Absent(
      String column, String value, List<String> held, Strength strength, String reason, Span span)
      implements Observation {}

  /** A search for a snapshot's current rows by NULL, where they hold {@code current} instead. */
  record NeverNull(String column, String current, Span span) implements Observation {}

  /** A grouping by periods of a column whose range is known and is not cut by a filter. */
  record Bucketed(String column, TimeUnit unit, Constraint.Covers covers, Span span)
      implements Observation {}
}
