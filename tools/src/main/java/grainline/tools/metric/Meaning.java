package grainline.tools.metric;

import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Phrases;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.semantic.Metric;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import grainline.workspace.meaning.Clause;
import grainline.workspace.meaning.Comparison;
import grainline.workspace.meaning.ModelPlans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a metric means.
 *
 * @param calculation simple, ratio, derived, cumulative, conversion, expression or opaque; or
 *     column
 * @param formula a column's value over the columns of the sources, if that is short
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
    @Nullable String formula,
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
  private static final String COLUMN = "column";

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

  static Meaning of(Index index, Layer layer, ModelPlans plans, Node node, int limit) {
    EffectiveDefinition above = new EffectiveDefinition(index, layer, plans, node);
    Metric metric = layer.metric(node.id());
    List<Clause> clauses = above.derivation().clauses();
    List<Step> own = above.ownSteps();
    int room = limit == 0 ? clauses.size() : Math.max(0, limit - own.size());
    List<Step> steps = new ArrayList<>();
    if (room > 0) {
      Clause.nearest(clauses, room).forEach(clause -> steps.add(EffectiveDefinition.step(clause)));
    }
    steps.addAll(Phrases.first(own.reversed(), limit).reversed());
    List<String> dimensions =
        metric == null ? List.of() : List.copyOf(Ingredients.all(layer, metric).dimensions());
    Optional<String> formula =
        above
            .column()
            .map(
                column -> new Comparison(plans, Differences.dialect(index, above)).formula(column));
    return new Meaning(
        node.id(),
        node.name(),
        node.location().file(),
        node.location().line(),
        Phrases.orNull(node.get(Property.LABEL)),
        node.description(),
        above.column().isPresent() ? COLUMN : Phrases.orNull(node.attribute("calculation")),
        formula.filter(text -> !text.isEmpty() && text.length() <= STEP_LENGTH).orElse(null),
        node.get(Property.SYNONYMS),
        node.owners(),
        new Pitfalls(index, layer).of(node, above.nodes()),
        steps,
        clauses.size() + own.size(),
        Phrases.first(dimensions, limit),
        dimensions.size(),
        index.graph().edgesFrom(node.id()).stream()
            .filter(edge -> edge.kind() != EdgeKind.TESTS)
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
        .add(
            calculation == null
                ? "metric "
                : calculation + (calculation.equals(COLUMN) ? " " : " metric "))
        .add(Text.Style.NAME, name)
        .line(label == null ? "" : " (" + label + ")");
    if (!description.isEmpty()) {
      out.line(description);
    }
    if (formula != null) {
      out.add(Text.Style.DIM, "Formula ").line(formula);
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
