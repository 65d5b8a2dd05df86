package grainline.tools.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.compiler.Compiled;
import grainline.compiler.Progress;
import grainline.compiler.Sources;
import grainline.compiler.Workers;
import grainline.core.UsageException;
import grainline.io.snapshot.WorkingTree;
import grainline.tools.Shop;
import grainline.tools.impact.ImpactTool;
import grainline.tools.render.RenderTool;
import grainline.tools.status.StatusTool;
import grainline.workspace.index.Drafts;
import grainline.workspace.index.Overview;
import grainline.workspace.index.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexToolTest {
  @TempDir Path folder;

  private Shop shop;

  @BeforeEach
  void stock() {
    shop = new Shop(folder).stocked();
  }

  private IndexTool.Result index(Object... options) {
    return shop.run(new IndexTool(), options);
  }

  private String sql(String model) {
    return shop.run(new RenderTool(), "name", model).sql();
  }

  @Test
  void workStopsSpreadingWhereASummaryDidNotChange() {
    assertThat(index().models()).isEqualTo(new Overview.Models(5, 5, 0, 0));
    assertThat(index().nodesWritten()).isZero();
    shop.model(
        "stg_customers",
        "-- note\nselect id as customer_id, region from {{ source('raw', 'customers') }}");
    assertThat(index()).extracting("analyzedAnew", "nodesWritten").containsExactly(1, 1);
    shop.model(
        "stg_customers",
        "select id as customer_id, region, age from {{ source('raw', 'customers') }}");
    assertThat(index().analyzedAnew()).isEqualTo(2);
    assertThat(index("rebuild", true).analyzedAnew()).isEqualTo(5);
  }

  @Test
  void optionsAreRememberedUntilTheyAreForgotten() {
    shop.model("flag", "select '{{ var('v', 'none') }}-{{ target.name }}' as x");
    index("vars", "{v: one}", "target", "ci");
    assertThat(sql("flag")).contains("__private_var_v__-ci");
    shop.write("grainline.yml", "public: {vars: [v]}");
    assertThat(sql("flag")).contains("one-ci");
    index("vars", "", "target", "");
    assertThat(sql("flag")).contains("none-prod");
    assertThatThrownBy(() -> index("vars", "{v: ")).isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> index("dialect", "oracle")).hasMessageContaining("snowflake");
  }

  @Test
  void aChangedVariableRefreshesAndASecretIsNeverStored() throws IOException {
    shop.model(
        "env",
        "select '{{ env_var('ZONE', 'eu') }}' as a, '{{ env_var('DBT_ENV_SECRET_X') }}' as b, '{{ env_var('API_KEY') }}' as c");
    shop.environment().putAll(Map.of("DBT_ENV_SECRET_X", "hunter2", "API_KEY", "hunter2"));
    shop.write("grainline.yml", "public: {env: [ZONE, API_KEY]}");
    assertThat(sql("env")).contains("'eu'");
    shop.environment().put("ZONE", "us");
    assertThat(sql("env")).contains("'us'");
    try (Stream<Path> files = Files.walk(folder.resolve(".grainline"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void badFilesAreNamedAndDoNotStopTheIndex() {
    shop.model("hen", "select 1 as x\nfrom {{ ref('egg') }}")
        .model("egg", "select x from {{ ref('hen') }}")
        .model("again/regions", "select 1 as region")
        .model("typo", "select 1,\n  from from")
        .write("models/broken.yml", "models: [\n");
    StatusTool.Result status = shop.run(new StatusTool());
    assertThat(status.models().failed()).isEqualTo(1);
    assertThat(status.problems()).allMatch(problem -> !problem.help().isEmpty());
    assertThat(status.problems().getFirst())
        .extracting("file", "line")
        .containsExactly("models/typo.sql", 2);
    assertThat(shop.text(new StatusTool()))
        .contains("models/hen.sql:2: hen: these read each other in a cycle: hen → egg → hen")
        .contains("models/broken.yml:", "duplicate");
    assertThat(shop.run(new StatusTool(), "about", "cycle").totalProblems()).isEqualTo(2);
  }

  @Test
  void aGraphThatIsDamagedAnywhereIsBuiltAgain() throws IOException {
    String before = shop.text(new ImpactTool(), "name", "raw.orders.cents");
    Path graph = folder.resolve(".grainline/graph.db");
    for (int eighths = 0; eighths < 8; eighths++) {
      byte[] bytes = Files.readAllBytes(graph);
      Arrays.fill(bytes, bytes.length / 4096 * eighths / 8 * 4096, bytes.length, (byte) 0x55);
      Files.write(graph, bytes);
      assertThat(shop.text(new ImpactTool(), "name", "raw.orders.cents")).isEqualTo(before);
    }
  }

  @Test
  void aQuestionDuringAnotherRefreshIsAnsweredAndMarkedStale() throws Exception {
    index();
    shop.model("late", "select 1 as x");
    CountDownLatch started = new CountDownLatch(1);
    CompletableFuture<Void> released = new CompletableFuture<>();
    Progress halt =
        (step, done, total) -> {
          started.countDown();
          released.join();
        };
    Future<Workspace.Refresh> slow =
        Workers.start(
            () ->
                new Workspace(folder, Sources.all(), name -> null, halt)
                    .refresh(WorkingTree.scan(folder), false));
    started.await();
    StatusTool.Result during = shop.run(new StatusTool());
    released.complete(null);
    slow.get();
    assertThat(during).extracting("revision.stale", "models.total").containsExactly(true, 5);
    assertThat(shop.run(new StatusTool()))
        .extracting("revision.stale", "models.total")
        .containsExactly(false, 6);
  }

  @Test
  void unsavedTextIsCompiledAgainstTheWorkspace() {
    String text = "select {{ dollars('total') }} as x, totl from {{ ref('stg_orders') }}";
    Compiled draft =
        shop.context()
            .ask(index -> Drafts.compile(shop.context().indexed(), index, text, null))
            .orElseThrow();
    assertThat(draft.problems())
        .extracting(each -> each.code().label())
        .containsExactly("unknown_column");
    assertThat(index().models().total()).isEqualTo(5);
  }
}
