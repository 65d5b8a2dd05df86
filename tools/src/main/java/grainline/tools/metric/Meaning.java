package grainline.tools.metric;

import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.semantic.Metric;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a metric means.
 *
 * @param calculation simple, ratio, derived, cumulative, conversion, expression or opaque
 * @param definition its effective definition, from the sources up
 * @param dimensions what it can be grouped by
 * @param unknown what was not understood on the way, so that steps may be missing
 */
public record Meaning(
    String id,
    String name,
    String file,
    int line,
    @Nullable String label,
    String description,
    @Nullable String calculation,
    List<String> synonyms,
    List<Owner> owners,
    List<String> pitfalls,
    List<Meaning.Step> definition,
    int definitionTotal,
    List<String> dimensions,
    int dimensionsTotal,
    List<Item> usedBy,
    List<DiagnosticView> unknown) {
  private static final int STEP_LENGTH = 400;

  /** One step of the table or metric {@code of}. */
  public record Step(String of, String kind, String text, String file, int line) {
    Step(String of, String kind, String text, Location at) {
      this(of, kind, text, at.file(), at.line());
    }
  }

  static List<String> all(Node node, String attribute) {
    return node.attributes().stream()
        .filter(each -> each.name().equals(attribute))
        .map(Node.Attribute::value)
        .distinct()
        .toList();
  }

  static Meaning of(Index index, Layer layer, Node node, int limit) {
    EffectiveDefinition above = new EffectiveDefinition(index, node);
    Metric metric = layer.metric(node.id());
    List<Step> steps = new ArrayList<>();
    above.nodes().stream()
        .filter(each -> layer.metric(each.id()) == null)
        .forEach(each -> steps.addAll(above.steps(each)));
    List<String> dimensions = new ArrayList<>();
    if (metric != null) {
      Ingredients ingredients = Ingredients.all(layer, metric);
      ingredients
          .lines()
          .forEach(
              line -> steps.add(new Step(node.name(), "metric", line.text(), line.location())));
      dimensions.addAll(ingredients.dimensions());
    }
    return new Meaning(
        node.id(),
        node.name(),
        node.location().file(),
        node.location().line(),
        Phrases.orNull(node.get(Property.LABEL)),
        node.description(),
        Phrases.orNull(node.attribute("calculation")),
        node.get(Property.SYNONYMS),
        node.owners(),
        new Pitfalls(index, layer).of(node, above.nodes()),
        // A cut list keeps the steps that are nearest to the metric.
        Phrases.first(steps.reversed(), limit).reversed(),
        steps.size(),
        Phrases.first(dimensions, limit),
        dimensions.size(),
        index.graph().edgesFrom(node.id()).stream()
            .map(edge -> Address.of(edge.to()).node())
            .distinct()
            .map(id -> Item.of(index.names().node(id)))
            .filter(item -> item.type() != NodeType.SEMANTIC_MODEL)
            .toList(),
        above.nodes().stream()
            .flatMap(each -> DiagnosticView.about(each.id(), index.graph()).stream())
            .toList());
  }

  void print(Text out) {
    Print.place(file, line, out)
        .add(calculation == null ? "metric " : calculation + " metric ")
        .add(Text.Style.NAME, name)
        .line(label == null ? "" : " (" + label + ")");
    if (!description.isEmpty()) {
      out.line(description);
    }
    list("Also called", synonyms, synonyms.size(), out);
    list("Owned by", owners.stream().map(Phrases::owner).toList(), owners.size(), out);
    list(
        "Used by",
        usedBy.stream().map(item -> item.name() + " (" + item.type().label() + ")").toList(),
        usedBy.size(),
        out);
    if (!pitfalls.isEmpty()) {
      Print.heading("Pitfalls", out);
      pitfalls.forEach(pitfall -> out.line("- " + pitfall));
    }
    Print.heading("Effective definition, from the sources up", out);
    Print.cut(definition.size(), definitionTotal, out);
    for (Step step : definition) {
      Print.place(step.file(), step.line(), out).line(Phrases.brief(step.text(), STEP_LENGTH));
    }
    if (!unknown.isEmpty()) {
      Print.heading("Not understood, so the definition may have more steps", out);
      Phrases.first(unknown, 10).forEach(doubt -> Print.doubt(doubt, out));
      if (unknown.size() > 10) {
        out.line("and " + (unknown.size() - 10) + " more; `status` lists them");
      }
    }
    out.line();
    list("Can be grouped by", dimensions, dimensionsTotal, out);
  }

  private static void list(String title, List<String> items, int total, Text out) {
    if (!items.isEmpty()) {
      out.add(Text.Style.DIM, title + " ").line(Phrases.some(items, items.size(), total));
    }
  }
}
