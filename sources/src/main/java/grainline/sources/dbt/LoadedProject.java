package grainline.sources.dbt;

import grainline.core.Code;
import grainline.io.yaml.Yaml;
import grainline.sources.dbt.artifacts.Artifacts;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.dbt.render.Macros;
import grainline.sources.dbt.render.Renderer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A project with everything in it found, configured and named.
 *
 * @param fromManifest whether there is no source, and all of it was read from artifacts
 */
record LoadedProject(
    Renderer renderer,
    Artifacts artifacts,
    boolean fromManifest,
    List<DataTest> tests,
    List<ResourceFinder.Entry> exposures,
    List<ResourceFinder.Entry> groups,
    List<ResourceFinder.Entry> semanticModels,
    List<ResourceFinder.Entry> metrics,
    List<ResourceFinder.Entry> unitTests) {
  Project project() {
    return renderer.project();
  }

  /** The same project, with the code of its models read from other inputs. */
  LoadedProject over(Inputs inputs) {
    return new LoadedProject(
        new Renderer(project(), renderer.macros(), inputs),
        artifacts,
        fromManifest,
        tests,
        exposures,
        groups,
        semanticModels,
        metrics,
        unitTests);
  }

  /** Reads a project's source. */
  static LoadedProject fromSource(Project project, Artifacts artifacts, Ids ids) {
    artifacts.check();
    Macros macros = new Macros(project);
    if (!project.layout().missing().isEmpty()) {
      ManifestProject.addMacros(artifacts, macros);
    }
    Renderer renderer = new Renderer(project, macros);
    ResourceFinder finder = new ResourceFinder(project);
    finder.resources().parallelStream()
        .filter(resource -> resource.kind() != Resource.Kind.SOURCE)
        .forEach(renderer::configure);
    finder.resources().forEach(resource -> project.registry().add(resource, ids));
    List<DataTest> tests =
        finder.resources().parallelStream()
            .filter(resource -> resource.isEnabled() && !resource.isShared())
            .flatMap(resource -> DataTest.declared(project, resource).stream())
            .toList();
    project
        .layout()
        .missing()
        .forEach(
            (name, location) -> {
              if (!macros.isPresent(name) && !Macros.isModelled(name)) {
                project
                    .inputs()
                    .note(
                        Code.MISSING_PACKAGE,
                        location,
                        "the package "
                            + name
                            + " is not installed, so its models and macros are not known",
                        "run `dbt deps` if a model needs them");
              }
            });
    return new LoadedProject(
        renderer,
        artifacts,
        false,
        artifacts.hasTestResults() ? withResults(tests, artifacts) : tests,
        finder.entries("exposures"),
        finder.entries("groups"),
        finder.entries("semantic_models"),
        finder.entries("metrics"),
        finder.entries("unit_tests"));
  }

  /**
   * dbt's id for a test holds a hash of its arguments, so results are matched through the manifest.
   */
  private static List<DataTest> withResults(List<DataTest> tests, Artifacts artifacts) {
    Map<String, String> statuses = new HashMap<>();
    artifacts
        .manifest()
        .get("nodes")
        .entries()
        .forEach(
            (id, node) -> {
              Yaml test = node.get("test_metadata");
              statuses.merge(
                  signature(
                      ManifestProject.subjectOf(node),
                      test.get("name").text(),
                      test.get("kwargs").get("column_name").text(),
                      test.get("kwargs")),
                  artifacts.status(id),
                  (one, other) -> one.equals("pass") ? other : one);
            });
    return tests.stream()
        .map(
            test ->
                test.withStatus(
                    statuses.getOrDefault(
                        signature(
                            test.subject().uniqueId(),
                            test.macro(),
                            test.column(),
                            test.arguments()),
                        "")))
        .toList();
  }

  private static String signature(String subject, String macro, String column, Yaml arguments) {
    return String.join(
        " ",
        subject,
        macro,
        column,
        arguments.get("combination_of_columns").texts().toString(),
        arguments.get("values").texts().toString(),
        arguments.get("to").text());
  }
}
