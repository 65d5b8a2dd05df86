package grainline.tools.warehouse;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.JsonField;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.query.NearMisses;
import grainline.sql.text.SqlException;
import grainline.tools.answer.DiagnosticText;
import grainline.tools.answer.Grid;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.warehouse.catalog.CatalogReader;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.profile.Personal;
import grainline.warehouse.query.AllowedFunctions;
import grainline.warehouse.query.Guard;
import grainline.warehouse.query.Refusal;
import grainline.warehouse.query.Rows;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.sql.Statements;
import grainline.workspace.warehouse.Access;
import grainline.workspace.warehouse.Masking;
import grainline.workspace.warehouse.QueryRules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code query}: runs one read-only query behind the guard. */
public final class QueryTool implements Tool<QueryTool.Request, QueryTool.Result> {
  /** How the message starts when the warehouse was reached and could not run the query. */
  public static final String FAILED = "The query failed. ";

  private static final int AGENT_BYTES = 40_000;
  private static final int PERSON_BYTES = 50_000_000;
  private static final int AGENT_SECONDS = 120;

  /** The query and its caps. */
  public record Request(
      @Parameter(
              help = "One SELECT, in the warehouse's dialect. A model may be called by its name.",
              form = Parameter.Form.ARGUMENT)
          @Nullable String sql,
      @Parameter(
              help = "The most rows to return; 0 returns all that fit the cap on bytes.",
              fallback = "100")
          int limit,
      @Parameter(help = "Seconds that it may take.", fallback = "30") int timeout,
      Caller caller) {}

  /**
   * The rows, or the reason for refusing.
   *
   * @param cut the cap that ended the rows early, if one did
   * @param masked the columns in which personal data is hidden, as whole values or inside them
   * @param findings what {@code check_sql} says of the query
   * @param sent the query as it was run, with each table's full name
   */
  public record Result(
      List<String> columns,
      List<List<@Nullable Object>> rows,
      Rows.@Nullable Cap cut,
      List<String> masked,
      List<Diagnostic> findings,
      @Nullable String refused,
      @JsonField(JsonField.NONE) @Nullable String sent) {}

  @Override
  public Offer offer() {
    return new Offer(
        "query",
        "query",
        "Run one read-only query on the warehouse.",
        "Runs one SELECT and returns its first rows, with check_sql's warnings beside them: read those before you trust a total. Anything that could write or read outside the warehouse is refused. For agents, personal columns are masked. Aggregate in SQL and do not page through rows.",
        "grainline query 'select status, count(*) from fct_orders group by 1'");
  }

  @Override
  public Class<Request> requestType() {
    return Request.class;
  }

  @Override
  public Class<Result> resultType() {
    return Result.class;
  }

  @Override
  public Result run(Request request, Context context) {
    String sql =
        Optional.ofNullable(request.sql())
            .or(request.caller()::input)
            .filter(text -> !text.isBlank())
            .orElseThrow(
                () ->
                    new UsageException(
                        "'sql' is missing. Give one SELECT"
                            + (request.caller().isAgent()
                                ? "."
                                : ", as an argument or on standard input.")));
    if (request.timeout() == 0) {
      throw new UsageException("'timeout' must be at least 1 second.");
    }
    int bytes = request.caller().isAgent() ? AGENT_BYTES : PERSON_BYTES;
    return guarded(request, sql, bytes, context, context::ask);
  }

  /** Runs a model's SQL under the rules for agents, with as many rows as a person is given. */
  public static Result forPerson(String sql, int limit, Context context, Index index) {
    return guarded(
        new Request(sql, limit, AGENT_SECONDS, Caller.AGENT),
        sql,
        PERSON_BYTES,
        context,
        question -> question.apply(index));
  }

  private static Result guarded(
      Request request,
      String sql,
      int bytes,
      Context context,
      Function<Function<Index, Result>, Result> graph) {
    return Access.with(
        context,
        access -> {
          try {
            QueryRules rules = QueryRules.of(access, request.caller().isAgent());
            if (rules.closed() != null) {
              throw new Refusal(rules.closed());
            }
            Guard guard = Guard.parse(sql, access.current().inventory().engine());
            return graph.apply(index -> answer(request, sql, bytes, guard, rules, access, index));
          } catch (Refusal refusal) {
            return new Result(
                List.of(), List.of(), null, List.of(), List.of(), refusal.getMessage(), null);
          }
        });
  }

