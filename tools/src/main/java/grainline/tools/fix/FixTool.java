package grainline.tools.fix;

import grainline.tools.answer.PatchText;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.fix.Fixer;
import grainline.workspace.lookup.Selection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the fixes of findings. Agents get the same patch from {@code check_sql}. */
public final class FixTool implements Tool<FixTool.Request, Patch> {
  /** What to fix. */
  public record Request(
      @Parameter(
              help =
                  "The rules to fix, though that changes results: null_comparison, not_in_nullable, absent_value, partial_key_join, missing_join_column, unused_row_number or arbitrary_row. unique_test and descriptions write YAML. With none, only safe fixes are made.",
              form = Parameter.Form.WORDS)
          @Nullable String rules,
      @Parameter(help = "Only these models, by a dbt selection such as tag:finance or stg_orders+.")
          @Nullable String select,
      @Parameter(help = "Fix notes too.") boolean notes,
      @Parameter(help = "Write the edits: all of them, or none.") boolean apply) {}

  @Override
  public Offer offer() {
    return new Offer(
        "fix",
        null,
        "Fix what `sql` finds, or write proved keys and descriptions into YAML.",
        "Prints a diff that check and sql have verified, and lists the findings that it leaves. The answer is no if it leaves any.",
        "grainline fix null_comparison --apply");
  }

  @Override
  public Patch run(Request request, Context context) {
    Fixer fixer = Fixer.of(Objects.requireNonNullElse(request.rules(), ""), request.notes());
    return context.ask(
        index ->
            fixer.patch(
                context,
                request.select() == null
                    ? index.relations()
                    : Selection.of(index, request.select()),
                request.apply()));
  }

  @Override
  public void print(Patch result, Text out) {
    PatchText.print(result, "--apply writes them.", out);
  }

  @Override
  public boolean isNegative(Patch result) {
    return !result.manual().isEmpty();
  }
}
