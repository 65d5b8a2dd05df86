package grainline.compiler.view;

import grainline.compiler.SemanticLinking;
import grainline.compiler.config.Configuration;
import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.core.Location;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.graph.Walk;
import grainline.io.yaml.Yaml;
import grainline.sources.semantic.Metric;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The grains and predicates that a team has pinned in one revision, in dbt {@code meta} or in
 * {@code grainline.yml}.
 */
public final class Pins {
  /** A node's pins from one place. */
  public record Pin(List<String> grain, List<String> predicates, Location at) {
    /** The conjuncts of one of its predicates. */
    public List<Scalar> terms(String predicate) {
      try {
        return parse(predicate);
      } catch (SqlException e) {
        throw new UsageException(at + ": the pinned predicate does not parse: " + e.reason());
      }
    }
  }

  private final RevisionView side;
  private final Yaml configured;

  public Pins(RevisionView side) {
    this.side = side;
    configured = Configuration.read(side.files()).section("pins");
  }

  /** Refuses a pin that is malformed, or that names none of these. */
  public void validate(Set<String> names) {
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

  public List<Pin> of(Node node) {
    List<String> grain = node.get(Property.PINNED_GRAIN);
    List<String> predicates = node.get(Property.PINNED_PREDICATES);
    Yaml entry = configured.get(node.id()).or(configured.get(node.name()));
    return List.of(
        new Pin(grain, predicates, node.location()),
        new Pin(
            entry.get("grain").texts(),
            entry.get("where").texts(),
            new Location(Configuration.FILE, entry.line())));
  }

  /**
   * The conjuncts of every filter in a node and in all that it is made from, for pins to be held
   * against.
   */
  public List<Scalar> conditions(String id) {
    Layer layer = SemanticLinking.layer(side.revision());
    Metric metric = layer.metric(id);
    Stream<Scalar> own =
        metric == null
            ? Stream.empty()
            : Ingredients.all(layer, metric).conditions().stream().flatMap(Pins::ofMetric);
    return Stream.concat(
            own,
            Walk.reach(List.of(id), node -> side.parents(node).stream()).stream()
                .flatMap(node -> Stream.ofNullable(side.relation(node)))
                .flatMap(relation -> side.bind(relation, side::table).stream().limit(1))
                .flatMap(Pins::filters))
        .toList();
  }

  /** A metric's filter may be in a dialect of its own, and then matches no pin. */
  private static Stream<Scalar> ofMetric(String condition) {
    try {
      return parse(condition).stream();
    } catch (SqlException e) {
      return Stream.empty();
    }
  }

  private static List<Scalar> parse(String predicate) {
    return filters(
            SqlAnalyzer.bind(
                "select 1 from t where " + predicate, Dialect.ANSI, name -> Table.unknown("t")))
        .toList();
  }

  private static Stream<Scalar> filters(BoundQuery plan) {
    return new Definitions(plan)
        .plans().stream()
            .filter(Plan.Filter.class::isInstance)
            .flatMap(filter -> Scalars.terms("and", ((Plan.Filter) filter).condition()).stream());
  }
}
