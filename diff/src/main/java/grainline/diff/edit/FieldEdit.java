package grainline.diff.edit;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.BiChanges;
import grainline.diff.Change;
import grainline.diff.RevisionView;
import grainline.graph.Node;
import grainline.sources.bi.Draft;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** An edit to a BI tool's field, explore or chart, or to a job. */
record FieldEdit(RevisionView base, RevisionView head) {
  Optional<Edit> of(Change change, Node node) {
    Node old = base.node(change.id());
    if (old == null || !BiChanges.isOwn(node)) {
      return Optional.empty();
    }
    String shown =
        !old.attribute(Draft.SQL).isEmpty()
                && !node.attribute(Draft.SQL).isEmpty()
                && !old.attribute(Draft.SQL).equals(node.attribute(Draft.SQL))
            ? Draft.SQL
            : Draft.DEFINITION;
    String was = old.attribute(Draft.DEFINITION);
    String is = node.attribute(Draft.DEFINITION);
    boolean filters = !part(was, "filters").equals(part(is, "filters"));
    Code kind =
        node.isField()
            ? (filters ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE)
            : !part(was, BiChanges.KEY).equals(part(is, BiChanges.KEY))
                    || !part(was, "by ").equals(part(is, "by "))
                ? Code.GRAIN_CHANGE
                : part(was, "\\w+_to_many").size() > part(is, "\\w+_to_many").size()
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
            noun(node) + " " + node.name() + " " + what,
            node.name() + " " + what,
            firstDifference(old, node),
            List.of(place(old, "was: ", shown), place(node, "now: ", shown)),
            "figures from before and after cannot be compared; tell those who use it"));
  }

  private static List<String> part(String definition, String start) {
    return Arrays.stream(definition.split("; ", -1))
        .filter(part -> part.matches(start + ".*"))
        .toList();
  }

  private static String noun(Node node) {
    return node.attribute("type").isEmpty() ? node.type().label() : node.attribute("type");
  }

  private static Diagnostic.Place place(Node node, String prefix, String attribute) {
    return new Diagnostic.Place(
        node.location().file(),
        node.location().line(),
        prefix + Phrases.brief(node.attribute(attribute), 300));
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
