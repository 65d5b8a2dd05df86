package grainline.app.trust;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.mcp.CallLog;
import grainline.compiler.Progress;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What {@code pull}, {@code datahub pull} and {@code serve} of the first release wrote must mean
 * the same to every later one. Never edit the files in {@code resources/stored-replies}.
 */
class StoredRepliesTest {
  private static Sample sample;

  @BeforeAll
  static void unpack(@TempDir Path root) throws IOException {
    sample = new Sample(root);
    Sample.copy(Sample.CHECKOUT.resolve("app/src/test/resources/stored-replies"), root);
    Files.move(root.resolve("state"), sample.state(""));
  }

  @Test
  void looker() {
    assertThat(sample.run("impact", "orders.total"))
        .contains("Totals → Board", "owner Finance", "as of 2026-12-25T19:24:59Z")
        .doesNotContain("Merged", "States");
    assertThat(sample.run("impact", "orders.status"))
        .contains("Merged → Board", "orders.status → States");
  }

  @Test
  void airflow() {
    assertThat(sample.run("describe", "orders"))
        .contains("2026-01-02T03:04:00Z failed nightly.build");
  }

  @Test
  void fivetran() {
    assertThat(sample.run("lineage", "raw.sales", "--up")).contains("fivetran.raw", "stripe.sales");
  }

  @Test
  void mlflow() {
    assertThat(sample.run("impact", "orders.total")).contains("ml_model churn");
  }

  @Test
  void dataHub() {
    assertThat(sample.run("describe", "orders")).contains("Billing <billing@example.com>");
    assertThat(sample.run("impact", "orders.total"))
        .contains("dashboard Weekly", "as of 2026-12-25T19:25:45Z");
  }

  @Test
  void runEvents() {
    assertThat(sample.run("impact", "orders.total")).contains("job export_orders", "mail.list");
    assertThat(sample.run("describe", "mail.list"))
        .contains("2026-01-03T04:05:00Z succeeded export_orders");
  }

  @Test
  void agentsCalls() {
    try (Context context = new Context(sample.root(), name -> null, Progress.SILENT)) {
      assertThat(new CallLog(context).read())
          .containsExactly(
              new CallLog.Call(
                  "2026-12-25T19:26:12Z", "search", "Python-urllib", 1598, 525, false));
    }
  }
}
