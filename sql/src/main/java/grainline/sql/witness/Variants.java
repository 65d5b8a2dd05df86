package grainline.sql.witness;

import grainline.core.Diagnostic;
import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.plan.Window;
import grainline.sql.syntax.From;
import grainline.sql.syntax.SortOrder;
import grainline.sql.type.DataTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the query that a finding's author presumably meant, to compare the real one with. */
final class Variants {
  /** Above the ids that the binder gives. */
  private static final int FIRST_ID = 1 << 28;

  /**
   * A query without its fault.
   *
   * @param columns the columns that the fault is likeliest to show in
   */
  record Variant(Story story, List<Column> columns) {}

  private final Story story;
  private final Definitions definitions;
  private final Span span;

  private Variants(Story story, Span span) {
    this.story = story;
    this.span = span;
    definitions = new Definitions(story.query());
  }

  /** Those to try, in order, for a finding that is not yet placed in its file. */
  static List<Variant> of(Story story, Diagnostic finding) {
    Variants at = new Variants(story, finding.span());
    return switch (finding.code()) {
      case FAN_OUT, CHASM_TRAP, REPEATED_MEASURE ->
          Stream.concat(at.withoutSubtotals(), at.countingOnce()).toList();
      case PARTIAL_KEY_JOIN,
          MISSING_JOIN_COLUMN,
          JOIN_BREAKS_KEY,
          VERSIONS_MIXED,
          OR_IN_JOIN,
          UNTIED_JOIN ->
          at.matchingOnce().toList();
      case SELF_COMPARISON ->
          Stream.concat(at.matchingOnce(), at.passing(test -> Scalar.TRUE)).toList();
      case UNUSED_ROW_NUMBER -> at.keepingFirst().toList();
      case LEFT_JOIN_UNDONE -> at.keepingUnmatched().toList();
      case NOT_IN_NULLABLE -> at.passing(Variants::unlessFalse).toList();
      case LOST_TO_NULL ->
          Stream.concat(at.passing(Variants::unlessFalse), at.rewritten(at::withZero)).toList();
      case NULL_COMPARISON -> at.rewritten(Variants::testingForNull).toList();
      case NEVER_TRUE, CONFLICTING_VALUES, ALWAYS_NULL, ABSENT_VALUE ->
          at.passing(test -> Scalar.TRUE).toList();
      case ARBITRARY_ROW ->
          List.of(
              new Variant(
                  new Story(story.query(), story.inlined(), story.replaced(), true), List.of()));
      default -> List.of();
    };
  }

  /** Whether the variant merely leaves out a condition, which its author may well have meant. */
  static boolean dropsCondition(Diagnostic finding) {
    return switch (finding.code()) {
      case NEVER_TRUE, CONFLICTING_VALUES, ALWAYS_NULL, ABSENT_VALUE -> true;
      default -> false;
    };
  }

  private static Column column(int number) {
    return new Column(FIRST_ID + number, "", DataTypes.UNKNOWN);
  }

  private static Plan with(Plan input, Column column, Scalar value) {
    return new Plan.Project(input, List.of(new Plan.Assignment(column, value, Span.NONE)));
  }

  private static Scalar isFirst(Column number) {
    return Scalar.Apply.of("=", new Scalar.Ref(number), Scalar.Constant.of(BigDecimal.ONE));
  }

  /** The rows on which a ranking is 1. */
  static Plan firstOfEach(Plan input, Scalar.Aggregate ranking) {
    Column number = column(Plans.reachable(input).size() + 2);
    return new Plan.Filter(
        with(input, number, ranking), isFirst(number), Plan.Filter.Clause.QUALIFY, Span.NONE);
  }

  private static Scalar.Aggregate numbered(List<Scalar> partition, List<Scalar> descending) {
    SortOrder direction = new SortOrder(true, SortOrder.Nulls.LAST, "");
    return Scalar.Aggregate.of(
        "row_number",
        List.of(),
        new Window(
            partition, descending.stream().map(key -> new SortKey(key, direction)).toList(), null),
        Span.NONE);
  }

  private Stream<Plan.Assignment> calls(Plan plan) {
    return Scalars.assignments(plan).stream()
        .filter(each -> each.value() instanceof Scalar.Aggregate call && call.span().equals(span));
  }

  /**
   * The aggregate takes each value once in a group, for each column that may be the repeated one.
   */
  private Stream<Variant> countingOnce() {
    return definitions.plans().stream()
        .flatMap(
            plan ->
                calls(plan)
                    .flatMap(
                        found -> {
                          Scalar.Aggregate call = (Scalar.Aggregate) found.value();
                          List<Scalar> read =
                              Stream.concat(call.arguments().stream(), Stream.of(call.filter()))
                                  .toList();
                          return origins(read).stream()
                              .map(
                                  shadow ->
                                      new Variant(
                                          story.with(plan, once(plan, found, shadow)),
                                          List.of(found.column())));
                        }));
  }

