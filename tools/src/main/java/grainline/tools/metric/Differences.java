package grainline.tools.metric;

import grainline.compiler.semantic.Layer;
import grainline.core.Address;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.sql.text.Dialect;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.meaning.Clause;
import grainline.workspace.meaning.Comparison;
import grainline.workspace.meaning.ModelPlans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Why two numbers differ.
 *
 * @param steps the steps that only one of them takes, those of the first one first
 * @param unknown what is not understood on the way to either, and may differ too
 */
record Differences(List<Meaning.Step> steps, int total, List<String> unknown) {
  private static final int FORMULA = 160;

  static Differences of(Index index, Layer layer, Node one, Node other, int limit) {
    ModelPlans plans = new ModelPlans(index);
    EffectiveDefinition first = new EffectiveDefinition(index, layer, plans, one);
    EffectiveDefinition second = new EffectiveDefinition(index, layer, plans, other);
    Comparison comparison = new Comparison(plans, dialect(index, first));
    Optional<Address> column = first.column();
    Optional<Address> against = second.column();
    boolean columns = column.isPresent() && against.isPresent();
    boolean sameFormula = columns && comparison.sameFormula(column.get(), against.get());
    // Formulas that are shown whole need no list of the steps that compute them.
    boolean told =
        columns
            && (sameFormula
                || (comparison.isShort(column.get(), FORMULA)
                    && comparison.isShort(against.get(), FORMULA)));
    List<Comparison.Difference> found =
        comparison.between(first.derivation(), second.derivation(), !told);
    Set<Clause> kept =
        Set.copyOf(
            Clause.nearest(found.stream().map(Comparison.Difference::clause).toList(), limit));
    List<Meaning.Step> steps = new ArrayList<>();
    if (columns && !sameFormula) {
      String text =
          "the formulas differ: "
              + formula(comparison, one, column.get())
              + " against "
              + formula(comparison, other, against.get());
      steps.add(new Meaning.Step(one.name(), "value", text, one.location()));
    }
    int cut = 0;
    for (EffectiveDefinition side : List.of(first, second)) {
      boolean isFirst = side.equals(first);
      for (Comparison.Difference difference : found) {
        if (difference.first() == isFirst && kept.contains(difference.clause())) {
          steps.add(only(side, EffectiveDefinition.step(difference.clause())));
        } else if (difference.first() == isFirst) {
          cut++;
        }
      }
      List<Meaning.Step> others = (isFirst ? second : first).ownSteps();
      side.ownSteps().stream()
          .filter(step -> others.stream().noneMatch(each -> each.text().equals(step.text())))
          .forEach(step -> steps.add(only(side, step)));
    }
    List<String> unknown =
        Stream.of(first, second)
            .flatMap(side -> side.derivation().clauses().stream())
            .filter(clause -> clause.kind() == Clause.Kind.UNKNOWN)
            .map(Clause::of)
            .distinct()
            .toList();
    return new Differences(steps, steps.size() + cut, unknown);
  }

  private static String formula(Comparison comparison, Node node, Address column) {
    String formula = comparison.formula(column);
    return formula.isEmpty() ? node.name() : Phrases.brief(formula, FORMULA);
  }

  private static Meaning.Step only(EffectiveDefinition side, Meaning.Step step) {
    String text = "only " + side.subject().name() + ": " + step.text();
    return new Meaning.Step(step.of(), step.kind(), text, step.file(), step.line());
  }

  static Dialect dialect(Index index, EffectiveDefinition definition) {
    return definition.derivation().tables().stream()
        .flatMap(id -> index.outline(id).stream())
        .map(Outline::dialect)
        .findFirst()
        .orElse(Dialect.ANSI);
  }
}
