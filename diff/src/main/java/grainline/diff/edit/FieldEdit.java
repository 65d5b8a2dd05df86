package grainline.diff.edit;

import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.BiChanges;
import grainline.diff.Change;
import grainline.graph.Node;
import grainline.sources.bi.BiDefinition;
import grainline.sources.bi.BiDefinition.Aspect;
import java.util.List;
import java.util.Optional;

/** An edit to a BI tool's field, explore or chart, or to a job. */
record FieldEdit(RevisionView base, RevisionView head) {
  Optional<Edit> of(Change change, Node node) {
    Node old = base.node(change.id());
    if (old == null || !BiChanges.isOwn(node)) {
      return Optional.empty();
    }
    BiDefinition was = base.biDefinition(old.id());
    BiDefinition is = head.biDefinition(node.id());
    boolean bySql = !was.sql().isEmpty() && !is.sql().isEmpty() && !was.sql().equals(is.sql());
    Code kind =
        node.isField()
            ? (was.differs(is, Aspect.FILTERS) ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE)
            : was.differs(is, Aspect.KEY) || was.differs(is, Aspect.GROUPING)
                ? Code.GRAIN_CHANGE
                : was.texts(Aspect.TO_MANY).size() > is.texts(Aspect.TO_MANY).size()
                    ? Code.FAN_OUT
                    : Code.POPULATION_CHANGE;
    String what =
        switch (kind) {
          case DEFINITION_CHANGE -> "is computed differently";
          case GRAIN_CHANGE -> "has another key or grouping";
          case FAN_OUT ->
              "is no longer declared to repeat rows, so sums across it are no longer guarded";
          default -> "counts a different set of rows";
        };
    return Optional.of(
        new Edit(
            kind,
            node.kind() + " " + node.name() + " " + what,
            node.name() + " " + what,
            firstDifference(old, node),
            List.of(
                place(old, "was: ", bySql ? was.sql() : old.definition()),
                place(node, "now: ", bySql ? is.sql() : node.definition())),
            "figures from before and after cannot be compared; tell those who use it"));
  }

  private static Diagnostic.Place place(Node node, String prefix, String text) {
    return new Diagnostic.Place(
        node.location().file(), node.location().line(), prefix + Phrases.brief(text, 300));
  }

  /** The first line of a block that differs, or else the block's start. */
  private Location firstDifference(Node old, Node now) {
    List<String> was =
        base.text(old.location().file())
            .lines()
            .skip(old.location().line() - 1L)
            .map(String::strip)
            .toList();
    List<String> is =
        head.text(now.location().file())
            .lines()
            .skip(now.location().line() - 1L)
            .map(String::strip)
            .toList();
    for (int i = 0; i < Math.min(was.size(), is.size()) && !is.get(i).equals("}"); i++) {
      if (!was.get(i).equals(is.get(i))) {
        return new Location(now.location().file(), now.location().line() + i);
      }
    }
    return now.location();
  }
}
