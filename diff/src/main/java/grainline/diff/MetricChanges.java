package grainline.diff;

import grainline.compiler.SemanticLinking;
import grainline.compiler.semantic.Ingredients;
import grainline.compiler.semantic.Layer;
import grainline.compiler.semantic.Wiring;
import grainline.compiler.semantic.Wording;
import grainline.compiler.view.OtherPlans;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.semantic.Metric;
import grainline.sources.semantic.SemanticModel;
import grainline.sql.diff.Difference;
import grainline.sql.diff.Fingerprint;
import grainline.sql.plan.BoundQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the semantic models and metrics of two revisions, by what they compute. */
public final class MetricChanges {
  private static final List<List<String>> CUTS =
      List.of(List.of(), List.of("metric_time"), List.of("metric_time__year"));

  private final Comparison comparison;
  private final RevisionView base;
  private final RevisionView head;
  private final Function<String, Change> changes;
  public final Layer before;
  public final Layer after;

  MetricChanges(Comparison comparison) {
    this.comparison = comparison;
    base = comparison.base;
    head = comparison.head;
    changes = comparison::change;
    before = SemanticLinking.layer(base.revision());
    after = SemanticLinking.layer(head.revision());
  }

  /** Fills in the change of a metric or a semantic model. Says whether it is either. */
  boolean compare(ChangeDraft change, List<Change> parents) {
    Metric old = before.metric(change.id);
    Metric now = after.metric(change.id);
    if (!isOfLayer(head.node(change.id))) {
      return false;
    }
    change.own =
        now == null ? fields(change.id) : old == null ? Difference.NONE : difference(old, now);
    change.total = change.own;
    for (Change parent : parents) {
      if (parent.total.rows()) {
        change.total = Change.allRows("");
      } else if (change.total.isEmpty()
          && !parent.total.isEmpty()
          && usesChanged(change.id, parent)) {
        change.total = new Difference(false, Set.of("value"), Set.of(), Map.of(), "");
      }
    }
    return true;
  }

  /** A BI tool's measures and datasets are compared along with its other fields. */
  public boolean isOfLayer(@Nullable Node node) {
    return node != null
        && (node.type() == NodeType.SEMANTIC_MODEL
            ? after.findModel(node.id()) != null
            : after.metric(node.id()) != null && !node.isField());
  }

  private boolean usesChanged(String id, Change parent) {
    SemanticModel model = after.findModel(id);
    List<Edge> edges = new ArrayList<>(head.edgesInto(id));
    if (model != null) {
      Wiring.fields(model).forEach(field -> edges.addAll(head.edgesInto(field.id())));
    }
    return edges.stream()
        .anyMatch(
            edge -> {
              Address from = Address.of(edge.from());
              return from.node().equals(parent.id)
                  && (edge.kind() == EdgeKind.READS
                      || edge.kind() == EdgeKind.UNKNOWN
                      || (from.isColumn()
                          && (parent.alters(from.column()) || parent.alters(Address.ANY_COLUMN))));
            });
  }

  public static Set<String> words(List<Ingredients.Line> lines) {
    return lines.stream()
        .map(line -> Wording.normal(line.text()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private Difference difference(Metric old, Metric now) {
    Set<String> was = words(Ingredients.own(before, old).lines());
    Set<String> is = words(Ingredients.own(after, now).lines());
    if (was.equals(is) || isEquivalent(old, now)) {
      return Difference.NONE;
    }
    boolean rows = !filters(before, old).equals(filters(after, now));
    return new Difference(
        rows, Set.of("definition"), Set.of(), Map.of(), Digest.of(was.toString(), is.toString()));
  }

  private static Set<String> filters(Layer layer, Metric metric) {
    return words(
        Ingredients.own(layer, metric).lines().stream()
            .filter(line -> !line.condition().isEmpty())
            .toList());
  }

  /** Whether both compile to queries that are proved to be the same, in total and over time. */
  private boolean isEquivalent(Metric old, Metric now) {
    boolean compared = false;
    for (List<String> by : CUTS) {
      BoundQuery was = OtherPlans.ofMetric(base, before, old, by);
      BoundQuery is = OtherPlans.ofMetric(head, after, now, by);
      if (was != null
          && is != null
          && Difference.between(
                  was,
                  Tokens.ofBase(comparison, Set.of()),
                  is,
                  Tokens.ofHead(comparison, false, Set.of()),
                  List.of(Fingerprint.Reliance.NONE))
              .isEmpty()) {
        compared = true;
      } else if (was != null || is != null) {
        return false;
      }
    }
    return compared;
  }

  /** The dimensions and entities that are gone or mean something else. New ones harm nobody. */
  private Difference fields(String id) {
    SemanticModel old = before.findModel(id);
    SemanticModel now = Objects.requireNonNull(after.findModel(id));
    Map<String, String> was = old == null ? Map.of() : fields(old, Map.of());
    Map<String, String> is =
        fields(
            now, now.rows().id().isEmpty() ? Map.of() : changes.apply(now.rows().id()).renamed());
    Set<String> changed = new TreeSet<>();
    Set<String> removed = new TreeSet<>();
    StringBuilder both = new StringBuilder();
    was.forEach(
        (name, text) -> {
          if (!text.equals(is.get(name))) {
            (is.containsKey(name) ? changed : removed).add(name);
            both.append(name).append(text).append(is.get(name));
          }
        });
    return new Difference(false, changed, removed, Map.of(), Digest.of(both.toString()));
  }

  private static Map<String, String> fields(SemanticModel model, Map<String, String> oldNames) {
    Map<String, String> fields = new TreeMap<>();
    for (Node field : Wiring.fields(model)) {
      fields.put(
          Address.of(field.id()).column(),
          field.kind()
              + " "
              + Stream.of(Wording.normal(field.definition()).split(" ", -1))
                  .map(word -> oldNames.getOrDefault(word, word))
                  .collect(Collectors.joining(" ")));
    }
    return fields;
  }
}
