package grainline.app.view;

import grainline.tools.check.CheckTool;
import grainline.tools.frame.Parameter;
import grainline.workspace.Context;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A check, and its drawing from what was edited to all that it reaches. */
public record ChangeMap(CheckTool.Result check, Drawing drawing) {

  /** What to compare the files with. */
  public record Request(
      @Parameter(help = "A branch, tag or commit. By default, as for `check`.")
          @Nullable String base) {}

  static ChangeMap of(Request request, Context context) {
    // As in a pull request's comment, errors come with their witnesses.
    Map<String, Object> values = new HashMap<>(Map.of("limit", 0, "format", "markdown"));
    if (request.base() != null) {
      values.put("base", request.base());
    }
    CheckTool.Result check = Views.run(new CheckTool(), values, context);
    return context.ask(index -> new ChangeMap(check, new ChangeSketch(check, index).draw()));
  }
}
