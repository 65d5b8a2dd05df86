package grainline.compiler.semantic.sql;

import static grainline.sql.write.SqlBuilder.and;
import static grainline.sql.write.SqlBuilder.as;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.name;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.table;
import static grainline.sql.write.SqlBuilder.when;

import grainline.compiler.semantic.Field;
import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Term;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Metric;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.TimeUnit;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.SqlBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL that joins a metric to its time spine. */
record Calendar(Metric metric, Idioms idioms, Script script) {
  static TimeUnit grain(Term time) {
    return Objects.requireNonNullElse(time.fields().getFirst().grain(), TimeUnit.DAY);
  }

  static boolean isTime(Term key) {
    return key.isOneField() && key.isOnlyTime();
  }

  /** The finest of the groups that are the metric's time. */
  static OptionalInt finest(List<Term> keys) {
    return IntStream.range(0, keys.size())
        .filter(i -> isTime(keys.get(i)))
        .boxed()
        .min(Comparator.comparingDouble(i -> grain(keys.get(i)).days()))
        .map(OptionalInt::of)
        .orElse(OptionalInt.empty());
  }

  /** The coarsest spine that is fine enough. */
  private Metric.Spine spine(TimeUnit unit) {
    return metric.spines().stream()
        .filter(spine -> spine.grain().determines(unit))
        .max(Comparator.comparingDouble(spine -> spine.grain().days()))
        .orElseThrow(
            () ->
                new Refused(
                    metric.name()
                        + " needs a time spine with a row for each "
                        + unit.label()
                        + ", and the project has none"));
  }

  /** A table with each start of a period once, in the column {@code period_start}. */
  String periods(TimeUnit unit) {
    Metric.Spine spine = spine(unit);
    return script.step(
        "each_" + unit.label(),
        select()
            .distinct()
            .item(new Verbatim(idioms.cut(unit, spine.column())), "period_start")
            .from(new Verbatim(spine.rows().sql())));
  }

  /**
   * A table with the groups that are times and, as {@code counted_to}, each time whose cumulative
   * value counts for them: all of those, or only the {@code min} or {@code max}.
   */
  String countedTimes(Cut cut, List<Term> keys, List<Term> conditions, TimeUnit own, String only) {
    Offset offset = offset(cut, keys);
    SelectBuilder select = select().from(as(table(periods(own)), "shown"));
    String counted = "shown.period_start";
    if (offset != null) {
      offset.checkMoves(metric.name(), own);
      counted = "earlier.period_start";
      select.join(
          Kind.INNER,
          as(table(periods(own)), "earlier"),
          offset.links(counted, "shown.period_start"));
    }
    Function<Field, String> column =
        field -> idioms.cut(grain(Term.of(field)), "shown.period_start");
    int groups = addTimes(select, cut, keys, column);
    Expr time = new Verbatim(counted);
    select
        .item(only.isEmpty() ? time : call(only, time), "counted_to")
        .groupByFirst(only.isEmpty() ? 0 : groups);
    return script.step(
        "counted_times",
        Script.where(select, conditions.stream().map(term -> term.sql(column)).toList()));
  }

  /** Adds the groups that are times, and says how many there are. */
  private static int addTimes(
      SelectBuilder select, Cut cut, List<Term> keys, Function<Field, String> column) {
    int count = 0;
    for (int i = 0; i < keys.size(); i++) {
      if (isTime(keys.get(i))) {
        select.item(new Verbatim(keys.get(i).sql(column)), cut.aliases().get(i));
        count++;
      }
    }
    return count;
  }

  /** The cut's offset for the finest of its times, or null if it has none. */
  @Nullable Offset offset(Cut cut, List<Term> keys) {
    Calculation.Input input = cut.offset();
    if (input == null) {
      return null;
    }
    int finest =
        finest(keys)
            .orElseThrow(
                () ->
                    new Refused(
                        metric.name()
                            + " is read at an earlier time, so it has to be grouped by time; add --grain"));
    return new Offset(input, grain(keys.get(finest)), idioms);
  }

  /**
   * Gives each period the value that a table has for it, or for the time that the cut is offset to.
   *
   * @param conditions conditions on the time alone, which choose the periods
   * @param keepEmpty whether a period with no value gets a row
   */
  String join(String table, Cut cut, List<Term> keys, List<Term> conditions, boolean keepEmpty) {

    Metric.Spine spine =
        spine(
            Stream.concat(keys.stream().filter(Calendar::isTime), conditions.stream())
                .flatMap(term -> term.fields().stream())
                .map(field -> grain(Term.of(field)))
                .map(
                    unit ->
                        unit.days() > 1
                                && metric.spines().stream()
                                    .anyMatch(other -> other.grain() == TimeUnit.DAY)
                            ? TimeUnit.DAY
                            : unit)
                .min(Comparator.comparingDouble(TimeUnit::days))
                .orElse(TimeUnit.DAY));
    Function<Field, String> column = field -> idioms.cut(grain(Term.of(field)), spine.column());
    SelectBuilder periods = select().from(new Verbatim(spine.rows().sql()));
    periods.groupByFirst(addTimes(periods, cut, keys, column));
    Offset offset = offset(cut, keys);
    List<String> tests = conditions.stream().map(term -> term.sql(column)).toList();
    // A part of a period must not be compared with the whole of an earlier one.
    boolean wholeOnly = offset != null && conditions.stream().anyMatch(offset::isCutBy);
    if (wholeOnly) {
      Expr passes = and(tests.stream().<Expr>map(Verbatim::new).toList());
      periods.having(
          infix(call("min", call("coalesce", when(passes, number(1)), number(0))), "=", number(1)));
    } else {
      Script.where(periods, tests);
    }
    SelectBuilder select = select().from(as(table(script.step("periods", periods)), "periods"));
    for (int i = 0; i < keys.size(); i++) {
      select.item(
          SqlBuilder.column(
              name(isTime(keys.get(i)) ? "periods" : "counted"), cut.aliases().get(i)));
    }
    Name on = cut.aliases().get(finest(keys).orElseThrow());
    Expr period = SqlBuilder.column(name("periods"), on);
    return script.step(
        metric.name(),
        select
            .item(SqlBuilder.column(name("counted"), idioms.name(metric.name())))
            .join(
                keepEmpty ? Kind.LEFT : Kind.INNER,
                as(table(table), "counted"),
                infix(
                    SqlBuilder.column(name("counted"), on),
                    "=",
                    offset == null ? period : new Verbatim(offset.earlier(idioms.sql(period))))));
  }
}
