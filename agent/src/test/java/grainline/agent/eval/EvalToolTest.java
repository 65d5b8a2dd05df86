package grainline.agent.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.agent.Scripted;
import grainline.agent.eval.report.Board;
import grainline.agent.eval.run.Separation;
import grainline.agent.eval.suite.SuiteReader;
import grainline.agent.eval.suite.Task;
import grainline.tools.Commits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvalToolTest {
  private static final String QUESTIONS =
      """
      project: .
      warehouse: shop.duckdb
      questions:
        - {id: total, question: How much was paid in all, sql: [select 0 + max(total) from paid, select sum(total) from paid]}
        - {id: ages, question: How old are they, decline: true}
      """;

  @TempDir Path folder;
  private Workbench bench;

  @BeforeEach
  void write() {
    bench = new Workbench(folder);
  }

  @Test
  void theLadderScoresEachRungAndLeavesOutOneThatIsNotWhole() {
    bench.shop.write("evals.yml", QUESTIONS);
    try (Scripted model = new Scripted()) {
      bench.shop.environment().putAll(model.environment("openai"));
      model.then(
          Scripted.sql("select count(*) from paid"),
          Scripted.say("DECLINE: no ages"),
          Scripted.sql("select sum(total) from paid"));
      Board stopped = bench.eval("ask", "arms", "1,2").board();
      assertThat(stopped.arms())
          .extracting(row -> row.arm() + " " + row.passed().value())
          .containsExactly("1-ddl 0.5");
      assertThat(stopped.leftOut()).containsExactly(new Board.Gap("2-docs", 1));

      int calls = model.calls();
      model.then(Scripted.say("DECLINE: no ages"));
      Board resumed = bench.eval("ask", "arms", "1,2").board();
      assertThat(model.calls()).isEqualTo(calls + 1);
      assertThat(resumed.arms().getLast().difference().value()).isEqualTo(0.5);

      model.always(body -> Scripted.say("RIGHT"));
      Board judged = bench.eval("ask", "arms", "1", "rescore", true, "judge", true).board();
      assertThat(judged.arms())
          .extracting(row -> row.passed().value() + " " + row.judged())
          .containsExactly("0.5 1.0");
      assertThatThrownBy(() -> bench.eval("ask", "model", "openai/other"))
          .hasMessageContaining("--run");
    }
  }

  @Test
  void aTemptingQueryMustGiveOtherRows() {
    bench.shop.write(
        "evals.yml",
        """
        project: .
        warehouse: shop.duckdb
        questions:
          - {id: same, question: How many were paid, sql: select count(*) from paid, tempting: select count(id) from paid}
          - {id: broken, question: How much was paid, sql: select sum(total) from paid, tempting: select sum(totl) from paid}
        """);
    assertThatThrownBy(() -> bench.eval("validate"))
        .hasMessageContaining("same: its tempting query gives the right rows")
        .hasMessageContaining("broken: its tempting query does not run");
  }

  @Test
  void aFactCountsOnlyWhereTheContextSaysItOfItsSubjectAndTheDdlDoesNot() {
    bench.shop.model(
        "zones",
        "select case region when 'north' then 'Uplands' end as zone from {{ ref('people') }}");
    bench.shop.write(
        "evals.yml",
        """
        project: .
        warehouse: shop.duckdb
        questions:
          - {id: filter, question: All orders by region, sql: select 1 from raw.orders, fact: {about: by_region, says: "status = 'paid'"}}
          - {id: formula, question: Total by region, sql: select 1 from paid, fact: {about: by_region.total, says: sum(total)}}
          - {id: code, question: People in the Uplands, sql: select 1 from people, fact: {about: people.region, says: "'north' is 'Uplands'"}}
          - {id: other-table, question: All people, sql: select 1 from people, fact: {about: people, says: "status = 'paid'"}}
          - {id: other-column, question: Regions, sql: select 1 from paid, fact: {about: by_region.region, says: sum(total)}}
          - {id: bare, question: Paid totals, sql: select 1 from paid, fact: {about: paid, says: customer_id}}
        """);
    assertThat(bench.eval("validate").separation())
        .isEqualTo(new Separation(6, 3, List.of("bare"), List.of("other-table", "other-column")));
  }

  @Test
  void aDiagnosisNeedsAFaultThatShowsInTheData() {
    bench.shop.write(
        "evals.yml",
        """
        warehouse: shop.duckdb
        tasks:
          - {id: real, kind: diagnosis, prompt: Too high, names: [paid], inject: [{file: models/paid.sql, old: "= 'paid'", new: is not null}]}
          - {id: idle, kind: diagnosis, prompt: Too high, names: [paid], inject: [{file: models/paid.sql, old: "= 'paid'", new: "in ('paid')"}]}
        """);
    assertThatThrownBy(() -> bench.eval("validate"))
        .hasMessageContaining("has 1 problem")
        .hasMessageContaining("idle: its fault changes no data");
  }

  @Test
  void aBatchTakesRoundsAndEachProvidersResults() throws IOException {
    bench
        .shop
        .write("evals.yml", QUESTIONS)
        .write(
            "one.jsonl",
            """
        {"custom_id": "total--5-repair--1-1", "response": {"body": {"choices": [{"message": {"content": "select nope from paid"}}]}}}
        {"custom_id": "ages--5-repair--1-1", "result": {"type": "succeeded", "message": {"content": [{"type": "text", "text": "DECLINE: none"}]}}}
        """)
        .write(
            "two.jsonl",
            "{\"custom_id\": \"total--5-repair--1-2\", \"reply\": \"select sum(total) from paid\"}");
    assertThat(
            bench
                .eval(
                    "ask",
                    "arms",
                    "5",
                    "answers",
                    "one.jsonl",
                    "prompts",
                    "next.jsonl",
                    "batch",
                    "anthropic")
                .board()
                .arms())
        .isEmpty();
    assertThat(Files.readAllLines(folder.resolve("next.jsonl")))
        .singleElement()
        .asString()
        .contains("total--5-repair--1-2", "nope", "max_tokens");
    assertThat(
            bench
                .eval("ask", "arms", "5", "answers", "two.jsonl")
                .board()
                .arms()
                .getFirst()
                .passed()
                .value())
        .isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "response": {"body": {"choices": [{"finish_reason": "length", "message": {"content": "select sum(total) from paid"}}]}} | "response": {"body": {"choices": [{"finish_reason": "stop", "message": {"content": null, "refusal": "No."}}]}}
      "result": {"message": {"stop_reason": "max_tokens", "content": [{"type": "text", "text": "select sum(total) from paid"}]}} | "result": {"message": {"stop_reason": "refusal", "content": []}}
      """)
  void aBatchAsksAgainForWhatWasCutOffAndNotForWhatWasRefused(String cut, String refused)
      throws IOException {
    bench
        .shop
        .write("evals.yml", QUESTIONS)
        .write(
            "one.jsonl",
            "{\"custom_id\": \"total--5-repair--1-1\", "
                + cut
                + "}\n{\"custom_id\": \"ages--5-repair--1-1\", "
                + refused
                + "}")
        .write(
            "two.jsonl",
            "{\"custom_id\": \"total--5-repair--1-1\", \"reply\": \"select sum(total) from paid\"}");
    bench.eval(
        "ask", "arms", "5", "answers", "one.jsonl", "prompts", "next.jsonl", "batch", "anthropic");
    assertThat(Files.readAllLines(folder.resolve("next.jsonl")))
        .singleElement()
        .asString()
        .contains("total--5-repair--1-1", "\"max_tokens\":16000");
    // The question that should be declined was refused, which is not the same.
    Board board = bench.eval("ask", "arms", "5", "answers", "two.jsonl").board();
    assertThat(board.arms().getFirst().passed().value()).isEqualTo(0.5);
  }

  @Test
  void armsDifferInTheirToolsAndTheReportKeepsTextAsText() throws IOException {
    try (Scripted model = new Scripted()) {
      bench.shop.environment().putAll(model.environment("anthropic"));
      model.then(
          Scripted.call("impact", "name", "paid.total"),
          Scripted.say("<script>x</script>"),
          Scripted.call("grep", "pattern", "total"),
          Scripted.say("ANSWER: by_region"));
      model.then(
          Scripted.call("impact", "name", "paid.total"),
          Scripted.say("ANSWER: by_region"),
          Scripted.call("read", "path", "models/by_region.sql"),
          Scripted.say("ANSWER: by_region"));
      Board board =
          bench.eval("agent", "only", "who", "arms", "files,grainline", "tries", 2).board();
      assertThat(board.arms())
          .extracting(row -> List.of(row.once(), row.always(), row.adoption()))
          .containsExactly(List.of(1, 0, 0.0), List.of(1, 1, 0.5));
      assertThat(Files.readString(Path.of(board.report())))
          .contains(
              "href='#who--files--1'",
              "id='who--files--1'",
              "There is no tool",
              "models/paid.sql:1:",
              "&lt;script&gt;")
          .doesNotContain("<script>");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aCommandThatDoesNothingScoresZeroAndOneThatHangsIsTimedOut() {
    Board idle =
        bench
            .eval(
                "agent",
                "agent",
                "true",
                "arms",
                "files",
                "run",
                folder.resolve(".grainline/idle").toString())
            .board();
    assertThat(idle.attempts())
        .hasSize(5)
        .noneMatch(each -> each.verdict().passed() || each.verdict().completeness() > 0);
    String command =
        "if grep -q Count; then echo 'select count(*) from {{ ref(\"paid\") }}' > models/counted.sql; else sleep 600; fi";
    Board board =
        bench
            .eval("agent", "agent", command, "arms", "files", "only", "add,who", "timeout", 2)
            .board();
    assertThat(Workbench.reasons(board))
        .isEqualTo(Map.of("add--files--1", "", "who--files--1", "timed out"));
    assertThat(folder.resolve("models/counted.sql")).doesNotExist();
  }

  @Test
  void badCasesAreNamedBeforeAnyModelIsCalled() {
    try (Scripted model = new Scripted()) {
      bench.shop.environment().putAll(model.environment("openai"));
      bench.shop.write(
          "evals.yml",
          Workbench.SUITE.replace("prompt: \"Count.\"", "promt: x").replace("id: sum", "id: who"));
      assertThatThrownBy(() -> bench.eval("agent"))
          .hasMessageContainingAll("line 7: 'promt'", "'who' is used twice");
      bench.shop.write(
          "evals.yml",
          Workbench.SUITE
              .replace("sum(total) from paid", "nope from paid")
              .replace("count(*) from paid", "* from range(100001)")
              .replace("new: \"\"", "new: \" where status <> 'void'\""));
      assertThatThrownBy(() -> bench.eval("agent"))
          .hasMessageContainingAll(
              "sum: ", "add: the query returns over 100,000", "fix: its fault changes no data");
      bench
          .shop
          .write(
              "evals.yml",
              QUESTIONS.replace("0 + max(total) from paid", "id from paid where false"))
          .write("examples.yaml", "[{question: 'How old were they?', sql: select 1}]");
      assertThatThrownBy(() -> bench.eval("ask"))
          .hasMessageContainingAll("total: its query returns nothing", "ages: too near");
      assertThat(model.calls()).isZero();
    }
  }

  @Test
  void minedCasesAreSound() throws Exception {
    Commits.add(
        folder,
        Map.of(
            "models/people.sql",
            "select id as customer_id, 'x' as region from {{ source('raw', 'customers') }}"),
        Instant.EPOCH);
    bench.shop.model(
        "people", "select id as customer_id, region from {{ source('raw', 'customers') }}");
    try (org.eclipse.jgit.api.Git git = org.eclipse.jgit.api.Git.open(folder.toFile())) {
      git.commit()
          .setAll(true)
          .setSign(false)
          .setAuthor("Test", "test@example.com")
          .setCommitter("Test", "test@example.com")
          .setMessage("Fix the regions of buyers")
          .call();
    }
    bench.eval("mine", "warehouse", "shop.duckdb", "count", 2, "out", "mined.yml");
    List<Task> mined = SuiteReader.read(folder.resolve("mined.yml")).tasks();
    assertThat(mined)
        .filteredOn(task -> task.id().startsWith("readers"))
        .extracting(Task::names)
        .containsOnly(List.of("best", "by_region"));
    assertThat(mined.getLast().names()).containsExactly("people");
    assertThat(bench.eval("validate", "suite", "mined.yml").notes())
        .singleElement()
        .asString()
        .endsWith("tasks are sound.");
    assertThatThrownBy(() -> bench.eval("mine")).hasMessageContaining("there already");
  }

  @Test
  void retrievalCountsWhatEachSideIsShown() {
    EvalTool.Result found = bench.eval("retrieval", "suite", "evals.yml");
    assertThat(List.of(found.graph().recall(), found.grep().recall())).containsOnly(1.0);
    assertThat(found.grep().tokens())
        .isGreaterThan(grainline.agent.model.Tokens.count(Workbench.BY_REGION));
    bench.shop.write(
        "evals.yml", Workbench.SUITE.replace("names: [by_region]", "names: [by_region, people]"));
    assertThat(bench.eval("retrieval", "suite", "evals.yml").cases().getFirst().missed())
        .containsExactly("people");
  }

  @Test
  void publicSetsBecomeWorkspaces() {
    bench
        .shop
        .write("a/ACME_Insurance/data/Pet.csv", "id\n1\n2\n")
        .write(
            "a/ACME_Insurance/investigation/acme-benchmark.ttl",
            """
        dwt:one
          a QandA:Inquiry ; QandA:expects dwt:query-1 , dwt:query-2 ; QandA:prompt "How many \\"pets\\"?" .
        dwt:query-1
          a dwt:SparqlQuery ; QandA:queryText "ask {}" .
        dwt:query-2
          a dwt:SqlQuery ; QandA:queryText "select count(*)\\nfrom pet" .
        """)
        .write(
            "d/zoo/zoo.sql",
            "create table public.pet (id serial, name text); insert into public.pet values (1, 'Rex');")
        .write("d/zoo/zoo.json", "{}");
    for (String file :
        List.of(
            "questions_gen_postgres",
            "instruct_basic_postgres",
            "instruct_advanced_postgres",
            "idk")) {
      bench.shop.write(
          "q/data/" + file + ".csv",
          "question,query,db_name\nWho?,\"select {id, name} from pet;select no\","
              + (file.startsWith("inst") ? "other" : "zoo"));
    }
    bench.eval("import", "from", "a", "out", "acme");
    assertThat(SuiteReader.read(folder.resolve("acme/evals.yml")).questions())
        .extracting(each -> each.question() + each.sql())
        .containsExactly("How many \"pets\"?[select count(*)\nfrom pet]");
    bench.eval("import", "from", List.of("q", "d/zoo"), "out", "zoo");
    assertThat(SuiteReader.read(folder.resolve("zoo/evals.yml")).questions())
        .extracting(each -> each.sql())
        .containsExactly(List.of("select id from pet", "select name from pet"), List.of());
  }
}
