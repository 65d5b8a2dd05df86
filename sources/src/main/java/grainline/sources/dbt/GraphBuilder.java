package grainline.sources.dbt;

import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.Printer;
import grainline.sources.DbtGraph;
import grainline.sources.DbtGraph.Member;
import grainline.sources.DbtGraph.Version;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.dbt.project.Versions;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sources.semantic.Semantics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects one project's {@link DbtGraph}. */
final class GraphBuilder {
  private static final Map<String, Object> DEFAULTS =
      Map.of("on_schema_change", "ignore", "contract.enforced", false);

  private final LoadedProject loaded;
  private final Project project;
  private final List<Member> members = new ArrayList<>();

  GraphBuilder(LoadedProject loaded) {
    this.loaded = loaded;
    project = loaded.project();
    Map<List<String>, String> latest = new HashMap<>();
    for (Resource resource : project.registry().resources()) {
      if (resource.isLatest() && !resource.version().isEmpty()) {
        latest.put(
            List.of(resource.owner().name(), resource.kind().label(), resource.name()),
            resource.version());
      }
    }
    members.addAll(
        project.registry().resources().parallelStream()
            .map(
                resource ->
                    member(
                        resource,
                        latest.getOrDefault(
                            List.of(resource.owner().name(), "model", resource.name()), "")))
            .toList());
    project.registry().functions().forEach(function -> members.add(member(function, "")));
  }

  DbtGraph graph() {
    return new DbtGraph(project.id(), project.root().name(), members);
  }

  private Member member(Resource resource, String latest) {
    Map<String, List<String>> config = new TreeMap<>();
    if (resource.kind() == Resource.Kind.MODEL) {
      flatten("", Map.of("access", "protected"), config);
    }
    if (resource.kind() != Resource.Kind.SOURCE && resource.kind() != Resource.Kind.TEST) {
      flatten("", DEFAULTS, config);
    }
    if (resource.kind() != Resource.Kind.SOURCE) {
      flatten("", Map.of("enabled", true, "materialized", resource.materialized()), config);
    }
    flatten("", resource.config().values(), config);
    Yaml entry = resource.properties().yaml();
    return new Member(
        resource.id(),
        resource.kind().label(),
        resource.fqn(),
        loaded.fromManifest()
            ? entry.get("original_file_path").text()
            : within(resource.owner(), resource.location().file()),
        loaded.fromManifest()
            ? entry.get("patch_path").text().replaceFirst(".*://", "")
            : within(resource.owner(), resource.properties().file()),
        resource.version().isEmpty()
            ? Version.NONE
            : resource.isLatest()
                ? Version.LATEST
                : Versions.isHigher(resource.version(), latest) ? Version.PRERELEASE : Version.OLD,
        config,
        resource.kind() == Resource.Kind.TEST ? "singular" : "",
        "",
        HookLinker.idsOf(project, resource, resource.references()));
  }

  /** A generic test, which has the tags of its column. */
  void add(String id, DataTest test, @Nullable Resource other) {
    Config config = new Config();
    config.apply(Map.of("severity", "error"));
    for (Yaml column : test.subject().properties().yaml().get("columns").items()) {
      if (column.get("name").text().equals(test.column())) {
        config.apply(
            Map.of("tags", column.get("config").get("tags").or(column.get("tags")).texts()));
      }
    }
    config.apply(test.config().values());
    List<String> parents =
        other == null ? List.of(test.subject().id()) : List.of(test.subject().id(), other.id());
    add(
        id,
        "test",
        test.owner(),
        test.location().file(),
        test.name(),
        config,
        test.macro(),
        parents);
  }

  /** An exposure or a unit test. */
  void add(Node node, ResourceFinder.Entry entry, Config config, List<String> parents) {
    String kind = node.type() == NodeType.TEST ? "unit_test" : "exposure";
    add(node.id(), kind, entry.owner(), entry.file(), node.name(), config, "", parents);
  }

  void add(Semantics semantics) {
    for (SemanticModel model : semantics.models()) {
      add(model.node(), List.of(model.rows().id()));
    }
    Map<String, String> ids = new HashMap<>();
    semantics.metrics().forEach(metric -> ids.put(metric.name(), metric.id()));
    for (Metric metric : semantics.metrics()) {
      List<String> parents = new ArrayList<>();
      switch (metric.calculation()) {
        case Calculation.Simple simple -> parents.add(simple.model());
        case Calculation.Expression expression -> parents.add(expression.model());
        case Calculation.Opaque opaque -> parents.addAll(opaque.models());
        default -> {
          for (Calculation.Input input : metric.calculation().inputs()) {
            Calculation.Simple measure = input.measure();
            parents.add(measure != null ? measure.model() : ids.getOrDefault(input.metric(), ""));
          }
        }
      }
      add(metric.node(), parents);
    }
  }

  private void add(Node node, List<String> parents) {
    DbtPackage owner =
        project.layout().packages().stream()
            .filter(each -> each.name().equals(node.installedPackage()))
            .findFirst()
            .orElse(project.root());
    add(
        node.id(),
        node.type() == NodeType.METRIC ? "metric" : "semantic_model",
        owner,
        node.location().file(),
        node.name(),
        new Config(),
        "",
        parents.stream().filter(id -> !id.isEmpty()).toList());
  }

  private void add(
      String id,
      String kind,
      DbtPackage owner,
      String file,
      String name,
      Config settings,
      String macro,
      List<String> parents) {
    List<String> fqn = new ArrayList<>(List.of(owner.name()));
    fqn.addAll(project.folders(owner, file));
    fqn.add(name);
    Map<String, List<String>> config = new TreeMap<>();
    flatten("", settings.values(), config);
    String test = kind.equals("test") ? "generic" : kind.equals("unit_test") ? "unit" : "";
    members.add(
        new Member(
            id, kind, fqn, within(owner, file), "", Version.NONE, config, test, macro, parents));
  }

  private static String within(DbtPackage owner, String file) {
    return !owner.folder().isEmpty() && Paths.isUnder(file, owner.folder())
        ? file.substring(owner.folder().length() + 1)
        : file;
  }

  /** A selection's value is text, so it never equals a number. Hooks are too long to be one. */
  private static void flatten(String prefix, Map<?, ?> settings, Map<String, List<String>> into) {
    settings.forEach(
        (name, value) -> {
          String key = prefix + Printer.text(name);
          if (value instanceof Map<?, ?> nested) {
            flatten(key + ".", nested, into);
          } else if (!Config.isHook(key) && !key.equals("sql_header")) {
            into.put(
                key,
                (value instanceof List<?> items ? items : List.of(value))
                    .stream()
                        .filter(item -> item instanceof String || item instanceof Boolean)
                        .map(Object::toString)
                        .toList());
          }
        });
  }
}
