package grainline.diff.rules;

import static grainline.sql.write.SqlBuilder.columns;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.edit.KeyQuery;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import grainline.sql.step.Steps;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * An edit lets a model have several rows for a key that it, or a reader of its rows, tests or
 * declares.
 *
 * <pre>+ left join payments p on p.order_id = o.order_id  -- and order_id is tested unique</pre>
 *
 * It is an error where the edit is built to repeat rows, and a warning where the key merely no
 * longer follows.
 */
final class LostKey {
  private LostKey() {}

  static void check(Change change, List<EditedQuery> queries, Report report) {
    if (!change.own().rows()
        || !change.doubt().isEmpty()
        || report.repeats(change.id())
        || change.direction() == Direction.FEWER) {
      return;
    }
    List<KeyDoubts.Doubted> keys = report.keys().downstream(change);
    for (EditedQuery query : keys.isEmpty() ? List.<EditedQuery>of() : Phrases.first(queries, 1)) {
      Set<Plan> reaching = Steps.ungrouped(query.after, query.now);
      Set<Plan> reached = Steps.ungrouped(query.before, query.old);
      for (RowChange row : query.diff.rows()) {
        boolean surfaces =
            row.added().isEmpty()
                ? row.gone().stream().anyMatch(step -> reached.contains(step.plan()))
                : reaching.contains(row.added().getFirst().plan());
        List<KeyDoubts.Doubted> broken =
            keys.stream().filter(key -> surfaces && contradicts(query, row, key)).toList();
        if (!broken.isEmpty()) {
          query.regression(
              row,
              finding(
                  query.edit.locate(row),
                  Severity.ERROR,
                  query.edit.name() + " " + query.edit.phrases().of(row) + ", so ",
                  broken,
                  " can have several rows per ",
                  report),
              broken.stream().limit(3).map(key -> key.intent(change)).toList());
          return;
        }
      }
    }
    List<KeyDoubts.Doubted> unproved = keys.stream().filter(KeyDoubts.Doubted::wasProved).toList();
    if (!unproved.isEmpty()) {
      report.addOwn(
          change,
          finding(
                  report.attribution().editOf(change).at(),
                  Severity.WARNING,
                  "",
                  unproved,
                  " is no longer sure to have one row per ",
                  report)
              .against(unproved.stream().limit(3).map(key -> key.intent(change)).toList()));
    }
  }

  private static Diagnostic finding(
      Location at,
      Severity severity,
      String cause,
      List<KeyDoubts.Doubted> keys,
      String effect,
      Report report) {
    KeyDoubts.Doubted first = keys.getFirst();
    String model = report.head().name(first.model().id());

    return Diagnostic.at(
            at,
            Code.FAN_OUT,
            Code.BROKEN_KEY,
            severity,
            cause
                + model
                + effect
                + Phrases.and(first.key().columns())
                + ", against the "
                + first.key().reason(),
            "reduce the rows to that key again, or change the key and the joins that rely on it"
                + KeyQuery.settling(
                    Objects.requireNonNull(report.head().relation(first.model().id())),
                    first.key().columns()))
        .moving(Direction.MORE);
  }

  /** A reader's key is evidence only if it followed from this model's rows. */
  private static boolean contradicts(EditedQuery query, RowChange row, KeyDoubts.Doubted key) {
    boolean own = key.model().id().equals(query.edit.change().id());
    if (!key.wasProved() && !own) {
      return false;
    }
    return switch (row) {
      case RowChange.JoinAdded join ->
          query
                  .is(join.after())
                  .filter(
                      fact ->
                          fact.left().repeated() == Risk.BY_DESIGN
                              || (key.wasProved() && isParentToChild(fact)))
                  .isPresent()
              && !(own && isIn(query, key, Plans.columns(join.after().plan().right())));
      case RowChange.GroupingChanged group ->
          Widening.isSure(query, group)
              && !query.readsEdited(query.after.plan())
              && (key.wasProved()
                  || (group.after() != null
                      && Widening.formerAggregates(query, group).stream()
                          .anyMatch(
                              value ->
                                  !isIn(query, key, Scalars.columns(query.now.resolve(value))))));
      default -> false;
    };
  }

  /** The join matches the whole key of its left side, and not the key of its right side. */
  private static boolean isParentToChild(JoinFact join) {
    return join.left().repeated() == Risk.LIKELY && join.right().repeated() == Risk.NEVER;
  }

  /**
   * Whether the model's own key is computed from some of these columns, and so tells their rows
   * apart.
   */
  private static boolean isIn(EditedQuery query, KeyDoubts.Doubted key, Set<Column> columns) {
    return !Collections.disjoint(
        columns,
        query.now.sources(
            query.after.outputs().stream()
                .filter(output -> key.key().columns().contains(output.name()))
                .map(BoundQuery.Output::column)
                .toList()));
  }
}
