package grainline.tools.render;

import grainline.compiler.Understanding;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows the SQL that a model renders to, which is the SQL that was analyzed. */
public final class RenderTool implements Tool<RenderTool.Request, RenderTool.Result> {
  /** The model, and which of its bodies. */
  public record Request(
      @Parameter(help = Help.NAME, form = Parameter.Form.ARGUMENT, required = true) String name,
      @Parameter(help = "Show an incremental run's SQL instead of the full build's.")
          boolean incremental,
      @Parameter(help = Help.AT) @Nullable String at) {}

  /** The SQL, and why it is not whole if it is not. */
  public record Result(
      String id,
      String name,
      String file,
      String sql,
      List<DiagnosticView> problems,
      Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "render",
        null,
        "Print a model's SQL with its Jinja rendered.",
        "Prints the SQL that was analyzed, with refs, vars and macros filled in, without dbt or a"
            + " warehouse. What could not be known stands as __unknown__.",
        "grainline render fct_orders");
  }

  @Override
  public Result run(Request request, Context context) {
    return context.ask(request.at(), index -> answer(request, index));
  }

  private static Result answer(Request request, Index index) {
    Outline outline = Lookup.relation(index, request.name());
    Node node = index.names().node(outline.relation().id());
    if (outline.understanding() == Understanding.LISTED) {
      throw new UsageException(node.name() + " has no SQL. Use `describe` to see what it has.");
    }
    if (index.isWithheld(node)) {
      throw new UsageException(
          "The SQL of " + node.name() + " is not served, since git does not track its file.");
    }
    List<String> bodies = index.queries(node.id()).stream().map(q -> q.query().sql()).toList();
    String sql;
    if (bodies.isEmpty()) {
      sql = "";
    } else if (node.type() == NodeType.MODEL) {
      sql = request.incremental() ? bodies.getLast() : bodies.getFirst();
    } else {
      sql = String.join(";\n\n", bodies);
    }
    List<DiagnosticView> problems = DiagnosticView.about(node.id(), index.graph());
    return new Result(
        node.id(), node.name(), node.location().file(), sql, problems, Stamp.of(index));
  }

  /** All but the SQL is written as comments, so that the output can be run. */
  @Override
  public void print(Result result, Text out) {
    if (!result.sql().isBlank()) {
      out.line(result.sql().stripTrailing().replaceFirst("^\\s*\\n", ""));
    }
    Text rest = new Text(false);
    result.problems().forEach(problem -> Print.doubt(problem, rest));
    Print.revision(result.revision(), rest);
    rest.toString().lines().forEach(line -> out.add(Text.Style.DIM, "-- " + line).line());
  }

  @Override
  public boolean isNegative(Result result) {
    return result.sql().isBlank();
  }
}
