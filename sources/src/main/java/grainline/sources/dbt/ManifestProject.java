package grainline.sources.dbt;

import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.jinja.syntax.Block;
import grainline.jinja.syntax.Macro;
import grainline.jinja.value.None;
import grainline.jinja.value.Values;
import grainline.sources.dbt.artifacts.Artifacts;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Layout;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.dbt.render.Macros;
import grainline.sources.dbt.render.Renderer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Reads a project that has artifacts and no source. Everything in it is located in the artifact.
 */
final class ManifestProject {
  private static final Map<String, Resource.Kind> KINDS =
      Map.of(
          "model",
          Resource.Kind.MODEL,
          "seed",
          Resource.Kind.SEED,
          "snapshot",
          Resource.Kind.SNAPSHOT,
          "source",
          Resource.Kind.SOURCE,
          "analysis",
          Resource.Kind.ANALYSIS,
          "test",
          Resource.Kind.TEST);
  private static final Pattern ADAPTER_PACKAGE =
      Pattern.compile(
          "dbt(_(postgres|redshift|snowflake|bigquery|duckdb|spark|databricks|trino|athena))?");

  private final Artifacts artifacts;
  private final Project project;
  private final String file;
  private final Map<String, Yaml> nodes = new LinkedHashMap<>();
  private final Map<String, Resource> resources = new LinkedHashMap<>();

  private ManifestProject(Inputs inputs, Artifacts artifacts, UnaryOperator<String> label) {
    this.artifacts = artifacts;
    boolean hasManifest = !artifacts.manifest().isNull();
    file = artifacts.path(hasManifest ? Artifacts.MANIFEST : Artifacts.CATALOG);
    for (String section : List.of("nodes", "sources")) {
      nodes.putAll(
          (hasManifest ? artifacts.manifest() : artifacts.catalog()).get(section).entries());
    }
    List<String> packages = nodes.keySet().stream().map(id -> part(id, 1)).distinct().toList();
    String name =
        artifacts
            .metadata()
            .get("project_name")
            .textOr(
                packages.stream()
                    .filter(artifacts::isOf)
                    .findFirst()
                    .orElse(packages.isEmpty() ? "project" : packages.getFirst()));
    project =
        new Project(
            inputs,
            new Layout(
                List.of(new DbtPackage(name, artifacts.folder(), Yaml.ABSENT, false)), Map.of()),
            label.apply(name),
            artifacts.metadata().get("adapter_type").textOr("default"));
  }

  /** {@code label} makes the project's name unique in the workspace. */
  static LoadedProject load(
      Inputs inputs, Artifacts artifacts, UnaryOperator<String> label, Ids ids) {
    return new ManifestProject(inputs, artifacts, label).load(ids);
  }

  private static String part(String id, int index) {
    String[] parts = id.split("\\.", 4);
    return parts[Math.min(index, parts.length - 1)];
  }

  private LoadedProject load(Ids ids) {
    nodes.forEach(
        (id, node) -> {
          Resource.Kind kind = KINDS.get(part(id, 0));
          if (kind != null && !node.has("test_metadata")) {
            resources.put(id, resource(id, kind, node));
            project.registry().add(resources.get(id), ids);
          }
        });
    resources.forEach(
        (id, resource) ->
            resource.references().addAll(references(nodes.getOrDefault(id, Yaml.ABSENT))));
    List<DataTest> tests = new ArrayList<>();
    nodes.forEach(
        (id, node) -> {
          Resource subject = node.has("test_metadata") ? resources.get(subjectOf(node)) : null;
          if (subject != null && subject.isEnabled()) {
            tests.add(test(id, node, subject));
          }
        });
    Macros macros = new Macros(project);
    addMacros(artifacts, macros, owner -> true);
    return new LoadedProject(
        new Renderer(project, macros),
        artifacts,
        true,
        tests,
        entries("exposures"),
        entries("groups"),
        entries("semantic_models"),
        entries("metrics"),
        List.of());
  }

  private DbtPackage owner(String id) {
    return part(id, 1).equals(project.root().name())
        ? project.root()
        : new DbtPackage(part(id, 1), artifacts.folder(), Yaml.ABSENT, true);
  }

  private Resource resource(String id, Resource.Kind kind, Yaml node) {
    boolean source = kind == Resource.Kind.SOURCE;
    String name = node.get("name").textOr(part(id, source ? 3 : 2));
    List<String> fqn =
        source || node.get("fqn").texts().size() < 2
            ? List.of(part(id, 1), node.get("source_name").textOr(part(id, 2)), name)
            : node.get("fqn").texts();
    Resource resource = new Resource(kind, owner(id), name, new Location(file, node.line()), fqn);
    resource.describe(new Resource.Properties(file, properties(node)));
    resource.setVersion(
        node.get("version").text(),
        node.get("version").text().equals(node.get("latest_version").text()));
    resource.setInlineCode(node.get("raw_code").text());
    configure(resource.config(), node);
    Yaml table = node.get("metadata");
    Map<?, ?> quoting =
        node.has("relation_name") && !node.get("relation_name").isNull()
            ? quoting(node.get("relation_name").text())
            : Map.of();
    resource.setRelation(
        Relation.of(
            project.target(),
            node.get("database").or(table.get("database")).text(),
            node.get("schema").or(table.get("schema")).text(),
            node.get("identifier").or(node.get("alias")).or(table.get("name")).textOr(name),
            quoting));
    return resource;
  }

