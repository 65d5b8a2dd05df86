package grainline.sql.witness;

import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.SubqueryForm;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a story's expressions for what they ask of the inputs: kinds, equalities and values. */
final class Demands {
  private static final Map<String, String> OPPOSITE =
      Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");
  private static final int MAX_SOURCES = 12;

  /** A slot that a value follows. It is {@code cast} if the value may be of another kind. */
  private record Source(Slot slot, boolean cast) {}

  private final Story story;
  private final BoundQuery query;
  private final Definitions definitions;
  private final Inputs inputs;
  private final LocalDateTime now;
  private final IdentityHashMap<BoundQuery, Demands> ofQueries;
  private final Map<Column, List<Source>> known = new HashMap<>();

  private Demands(
      Story story,
      BoundQuery query,
      Inputs inputs,
      LocalDateTime now,
      IdentityHashMap<BoundQuery, Demands> ofQueries) {
    this.story = story;
    this.query = query;
    this.inputs = inputs;
    this.now = now;
    this.ofQueries = ofQueries;
    definitions = new Definitions(query);
  }

  static void read(Story story, Inputs inputs, LocalDateTime now) {
    IdentityHashMap<BoundQuery, Demands> all = new IdentityHashMap<>();
    story.queries().forEach(query -> all.put(query, new Demands(story, query, inputs, now, all)));
    story.queries().forEach(query -> Objects.requireNonNull(all.get(query)).read());
  }

  private void read() {
    for (Plan plan : definitions.plans()) {
      Scalars.of(plan).forEach(value -> Scalars.each(value, this::use));
      switch (plan) {
        case Plan.Scan scan when story.behind(scan, query) == null ->
            scan.columns().forEach(column -> inputs.of(scan).slot(column.name()));
        case Plan.Filter filter -> require(filter.condition(), true);
        case Plan.Join join -> require(join.condition(), true);
        case Plan.SetOperation set ->
            set.columns()
                .forEach(column -> alike(Objects.requireNonNull(definitions.of(column)).values()));
        case Plan.Unnest unnest when Unnests.readsArray(unnest) ->
            unnest.arguments().forEach(array -> demand(array, Kind.LIST));
        default -> {}
      }
    }
  }

  private List<Source> sources(Scalar value) {
    return switch (value) {
      case Scalar.Ref ref -> sources(ref.column());
      case Scalar.Constant constant -> List.of();
      case Scalar.Subquery subquery ->
          subquery.form() == SubqueryForm.SCALAR
              ? sources(subquery.columns().getFirst())
              : List.of();
      case Scalar.Aggregate call ->
          call.arguments().isEmpty() || call.name().contains("count")
              ? List.of()
              : sources(call.arguments().getFirst());
      case Scalar.Apply call -> {
        List<Source> all =
            Calls.carried(call).stream()
                .flatMap(each -> sources(each).stream())
                .distinct()
                .limit(MAX_SOURCES)
                .toList();
        yield call.isCast() || Calls.joinsText(call)
            ? all.stream().map(source -> new Source(source.slot(), true)).toList()
            : all;
      }
    };
  }

  private List<Source> sources(Column column) {
    List<Source> found = known.putIfAbsent(column, List.of());
    Definitions.Definition definition = definitions.of(column);
    if (found != null || definition == null) {
      return found == null ? List.of() : found;
    }
    if (definition.plan() instanceof Plan.Scan scan) {
      BoundQuery model = story.behind(scan, query);
      found =
          model == null
              ? List.of(new Source(inputs.of(scan).slot(column.name()), false))
              : Story.output(model, column.name())
                  .map(Objects.requireNonNull(ofQueries.get(model))::sources)
                  .orElse(List.of());
    } else {
      boolean element = definition.plan() instanceof Plan.Unnest;
      found =
          definition.values().stream()
              .flatMap(value -> sources(value).stream())
              .map(source -> element ? new Source(source.slot(), true) : source)
              .distinct()
              .limit(MAX_SOURCES)
              .toList();
    }
    known.put(column, found);
    return found;
  }

  private void demand(Scalar value, Kind kind) {
    if (kind != Kind.ANY) {
      sources(value)
          .forEach(
              source ->
                  (source.cast() ? source.slot().suggested : source.slot().demanded).add(kind));
    }
  }

  /** Values that stand in for each other, as the arms of a CASE do, are of one kind. */
  private void alike(List<Scalar> values) {
    Kind kind =
        values.stream()
            .map(this::kindOf)
            .filter(each -> each != Kind.ANY)
            .findFirst()
            .orElse(Kind.ANY);
    values.forEach(value -> demand(value, kind));
  }

  private Kind kindOf(Scalar value) {
    return Literals.of(value) instanceof String text && Literals.convert(text, Kind.DATE) != null
        ? Kind.DATE
        : Kind.of(value.type());
  }

  private void use(Scalar part) {
    if (part instanceof Scalar.Subquery list) {
      ValueWriter.pairs(list).forEach(pair -> compare(pair.argument(0), pair.argument(1)));
    } else if (part instanceof Scalar.Aggregate call) {
      demand(call.filter(), Kind.BOOLEAN);
      call.arguments().stream()
          .limit(1)
          .forEach(argument -> demand(argument, Aggregates.argument(call, query.dialect())));
    } else if (part instanceof Scalar.Apply call) {
      if (Calls.compares(call)) {
        call.arguments().stream().skip(1).forEach(other -> compare(call.argument(0), other));
      } else if (call.isCast()) {
        sources(call.argument(0))
            .forEach(source -> source.slot().suggested.add(Kind.of(call.type())));
      } else if (call.is("case") || call.is("coalesce")) {
        alike(Calls.carried(call));
      }
      for (int i = 0; i < call.arguments().size(); i++) {
        demand(call.argument(i), Calls.argument(call, i, query.dialect()));
      }
      pattern(call)
          .ifPresent(
              text ->
                  sources(call.argument(0)).forEach(source -> source.slot().mentioned.add(text)));
    }
  }

