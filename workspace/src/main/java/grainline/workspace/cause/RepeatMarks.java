package grainline.workspace.cause;

import grainline.core.Code;
import grainline.core.Phrases;
import grainline.sql.grain.ColumnWords;
import grainline.sql.grain.JoinFact;
import grainline.sql.grain.Multiplier;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.rules.Versioning;
import grainline.sql.schema.Risk;
import grainline.sql.step.Step;
import grainline.workspace.index.Index;
import grainline.workspace.index.SeenJoin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The places in a model where rows can first be repeated. */
record RepeatMarks(Index index, ProjectJoins joins) {
  List<Mark> in(BoundModel model) {
    List<Mark> marks = new ArrayList<>();
    model.analysis().repetitions().multipliers().forEach(join -> marks.add(repeating(model, join)));
    model.joins().forEach(join -> alternatives(model, join).ifPresent(marks::add));
    model.joins().forEach(join -> byPeriodAlone(model, join).ifPresent(marks::add));
    return marks;
  }

  /**
   * A join whose copies of a row no later step undoes. A column that it could match on, and does
   * not, tells most.
   */
  private Mark repeating(BoundModel model, Multiplier join) {
    Optional<List<String>> key =
        model
            .doubtedKey()
            .filter(
                columns ->
                    join.repeats(
                        columns,
                        model.query().outputs().stream().map(BoundQuery.Output::name).toList()));
    List<String> unmatched =
        Stream.concat(
                join.missing().stream()
                    .filter(Multiplier.Missing::namesake)
                    .map(Multiplier.Missing::name),
                join.skipped().stream())
            .distinct()
            .toList();
    boolean versions =
        model.query().scans().stream()
            .filter(scan -> scan.table().id().equals(join.table()))
            .map(Versioning::of)
            .anyMatch(
                table ->
                    table != null
                        && Collections.disjoint(table.times(), join.used())
                        && join.matched().stream().noneMatch(table::namesOne));
    double usual =
        unmatched.stream()
            .mapToDouble(column -> shareMatching(model, join.matched(), column))
            .max()
            .orElse(0);
    double weight =
        versions
            ? 0.5
            : !unmatched.isEmpty()
                ? 0.25 + 0.4 * usual
                : isNarrowerThanUsual(model, join)
                        || (join.missing().size() == 1
                            && join.missing().getFirst().period()
                            && !join.missing().getFirst().read())
                    ? 0.45
                    : join.form() == Multiplier.Form.ARRAY
                        ? 0.08
                        : switch (join.cause().risk()) {
                          case BY_DESIGN -> 0.2;
                          case LIKELY -> 0.15;
                          case UNKNOWN, NEVER -> 0.12;
                        };
    String why =
        !unmatched.isEmpty()
            ? ": both sides have " + Phrases.some(unmatched, 3) + ", and it does not match on that"
            : versions
                ? ": that keeps versions, and none is chosen"
                : join.cause().detail().isEmpty() ? "" : ": " + join.cause().detail();
    return new Mark(
        List.of(versions, unmatched, weight < 0.25 ? List.of() : join.matched()),
        Sign.REPEATED_ROWS,
        weight * (key.isPresent() ? 1.2 : 1),
        " can repeat its rows in the join to "
            + join.label()
            + why
            + key.map(columns -> ". It is meant to have one row per " + Phrases.and(columns))
                .orElse(""),
        model.sql().locate(join.span().start()),
        key.map(columns -> Proof.repeats(model.outline(), columns))
            .or(
                () ->
                    index
                        .outline(join.table())
                        .filter(
                            table ->
                                join.form() == Multiplier.Form.EQUALITY
                                    && !join.matched().isEmpty())
                        .map(table -> Proof.repeats(table, join.matched())))
            .orElse(null));
  }

  /** A join that matches on nothing but a date pairs all of that day's rows on both sides. */
  private static Optional<Mark> byPeriodAlone(BoundModel model, Step.Join join) {
    Set<Column> read = Scalars.columns(Scalars.and(join.conditions()));
    // A side that reads no table is a calendar.
    boolean periods =
        join.plan().inputs().stream()
                .allMatch(
                    side -> Plans.reachable(side).stream().anyMatch(Plan.Scan.class::isInstance))
            && read.size() > 1
            && read.stream().allMatch(column -> ColumnWords.isPeriod(column.name()))
            && join.conditions().stream()
                .allMatch(term -> term instanceof Scalar.Apply test && test.is("="));
    return model.analysis().joins().stream()
        .filter(
            fact ->
                periods
                    && fact.span().equals(join.span())
                    && fact.left().repeated() != Risk.NEVER
                    && fact.right().repeated() != Risk.NEVER)
        .findFirst()
        .map(
            fact ->
                new Mark(
                    JoinFact.Shape.CROSS,
                    Sign.REPEATED_ROWS,
                    0.65,
                    " joins "
                        + fact.label()
                        + " on a date alone, of which each side can have several rows",
                    model.sql().locate(join.span().start()),
                    null));
  }

  /** A join on one match or another can find a row for each. */
  private static Optional<Mark> alternatives(BoundModel model, Step.Join join) {
    Set<Column> right = Plans.columns(join.plan().right());
    Predicate<Scalar> ties =
        term ->
            Scalars.columns(term).stream().map(right::contains).distinct().count() == 2
                && Scalars.any(term, part -> part instanceof Scalar.Apply test && test.is("="));
    boolean either =
        join.conditions().stream()
            .anyMatch(term -> Scalars.terms("or", term).stream().filter(ties).count() > 1);
    // With no other conjunct, nothing narrows the rows that the branches match.
    boolean alone = join.conditions().size() == 1;
    // Namesakes on each side of each branch look like the parts of one key, with OR for AND.
    boolean slip =
        alone
            && Scalars.terms("or", join.conditions().getFirst()).stream()
                .allMatch(
                    term ->
                        Scalars.columns(term).stream().map(Column::name).distinct().count() == 1);
    return Optional.of(
            new Mark(
                List.of(Code.OR_IN_JOIN, alone, slip),
                Sign.REPEATED_ROWS,
                slip ? 0.7 : alone ? 0.5 : 0.3,
                " joins " + join.plan().label() + " on either of two conditions",
                model.sql().locate(join.span().start()),
                null))
        .filter(mark -> either);
  }

  /**
   * How usual it is, from 0 to 1, for a join on columns of these names to match on one more as
   * well.
   */
  private double shareMatching(BoundModel model, List<String> matched, String column) {
    List<SeenJoin> alike =
        joins.byTable().values().stream()
            .flatMap(List::stream)
            .filter(
                seen ->
                    !Collections.disjoint(seen.rightColumns(), matched)
                        && !(seen.reader().equals(model.member().node().id())
                            && seen.rightColumns().equals(matched)))
            .toList();
    return Math.sqrt(
        alike.stream().filter(seen -> seen.rightColumns().contains(column)).count()
            / (alike.size() + 1.0));
  }

  private boolean isNarrowerThanUsual(BoundModel model, Multiplier join) {
    List<SeenJoin> alike =
        joins
            .others(model, join.table())
            .filter(
                seen ->
                    !join.matched().isEmpty() && seen.rightColumns().containsAll(join.matched()))
            .toList();
    return alike.stream().filter(seen -> seen.rightColumns().size() > join.matched().size()).count()
            * 2
        > alike.size();
  }
}
