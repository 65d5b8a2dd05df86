package grainline.app.trust;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.agent.eval.run.Attempt;
import grainline.agent.eval.run.RunFolder;
import grainline.agent.loop.Transcript;
import grainline.app.cli.Run;
import grainline.compiler.config.Remembered;
import grainline.sources.querylog.LoggedQuery;
import grainline.sources.querylog.QueryLog;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a release stored and nobody can derive again must mean the same to every later one. */
class StoredFormatsTest {
  private static Sample sample;

  @BeforeAll
  static void unpack(@TempDir Path root) throws IOException {
    sample = Sample.at(root);
  }

  @Test
  void history() {
    assertThat(sample.run("describe", "orders"))
        .contains(
            "main.orders",
            "2026-01-02T03:04:00Z succeeded load_orders",
            "Profile (2 rows at 2026-12-25 15:49 UTC",
            "unique; 1 to 2",
            "10, 20");
    assertThat(Run.in(sample.root(), "joins", "orders", "items").out())
        .contains("2 rows of orders become 3", "measured 2026-12-25");
    assertThat(sample.run("themes", "--snapshots"))
        .contains("1 (first)  2026-12-25T15:49:35Z  1 theme at resolution 1 on main@058bd3b9")
        .doesNotContain("snapshot 2");
  }

  @Test
  void aFindingIsWholeAndNotStale() {
    assertThat(sample.run("findings", "list", "--json"))
        .contains(
            "\"id\":\"cents\"",
            "\"subject\":\"table:orders#total\"",
            "\"title\":\"Totals are in cents\"",
            "\"body\":\"Divide by 100.\"",
            "\"author\":\"analyst\"",
            "\"time\":\"2026-12-25T15:49:36Z\"",
            "\"stale\":false");
  }

  @Test
  void generatedTextAndCorrections() {
    assertThat(sample.run("describe", "revenue")).contains("(generated)  The sum of all orders.");
    assertThat(sample.run("describe", "board")).contains("(corrected)  What the board sees.");
  }

  @Test
  void aBaselineStillExcusesItsFinding() {
    assertThat(sample.run("sql", "--all")).contains("No new findings", "1 in the baseline");
  }

  @Test
  void anAcceptedChangeIsStillAccepted(@TempDir Path root) throws Exception {
    String accepted = Files.readString(sample.root().resolve("revenue.sql"));
    Sample changed =
        Sample.at(root).write("revenue.sql", accepted.replace(" where total > 10", ""));
    assertThat(changed.commit().write("revenue.sql", accepted).run("check"))
        .contains("accepted Samples are left out");
  }

  @Test
  void anAcceptedChangeIsComparedAgainFromItsCommits(@TempDir Path root) throws Exception {
    Sample changed = Sample.at(root);
    String accepted = Files.readString(root.resolve("revenue.sql"));
    String entry = Files.readString(root.resolve("grainline-accepted.yml"));
    String base =
        changed
            .write("grainline-accepted.yml", "")
            .write("revenue.sql", accepted.replace(" where total > 10", ""))
            .commit()
            .head();
    changed
        .write(
            "grainline-accepted.yml",
            entry.replaceFirst("058bd3b9\\w+", base).replace("now requires", "had other words for"))
        .write("revenue.sql", accepted)
        .commit();
    assertThat(changed.write("revenue.sql", accepted.replace("> 10", "> 20")).findings(base))
        .doesNotContain("Samples are left out");
    assertThat(
            changed
                .write("revenue.sql", accepted.replace("total > 10", "(10 < total)"))
                .findings(base))
        .contains("accepted Samples are left out");
  }

  @Test
  void aFindingIsHeldToItsCommit(@TempDir Path root) throws Exception {
    Sample later = Sample.at(root).commit();
    String finding = Files.readString(root.resolve("grainline-findings/cents.md"));
    later.write(
        "grainline-findings/cents.md",
        finding
            .replace("058bd3b9", later.head().substring(0, 8))
            .replace("table:orders#total", "view:revenue"));
    String sql = Files.readString(root.resolve("revenue.sql"));
    Files.writeString(root.resolve("revenue.sql"), sql.replace("> 10", "> 20"));
    assertThat(later.run("findings", "list", "--json")).contains("\"stale\":true");
    Files.writeString(root.resolve("revenue.sql"), "-- Reworded.\n" + sql);
    assertThat(later.run("findings", "list", "--json")).contains("\"stale\":false");
  }

  @Test
  void optionsQueriesAndAttempts() throws IOException {
    assertThat(Remembered.read(sample.state("options.properties")).values())
        .isEqualTo(Map.of("vars", "{region: north}"));
    String query = "select sku from items where order_id = 0";
    assertThat(QueryLog.parse(Files.readString(sample.state("query-log.json"))))
        .containsExactly(
            new LoggedQuery(query, Dialect.DUCKDB, 1, List.of("analyst"), "history.csv"));
    Attempt.Slot slot = new Attempt.Slot("refunds", "graph", 1);
    assertThat(new RunFolder(sample.state("evals")).read(slot))
        .contains(
            new Attempt(
                slot,
                "3f2a",
                "small-model",
                "What is revenue?",
                Attempt.Ending.ANSWERED,
                "30",
                List.of("30"),
                Map.of("revenue.sql", "select 30"),
                List.of(new Transcript.Step("describe", "{}", "one row", false, 12)),
                140L,
                1.5,
                true));
  }
}
