package grainline.sources.dbt;

import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.sources.Contribution;
import grainline.sources.ProjectConfig;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.dbt.project.SeedFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads unit tests: the model that each tests, and the columns that its fixtures name. */
final class UnitTests {
  private final Project project;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final List<ProjectConfig.UnitTest> tests = new ArrayList<>();

  UnitTests(LoadedProject loaded, Ids ids, GraphBuilder graph) {
    project = loaded.project();
    for (ResourceFinder.Entry entry : loaded.unitTests()) {
      Yaml yaml = entry.yaml();
      Resource model =
          project
              .registry()
              .find(new Reference(false, "", yaml.get("model").text(), "", 1), entry.owner());
      if (model != null
          && !entry.owner().installed()
          && yaml.get("config").get("enabled").flagOr(true)) {
        read(
            entry, model, ids.next(project, NodeType.TEST, entry.owner(), yaml.get("name").text()));
        Config config = new Config();
        project.applyProperties(entry.owner(), yaml, entry.file(), config);
        graph.add(nodes.getLast(), entry, config, List.of(model.id()));
      }
    }
  }

  List<Node> nodes() {
    return nodes;
  }

  List<Edge> edges() {
    return edges;
  }

  List<ProjectConfig.UnitTest> tests() {
    return tests;
  }

  private void read(ResourceFinder.Entry entry, Resource model, String id) {
    Yaml yaml = entry.yaml();
    nodes.add(
        new Node(
            id,
            NodeType.TEST,
            yaml.get("name").text(),
            new Location(entry.file(), yaml.line()),
            yaml.get("description").text(),
            List.of(),
            List.of(new Node.Attribute("type", "unit test"))));
    link(entry, model, yaml.get("expect"), id);
    Set<String> inputs = new HashSet<>();
    for (Yaml given : yaml.get("given").items()) {
      List<Reference> named = Reference.scan(given.get("input").text(), given.line());
      Resource input =
          named.isEmpty() ? model : project.registry().find(named.getFirst(), entry.owner());
      if (input != null) {
        inputs.add(input.id());
        link(entry, input, given, id);
      }
    }
    // An overridden macro or var may lead the model to other refs than those that are known.
    if (!yaml.has("versions") && !yaml.get("overrides").has("vars")) {
      tests.add(new ProjectConfig.UnitTest(id, model.id(), inputs));
    }
  }

  private void link(ResourceFinder.Entry entry, Resource table, Yaml fixture, String test) {
    Evidence evidence = new Evidence(new Location(entry.file(), fixture.line()), Strength.DECLARED);
    Set<String> columns = columns(entry, fixture);
    for (String column : columns) {
      String name = project.target().dialect().normalize(column.strip(), false);
      edges.add(new Edge(Contribution.columnId(table.id(), name), test, EdgeKind.TESTS, evidence));
    }
    if (columns.isEmpty()) {
      edges.add(new Edge(table.id(), test, EdgeKind.TESTS, evidence));
    }
  }

  /** A fixture in SQL is not matched to the table's columns by dbt, and names none here. */
  private Set<String> columns(ResourceFinder.Entry entry, Yaml fixture) {
    Set<String> columns = new LinkedHashSet<>();
    fixture.get("rows").items().forEach(row -> columns.addAll(row.entries().keySet()));
    if (fixture.get("format").text().equals("csv")) {
      String csv =
          entry
              .owner()
              .files(project.inputs().snapshot(), entry.owner().paths("test"), "csv")
              .stream()
              .filter(file -> Paths.stem(file).equals(fixture.get("fixture").text()))
              .findFirst()
              .map(project.inputs()::text)
              .orElse(fixture.get("rows").text());
      SeedFile.cells(csv.strip(), "").stream().limit(1).forEach(columns::addAll);
    }
    return columns;
  }
}
