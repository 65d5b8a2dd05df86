package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import grainline.sql.edit.NameChange;
import grainline.sql.parse.ScriptStatement;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists what still has the old name once the edits are made, and what no edit to a file can do. */
record Leftovers(Draft draft, RevisionView base, RevisionView head) {
  private static final Pattern STRING = Pattern.compile("'[^'\\n]*'");

  void ofColumn(RenamedTables tables) {
    NameChange change = tables.change();
    for (Edge edge : base.revision().edges()) {
      Address from = Address.of(edge.from());
      String renamed = new Address(from.node(), change.to().toLowerCase(Locale.ROOT)).id();
      if (tables.isOld(edge.from()) && edge.kind() != EdgeKind.TESTS && !isRead(renamed, edge)) {
        outside(edge, "reads " + base.name(from.node()) + "." + change.from());
      } else if (tables.ids().contains(from.node()) && readsUnknownColumns(edge)) {
        outside(
            edge, "reads " + base.name(from.node()) + ", and which of its columns is not known");
      }
    }
    for (Edge edge : head.revision().edges()) {
      Location at = draft.before(edge.evidence().location());
      if (edge.kind() == EdgeKind.TESTS
          && tables.isOld(edge.from())
          && edge.evidence().strength() == Strength.DECLARED
          && !draft.isLeft(at)) {
        draft.leave(at, Manual.Kind.PROPERTIES, "this test still names " + change.from());
      }
    }
    tables.models().forEach(table -> ofTable(table, change));
    scripts(
        tables.models().toList(),
        words -> words.contains(change.from().toLowerCase(Locale.ROOT)),
        change);
  }

  private boolean isRead(String from, Edge old) {
    return head.edgesInto(old.to()).stream().anyMatch(edge -> edge.from().equalsIgnoreCase(from));
  }

  private boolean readsUnknownColumns(Edge edge) {
    Node reader = base.node(edge.to());
    Address from = Address.of(edge.from());
    return reader != null
        && !reader.type().isRelation()
        && reader.type() != NodeType.SEMANTIC_MODEL
        && (from.isColumn()
            ? from.column().equals(Address.ANY_COLUMN)
            : edge.kind() == EdgeKind.READS || edge.kind() == EdgeKind.UNKNOWN);
  }

  private void outside(Edge edge, String what) {
    Node reader = base.node(Address.of(edge.to()).node());
    if (reader != null) {
      draft.leave(
          edge.evidence().location(),
          reader.type() == NodeType.SEMANTIC_MODEL ? Manual.Kind.PROPERTIES : Manual.Kind.OUTSIDE,
          "the " + reader.kind().replace('_', ' ') + " " + reader.name() + " " + what);
    }
  }

  private void ofTable(Compiled table, NameChange change) {
    Node node = table.definition().node();
    BuildConfig build = table.definition().build();
    String alter = "rename the column " + change.from() + " to " + change.to() + " in its table";
    if (build.storage() == BuildConfig.Storage.SNAPSHOT) {
      migrate(
          node, "is a snapshot: " + alter + " before the next run, or its history stays behind");
    } else if (build.storage().keepsRows()) {
      migrate(
          node,
          "is incremental: " + alter + " before the next run, or build it with --full-refresh");
    } else if (build.storage() == BuildConfig.Storage.RELOADED) {
      migrate(node, "is a seed whose table keeps its columns: load it with --full-refresh");
    }
    if (build.governance().contracted()) {
      migrate(
          node,
          "has an enforced contract, which this breaks for its consumers: consider a new version");
    }
    Compiled now = head.relation(table.id());
    if (now == null || node.isInstalled()) {
      return;
    }
    for (Definition.Column column : now.definition().columns()) {
      Location at = draft.before(column.location());
      if (change.isOld(column.name()) && at.file().matches(".*\\.ya?ml") && !draft.isLeft(at)) {
        draft.leave(at, Manual.Kind.PROPERTIES, node.name() + " still lists " + change.from());
      }
    }
    for (BuildConfig.NamedColumn named : now.definition().build().columns()) {
      if (change.isOld(named.column()) && !named.setting().endsWith("hook")) {
        draft.leave(
            node.location(),
            Manual.Kind.PROPERTIES,
            "the %s of %s still names %s: it is set for a whole folder, or by a variable"
                .formatted(named.setting(), node.name(), change.from()));
      }
    }
  }

  private void migrate(Node table, String reason) {
    draft.leave(table.location(), Manual.Kind.MIGRATION, table.name() + " " + reason);
  }

  /** Hooks, headers and the queries that templates run are not bound, so their words decide. */
  private void scripts(List<Compiled> tables, Predicate<List<String>> naming, NameChange change) {
    Stream.concat(
            head.revision().relations().values().stream()
                .flatMap(
                    model ->
                        Stream.of(
                            model.definition().build().scripts(), model.metadata().scripts())),
            head.revision().projects().stream().map(ProjectConfig::scripts))
        .flatMap(List::stream)
        .filter(
            script ->
                naming.test(script.statement().words())
                    && !draft.isLeft(draft.before(script.location())))
        .filter(script -> tables.stream().anyMatch(table -> names(script.statement(), table)))
        .forEach(
            script ->
                draft.leave(
                    draft.before(script.location()),
                    Manual.Kind.SQL,
                    "the SQL of this " + script.phase().label() + " names " + change.from()));
  }

  private static boolean names(ScriptStatement statement, Compiled table) {
    return Stream.concat(statement.names().stream(), Stream.ofNullable(statement.target()))
        .anyMatch(table.definition().relation()::matches);
  }

  private static boolean quotes(Compiled model, String name) {
    return model.rendering().queries().stream()
        .flatMap(query -> STRING.matcher(query.sql()).results())
        .anyMatch(string -> !NameChange.words(name, string.group()).isEmpty());
  }

  void ofModel(Compiled old, Compiled now, NameChange change) {
    Node node = old.definition().node();
    boolean moves = !old.definition().relation().equals(now.definition().relation());
    for (Edge edge : base.revision().edges()) {
      Address from = Address.of(edge.from());
      Node reader = base.node(edge.to());
      if (!from.node().equals(old.id()) || reader == null || reader.type() == NodeType.TEST) {
        continue;
      }
      if (!isRead(new Address(now.id(), from.column()).id(), edge)) {
        if (!from.isColumn()
            && reader.type().isRelation()
            && !reader.isInstalled()
            && edge.evidence().location().file().endsWith(".sql")) {
          draft.leave(
              edge.evidence().location(),
              Manual.Kind.SQL,
              "a variable or a macro builds this reference to " + change.from());
        } else if (!from.isColumn()) {
          outside(edge, "still reads it as " + change.from());
        }
      } else if (moves && reader.type() == NodeType.EXPOSURE) {
        outside(edge, "may read its table by name, which changes");
      }
    }
    if (quotes(now, change.to()) && !quotes(old, change.to())) {
      draft.leave(
          node.location(), Manual.Kind.SQL, "it writes its own name into a value, which changes");
    }
    BuildConfig.Storage storage = old.definition().build().storage();
    if (moves && storage.keepsRows()) {
      migrate(
          node,
          "keeps the rows of earlier runs: rename its table to %s before the next, or they are left behind"
              .formatted(now.definition().relation().table()));
    }
    if (moves) {
      scripts(List.of(old), words -> true, change);
    }
  }
}