  private static Map<String, Boolean> quoting(String relationName) {
    boolean quoted = relationName.endsWith("\"") || relationName.endsWith("`");
    return Map.of("database", quoted, "schema", quoted, "identifier", quoted);
  }

  /**
   * The node as its YAML would be. Its texts are rendered already, and must not be rendered again.
   */
  private static Yaml properties(Yaml node) {
    Map<String, Yaml> entries = new LinkedHashMap<>(node.entries());
    entries.put(
        "columns",
        new Yaml(
            Yaml.Kind.LIST,
            "",
            node.line(),
            node.has("metadata") ? List.of() : List.copyOf(node.get("columns").entries().values()),
            Map.of()));
    return new Yaml(Yaml.Kind.MAP, "", node.line(), List.of(), entries);
  }

  private static void configure(Config config, Yaml node) {
    for (String key : List.of("tags", "meta", "access", "group", "language", "loader")) {
      if (!node.get(key).isNull()) {
        config.apply(Map.of(key, Values.from(node.get(key).plain())));
      }
    }
    if (Values.from(node.get("config").plain()) instanceof Map<?, ?> layer) {
      layer.values().removeIf(value -> value == None.NONE);
      config.apply(layer);
    }
  }

  private List<Reference> references(Yaml node) {
    List<Reference> references = new ArrayList<>();
    for (String id : node.get("depends_on").get("nodes").texts()) {
      Resource parent = resources.get(id);
      boolean source = id.startsWith("source.");
      references.add(
          parent == null
              ? new Reference(
                  source, part(id, source ? 2 : 1), part(id, source ? 3 : 2), "", node.line())
              : new Reference(
                  source,
                  source ? parent.sourceName() : parent.owner().name(),
                  parent.name(),
                  parent.version(),
                  node.line()));
    }
    return references;
  }

  /**
   * The id of the node that a generic test is on. Before v9 only its {@code model} argument says.
   */
  static String subjectOf(Yaml test) {
    List<String> parents = test.get("depends_on").get("nodes").texts();
    List<Reference> model =
        Reference.scan(test.get("test_metadata").get("kwargs").get("model").text(), 1);
    String named =
        parents.stream()
            .filter(id -> !model.isEmpty() && id.endsWith("." + model.getFirst().name()))
            .findFirst()
            .orElse(parents.isEmpty() ? "" : parents.getLast());
    return test.get("attached_node").textOr(named);
  }

  private DataTest test(String id, Yaml node, Resource subject) {
    Yaml test = node.get("test_metadata");
    Config config = new Config();
    configure(config, node);
    String kind =
        (test.get("namespace").isNull() ? "" : test.get("namespace").text() + ".")
            + test.get("name").text();
    return new DataTest(
        node.get("name").text(),
        kind,
        owner(id),
        subject,
        test.get("kwargs").get("column_name").or(node.get("column_name")).text(),
        test.get("kwargs"),
        config,
        new Location(file, node.line()),
        artifacts.status(id));
  }

  /** The entries of a section, with their dependencies written as in YAML. */
  private List<ResourceFinder.Entry> entries(String section) {
    List<ResourceFinder.Entry> entries = new ArrayList<>();
    artifacts
        .manifest()
        .get(section)
        .entries()
        .forEach(
            (id, node) -> {
              Map<String, Yaml> fields = new LinkedHashMap<>(node.entries());
              List<String> parents = node.get("depends_on").get("nodes").texts();
              List<String> calls = new ArrayList<>();
              for (Reference reference : references(node)) {
                boolean metric = parents.get(calls.size()).startsWith("metric.");
                calls.add(metric ? "metric('" + reference.name() + "')" : reference.call());
              }
              fields.put("depends_on", Yaml.of(calls, node.line()));
              entries.add(
                  new ResourceFinder.Entry(
                      owner(id),
                      file,
                      new Yaml(Yaml.Kind.MAP, "", node.line(), List.of(), fields)));
            });
    return entries;
  }

  /** Adds the manifest's macros of each package that is not installed. */
  static void addMacros(Artifacts artifacts, Macros macros) {
    Set<String> absent = new HashSet<>();
    artifacts.manifest().get("macros").entries().keySet().forEach(id -> absent.add(part(id, 1)));
    absent.removeIf(macros::isPresent);
    addMacros(artifacts, macros, absent::contains);
  }

  private static void addMacros(Artifacts artifacts, Macros macros, Predicate<String> wanted) {
    artifacts
        .manifest()
        .get("macros")
        .entries()
        .forEach(
            (id, node) -> {
              if (wanted.test(part(id, 1)) && !ADAPTER_PACKAGE.matcher(part(id, 1)).matches()) {
                for (Block block : Block.find(node.get("macro_sql").text(), Set.of("macro"))) {
                  macros.add(
                      part(id, 1),
                      new Macro(
                          artifacts.path(Artifacts.MANIFEST),
                          new Block(
                              block.kind(),
                              block.name(),
                              node.line(),
                              block.source(),
                              block.bodyStart(),
                              block.bodyEnd())));
                }
              }
            });
  }
}
