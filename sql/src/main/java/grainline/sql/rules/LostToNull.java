package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An outer join or {@code lag()} makes a value NULL, and a test or a sum that was not written for
 * NULL then loses the row or the total.
 *
 * <pre>select core.n + electives.n from programs left join core … left join electives …</pre>
 *
 * Write {@code coalesce} or IS DISTINCT FROM.
 */
final class LostToNull {
  private LostToNull() {}

  static void check(Inspection in, List<Diagnostic> found) {
    for (Step step : in.steps) {
      if (step instanceof Step.Filter filter && Predicates.excludes(filter.condition())) {
        exclusion(in, filter).ifPresent(found::add);
      }
    }
    Set<Span> joins = new HashSet<>();
    for (Step step : in.steps) {
      if (step instanceof Step.Value value
          && in.readers.isUsed(value.column())
          && isSum(value.value())
          // Looking for a guard reads the whole query, so it comes last.
          && sum(in, value.plan(), value.value(), value.span(), new HashSet<>()).isPresent()
          && !isGuarded(in, value.column())) {
        sum(in, value.plan(), value.value(), value.span(), joins).ifPresent(found::add);
      }
    }
    in.eachCall(
        (site, call) -> {
          if (call.is("<>")) {
            change(in, site, call).ifPresent(found::add);
          }
        });
  }

  /** A filter on what an earlier CTE left NULL. LeftJoinUndone has the joins of its own SELECT. */
  private static Optional<Diagnostic> exclusion(Inspection in, Step.Filter filter) {
    Plan rows = filter.plan().input();
    List<Scalar> others = new ArrayList<>(Scalars.terms("and", filter.plan().condition()));
    others.removeIf(Predicates::excludes);
    Plan kept = new Plan.Filter(rows, Scalars.and(others), filter.plan().clause(), Span.NONE);
    Set<Column> needed = new LinkedHashSet<>(in.notNullWhere(filter.condition()));
    // NULL passes NOT IN only while the subquery has no rows.
    if (Scalars.children(filter.condition()).getFirst() instanceof Scalar.Subquery list
        && Predicates.is(filter.condition(), "not")
        && list.form() == SubqueryForm.IN
        && list.subject().getFirst() instanceof Scalar.Ref subject) {
      needed.add(subject.column());
    }
    for (Column column : needed) {
      Padding padding = Padding.of(in, kept, column);
      if (padding != null && !in.isUndone(padding.join())) {
        return Optional.of(
            finding(
                    "the filter also drops every row where an outer join left "
                        + column.name()
                        + " NULL",
                    filter.span(),
                    "NULL neither equals a value nor differs from it",
                    padding.place(),
                    "add `or " + column.name() + " is null`, or write IS DISTINCT FROM")
                .moving(Direction.FEWER));
      }
    }
    return Optional.empty();
  }

