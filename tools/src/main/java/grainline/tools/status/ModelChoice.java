package grainline.tools.status;

import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.tools.answer.Print;
import grainline.tools.frame.Text;
import grainline.workspace.search.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Which models to use.
 *
 * @param preferred the final models with the most readers, exposures and tests
 * @param others the models that are not meant to be queried, by their role
 */
public record ModelChoice(List<ModelChoice.Model> preferred, List<ModelChoice.Group> others) {
  private static final int PREFERRED = 8;
  private static final int EXAMPLES = 3;

  /** A model with its standing. */
  public record Model(String id, String name, Standing standing) {}

  /** How many models have a role, and the most used of them. */
  public record Group(Standing.Role role, int models, List<String> examples) {}

  static ModelChoice of(Graph graph) {
    List<Node> nodes = graph.nodes(NodeType.MODEL);
    Map<String, Standing> standings = Standing.of(nodes, graph);
    List<Model> models =
        nodes.stream()
            .filter(node -> standings.containsKey(node.id()))
            .map(
                node ->
                    new Model(
                        node.id(), node.name(), Objects.requireNonNull(standings.get(node.id()))))
            .sorted(Comparator.comparingDouble(model -> -model.standing().weight()))
            .toList();
    Map<Standing.Role, List<String>> others =
        models.stream()
            .filter(model -> !model.standing().role().isFinal())
            .collect(
                Collectors.groupingBy(
                    model -> model.standing().role(),
                    TreeMap::new,
                    Collectors.mapping(Model::name, Collectors.toList())));
    return new ModelChoice(
        models.stream()
            .filter(model -> model.standing().role().isFinal() && model.standing().weight() > 1)
            .limit(PREFERRED)
            .toList(),
        others.entrySet().stream()
            .map(
                each ->
                    new Group(
                        each.getKey(),
                        each.getValue().size(),
                        List.copyOf(Phrases.first(each.getValue(), EXAMPLES))))
            .toList());
  }

  void print(Text out) {
    if (preferred.isEmpty() && others.isEmpty()) {
      return;
    }
    Print.heading("Models to use", out);
    preferred.forEach(
        model -> out.add(Text.Style.NAME, model.name()).line(": " + model.standing().evidence()));
    if (!others.isEmpty()) {
      out.line(
          "Not meant for queries: "
              + others.stream().map(ModelChoice::phrase).collect(Collectors.joining("; "))
              + ".");
    }
  }

  /** The names of staging and intermediate models speak for themselves. */
  private static String phrase(Group group) {
    boolean layer =
        group.role() == Standing.Role.STAGING || group.role() == Standing.Role.INTERMEDIATE;
    return Phrases.number(group.models())
        + " "
        + group.role().label()
        + (layer ? "" : " (" + Phrases.some(group.examples(), EXAMPLES, group.models()) + ")");
  }
}
