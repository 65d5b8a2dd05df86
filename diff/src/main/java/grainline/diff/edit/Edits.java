package grainline.diff.edit;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.MaterializationChange;
import grainline.diff.Seeds;
import grainline.diff.Unrendered;
import grainline.graph.Node;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Finds the words for a node's own edit, whatever the node is. */
final class Edits {
  private Edits() {}

  static Edit of(Change change, Comparison comparison) {
    Node node = Objects.requireNonNull(comparison.head.node(change.id()));
    Optional<Edit> semantic =
        new FieldEdit(comparison.base, comparison.head)
            .of(change, node)
            .or(() -> MetricEdit.of(comparison, change, node));
    if (semantic.isPresent()) {
      return semantic.get();
    }
    String name = node.name();
    MaterializationChange building = change.buildings().stream().findFirst().orElse(null);
    if (building != null
        && change.doubt().isEmpty()
        && (change.own().isEmpty() || change.after().isEmpty())) {
      return new Edit(
          building.kind(),
          building.message(name),
          building.message(name),
          Objects.requireNonNullElse(building.at(), node.location()),
          List.of(),
          building.help());
    }
    if (!change.doubt().isEmpty() && change.own().isEmpty()) {
      return new Edit(
          Code.DEFINITION_CHANGE,
          Edit.doubt(change, name),
          "an edit that could not be judged",
          node.location(),
          List.of(),
          Edit.READ_IT);
    }
    if (change.before().isEmpty() || change.after().isEmpty()) {
      return withoutSql(change, node, comparison);
    }
    return new QueryEdit(change, comparison, change.editedQuery()).describe();
  }

  static List<Node> editedMacros(String caller, Comparison comparison) {
    List<Node> edited = new ArrayList<>();
    for (String id : comparison.head.macros(caller)) {
      Node old = comparison.base.node(id);
      Node now = comparison.head.node(id);
      if (old != null
          && now != null
          && !Unrendered.macroText(comparison.base, old)
              .equals(Unrendered.macroText(comparison.head, now))) {
        edited.add(now);
      }
    }
    return edited;
  }

  static Edit removal(Change change, String name, Location at) {
    List<String> columns = new ArrayList<>();
    for (String column : change.own().removed()) {
      columns.add(
          (column.equals("*") ? "the columns of its star" : column)
              + change.own().renamed().entrySet().stream()
                  .filter(entry -> entry.getValue().equals(column))
                  .findFirst()
                  .map(entry -> " (now " + entry.getKey() + ")")
                  .orElse(""));
    }
    String summary = name + " no longer has " + Phrases.some(columns, 5);
    return new Edit(
        Code.BROKEN_REFERENCE,
        summary,
        summary,
        at,
        List.of(),
        "keep the old name beside the new one until its readers have moved");
  }

  private static Edit withoutSql(Change change, Node node, Comparison comparison) {
    Compiled old = comparison.base.relation(change.id());
    Compiled now = comparison.head.relation(change.id());
    if (old == null || now == null) {
      Node was = Objects.requireNonNull(comparison.base.node(change.id()));
      List<Diagnostic.Place> details =
          List.of(
              new Diagnostic.Place(
                  was.location().file(),
                  was.location().line(),
                  "was: " + Phrases.brief(was.definition(), 300)),
              new Diagnostic.Place(
                  node.location().file(),
                  node.location().line(),
                  "now: " + Phrases.brief(node.definition(), 300)));
      return new Edit(
          Code.DEFINITION_CHANGE,
          node.type().label() + " " + node.name() + " is defined differently",
          "its definition was edited",
          node.location(),
          details,
          "figures from before and after cannot be compared; consider a new name");
    }
    if (!change.own().rows() && !change.own().changed().isEmpty()) {
      String what =
          "seed "
              + node.name()
              + " has other values or types in "
              + Phrases.some(List.copyOf(change.own().changed()), 5);
      return new Edit(
          Code.DEFINITION_CHANGE,
          what,
          what,
          node.location(),
          List.of(),
          "make sure that its readers expect the new values");
    }
    if (!change.own().rows()) {
      return removal(change, node.name(), node.location());
    }
    String summary =
        node.type() == NodeType.SEED
            ? "has different rows" + Seeds.counts(comparison.base, old, comparison.head, now)
            : "now reads "
                + now.definition().relation()
                + " in place of "
                + old.definition().relation();
    return new Edit(
        Code.POPULATION_CHANGE,
        node.type().label() + " " + node.name() + " " + summary,
        summary,
        node.location(),
        List.of(),
        "make sure that its readers expect the new rows");
  }
}
