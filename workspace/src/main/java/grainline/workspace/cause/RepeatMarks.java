package grainline.workspace.cause;

import grainline.core.Code;
import grainline.core.Phrases;
import grainline.diff.GrainChange;
import grainline.sql.grain.Multiplier;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.rules.Versioning;
import grainline.sql.schema.Table;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.workspace.index.Index;
import grainline.workspace.index.SeenJoin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The places in a model where rows can first be repeated. */
record RepeatMarks(Index index, ProjectJoins joins) {
  private static final Pattern DUPLICATES =
      Pattern.compile(
          "(?i)\\w*(de-?dup|duplicat|dupes)\\w*|(keep|take|pick)s? (only )?the (first|last|latest|most recent)");
  private static final Pattern RANK = Pattern.compile("(.*_)?(rank|rn|row_?num(ber)?)");

  List<Mark> in(BoundModel model) {
    List<Mark> marks = new ArrayList<>();
    model.analysis().repetitions().multipliers().forEach(join -> marks.add(repeating(model, join)));
    model.joins().forEach(join -> alternatives(model, join).ifPresent(marks::add));
    unproved(model).ifPresent(marks::add);
    unfilteredRank(model).ifPresent(marks::add);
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
                ? 0.25 + 0.5 * usual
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
    return Optional.of(
            new Mark(
                List.of(Code.OR_IN_JOIN, join.conditions().size() == 1),
                Sign.REPEATED_ROWS,
                join.conditions().size() == 1 ? 0.5 : 0.3,
                " joins " + join.plan().label() + " on either of two conditions",
                model.sql().locate(join.span().start()),
                null))
        .filter(mark -> either);
  }

  /**
   * A table numbers its rows so that a reader can keep the first, and this one, whose key is in
   * doubt, does not.
   */
  private static Optional<Mark> unfilteredRank(BoundModel model) {
    Set<String> named =
        model.query().mentions().stream()
            .map(ref -> ref.column().name())
            .collect(Collectors.toSet());
    return model
        .doubtedKey()
        .flatMap(
            key ->
                model.query().scans().stream()
                    .flatMap(
                        scan ->
                            scan.table().columns().stream()
                                .map(Table.Column::name)
                                .filter(
                                    name -> RANK.matcher(name).matches() && !named.contains(name))
                                .map(
                                    name ->
                                        new Mark(
                                            RANK,
                                            Sign.REPEATED_ROWS,
                                            0.5,
                                            " is meant to have one row per "
                                                + Phrases.and(key)
                                                + ", and does not filter "
                                                + scan.label()
                                                + " by its "
                                                + name,
                                            model.sql().locate(scan.span().start()),
                                            Proof.repeats(model.outline(), key))))
                    .findFirst());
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

  /**
   * Where a key first stops holding: it is stated, and does not follow from the SQL. That is usual
   * for a copy of a source, so it weighs much only where the model itself speaks of duplicates.
   */
  private Optional<Mark> unproved(BoundModel model) {
    Optional<List<String>> key =
        Grains.intended(model.outline()).stream()
            .filter(columns -> !GrainChange.hasKey(model.analysis().result(), columns))
            .findFirst();
    boolean dedupes =
        Steps.of(model.query(), model.definitions()).stream()
            .anyMatch(Step.Grouping.class::isInstance);
    Matcher words =
        DUPLICATES.matcher(
            model.member().node().name()
                + " "
                + model.member().node().description()
                + " "
                + model.sql().sql());
    boolean speaks = words.find();
    if (key.isEmpty()
        ? !speaks || dedupes || !GrainChange.keys(model.analysis().result()).isEmpty()
        : !speaks && model.doubtedKey().isEmpty()) {
      return Optional.empty();
    }
    boolean raw =
        model.query().scans().stream().allMatch(scan -> index.queries(scan.table().id()).isEmpty());
    return Optional.of(
        new Mark(
            List.of(speaks, key.isPresent()),
            Sign.REPEATED_ROWS,
            speaks ? (dedupes || key.isEmpty() ? 0.35 : 0.5) : raw ? 0.08 : 0.14,
            key.map(
                        columns ->
                            " is meant to have one row per "
                                + Phrases.and(columns)
                                + ", and nothing in its SQL makes sure of that")
                    .orElse(" removes no duplicates")
                + (speaks ? ", though it says \"" + words.group() + "\"" : ""),
            model.member().node().location(),
            key.map(columns -> Proof.repeats(model.outline(), columns)).orElse(null)));
  }
}
