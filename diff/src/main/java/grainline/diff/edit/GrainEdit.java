package grainline.diff.edit;

import grainline.core.Code;
import grainline.core.Direction;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.GrainChange;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import grainline.sql.step.Step;
import grainline.sql.syntax.From;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An edit that changes what one row stands for. */
final class GrainEdit {
  private GrainEdit() {}

  /**
   * A change of grain in words.
   *
   * @param sure whether both grains are known
   * @param doubted the old key, if it may still hold
   */
  private record Shift(String text, boolean sure, List<String> doubted) {}

  static Optional<Edit> of(QueryEdit edit) {
    double factor = GrainChange.factor(edit.change());
    String size =
        factor == 0
            ? ""
            : String.format(
                Locale.ROOT,
                " (about %.1f× %s rows)",
                Math.max(factor, 1 / factor),
                factor > 1 ? "as many" : "fewer");
    boolean drops =
        edit.diff().rows().stream()
            .anyMatch(
                change ->
                    change instanceof RowChange.FilterAdded
                        || (change instanceof RowChange.JoinAdded join
                            && join.after().plan().kind() == From.Join.Kind.INNER));
    return shift(edit)
        .map(
            shift ->
                edit.as(
                    Code.GRAIN_CHANGE,
                    edit.name()
                        + (shift.sure() ? " changes" : " may change")
                        + " grain: "
                        + shift.text()
                        + size
                        + (drops ? ". A new filter or inner join may also drop rows" : ""),
                    shift.text(),
                    "keep this model at its grain and add a new one, or update every reader that counts or sums its rows"
                        + edit.settling(shift.doubted())));
  }

  private static Optional<Shift> shift(QueryEdit edit) {
    Change change = edit.change();
    Table old = change.grainBefore().result();
    Table now = change.analyses().getFirst().result();
    Comparator<Constraint.Unique> smallest =
        Comparator.comparing((Constraint.Unique key) -> key.strength() == Strength.ASSUMED)
            .thenComparingInt(key -> key.columns().size());
    List<String> columns = now.columns().stream().map(Table.Column::name).toList();
    boolean groups =
        edit.diff().rows().stream()
            .anyMatch(
                each ->
                    each instanceof RowChange.GroupingChanged
                        || each instanceof RowChange.ArmChanged);
    Optional<Constraint.Unique> was =
        GrainChange.keys(old).stream()
            .filter(key -> groups || columns.containsAll(key.columns()))
            .min(smallest);
    Optional<String> is = GrainChange.keys(now).stream().min(smallest).map(key -> grain(now, key));
    if (was.isEmpty()) {
      return unkeyed(edit);
    }
    boolean kept =
        GrainChange.keys(old).stream().anyMatch(key -> GrainChange.hasKey(now, key.columns()));
    boolean shifts =
        !kept
            || GrainChange.factor(change) != 0
            || changesPeriod(old, now, was.get())
            || (groups
                && GrainChange.keys(now).stream()
                    .noneMatch(key -> GrainChange.hasKey(old, key.columns())));
    String before = grain(old, was.get());
    return Optional.of(
            new Shift(
                before + " → " + is.orElse("possibly several"),
                is.isPresent(),
                is.isEmpty() && columns.containsAll(was.get().columns())
                    ? was.get().columns()
                    : List.of()))
        .filter(shift -> shifts && !is.equals(Optional.of(before)));
  }

  /**
   * With no key known before, only a join that is built to repeat rows, or the result's own
   * grouping, tells.
   */
  private static Optional<Shift> unkeyed(QueryEdit edit) {
    Change change = edit.change();
    if (repeating(edit.joins()) > repeating(change.grainBefore().joins())
        && edit.editedJoins().stream()
            .anyMatch(join -> join.left().repeated().worseThan(Risk.UNKNOWN))) {
      return Optional.of(new Shift("a join now repeats its rows", true, List.of()));
    }
    return edit.diff().rows(RowChange.GroupingChanged.class).stream()
        .filter(
            each ->
                each.groups() != Direction.NONE
                    && (isOwn(each.before(), change.before())
                        || isOwn(each.after(), change.after())))
        .findFirst()
        .map(each -> new Shift("it " + edit.phrases().of(each), false, List.of()));
  }

  private static long repeating(List<JoinFact> joins) {
    return joins.stream().filter(join -> !join.isLookUp()).count();
  }

  /**
   * Whether a grouping gives the result its rows, and is not one of a table that is joined to them.
   */
  private static boolean isOwn(Step.@Nullable Grouping step, List<BoundQuery> queries) {
    Plan plan = queries.getFirst().plan();
    while (step != null && !Plans.isSame(plan, step.plan())) {
      boolean ends =
          plan instanceof Plan.Aggregate
              || plan instanceof Plan.SetOperation
              || (plan instanceof Plan.Join join && join.kind() == From.Join.Kind.FULL);
      if (ends || plan.inputs().isEmpty()) {
        return false;
      }
      plan = plan.inputs().getFirst();
    }
    return step != null && !(plan instanceof Plan.Join || plan instanceof Plan.SetOperation);
  }

  /** Whether a column of a key is cut to a period on one side only, as when months become days. */
  private static boolean changesPeriod(Table old, Table now, Constraint.Unique key) {
    return key.columns().stream().anyMatch(column -> isCut(old, column) != isCut(now, column));
  }

  private static boolean isCut(Table table, String column) {
    TimeUnit unit = GrainChange.unit(table, column);
    return unit != null && unit.days() > 1;
  }

  private static String grain(Table table, Constraint.Unique key) {
    List<String> parts = new ArrayList<>();
    for (String column : key.columns()) {
      TimeUnit unit = GrainChange.unit(table, column);
      parts.add(unit == null || unit == TimeUnit.DAY ? column : unit.label());
    }
    return parts.isEmpty()
        ? "one row"
        : "one row per " + Phrases.some(parts, 6).replace(", ", parts.size() == 2 ? " and " : ", ");
  }
}