  /** What may tell the copies of a value from other values: all it is made of, or else one part. */
  private static List<Scalar> origins(List<Scalar> read) {
    return Stream.concat(
            read.stream().map(Shadows::of).filter(whole -> whole instanceof Scalar.Apply).limit(1),
            Stream.concat(
                    read.stream().flatMap(value -> Scalars.columns(Shadows.of(value)).stream()),
                    read.stream()
                        .flatMap(value -> Scalars.columns(value).stream())
                        .map(Shadows::of))
                .filter(Shadows::isShadow)
                .distinct()
                .limit(2)
                .<Scalar>map(Scalar.Ref::new))
        .toList();
  }

  /** Of the copies of a value, one that adds something is the one that counts. */
  private static Plan once(Plan plan, Plan.Assignment found, Scalar shadow) {
    Scalar.Aggregate call = (Scalar.Aggregate) found.value();
    List<Scalar> partition =
        new ArrayList<>(
            plan instanceof Plan.Aggregate group
                ? group.keys()
                : Objects.requireNonNull(call.partition()));
    partition.add(shadow);
    Plan input =
        with(
            plan.inputs().getFirst(),
            column(0),
            numbered(
                partition,
                Stream.concat(Stream.of(call.filter()), call.arguments().stream()).toList()));
    Scalar counts = Scalar.Apply.of("or", isFirst(column(0)), Scalar.Apply.of("is null", shadow));
    List<Plan.Assignment> all = new ArrayList<>(Scalars.assignments(plan));
    all.set(
        all.indexOf(found),
        new Plan.Assignment(
            found.column(),
            call.withFilter(Scalars.and(List.of(call.filter(), counts))),
            found.span()));
    if (plan instanceof Plan.Aggregate group) {
      return new Plan.Aggregate(
          input, group.form(), group.keys(), group.sets(), all, group.order(), group.span());
    }
    all.add(
        all.indexOf(
            all.stream()
                .filter(each -> each.column().equals(found.column()))
                .findFirst()
                .orElseThrow()),
        ((Plan.Project) input).assignments().getFirst());
    return new Plan.Project(plan.inputs().getFirst(), all);
  }

  /** A ROLLUP under the aggregate gives only its finest groups. */
  private Stream<Variant> withoutSubtotals() {
    return definitions.plans().stream()
        .flatMap(
            plan ->
                calls(plan)
                    .flatMap(
                        found ->
                            definitions.plans().stream()
                                .flatMap(
                                    below ->
                                        below instanceof Plan.Aggregate group
                                                && group.sets().size() > 1
                                                && Plans.reachable(plan.inputs().getFirst())
                                                    .contains(below)
                                            ? Stream.of(group)
                                            : Stream.empty())
                                .map(
                                    group ->
                                        new Variant(
                                            story.with(
                                                group,
                                                new Plan.Aggregate(
                                                    group.input(),
                                                    group.form(),
                                                    group.keys(),
                                                    List.of(
                                                        Collections.max(
                                                            group.sets(),
                                                            Comparator.comparingInt(List::size))),
                                                    group.aggregates(),
                                                    group.order(),
                                                    group.span())),
                                            List.of(found.column())))));
  }

  /** The join finds at most one match for each row on its left. */
  private Stream<Variant> matchingOnce() {
    return definitions.plans().stream()
        .flatMap(
            plan ->
                plan instanceof Plan.Join join
                        && join.span().contains(span)
                        && Set.of(From.Join.Kind.INNER, From.Join.Kind.LEFT).contains(join.kind())
                    ? Stream.of(join)
                    : Stream.empty())
        .map(
            join -> {
              Plan numbered =
                  new Plan.Join(
                      join.kind(),
                      with(join.left(), column(1), Shadows.ofRow()),
                      join.right(),
                      join.condition(),
                      join.match(),
                      join.lateral(),
                      join.label(),
                      join.span());
              return new Variant(
                  story.with(
                      join,
                      firstOfEach(
                          numbered, numbered(List.of(new Scalar.Ref(column(1))), List.of()))),
                  totals());
            });
  }

  private List<Column> totals() {
    return definitions.plans().stream()
        .filter(Plan.Aggregate.class::isInstance)
        .flatMap(plan -> Scalars.assignments(plan).stream())
        .filter(
            each ->
                each.value() instanceof Scalar.Aggregate call
                    && !call.distinct()
                    && call.name().matches("sum|count.*"))
        .map(Plan.Assignment::column)
        .toList();
  }

  /** Only the rows on which the unused ranking is 1 go on. */
  private Stream<Variant> keepingFirst() {
    return definitions.plans().stream()
        .flatMap(
            plan ->
                calls(plan)
                    .map(
                        found ->
                            new Variant(
                                story.with(
                                    plan,
                                    new Plan.Filter(
                                        new Plan.Project(
                                            plan.inputs().getFirst(), Scalars.assignments(plan)),
                                        isFirst(found.column()),
                                        Plan.Filter.Clause.QUALIFY,
                                        Span.NONE)),
                                totals())));
  }

