package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.compiler.config.Configuration;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.GrainChange;
import grainline.diff.MetricChanges;
import grainline.diff.RevisionView;
import grainline.graph.Node;
import grainline.graph.Walk;
import grainline.io.yaml.Yaml;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Table;
import grainline.sql.simplify.Simplifier;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A change breaks a grain or a predicate that a team has pinned, in dbt {@code meta} or in {@code
 * grainline.yml}.
 */
final class BrokenPin {

  private record Pin(List<String> grain, List<String> predicates, Location at) {}

  private final Comparison comparison;
  private final Yaml configured;
  private final Yaml configuredBefore;

  BrokenPin(Comparison comparison) {
    this.comparison = comparison;
    configured = Configuration.read(comparison.head.files()).section("pins");
    configuredBefore = Configuration.read(comparison.base.files()).section("pins");
    Set<String> names = new HashSet<>();
    comparison.changes().stream()
        .map(change -> comparison.head.node(change.id()))
        .filter(Objects::nonNull)
        .forEach(node -> names.addAll(List.of(node.name(), node.id())));
    configured
        .entries()
        .forEach(
            (name, pin) -> {
              if (!names.contains(name)
                  || !pin.isMap()
                  || !Set.of("grain", "where").containsAll(pin.entries().keySet())) {
                throw new UsageException(
                    Configuration.FILE
                        + ":"
                        + pin.line()
                        + ": "
                        + (names.contains(name)
                            ? "a pin takes grain and where."
                            : "the pin on '" + name + "' names no model or metric.")
                        + " Fix it or remove it.");
              }
            });
  }

  /** A change cannot lift a pin that it breaks, so those of the base count too. */
  private List<Pin> of(Node node) {
    List<Pin> pins = new ArrayList<>(of(node, configured));
    Node old = comparison.base.node(node.id());
    for (Pin pin : old == null ? List.<Pin>of() : of(old, configuredBefore)) {
      List<String> predicates = new ArrayList<>(pin.predicates());
      pins.forEach(kept -> predicates.removeAll(kept.predicates()));
      boolean kept = pins.stream().anyMatch(other -> other.grain().equals(pin.grain()));
      pins.add(new Pin(kept ? List.of() : pin.grain(), predicates, node.location()));
    }
    return pins;
  }

  private static List<Pin> of(Node node, Yaml configured) {
    List<String> grain =
        node.attribute("pinned grain").isEmpty()
            ? List.of()
            : List.of(node.attribute("pinned grain").split("\\s*,\\s*", -1));
    List<String> predicates =
        node.attributes().stream()
            .filter(attribute -> attribute.name().equals("pinned predicate"))
            .map(Node.Attribute::value)
            .toList();
    Yaml entry = configured.get(node.id()).or(configured.get(node.name()));
    return List.of(
        new Pin(grain, predicates, node.location()),
        new Pin(
            entry.get("grain").texts(),
            entry.get("where").texts(),
            new Location(Configuration.FILE, entry.line())));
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
        List<Scalar> old = conditions(comparison.base, change.id());
        List<Scalar> now = conditions(comparison.head, change.id());
        if (terms(predicate, pin.at()).stream()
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

  private static Stream<Scalar> conditions(BoundQuery plan) {
    return new Definitions(plan)
        .plans().stream()
            .filter(Plan.Filter.class::isInstance)
            .flatMap(filter -> Scalars.terms("and", ((Plan.Filter) filter).condition()).stream());
  }

  private static List<Scalar> terms(String predicate, Location at) {
    try {
      return conditions(
              SqlAnalyzer.bind(
                  "select 1 from t where " + predicate, Dialect.ANSI, name -> Table.unknown("t")))
          .toList();
    } catch (SqlException e) {
      throw new UsageException(at + ": the pinned predicate does not parse: " + e.reason());
    }
  }

  /** A metric's filter may be in a dialect of its own, and then matches no pin. */
  private static List<Scalar> ownTerms(String condition) {
    try {
      return terms(condition, new Location("", 0));
    } catch (UsageException e) {
      return List.of();
    }
  }

  /** The conjuncts of every filter in a node and in all that it is made from. */
  private static List<Scalar> conditions(RevisionView side, String id) {

    List<Scalar> conditions = new ArrayList<>();
    MetricChanges.conditions(side, id).forEach(condition -> conditions.addAll(ownTerms(condition)));
    for (String next : Walk.reach(List.of(id), node -> side.parents(node).stream())) {
      Compiled relation = side.relation(next);

      if (relation != null) {
        side.bind(relation, side::table).stream()
            .limit(1)
            .flatMap(BrokenPin::conditions)
            .forEach(conditions::add);
      }
    }
    return conditions;
  }
}
