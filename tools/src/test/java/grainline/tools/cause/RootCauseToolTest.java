package grainline.tools.cause;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import grainline.compiler.Progress;
import grainline.core.Owner;
import grainline.core.UsageException;
import grainline.io.http.StandIn;
import grainline.tools.Commits;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Tool;
import grainline.tools.index.IndexTool;
import grainline.tools.warehouse.ProfileTool;
import grainline.warehouse.history.History;
import grainline.warehouse.history.Run;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.cause.Diagnosis;
import grainline.workspace.cause.Narrowing;
import grainline.workspace.findings.Earlier;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.UpstreamClosure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RootCauseToolTest {
  private static final String SALES =
      "select o.id, o.total, o.note, a.city from {{ source('raw', 'orders') }} o left join {{ source('raw', 'addresses') }} a on a.customer = o.customer and a.current";
  private static final String PROPERTIES =
      """
      sources:
        - {name: raw, schema: main, tables: [{name: orders, columns: [{name: id, data_tests: [unique, not_null]}]}, {name: addresses}]}
      groups: [{name: sales, owner: {name: Sales Data, email: sales@example.com}}]
      models:
        - {name: sales, config: {group: sales}, columns: [{name: id, data_tests: [unique]}]}
      exposures: [{name: board, type: dashboard, owner: {name: Finance}, depends_on: ["ref('revenue')"]}]
      """;
  private final Instant start = Instant.now().minus(Duration.ofDays(30));
  private final Map<String, String> environment = new HashMap<>();
  @TempDir Path root;

  @BeforeEach
  void project() throws Exception {
    Commits.add(
        root,
        Map.of(
            "dbt_project.yml",
            "name: shop\nprofile: shop\n",
            ".gitignore",
            "*.duckdb\n",
            "models/all.yml",
            PROPERTIES,
            "models/sales.sql",
            SALES,
            "profiles.yml",
            "shop: {target: dev, outputs: {dev: {type: duckdb, path: shop.duckdb}}}",
            "models/revenue.sql",
            "select city, sum(total) as revenue from {{ ref('sales') }} group by 1"),
        start);
  }

  private String commit(String sales, int day) throws Exception {
    return Commits.add(root, Map.of("models/sales.sql", sales), start.plus(Duration.ofDays(day)));
  }

  private <Q extends Record, R extends Record> R run(Tool<Q, R> tool, Map<String, ?> options) {
    try (Context context = new Context(root, environment::get, Progress.SILENT)) {
      return tool.run(Requests.bind(tool.requestType(), options, Caller.PERSON), context);
    }
  }

  private Diagnosis ask(Object... options) {
    Map<String, Object> all = new HashMap<>(Map.of("name", "board"));
    for (int i = 0; i < options.length; i += 2) {
      all.put((String) options[i], options[i + 1]);
    }
    return run(new RootCauseTool(), all);
  }

  private List<String> causes(Object... options) {
    return ask(options).candidates().stream()
        .filter(candidate -> !candidate.kind().equals("standing"))
        .filter(candidate -> !candidate.kind().equals("created"))
        .map(Diagnosis.Candidate::commit)
        .toList();
  }

  @Test
  void aConfirmedLossOfRowsDoesNotExplainADoubling() throws Exception {
    load(100, "");
    commit(SALES + " where o.id < 50", 1);
    load(100, "");
    Diagnosis.Candidate doubled =
        ask("symptom", "doubled", "confirm", true).candidates().getFirst();
    assertThat(doubled.verdict()).isEqualTo(Diagnosis.Verdict.CONFIRMED);
    assertThat(doubled.confidence()).isLessThan(0.5);
    assertThat(ask("symptom", "low", "confirm", true).candidates().getFirst().confidence())
        .isGreaterThan(0.9);
  }

  /** Loads so many orders, builds the models as they are now, and profiles them. */
  private void load(int orders, String more) throws Exception {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + root.resolve("shop.duckdb"));
        Statement database = connection.createStatement()) {
      database.execute(
          "create or replace table orders as select i as id, i % 10 as customer, 5 as total, 'n' as note from range("
              + orders
              + ") t(i)");
      database.execute(
          "create or replace table addresses as select i % 10 as customer, 'c' || i % 2 as city, i < 10 as current from range(14) t(i);"
              + more);
      for (String model : List.of("sales", "revenue")) {
        database.execute(
            "create or replace table "
                + model
                + " as "
                + Files.readString(root.resolve("models/" + model + ".sql"))
                    .replaceAll("\\{\\{ (?:ref\\(|source\\('raw', )'(\\w+)'\\) }}", "$1"));
      }
    }
    run(
        new IndexTool(),
        Map.of("warehouse", root.resolve("shop.duckdb").toString(), "no_profile", true));
    run(new ProfileTool(), Map.of("force", true));
  }

  @Test
  void aJoinThatBeganToRepeatRowsIsConfirmed() throws Exception {
    load(100, "");
    String fault = commit(SALES.replace(" and a.current", ""), 29);
    load(100, "");
    Diagnosis.Candidate cause = ask("confirm", true, "symptom", "doubled").candidates().getFirst();
    assertThat(cause.commit()).isEqualTo(fault);
    assertThat(cause.owners()).extracting(Owner::name).containsExactly("Sales Data");
    assertThat(cause.evidence())
        .anyMatch(place -> place.text().contains("(+40%). 40 are repeats and not new"));
    assertThat(cause.verdict()).isEqualTo(Diagnosis.Verdict.CONFIRMED);
  }

  @Test
  void newRowsAreToldFromRepeatedOnes() throws Exception {
    load(100, "");
    load(140, "");
    assertThat(ask().candidates().getFirst().summary())
        .startsWith("raw.orders went from 100 to 140 rows (+40%). They are new rows");
    load(140, "update addresses set current = true");
    assertThat(ask("symptom", "doubled").candidates().getFirst().summary())
        .contains("sales went from 140 to 196 rows", "repeats and not new");
  }

  @Test
  void anEditThatChangesNoRowOfTodaysDataIsRuledOut() throws Exception {
    commit(SALES + " where o.total > 0", 1);
    load(100, "");

    assertThat(ask("confirm", true).candidates())
        .filteredOn(candidate -> candidate.verdict() != null)
        .extracting(Diagnosis.Candidate::verdict)
        .containsExactly(Diagnosis.Verdict.RULED_OUT);
  }

  @Test
  void whatIsEquivalentUnusedOrUndoneIsNoCandidate() throws Exception {
    commit("-- tidy\n" + SALES, 1);
    commit(SALES.replace("o.note", "upper(o.note) as note"), 2);
    commit(SALES.replace("o.note", "upper(o.note) as note") + " where o.total > 9", 3);
    commit(SALES.replace("o.note", "UPPER(o.note) note"), 4);
    assertThat(causes()).isEmpty();
    Files.writeString(
        root.resolve("models/sales.sql"), SALES.replace("o.total", "o.total / 100 as total"));
    assertThat(ask().candidates().getFirst())
        .extracting(Diagnosis.Candidate::kind, Diagnosis.Candidate::commit)
        .containsExactly("definition_change", null);
  }

  @Test
  void lookmlIsComparedOnlyForWhatIsMadeFromIt() throws Exception {
    String file = "looker/shop.model.lkml";
    String view =
        "view: till { sql_table_name: sales ;; measure: takings { type: sum sql: ${TABLE}.total ;; } }";
    Commits.add(root, Map.of(file, view), start.plus(Duration.ofDays(1)));
    String edit =
        Commits.add(root, Map.of(file, view.replace("sum", "max")), start.plus(Duration.ofDays(2)));
    assertThat(causes("name", "till.takings")).containsExactly(edit);
    try (Context context = new Context(root, environment::get, Progress.SILENT)) {
      Narrowing narrowing =
          context.ask(
              index ->
                  new Narrowing(index, new UpstreamClosure(index, Lookup.node(index, "board"))));
      assertThat(narrowing.matters(file)).isFalse();
    }
  }

  @Test
  void theSymptomAndTheTimeDecideAmongEdits() throws Exception {
    String fewer = commit(SALES + " where o.total > 0", 10);
    String values =
        commit(SALES.replace("o.total", "o.total * 2 as total") + " where o.total > 0", 11);
    assertThat(causes("symptom", "dropped")).containsExactly(fewer, values);
    assertThat(causes("symptom", "doubled")).containsExactly(values, fewer);
    assertThat(causes("since", fewer)).containsExactly(values);
    assertThat(causes("since", "2d")).isEmpty();
    assertThatThrownBy(() -> ask("since", "soon")).isInstanceOf(UsageException.class);
  }

  private Run ran(String name, Run.Kind kind, String node, int day, Run.Status status) {
    return new Run(
        name + day,
        "airflow",
        kind,
        "",
        name,
        status,
        "",
        start.plus(Duration.ofDays(day)).toString(),
        "",
        List.of(new Run.Output(node, -1)),
        "runs.json");
  }

  @Test
  void failedAndLateRunsAreCandidatesAndAnEditHasItsRun() throws Exception {
    commit(SALES + " where o.total > 0", 4);
    List<Run> runs = new ArrayList<>();
    for (int day = 1; day <= 9; day++) {
      runs.add(ran("build", Run.Kind.LOAD, "model:shop.sales", 2 * day + 1, Run.Status.SUCCEEDED));
      runs.add(
          ran(
              "sync_orders",
              Run.Kind.LOAD,
              "source:shop.raw.orders",
              day + 10,
              day < 8 ? Run.Status.SUCCEEDED : Run.Status.FAILED));
      runs.add(
          ran(
              "sync_addresses",
              Run.Kind.LOAD,
              "source:shop.raw.addresses",
              day,
              Run.Status.SUCCEEDED));
    }
    try (History history = History.open(root.resolve(".grainline/history.db"))) {
      history.addRuns(runs);
    }
    assertThat(ask("symptom", "stale", "limit", 3).candidates())
        .extracting(Diagnosis.Candidate::summary, candidate -> candidate.run().key())
        .containsExactlyInAnyOrder(
            tuple("sync_orders, which loads raw.orders, failed 2 times in a row", "sync_orders18"),
            tuple(
                "sync_addresses, which loads raw.addresses about every 24 hours, has not run for 10 days",
                "sync_addresses9"),
            tuple("sales now requires total > 0", "build5"));
  }

  @Test
  void aPipelineThatStoppedAsAWholeIsACandidateForStaleData() {
    ask();
    try (History history = History.open(root.resolve(".grainline/history.db"))) {
      history.addRuns(
          Stream.of(1, 2, 3)
              .map(
                  day -> ran("build", Run.Kind.LOAD, "model:shop.sales", day, Run.Status.SUCCEEDED))
              .toList());
    }
    assertThat(ask("symptom", "stale").candidates().getFirst().summary())
        .startsWith("build, which loads sales about every 24 hours, has not run for")
        .endsWith("unless later runs were not saved");
    assertThat(causes()).isEmpty();
  }

  @Test
  void aTableWhoseDatesFellBehindIsACandidateForStaleData() throws Exception {
    load(
        100,
        "create or replace table orders as select *, date '2024-01-01' + id::int // 2 as placed_on from orders;"
            + "create or replace table addresses as select *, date '2024-04-01' as moved_on from addresses");
    Diagnosis.Candidate first = ask("symptom", "stale", "confirm", true).candidates().getFirst();
    assertThat(first.summary())
        .isEqualTo(
            "raw.orders has no placed_on after 2024-02-19, while raw.addresses goes on to 2024-04-01");
    assertThat(first.verdict()).isEqualTo(Diagnosis.Verdict.CONFIRMED);
  }

  @Test
  void withNoHistoryTheJoinThatCanRepeatRowsIsTheSuspect() {
    assertThat(ask("symptom", "high").candidates().getFirst())
        .satisfies(
            first -> {
              assertThat(first.kind()).isEqualTo("standing");
              assertThat(first.summary())
                  .contains("sales can repeat its rows in the join to addresses", "one row per id");
              assertThat(first.query()).contains("group by id");
            });
    assertThat(ask("symptom", "low").candidates())
        .extracting(Diagnosis.Candidate::kind)
        .containsOnly("created");
  }

  @Test
  void anInnerJoinThatHandlesNullIsTheSuspectForLostRows() throws Exception {
    Commits.add(
        root,
        Map.of(
            "models/sales.sql",
            SALES.replace("left join", "join").replace("a.city", "coalesce(a.city, '?') as city")),
        start);
    assertThat(ask("symptom", "low", "since", "1d").candidates().getFirst().summary())
        .isEqualTo(
            "sales loses the rows that have no match in addresses, and yet handles a NULL in city");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      with deduped as (select * from raw.orders) select id from deduped | sales removes no duplicates in deduped, though its name says so
      select o.id from raw.orders o full join raw.visits v on o.day = v.day | sales joins visits on a date alone, of which each side can have several rows
      select id from raw.orders where is_current union all select id from raw.orders | sales reads every version in orders here, and only the current ones elsewhere
      """)
  void whatTheSqlLacksIsTheSuspectForRepeatedRows(String sql, String summary) throws Exception {
    Commits.add(root, Map.of("models/sales.sql", sql), start);
    assertThat(ask("symptom", "high", "since", "1d").candidates())
        .extracting(Diagnosis.Candidate::summary)
        .contains(summary);
  }

  @Test
  void aSuspectInTheIncrementalRunAloneIsFound() throws Exception {
    String sales =
        "{{ config(materialized='incremental') }} "
            + SALES
            + " {% if is_incremental() %} where o.note = null {% endif %}";
    Commits.add(root, Map.of("models/sales.sql", sales), start);
    assertThat(ask("symptom", "low", "since", "1d").candidates().getFirst().summary())
        .startsWith("sales has a finding")
        .containsIgnoringCase("null");
  }

  @Test
  void itSaysWhenThereIsNoHistory() {
    assertThat(ask().notes()).anyMatch(note -> note.startsWith("There is no history to go on."));
  }

  @Test
  void aTicketIsFiledOnceAndOnlyWhenAsked() throws Exception {
    commit(SALES + " where o.note <> '@all <b>'", 1);
    try (StandIn github = new StandIn()) {
      List<String> filed = new ArrayList<>();
      github.on(
          "/repos/shop/data/issues",
          request -> {
            if (request.method().equals("POST")) {
              filed.add(request.body().replaceFirst("\\{", "{\"html_url\": \"the-issue\", "));
              return StandIn.Reply.json(filed.getLast());
            }
            return StandIn.Reply.json(filed.toString());
          });
      environment.putAll(Map.of("GITHUB_API_URL", github.url(), "GITHUB_TOKEN", "a-token"));
      assertThat(ask("ticket", true).ticket()).contains("To: Sales Data", "@&#8203;all \\<b\\>");
      assertThat(github.requests()).isEmpty();
      ask("file_issue", "shop/data");
      assertThat(ask("file_issue", "shop/data").issue()).isEqualTo("the-issue");
      assertThat(filed).hasSize(1);
    }
  }

  @Test
  void aSavedDiagnosisGoesStaleOnceTheFaultIsFixed() throws Exception {
    commit(SALES + " where o.total > 0", 1);
    ask("save", true);
    assertThat(ask().earlierFindings()).extracting(Earlier::stale).containsExactly(false);
    commit(SALES, 2);
    assertThat(ask().earlierFindings()).extracting(Earlier::stale).containsExactly(true);
  }
}
