package grainline.app;

import grainline.core.UsageException;
import grainline.tools.frame.LineTool;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A tool with one parameter of each form, which answers with what it was asked. */
public final class EchoTool implements Tool<EchoTool.Request, EchoTool.Result>, LineTool {
  /** A choice made with flags. */
  public enum Direction {
    UP,
    DOWN
  }

  /** Every form of parameter. */
  public record Request(
      @Parameter(help = "Words, 100% of them.", form = Parameter.Form.WORDS, required = true)
          String query,
      @Parameter(help = "How many.", fallback = "20") int limit,
      @Parameter(help = "Which way.", form = Parameter.Form.FLAGS) @Nullable Direction direction,
      @Parameter(help = "Read input.", mcp = false) boolean readInput,
      @Parameter(help = "Names.") List<String> select,
      Caller caller) {}

  /** Every form of field. */
  public record Result(
      String query,
      int limit,
      @Nullable Direction direction,
      @Nullable String input,
      List<String> select,
      Optional<Double> rowsLost,
      boolean fromAgent) {}

  @Override
  public Offer offer() {
    return new Offer("echo", "echo", "Say it back", "Says it back.", "grainline echo hello");
  }

  @Override
  public Result run(Request request, Context context) {
    return switch (request.query()) {
      case "misuse" -> throw new UsageException("Cause. Fix.");
      case "defect" -> throw new IllegalStateException("broken");
      default ->
          new Result(
              request.query().equals("where") ? context.workspace().toString() : request.query(),
              request.limit(),
              request.direction(),
              request.readInput() ? request.caller().input().orElse("none") : null,
              request.select(),
              Optional.empty(),
              request.caller().isAgent());
    };
  }

  @Override
  public void print(Result result, Text out) {
    out.add(Text.Style.NAME, result.query()).line();
  }

  @Override
  public boolean isNegative(Result result) {
    return result.query().equals("no");
  }

  @Override
  public String linesHelp() {
    return "Echo lines.";
  }

  @Override
  public void runLines(BufferedReader in, Writer out) throws IOException {
    in.transferTo(out);
  }
}
