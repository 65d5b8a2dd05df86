package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.query.Flow;
import grainline.sql.edit.Reserved;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.workspace.edit.Draft;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The renames that are refused before any edit is tried, each with a {@link UsageException}. */
record Refusals(Rename rename, Compiled table, RevisionView base) {
  private static final Set<NodeType> OURS =
      Set.of(NodeType.MODEL, NodeType.SEED, NodeType.SNAPSHOT);

  /** YAML would read these as no text. */
  private static final Pattern YAML_WORD = Pattern.compile("(?i)yes|no|on|off|true|false|null");

  /** Those that need nothing compiled. */
  static void ofRequest(Rename rename, Index index) {
    Address subject = rename.subject();
    Node table = index.names().node(subject.node());
    if (!OURS.contains(table.type())) {
      throw new UsageException(
          "Only a model, a seed, a snapshot or one of their columns can be renamed, and %s is none: its type is %s."
              .formatted(table.name(), table.type().label()));
    }
    if (table.isInstalled()) {
      throw new UsageException(
          "%s belongs to the installed package %s, which is never edited."
              .formatted(table.name(), table.installedPackage()));
    }
    if (!rename.name().matches("[A-Za-z_][A-Za-z0-9_]{0,127}")) {
      throw new UsageException(
          "'%s' is no plain name. Use letters, digits and underscores, with no table's name in front."
              .formatted(Phrases.brief(rename.name(), 80)));
    }
    if (rename.name().equalsIgnoreCase(subject.isColumn() ? subject.column() : table.name())) {
      throw new UsageException("It has that name already; letter case alone is not changed.");
    }
    if (rename.through() && !subject.isColumn()) {
      throw new UsageException("--through is for a column. Name one, as in orders.total.");
    }
    if (subject.isColumn()
        && index.graph().node(subject.id()).isEmpty()
        && !new Flow(index.graph()).columnsInUse(table.id()).contains(subject.column())) {
      throw new UsageException(
          "Nothing lists or reads %s.%s, so it may not exist. `describe` lists the known columns."
              .formatted(table.name(), subject.column()));
    }
  }

  void check(Draft draft) {
    String name = rename.name();
    Dialect dialect = table.definition().dialect();
    if (Reserved.isReserved(name, dialect) || YAML_WORD.matcher(name).matches()) {
      throw refusal(
          place(rename.subject().column()),
          "%s is a reserved word in %s. Choose another name."
              .formatted(name, Reserved.isReserved(name, dialect) ? dialect.label() : "YAML"));
    }
    String file = node().location().file();
    String obstacle = file.endsWith(".json") ? "it is only dbt's artifact" : draft.obstacle(file);
    if (!obstacle.isEmpty()) {
      throw new UsageException(file + " is not edited, because " + obstacle + ".");
    }
    if (rename.subject().isColumn()) {
      column(rename.subject().column());
    } else {
      model();
    }
  }

  private Node node() {
    return table.definition().node();
  }

  /** Where the model gives a column, or else its file. */
  private Location place(String column) {
    return table.queries().stream()
        .limit(1)
        .flatMap(
            query ->
                query.analysis().stream()
                    .flatMap(analysis -> analysis.lineage().outputs().stream())
                    .filter(output -> output.name().equalsIgnoreCase(column))
                    .map(output -> query.query().locate(output.span().start())))
        .findFirst()
        .orElse(node().location());
  }

  private static UsageException refusal(Location at, String reason) {
    return new UsageException(at + ": " + reason);
  }

  private void column(String old) {
    String name = rename.name();
    if (node().get(Property.PYTHON)) {
      throw refusal(
          node().location(),
          node().name()
              + " is a Python model, whose code is not edited. `impact` lists its readers.");
    }
    boolean cased =
        table.definition().dialect().has(Dialect.Behaviour.QUOTED_NAMES_KEEP_CASE)
            && base.bind(table, base::table).stream()
                .limit(1)
                .flatMap(plan -> plan.outputs().stream())
                .anyMatch(output -> output.name().equals(old) && !output.spelling().equals(old));
    if (cased) {
      throw refusal(
          place(old),
          "its name is in quotes that keep its letter case, and such a column is not renamed. `impact` lists its readers.");
    }
    if (table.rendering().addedColumns().stream().anyMatch(each -> each.name().equals(old))) {
      throw refusal(
          node().location(),
          "dbt adds " + old + " to the snapshot. Set its name under snapshot_meta_column_names.");
    }
    if (table.table().columns().stream().anyMatch(each -> each.name().equalsIgnoreCase(name))) {
      throw refusal(
          place(name),
          node().name() + " has a column called " + name + " already. Choose another name.");
    }
  }

  private void model() {
    if (table.definition().build().governance().versioned()) {
      throw refusal(
          node().location(),
          "a model with versions is not renamed, since its consumers rely on its name.");
    }
    List<String> parts = new ArrayList<>(table.definition().relation().parts());
    parts.set(parts.size() - 1, rename.name().toLowerCase(Locale.ROOT));
    for (Compiled other : base.revision().relations().values()) {
      Node rival = other.definition().node();
      boolean namesake =
          OURS.contains(rival.type())
              && rival.name().equalsIgnoreCase(rename.name())
              && other.definition().project().equals(table.definition().project());
      if (!other.id().equals(table.id())
          && !rival.isUndefined()
          && (namesake || other.definition().relation().equals(new TableName(parts)))) {
        throw refusal(
            rival.location(),
            "the %s %s has that name already. Choose another."
                .formatted(rival.type().label(), rival.name()));
      }
    }
  }
}
