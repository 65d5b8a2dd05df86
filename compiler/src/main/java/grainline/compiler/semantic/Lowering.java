package grainline.compiler.semantic;

import grainline.core.Location;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sql.function.Functions;
import grainline.sql.parse.LoneExpression;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes apart SQL with several aggregates, so that each is computed over its own table's rows
 * before they are combined. That is what keeps a join from repeating them.
 */
public final class Lowering {
  private final Layer layer;
  private final Metric metric;
  private final Calculation.Expression expression;
  private final LoneExpression parsed;

  private Lowering(Layer layer, Metric metric, Calculation.Expression expression) {
    this.layer = layer;
    this.metric = metric;
    this.expression = expression;
    parsed = Resolver.parse(expression.sql().text(), metric.dialect());
  }

  /** A metric's calculation, which is never an expression. */
  public static Calculation of(Layer layer, Metric metric) {
    return metric.calculation() instanceof Calculation.Expression expression
        ? new Lowering(layer, metric, expression).lower()
        : metric.calculation();
  }

  static List<Expr.Call> aggregates(Expr expression) {
    List<Expr.Call> calls = new ArrayList<>();
    Trees.walk(
        expression,
        node -> {
          if (node instanceof Expr.Call call
              && call.window() == null
              && Functions.isAggregate(call.name())) {
            calls.add(call);
          }
        });
    return calls;
  }

  private static boolean covers(Expr outer, Expr inner) {
    return outer.span().start() <= inner.span().start() && inner.span().end() <= outer.span().end();
  }

  private Calculation lower() {
    Trees.walk(
        parsed.expression(),
        node -> {
          if (node instanceof Expr.Call call && call.window() != null) {
            throw new Refused("a metric with a window function is not compiled");
          }
        });
    List<Expr.Call> calls = aggregates(parsed.expression());
    if (calls.stream().anyMatch(call -> aggregates(call).size() > 1)) {
      throw new Refused("an aggregate of an aggregate is not compiled");
    }
    if (calls.contains(parsed.expression())) {
      return simple(calls.getFirst());
    }
    List<Expr> parts = new ArrayList<>(calls);
    parsed.names(metric.dialect()).stream()
        .filter(name -> calls.stream().noneMatch(call -> covers(call, name)))
        .forEach(parts::add);
    if (parts.isEmpty()) {
      throw new Refused("it has no aggregate and names no metric");
    }
    parts.sort(Comparator.comparingInt(part -> part.span().start()));
    Location at = expression.sql().location();
    List<Calculation.Input> inputs = new ArrayList<>();
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (Expr part : parts) {
      String alias = "part_" + (inputs.size() + 1);
      inputs.add(
          part instanceof Expr.Call call
              ? new Calculation.Input(alias, simple(call), alias, at)
              : new Calculation.Input(metricName((Expr.Ref) part), null, alias, at));
      sql.append(parsed.text(), done, part.span().start()).append(alias);
      done = part.span().end();
    }
    return new Calculation.Derived(
        Formula.ofFields(sql + parsed.text().substring(done), at), inputs);
  }

  private String metricName(Expr.Ref ref) {
    String name = Name.table(ref.parts()).toString();
    String last = ref.parts().getLast().lower();
    Set<String> known = layer.metricsIn(metric.layer()).keySet();
    String beside =
        expression.model().isEmpty() ? name : layer.model(expression.model()).name() + "." + name;
    return Stream.concat(
            Stream.of(beside, name, last),
            known.stream().filter(other -> other.endsWith("." + name)))
        .filter(known::contains)
        .findFirst()
        .orElseThrow(
            () -> new Refused(name + " is not a metric, and stands in no aggregate that is known"));
  }

  private Calculation.Simple simple(Expr.Call call) {
    Formula value = Formula.ofFields(call.span().of(parsed.text()), expression.sql().location());
    return new Calculation.Simple(
        home(call),
        "",
        value,
        "",
        expression.nonAdditive(),
        false,
        call.name().equals("count") ? "0" : "");
  }

  /**
   * The table whose rows an aggregate runs over: the one from which all that it names is reached.
   */
  private String home(Expr.Call call) {
    List<SemanticModel> all = layer.modelsIn(metric.layer());
    Set<SemanticModel> named = new LinkedHashSet<>();
    for (Expr.Ref ref : parsed.names(metric.dialect())) {
      int size = ref.parts().size();
      List<SemanticModel> owners =
          all.stream()
              .filter(
                  model ->
                      size > 1
                          ? model.name().equals(ref.parts().get(size - 2).lower())
                          : expression.model().isEmpty()
                              && has(model, ref.parts().getFirst().lower()))
              .toList();
      if (covers(call, ref) && owners.size() == 1) {
        named.addAll(owners);
      }
    }
    Set<SemanticModel> candidates = new LinkedHashSet<>();
    if (!expression.model().isEmpty()) {
      candidates.add(layer.model(expression.model()));
    }
    candidates.addAll(named);
    if (candidates.isEmpty()) {
      // What names no table, as count(*), runs over the centre of a star.
      List<SemanticModel> centres =
          all.stream().filter(model -> reached(model).containsAll(all)).toList();
      candidates.addAll(centres.size() == 1 ? centres : List.of());
    }
    for (SemanticModel candidate : candidates) {
      if (reached(candidate).containsAll(named)) {
        return candidate.id();
      }
    }
    throw new Refused(
        "could not tell over which table's rows " + call.span().of(parsed.text()) + " runs");
  }

  private List<SemanticModel> reached(SemanticModel home) {
    return layer.paths(home).stream().map(path -> layer.end(home, path)).toList();
  }

  private boolean has(SemanticModel model, String name) {
    return model.dimensions().stream().anyMatch(dimension -> dimension.name().equals(name))
        || layer.table(model).columns().stream().anyMatch(column -> column.name().equals(name));
  }
}
