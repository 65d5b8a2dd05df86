package grainline.workspace.edit.rename;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Span;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sql.Analysis;
import grainline.sql.edit.NameChange;
import grainline.sql.lineage.Lineage;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Manual;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows a column's new name from its definition through the SQL of all that reads it. */
final class SqlRenamer {
  private final RevisionView base;
  private final Draft draft;
  private final Compiled subject;
  private final NameChange change;
  private final List<Compiled> stuck = new ArrayList<>();
  private RenamedTables tables;

  private SqlRenamer(RevisionView base, Draft draft, Compiled subject, NameChange change) {
    this.base = base;
    this.draft = draft;
    this.subject = subject;
    this.change = change;
    tables = new RenamedTables(base, change, Set.of());
  }

  /**
   * Drafts the edits, and gives the tables whose column is renamed. Where a reader cannot take the
   * new name, the model that passed it on gives the old one instead.
   */
  static RenamedTables rename(
      RevisionView base, Draft draft, Compiled subject, NameChange change, boolean through) {
    SqlRenamer best = new SqlRenamer(base, draft.blank(), subject, change).run(through, Set.of());
    Set<String> passing =
        best.stuck.stream()
            .flatMap(reader -> Readers.inputs(base, reader))
            .filter(best.tables.ids()::contains)
            .filter(id -> !id.equals(subject.id()))
            .collect(Collectors.toSet());
    if (!passing.isEmpty()) {
      SqlRenamer second =
          new SqlRenamer(base, draft.blank(), subject, change).run(through, passing);
      best = second.stuck.size() < best.stuck.size() ? second : best;
    }
    draft.take(best.draft);
    return best.tables;
  }

  private SqlRenamer run(boolean through, Set<String> hiding) {
    define();
    for (Compiled reader : Readers.below(base, subject.id())) {
      if (Readers.inputs(base, reader).anyMatch(tables.ids()::contains)) {
        int steps = draft.manual().size();
        ModelSql.Role role =
            hiding.contains(reader.id()) || reader.definition().build().governance().versioned()
                ? ModelSql.Role.HIDES_NAME
                : through ? ModelSql.Role.CARRIES_NAME : ModelSql.Role.KEEPS_NAME;
        if (follow(reader, role)) {
          tables = tables.with(reader.id());
        }
        if (draft.manual().stream().skip(steps).anyMatch(step -> step.kind() == Manual.Kind.SQL)) {
          stuck.add(reader);
        }
      }
    }
    return this;
  }

  private void define() {
    Node node = subject.definition().node();
    if (node.type() == NodeType.SEED) {
      String file = node.location().file();
      String text = draft.text(file);
      List<Span> cells = Fixtures.inHeader(text, change);
      draft.edit(file, cells.stream().map(cell -> change.at(cell, text)).toList(), Manual.Kind.SQL);
      if (cells.isEmpty()) {
        draft.leave(node.location(), Manual.Kind.SQL, "the column was not found in its header");
      }
    } else {
      new ModelSql(subject, tables, draft, starredTable()).edit(ModelSql.Role.DEFINES);
    }
    tables = tables.with(subject.id());
  }

  /** The table that the column must come from if the subject's SQL never names it, or "". */
  private String starredTable() {
    Optional<Lineage> lineage =
        subject.queries().stream()
            .findFirst()
            .flatMap(AnalyzedQuery::analysis)
            .map(Analysis::lineage);
    List<String> starred =
        lineage
            .filter(found -> found.outputs().stream().noneMatch(each -> change.isOld(each.name())))
            .stream()
            .flatMap(found -> found.openStars().stream())
            .filter(star -> !star.except().contains(change.from()))
            .map(Lineage.OpenStar::table)
            .distinct()
            .toList();
    return starred.size() == 1 ? starred.getFirst() : "";
  }

  /** Edits a reader, and says whether its own column takes the new name. */
  private boolean follow(Compiled reader, ModelSql.Role role) {
    Node node = reader.definition().node();
    String file = node.location().file();
    if (base.revision().mirrors().containsKey(reader.id())) {
      return true;
    }
    if (reader.definition().body() == null) {
      draft.leave(
          node.location(),
          Manual.Kind.OUTSIDE,
          node.name()
              + (node.get(Property.PYTHON) ? " is a Python model" : " has no SQL here")
              + ", and may read the column");
      return false;
    }
    boolean ours = !node.isInstalled() && file.matches(".*\\.(sql(\\.\\w+)?|ya?ml|lkml)");
    // What cannot be edited is still followed, to tell whether it needs an edit at all.
    Draft target = ours ? draft : draft.blank();
    boolean renamed =
        new ModelSql(reader, tables, target, "")
            .edit(
                ours && node.type().isRelation() && !file.endsWith(".lkml")
                    ? role
                    : ModelSql.Role.KEEPS_NAME);
    if (!ours && (target.isEdited(file) || !target.manual().isEmpty())) {
      draft.leave(
          node.location(),
          Manual.Kind.OUTSIDE,
          node.name()
              + " reads the column, and "
              + (node.isInstalled()
                  ? "belongs to the installed package " + node.installedPackage()
                  : "its SQL is kept by another tool"));
    }
    return renamed;
  }
}
