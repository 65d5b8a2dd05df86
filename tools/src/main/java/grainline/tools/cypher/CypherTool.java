package grainline.tools.cypher;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.query.NearMisses;
import grainline.graph.store.Words;
import grainline.tools.answer.Grid;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.cypher.CypherGuard;
import grainline.workspace.cypher.Mirror;
import grainline.workspace.cypher.Worker;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.projection.GraphSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code cypher}: one read-only openCypher query over all that is known. */
public final class CypherTool implements Tool<CypherTool.Request, CypherTool.Result> {
  private static final int AGENT_CHARACTERS = 40_000;
  private static final int PERSON_CHARACTERS = 50_000_000;
  private static final int AGENT_SECONDS = 120;

  /** The query and its caps. */
  public record Request(
      @Parameter(help = "One openCypher query that only reads.", form = Parameter.Form.ARGUMENT)
          @Nullable String query,
      @Parameter(help = "Show the labels, relationships and properties that there are.")
          boolean schema,
      @Parameter(
              help = "The most rows to return; 0 returns all that fit the cap on bytes.",
              fallback = "100")
          int limit,
      @Parameter(help = "Seconds that it may take.", fallback = "30") int timeout,
      Caller caller) {}

  /**
   * The rows, the schema, or the reason for refusing.
   *
   * @param cut {@code rows} or {@code bytes}, if that cap ended the rows early
   */
  public record Result(
      List<String> columns,
      List<List<@Nullable Object>> rows,
      @Nullable String cut,
      @Nullable GraphSchema schema,
      @Nullable String refused,
      List<String> notes,
      @Nullable Stamp revision) {}

  @Override
  public Offer offer() {
    return new Offer(
        "cypher",
        "cypher",
        "Run one read-only openCypher query over the whole graph.",
        "For questions of structure that no other tool answers. Call it with schema first."
            + " Relationships read as sentences, as in (:Model)-[:READS]->(:Source). It holds no"
            + " warehouse rows.",
        "grainline cypher 'MATCH (m:Model) WHERE NOT (m)<-[:MENTIONS]-() RETURN m.name'");
  }

  @Override
  public Result run(Request request, Context context) {
    if (request.schema() && request.query() == null) {
      return DocumentSession.ask(
          context,
          session ->
              new Result(
                  List.of(),
                  List.of(),
                  null,
                  GraphSchema.of(session, context),
                  null,
                  session.caveats(),
                  session.stamp()));
    }
    String query =
        Optional.ofNullable(request.query())
            .or(request.caller()::input)
            .filter(text -> !text.isBlank())
            .orElseThrow(
                () ->
                    new UsageException(
                        "'query' is missing. Give one, or ask for the schema with --schema."));
    if (request.timeout() == 0) {
      throw new UsageException("'timeout' must be at least 1 second.");
    }
    CypherGuard guard = new CypherGuard(query);
    String refusal = guard.refusal();
    return refusal != null
        ? new Result(List.of(), List.of(), null, null, refusal, List.of(), null)
        : DocumentSession.ask(context, session -> answer(guard, request, session, context));
  }

  private static Result answer(
      CypherGuard guard, Request request, DocumentSession session, Context context) {
    boolean agent = request.caller().isAgent();
    Mirror.Reply reply =
        Mirror.ask(
            new Worker.Question(
                guard.query(),
                request.limit() == 0 ? Integer.MAX_VALUE : request.limit(),
                agent ? AGENT_CHARACTERS : PERSON_CHARACTERS),
            Duration.ofSeconds(
                agent ? Math.min(AGENT_SECONDS, request.timeout()) : request.timeout()),
            session,
            context);
    Worker.Answer answer = reply.answer();
    if (answer.error() != null) {
      throw new UsageException("The query failed. " + Phrases.brief(answer.error(), 400));
    }
    List<String> notes = new ArrayList<>(session.caveats());
    for (String label : guard.labels()) {
      if (!reply.types().contains(label)) {
        List<String> near =
            reply.types().stream()
                .filter(
                    type ->
                        !NearMisses.of(Words.fold(label), List.of(Words.fold(type)), 1).isEmpty())
                .toList();
        notes.add(
            "Nothing here has the label or type "
                + label
                + (near.isEmpty()
                    ? "; --schema lists them."
                    : ". Did you mean " + near.getFirst() + "?"));
      }
    }
    return new Result(
        answer.columns(),
        answer.rows(),
        Phrases.orNull(answer.cut()),
        request.schema() ? GraphSchema.of(session, context) : null,
        null,
        notes,
        session.stamp());
  }

  @Override
  public void print(Result result, Text out) {
    if (result.refused() != null) {
      out.add(Text.Style.ERROR, "refused").line(": " + result.refused());
    } else if (result.schema() != null) {
      SchemaText.print(result.schema(), out);
    }
    if (result.refused() == null && (result.schema() == null || !result.columns().isEmpty())) {
      Grid.print(result.columns(), result.rows(), out);
      String count = Phrases.count(result.rows().size(), "row");
      if (result.cut() == null) {
        out.add(Text.Style.DIM, count).line();
      } else {
        out.add(Text.Style.WARNING, "Only the first " + count + "; there are more.");
        out.line(
            result.cut().equals("rows")
                ? " Raise --limit, or use count()."
                : " The cap on bytes was reached, so return less.");
      }
    }
    Print.notes(result.notes(), out);
    if (result.revision() != null) {
      Print.revision(result.revision(), out);
    }
  }

  @Override
  public boolean isNegative(Result result) {
    return result.refused() != null;
  }

  /** The other tools answer all that is asked of a dbt project alone. */
  @Override
  public boolean isOffered(Context context) {
    return DocumentSession.hasLibrary(context);
  }
}
