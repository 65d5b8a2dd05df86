package grainline.diff.edit;

import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Wiring;
import grainline.compiler.semantic.Wording;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.MetricChanges;
import grainline.graph.Node;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An edit to a metric or a semantic model. */
final class MetricEdit {
  private MetricEdit() {}

  static Optional<Edit> of(Comparison comparison, Change change, Node node) {
    Layer before = comparison.metrics.before;
    Layer after = comparison.metrics.after;
    if (!comparison.metrics.isOfLayer(node)) {
      return Optional.empty();
    }
    Metric old = before.metric(change.id());
    Metric now = after.metric(change.id());
    SemanticModel model = after.findModel(change.id());
    if (model != null) {
      boolean gone = !change.own().removed().isEmpty();
      String summary =
          gone
              ? "no longer has " + Phrases.some(List.copyOf(change.own().removed()), 5)
              : "defines " + Phrases.some(List.copyOf(change.own().changed()), 5) + " differently";
      Location at =
          Wiring.fields(model).stream()
              .filter(field -> change.own().changed().contains(Address.of(field.id()).column()))
              .findFirst()
              .orElse(node)
              .location();
      return Optional.of(
          new Edit(
              gone ? Code.BROKEN_REFERENCE : Code.DEFINITION_CHANGE,
              "semantic model " + node.name() + " " + summary,
              summary,
              at,
              List.of(),
              "whatever groups or filters by that changes too; keep the old field beside a new one"));
    }
    if (old == null || now == null) {
      return Optional.empty();
    }
    List<Ingredients.Line> was = Ingredients.own(before, old).lines();
    List<Ingredients.Line> is = Ingredients.own(after, now).lines();
    List<Diagnostic.Place> added = places("now: ", is, MetricChanges.words(was));
    String summary =
        change.own().rows() ? "counts a different set of rows" : "is defined differently";
    return Optional.of(
        new Edit(
            change.own().rows() ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE,
            "metric " + node.name() + " " + summary,
            node.name() + " " + summary,
            added.isEmpty()
                ? node.location()
                : new Location(added.getFirst().file(), added.getFirst().line()),
            Stream.concat(places("was: ", was, MetricChanges.words(is)).stream(), added.stream())
                .toList(),
            "figures from before and after cannot be compared; consider a new name"));
  }

  private static List<Diagnostic.Place> places(
      String prefix, List<Ingredients.Line> lines, Set<String> kept) {
    return lines.stream()
        .filter(line -> !kept.contains(Wording.normal(line.text())))
        .map(
            line ->
                new Diagnostic.Place(
                    line.location().file(),
                    line.location().line(),
                    prefix + Phrases.brief(line.text(), 300)))
        .toList();
  }
}