  private static Scalar unlessFalse(Scalar test) {
    return Scalar.Apply.of("coalesce", test, Scalar.TRUE);
  }

  private boolean isAt(Scalar value) {
    return Scalars.columns(value).stream().anyMatch(column -> isAt(value, column));
  }

  private boolean isAt(Scalar value, Column column) {
    return Scalars.any(
        value,
        part ->
            part instanceof Scalar.Ref ref
                && ref.column().equals(column)
                && !ref.span().equals(Span.NONE)
                && span.contains(ref.span()));
  }

  /** The filter or the join has another test in place of the one at the finding. */
  private Stream<Variant> passing(UnaryOperator<Scalar> change) {
    return passing(this::isAt, change);
  }

  private Stream<Variant> passing(Predicate<Scalar> chosen, UnaryOperator<Scalar> change) {
    UnaryOperator<Scalar> condition =
        whole ->
            Scalars.and(
                Scalars.map(
                    Scalars.terms("and", whole),
                    term -> chosen.test(term) ? change.apply(term) : term));
    return definitions.plans().stream()
        .filter(plan -> plan instanceof Plan.Filter || plan instanceof Plan.Join)
        .flatMap(plan -> changed(plan, condition));
  }

  /** Every test of the outer join's side lets its unmatched rows pass, since any one drops them. */
  private Stream<Variant> keepingUnmatched() {
    List<Column> tested =
        definitions.plans().stream()
            .flatMap(plan -> Scalars.of(plan).stream())
            .flatMap(value -> Scalars.columns(value).stream().filter(each -> isAt(value, each)))
            .toList();
    Set<Column> side =
        definitions.plans().stream()
            .flatMap(
                plan ->
                    plan instanceof Plan.Join join && join.kind() == From.Join.Kind.LEFT
                        ? Stream.of(Plans.columns(join.right()))
                        : Stream.empty())
            .filter(columns -> !Collections.disjoint(columns, tested))
            .flatMap(Set::stream)
            .collect(Collectors.toSet());
    return passing(
        term -> isAt(term) || !Collections.disjoint(Scalars.columns(term), side),
        Variants::unlessFalse);
  }

  /** Each expression at the finding is changed in all its parts. */
  private Stream<Variant> rewritten(UnaryOperator<Scalar> change) {
    return definitions.plans().stream()
        .flatMap(plan -> changed(plan, value -> isAt(value) ? everywhere(value, change) : value));
  }

  private static Scalar everywhere(Scalar value, UnaryOperator<Scalar> change) {
    return change.apply(Scalars.map(value, part -> everywhere(part, change)));
  }

  private Stream<Variant> changed(Plan plan, UnaryOperator<Scalar> change) {
    if (Scalars.of(plan).stream().noneMatch(this::isAt)) {
      return Stream.empty();
    }
    Plan now =
        switch (plan) {
          case Plan.Filter filter ->
              new Plan.Filter(
                  filter.input(), change.apply(filter.condition()), filter.clause(), filter.span());
          case Plan.Join join ->
              new Plan.Join(
                  join.kind(),
                  join.left(),
                  join.right(),
                  change.apply(join.condition()),
                  join.match(),
                  join.lateral(),
                  join.label(),
                  join.span());
          case Plan.Project project ->
              new Plan.Project(
                  project.input(),
                  project.assignments().stream()
                      .map(
                          each ->
                              new Plan.Assignment(
                                  each.column(), change.apply(each.value()), each.span()))
                      .toList());
          default -> plan;
        };
    List<Column> columns =
        Scalars.assignments(plan).stream()
            .filter(each -> isAt(each.value()))
            .map(Plan.Assignment::column)
            .toList();
    return Plans.isSame(now, plan)
        ? Stream.empty()
        : Stream.of(new Variant(story.with(plan, now), columns.isEmpty() ? totals() : columns));
  }

  private Scalar withZero(Scalar part) {
    return part instanceof Scalar.Apply call && (call.is("+") || call.is("-"))
        ? call.withArguments(
            Scalars.map(
                call.arguments(),
                term -> Scalar.Apply.of("coalesce", term, Scalar.Constant.of(BigDecimal.ZERO))))
        : part instanceof Scalar.Apply test && test.is("<>")
            ? Scalar.Apply.of("not", new Scalar.Apply("<=>", "", test.arguments()))
            : part;
  }

  private static Scalar testingForNull(Scalar part) {
    if (!(part instanceof Scalar.Apply test)
        || !test.arguments().contains(Scalar.NULL)
        || !Set.of("=", "<>", "in").contains(test.name())) {
      return part;
    }
    List<Scalar> others =
        test.arguments().stream().filter(each -> !each.equals(Scalar.NULL)).toList();
    Scalar missing = Scalar.Apply.of("is null", others.isEmpty() ? Scalar.NULL : others.getFirst());
    return test.is("<>")
        ? Scalar.Apply.of("not", missing)
        : others.size() > 1 ? Scalar.Apply.of("or", missing, test.withArguments(others)) : missing;
  }
}