  private void compare(Scalar one, Scalar other) {
    alike(List.of(one, other));
    List<Source> all = Stream.concat(sources(one).stream(), sources(other).stream()).toList();
    Object value = valueOf(other) != null ? valueOf(other) : valueOf(one);
    if (value instanceof BigDecimal count
        && definitions.resolve(valueOf(other) != null ? one : other) instanceof Scalar.Apply call) {
      mentionEnds(call, count.shortValue());
    }
    if (value != null) {
      all.forEach(source -> source.slot().mentioned.add(value));
    } else if (!sources(one).isEmpty() && !sources(other).isEmpty()) {
      all.forEach(source -> source.slot().equate(all.getFirst().slot()));
    }
  }

  /** Where the time from a column to a fixed one is compared with a count, its edge is a time. */
  private void mentionEnds(Scalar.Apply call, int count) {
    for (Scalar end : call.arguments()) {
      if (Literals.convert(valueOf(end), Kind.TIMESTAMP) instanceof LocalDateTime fixed) {
        call.arguments().stream()
            .flatMap(other -> sources(other).stream())
            .forEach(source -> source.slot().mentioned.addAll(Times.apart(call, fixed, count)));
      }
    }
  }

  /** A constant, or the present for any time that is reckoned from it. */
  private @Nullable Object valueOf(Scalar value) {
    Scalar resolved = definitions.resolve(value);
    return readsClock(resolved) ? now : Literals.of(resolved);
  }

  private static boolean readsClock(Scalar value) {
    return Scalars.columns(value).isEmpty() && Scalars.any(value, Times::isClock);
  }

  /** A text that a LIKE pattern matches. */
  private static Optional<String> pattern(Scalar.Apply call) {
    return (call.is("like") || call.is("ilike"))
            && Literals.of(call.argument(1)) instanceof String text
        ? Optional.of(text.replace("%", ""))
        : Optional.empty();
  }

  /**
   * Notes that rows pass where a condition is {@code wanted}. Either branch of an OR is worth a
   * try.
   */
  private void require(Scalar written, boolean wanted) {
    Scalar condition = definitions.resolve(written);
    if (!(condition instanceof Scalar.Apply call)) {
      demand(condition, Kind.BOOLEAN);
      test(condition, "=", List.of(wanted));
      return;
    }
    List<Scalar> arguments = call.arguments();
    switch (call.name()) {
      case "and", "or" -> arguments.forEach(term -> require(term, wanted));
      case "not", "is false" -> require(arguments.getFirst(), !wanted);
      case "is true", "coalesce" -> require(arguments.getFirst(), wanted);
      case "is null" ->
          sources(arguments.getFirst())
              .forEach(source -> source.slot().askedNull += wanted ? 1 : -2);
      case "between" -> {
        if (wanted) {
          order(arguments.get(0), ">=", arguments.get(1));
          order(arguments.get(0), "<=", arguments.get(2));
        }
      }
      case "in" ->
          among(
              arguments.getFirst(),
              arguments.stream().skip(1).map(this::valueOf).filter(Objects::nonNull).toList(),
              wanted);
      case "like", "ilike" ->
          pattern(call).ifPresent(text -> among(arguments.getFirst(), List.of(text), wanted));
      default -> {
        if (OPPOSITE.containsKey(call.name())) {
          order(
              arguments.getFirst(),
              wanted ? call.name() : OPPOSITE.get(call.name()),
              arguments.getLast());
        }
      }
    }
  }

  private void among(Scalar subject, List<Object> values, boolean wanted) {
    if (wanted) {
      test(subject, "in", values);
    } else {
      values.forEach(value -> test(subject, "<>", List.of(value)));
    }
  }

  private void order(Scalar left, String operator, Scalar right) {
    Object bound = valueOf(right);
    if (bound == null && valueOf(left) != null) {
      order(right, MIRRORED.getOrDefault(operator, operator), left);
    } else if (bound instanceof Boolean flag && definitions.resolve(left) instanceof Scalar.Apply) {
      require(left, flag == operator.equals("="));
    } else if (bound != null) {
      // A bound that is reckoned from the present lies some days before it, if it is a lower one.
      test(
          left,
          operator,
          List.of(
              readsClock(definitions.resolve(right)) && operator.startsWith(">")
                  ? now.minusDays(2)
                  : bound));
    } else if (operator.equals("<")) {
      order(right, ">", left);
    } else if (operator.equals(">") || operator.equals("<>")) {
      sources(left)
          .forEach(high -> sources(right).forEach(low -> high.slot().above.add(low.slot())));
    }
    Stream.of(left, right)
        .flatMap(side -> sources(side).stream())
        .forEach(source -> source.slot().askedNull--);
  }

  private void test(Scalar subject, String operator, List<Object> values) {
    sources(subject).forEach(source -> source.slot().tests.add(new Slot.Test(operator, values)));
  }
}
