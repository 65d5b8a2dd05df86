package grainline.sources.dbt;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.semantic.Formula;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a project's semantic models and metrics, written at the top level or inside models. */
final class SemanticReader {
  private static final Pattern METRIC_CALL =
      Pattern.compile("\\bmetric\\s*\\(\\s*(?:['\"]\\w+['\"]\\s*,\\s*)?['\"](\\w+)['\"]\\s*\\)");

  private final LoadedProject loaded;
  private final Project project;
  private final Describer describer;
  private final Ids ids;
  private final MetricReader calculations = new MetricReader();
  private final List<SemanticModel> models = new ArrayList<>();
  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private final List<Metric.Spine> spines = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();

  SemanticReader(LoadedProject loaded, Describer describer, Ids ids) {
    this.loaded = loaded;
    this.project = loaded.project();
    this.describer = describer;
    this.ids = ids;
    List<Runnable> later = new ArrayList<>();
    loaded.semanticModels().forEach(entry -> topLevel(SemanticEntry.of(loaded, entry), later));
    for (Resource resource : project.registry().resources()) {
      if (resource.kind() == Resource.Kind.MODEL && resource.isLatest()) {
        SemanticEntry entry =
            new SemanticEntry(
                loaded,
                resource.owner(),
                resource.properties().file(),
                resource.properties().yaml());
        spine(resource, entry);
        embedded(resource, entry, later);
      }
    }
    loaded.metrics().forEach(entry -> metric(SemanticEntry.of(loaded, entry), null));
    later.forEach(Runnable::run);
  }

  Semantics semantics() {
    return new Semantics(models, List.copyOf(metrics.values()));
  }

  List<Edge> edges() {
    return edges;
  }

  /** Links an exposure to the metric that a dependency names. Says whether it names one. */
  boolean link(String dependency, String exposure, Location at) {
    Matcher call = METRIC_CALL.matcher(dependency);
    if (!call.find()) {
      return false;
    }
    Metric metric = metrics.get(call.group(1).toLowerCase(Locale.ROOT));
    if (metric == null) {
      project
          .inputs()
          .report(
              Diagnostic.problem(
                  exposure,
                  Code.MISSING_REF,
                  at,
                  call.group() + " names no metric",
                  "correct the name, or restore the metric"));
    } else {
      edges.add(
          new Edge(metric.id(), exposure, EdgeKind.READS, new Evidence(at, Strength.DECLARED)));
    }
    return true;
  }

  private SemanticModel.Rows rows(Resource resource, Location at) {
    return new SemanticModel.Rows(
        resource.id(), resource.isEphemeral() ? "" : loaded.renderer().visibleName(resource), at);
  }

  private static List<SemanticEntry> columns(SemanticEntry model) {
    SemanticEntry columns = model.get("columns");
    return columns.yaml().isMap()
        ? columns.yaml().entries().values().stream().map(columns::at).toList()
        : columns.items();
  }

  private void spine(Resource resource, SemanticEntry entry) {
    SemanticEntry column = entry.get("time_spine").get("standard_granularity_column");
    if (!column.isNull()) {
      TimeUnit grain =
          columns(entry).stream()
              .filter(listed -> listed.name().equals(column.word()))
              .findFirst()
              .map(listed -> TimeUnit.named(listed.get("granularity").word()))
              .orElse(TimeUnit.DAY);
      spines.add(new Metric.Spine(rows(resource, column.location()), column.text(), grain));
    } else if (resource.name().equals("metricflow_time_spine")) {
      spines.add(new Metric.Spine(rows(resource, resource.location()), "date_day", TimeUnit.DAY));
    }
  }

  private Node node(NodeType type, String name, SemanticEntry entry, Config config) {
    List<Node.Attribute> attributes = new ArrayList<>();
    Describer.add(attributes, "label", entry.get("label").text());
    attributes.addAll(Property.PACKAGE.of(entry.owner().installed() ? entry.owner().name() : ""));
    Config meta = new Config();
    meta.apply(config.map("meta"));
    for (Config place : List.of(meta, config.ownMeta())) {
      attributes.addAll(Property.SYNONYMS.of(place.texts("synonyms")));
      place.texts("pitfalls").forEach(text -> Describer.add(attributes, Metric.PITFALL, text));
    }
    config
        .ownMeta()
        .texts("where")
        .forEach(text -> Describer.add(attributes, "pinned predicate", text));
    return new Node(
        ids.next(project, type, entry.owner(), name),
        type,
        name,
        entry.location(),
        entry.get("description").text(),
        describer.owners(config),
        attributes);
  }

  private void topLevel(SemanticEntry entry, List<Runnable> later) {
    Config config = entry.config("semantic-models", entry.name());
    if (!config.flag("enabled", true)) {
      return;
    }
    Node node = node(NodeType.SEMANTIC_MODEL, entry.name(), entry, config);
    SemanticEntry written = entry.get("model");
    List<Reference> references = Reference.scan(written.yaml().text(), written.yaml().line());
    Resource table =
        references.isEmpty() ? null : project.registry().find(references.getFirst(), entry.owner());
    if (table == null) {
      project
          .inputs()
          .report(
              references.isEmpty()
                  ? Diagnostic.problem(
                      node.id(),
                      Code.MISSING_REF,
                      entry.location(),
                      "it names no model",
                      "add model: ref('name')")
                  : project.registry().missing(node.id(), references.getFirst(), entry.file()));
    }
    List<SemanticModel.Entity> entities =
        entry.get("entities").items().stream()
            .map(entity -> entity(entity.name(), entity, entity.expression()))
            .toList();
    List<SemanticModel.Dimension> dimensions =
        entry.get("dimensions").items().stream()
            .map(
                dimension ->
                    dimension(
                        dimension.name(),
                        dimension,
                        dimension.expression(),
                        dimension.get("type_params").get("time_granularity")))
            .toList();
    models.add(
        new SemanticModel(
            node,
            project.id(),
            entry.name(),
            project.target().dialect(),
            table == null
                ? new SemanticModel.Rows("", "", entry.location())
                : rows(table, written.location()),
            entry.get("primary_entity").word(),
            entities,
            dimensions,
            List.of()));
    MetricReader.Home home =
        new MetricReader.Home(node.id(), entry.get("defaults").get("agg_time_dimension").word());
    calculations.addHome(entry.name(), home);
    for (SemanticEntry measure : entry.get("measures").items()) {
      calculations.addMeasure(measure, home);
      if (measure.get("create_metric").flag()) {
        later.add(
            () -> {
              if (!metrics.containsKey(measure.name())) {
                metric(measure, home);
              }
            });
      }
    }
  }

