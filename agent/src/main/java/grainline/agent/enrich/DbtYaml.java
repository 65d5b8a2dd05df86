package grainline.agent.enrich;

import grainline.core.Address;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.json.Json;
import grainline.workspace.generated.Aspect;
import grainline.workspace.generated.Filled;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes generated text as dbt properties. Each entry lists which of its fields a model wrote. */
final class DbtYaml {
  private static final Map<NodeType, String> SECTIONS =
      new TreeMap<>(
          Map.of(NodeType.MODEL, "models", NodeType.SEED, "seeds", NodeType.SNAPSHOT, "snapshots"));

  private DbtYaml() {}

  static String write(List<Filled> texts, Index index) {
    Map<String, List<Filled>> byTable =
        texts.stream()
            .collect(
                Collectors.groupingBy(
                    text -> Address.of(text.id()).node(), TreeMap::new, Collectors.toList()));
    List<Node> tables =
        byTable.keySet().stream().flatMap(id -> index.graph().node(id).stream()).toList();
    StringBuilder yaml = new StringBuilder("version: 2\n");
    SECTIONS.forEach(
        (type, section) -> {
          List<Node> nodes = tables.stream().filter(node -> node.type() == type).toList();
          yaml.append(nodes.isEmpty() ? "" : "\n" + section + ":\n");
          nodes.forEach(
              node ->
                  yaml.append(
                      table(node.name(), byTable.getOrDefault(node.id(), List.of())).indent(2)));
        });
    Map<String, List<Node>> sources =
        tables.stream()
            .filter(node -> node.type() == NodeType.SOURCE)
            .collect(
                Collectors.groupingBy(
                    node -> node.id().split("\\.", 3)[1], TreeMap::new, Collectors.toList()));
    yaml.append(sources.isEmpty() ? "" : "\nsources:\n");
    sources.forEach(
        (source, nodes) -> {
          yaml.append("  - name: ").append(scalar(source)).append("\n    tables:\n");
          nodes.forEach(
              node ->
                  yaml.append(
                      table(
                              node.id().replaceFirst("~\\d+$", "").split("\\.", 3)[2],
                              byTable.getOrDefault(node.id(), List.of()))
                          .indent(6)));
        });
    return yaml.toString();
  }

  private static String table(String name, List<Filled> texts) {
    Map<String, List<Filled>> byColumn =
        texts.stream()
            .collect(
                Collectors.groupingBy(
                    text -> Address.of(text.id()).column(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    StringBuilder yaml =
        new StringBuilder(entry(name, Objects.requireNonNullElse(byColumn.remove(""), List.of())));
    yaml.append(byColumn.isEmpty() ? "" : "  columns:\n");
    byColumn.forEach((column, own) -> yaml.append(entry(column, own).indent(4)));
    return yaml.toString();
  }

  private static String entry(String name, List<Filled> texts) {
    StringBuilder yaml = new StringBuilder("- name: " + scalar(name) + "\n");
    StringBuilder meta = new StringBuilder();
    List<String> generated = new ArrayList<>();
    for (Filled text : texts) {
      String field = text.aspect() == Aspect.SUMMARY ? "description" : Json.label(text.aspect());
      if (text.aspect() == Aspect.SUMMARY) {
        yaml.append("  description: ").append(scalar(text.text())).append('\n');
      } else {
        meta.append("      ").append(field).append(": ").append(scalar(text.text())).append('\n');
      }
      if (text.strength() == Strength.GENERATED) {
        generated.add(field);
      }
    }
    meta.append(generated.isEmpty() ? "" : "      generated: " + generated + "\n");
    return yaml + (meta.isEmpty() ? "" : "  config:\n    meta:\n" + meta);
  }

  /** dbt renders this file as Jinja, so braces that would start some are set apart. */
  private static String scalar(String text) {
    return text.matches("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[a-z_][a-z0-9_]*")
        ? text
        : Json.write(text.replaceAll("\\{(?=[{%#])", "{ "));
  }
}
