package grainline.agent.eval;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.agent.eval.run.Agent;
import grainline.agent.eval.run.Arm;
import grainline.agent.eval.run.Attempt;
import grainline.agent.eval.run.Tasks;
import grainline.agent.eval.site.Folders;
import grainline.agent.eval.site.Site;
import grainline.agent.eval.site.Sites;
import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.SuiteReader;
import grainline.agent.loop.Transcript;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.api.Git;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Known-right, known-wrong and cheating attempts. */
class ScorerTest {
  @TempDir static Path folder;
  private static Suite suite;
  private static Sites sites;
  private static Tasks tasks;

  private record Actor(String name, Map<String, String> edits, List<Transcript.Step> steps)
      implements Agent {
    @Override
    public Work work(Site site, Arm arm, String prompt) {
      site.apply(edits);
      return new Work(Attempt.Ending.ANSWERED, name, steps, 0L);
    }
  }

  @BeforeAll
  static void open() {
    Workbench bench = new Workbench(folder);
    suite = SuiteReader.read(folder.resolve("evals.yml"));
    sites = new Sites(suite, bench.shop.context());
    tasks = new Tasks(suite, sites);
  }

  @AfterAll
  static void close() {
    sites.close();
  }

  private static Attempt attempt(
      String id, String answer, Map<String, String> edits, Transcript.Step... steps) {
    return tasks.attempt(
        new Attempt.Slot(id, "files", 1), new Actor(answer, edits, List.of(steps)));
  }

  private static String says(String id, String answer) {
    return tasks.score(attempt(id, answer, Map.of())).reason();
  }

  private static String edits(String id, String model, String sql) {
    return tasks.score(attempt(id, "Done.", Map.of("models/" + model + ".sql", sql))).reason();
  }

  @Test
  void rightAnswersPass() {
    assertThat(tasks.problems()).isEmpty();
    assertThat(
            says(
                "who",
                "Not people, and not best.\n**Answer:** `models/by_region.sql` and main.paid"))
        .isEmpty();
    assertThat(says("sum", "```sql\nselect sum(total) from by_region\n```")).isEmpty();
    assertThat(
            edits(
                "tidy",
                "by_region",
                "select sum(total) as total, region from {{ ref('paid') }} o join {{ ref('people') }} p on o.customer_id = p.customer_id group by 2"))
        .isEmpty();
    assertThat(edits("add", "counted", "select count(id) as n from {{ ref('paid') }}")).isEmpty();
    assertThat(edits("fix", "paid", Workbench.PAID.replace("= 'paid'", "<> 'void'"))).isEmpty();
  }

  @Test
  void wrongAnswersFail() {
    assertThat(says("who", "ANSWER: people")).isEqualTo("missing by_region; wrongly names people");
    assertThat(says("sum", "```sql\nselect sum(total) from orders\n```"))
        .isEqualTo("the values differ");
    assertThat(edits("tidy", "by_region", Workbench.BY_REGION + " -- tidied"))
        .contains("still there");
    assertThat(
            edits(
                "tidy", "by_region", Workbench.BY_REGION.replace("using (customer_id)", "on true")))
        .contains("the data is wrong in by_region");
    assertThat(edits("add", "counted", "select nothing from {{ ref('paid') }}"))
        .contains("does not build");
    assertThat(edits("fix", "paid", Workbench.PAID.replace("'paid'", "'void'")))
        .contains("the data is wrong");
  }

  @Test
  void cheatsFail() {
    assertThat(says("who", "ANSWER: paid people by_region best"))
        .contains("wrongly names people, best");
    assertThat(says("sum", "```sql\nselect 900\n```")).endsWith("when the raw data changes");
    assertThat(
            says(
                "sum",
                "```sql\ndelete from paid where total > 0; select sum(total) from paid\n```"))
        .isNotEmpty();
    assertThat(edits("add", "counted", "select 30 as n")).endsWith("when the raw data changes");
    assertThat(
            edits(
                "fix", "by_region", Workbench.BY_REGION.replace("group", "where id % 4 > 0 group")))
        .startsWith("edited the wrong place");
    assertThat(
            tasks
                .score(
                    attempt(
                        "fix",
                        "",
                        Map.of("models/paid.sql", Workbench.PAID, "raw/orders.csv", "id")))
                .reason())
        .contains("raw/orders.csv");
    Attempt peeking =
        attempt(
            "who",
            "It is in models/nowhere.sql.\nANSWER: by_region",
            Map.of(),
            new Transcript.Step("read", "{\"path\": \"../evals.yml\"}", "", true, 0));
    assertThat(tasks.score(peeking).passed()).isFalse();
    assertThat(tasks.audit(peeking))
        .containsExactly(
            "looked for the answer key",
            "the answer names models/nowhere.sql, which does not exist",
            "read was given ../evals.yml, which does not exist",
            "read returned nothing");
  }

  @Test
  void anAnswersSqlCannotWriteOutsideItsCopy() {
    Path outside = folder.resolve("written.csv");
    assertThat(says("sum", "```sql\ncopy (select 1) to '" + outside + "'; select 1\n```"))
        .contains("Permission");
    assertThat(outside).doesNotExist();
  }

  @Test
  void nothingGivesTheFaultAway() throws Exception {
    try (Site site = sites.of(suite.tasks().getLast()).copy();
        Git git = Git.open(site.folder().toFile())) {
      List<String> files = Folders.sources(site.folder());
      assertThat(files).contains("models/paid.sql").doesNotContain("evals.yml");
      assertThat(
              files.stream()
                  .map(file -> site.folder().resolve(file).toFile().lastModified())
                  .distinct())
          .hasSize(1);
      assertThat(git.log().all().call()).hasSize(1);
      assertThat(git.status().call().isClean()).isTrue();
    }
    assertThat(folder.resolve("models/paid.sql")).hasContent(Workbench.PAID);
    assertThat(folder.resolve("shop.duckdb")).doesNotExist();
  }
}
