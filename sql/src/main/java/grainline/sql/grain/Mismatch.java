package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import grainline.sql.type.DataType;
import java.util.Collections;
import java.util.List;

/**
 * Why a row may meet several rows of a join's other side.
 *
 * @param missing the rest of that side's key, if the join matches on a part of it, or else its date
 */
record Mismatch(Observation.Cause cause, List<Variable> missing) {
  /** Whether all that is missing of the key is the date of a timestamp that is matched. */
  boolean lacksOnlyPeriodsOf(List<Variable> matched) {
    return !missing.isEmpty()
        && missing.stream()
            .allMatch(
                period ->
                    matched.stream()
                        .anyMatch(each -> ColumnWords.isPeriodOf(period.name, each.name)));
  }

  /** How far a key shows that there are several rows for the matched columns. */
  static Ground ground(List<Variable> key, List<Variable> matched, List<Variable> missing) {
    boolean dated = matched.stream().anyMatch(Mismatch::isTime);
    // A join on a cleaned or shortened form of a key is meant to find one row.
    if (!missing.isEmpty()
        && missing.stream()
            .allMatch(
                each ->
                    !isTime(each)
                        && matched.stream()
                            .anyMatch(value -> Additivity.reads(value, List.of(each))))) {
      return Ground.INCIDENTAL;
    }
    if (!missing.isEmpty()
        && missing.stream()
            .allMatch(each -> ColumnWords.isBookkeeping(each.name) && !isTime(each))) {
      return Ground.INCIDENTAL;
    }
    if (key.stream().allMatch(each -> isInStatedKey(each, false))) {
      // A matched column outside the key may well determine the rest of it. With as many columns as
      // the key has, the join is written for another key.
      if (!Collections.disjoint(key, matched) && !key.containsAll(matched)) {
        return matched.size() >= key.size() ? Ground.INCIDENTAL : Ground.MADE_KEY;
      }
      return !dated && missing.stream().anyMatch(Variable::isPeriod)
          ? Ground.STRUCTURE
          : Ground.STATED_KEY;
    }
    if (missing.stream()
        .allMatch(
            each ->
                ColumnWords.isDescriptive(each.name)
                    || each.ranks
                    || isAlias(each, matched)
                    || (dated && each.isPeriod()))) {
      return Ground.INCIDENTAL;
    }
    return missing.stream()
            .allMatch(
                each ->
                    each.isPeriod() && (matched.isEmpty() || ColumnWords.isOwnPeriod(each.name)))
        ? Ground.STRUCTURE
        : Ground.MADE_KEY;
  }

  private static boolean isTime(Variable column) {
    return column.isPeriod()
        || column.type.family() == DataType.Family.TIMESTAMP
        || ColumnWords.isTime(column.name);
  }

  /**
   * Whether its name says that a matched column gives it, as {@code user_email} gives {@code
   * user_id}.
   */
  static boolean isAlias(Variable column, List<Variable> matched) {
    return matched.stream()
        .anyMatch(
            each ->
                ColumnWords.nameOneThing(column.name, each.name)
                    || ColumnWords.isCodeOf(each.name, column.name)
                    || ColumnWords.isPeriodOf(column.name, each.name));
  }

  /** With {@code soft}, a test that only warns will do. */
  static boolean isInStatedKey(Variable column, boolean soft) {
    return column.scan != null
        && column.scan.table().constraints().stream()
            .anyMatch(
                each ->
                    each instanceof Constraint.Unique key
                        && key.strength() != Strength.PROVED
                        && (key.strength().atLeast(Strength.DECLARED) || (soft && key.mayFail()))
                        && key.columns().contains(column.name));
  }
}
