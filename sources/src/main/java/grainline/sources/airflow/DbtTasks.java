package grainline.sources.airflow;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.sources.Definition;
import grainline.sources.LinkContext;
import grainline.sources.dbt.project.Paths;
import grainline.sources.selection.Selector;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the models, seeds and snapshots that a task's calls of dbt build. */
final class DbtTasks {
  private static final Map<String, Set<NodeType>> BUILT =
      Map.of(
          "run",
          Set.of(NodeType.MODEL),
          "seed",
          Set.of(NodeType.SEED),
          "snapshot",
          Set.of(NodeType.SNAPSHOT),
          "build",
          Set.of(NodeType.MODEL, NodeType.SEED, NodeType.SNAPSHOT));

  private final Snapshot snapshot;
  private final LinkContext linking;
  private final List<Node> projects;

  record Selectors(Yaml list) {}

  DbtTasks(Snapshot snapshot, LinkContext linking) {
    this.snapshot = snapshot;
    this.linking = linking;
    projects =
        linking.nodes().stream()
            .filter(node -> node.type() == NodeType.PROJECT && !node.isInstalled())
            .toList();
  }

  void link(String job, DbtCall call, Location at) {
    if (call.command().equals("test")) {
      return;
    }
    if (call.command().equals("cloud")
        || (call.select() + call.selector()).contains(PythonExpression.UNKNOWN)) {
      unknown(
          job,
          at,
          call.command().equals("cloud")
              ? "its steps are set in dbt Cloud"
              : "its selection is only known when it runs");
      return;
    }
    List<Node> named =
        projects.stream()
            .filter(
                project ->
                    Stream.of(project.name(), Paths.name(folder(project)))
                        .anyMatch(
                            name ->
                                !name.isEmpty()
                                    && ("/" + call.project() + "/").contains("/" + name + "/")))
            .toList();
    List<Node> chosen = named.isEmpty() ? projects : named;
    boolean sure = chosen.size() == 1 && !call.exclude().contains(PythonExpression.UNKNOWN);
    Set<String> ids = chosen.stream().map(Node::id).collect(Collectors.toSet());
    List<Node> nodes =
        linking.definitions().stream()
            .filter(found -> ids.contains(found.project()) || found.node().isInstalled())
            .map(Definition::node)
            .toList();
    Selector selector =
        new Selector(
            linking.dbtGraphs().stream().filter(graph -> ids.contains(graph.project())).toList());
    try {
      Set<String> selected =
          !call.selector().isEmpty()
              ? selector.named(call.selector(), selectors(chosen))
              : (call.select() + call.exclude()).isEmpty()
                  ? selector.byDefault(selectors(chosen))
                  : selector.select(call.select().isEmpty() ? "*" : call.select());
      selector
          .unmatched()
          .forEach(
              term ->
                  linking.add(
                      Diagnostic.problem(
                          job,
                          Code.UNRESOLVED_REFERENCE,
                          at,
                          "selects " + term + ", which matches no model",
                          "Correct the selection, or add the dbt project under `roots` in grainline.yml.")));
      // dbt ignores --exclude beside --selector.
      if (!call.exclude().isEmpty() && call.selector().isEmpty()) {
        selected.removeAll(selector.select(call.exclude()));
      }
      nodes.stream()
          .filter(
              node ->
                  selected.contains(node.id())
                      && BUILT.getOrDefault(call.command(), Set.of()).contains(node.type())
                      && !node.get(Property.EPHEMERAL))
          .forEach(
              node ->
                  linking.link(
                      job,
                      node.id(),
                      EdgeKind.LOADS,
                      at,
                      sure ? Strength.DECLARED : Strength.ASSUMED));
    } catch (IllegalArgumentException e) {
      unknown(job, at, String.valueOf(e.getMessage()).replaceFirst("\\.( .*)?$", ""));
    }
  }

  private static String folder(Node project) {
    return Paths.folder(project.location().file());
  }

  private Yaml selectors(List<Node> among) {
    List<Yaml> all =
        among.stream()
            .map(project -> Paths.join(folder(project), "selectors.yml"))
            .filter(snapshot::exists)
            .flatMap(
                path ->
                    linking
                        .read(
                            path,
                            Selectors.class,
                            file -> new Selectors(Yaml.parse(snapshot.text(file)).get("selectors")))
                        .stream())
            .flatMap(file -> file.list().items().stream())
            .toList();
    return new Yaml(Yaml.Kind.LIST, "", 1, all, Map.of());
  }

  private void unknown(String job, Location at, String reason) {
    linking.add(
        Diagnostic.problem(
            job,
            Code.UNKNOWN_SELECTION,
            at,
            "could not tell which models it builds: " + reason,
            "Say what it loads under `edges` in grainline.yml, or keep dbt's run_results.json in the workspace."));
  }
}