  private void embedded(Resource resource, SemanticEntry entry, List<Runnable> later) {
    SemanticEntry own = entry.get("semantic_model");
    if (loaded.fromManifest()
        || !(own.yaml().isMap() ? own.yaml().get("enabled").flagOr(true) : own.flag())) {
      return;
    }
    String name = own.get("name").or(entry.get("name")).word();
    Node node = node(NodeType.SEMANTIC_MODEL, name, entry, resource.config());
    List<SemanticModel.Entity> entities = new ArrayList<>();
    List<SemanticModel.Dimension> dimensions = new ArrayList<>();
    for (SemanticEntry column : columns(entry)) {
      Formula value = column.expression();
      SemanticEntry entity = column.get("entity");
      SemanticEntry dimension = column.get("dimension");
      if (!entity.isNull()) {
        entities.add(entity(entity.get("name").or(column.get("name")).word(), entity, value));
      }
      if (!dimension.isNull()) {
        dimensions.add(
            dimension(
                dimension.get("name").or(column.get("name")).word(),
                dimension,
                value,
                column.get("granularity")));
      }
    }
    SemanticEntry derived = entry.get("derived_semantics");
    derived
        .get("entities")
        .items()
        .forEach(entity -> entities.add(entity(entity.name(), entity, entity.expression())));
    derived
        .get("dimensions")
        .items()
        .forEach(
            dimension ->
                dimensions.add(
                    dimension(
                        dimension.name(),
                        dimension,
                        dimension.expression(),
                        dimension.get("granularity"))));
    models.add(
        new SemanticModel(
            node,
            project.id(),
            name,
            project.target().dialect(),
            rows(resource, own.location()),
            entry.get("primary_entity").word(),
            entities,
            dimensions,
            List.of()));
    MetricReader.Home home =
        new MetricReader.Home(node.id(), entry.get("agg_time_dimension").word());
    calculations.addHome(name, home);
    entry.get("metrics").items().forEach(metric -> later.addFirst(() -> metric(metric, home)));
  }

  private static SemanticModel.Entity entity(String name, SemanticEntry entry, Formula value) {
    SemanticModel.Entity.Kind kind =
        switch (entry.get("type").or(entry).word()) {
          case "primary", "unique" -> SemanticModel.Entity.Kind.UNIQUE;
          case "natural" -> SemanticModel.Entity.Kind.NATURAL;
          default -> SemanticModel.Entity.Kind.FOREIGN;
        };
    return new SemanticModel.Entity(name, kind, value, entry.get("description").text());
  }

  private static SemanticModel.Dimension dimension(
      String name, SemanticEntry entry, Formula value, SemanticEntry grain) {
    boolean time = entry.get("type").or(entry).word().equals("time");
    SemanticEntry validity = entry.get("type_params").or(entry).get("validity_params");
    SemanticModel.Dimension.Kind kind =
        validity.get("is_start").flag()
            ? SemanticModel.Dimension.Kind.VALID_FROM
            : validity.get("is_end").flag()
                ? SemanticModel.Dimension.Kind.VALID_TO
                : time ? SemanticModel.Dimension.Kind.TIME : SemanticModel.Dimension.Kind.CATEGORY;
    return new SemanticModel.Dimension(
        name,
        kind,
        value,
        time ? Objects.requireNonNullElse(TimeUnit.named(grain.word()), TimeUnit.DAY) : null,
        entry.get("is_partition").flag(),
        entry.get("description").text());
  }

  private void metric(SemanticEntry entry, MetricReader.@Nullable Home home) {
    String name = entry.name();
    Config config = entry.config("metrics", name);
    if (!config.flag("enabled", true)) {
      return;
    }
    Metric earlier = metrics.get(name);
    if (earlier != null || name.isEmpty()) {
      project
          .inputs()
          .report(
              Diagnostic.problem(
                  earlier == null ? "" : earlier.id(),
                  Code.DUPLICATE_NAME,
                  entry.location(),
                  earlier == null
                      ? "a metric has no name"
                      : "another metric is called " + name + ", and only the first is used",
                  "give each metric a name of its own"));
      return;
    }
    Node node = node(NodeType.METRIC, name, entry, config);
    metrics.put(
        name,
        new Metric(
            node,
            project.id(),
            name,
            project.target().dialect(),
            calculations.calculation(entry, home),
            MetricReader.filters(entry),
            TimeUnit.named(entry.get("time_granularity").word()),
            List.copyOf(spines)));
    for (Reference reference :
        Reference.scan(entry.get("model").yaml().text(), entry.yaml().line())) {
      Resource table = project.registry().find(reference, entry.owner());
      if (table != null) {
        edges.add(
            new Edge(
                table.id(),
                node.id(),
                EdgeKind.READS,
                new Evidence(entry.location(), Strength.DECLARED)));
      }
    }
  }
}
