package grainline.agent.eval;

import grainline.agent.eval.report.Board;
import grainline.agent.eval.retrieval.Retrieval;
import grainline.agent.eval.run.Batch;
import grainline.agent.eval.run.Separation;
import grainline.agent.model.ModelSettings;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code eval}: measures whether the context helps. */
public final class EvalTool implements Tool<EvalTool.Request, EvalTool.Result> {
  /** What to do. */
  public enum Job {
    RETRIEVAL,
    ASK,
    AGENT,
    VALIDATE,
    MINE,
    IMPORT
  }

  /** The job, and its settings. */
  public record Request(
      @Parameter(help = "What to do.", form = Parameter.Form.ARGUMENT, required = true) Job job,
      @Parameter(help = "The file of cases. By default evals.yml; for retrieval, the bundled ones.")
          @Nullable String suite,
      @Parameter(help = "Only the cases with these ids or kinds.") List<String> only,
      @Parameter(
              help =
                  "Only these arms: for ask, rungs from 1 to 6; for agent, files, grainline and nudged.")
          List<String> arms,
      @Parameter(help = "How many times to try each case.", fallback = "1") int tries,
      @Parameter(help = ModelSettings.HELP) @Nullable String model,
      @Parameter(help = "A command to run as the agent, in place of the model.")
          @Nullable String agent,
      @Parameter(help = "Seconds that one attempt of an agent may take.", fallback = "600")
          int timeout,
      @Parameter(help = "The most calls of the model in one attempt of an agent.", fallback = "20")
          int turns,
      @Parameter(
              help =
                  "The folder of the run, which is resumed if it is there. By default, one in .grainline/evals.")
          @Nullable String run,
      @Parameter(help = "Score the attempts that the run has, and make none.") boolean rescore,
      @Parameter(
              help = "Also ask the model whether each answer is right. Its opinion is shown apart.")
          boolean judge,
      @Parameter(help = "For ask: write the prompts to this file, and call no model.")
          @Nullable String prompts,
      @Parameter(help = "For ask: take the replies from this file.") @Nullable String answers,
      @Parameter(help = "Whose batch API the prompts are for.", fallback = "openai")
          Batch.Format batch,
      @Parameter(help = "For mine: the project's DuckDB file, on copies of which faults are tried.")
          @Nullable String warehouse,
      @Parameter(help = "For mine: the most tasks of each sort.", fallback = "10") int count,
      @Parameter(
              help =
                  "For import: ACME's checkout; or sql-eval's, and a database's folder in defog-data.")
          List<String> from,
      @Parameter(help = "For mine, the file to write; for import, the folder.")
          @Nullable String out,
      @Parameter(help = "The most failures to list; 0 lists all.", fallback = "10") int limit,
      Caller caller) {}

  /**
   * {@code graph}, {@code grep} and {@code cases} are of retrieval, {@code board} of a run, and
   * {@code separation} of validate.
   */
  public record Result(
      Retrieval.@Nullable Side graph,
      Retrieval.@Nullable Side grep,
      List<Retrieval.Found> cases,
      @Nullable Board board,
      @Nullable Separation separation,
      List<String> notes,
      int limit) {
    static Result of(List<String> notes) {
      return new Result(null, null, List.of(), null, null, notes, 0);
    }
  }

  @Override
  public Offer offer() {
    return new Offer(
        "eval",
        null,
        "Measure whether the context helps an agent, on your own data.",
        "retrieval compares Grainline's tools with grep, and needs no model. ask adds one layer of context at a time over golden questions. agent gives a model the same tasks with and without Grainline."
            + " validate checks a suite, mine drafts one from the workspace, and import makes one of a public set.",
        "grainline eval retrieval");
  }

  @Override
  public Result run(Request request, Context context) {
    return new Evaluation(request, context).run();
  }

  @Override
  public void print(Result result, Text out) {
    if (result.graph() != null) {
      Retrieval.print(result.cases(), out);
    }
    if (result.board() != null) {
      result.board().print(result.limit(), out);
    }
    result.notes().forEach(out::line);
    if (result.separation() != null) {
      out.line(result.separation().text());
    }
  }

  /** A low score is an answer. A run that could not finish is not. */
  @Override
  public boolean isNegative(Result result) {
    return result.board() != null && !result.board().leftOut().isEmpty();
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}
