package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.config.Configuration;
import grainline.compiler.view.Pins;
import grainline.compiler.view.RevisionView;
import grainline.core.Span;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.yaml.YamlSyntax;
import grainline.sql.edit.NameChange;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Renames a column in grainline.yml, and in the pinned predicates of dbt's {@code meta}. */
record PinEdits(Draft draft, RenamedTables tables) {
  /** Edits what grainline.yml says of the renamed tables themselves. */
  void configuration() {
    NameChange change = tables.change();
    YamlEdits yaml = new YamlEdits(draft, Configuration.FILE, change);
    for (Node table : tables.models().map(model -> model.definition().node()).toList()) {
      for (String key : List.of(table.name(), table.id())) {
        yaml.expressions(yaml.root.get("pins").get(key).get("grain"));
      }
      references(yaml.root)
          .forEach(
              value ->
                  yaml.words(
                      value,
                      change.wordsIn(value.text()).stream()
                          .filter(word -> isQualified(value.text(), word, table.name()))
                          .toList()));
    }
    yaml.finish();
  }

  /** The values in grainline.yml that name a table or a column. */
  static Stream<YamlSyntax> references(YamlSyntax root) {
    return Stream.of("joins", "edges", "owners", "concepts")
        .flatMap(section -> root.get(section).items().stream())
        .flatMap(entry -> Stream.of("from", "to", "owns", "about").map(entry::get))
        .flatMap(YamlSyntax::flatten);
  }

  private static boolean isQualified(String text, Span word, String table) {
    return text.substring(0, word.start()).matches("(?is)(.*\\W)?" + Pattern.quote(table) + "[.#]");
  }

  /**
   * A predicate is held against the filters upstream by the names in them. It is edited where those
   * that had the old name now all have the new one. Says whether any was.
   */
  boolean predicates(RevisionView head) {
    RevisionView base = tables.view();
    Pins before = new Pins(base);
    Pins after = new Pins(head);
    boolean edited = false;
    for (Node node : nodes(base)) {
      for (Pins.Pin pin : before.of(node)) {
        List<String> naming =
            pin.predicates().stream()
                .filter(predicate -> !tables.change().inExpression(predicate).isEmpty())
                .toList();
        if (!naming.isEmpty()
            && filtersOn(before.conditions(node.id()))
            && !filtersOn(after.conditions(node.id()))) {
          edited |= edit(node, pin, naming);
        }
      }
    }
    return edited;
  }

  private static List<Node> nodes(RevisionView view) {
    return Stream.concat(
            view.revision().relations().values().stream().map(model -> model.definition().node()),
            view.revision().nodes().stream().filter(node -> node.type() == NodeType.METRIC))
        .toList();
  }

  private boolean filtersOn(List<Scalar> conditions) {
    return conditions.stream()
        .flatMap(condition -> Scalars.columns(condition).stream())
        .anyMatch(column -> tables.change().isOld(column.name()));
  }

  private boolean edit(Node node, Pins.Pin pin, List<String> predicates) {
    Compiled model = tables.view().relation(node.id());
    List<String> files = new ArrayList<>(List.of(pin.at().file()));
    if (model != null && !pin.at().file().equals(Configuration.FILE)) {
      files.addAll(model.definition().build().files());
    }
    boolean found = false;
    for (String file :
        files.stream().filter(each -> each.matches(".*\\.ya?ml")).distinct().toList()) {
      YamlEdits yaml = new YamlEdits(draft, file, tables.change());
      for (YamlSyntax where : written(yaml.root, node)) {
        if (where.flatten().anyMatch(value -> predicates.contains(value.text()))) {
          yaml.expressions(where);
          found = true;
        }
      }
      yaml.finish();
    }
    if (!found) {
      draft.leave(
          pin.at(), Manual.Kind.PROPERTIES, "its pinned predicate has to follow the column");
    }
    return found;
  }

  private static List<YamlSyntax> written(YamlSyntax root, Node node) {
    Stream<YamlSyntax> inMeta =
        Stream.of("models", "snapshots", "metrics")
            .flatMap(section -> root.get(section).items().stream())
            .filter(entry -> entry.get("name").text().equals(node.name()))
            .flatMap(entry -> Stream.of(entry, entry.get("config")))
            .map(holder -> holder.get("meta").get("grainline"));
    return Stream.concat(inMeta, Stream.of(node.name(), node.id()).map(root.get("pins")::get))
        .map(pin -> pin.get("where"))
        .toList();
  }
}
