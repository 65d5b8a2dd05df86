package grainline.sources.dbt;

import grainline.core.Code;
import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Resource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A generic test on a resource.
 *
 * @param kind its macro, such as {@code unique} or {@code dbt_utils.expression_is_true}
 * @param column the column or expression under test, or ""
 * @param status the result of its last run, or ""
 */
record DataTest(
    String name,
    String kind,
    DbtPackage owner,
    Resource subject,
    String column,
    Yaml arguments,
    Config config,
    Location location,
    String status) {
  private static final Set<String> SETTINGS =
      Set.of("severity", "where", "enabled", "error_if", "warn_if", "fail_calc", "limit", "tags");

  /** The keys of a test's entry that dbt does not pass to its macro, beside the settings. */
  private static final Set<String> NO_ARGUMENTS =
      Set.of(
          "name",
          "test_name",
          "description",
          "config",
          "arguments",
          "model",
          "meta",
          "store_failures",
          "store_failures_as",
          "database",
          "schema",
          "alias");

  /** The kind without its package. */
  String macro() {
    return kind.substring(kind.lastIndexOf('.') + 1);
  }

  /** The arguments of its macro, but for {@code model}. */
  Map<String, Object> macroArguments() {
    Map<String, Object> passed = new LinkedHashMap<>();
    arguments
        .entries()
        .forEach(
            (key, value) -> {
              if (!SETTINGS.contains(key) && !NO_ARGUMENTS.contains(key)) {
                passed.put(key, Values.from(value.plain()));
              }
            });
    if (!column.isEmpty()) {
      passed.put("column_name", column);
    }
    return passed;
  }

  /** The enabled tests in a resource's YAML. */
  static List<DataTest> declared(Project project, Resource resource) {
    List<DataTest> tests = new ArrayList<>();
    Yaml entry = resource.properties().yaml();
    add(project, resource, entry, "", tests);
    for (Yaml column : entry.get("columns").items()) {
      String name =
          project
              .renderer(resource.owner())
              .text(column.get("name"), resource.properties().file(), "");
      add(
          project,
          resource,
          column,
          column.get("quote").flagOr(false) ? project.target().quote(name) : name,
          tests);
    }
    return tests;
  }

  private static void add(
      Project project, Resource resource, Yaml holder, String column, List<DataTest> tests) {
    Yaml listed = holder.get("data_tests").or(holder.get("tests"));
    String file = resource.properties().file();
    for (Yaml item :
        listed.isScalar() || listed.isMap()
            ? List.of(Yaml.of(null, listed.line()))
            : listed.items()) {
      String kind =
          item.isScalar()
              ? item.text()
              : item.has("test_name")
                  ? item.get("test_name").text()
                  : item.entries().keySet().stream().findFirst().orElse("");
      if (kind.isEmpty()) {
        project
            .inputs()
            .note(
                Code.BROKEN_YAML,
                new Location(file, item.line()),
                "tests must be a list of test names",
                "start each test with '- '");
        continue;
      }
      Yaml body = item.has("test_name") ? item : item.get(kind);
      Map<String, Yaml> arguments = new LinkedHashMap<>(body.entries());
      arguments.putAll(body.get("arguments").entries());
      String tested =
          project
              .renderer(resource.owner())
              .text(arguments.getOrDefault("column_name", Yaml.ABSENT), file, column);
      String subject =
          (resource.kind() == Resource.Kind.SOURCE ? resource.sourceName() + "_" : "")
              + resource.name()
              + (resource.version().isEmpty() ? "" : "_v" + resource.version());
      String name =
          body.get("name")
              .textOr(
                  slug(
                      (resource.kind() == Resource.Kind.SOURCE ? "source_" : "")
                          + kind
                          + "_"
                          + subject
                          + (tested.isEmpty() ? "" : "_" + tested)));
      Config config = configure(project, resource, body, name);
      if (config.flag("enabled", true)) {
        tests.add(
            new DataTest(
                name,
                kind,
                resource.owner(),
                resource,
                tested,
                new Yaml(Yaml.Kind.MAP, "", item.line(), List.of(), arguments),
                config,
                new Location(file, item.line()),
                ""));
      }
    }
  }

  private static Config configure(Project project, Resource resource, Yaml body, String name) {
    Config config = new Config();
    String file = resource.properties().file();
    List<String> fqn = new ArrayList<>(List.of(resource.owner().name()));
    fqn.addAll(project.folders(resource.owner(), file));
    fqn.add(name);
    project.applySettings(resource.owner(), "data_tests", fqn, config);
    for (Yaml level : List.of(body, body.get("config"))) {
      for (Map.Entry<String, Yaml> setting : level.entries().entrySet()) {
        if (SETTINGS.contains(setting.getKey())) {
          config.apply(
              Map.of(
                  setting.getKey(),
                  project.renderer(resource.owner()).value(setting.getValue(), file)));
        }
      }
    }
    if (!resource.owner().name().equals(project.root().name())) {
      project.applySettings(project.root(), "data_tests", fqn, config);
    }
    return config;
  }

  private static String slug(String text) {
    StringBuilder slug = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '_' || Character.isLetterOrDigit(c)) {
        slug.append(c);
      } else if (!slug.isEmpty() && slug.charAt(slug.length() - 1) != '_') {
        slug.append('_');
      }
    }
    return slug.toString();
  }

  DataTest withStatus(String last) {
    return new DataTest(name, kind, owner, subject, column, arguments, config, location, last);
  }
}
