package grainline.app.view;

import grainline.tools.check.ChangeGraph;
import grainline.tools.check.CheckTool;
import grainline.tools.describe.TableMeanings;
import grainline.tools.frame.Parameter;
import grainline.workspace.Context;
import grainline.workspace.lookup.Stamp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A check, and its drawing from what was edited to all that it reaches.
 *
 * @param marks what the change does to each node
 */
public record ChangeMap(CheckTool.Result check, Drawing drawing, List<ChangeMap.Mark> marks) {
  /** A node's part in the change, and the position of its gravest finding, if it has one. */
  public record Mark(String id, ChangeGraph.Role role, @Nullable Integer finding) {}

  /** What to compare. */
  public record Request(
      @Parameter(help = "A commit, or a range A..B or A...B. By default, the server's checkout.")
          @Nullable String commit,
      @Parameter(help = "A branch, tag or commit to compare with. By default, as for `check`.")
          @Nullable String base) {
    private Map<String, Object> with(Map<String, Object> options) {
      Map<String, Object> values = new HashMap<>(options);
      if (commit != null) {
        values.put("commit", commit);
      }
      if (base != null) {
        values.put("base", base);
      }
      return values;
    }
  }

  static ChangeMap of(Request request, Context context) {
    // As in a pull request's comment, errors come with their witnesses.
    Map<String, Object> values = request.with(Map.of("limit", 0, "format", "markdown"));
    CheckTool tool = new CheckTool();
    CheckTool.Mapped mapped = tool.map(Views.bind(tool, values), context);
    CheckTool.Result check = mapped.result();
    Map<String, Integer> gravest = new HashMap<>();
    for (int i = 0; i < check.findings().size(); i++) {
      gravest.putIfAbsent(check.findings().get(i).node(), i);
    }
    List<Mark> marks =
        mapped.graph().members().stream()
            .map(each -> new Mark(each.node().id(), each.role(), gravest.get(each.node().id())))
            .toList();
    ChangeSketch sketch = new ChangeSketch(mapped.graph(), gravest.keySet());
    // The index is of the checkout, so its grains and joins are not those of a commit.
    return context.ask(
        index ->
            new ChangeMap(
                check,
                sketch.draw(
                    check.head() == null
                        ? new Cards(context.workspace(), index, new TableMeanings(index))
                        : Sketch.Captions.NAMES,
                    Stamp.of(index)),
                marks));
  }

  /** The same check, with both revisions run on the warehouse. */
  static CheckTool.Result measure(Request request, Context context) {
    return Views.run(new CheckTool(), request.with(Map.of("measure", true)), context);
  }
}
