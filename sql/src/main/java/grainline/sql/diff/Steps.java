package grainline.sql.diff;

import grainline.core.Span;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The steps of a query in words, for saying what an edit did and who a metric counts. */
public final class Steps {
  /** What a step does. */
  public enum Kind {
    READ,
    FILTER,
    JOIN,
    GROUP,
    COMBINE,
    LIMIT,
    VALUE
  }

  /**
   * One step, such as {@code where status <> 'void'}. A value's text is {@code name = expression}.
   *
   * @param tables for a filter, the tables whose values it tests
   */
  public record Step(Kind kind, String text, Span span, List<String> tables) {
    Step(Kind kind, String text, Span span) {
      this(kind, text, span, List.of());
    }
  }

  /** A set operation that compares whole rows, such as {@code union}, with their columns. */
  public record Deduplication(String operation, List<String> columns, Span span) {}

  private Steps() {}

  /** The steps that reach the result, inputs first. Each conjunct of a filter is one step. */
  public static List<Step> of(BoundQuery query) {
    Definitions definitions = new Definitions(query);
    Printer printer = new Printer(definitions);
    List<Step> steps = new ArrayList<>();
    for (Plan plan : definitions.plans()) {
      switch (plan) {
        case Plan.Scan scan -> steps.add(new Step(Kind.READ, "from " + scan.label(), scan.span()));
        case Plan.Filter filter -> {
          for (Scalar term : Scalars.terms("and", Terms.withoutTruisms(filter.condition()))) {
            steps.add(
                new Step(
                    Kind.FILTER,
                    filter.clause().name().toLowerCase(Locale.ROOT) + " " + printer.print(term),
                    place(term, filter.span()),
                    Scalars.columns(term).stream()
                        .flatMap(column -> new Stars(definitions).scans(column).stream())
                        .map(Plan.Scan::label)
                        .distinct()
                        .sorted()
                        .toList()));
          }
        }
        case Plan.Join join -> {
          String kind =
              join.condition().equals(Scalar.TRUE) && join.kind() == From.Join.Kind.INNER
                  ? "cross"
                  : join.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
          steps.add(
              new Step(
                  Kind.JOIN,
                  kind
                      + " join "
                      + join.label()
                      + (join.condition().equals(Scalar.TRUE)
                          ? ""
                          : condition(join.condition(), printer)),
                  join.span()));
        }
        case Plan.Aggregate group when !group.keys().isEmpty() ->
            steps.add(
                new Step(
                    Kind.GROUP,
                    group.form().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                        + " "
                        + printer.list(group.keys())
                        + (group.sets().isEmpty() ? "" : " with subtotals"),
                    group.span()));
        case Plan.SetOperation combine ->
            steps.add(
                new Step(
                    Kind.COMBINE,
                    combine.kind().name().toLowerCase(Locale.ROOT)
                        + (combine.all() ? " all" : "")
                        + (combine.arms().size() > 2 ? " of " + combine.arms().size() : ""),
                    combine.span()));
        case Plan.Limit limit when limit.cuts() ->
            steps.add(
                new Step(
                    Kind.LIMIT,
                    printer.order(limit.order()) + " limit " + printer.print(limit.count()),
                    limit.span()));
        case Plan.Project compute ->
            compute.assignments().forEach(assignment -> value(assignment, printer, steps));
        default -> {}
      }
    }
    return steps;
  }

  public static List<Deduplication> deduplications(BoundQuery query) {
    List<Deduplication> found = new ArrayList<>();
    for (Plan plan : new Definitions(query).plans()) {
      if (plan instanceof Plan.SetOperation combine
          && !(combine.all() && combine.kind() == Query.Combine.Kind.UNION)) {
        List<String> columns = combine.columns().stream().map(Column::name).toList();
        found.add(new Deduplication(combine.kind().name(), columns, combine.span()));
      }
    }
    return found;
  }

  private static String condition(Scalar condition, Printer printer) {
    List<String> shared = new ArrayList<>();
    for (Scalar term : Scalars.terms("and", condition)) {
      if (!(term instanceof Scalar.Apply equal
          && equal.is("=")
          && printer.print(equal.argument(0)).equals(printer.print(equal.argument(1))))) {
        return " on " + printer.print(condition);
      }
      shared.add(printer.print(equal.argument(0)));
    }
    return " using (" + String.join(", ", shared) + ")";
  }

  private static void value(Plan.Assignment assignment, Printer printer, List<Step> steps) {
    String name = assignment.column().name();
    String text = printer.print(assignment.value());
    if (!text.equals(name)
        && !(assignment.value() instanceof Scalar.Aggregate)
        && !name.equals("key")) {
      steps.add(new Step(Kind.VALUE, name + " = " + text, assignment.span()));
    }
  }

  /** Where in a long clause a term is: at the first column that it names there. */
  private static Span place(Scalar term, Span clause) {
    List<Span> spans = new ArrayList<>();
    Scalars.each(
        term,
        part -> {
          if (part instanceof Scalar.Ref ref
              && ref.span().start() >= clause.start()
              && ref.span().end() <= clause.end()) {
            spans.add(ref.span());
          }
        });
    return spans.stream().reduce(Span::through).orElse(clause);
  }

  /** The steps of {@code steps} that {@code others} does not have as often. */
  public static List<Step> missingFrom(List<Step> others, List<Step> steps) {
    // A filter that moves to another table reads alike, but so do all when a table is replaced.
    boolean sameTables = reads(others).equals(reads(steps));
    Function<Step, String> key = step -> step.text() + (sameTables ? step.tables() : "");
    Map<String, Integer> left = new HashMap<>();
    others.forEach(step -> left.merge(key.apply(step), 1, Integer::sum));
    List<Step> missing = new ArrayList<>();
    for (Step step : steps) {
      if (left.merge(key.apply(step), -1, Integer::sum) < 0) {
        missing.add(step);
      }
    }
    return missing;
  }

  private static List<String> reads(List<Step> steps) {
    return steps.stream()
        .filter(step -> step.kind() == Kind.READ)
        .map(Step::text)
        .sorted()
        .toList();
  }
}
