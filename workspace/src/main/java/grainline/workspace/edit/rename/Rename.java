package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.graph.Node;
import grainline.sql.edit.NameChange;
import grainline.workspace.Context;
import grainline.workspace.code.TableUse;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Patch;
import grainline.workspace.index.Index;
import grainline.workspace.symbols.Codebase;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The rename of a column, or of a model, a seed or a snapshot, in all that the workspace holds.
 *
 * @param through whether a column's plain copies take the new name too
 */
public record Rename(Address subject, String name, boolean through) {
  /**
   * The verified patch for the working tree, which is also written if {@code apply} is set. Throws
   * {@link UsageException} if the rename is refused.
   */
  public static Patch patch(
      Context context, Index index, Node node, String name, boolean through, boolean apply) {
    Rename rename = new Rename(Address.of(node.id()), name, through);
    Refusals.ofRequest(rename, index);
    return DryRun.onWorkingTree(
        context,
        dryRun -> {
          Draft draft = new Draft(context.workspace(), dryRun.base().files());
          Set<String> tables = rename.draft(dryRun, draft);
          rename.inCode(context, index, draft, tables);
          List<String> names = tables.stream().map(dryRun.base()::name).toList();
          return draft.finish(
              "Rename %s%s to %s%s"
                  .formatted(
                      names.getFirst(),
                      rename.subject.isColumn() ? "." + rename.subject.column() : "",
                      name,
                      names.size() == 1
                          ? ""
                          : ", also in " + Phrases.some(names.subList(1, names.size()), 6)),
              apply);
        });
  }

  /**
   * Drafts and verifies the edits. Gives the subject's table, and then those whose column is
   * renamed along with it.
   */
  public Set<String> draft(DryRun dryRun, Draft draft) {
    Compiled table = Objects.requireNonNull(dryRun.base().relation(subject.node()));
    new Refusals(this, table, dryRun.base()).check(draft);
    if (subject.isColumn()) {
      return new ColumnRenamer(dryRun, draft, table, new NameChange(subject.column(), name))
          .rename(through);
    }
    new ModelRenamer(dryRun, draft, table, name).rename();
    return Set.of(table.id());
  }

  /** Lists the SQL in programs' strings that reads the column or the table. */
  private void inCode(Context context, Index index, Draft draft, Set<String> tables) {
    try (Codebase code = new Codebase(context, index)) {
      for (String table : code.exists() ? tables : Set.<String>of()) {
        for (TableUse use : code.graph().usesOfTable(table)) {
          Location at = new Location(use.file(), use.line());
          boolean concerned =
              !subject.isColumn()
                  || Set.of(subject.column(), Address.ANY_COLUMN).contains(use.column());
          if (concerned
              && !draft.isEdited(use.file())
              && draft.manual().stream()
                  .noneMatch(
                      step ->
                          step.file().equals(use.file())
                              && (step.line() == use.line() || step.line() == 1))) {
            String column = subject.isColumn() ? "." + use.column() : "";
            draft.leave(
                at,
                Manual.Kind.OUTSIDE,
                "this code uses " + index.names().node(table).name() + column);
          }
        }
      }
    }
  }
}