  private static Result answer(
      Request request,
      String sql,
      int bytes,
      Guard guard,
      QueryRules rules,
      Access access,
      Index index) {
    Session session = access.session();
    boolean agent = request.caller().isAgent();
    // A local catalog costs nothing to read, and the file may have been built again since.
    Inventory inventory =
        session.engine().isLocal()
            ? CatalogReader.read(session, List.of(), Instant.now())
            : access.current().inventory();
    Guard.Passed passed =
        guard.pass(
            AllowedFunctions.of(session, rules.functions()),
            name -> find(name, inventory, rules, access, index));
    Masking masking =
        agent
            ? new Masking(
                passed,
                session.engine().dialect(),
                access.personal(index),
                access.history().latest())
            : null;
    if (masking != null && masking.isUntraced()) {
      throw new Refusal(
          "It reads a table with personal data, and not all of its columns could be traced. check_sql says what is wrong or not understood.");
    }
    int seconds = agent ? Math.min(AGENT_SECONDS, request.timeout()) : request.timeout();
    Rows rows;
    try {
      rows =
          Rows.of(
              session, passed, new Rows.Caps(Duration.ofSeconds(seconds), request.limit(), bytes));
    } catch (WarehouseException e) {
      boolean withheld =
          masking != null
              && masking.mayLeakInErrors()
              && e.kind() == WarehouseException.Kind.FAILED;
      throw new UsageException(
          FAILED
              + (withheld
                  ? "The warehouse's message is withheld, since it may quote personal data."
                  : agent ? Personal.masked(e.reason()) : e.reason()));
    }
    List<String> masked = masking == null ? List.of() : masking.mask(rows);
    return new Result(
        masking == null ? rows.columns() : rows.columns().stream().map(Personal::masked).toList(),
        rows.rows(),
        rows.cut(),
        masked,
        findings(index, sql, session.engine()),
        null,
        passed.sql());
  }

  /** The engine has just accepted every name, so only findings about the numbers are of use. */
  private static List<Diagnostic> findings(Index index, String sql, Engine engine) {
    try {
      return Statements.findings(index, sql, engine.dialect()).stream()
          .filter(finding -> finding.kind() != Code.BROKEN_REFERENCE)
          .toList();
    } catch (SqlException e) {
      return List.of();
    }
  }

  private static StoredTable find(
      List<String> name, Inventory inventory, QueryRules rules, Access access, Index index) {
    String written = String.join(".", name);
    List<StoredTable> found = inventory.find(name);
    if (found.isEmpty()) {
      found =
          index.names().resolve(written).stream()
              .flatMap(node -> access.table(node).stream())
              .flatMap(table -> inventory.table(table.relation()).stream())
              .distinct()
              .toList();
    }
    if (found.isEmpty()) {
      List<String> known =
          inventory.tables().stream()
              .map(StoredTable::relation)
              .filter(rules::allows)
              .map(StoredName::name)
              .distinct()
              .toList();
      List<String> near = NearMisses.of(name.getLast(), known, 3);
      throw new Refusal(
          written
              + " is not among the warehouse's tables as read on "
              + inventory.readAt().substring(0, 10)
              + "."
              + (near.isEmpty()
                  ? " `search` finds tables, and `grainline index` reads new ones."
                  : " Did you mean " + String.join(", ", near) + "?"));
    }
    if (found.size() > 1) {
      throw new Refusal(
          written
              + " could mean "
              + Phrases.some(found.stream().map(table -> table.relation().toString()).toList(), 5)
              + ". Name its schema.");
    }
    if (!rules.allows(found.getFirst().relation())) {
      throw new Refusal(
          found.getFirst().relation()
              + " is outside the schemas that agents may read: "
              + String.join(", ", rules.schemas())
              + ".");
    }
    return found.getFirst();
  }

  @Override
  public void print(Result result, Text out) {
    if (result.refused() != null) {
      out.add(Text.Style.ERROR, "refused").line(": " + result.refused());
      return;
    }
    Grid.print(result.columns(), result.rows(), out);
    String count = Phrases.count(result.rows().size(), "row");
    if (result.cut() == null) {
      out.add(Text.Style.DIM, count).line();
    } else {
      out.add(Text.Style.WARNING, "Only the first " + count + "; there are more.");
      out.line(
          result.cut() == Rows.Cap.ROWS
              ? " Raise --limit, or count them in SQL."
              : " The cap on bytes was reached, so select less.");
    }
    if (!result.masked().isEmpty()) {
      out.line("Masked as personal data: " + String.join(", ", result.masked()));
    }
    result.findings().forEach(finding -> DiagnosticText.print(finding, out.line()));
  }

  @Override
  public boolean isNegative(Result result) {
    return result.refused() != null;
  }

  @Override
  public boolean isOffered(Context context) {
    return QueryRules.allowsAgents(context);
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }
}
