package grainline.compiler.semantic.sql;

import grainline.compiler.semantic.Field;
import grainline.compiler.semantic.Idioms;
import grainline.compiler.semantic.Refused;
import grainline.compiler.semantic.Term;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Metric;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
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
        "select distinct "
            + idioms.cut(unit, spine.column())
            + " as period_start\nfrom "
            + spine.rows().sql());
  }

  /**
   * A table with the groups that are times and, as {@code counted_to}, each time whose cumulative
   * value counts for them: all of those, or only the {@code min} or {@code max}.
   */
  String countedTimes(Cut cut, List<Term> keys, List<Term> conditions, TimeUnit own, String only) {
    Offset offset = offset(cut, keys);
    String from = "from " + periods(own) + " as shown";
    String counted = "shown.period_start";
    if (offset != null) {
      offset.checkMoves(metric.name(), own);
      counted = "earlier.period_start";
      from +=
          "\ninner join "
              + periods(own)
              + " as earlier\n  on "
              + offset.links(counted, "shown.period_start");
    }
    Function<Field, String> column =
        field -> idioms.cut(grain(Term.of(field)), "shown.period_start");
    List<String> items = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      if (isTime(keys.get(i))) {
        items.add(keys.get(i).sql(column) + " as " + cut.aliases().get(i));
      }
    }
    int groups = only.isEmpty() ? 0 : items.size();
    items.add((only.isEmpty() ? counted : only + "(" + counted + ")") + " as counted_to");
    return script.step(
        "counted_times",
        Script.select(
            items, from, conditions.stream().map(term -> term.sql(column)).toList(), groups));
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
    List<String> periods = new ArrayList<>();
    List<String> items = new ArrayList<>();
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
    for (int i = 0; i < keys.size(); i++) {
      String alias = cut.aliases().get(i);
      if (isTime(keys.get(i))) {
        periods.add(keys.get(i).sql(column) + " as " + alias);
      }
      items.add((isTime(keys.get(i)) ? "periods." : "counted.") + alias);
    }
    items.add("counted." + idioms.name(metric.name()));
    Offset offset = offset(cut, keys);
    List<String> tests = conditions.stream().map(term -> term.sql(column)).toList();
    // A part of a period must not be compared with the whole of an earlier one.
    boolean wholeOnly = offset != null && conditions.stream().anyMatch(offset::isCutBy);
    String calendar =
        script.step(
            "periods",
            Script.select(
                    periods,
                    "from " + spine.rows().sql(),
                    wholeOnly ? List.of() : tests,
                    periods.size())
                + (wholeOnly
                    ? "\nhaving min(case when ("
                        + String.join(") and (", tests)
                        + ") then 1 else 0 end) = 1"
                    : ""));
    String on = cut.aliases().get(finest(keys).orElseThrow());
    String time = offset == null ? "periods." + on : offset.earlier("periods." + on);
    return script.step(
        metric.name(),
        Script.select(
            items,
            "from "
                + calendar
                + " as periods\n"
                + (keepEmpty ? "left" : "inner")
                + " join "
                + table
                + " as counted\n  on counted."
                + on
                + " = "
                + time,
            List.of(),
            0));
  }
}
