package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.Digest;
import grainline.io.yaml.Yaml;
import grainline.jinja.library.Members;
import grainline.jinja.value.None;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Resources as templates see them in {@code model}, {@code node} and {@code graph}. Each rendering
 * gets its own copy.
 */
final class GraphView {
  private GraphView() {}

  static Map<Object, Object> graph(Pass pass) {
    Map<Object, Object> nodes = new LinkedHashMap<>();
    Map<Object, Object> sources = new LinkedHashMap<>();
    if (!pass.isParsing()) {
      for (Resource resource : pass.lookups().resources()) {
        (resource.kind() == Resource.Kind.SOURCE ? sources : nodes)
            .put(resource.uniqueId(), new LazyDict(() -> listed(pass, resource)));
      }
    }
    Map<Object, Object> graph = new LinkedHashMap<>();
    graph.put("nodes", nodes);
    graph.put("sources", sources);
    for (String section : List.of("exposures", "metrics", "groups")) {
      graph.put(
          section,
          pass.unknown(Code.NEEDS_GRAPH, "the SQL depends on graph." + section, Queries.HELP));
    }
    return graph;
  }

  /** Few templates read the columns, which would be most of the digest's work. */
  private static Map<Object, Object> listed(Pass pass, Resource resource) {
    Map<Object, Object> node = node(pass.project(), resource, true);
    node.put("columns", new LazyDict(() -> columns(pass.lookups().properties(resource))));
    return node;
  }

  /** A hash of all that {@link #graph} can show, columns aside. */
  static String digest(Project project) {
    StringBuilder all = new StringBuilder();
    for (Resource resource : project.registry().resources()) {
      all.append(resource.uniqueId()).append('\0').append(resource.owner().folder());
      all.append('\0').append(resource.location().file()).append(resource.fqn());
      all.append(resource.config()).append(resource.relation().text()).append('\0');
      all.append(resource.properties().file()).append('\0');
      all.append(resource.properties().yaml().get("description").text()).append('\0');
      for (Reference reference : resource.references()) {
        Resource parent = project.registry().find(reference, resource.owner());
        all.append(parent == null ? "" : parent.id()).append('\0');
      }
    }
    return Digest.of(all.toString());
  }

  /** Dependencies are there only once the project is {@code linked}. */
  static Map<Object, Object> node(Project project, Resource resource, boolean linked) {
    Map<Object, Object> node = HashMap.newHashMap(24);
    String folder = resource.owner().folder();
    String file = resource.location().file();
    List<String> folders =
        resource
            .fqn()
            .subList(
                1, Math.max(1, resource.fqn().size() - (resource.version().isEmpty() ? 1 : 2)));
    node.put("name", resource.name());
    node.put("unique_id", resource.uniqueId());
    node.put("resource_type", resource.kind().label());
    node.put("package_name", resource.owner().name());
    node.put(
        "original_file_path",
        folder.isEmpty() || !Paths.isUnder(file, folder)
            ? file
            : file.substring(folder.length() + 1));
    node.put("path", String.join("/", folders) + (folders.isEmpty() ? "" : "/") + Paths.name(file));
    node.put("fqn", new ArrayList<>(resource.fqn()));
    node.put("language", resource.isPython() ? "python" : "sql");
    node.put("version", resource.version().isEmpty() ? None.NONE : resource.version());
    node.put("config", new LazyDict(() -> config(resource)));
    node.put("tags", resource.config().texts("tags"));
    node.put("meta", Values.from(resource.config().map("meta")));
    node.put("source_name", resource.sourceName());
    node.put("database", Members.attribute(resource.relation(), "database"));
    node.put("schema", resource.relation().schema().name());
    node.put(
        resource.kind() == Resource.Kind.SOURCE ? "identifier" : "alias",
        resource.relation().identifier().name());
    node.put("relation_name", resource.relation().text());
    node.put("description", resource.properties().yaml().get("description").text());
    node.put("columns", new LazyDict(() -> columns(resource.properties().yaml())));
    node.put(
        "depends_on",
        new LazyDict(
            () -> dependencies(project, resource, linked ? resource.references() : List.of())));
    return node;
  }

  private static Map<Object, Object> config(Resource resource) {
    Map<Object, Object> config = resource.config().values();
    config.put("materialized", resource.materialized());
    config.putIfAbsent("enabled", true);
    config.putIfAbsent("tags", new ArrayList<>());
    config.putIfAbsent("meta", new LinkedHashMap<>());
    for (String key :
        List.of("alias", "schema", "database", "unique_key", "incremental_strategy", "group")) {
      config.putIfAbsent(key, None.NONE);
    }
    return config;
  }

  private static Map<Object, Object> columns(Yaml entry) {
    Map<Object, Object> columns = new LinkedHashMap<>();
    for (Yaml column : entry.get("columns").items()) {
      Map<Object, Object> fields =
          Values.asMap(
              Values.from(
                  new TreeMap<>(
                      Map.of(
                          "description",
                          "",
                          "meta",
                          Map.of(),
                          "tags",
                          List.of(),
                          "data_type",
                          None.NONE))));
      column.entries().forEach((key, value) -> fields.put(key, Values.from(value.plain())));
      Map<Object, Object> config = new LinkedHashMap<>();
      for (String key : List.of("meta", "tags")) {
        Yaml nested = column.get("config").get(key);
        config.put(key, nested.isNull() ? Members.item(fields, key) : Values.from(nested.plain()));
      }
      fields.putAll(config);
      fields.put("config", config);
      columns.put(column.get("name").text(), fields);
    }
    return columns;
  }

  private static Map<Object, Object> dependencies(
      Project project, Resource resource, List<Reference> references) {
    List<Object> parents = new ArrayList<>();
    for (Reference reference : references) {
      Resource parent = project.registry().find(reference, resource.owner());
      if (parent != null) {
        parents.add(parent.uniqueId());
      }
    }
    return Values.asMap(Values.from(new TreeMap<>(Map.of("nodes", parents, "macros", List.of()))));
  }
}
