package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import grainline.sources.BuildConfig.Storage;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What dbt refuses while it parses one revision: refs against access, and colliding names. */
final class ParseErrors {
  private final RevisionView side;
  private final Map<List<Object>, List<Node>> byRelation = new HashMap<>();

  ParseErrors(RevisionView side) {
    this.side = side;
    for (Compiled table : side.revision().relations().values()) {
      Definition definition = table.definition();
      if (definition.build().storage() != Storage.EXTERNAL
          && definition.build().storage() != Storage.EPHEMERAL) {
        byRelation
            .computeIfAbsent(key(definition), key -> new ArrayList<>())
            .add(definition.node());
      }
    }
  }

  private static List<Object> key(Definition definition) {
    return List.of(definition.project(), definition.relation());
  }

  /** The errors at a table, a singular test or an exposure. */
  List<Diagnostic> at(String id) {
    Compiled table = side.revision().tests().getOrDefault(id, side.relation(id));
    List<Diagnostic> errors = new ArrayList<>();
    if (table == null) {
      Node node = side.node(id);
      for (Edge edge :
          node != null && node.type() == NodeType.EXPOSURE ? side.edgesInto(id) : List.<Edge>of()) {
        access(id, edge.from(), edge.evidence().location(), null, errors);
      }
      return errors;
    }
    Definition definition = table.definition();
    BuildConfig.Governance own = definition.build().governance();
    Location at = definition.node().location();
    for (Definition.Dependency parent : definition.dependencies()) {
      access(id, parent.id(), parent.location(), definition, errors);
    }
    ProjectConfig project = side.project(definition.project());
    if (project != null && !own.group().isEmpty() && !project.groups().contains(own.group())) {
      errors.add(
          error(
              id,
              at,
              "its group " + own.group() + " is not defined",
              "define the group under `groups:`"));
    }
    if (own.access().equals("public") && definition.build().storage() == Storage.EPHEMERAL) {
      errors.add(
          error(id, at, "an ephemeral model cannot be public", "make it a view, or protected"));
    }
    if (own.contracted()
        && definition.build().storage().isIncremental()
        && !definition.build().text("on_schema_change").matches("append_new_columns|fail")) {
      errors.add(
          error(
              id,
              at,
              "it is incremental with an enforced contract, and has no on_schema_change that dbt allows for that",
              "set on_schema_change to append_new_columns or fail"));
    }
    for (Definition.Column column :
        own.contracted() ? definition.columns() : List.<Definition.Column>of()) {
      if (column.type().isEmpty()) {
        errors.add(
            error(
                id,
                column.location(),
                "its contract gives " + column.name() + " no data_type",
                "add one"));
      }
    }
    List<Node> sharing = byRelation.getOrDefault(key(definition), List.of());
    if (sharing.size() > 1 && sharing.contains(definition.node())) {
      List<String> others =
          sharing.stream()
              .filter(other -> !other.id().equals(id))
              .map(
                  other ->
                      other.name().equals(definition.node().name())
                          ? other.location().file()
                          : other.name())
              .toList();
      errors.add(
          error(
              id,
              at,
              Phrases.some(others, 3) + " would be built as " + definition.relation() + " too",
              "give one of them another alias or schema"));
    }
    return errors;
  }

  private void access(
      String id, String parent, Location at, @Nullable Definition reader, List<Diagnostic> errors) {
    Compiled model = side.relation(parent);
    if (model == null || model.definition().node().type() != NodeType.MODEL) {
      return;
    }
    BuildConfig.Governance rules = model.definition().build().governance();
    String group = reader == null ? "" : reader.build().governance().group();
    String name = model.definition().node().name();
    if (rules.access().equals("private") && (group.isEmpty() || !group.equals(rules.group()))) {
      errors.add(
          error(
              id,
              at,
              name
                  + " is private"
                  + (rules.group().isEmpty() ? "" : " to the group " + rules.group()),
              "put it in that group, or make " + name + " protected"));
    } else if (reader != null
        && rules.access().equals("protected")
        && !reader.project().equals(model.definition().project())) {
      errors.add(
          error(
              id,
              at,
              name + " is in another project, and is not public",
              "give " + name + " `access: public`"));
    }
  }

  private static Diagnostic error(String id, Location at, String message, String fix) {
    return Diagnostic.problem(id, Code.INVALID_CONFIG, at, message, fix);
  }
}
