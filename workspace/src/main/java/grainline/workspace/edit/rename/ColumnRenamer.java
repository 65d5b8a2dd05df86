package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Replacement;
import grainline.core.Span;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.sources.dbt.ModelText;
import grainline.sql.edit.NameChange;
import grainline.workspace.edit.DbtFiles;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Renames a column of a model or a seed, and follows it through all that reads it. */
final class ColumnRenamer {
  private final DryRun dryRun;
  private final RevisionView base;
  private final Draft draft;
  private final Compiled subject;
  private final NameChange change;

  ColumnRenamer(DryRun dryRun, Draft draft, Compiled subject, NameChange change) {
    this.dryRun = dryRun;
    this.draft = draft;
    this.subject = subject;
    this.change = change;
    base = dryRun.base();
  }

  /** Drafts and verifies the patch, and gives the ids of the tables whose column is renamed. */
  Set<String> rename(boolean through) {
    RenamedTables tables = SqlRenamer.rename(base, draft, subject, change, through);
    tables.models().forEach(this::settings);
    DbtFiles.of(base).forEach(project -> properties(project, tables));
    for (Edge edge : base.revision().edges()) {
      if (tables.isOld(edge.from()) && LookmlEdits.isLookml(edge.evidence().location())) {
        new LookmlEdits(draft, change).column(edge.evidence().location());
      }
    }
    PinEdits pins = new PinEdits(draft, tables);
    pins.configuration();
    RevisionView head = dryRun.after(draft);
    head = pins.predicates(head) ? dryRun.after(draft) : head;
    new Leftovers(draft, base, head).ofColumn(tables);
    new Verification(draft, base, head).ofRename(change, tables.ids());
    return tables.ids();
  }

  /** Edits the {@code config} in a table's own file. */
  private void settings(Compiled table) {
    Node node = table.definition().node();
    String file = node.location().file();
    if (node.isInstalled() || !file.endsWith(".sql")) {
      return;
    }
    String text = draft.text(file);
    List<Replacement> edits = new ArrayList<>();
    for (Span string : new ModelText(text).columnSettings()) {
      for (Replacement edit : change.inSetting(string.of(text))) {
        edits.add(new Replacement(edit.span().moved(string.start()), edit.text()));
      }
    }
    draft.edit(file, edits, Manual.Kind.PROPERTIES);
  }

  private void properties(DbtFiles project, RenamedTables tables) {
    Set<String> tests = new HashSet<>();
    Fixtures fixtures = new Fixtures(project, tables, draft);
    for (String file : project.ending(".yml", ".yaml")) {
      String text = draft.text(file);
      if (!change.wordsIn(text).isEmpty()
          || text.contains("unit_tests")
          || tables.models().anyMatch(table -> text.contains(table.definition().node().name()))) {
        YamlEdits yaml = new YamlEdits(draft, file, change);
        tests.addAll(new ColumnProperties(yaml, project, tables).edit());
        fixtures.edit(yaml);
        yaml.finish();
      }
    }
    fixtures.finish();
    new MacroBodies(draft, project, tables, tests).list();
    YamlEdits yaml = new YamlEdits(draft, project.project().file(), change);
    tables
        .models()
        .filter(project::isOwn)
        .flatMap(table -> project.settingsOf(yaml.root, table).stream())
        .forEach(own -> ColumnProperties.settings(yaml, own.value()));
    yaml.finish();
  }
}
