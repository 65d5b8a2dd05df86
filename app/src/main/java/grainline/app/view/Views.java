package grainline.app.view;

import grainline.agent.ask.Answer;
import grainline.agent.ask.AskTool;
import grainline.agent.model.ModelSettings;
import grainline.core.UsageException;
import grainline.tools.check.CheckTool;
import grainline.tools.describe.TableMeanings;
import grainline.tools.findings.FindingsTool;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.past.Profiles;
import grainline.workspace.past.Timeline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The one list of the page's own questions. */
public final class Views {
  private record Question(
      @Parameter(help = "The question, in plain words.", required = true) String question) {}

  private Views() {}

  public static List<Tool<?, ?>> all() {
    return all(TableMeanings::new);
  }

  /** For a caller that keeps what tables mean from one question to the next. */
  public static List<Tool<?, ?>> all(Function<Index, TableMeanings> meanings) {
    return List.of(
        new View<>(
            "assets",
            "List everything that has a page.",
            View.Nothing.class,
            Assets.class,
            (none, context) -> context.ask(Assets::of)),
        new View<>(
            "map",
            "Lay out the lineage around a node.",
            LineageMap.Request.class,
            Drawing.class,
            (request, context) -> LineageMap.of(request, context, meanings)),
        new View<>(
            "trace",
            "Lay out a column's path from its sources to its readers.",
            View.Named.class,
            ColumnTrace.class,
            (request, context) ->
                context.ask(
                    index -> new TraceSketch(index).of(Lookup.node(index, request.name())))),
        new View<>(
            "dependents",
            "List all that a change would reach, with the tests.",
            View.Named.class,
            Dependents.class,
            Dependents::of),
        new View<>(
            "compiled",
            "Give a model's SQL in a form that runs without dbt.",
            View.Named.class,
            CompiledQuery.class,
            CompiledQuery::of),
        new View<>(
            "links",
            "Say where a document's links lead.",
            View.Named.class,
            Links.class,
            Links::of),
        new View<>(
            "columns",
            "List a relation's columns, and what feeds each.",
            View.Named.class,
            Columns.class,
            (request, context) -> context.ask(index -> Columns.of(index, request.name()))),
        new View<>(
            "source",
            "Show a file that defines something.",
            SourceText.Request.class,
            SourceText.class,
            (request, context) -> context.ask(index -> SourceText.of(request, index))),
        new View<>(
            "profiles",
            "List a table's profiles over time.",
            View.Named.class,
            Profiles.class,
            (request, context) -> Profiles.of(context, request.name())),
        new View<>(
            "change",
            "Lay out a check, from the edit to the dashboards.",
            ChangeMap.Request.class,
            ChangeMap.class,
            ChangeMap::of),
        new View<>(
            "measure",
            "Run both sides of a check on the warehouse, and compare their rows.",
            ChangeMap.Request.class,
            CheckTool.Result.class,
            ChangeMap::measure),
        new View<>(
            "timeline",
            "List the commits and runs upstream of a node.",
            View.Named.class,
            Timeline.class,
            (request, context) ->
                context.ask(index -> Timeline.of(context, index, request.name()))),
        new View<>(
            "saved-findings",
            "List the recorded findings.",
            View.Nothing.class,
            FindingsTool.Result.class,
            (none, context) ->
                run(new FindingsTool(), Map.of("action", "list", "limit", 0), context)),
        new View<>(
            "usage",
            "Count the calls that agents have made.",
            View.Nothing.class,
            ToolUse.class,
            (none, context) -> ToolUse.of(context)),
        // Without the command's other options, so that no caller chooses the model or its address.
        new View<>(
            "ask",
            "Answer a question in words, with the model that is set up.",
            Question.class,
            Answer.class,
            (request, context) ->
                run(new AskTool(), Map.of("question", request.question()), context)));
  }

  /**
   * Draws the most read node, so that the first visitor does not wait for ELK to load. With no
   * cache of classes, a first drawing takes 0.58 s of CPU and a second 0.02 s.
   */
  public static Optional<Drawing> warmUp(Context context) {
    return context
        .ask(index -> index.overview().mostRead().stream().findFirst())
        .map(id -> LineageMap.of(new LineageMap.Request(id, 2, 2, 9), context, TableMeanings::new));
  }

  /** Whether `ask` has a model to call. */
  public static boolean hasModel(Context context) {
    try {
      ModelSettings.read(context, null).provider();
      return true;
    } catch (UsageException e) {
      return false;
    }
  }

  static <Q extends Record, R extends Record> R run(
      Tool<Q, R> tool, Map<String, ?> values, Context context) {
    return tool.run(bind(tool, values), context);
  }

  static <Q extends Record> Q bind(Tool<Q, ?> tool, Map<String, ?> values) {
    return Requests.bind(tool.requestType(), values, Caller.PERSON);
  }
}
