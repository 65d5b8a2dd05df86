package grainline.compiler.semantic;

import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The semantic models and metrics of a revision, and the joins between them. */
public final class Layer {
  /** As in MetricFlow, a dimension is at most two entities away. */
  private static final int ENTITY_HOPS = 2;

  private static final int WRITTEN_HOPS = 6;
  private static final int MAX_PATHS = 5000;

  private final Map<String, SemanticModel> models = new LinkedHashMap<>();
  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private final Map<String, List<SemanticModel>> modelsByLayer = new HashMap<>();
  private final Map<String, Map<String, Metric>> metricsByLayer = new HashMap<>();
  private final Map<String, List<List<Hop>>> paths = new ConcurrentHashMap<>();
  private final Function<String, Table> tables;

  /** {@code tables} gives the table with an id, or an unknown one. */
  public Layer(Semantics semantics, Function<String, Table> tables) {
    this.tables = tables;
    for (SemanticModel model : semantics.models()) {
      models.put(model.id(), model);
      modelsByLayer.computeIfAbsent(model.layer(), key -> new ArrayList<>()).add(model);
    }
    for (Metric metric : semantics.metrics()) {
      metrics.put(metric.id(), metric);
      metricsByLayer
          .computeIfAbsent(metric.layer(), key -> new LinkedHashMap<>())
          .putIfAbsent(metric.name(), metric);
    }
  }

  public List<Metric> metrics() {
    return List.copyOf(metrics.values());
  }

  /** The metrics of one layer, by name. */
  public Map<String, Metric> metricsIn(String layer) {
    return metricsByLayer.getOrDefault(layer, Map.of());
  }

  public List<SemanticModel> modelsIn(String layer) {
    return modelsByLayer.getOrDefault(layer, List.of());
  }

  public @Nullable Metric metric(String id) {
    return metrics.get(id);
  }

  public @Nullable SemanticModel findModel(String id) {
    return models.get(id);
  }

  public SemanticModel model(String id) {
    SemanticModel model = models.get(id);
    if (model == null) {
      throw Refused.missing("there is no semantic model " + id, id, List.of());
    }
    return model;
  }

  public Table table(SemanticModel model) {
    return tables.apply(model.rows().id());
  }

  /** The metric that an input names. A measure becomes a metric with the node of its user. */
  public Metric input(Metric user, Calculation.Input input) {
    if (input.measure() != null) {
      return new Metric(
          user.node(),
          user.layer(),
          input.metric(),
          user.dialect(),
          input.measure(),
          List.of(),
          null,
          user.spines());
    }
    Map<String, Metric> known = metricsIn(user.layer());
    Metric found = known.get(input.metric().toLowerCase(Locale.ROOT));
    if (found == null) {
      throw Refused.missing(
          "there is no metric or measure " + input.metric(), input.metric(), known.keySet());
    }
    return found;
  }

  /** Every way from a model that repeats none of its rows, shortest first, the empty one too. */
  public List<List<Hop>> paths(SemanticModel home) {
    return paths.computeIfAbsent(
        home.id(),
        id -> {
          List<List<Hop>> found = new ArrayList<>(List.of(List.of()));
          for (int i = 0; i < found.size() && found.size() < MAX_PATHS; i++) {
            List<Hop> path = found.get(i);
            for (Hop hop : hops(home, end(home, path))) {
              boolean returns =
                  hop.to().equals(id)
                      || path.stream()
                          .anyMatch(
                              step ->
                                  step.to().equals(hop.to())
                                      || (!hop.entity().isEmpty()
                                          && step.entity().equals(hop.entity())));
              if (!returns && path.size() < (hop.entity().isEmpty() ? WRITTEN_HOPS : ENTITY_HOPS)) {
                found.add(extend(path, List.of(hop)));
              }
            }
          }
          return found;
        });
  }

  static List<Hop> extend(List<Hop> path, List<Hop> more) {
    return Stream.concat(path.stream(), more.stream()).toList();
  }

  public SemanticModel end(SemanticModel home, List<Hop> path) {
    return path.isEmpty() ? home : model(path.getLast().to());
  }

  private List<Hop> hops(SemanticModel home, SemanticModel from) {
    List<Hop> hops = new ArrayList<>();
    for (SemanticModel.Join join : from.joins()) {
      if (models.containsKey(join.target())) {
        Function<List<String>, List<Formula>> formulas =
            columns ->
                columns.stream().map(column -> Formula.ofColumns(column, join.location())).toList();
        hops.add(
            new Hop(
                from.id(),
                join.target(),
                "",
                formulas.apply(join.columns()),
                List.of(),
                formulas.apply(join.targetColumns()),
                List.of(),
                join.obstacle()));
      }
    }
    for (SemanticModel.Entity entity : from.entities()) {
      for (SemanticModel to : modelsIn(from.layer())) {
        for (SemanticModel.Entity key : to.entities()) {
          if (key.name().equals(entity.name()) && isJoinable(entity, to, key)) {
            hops.add(hop(home, from, entity, to, key));
          }
        }
      }
    }
    return hops;
  }

  private static boolean isJoinable(
      SemanticModel.Entity entity, SemanticModel to, SemanticModel.Entity key) {
    return switch (key.kind()) {
      case UNIQUE -> true;
      case NATURAL ->
          entity.kind() != SemanticModel.Entity.Kind.NATURAL && validity(to).size() == 2;
      case FOREIGN -> false;
    };
  }

  private static List<Formula> validity(SemanticModel model) {
    return Stream.of(SemanticModel.Dimension.Kind.VALID_FROM, SemanticModel.Dimension.Kind.VALID_TO)
        .flatMap(
            kind ->
                model.dimensions().stream().filter(dimension -> dimension.kind() == kind).limit(1))
        .map(SemanticModel.Dimension::value)
        .toList();
  }

  private static Hop hop(
      SemanticModel home,
      SemanticModel from,
      SemanticModel.Entity entity,
      SemanticModel to,
      SemanticModel.Entity key) {
    List<Formula> left = new ArrayList<>(List.of(entity.value()));
    List<Formula> right = new ArrayList<>(List.of(key.value()));
    List<Formula> origin = new ArrayList<>();
    partitions(from, to, left, right);
    if (!home.id().equals(from.id())) {
      partitions(home, to, origin, right);
    }
    List<Formula> validity = validity(to);
    return new Hop(
        from.id(),
        to.id(),
        entity.name(),
        left,
        origin,
        right,
        validity.size() == 2 ? validity : List.of(),
        "");
  }

  private static void partitions(
      SemanticModel from, SemanticModel to, List<Formula> left, List<Formula> right) {
    for (SemanticModel.Dimension ours : from.dimensions()) {
      for (SemanticModel.Dimension theirs : to.dimensions()) {
        if (ours.partition() && theirs.partition() && ours.name().equals(theirs.name())) {
          left.add(cut(ours, from.dialect()));
          right.add(cut(theirs, to.dialect()));
        }
      }
    }
  }

  private static Formula cut(SemanticModel.Dimension dimension, Dialect dialect) {
    Formula value = dimension.value();
    return dimension.grain() == null
        ? value
        : Formula.ofColumns(
            new Idioms(dialect).cut(dimension.grain(), value.text()), value.location());
  }
}
