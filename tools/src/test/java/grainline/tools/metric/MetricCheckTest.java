package grainline.tools.metric;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Severity;
import grainline.tools.Shop;
import grainline.tools.check.CheckTool;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricCheckTest {
  @TempDir Path root;
  private Shop shop;

  @BeforeEach
  void open() throws GitAPIException {
    shop = Store.at(root);
    commit();
  }

  private void commit() throws GitAPIException {
    try (Git git = Git.init().setDirectory(root.toFile()).setInitialBranch("main").call()) {
      git.add().addFilepattern(".").call();
      git.commit()
          .setSign(false)
          .setAuthor("Test", "test@example.com")
          .setCommitter("Test", "test@example.com")
          .setMessage("Start")
          .call();
    }
  }

  private List<String> findings() {
    return shop.run(new CheckTool()).findings().stream()
        .map(finding -> finding.kind() + ": " + finding.message())
        .toList();
  }

  private List<String> flagged() {
    return findings().stream()
        .filter(text -> text.contains(": metric "))
        .map(text -> text.split(" ", -1)[2])
        .toList();
  }

  @Test
  void aFilterUpstreamIsAFindingOnEveryMetricOverIt() {
    shop.model("stg_orders", Store.ORDERS.replace("where not is_test", ""));
    assertThat(flagged())
        .containsExactlyInAnyOrder(
            "revenue", "per_order", "growth", "running", "order_count", "last_total");
  }

  @Test
  void aValueUpstreamIsAFindingOnlyWhereItIsUsed() {
    shop.model("stg_orders", Store.ORDERS.replace("/ 100", "/ 10"));
    assertThat(flagged()).contains("revenue", "running").doesNotContain("order_count");
    shop.model("stg_orders", Store.ORDERS.replace("note,", "upper(note) as note,"));
    assertThat(flagged()).isEmpty();
  }

  @Test
  void anEditOfAMetricOrOfItsMeasureIsAFinding() {
    shop.write("models/metrics.yml", Store.METRICS.replace("= 'paid'", "<> 'void'"));
    assertThat(findings())
        .contains("population_change: metric revenue counts a different set of rows");
    assertThat(flagged()).containsExactlyInAnyOrder("revenue", "per_order", "growth");
    shop.write(
        "models/metrics.yml", Store.METRICS.replace("period_agg: last", "period_agg: first"));
    assertThat(findings())
        .containsExactly("definition_change: metric running is defined differently");
    shop.write("models/metrics.yml", Store.METRICS)
        .write(
            "models/semantic.yml",
            Store.SEMANTIC_MODELS.replace("amount, agg: sum", "amount, agg: max"));
    assertThat(flagged()).containsExactlyInAnyOrder("revenue", "per_order", "growth", "running");
  }

  @Test
  void aRewriteThatKeepsTheMeaningIsSilent() {
    shop.write(
            "models/metrics.yml",
            Store.METRICS
                .replace(
                    "{{ Dimension('order__status') }} = 'paid'",
                    "'paid'={{Dimension('order__status')}}")
                .replace("What was paid.", "Money in."))
        .model("stg_orders", Store.ORDERS.replace("as total", "as dollars"))
        .write(
            "models/semantic.yml",
            Store.SEMANTIC_MODELS
                .replace("expr: total", "expr: dollars")
                .replace(
                    "      - {name: status,",
                    "      - {name: note, type: categorical}\n      - {name: status,"));
    assertThat(shop.run(new CheckTool()).findings())
        .allMatch(finding -> finding.severity() == Severity.NOTE);
    assertThat(flagged()).isEmpty();
  }

  @Test
  void whatAMetricNamesCannotGoUnnoticed() {
    shop.model("stg_orders", Store.ORDERS.replace("status,", ""));
    assertThat(findings())
        .anyMatch(text -> text.startsWith("broken_reference: revenue") && text.contains("status"))
        .noneMatch(text -> text.contains("running"));
    shop.model("stg_orders", Store.ORDERS)
        .write("models/metrics.yml", Store.METRICS.replace("name: per_order", "name: basket"));
    assertThat(findings())
        .contains("broken_reference: metric per_order is gone")
        .anyMatch(text -> text.contains("deck") && text.contains("names no metric"));
  }

  @Test
  void aRedefinedDimensionIsAFinding() {
    shop.write(
        "models/semantic.yml",
        Store.SEMANTIC_MODELS.replace("{name: region,", "{name: region, expr: upper(region),"));
    assertThat(findings())
        .containsExactly("definition_change: semantic model buyers defines region differently");
  }

  @Test
  void aMetricCanPinItsOwnFilterOrOneUpstream() throws GitAPIException {
    String pinned =
        Store.METRICS.replace(
            "synonyms:", "grainline: {where: [not is_test, \"status = 'paid'\"]}, synonyms:");
    shop.write("models/metrics.yml", pinned);
    commit();
    shop.model("stg_orders", Store.ORDERS.replace("not is_test", "id > 0"));
    assertThat(findings())
        .filteredOn(text -> text.contains("pinned"))
        .singleElement()
        .asString()
        .contains("revenue is pinned to rows where not is_test");
    shop.model("stg_orders", Store.ORDERS)
        .write("models/metrics.yml", pinned.replace("}} = 'paid'", "}} = 'open'"));
    assertThat(findings())
        .filteredOn(text -> text.contains("pinned"))
        .singleElement()
        .asString()
        .contains("status = 'paid'");
  }
}
