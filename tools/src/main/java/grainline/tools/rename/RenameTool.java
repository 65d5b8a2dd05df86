package grainline.tools.rename;

import grainline.tools.answer.PatchText;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.rename.Rename;
import grainline.workspace.lookup.Lookup;

/**
 * Renames a column or a model across the project. Agents get the same patch from {@code impact}.
 */
public final class RenameTool implements Tool<RenameTool.Request, Patch> {
  /** What to rename. */
  public record Request(
      @Parameter(
              help = "A model, a seed or a snapshot, or one of their columns, as in orders.total.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String name,
      @Parameter(help = "The new name.", form = Parameter.Form.ARGUMENT, required = true) String to,
      @Parameter(
              help =
                  "Carry a column's new name down its plain copies. Without this, a reader that names it keeps its own name by an alias.")
          boolean through,
      @Parameter(help = "Write the edits: all of them, or none.", mcp = false) boolean apply) {}

  @Override
  public Offer offer() {
    return new Offer(
        "rename",
        null,
        "Rename a column or a model, and edit all that refers to it.",
        "Prints a diff of SQL, YAML and LookML that check has verified, and lists what has to be done by hand. The answer is no if some SQL or property is left to edit.",
        "grainline rename stg_orders.total order_total --apply");
  }

  @Override
  public Patch run(Request request, Context context) {
    return context.ask(
        index ->
            Rename.patch(
                context,
                index,
                Lookup.node(index, request.name()),
                request.to(),
                request.through(),
                request.apply()));
  }

  @Override
  public void print(Patch result, Text out) {
    PatchText.print(result, "--apply writes them.", out);
  }

  @Override
  public boolean isNegative(Patch result) {
    return result.manual().stream()
        .anyMatch(
            step -> step.kind() != Manual.Kind.MIGRATION && step.kind() != Manual.Kind.OUTSIDE);
  }
}
