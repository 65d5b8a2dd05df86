package grainline.workspace.meaning;

import grainline.core.Address;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Printer;
import grainline.sql.step.Step;
import grainline.sql.text.Dialect;
import grainline.workspace.meaning.Derivation.Taken;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Why two numbers differ: the steps that only one of them takes. */
public final class Comparison {
  /** A step that only the first, or only the second, takes. */
  public record Difference(boolean first, Clause clause) {}

  private final ModelPlans plans;
  private final Origins origins;
  private final Simplifier simplifier;

  public Comparison(ModelPlans plans, Dialect dialect) {
    this.plans = plans;
    origins = new Origins(plans);
    simplifier = new Simplifier(dialect);
  }

  /** A column's value over the columns of the sources. Parts that are too long are named. */
  public String formula(Address column) {
    Scalar value = origins.shown(column.node(), column.column());
    return plans
        .of(column.node())
        .map(model -> new Printer(model.definitions()).print(value))
        .orElse("");
  }

  /** Whether a column's formula has at most this length, with no part that is only named. */
  public boolean isShort(Address column, int length) {
    return formula(column).length() <= length
        && origins.isWhole(origins.of(column.node(), column.column()));
  }

  /** Whether two columns are computed alike from the same columns of the sources. */
  public boolean sameFormula(Address one, Address other) {
    Scalar first = origins.of(one.node(), one.column());
    return one.equals(other)
        || (!simplifier.isVolatile(first)
            && simplifier
                .simplify(first)
                .equals(simplifier.simplify(origins.of(other.node(), other.column()))));
  }

  /** Steps that mean the same cancel out, wherever and however they are written. */
  public List<Difference> between(Derivation one, Derivation other, boolean withValues) {
    Map<List<Object>, Clause> first = meanings(one, withValues);
    Map<List<Object>, Clause> second = meanings(other, withValues);
    List<Difference> found = new ArrayList<>();
    first.forEach((meaning, clause) -> add(found, true, clause, !second.containsKey(meaning)));
    second.forEach((meaning, clause) -> add(found, false, clause, !first.containsKey(meaning)));
    if (found.isEmpty()) {
      // A filter before a step that picks rows is not the same as that filter after it.
      first.forEach(
          (meaning, clause) ->
              add(
                  found,
                  true,
                  reordered(clause),
                  picks(clause)
                      && !filtersBefore(meaning, first).equals(filtersBefore(meaning, second))));
    }
    return found;
  }

  private static void add(List<Difference> found, boolean first, Clause clause, boolean differs) {
    if (differs) {
      found.add(new Difference(first, clause));
    }
  }

  private static boolean picks(Clause clause) {
    return clause.kind() == Clause.Kind.DEDUPE || clause.kind() == Clause.Kind.LIMIT;
  }

  private static Clause reordered(Clause clause) {
    return new Clause(
        clause.of(),
        clause.kind(),
        clause.text() + ", after other filters",
        clause.scope(),
        clause.weight(),
        clause.location());
  }

  private static Set<List<Object>> filtersBefore(List<Object> step, Map<List<Object>, Clause> all) {
    return all.entrySet().stream()
        .takeWhile(entry -> !entry.getKey().equals(step))
        .filter(entry -> entry.getValue().kind() == Clause.Kind.FILTER)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private Map<List<Object>, Clause> meanings(Derivation derivation, boolean withValues) {
    Map<List<Object>, Clause> meanings = new LinkedHashMap<>();
    new Wording(derivation, origins)
        .clauses()
        .forEach(
            (taken, clause) -> {
              // What a filter tests is compared as a part of that filter.
              if (clause.kind() == Clause.Kind.VALUE
                  ? withValues && clause.weight() != Clause.Weight.INDIRECT
                  : clause.kind() != Clause.Kind.UNKNOWN) {
                meanings.putIfAbsent(
                    List.of(clause.kind(), clause.scope().kind(), meaning(taken, clause)), clause);
              }
            });
    return meanings;
  }

  private Object meaning(Taken taken, Clause clause) {
    Model model = taken.model();
    Step step = taken.step();
    if (model == null || step == null) {
      return taken.table();
    }
    List<Scalar> scalars =
        step.scalars().stream().map(scalar -> origins.of(model, scalar)).toList();
    return switch (step) {
      case Step.Filter filter -> simplifier.simplifyCondition(Scalars.and(scalars));
      case Step.Join join when !scalars.isEmpty() ->
          List.of(join.plan().kind(), simplifier.simplifyCondition(Scalars.and(scalars)));
      case Step.Grouping group -> {
        Step.Pick pick = group.pick();
        yield pick != null
            ? origins.of(model, pick.window())
            : List.of(
                group.form(),
                scalars.stream().map(simplifier::simplify).collect(Collectors.toSet()));
      }
      case Step.Value value -> simplifier.simplify(scalars.getFirst());
      default -> clause.text();
    };
  }
}
