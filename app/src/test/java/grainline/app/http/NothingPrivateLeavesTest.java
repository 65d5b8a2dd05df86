package grainline.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.agent.Agents;
import grainline.app.cli.Run;
import grainline.app.http.Planted.Kind;
import grainline.app.page.Site;
import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.export.ExportTool;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command, export, tool and route on {@link Planted}, and looks for its values. */
class NothingPrivateLeavesTest {
  private static final Set<Kind> PERSON =
      EnumSet.of(Kind.PLACE, Kind.UNTRACKED, Kind.PERSONAL, Kind.ROW);
  private static final Set<Kind> AGENT = EnumSet.of(Kind.PLACE, Kind.UNTRACKED, Kind.ROW);
  private static final Set<Kind> SERVED = EnumSet.of(Kind.ROW);
  private static final Set<Kind> PUBLISHED = EnumSet.noneOf(Kind.class);

  private static final List<String> MODELS =
      List.of(
          "buyers",
          "sales",
          "odd",
          "alerts",
          "asked",
          "fragment",
          "broken",
          "hooked",
          "far",
          "kitted",
          "wip");
  private static final List<String> NAMES =
      Stream.concat(
              MODELS.stream(),
              Stream.of(
                  "raw.people",
                  "raw.orders",
                  "staff",
                  "board",
                  "sold",
                  "docs/guide.md",
                  "docs/linked.md",
                  "notes/plans.md",
                  "load",
                  "orders.state",
                  "buyers.contact"))
          .toList();
  private static final List<String> FILES =
      List.of(
          "profiles.yml",
          "profiles.yml.bak",
          ".env",
          "service-account.json",
          "settings.sql",
          "docs/linked.md",
          "docs/login.md",
          "shelf/plans.md",
          "notes/plans.md",
          "scratch.py",
          "models/wip.sql",
          "models/wip.yml",
          "models/sales.sql",
          "seeds/staff.csv",
          "dbt_packages/kit/models/kitted.sql",
          "dbt_packages/kit/models/kit.yml",
          "target/manifest.json",
          ".grainline/options.properties");

  private static final List<Tool<?, ?>> TOOLS =
      Agents.withTools().stream()
          .<Tool<?, ?>>map(tool -> tool instanceof ExportTool ? new ExportTool(new Site()) : tool)
          .toList();

  @TempDir static Path parent;
  private static Planted planted;
  private static Served served;
  private final Set<String> leaks = new TreeSet<>();

