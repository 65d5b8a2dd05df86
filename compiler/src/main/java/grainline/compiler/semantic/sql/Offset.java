package grainline.compiler.semantic.sql;

import static grainline.sql.write.SqlBuilder.infix;

import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Term;
import grainline.sources.semantic.Calculation;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.TimeUnit;
import java.util.Objects;

/**
 * How an input is read at an earlier time, for periods of the unit {@code shown}. A period gets the
 * value of the stretch of time that lies the window before it.
 */
record Offset(Calculation.Input input, TimeUnit shown, Idioms idioms) {
  TimeUnit unit() {
    Calculation.Window window = input.offset();
    return window != null ? window.unit() : Objects.requireNonNull(input.offsetTo());
  }

  /** Whether it leads from each period of this unit to another, and not into the middle of one. */
  boolean fits(TimeUnit period) {
    Calculation.Window window = input.offset();
    if (window == null) {
      return period == unit() || (period.days() < unit().days() && period != TimeUnit.WEEK);
    }
    double periods = window.count() * window.unit().days() / period.days();
    return period.determines(window.unit())
        || (isOfMonths(period) == isOfMonths(window.unit())
            && Math.abs(periods - Math.rint(periods)) < 1e-9);
  }

  /** Throws {@link Refused} if a period has no one start of the grain that it is offset to. */
  void checkHasStart(String metric) {
    if (input.offset() == null && !fits(shown)) {
      throw new Refused(
          metric
              + " is read at the start of the "
              + unit().label()
              + ", and a "
              + shown.label()
              + " can lie in more than one "
              + unit().label()
              + "; use --grain "
              + unit().label());
    }
  }

  private static boolean isOfMonths(TimeUnit unit) {
    return unit.days() >= TimeUnit.MONTH.days();
  }

  /** Whether a condition may keep only a part of a period, or of its groups at some times. */
  boolean isCutBy(Term condition) {
    return input.offset() != null
        && condition.fields().stream()
            .anyMatch(
                field ->
                    field.metricTime()
                        && (!condition.isOnlyTime()
                            || !shown.determines(Calendar.grain(Term.of(field)))));
  }

  /** The start of the period that is read for the one that starts at this time. */
  String earlier(String start) {
    Calculation.Window window = input.offset();
    return window != null ? idioms.before(start, window) : idioms.cut(unit(), start);
  }

  /**
   * The condition under which one day, or finer time, counts towards the period of a later one.
   *
   * <p>Months differ in length. Going back a month from each day of a quarter would reach February
   * 28 from four days of March, and January 31 from none. Going forward takes each day to the next
   * month once. A week keeps its seven days, which follow the start of the week a month before.
   */
  Expr links(String earlier, String later) {
    Calculation.Window window = input.offset();
    if (window != null && isOfMonths(window.unit()) && isOfMonths(shown)) {
      return compared(later, "=", idioms.after(earlier, window));
    }
    if (window != null && isOfMonths(window.unit()) && shown == TimeUnit.WEEK) {
      String week = idioms.cut(shown, later);
      return compared(earlier, "=", idioms.plusDaysBetween(earlier(week), week, later));
    }
    return compared(earlier, "=", earlier(later));
  }

  private static Expr compared(String left, String operator, String right) {
    return infix(new Verbatim(left), operator, new Verbatim(right));
  }

  /**
   * How a row reaches the periods that read it: their unit, the join's condition, and its time
   * there.
   */
  record Move(TimeUnit periods, Expr condition, String time) {}

  /**
   * Moves a row's time as {@link #links} does. Only its period has to be in the spine, which may
   * end within the last one.
   *
   * @param own the unit of that time
   * @param start the start of a period of the spine
   */
  Move move(String time, TimeUnit own, String start) {
    Calculation.Window window = input.offset();
    if (window != null && (isOfMonths(shown) || !isOfMonths(window.unit()))) {
      String later = "(" + idioms.after(time, window) + ")";
      return new Move(shown, compared(start, "=", idioms.cut(shown, later)), later);
    }
    if (window != null && shown == TimeUnit.WEEK) {
      String first = earlier(start);
      String end = idioms.after(first, new Calculation.Window(1, shown));
      return new Move(
          shown,
          infix(compared(time, ">=", first), "and", compared(time, "<", end)),
          "(" + idioms.plusDaysBetween(start, first, time) + ")");
    }
    return new Move(own, links(time, start), start);
  }

  /**
   * Throws {@link Refused} unless data that has one time for each {@code own} unit can be moved.
   */
  void checkMoves(String metric, TimeUnit own) {
    boolean needsDays = shown == TimeUnit.WEEK && !fits(shown);
    if (input.offset() != null && (!fits(own) || (needsDays && own != TimeUnit.DAY))) {
      throw new Refused(
          metric
              + " has one time for each "
              + own.label()
              + ", so by "
              + shown.label()
              + " it cannot be read at an earlier "
              + unit().label());
    }
  }
}
