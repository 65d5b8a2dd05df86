package grainline.diff.rules;

import grainline.compiler.view.Pins;
import grainline.compiler.view.Pins.Pin;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Replacement;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.GrainChange;
import grainline.graph.Node;
import grainline.graph.Walk;
import grainline.sql.edit.NameChange;
import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A change breaks a grain or a predicate that a team has pinned, in dbt {@code meta} or in {@code
 * grainline.yml}.
 */
final class BrokenPin {

  private final Comparison comparison;
  private final Pins current;
  private final Pins former;

  BrokenPin(Comparison comparison) {
    this.comparison = comparison;
    current = new Pins(comparison.head);
    former = new Pins(comparison.base);
    Set<String> names = new HashSet<>();
    comparison.changes().stream()
        .map(change -> comparison.head.node(change.id()))
        .filter(Objects::nonNull)
        .forEach(node -> names.addAll(List.of(node.name(), node.id())));
    current.validate(names);
  }

  /** A change cannot lift a pin that it breaks, so those of the base count too. */
  private List<Pin> of(Node node) {
    List<Pin> pins = new ArrayList<>(current.of(node));
    Node old = comparison.base.node(node.id());
    for (Pin pin : old == null ? List.<Pin>of() : former.of(old)) {
      List<String> predicates = new ArrayList<>(pin.predicates());
      pins.forEach(
          kept ->
              predicates.removeIf(
                  each ->
                      kept.predicates().contains(each)
                          || kept.predicates().contains(followed(each, node))));
      Map<String, String> renamed = comparison.change(node.id()).renamed();
      boolean kept =
          pins.stream()
              .anyMatch(
                  other ->
                      other.grain().equals(pin.grain())
                          || other.grain().stream()
                              .map(column -> renamed.getOrDefault(column, column))
                              .toList()
                              .equals(pin.grain()));
      pins.add(new Pin(kept ? List.of() : pin.grain(), predicates, node.location()));
    }
    return pins;
  }

  /** A predicate of the base, with the new names of the columns that are renamed upstream. */
  private String followed(String predicate, Node node) {
    String text = predicate;
    for (String id : Walk.reach(List.of(node.id()), each -> comparison.parents(each).stream())) {
      for (Map.Entry<String, String> rename : comparison.change(id).renamed().entrySet()) {
        text =
            Replacement.apply(
                text, new NameChange(rename.getValue(), rename.getKey()).inExpression(text));
      }
    }
    return text;
  }

  boolean isPinned(Node node) {
    return of(node).stream().anyMatch(pin -> !pin.grain().isEmpty() || !pin.predicates().isEmpty());
  }

  void check(Change change, Node node, Report report) {
    for (Pin pin : change.total().isEmpty() || change.broken() ? List.<Pin>of() : of(node)) {
      List<String> grain =
          pin.grain().stream().map(column -> column.toLowerCase(Locale.ROOT)).toList();
      if (!grain.isEmpty() && !change.before().isEmpty() && !change.analyses().isEmpty()) {
        boolean holds = GrainChange.hasKey(change.analyses().getFirst().result(), grain);
        if (GrainChange.factor(change) != 0
            || (!holds
                && (change.grainChanged()
                    || GrainChange.hasKey(change.grainBefore().result(), grain)))) {
          report.add(
              change,
              broken(
                  Code.GRAIN_CHANGE,
                  node.name()
                      + " is pinned to one row per "
                      + Phrases.and(grain)
                      + ", and the change does not keep that",
                  pin.at()));
        }
      }
      for (String predicate : pin.predicates()) {
        List<Scalar> old = former.conditions(change.id());
        List<Scalar> now = current.conditions(change.id());
        if (pin.terms(predicate).stream()
            .anyMatch(term -> enforcing(now, term) < Math.max(1, enforcing(old, term)))) {
          report.add(
              change,
              broken(
                  Code.POPULATION_CHANGE,
                  node.name()
                      + " is pinned to rows where "
                      + predicate
                      + ", and that filter was removed or loosened",
                  pin.at()));
        }
      }
    }
  }

  private static Diagnostic broken(Code kind, String message, Location at) {
    return Diagnostic.at(
            at,
            kind,
            Code.PIN,
            Severity.ERROR,
            message,
            "undo the edit, or lift the pin in an earlier change of its own")
        .moving(Direction.EITHER);
  }

  /** How many of the conditions imply a pinned term, whose columns they know by name. */
  private static long enforcing(List<Scalar> conditions, Scalar term) {
    Map<String, Column> pinned =
        Scalars.columns(term).stream()
            .collect(Collectors.toMap(Column::name, column -> column, (first, second) -> first));

    return conditions.stream()
        .filter(condition -> new Simplifier(Dialect.ANSI).implies(over(pinned, condition), term))
        .count();
  }

  private static Scalar over(Map<String, Column> pinned, Scalar scalar) {
    return scalar instanceof Scalar.Ref(Column column, var span, var spelling)
        ? new Scalar.Ref(
            pinned.getOrDefault(
                column.name(), new Column(-1 - column.id(), column.name(), column.type())))
        : Scalars.map(scalar, part -> over(pinned, part));
  }
}