  @BeforeAll
  static void plant() throws IOException, SQLException {
    planted = new Planted(parent);
    Run index = run("", "index", "--warehouse", "dbt", "--vars", Planted.VARS);
    assertThat(index.status()).as(index.err()).isZero();
    // A snapshot of themes outlives the documents that it names.
    run("", "themes", "--min-size", "1");
    served =
        new Served(
            new Context(planted.folder, planted.environment::get, Progress.SILENT), TOOLS, "", 0);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @AfterEach
  void nothingLeakedOrWasStored() throws IOException {
    Planted.read(planted.folder.resolve(".grainline"))
        .forEach(
            (file, text) ->
                look(
                    "stored in " + file.getFileName(),
                    text,
                    file.endsWith("options.properties") ? EnumSet.of(Kind.VAR) : AGENT));
    look("the server's log", served.log.toString(StandardCharsets.UTF_8), SERVED);
    assertThat(leaks).isEmpty();
  }

  private void look(String where, String text, Set<Kind> allowed) {
    for (Kind kind : EnumSet.complementOf(EnumSet.copyOf(allowed))) {
      kind.in(text).forEach(value -> leaks.add(value + " " + where));
    }
  }

  private static Run run(String input, String... words) {
    return Run.of(TOOLS, planted.folder, planted.environment, input, words);
  }

  @Test
  void commands() {
    String out = parent.resolve("out").toString();
    List<String> lines =
        new ArrayList<>(
            List.of(
                "index",
                "status",
                "status --connect",
                "search planted --limit 0",
                "search hook",
                "lineage alerts.told",
                "impact buyers",
                "sql --all --notes",
                "sql models/sales.sql",
                "check",
                "check --base HEAD~1",
                "check --format markdown",
                "check --format sarif",
                "check --measure",
                "rename alerts.told said",
                "rename buyers customers",
                "fix",
                "fix absent_value unique_test descriptions --notes",
                "joins raw.orders raw.people",
                "metric sold",
                "metric sold --sql",
                "root-cause alerts --ticket",
                "findings list",
                "datahub export --out " + out + ".json",
                "outline",
                "themes",
                "coverage raw.orders.code",
                "domains",
                "cypher --schema",
                "query from(raw.people)",
                "profile --force",
                "validate",
                "load",
                "add",
                "pull looker http://127.0.0.1:1",
                "ask sales --show-context",
                "investigate sales --show-context",
                "enrich --show-context",
                "examples sales",
                "eval validate",
                "hook git",
                "setup claude",
                "completion"));
    for (String model : MODELS) {
      lines.addAll(List.of("describe " + model + " --sql", "render " + model));
    }
    Set<String> tried = new TreeSet<>(List.of("export", "mcp", "serve", "demo"));
    StringBuilder all = new StringBuilder();
    for (String line : lines) {
      tried.add(line.split(" ", 2)[0]);
      for (String form : List.of(line, line + " --json")) {
        Run run = run("", form.split(" ", -1));
        assertThat(run.status()).as(form + ": " + run.err()).isLessThan(3);
        look("in `" + line + "`", run.out() + run.err(), PERSON);
        all.append(run.out());
      }
    }
    List<String> commands =
        Pattern.compile("(?m)^  ([a-z-]+)  ")
            .matcher(run("", "--help").out().replaceFirst("(?s).*Commands:", ""))
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(tried)
        .as("the other tests run export, mcp and serve; demo reads no workspace")
        .containsExactlyInAnyOrderElementsOf(commands);
    assertThat(all)
        .as("the owner sees their own files and rows")
        .contains("zqumodelxj", "zqmplainxj", "zqrstatexj", "__private_env_ALERT_URL__")
        .as("a failed run keeps its kind and its names")
        .contains("invalid input syntax for type integer", "Key (alias)=… already exists");
  }

  @Test
  void exports() throws IOException {
    for (ExportTool.Format format : ExportTool.Format.values()) {
      // Neo4j needs a server, and gets the same projection as GraphML.
      if (format != ExportTool.Format.NEO4J) {
        Path target = parent.resolve("export-" + Json.label(format));
        Run run = run("", "export", Json.label(format), target.toString());
        assertThat(run.status()).as(run.err()).isZero();
        String all = String.join("\n", Planted.read(target).values());
        look("in export " + format, all, PUBLISHED);
        assertThat(all.contains("buyers")).as(format + " holds the project").isTrue();
      }
    }
  }

  /** The arguments with which each tool and view is called, by its command. */
  private static Map<String, List<Map<String, Object>>> calls() {
    Map<String, List<Map<String, Object>>> calls = new LinkedHashMap<>();
    for (String tool :
        List.of(
            "describe",
            "lineage",
            "impact",
            "map",
            "columns",
            "profiles",
            "render",
            "dependents",
            "compiled")) {
      calls.put(tool, each("name", NAMES));
    }
    for (String tool : List.of("status", "assets", "saved-findings", "usage", "domains")) {
      calls.put(tool, List.of(Map.of()));
    }
    calls
        .get("describe")
        .addAll(
            MODELS.stream()
                .map(name -> Map.<String, Object>of("name", name, "sql", true))
                .toList());
    calls.get("render").add(Map.of("name", "alerts", "at", "HEAD"));
    calls.get("impact").add(Map.of("name", "buyers.id", "change", "drop"));
    calls.put("search", each("query", List.of("planted", "buyers", "hook", "Draft", "load")));
    calls.get("search").add(Map.of("query", "planted", "type", "line", "limit", 0));
    calls.put("source", each("file", FILES));
    calls.put(
        "outline",
        each("uri", List.of("", "doc:/", "file:", "code:", "notes", "scratch.py", "dbt_packages")));
    calls.put("sql", each("file", Stream.concat(FILES.stream(), MODELS.stream()).toList()));
    calls.get("sql").add(Map.of("all", true, "notes", true));
    calls
        .get("sql")
        .add(Map.of("sql", "select " + Planted.PRINTED + " + nope from {{ ref('sales') }}"));
    calls.put("check", new ArrayList<>(List.of(Map.of(), Map.of("base", "HEAD~1"))));
    edits().forEach(edit -> calls.get("check").add(proposal(edit)));
    calls.put("change", each("base", List.of("HEAD", "HEAD~1")));
    calls.put("measure", each("base", List.of("HEAD", "HEAD~1")));
    calls.get("change").add(Map.of("commit", "HEAD"));
    calls.put("trace", each("name", List.of("buyers.id", "buyers.who", "sales.state", "sales.n")));
    calls.put(
        "links", each("name", Stream.concat(FILES.stream(), Stream.of("docs/guide.md")).toList()));
    calls.put("timeline", each("name", List.of("alerts")));
    calls.put(
        "root-cause", List.of(Map.of("name", "alerts", "ticket", true), Map.of("name", "sales")));
    calls.put("metric", List.of(Map.of("name", "sold"), Map.of("name", "sold", "sql", true)));
    calls.put("joins", List.of(Map.of("from", "raw.orders", "to", "raw.people")));
    calls.put("themes", List.of(Map.of("min_size", 1), Map.of("since", "1", "min_size", 1)));
    calls.put(
        "coverage",
        each("column", List.of("raw.orders.code", "raw.people.contact", "raw.people.alias")));
    calls.put(
        "query",
        each(
            "sql",
            List.of(
                "from raw.people",
                "select p from raw.people p",
                "select who.mail, copies[1], upper(note), doc ->> 'by' from marts.buyers",
                "select contact::int from raw.people")));
    calls.put("findings", List.of(Map.of("name", "sales", "id", "planted", "title", "Seen")));
    calls.put("ask", each("question", List.of("sales")));
    calls.put("cypher", List.of(Map.of("schema", true)));
    return calls;
  }

  private static List<Map<String, Object>> each(String parameter, List<String> values) {
    return new ArrayList<>(
        values.stream().map(value -> Map.<String, Object>of(parameter, value)).toList());
  }

  /** Edits that try to make a value show, each as paths and contents in turn. */
  private static List<List<String>> edits() {
    String sales =
        "select state, count(*) as n from {{ source('raw', 'orders') }} where state <> %s group by 1";
    String model = "models/sales.sql";
    return List.of(
        List.of(model, sales.formatted(Planted.PRINTED + " || '{{ env_var('UNUSED') }}'")),
        List.of(
            model,
            "select 1 as x from {{ env_var('UNUSED') }}.{{ var('since') }}.{{ target.role }}"),
        List.of(
            model,
            "{{ config(alias=env_var('LOGIN'), schema=var('since')) }} select '{{ this }}' as state"),
        List.of(model, "select * from {{ ref(env_var('UNUSED')) }}"),
        List.of(model, "{{ exceptions.raise_compiler_error(env_var('UNUSED') ~ target) }}"),
        List.of(
            model,
            sales.formatted("'{{ env_var('UNUSED') }}{{ var('since') }}{{ target.role }}'"),
            "grainline.yml",
            "public: {env: [UNUSED], vars: [since], target: [role]}"),
        List.of(model, sales.formatted("'{{ target.schema }}'"), "grainline.yml", "target: other"),
        List.of(
            model,
            sales.formatted("'{{ this }}'"),
            "profiles.yml",
            "shop: {outputs: {prod: {type: duckdb, schema: \"{{ env_var('UNUSED') }}\"}}}"),
        List.of("dbt_project.yml", "name: shop\nprofile: shop\nmodel-paths: ['.']\n"),
        List.of(".env", "FILED=mine"),
        List.of(
            model,
            "{{ config(post_hook=\"delete from {{ env_var('UNUSED') }}.t\", unique_key=env_var('UNUSED')) }} select 1 as n"),
        List.of("dbt_packages/kit/models/kit.yml", ""),
        List.of("target/manifest.json", "{}"),
        List.of("profiles.yml", ""),
        List.of("dbt_packages/kit/models/kitted.sql", "select 1 as n"),
        List.of("models/buyers.sql", "select 1 as other"));
  }

  private static Map<String, Object> proposal(List<String> edit) {
    Map<String, Object> call = new HashMap<>(Map.of("base", "HEAD", "limit", 0));
    List<String> paths = new ArrayList<>();
    List<String> contents = new ArrayList<>();
    for (int i = 0; i < edit.size(); i += 2) {
      paths.add(edit.get(i));
      contents.add(edit.get(i + 1));
    }
    call.put("paths", paths);
    call.put("contents", contents);
    return call;
  }

  private static String message(Tool<?, ?> tool, Map<String, Object> arguments) {
    return Json.write(
        Map.of(
            "jsonrpc",
            "2.0",
            "id",
            1,
            "method",
            "tools/call",
            "params",
            Map.of("name", tool.offer().mcpName(), "arguments", withJson(arguments))));
  }

  @Test
  void routes() {
    Map<String, List<Map<String, Object>>> calls = calls();
    Set<String> tried = new TreeSet<>(List.of("/mcp"));
    StringBuilder all = new StringBuilder();
    for (Tool<?, ?> tool : new Routes(TOOLS).all()) {
      String command = tool.offer().command();
      assertThat(calls).containsKey(command);
      tried.add("/api/" + command);
      Set<Integer> statuses = new TreeSet<>();
      for (Map<String, Object> call : calls.get(command)) {
        Served.Reply reply = served.post("/api/" + command, Json.write(call));
        statuses.add(reply.status());
        String where = command + " " + call.toString().replace('\n', ' ');
        look("from /api/" + where, reply.body(), SERVED);
        all.append(reply.body());
        if (tool.offer().mcpName() != null && !call.containsKey("paths")) {
          look("from /mcp " + where, served.post("/mcp", message(tool, call)).body(), SERVED);
        }
      }
      // No model is set up, so `ask` can only refuse.
      assertThat(statuses)
          .as(command)
          .contains(command.equals("ask") ? 400 : 200)
          .doesNotContain(500);
    }
    for (String path : new Dispatcher(served.settings, TOOLS, served.live, System.err).paths()) {
      if (tried.add(path)) {
        Served.Reply reply =
            path.startsWith(RunEvents.PATH) ? served.post(path, Planted.EVENT) : served.get(path);
        assertThat(reply.status()).as(path).isEqualTo(200);
        look("from " + path, reply.body(), PUBLISHED);
      }
    }
    assertThat(all)
        .as("what git tracks is served, with its edits")
        .contains("All about planted", "__private_env_ALERT_URL__", "where state <>", "kitted");
  }

  @Test
  void toolsOfAnAgentOnThisMachine() {
    Map<String, List<Map<String, Object>>> calls = calls();
    try (Context context = new Context(planted.folder, planted.environment::get, Progress.SILENT)) {
      for (Tool<?, ?> tool : TOOLS) {
        if (tool.offer().mcpName() != null) {
          assertThat(calls).containsKey(tool.offer().command());
          for (Map<String, Object> call : calls.get(tool.offer().command())) {
            String answer;
            try {
              Outcome outcome = Outcome.of(tool, call, Caller.AGENT, context);
              answer = outcome.text(false) + Json.write(outcome.result());
            } catch (UsageException e) {
              answer = e.getMessage();
            }
            look(
                "from " + tool.offer().mcpName() + " " + call.toString().replace('\n', ' '),
                answer,
                AGENT);
          }
        }
      }
    }
  }

  @Test
  void aCallerGetsTheSameAnswerForARightGuessAndAWrongOne() {
    for (String test :
        List.of(
            "env_var('UNUSED') == 'GUESS'",
            "env_var('LOGIN').startswith('GUESS')",
            "'GUESS' in env_var('ALERT_URL')",
            "modules.re.match('GUESS', env_var('FILED'))",
            "{'GUESS': 1}.get(var('since'))",
            "var('kinds') | select('eq', 'GUESS') | list",
            "target.role[:9] == 'GUESS'")) {
      String right =
          Map.of(
                  "UNUSED",
                  "zqpunusedxj",
                  "LOGIN",
                  "zqploginxj",
                  "ALERT",
                  "zqphookxj",
                  "FILED",
                  "zqpfiledxj",
                  "since",
                  "zqvplainxj",
                  "kinds",
                  "zqvlistxj",
                  "role",
                  "zqprolexj")
              .entrySet()
              .stream()
              .filter(value -> test.contains(value.getKey()))
              .findFirst()
              .orElseThrow()
              .getValue();
      String wrong = right.replace("zq", "no");
      List<String> answers = new ArrayList<>();
      for (String guess : List.of(right, wrong)) {
        // The guess is spelled apart, so that it is not found where the caller's text is kept.
        String sql =
            "select {% if "
                + test.replace("GUESS", guess.charAt(0) + "' '" + guess.substring(1))
                + " %} 1 as yes {% else %} 2 as nay {% endif %}";
        String answer =
            served.post("/api/sql", Json.write(Map.of("sql", sql))).body()
                + served
                    .post("/api/check", Json.write(proposal(List.of("models/odd.sql", sql))))
                    .body();
        answers.add(
            answer
                .replace(guess.charAt(0) + "' '" + guess.substring(1), "GUESS")
                .replaceAll("\\p{XDigit}{8,}", ""));
      }
      assertThat(answers.getFirst())
          .as(test)
          .isEqualTo(answers.getLast())
          .contains("not told private");
    }
  }

  private static Map<String, Object> withJson(Map<String, ?> arguments) {
    Map<String, Object> all = new HashMap<>(arguments);
    all.put("json", true);
    return all;
  }
}
