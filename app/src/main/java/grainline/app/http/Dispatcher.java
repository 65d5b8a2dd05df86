package grainline.app.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import grainline.app.install.Installation;
import grainline.app.live.Live;
import grainline.app.mcp.CallLog;
import grainline.app.mcp.HttpAgents;
import grainline.app.page.Page;
import grainline.app.view.Rests;
import grainline.app.view.Views;
import grainline.core.Cuts;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.Caller;
import grainline.workspace.sharing.SharedIndex;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Answers each address, and turns whatever happens into a status. */
final class Dispatcher implements HttpHandler {
  private static final String API = "/api/";

  private final Live live;
  private final PrintStream log;
  private final Gate gate;
  private final Routes routes;
  private final HttpAgents agents;
  private final RunEvents events;
  private final Metrics metrics = new Metrics();
  private final Map<String, Page.File> files = Page.files();
  private final Map<String, Endpoint> endpoints = new HashMap<>();

  private interface Endpoint {
    void answer(Exchange exchange, Set<Scope> scopes) throws IOException;
  }

  Dispatcher(Settings settings, List<? extends Tool<?, ?>> tools, Live live, PrintStream log) {
    this.live = live;
    this.log = log;
    gate = new Gate(settings);
    routes = new Routes(tools);
    agents = new HttpAgents(routes.all(), new CallLog(live.context()), log);
    events = new RunEvents(live.context());
    for (Tool<?, ?> tool : routes.all()) {
      endpoints.put(
          API + tool.offer().command(), (exchange, scopes) -> tool(tool, exchange, scopes));
    }
    endpoints.put("/mcp", this::mcp);
    endpoints.put("/health", this::health);
    endpoints.put(RunEvents.PATH, this::events);
    endpoints.put(RunEvents.PATH + "/batch", this::events);
    read(API + "server", this::about);
    read(API + "openapi.json", (exchange, scopes) -> exchange.send(200, OpenApi.of(routes)));
    read(SharedIndex.PATH, (exchange, scopes) -> index(exchange));
    read(
        "/metrics",
        (exchange, scopes) ->
            exchange.send(200, "text/plain; version=0.0.4", metrics.text(live.health())));
  }

  /** Every address but the page's own files. */
  Set<String> paths() {
    return Set.copyOf(endpoints.keySet());
  }

  private void read(String path, Endpoint endpoint) {
    endpoints.put(
        path,
        (exchange, scopes) -> {
          Gate.require(scopes, Scope.READ);
          exchange.allow("GET");
          endpoint.answer(exchange, scopes);
        });
  }

  @Override
  public void handle(HttpExchange http) throws IOException {
    long start = System.nanoTime();
    Exchange exchange = new Exchange(http);
    try (http) {
      try {
        dispatch(exchange);
      } catch (Refusal e) {
        exchange.refuse(e.status(), String.valueOf(e.getMessage()));
      } catch (UsageException e) {
        exchange.refuse(400, String.valueOf(e.getMessage()));
      } catch (RuntimeException | StackOverflowError | LinkageError | OutOfMemoryError e) {
        e.printStackTrace(log);
        exchange.refuse(500, "Grainline failed, so nothing is known from this call: " + e);
      } finally {
        String route = endpoints.containsKey(exchange.path()) ? exchange.path() : "other";
        metrics.add(route, exchange.status(), (System.nanoTime() - start) / 1e9);
      }
    }
  }

  private void dispatch(Exchange exchange) throws IOException {
    gate.checkSite(exchange);
    // The page's own files hold nothing of the workspace, and must load to ask for a token.
    Page.File file =
        files.get(
            exchange.path().equals("/") ? "index.html" : exchange.path().replaceFirst("^/", ""));
    if (file != null) {
      exchange.allow("GET");
      exchange.send(200, file.type(), file.text());
      return;
    }
    Set<Scope> scopes = gate.admit(exchange);
    Endpoint endpoint = endpoints.get(exchange.path());
    if (endpoint == null) {
      throw new Refusal(404, "Nothing is served here. /api/openapi.json lists the routes.");
    }
    endpoint.answer(exchange, scopes);
  }

  private Visitor visitor(Exchange exchange, Set<Scope> scopes) {
    return new Visitor(live, scopes, exchange.header("User-Agent").split("[/ ]", 2)[0]);
  }

  private void tool(Tool<?, ?> tool, Exchange exchange, Set<Scope> scopes) throws IOException {
    Gate.require(scopes, Routes.scope(tool));
    if (Routes.scope(tool) == Scope.READ) {
      exchange.allow("GET", "POST");
    } else {
      exchange.allow("POST");
    }
    Map<String, Object> values = exchange.parameters();
    Visitor visitor = visitor(exchange, scopes);
    Supplier<Record> answer =
        () ->
            visitor
                .run(tool, values, context -> Outcome.of(tool, values, Caller.AGENT, context))
                .result();
    if (exchange.header(Rests.HEADER).isEmpty()) {
      exchange.send(200, answer.get());
    } else {
      Cuts cuts = new Cuts();
      exchange.send(200, Rests.beside(Json.fields(cuts.during(answer)), cuts));
    }
  }

  private void mcp(Exchange exchange, Set<Scope> scopes) throws IOException {
    Gate.require(scopes, Scope.READ);
    exchange.allow("POST");
    String body = exchange.body();
    String version = exchange.header("MCP-Protocol-Version");
    if (!version.isEmpty() && !agents.versions().contains(version)) {
      throw new Refusal(
          400, "This server speaks MCP " + String.join(", ", agents.versions()) + ".");
    }
    Optional<String> answer = agents.handle(body, visitor(exchange, scopes));
    exchange.send(answer.isPresent() ? 200 : 202, Exchange.JSON, answer.orElse(""));
  }

  private void events(Exchange exchange, Set<Scope> scopes) throws IOException {
    Gate.require(scopes, Scope.WRITE);
    exchange.allow("POST");
    exchange.send(200, events.add(Exchange.json(exchange.body())));
  }

  /** Needs no token, so it tells nothing of the workspace. A stale graph is still in service. */
  private void health(Exchange exchange, Set<Scope> scopes) throws IOException {
    exchange.allow("GET");
    Live.Health health = live.health();
    exchange.send(
        200,
        Map.of(
            "status",
            health.failure() == null ? "ok" : "stale",
            "age_seconds",
            health.ageSeconds()));
  }

  private void about(Exchange exchange, Set<Scope> scopes) throws IOException {
    exchange.send(
        200,
        new About(
            String.valueOf(live.context().workspace().getFileName()),
            Installation.version(),
            List.copyOf(scopes),
            Views.hasModel(live.context()),
            new QueryTool().isOffered(live.context()),
            live.health()));
  }

  /** One at a time, since each is a copy on disk. */
  private synchronized void index(Exchange exchange) throws IOException {
    Path copy =
        live.context()
            .indexed()
            .cacheFile()
            .resolveSibling("shared-" + ProcessHandle.current().pid() + ".db");
    try {
      SharedIndex.write(live.context(), copy);
      try (InputStream in = Files.newInputStream(copy)) {
        exchange.send(200, "application/vnd.sqlite3", Files.size(copy), in);
      }
    } finally {
      Files.deleteIfExists(copy);
    }
  }
}
