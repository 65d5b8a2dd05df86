package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.edit.QueryEdit;
import grainline.sql.diff.ColumnChange;
import grainline.sql.diff.PlanDiff;
import grainline.sql.diff.RowChange;
import grainline.sql.diff.Wording;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.rules.Versioning;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One query of an edited model, as the rules about regressions see it. */
final class EditedQuery {
  final QueryEdit edit;
  final PlanDiff diff;
  final BoundQuery before;
  final BoundQuery after;
  final Definitions old;
  final Definitions now;

  private final Report report;
  private final Change change;
  private final Set<RowChange> blamed = Collections.newSetFromMap(new IdentityHashMap<>());
  private @Nullable List<JoinFact> oldJoins;
  private @Nullable Wording wording;

  private EditedQuery(Change change, int query, Report report) {
    this.change = change;
    this.report = report;
    edit = new QueryEdit(change, report.comparison(), query);
    diff = edit.diff();
    before = change.before().get(query);
    after = change.after().get(query);
    old = new Definitions(before);
    now = new Definitions(after);
  }

  /** The queries of a model that builds and whose own edit changes something. */
  static List<EditedQuery> of(Change change, Report report) {
    boolean edited = !change.broken() && (change.own().rows() || !change.own().changed().isEmpty());
    return IntStream.range(0, edited ? Math.min(change.before().size(), change.after().size()) : 0)
        .mapToObj(query -> new EditedQuery(change, query, report))
        .toList();
  }

  /** What a join of the old query did. */
  Optional<JoinFact> was(Step.Join join) {
    if (oldJoins == null) {
      oldJoins = (edit.query() == 0 ? change.grainBefore() : Deriver.derive(before)).joins();
    }
    return oldJoins.stream().filter(fact -> fact.span().equals(join.span())).findFirst();
  }

  /** What a join of the new query does. */
  Optional<JoinFact> is(Step.Join join) {
    return edit.joins().stream().filter(fact -> fact.span().equals(join.span())).findFirst();
  }

  /** Whether an old expression and a new one read alike. */
  boolean isSame(Scalar was, Scalar is) {
    if (wording == null) {
      wording = new Wording(before, after);
    }
    return wording.isSame(was, is);
  }

  /**
   * Whether a table that an operator of the new query reads is edited too, and so may now do what
   * this query did.
   */
  boolean readsEdited(Plan plan) {
    return Plans.reachable(plan).stream()
        .anyMatch(
            each ->
                each instanceof Plan.Scan scan
                    && !scan.table().id().equals(change.id())
                    && (report.base().node(scan.table().id()) == null
                        || mayTakeOver(report.comparison().change(scan.table().id()))));
  }

  /** A table that only gains rows has taken over no filter or dedupe. */
  private static boolean mayTakeOver(Change table) {
    return table.isEdit()
        && (table.direction() != Direction.MORE
            || !table.diff(0).columns(ColumnChange.Recomputed.class).isEmpty());
  }

  /**
   * Whether the edit brings a grouping or a dedupe after a join, which is then meant to undo what
   * the join repeats.
   */
  boolean isRegrouped(Step.Join was, Step.Join is) {
    return groupingsAbove(is, after, now) > groupingsAbove(was, before, old);
  }

  private static long groupingsAbove(Step.Join join, BoundQuery query, Definitions definitions) {
    return Steps.of(query, definitions).stream()
        .filter(
            step ->
                step instanceof Step.Grouping
                    && !Plans.isSame(step.plan(), join.plan())
                    && Plans.reachable(step.plan()).contains(join.plan()))
        .count();
  }

  /** Whether the edit brings another way to choose one version of the rows on a join's right. */
  boolean choosesVersion(Step.Join join) {
    Set<Plan> under = Plans.reachable(join.plan().right());
    return diff.rows().stream()
        .flatMap(
            row ->
                row instanceof RowChange.JoinChanged changed
                    ? (Plans.isSame(changed.after().plan(), join.plan())
                        ? changed.gained().stream()
                        : Stream.<Scalar>empty())
                    : row.added().stream()
                        .filter(step -> step instanceof Step.Filter && under.contains(step.plan()))
                        .flatMap(step -> step.scalars().stream()))
        .anyMatch(EditedQuery::testsVersion);
  }

  /** Whether a condition reads a column such as {@code is_current} or {@code valid_to}. */
  static boolean testsVersion(Scalar condition) {
    return Scalars.columns(condition).stream().map(Column::name).anyMatch(Versioning::marksVersion);
  }

  /** The expressions that the edit rewrites, wherever they stand. */
  List<Rewrite> rewrites() {
    List<Rewrite> rewrites = new ArrayList<>();
    for (RowChange row : diff.rows()) {
      if (row instanceof RowChange.JoinChanged join) {
        join.lost()
            .forEach(
                was ->
                    join.gained()
                        .forEach(
                            is ->
                                rewrites.add(
                                    new Rewrite(
                                        join.before(),
                                        old.spelledOut(was),
                                        join.after(),
                                        now.spelledOut(is),
                                        row))));
      } else if (row instanceof RowChange.FilterReplaced
          || row instanceof RowChange.ValueReplaced) {
        row.gone().forEach(was -> row.added().forEach(is -> rewrites.add(rewrite(was, is, row))));
      }
    }
    diff.columns(ColumnChange.Recomputed.class)
        .forEach(value -> rewrites.add(rewrite(value.before(), value.after(), null)));
    return rewrites;
  }

  private Rewrite rewrite(Step was, Step is, @Nullable RowChange row) {
    return new Rewrite(
        was,
        old.spelledOut(was.scalars().getFirst()),
        is,
        now.spelledOut(is.scalars().getFirst()),
        row);
  }

  /**
   * An expression and the one that takes its place.
   *
   * @param row the change to the rows that it is a part of, or null if it only changes values
   */
  record Rewrite(Step oldStep, Scalar before, Step newStep, Scalar after, @Nullable RowChange row) {
    Span span() {
      return Steps.place(after, newStep.span());
    }
  }

  /** What the previous revision shows that its author meant. */
  Intent meant(Span span, String text) {
    return Intent.at(
        edit.locateOld(span), Intent.Source.PREVIOUS_REVISION, Strength.DECLARED, text);
  }

  /** Whether a rule has already given an error for a change. */
  boolean isBlamed(RowChange row) {
    return blamed.contains(row);
  }

  /**
   * Adds an error: the edit contradicts what the author meant. Both of a model's queries may have
   * the same one.
   */
  void regression(@Nullable RowChange cause, Diagnostic finding, List<Intent> evidence) {
    if (cause != null) {
      blamed.add(cause);
    }
    if (!report.has(finding.code(), finding.location())) {
      report.addOwn(
          change,
          finding.against(evidence).explained(cause == null ? List.of() : edit.details(cause)));
    }
  }

  /** An error that rows are now repeated. It also cites the keys that this would break. */
  void repeats(RowChange cause, Code code, String what, String help, Intent evidence) {
    regression(
        cause,
        Diagnostic.at(
                edit.locate(cause),
                Code.FAN_OUT,
                code,
                Severity.ERROR,
                edit.name() + " " + what,
                help)
            .moving(Direction.MORE),
        Stream.concat(Stream.of(evidence), report.keys().relyingOn(change).stream().limit(2))
            .toList());
  }
}