  /**
   * A column that is a sum or a difference, of which one term is missing where there is no match.
   */
  private static Optional<Diagnostic> sum(
      Inspection in, Plan plan, Scalar value, Span span, Set<Span> reported) {
    List<Scalar> terms = terms(value);
    // A difference from what is missing, such as a duration, is rightly missing too.
    boolean addsColumns =
        !Scalars.any(value, part -> Predicates.is(part, "-"))
            && terms.stream()
                .allMatch(
                    term ->
                        term instanceof Scalar.Ref
                            && (term.type().isNumber() || !term.type().isKnown()));
    Map<Scalar, Padding> missing = new LinkedHashMap<>();
    for (Scalar term : terms) {
      Padding padding =
          term instanceof Scalar.Ref ref && (addsColumns || isTotal(in, ref))
              ? Padding.of(in, plan, ref.column())
              : null;
      if (padding != null
          && terms.stream().anyMatch(other -> outlives(in, plan, other, padding))
          && reported.add(padding.join().span())) {
        missing.put(term, padding);
      }
    }
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        finding(
                "the whole sum is NULL where an outer join finds no "
                    + missing.keySet().stream().map(in::brief).collect(Collectors.joining(" or ")),
                Steps.place(missing.keySet().iterator().next(), span),
                "NULL, and not 0, where there is no match",
                missing.values().iterator().next().place(),
                "wrap each such term in coalesce(…, 0)")
            .explained(missing.values().stream().map(Padding::place).toList()));
  }

  /** Whether a later expression gives a column a default, or asks whether it is NULL. */
  private static boolean isGuarded(Inspection in, Column column) {
    Scalar value = in.definitions.resolve(new Scalar.Ref(column));
    return in.sites.stream()
        .anyMatch(
            site ->
                Scalars.any(
                    site.value(),
                    part ->
                        (Predicates.is(part, "coalesce") || Predicates.is(part, "is null"))
                            && resolvesTo(in, part, value)));
  }

  private static boolean isSum(Scalar value) {
    return Predicates.is(value, "+") || Predicates.is(value, "-");
  }

  private static List<Scalar> terms(Scalar value) {
    return isSum(value)
        ? Scalars.children(value).stream().flatMap(each -> terms(each).stream()).toList()
        : List.of(value);
  }

  /** Whether another term can have a value in a row that the join does not match. */
  private static boolean outlives(Inspection in, Plan plan, Scalar term, Padding padding) {
    return Scalars.columns(term).stream()
        .map(column -> Padding.of(in, plan, column))
        .anyMatch(other -> other == null || !other.join().span().equals(padding.join().span()));
  }

  /** Whether it is a count or a sum, for which no rows mean 0. */
  private static boolean isTotal(Inspection in, Scalar.Ref ref) {
    return in.definitions.resolve(ref) instanceof Scalar.Aggregate call
        && !call.isWindow()
        && (call.name().startsWith("count") || call.name().equals("sum"));
  }

  /** A test of whether a value differs from the one on the row before. */
  private static Optional<Diagnostic> change(
      Inspection in, Inspection.Site site, Scalar.Apply test) {
    for (Scalar side : test.arguments()) {
      if (!(side instanceof Scalar.Ref ref
              && in.definitions.resolve(ref) instanceof Scalar.Aggregate lag
              && lag.name().equals("lag")
              && !lag.arguments().isEmpty()
              && lag.arguments().size() < 3
              && lag.arguments().getFirst() instanceof Scalar.Ref lagged)
          || Scalars.any(
              site.value(), part -> Predicates.is(part, "is null") && resolvesTo(in, part, lag))) {
        continue;
      }
      Padding padding = lag.ignoresNulls() ? null : padding(in, lag, lagged.column());
      String name = lagged.column().name();
      if (padding != null) {
        return Optional.of(
            finding(
                    "a change of "
                        + name
                        + " is missed after a row where an outer join left it NULL",
                    site.place(test),
                    "NULL, and not true, after such a row",
                    padding.place(),
                    "write IS DISTINCT FROM")
                .moving(Direction.FEWER));
      }
      if (site.plan() instanceof Plan.Filter && Scalars.terms("and", site.value()).contains(test)) {
        return Optional.of(
            finding(
                    "the filter drops the first "
                        + name
                        + " of each partition, which has no row before it",
                    site.place(test),
                    "NULL, and not true, on the first row",
                    new Diagnostic.Place(lag.span(), "lag() gives NULL on the first row"),
                    "write IS DISTINCT FROM to keep it")
                .moving(Direction.FEWER));
      }
    }
    return Optional.empty();
  }

  private static boolean resolvesTo(Inspection in, Scalar call, Scalar value) {
    return !Scalars.children(call).isEmpty()
        && in.definitions.resolve(Scalars.children(call).getFirst()).equals(value);
  }

  private static @Nullable Padding padding(Inspection in, Scalar.Aggregate lag, Column lagged) {
    return in.sites.stream()
        .filter(site -> site.value().equals(lag))
        .findFirst()
        .map(site -> Padding.of(in, site.plan(), lagged))
        .orElse(null);
  }

  private static Diagnostic finding(
      String message, Span span, String label, Diagnostic.Place cause, String help) {
    return Diagnostic.finding(
        Code.LOST_TO_NULL,
        Code.LOST_TO_NULL,
        Severity.WARNING,
        message,
        span,
        label,
        List.of(cause),
        help);
  }
}
