package grainline.workspace.cause;

import grainline.core.Code;
import grainline.core.Phrases;
import grainline.core.Span;
import grainline.diff.GrainChange;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.rules.Versioning;
import grainline.sql.schema.Table;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.workspace.index.Index;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The places in a model where a dedupe, or a choice of one version, seems to be missing. */
record DedupeMarks(Index index) {
  private static final Pattern DUPLICATES =
      Pattern.compile(
          "(?i)\\w*(de-?dup|duplicat|dupes)\\w*|(keep|take|pick)s? (only )?the (first|last|latest|most recent)");
  private static final Pattern RANK = Pattern.compile("(.*_)?(rank|rn|row_?num(ber)?)");

  private static final Pattern DEDUPED = Pattern.compile("(?i)(.*_)?de_?dup\\w*");

  List<Mark> in(BoundModel model) {
    return Stream.of(unproved(model), unfilteredRank(model), namedInVain(model), unpinned(model))
        .flatMap(Optional::stream)
        .toList();
  }

  /** A model or a CTE is named for a dedupe, and neither it nor its inputs group or pick rows. */
  private static Optional<Mark> namedInVain(BoundModel model) {
    Set<Plan> dedupes = Collections.newSetFromMap(new IdentityHashMap<>());
    Steps.of(model.query(), model.definitions()).stream()
        .filter(
            step ->
                step instanceof Step.Grouping
                    || (step instanceof Step.Filter filter
                        && filter.plan().clause() == Plan.Filter.Clause.QUALIFY))
        .forEach(step -> dedupes.add(step.plan()));
    Map<String, Plan> named =
        new LinkedHashMap<>(Map.of(model.member().node().name(), model.query().plan()));
    for (Plan plan : model.definitions().plans()) {
      if (plan instanceof Plan.Reference cte && isWritten(model, cte.name())) {
        named.putIfAbsent(cte.name(), cte.target());
      }
    }
    return named.entrySet().stream()
        .filter(each -> DEDUPED.matcher(each.getKey()).matches())
        .filter(
            each ->
                Plans.reachable(each.getValue()).stream()
                    .noneMatch(
                        plan -> dedupes.contains(plan) || isNamedDeduped(plan) || ranks(plan)))
        .findFirst()
        .map(
            each ->
                new Mark(
                    DEDUPED,
                    Sign.REPEATED_ROWS,
                    0.7,
                    " removes no duplicates in " + each.getKey() + ", though its name says so",
                    model.member().node().location(),
                    model
                        .doubtedKey()
                        .map(key -> Proof.repeats(model.outline(), key))
                        .orElse(null)));
  }

  /** Whether the file itself has a word first. A macro may name a dedupe that it need not make. */
  private static boolean isWritten(BoundModel model, String word) {
    int at = model.sql().sql().toLowerCase(Locale.ROOT).indexOf(word.toLowerCase(Locale.ROOT));
    return at < 0 || model.sql().map().verbatim(new Span(at, at + word.length())).isPresent();
  }

  /** A later step may keep the first row. If none does, that is a finding of its own. */
  private static boolean ranks(Plan plan) {
    return Scalars.assignments(plan).stream()
        .anyMatch(
            each ->
                each.value() instanceof Scalar.Aggregate call
                    && call.isWindow()
                    && call.name().matches("row_number|(dense_)?rank"));
  }

  private static boolean isNamedDeduped(Plan plan) {
    return plan instanceof Plan.Scan scan && DEDUPED.matcher(scan.written()).matches();
  }

  /** The query keeps a table's current rows in one place, and takes all its versions in another. */
  private static Optional<Mark> unpinned(BoundModel model) {
    Set<Column> tested =
        model
            .definitions()
            .sources(
                Steps.of(model.query(), model.definitions()).stream()
                    .filter(step -> step instanceof Step.Filter || step instanceof Step.Join)
                    .flatMap(step -> step.scalars().stream())
                    .flatMap(value -> Scalars.columns(value).stream())
                    .toList());
    Predicate<Plan.Scan> pinned =
        scan ->
            scan.columns().stream()
                .anyMatch(
                    column -> Versioning.marksVersion(column.name()) && tested.contains(column));
    List<Plan.Scan> scans = model.query().scans();
    return scans.stream()
        .filter(
            scan ->
                !pinned.test(scan)
                    && scans.stream()
                        .anyMatch(
                            other ->
                                other.table().id().equals(scan.table().id()) && pinned.test(other)))
        .findFirst()
        .map(
            scan ->
                new Mark(
                    Code.VERSIONS_MIXED,
                    Sign.REPEATED_ROWS,
                    0.5,
                    " reads every version in "
                        + scan.label()
                        + " here, and only the current ones elsewhere",
                    model.sql().locate(scan.span().start()),
                    null));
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
                                    name ->
                                        RANK.matcher(name).matches()
                                            && scan.table().columns().stream()
                                                .map(Table.Column::name)
                                                .noneMatch(
                                                    each ->
                                                        RANK.matcher(each).matches()
                                                            && named.contains(each)))
                                .map(
                                    name ->
                                        new Mark(
                                            RANK,
                                            Sign.REPEATED_ROWS,
                                            0.6,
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
    boolean speaks = words.find() && isWritten(model, words.group());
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
