package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.Shape;
import grainline.diff.Unrendered;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Tests that will stop with an error: generic ones, singular ones and unit tests. */
final class BrokenTests {
  /**
   * One such test.
   *
   * @param subject the id of the table that it tests, or "" if it has none
   */
  record Broken(
      Severity severity, Code code, String subject, String message, Location at, String help) {
    Broken(Severity severity, String subject, String message, Location at, String help) {
      this(severity, Code.BROKEN_REFERENCE, subject, message, at, help);
    }
  }

  private final Comparison comparison;
  private final RevisionView base;
  private final RevisionView head;
  private final Set<Broken> found = new LinkedHashSet<>();

  private BrokenTests(Comparison comparison) {
    this.comparison = comparison;
    base = comparison.base;
    head = comparison.head;
  }

  static void check(Report report) {
    Comparison comparison = report.comparison();
    BrokenTests tests = new BrokenTests(comparison);
    comparison.head.revision().edges().stream()
        .filter(edge -> edge.kind() == EdgeKind.TESTS)
        .forEach(tests::column);
    comparison.head.revision().tests().values().forEach(tests::singular);
    comparison
        .head
        .revision()
        .projects()
        .forEach(project -> project.unitTests().forEach(test -> tests.inputs(project, test)));
    tests.undefined(comparison.templates.removedTests());
    for (Broken test : tests.found) {
      if (comparison.head.node(test.subject()) == null) {
        report.addLoose(Severity.WARNING, test.at(), test.message(), test.help());
      } else {
        report.add(
            comparison.change(test.subject()),
            Diagnostic.at(
                test.at(),
                Code.BROKEN_REFERENCE,
                test.code(),
                test.severity(),
                test.message(),
                test.help()));
      }
    }
  }

  private void column(Edge edge) {
    Address from = Address.of(edge.from());
    Compiled table = head.relation(from.node());
    Change change = comparison.change(from.node());
    Node test = head.node(edge.to());
    if (!from.isColumn()
        || table == null
        || test == null
        || test.isInstalled()
        || change.broken()
        || test.kind().contains("not_contain")) {
      return;
    }
    boolean gone = change.total().removed().contains(from.column());
    // A name that was picked out of an expression may be no column at all.
    boolean missing =
        !gone
            && comparison.files.contains(edge.evidence().location().file())
            && edge.evidence().strength() != Strength.ASSUMED
            && Shape.lacks(table, from.column())
            && base.edgesInto(edge.to()).stream().noneMatch(old -> old.from().equals(edge.from()))
            && (base.relation(from.node()) == null || !testedBefore(edge.from()));
    if (isLeftToStar(change, from.column())) {
      found.add(
          new Broken(
              Severity.WARNING,
              from.node(),
              label(test)
                  + " names "
                  + from.column()
                  + ", which "
                  + head.name(from.node())
                  + " no longer gives, unless through its star",
              edge.evidence().location(),
              "move or remove it along with the column"));
    }
    if (change.absent().contains(from.column()) && !test.kind().equals("unit test")) {
      found.add(
          new Broken(
              Severity.WARNING,
              Code.NEEDS_FULL_REFRESH,
              from.node(),
              head.name(from.node())
                  + " will not have "
                  + from.column()
                  + " until a full refresh, so its tests will fail",
              table.definition().node().location(),
              "rebuild the incremental model in full along with this change, or set its on_schema_change to append_new_columns"));
    }
    if (gone || missing) {
      String column = head.name(from.node()) + "." + from.column();
      found.add(
          new Broken(
              Severity.ERROR,
              from.node(),
              label(test)
                  + " names "
                  + column
                  + (gone ? ", which is gone" : ", which does not exist"),
              edge.evidence().location(),
              gone ? "move or remove it along with the column" : "correct the name"));
    }
  }

  private static boolean isLeftToStar(Change change, String column) {
    return change.own().changed().contains(column)
        && change.after().stream()
            .limit(1)
            .anyMatch(
                query ->
                    query.outputs().stream().noneMatch(output -> output.name().equals(column)));
  }

  private boolean testedBefore(String column) {
    return base.revision().edges().stream().anyMatch(edge -> edge.from().equals(column));
  }

  private static String label(Node test) {
    return "the " + (test.kind().equals("unit test") ? "unit test " : "test ") + test.name();
  }

  private void undefined(Set<String> kinds) {
    for (Edge edge : kinds.isEmpty() ? List.<Edge>of() : head.revision().edges()) {
      Node test = edge.kind() == EdgeKind.TESTS ? head.node(edge.to()) : null;
      if (test != null && kinds.contains(test.kind())) {
        found.add(
            new Broken(
                Severity.ERROR,
                Address.of(edge.from()).node(),
                label(test) + " is a " + test.kind() + ", which is no longer defined",
                test.location(),
                "keep the generic test, or remove its uses"));
      }
    }
  }

  private void singular(Compiled test) {
    Compiled old = base.revision().tests().get(test.id());
    List<Diagnostic> problems = new ArrayList<>(comparison.newParseErrors(test.id()));
    if (comparison.files.contains(test.definition().node().location().file())
        && (old == null || Shape.semicolons(old).isEmpty())) {
      problems.addAll(Shape.semicolons(test));
    }
    // dbt only warns about a test whose ref is gone, and leaves it out.
    if (test.problems().stream().noneMatch(problem -> problem.code() == Code.MISSING_REF)) {
      test.problems().stream()
          .filter(
              problem ->
                  Comparison.FATAL.contains(problem.code())
                      || (problem.code() == Code.SYNTAX_ERROR
                          && old != null
                          && old.understanding() == Understanding.ANALYZED
                          && !Unrendered.hasPlaceholder(test)))
          .filter(
              problem ->
                  old == null
                      || old.problems().stream()
                          .noneMatch(known -> known.message().equals(problem.message())))
          .forEach(problems::add);
    }
    List<Change> read = test.metadata().tables().stream().map(comparison::change).toList();
    if (read.stream().noneMatch(table -> table.broken())) {
      String subject =
          read.stream()
              .min(Comparator.comparing(table -> table.total().removed().isEmpty()))
              .map(table -> table.id())
              .orElse("");
      problems.forEach(
          problem ->
              found.add(
                  new Broken(
                      Severity.ERROR,
                      subject,
                      label(test.definition().node()) + " will fail: " + problem.message(),
                      problem.location(),
                      problem.help())));
    }
  }

  /** dbt wants a fixture for every ref and source of the model. */
  private void inputs(ProjectConfig project, ProjectConfig.UnitTest test) {
    ProjectConfig was = base.project(project.id());
    Set<String> lacking = unmocked(head, test);
    if (was != null) {
      was.unitTests().stream()
          .filter(old -> old.id().equals(test.id()))
          .forEach(old -> lacking.removeAll(unmocked(base, old)));
    }
    Node node = Objects.requireNonNull(head.node(test.id()));
    for (String input : lacking) {
      found.add(
          new Broken(
              Severity.ERROR,
              test.model(),
              label(node)
                  + " gives no rows for "
                  + head.name(input)
                  + ", which "
                  + head.name(test.model())
                  + " reads",
              node.location(),
              "add it under `given`"));
    }
  }

  private static Set<String> unmocked(RevisionView side, ProjectConfig.UnitTest test) {
    Compiled model = side.relation(test.model());
    Set<String> ids = new TreeSet<>();
    if (model != null) {
      model.definition().dependencies().stream()
          .map(Definition.Dependency::id)
          .filter(model.metadata().tables()::contains)
          .forEach(ids::add);
    }
    ids.removeAll(test.inputs());
    return ids;
  }
}
