package grainline.sql.rules;

import grainline.core.Diagnostic;
import grainline.core.Span;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Grain;
import grainline.sql.grain.Observation;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Printer;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One query, with what the rules about its conditions, windows, limits and time look up in it. */
final class Inspection {
  /** An expression that an operator holds, and the select item or clause that it is written in. */
  record Site(Plan plan, Scalar value, Span span) {
    /** Where a part of the expression is written. */
    Span place(Scalar part) {
      Span within = Steps.place(part, span);
      // GROUP BY 1 and an alias hold an expression that is written elsewhere.
      Span anywhere = Steps.place(part, EVERYWHERE);
      return within.equals(span) && !anywhere.equals(EVERYWHERE) ? anywhere : within;
    }
  }

  private static final Span EVERYWHERE = new Span(0, Integer.MAX_VALUE);
  private static final int SHOWN = 100;

  /** How many operators back a rule follows a column from each condition. */
  static final int LOOK_BACK = 100;

  final BoundQuery query;
  final Definitions definitions;
  final Simplifier simplifier;
  final Printer printer;
  final Readers readers;
  final List<Step> steps;
  final List<Site> sites = new ArrayList<>();
  final Grain grain;
  private final List<Call> calls = new ArrayList<>();

  private record Call(Site site, Scalar.Apply call) {}

  /** What those rules find. */
  static List<Diagnostic> findings(BoundQuery query, Definitions definitions, Grain grain) {
    Inspection in = new Inspection(query, definitions, grain);
    List<Diagnostic> found = new ArrayList<>();
    AbsentValue.check(in, found);
    SelfComparison.check(in, found);
    UntiedJoin.check(in, found);
    NullComparison.check(in, found);
    NotInNullable.check(in, found);
    OrInJoin.check(in, found);
    NeverTrue.check(in, found);
    EmptyResult.check(in, found);
    UnreachableArm.check(in, found);
    LostToNull.check(in, found);
    AlwaysNull.check(in, found);
    UnusedRowNumber.check(in, found);
    IdleDedupe.check(in, found);
    ArbitraryRow.check(in, found);
    UnorderedLimit.check(in, found);
    VersionsMixed.check(in, found);
    return found;
  }

  private Inspection(BoundQuery query, Definitions definitions, Grain grain) {
    this.query = query;
    this.definitions = definitions;
    this.grain = grain;
    simplifier = new Simplifier(query.dialect());
    printer = new Printer(definitions);
    readers = new Readers(query, definitions);
    steps = Steps.of(query, definitions);
    for (Plan plan : definitions.plans()) {
      if (plan instanceof Plan.Filter filter) {
        sites.add(new Site(plan, filter.condition(), filter.span()));
      } else if (plan instanceof Plan.Join join) {
        sites.add(new Site(plan, join.condition(), join.span()));
      }
      for (Plan.Assignment each : Scalars.assignments(plan)) {
        if (!(each.value() instanceof Scalar.Ref) && readers.isUsed(each.column())) {
          sites.add(new Site(plan, each.value(), each.span()));
        }
      }
    }
    for (Site site : sites) {
      Scalars.each(
          site.value(),
          part -> {
            if (part instanceof Scalar.Apply call) {
              calls.add(new Call(site, call));
            }
          });
    }
  }

  /** An expression on one short line. */
  String brief(Scalar value) {
    String text = printer.print(value).replaceAll("\\s+", " ");
    return text.length() > SHOWN ? text.substring(0, SHOWN) + "…" : text;
  }

  <T extends Plan> List<T> plans(Class<T> type) {
    return definitions.plans().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** The steps that keep the first row of each group. */
  List<Step.Grouping> picks() {
    return steps.stream()
        .filter(step -> step instanceof Step.Grouping group && group.pick() != null)
        .map(Step.Grouping.class::cast)
        .toList();
  }

  /** Visits each operator and call of one row in the expressions that the result depends on. */
  void eachCall(BiConsumer<Site, Scalar.Apply> visitor) {
    calls.forEach(each -> visitor.accept(each.site(), each.call()));
  }

  /** Whether a join is not known to keep each row of one side from repeating. */
  boolean mayRepeat(Plan.Join join, boolean left) {
    return grain.joins().stream()
        .filter(fact -> fact.span().equals(join.span()))
        .anyMatch(fact -> (left ? fact.left() : fact.right()).repeated() != Risk.NEVER);
  }

  /** Why the ranking that is written here has one row in each partition, or null. */
  Observation.@Nullable OneRowEach oneRowEach(Span ranking) {
    for (Observation observation : grain.observations()) {
      if (observation instanceof Observation.OneRowEach known && known.span().equals(ranking)) {
        return known;
      }
    }
    return null;
  }

  boolean hasOneRowEach(Scalar.Aggregate ranking) {
    return oneRowEach(ranking.span()) != null;
  }

  /** Whether the WHERE of a left join's own SELECT drops the rows without a match. */
  boolean isUndone(Plan.Join join) {
    return grain.observations().stream()
        .anyMatch(
            each -> each instanceof Observation.Undone undone && undone.join().equals(join.span()));
  }

  /**
   * What is known of some columns of an operator's rows, each named by its position. This derives
   * the operator anew, so ask only when a finding depends on it.
   */
  List<Constraint> constraints(Plan plan, List<Column> columns) {
    List<BoundQuery.Output> outputs = new ArrayList<>();
    for (Column column : columns) {
      String name = String.valueOf(outputs.size());
      outputs.add(new BoundQuery.Output(name, name, column, Span.NONE));
    }
    BoundQuery part =
        new BoundQuery(
            plan, outputs, List.of(), List.of(), List.of(), List.of(), List.of(), query.dialect());
    return Deriver.derive(part).result().constraints();
  }

  /** Whether a grouping or a dedupe comes between an operator and the result. */
  boolean isGroupedLater(Plan plan) {
    Set<Plan> above = readers.above(plan);
    return steps.stream()
        .anyMatch(step -> step instanceof Step.Grouping && above.contains(step.plan()));
  }

  /** The columns that cannot be NULL where a condition is true. */
  Set<Column> notNullWhere(Scalar condition) {
    return simplifier.notNullWhere(
        condition, value -> value instanceof Scalar.Ref ref ? Set.of(ref.column()) : Set.of());
  }
}
