package grainline.sources.dbt;

import grainline.core.Code;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.dbt.project.Ids;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.render.GenericTests;
import grainline.sql.schema.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a project's generic tests into nodes, edges, and constraints on what they test. */
final class TestAssembler {
  private final Project project;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final Map<String, List<Definition.Stated>> constraints = new HashMap<>();

  /**
   * What follows from one test alone.
   *
   * @param named every column that its arguments name
   * @param parent the other resource that it reads
   */
  private record Meaning(
      DataTest test,
      List<Constraint> constraints,
      List<String> columns,
      Set<String> named,
      @Nullable Resource parent,
      List<String> parentColumns) {}

  TestAssembler(LoadedProject loaded, Ids ids, GraphBuilder graph) {
    project = loaded.project();
    GenericTests macros = TestConstraints.macros(loaded);
    for (Meaning meaning :
        loaded.tests().parallelStream().map(test -> meaning(test, macros)).toList()) {
      DataTest test = meaning.test();
      String id = ids.next(project, NodeType.TEST, test.owner(), test.name());
      add(id, meaning);
      graph.add(id, test, meaning.parent());
    }
  }

  List<Node> nodes() {
    return nodes;
  }

  List<Edge> edges() {
    return edges;
  }

  List<Definition.Stated> constraintsOn(Resource subject) {
    return constraints.getOrDefault(subject.id(), List.of());
  }

  private Meaning meaning(DataTest test, GenericTests macros) {
    TestConstraints read = new TestConstraints(project, test);
    return new Meaning(
        test,
        read.constraints(macros),
        read.columns(),
        TestedColumns.of(test, project.target().dialect()),
        read.parent(),
        read.parentColumns());
  }

  private void add(String id, Meaning meaning) {
    DataTest test = meaning.test();
    for (Constraint constraint : meaning.constraints()) {
      constraints
          .computeIfAbsent(test.subject().id(), subject -> new ArrayList<>())
          .add(new Definition.Stated(constraint, test.location()));
    }
    nodes.add(node(id, test));
    link(test.subject(), meaning.columns(), id, test.location());
    for (String column : meaning.named()) {
      if (!meaning.columns().contains(column)) {
        edges.add(
            new Edge(
                Contribution.columnId(test.subject().id(), column),
                id,
                EdgeKind.TESTS,
                new Evidence(test.location(), Strength.ASSUMED)));
      }
    }
    if (meaning.parent() != null) {
      link(meaning.parent(), meaning.parentColumns(), id, test.location());
    }
    if (test.status().equals("fail") || test.status().equals("error")) {
      project
          .inputs()
          .note(
              Code.FAILED_TEST,
              test.location(),
              "the test " + test.name() + " failed in the last run, so it promises nothing",
              "fix the data or the test, and run it again");
    }
  }

  private static Node node(String id, DataTest test) {
    List<Node.Attribute> attributes = new ArrayList<>();
    Describer.add(attributes, "type", test.kind());
    attributes.addAll(Property.PACKAGE.of(test.owner().installed() ? test.owner().name() : ""));
    Describer.add(attributes, "where", test.config().text("where", ""));
    Describer.add(
        attributes,
        "severity",
        test.config().text("severity", "").equalsIgnoreCase("warn") ? "warn" : "");
    Describer.add(attributes, "last_run", test.status());
    return new Node(id, NodeType.TEST, test.name(), test.location(), "", List.of(), attributes);
  }

  private void link(Resource subject, List<String> columns, String test, Location location) {
    Evidence evidence = new Evidence(location, Strength.DECLARED);
    for (String column : columns) {
      edges.add(
          new Edge(Contribution.columnId(subject.id(), column), test, EdgeKind.TESTS, evidence));
    }
    if (columns.isEmpty()) {
      edges.add(new Edge(subject.id(), test, EdgeKind.TESTS, evidence));
    }
  }
}
