package grainline.workspace.meaning;

import grainline.core.Address;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Walk;
import grainline.graph.query.Flow;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.step.Printer;
import grainline.sql.type.DataType;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the SQL of a project says of one column: how it is computed, and what its codes stand for.
 */
public final class ColumnMeanings {
  private static final int MAX_COPIES = 100;

  /** The nearest column up a chain of copies that is no copy, and its expression if it has one. */
  private record Origin(Address column, Optional<Formula> formula) {}

  private record Formula(Model model, Scalar value) {}

  /** A column of a query or of one of its CTEs, and its expression. */
  public record Computed(String name, String expression) {}

  private final ModelPlans plans;
  private final Flow flow;

  public ColumnMeanings(ModelPlans plans) {
    this.plans = plans;
    flow = new Flow(plans.index().graph());
  }

  /**
   * Its expression in the nearest model that does more than copy it, which is named if it is
   * another.
   */
  public Optional<String> formula(Address column) {
    return origin(column, 0)
        .formula()
        .map(
            found ->
                new Printer(found.model().definitions()).print(found.value())
                    + (found.model().node().id().equals(column.node())
                        ? ""
                        : " in " + found.model().node().name()));
  }

  /**
   * The expressions by which its own model computes it, in CTEs and in each arm of a union, the
   * last one first. A copy has none.
   */
  public List<Computed> expressions(Address column) {
    Model model = plans.of(column.node()).orElse(null);
    if (model == null) {
      return List.of();
    }
    Definitions definitions = model.definitions();
    List<Column> outputs =
        model.query().outputs().stream()
            .filter(output -> output.name().equals(column.column()))
            .map(BoundQuery.Output::column)
            .toList();
    Set<Computed> found = new LinkedHashSet<>();
    for (Column each : definitions.sources(outputs)) {
      Definitions.Definition definition = definitions.of(each);
      if (definition != null && (outputs.contains(each) || !definitions.isUnnamed(each))) {
        for (Scalar value : definition.values()) {
          String text = new Printer(definitions).print(value);
          if (!(value instanceof Scalar.Ref ref)
              || (definitions.isUnnamed(ref.column())
                  && !(definitions.resolve(ref) instanceof Scalar.Ref))) {
            found.add(new Computed(each.name(), text));
          }
        }
      }
    }
    return List.copyOf(found);
  }

  /**
   * The label that a CASE gives each code, in any model that reads a copy of the same column. Both
   * are SQL.
   */
  public Map<String, String> labels(Address column) {
    Address origin = origin(column, 0).column();
    Map<String, String> labels = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    Walk.breadthFirst(
        List.of(origin.id()),
        (id, onward) -> {
          for (Edge edge : flow.downstream(id)) {
            if (edge.kind() == EdgeKind.COPY && seen.size() < MAX_COPIES && seen.add(edge.to())) {
              onward.accept(edge.to());
            } else if (edge.kind() == EdgeKind.TRANSFORM && labels.isEmpty()) {
              origin(Address.of(edge.to()), 0)
                  .formula()
                  .ifPresent(found -> labels.putAll(arms(found, origin)));
            }
          }
        });
    return labels;
  }

  /** The arms of a CASE, if each gives a text for one value of this column. */
  private Map<String, String> arms(Formula formula, Address origin) {
    Map<String, String> arms = new LinkedHashMap<>();
    Printer printer = new Printer(formula.model().definitions());
    List<Scalar> parts =
        formula.value() instanceof Scalar.Apply call && call.is("case")
            ? call.arguments()
            : List.of();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      if (parts.get(i) instanceof Scalar.Apply test
          && test.is("=")
          && test.argument(1) instanceof Scalar.Constant code
          && parts.get(i + 1) instanceof Scalar.Constant label
          && label.type().family() == DataType.Family.TEXT
          && copied(formula.model(), test.argument(0))
              .filter(read -> origin(read, 0).column().equals(origin))
              .isPresent()) {
        arms.putIfAbsent(printer.print(code), printer.print(label));
      } else {
        return Map.of();
      }
    }
    return arms;
  }

  private Origin origin(Address column, int depth) {
    Model model = depth < MAX_COPIES ? plans.of(column.node()).orElse(null) : null;
    if (model != null) {
      for (BoundQuery.Output output : model.query().outputs()) {
        if (output.name().equals(column.column())) {
          Scalar value = model.definitions().resolve(new Scalar.Ref(output.column()));
          return copied(model, value)
              .map(source -> origin(source, depth + 1))
              .orElseGet(
                  () ->
                      new Origin(
                          column,
                          value instanceof Scalar.Ref
                              ? Optional.empty()
                              : Optional.of(new Formula(model, value))));
        }
      }
    }
    return new Origin(column, Optional.empty());
  }

  /** The column of a table that a value is a copy of. */
  private static Optional<Address> copied(Model model, Scalar value) {
    if (!(model.definitions().resolve(value) instanceof Scalar.Ref ref)) {
      return Optional.empty();
    }
    Definitions.Definition definition = model.definitions().of(ref.column());
    return definition != null && definition.plan() instanceof Plan.Scan scan
        ? Optional.of(new Address(scan.table().id(), ref.column().name()))
        : Optional.empty();
  }
}
