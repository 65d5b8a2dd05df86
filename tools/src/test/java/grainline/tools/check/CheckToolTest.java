package grainline.tools.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.compiler.Progress;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.diff.Project;
import grainline.io.json.Json;
import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.tools.Commits;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Text;
import grainline.tools.impact.ImpactTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckToolTest {
  @TempDir Path root;

  private void write(Project project) throws IOException {
    for (Map.Entry<String, String> file : project.files().entrySet()) {
      Files.createDirectories(root.resolve(file.getKey()).getParent());
      Files.writeString(root.resolve(file.getKey()), file.getValue());
    }
  }

  private void commit(Project project) throws Exception {
    Commits.add(root, project.files(), Instant.now());
  }

  private CheckTool.Result check(Map<String, ?> options) {
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      return new CheckTool()
          .run(Requests.bind(CheckTool.Request.class, options, Caller.PERSON), context);
    }
  }

  private List<String> findings(Project edited) throws IOException {
    write(edited);
    return check(Map.of()).findings().stream()
        .map(
            finding ->
                Json.label(finding.severity()) + " " + finding.kind() + ": " + finding.message())
        .toList();
  }

  private static String text(CheckTool.Result result) {
    Text out = new Text(false);
    new CheckTool().print(result, out);
    return out.toString();
  }

  private List<String> tried(Map<String, ?> options) {
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      return new ImpactTool()
              .run(Requests.bind(ImpactTool.Request.class, options, Caller.AGENT), context)
              .tried()
              .findings()
              .stream()
              .map(Diagnostic::message)
              .toList();
    }
  }

  @Test
  void aChangeIsTriedBeforeItIsWritten() throws Exception {
    write(new Project());
    assertThat(tried(Map.of("name", "stg_orders.day", "change", "drop")))
        .singleElement()
        .asString()
        .startsWith("periods will not build");
    assertThat(tried(Map.of("name", "raw.customers.tier", "change", "rename", "to", "level")))
        .singleElement()
        .asString()
        .startsWith("stg_customers will not build");
    assertThat(tried(Map.of("name", "stg_orders.status", "change", "drop")))
        .containsExactly("stg_orders no longer has status");
    assertThat(tried(Map.of("name", "periods", "change", "grain", "to", "week")))
        .contains("arr.arr will be about 4.3× too large");
    assertThat(
            tried(Map.of("name", "stg_customers", "change", "grain", "to", "customer_id, channel")))
        .anyMatch(message -> message.startsWith("regions.weighted: sum()"));
  }

  @Test
  void aCommentsErrorsCarryAWitnessOnce() throws Exception {
    commit(new Project());
    write(
        new Project()
            .edit("facts", "on c.customer_id = o.customer_id", "on c.customer_id = c.customer_id"));
    assertThat(check(Map.of()).findings()).isNotEmpty().allMatch(each -> each.witness() == null);

    CheckTool.Result comment = check(Map.of("format", "markdown"));
    assertThat(comment.errors()).isPositive();
    assertThat(comment.findings())
        .allMatch(each -> each.reaches(Severity.ERROR) == (each.witness() != null));
    assertThat(text(comment).lines().filter(line -> line.contains("Witness, on made-up rows")))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  void aBrokenReferenceIsShownByTheRowThatLostItsColumn() throws Exception {
    commit(new Project());
    write(new Project().edit("stg_orders", "total, day", "total, day as placed_on"));
    assertThat(check(Map.of("witness", true)).findings())
        .isNotEmpty()
        .allSatisfy(
            finding -> {
              assertThat(finding.witness().summary())
                  .startsWith("in stg_orders, day is gone, and was 20");
              assertThat(finding.witness().expected().columns()).containsExactly("order_id", "day");
              assertThat(finding.witness().actual().columns())
                  .containsExactly("order_id", "placed_on");
              assertThat(finding.witness().actual().rows())
                  .isEqualTo(finding.witness().expected().rows())
                  .hasSize(1);
            });
    assertThat(text(check(Map.of("format", "markdown")))).doesNotContain("Witness");
  }

  @Test
  void sarifAndTheCommentCarryAFix() throws Exception {
    Map<String, String> files = new HashMap<>();
    new Project().files().forEach((path, text) -> files.put("dbt/" + path, text));
    Commits.add(root, files, Instant.now());
    root = root.resolve("dbt");
    write(new Project().edit("stg_orders", "total > 0", "total > 0 and status != null"));

    Yaml run = Yaml.parse(text(check(Map.of("format", "sarif")))).get("runs").items().getFirst();
    Yaml change =
        run.get("results").items().stream()
            .flatMap(result -> result.get("fixes").items().stream())
            .map(fix -> fix.get("artifactChanges").items().getFirst())
            .findFirst()
            .orElseThrow();
    assertThat(change.get("artifactLocation").get("uri").text())
        .isEqualTo("dbt/models/stg_orders.sql");
    assertThat(
            change.get("replacements").items().getFirst().get("insertedContent").get("text").text())
        .contains("total > 0 and status is not null");
    assertThat(run.get("tool").get("driver").get("rules").items())
        .extracting(rule -> rule.get("shortDescription").get("text").text())
        .contains("A value is compared with NULL");
    assertThat(text(check(Map.of("format", "markdown"))))
        .contains("`grainline fix null_comparison`")
        .containsPattern("\\+.*status is not null");
  }

  @Test
  void aWitnessOfAnEditIsKeptAsAUnitTest() throws Exception {
    commit(new Project());
    write(new Project().edit("stg_orders", "total > 0", "total > 1"));
    Yaml tests = Yaml.parse(text(check(Map.of("format", "unit_tests")))).get("unit_tests");
    assertThat(tests.items()).hasSize(1);
    Yaml test = tests.items().getFirst();
    Yaml given = test.get("given").items().getFirst();
    assertThat(test.get("model").text()).isEqualTo("stg_orders");
    assertThat(given.get("input").text()).isEqualTo("source('raw', 'orders')");
    assertThat(given.get("rows").items().stream().map(row -> row.get("total").text()))
        .containsExactly("1");
    assertThat(test.get("expect").get("rows").items()).hasSize(1);
  }

  @Test
  void anEdgeThatOtherBranchesOfAnOrHideGetsAWitness() throws Exception {
    Project project = new Project();
    project.models.put(
        "alarms",
        "select id from {{ source('raw', 'orders') }} where day < current_date"
            + " and (p > 180 or q > 120 or r > 70 or s > 60 or t > 50 or u > 90 or v > 80)");
    commit(project);
    write(project.edit("alarms", "p > 180", "p >= 180"));
    assertThat(text(check(Map.of("witness", true))))
        .contains("in alarms, the result has 1 row, and had no rows");
    assertThat(text(check(Map.of("format", "unit_tests"))))
        .contains("its witness holds only if today is");
  }

  @Test
  void aColumnLeftOutOfAStarOverUnknownColumnsIsMissedDownstream() throws Exception {
    Project project =
        new Project()
            .edit(
                "stg_orders",
                "order_id, customer_id, status, total, day from {{ source('raw', 'orders') }}",
                "* from {{ ref('base') }}");
    project.models.put("base", "select * from {{ source('raw', 'orders') }}");
    commit(project);
    assertThat(findings(project.edit("base", "*", "* exclude (day)")))
        .anyMatch(finding -> finding.startsWith("error broken_reference: periods will not build"));
  }

  @Test
  void theCallersOfAnEditedMacroAreOneEdit() throws Exception {
    Project project =
        new Project()
            .edit("regions", "count(*)", "{{ tally() }}")
            .edit("paid", "count(*)", "{{ tally() }}");
    project.others.put("macros/tally.sql", "{% macro tally() %}count(*){% endmacro %}");
    commit(project);
    project.others.put("macros/tally.sql", "{% macro tally() %}count(*) + 1{% endmacro %}");
    write(project);
    List<Diagnostic> findings = check(Map.of()).findings();
    assertThat(findings)
        .hasSize(2)
        .extracting(finding -> finding.change().edits())
        .containsOnly(List.of("macro tally"));
    assertThat(findings.getFirst().change().fingerprint())
        .isEqualTo(findings.getLast().change().fingerprint());
  }

  @Test
  void aWeeklyGrainReachesTheBoardWithItsSize() throws Exception {
    commit(new Project());
    assertThat(findings(new Project().edit("periods", "'month'", "'week'")))
        .containsExactly(
            "error fan_out: arr.arr will be about 4.3× too large",
            "warning grain_change: periods changes grain: one row per month → one row per week (about 4.3× as many rows)");
    assertThat(text(check(Map.of())))
        .contains("board (dashboard, owner Finance)", "through plan_periods", "sign-off Finance");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
    materialized='table' ~ materialized='incremental' ~ now adds all of its rows again on every run
    materialized='incremental', unique_key='order_id' ~ materialized='incremental', unique_key='order_id', merge_update_columns=['paid'] ~ changes its merge_update_columns from '' to 'paid'
    post_hook='delete from {{ this }} where paid < 0' ~ post_hook='delete from {{ this }} where paid < 9' ~ has a different hook that writes to it
    post_hook='analyze {{ this }}' ~ post_hook='grant update on {{ this }} to app' ~ silent
    materialized='incremental', unique_key=['order_id', 'paid'] ~ materialized='incremental', unique_key=['PAID', 'order_id'] ~ silent
    """)
  void howATableIsBuiltCounts(String before, String after, String expected) throws Exception {
    commit(new Project().edit("paid", "select", "{{ config(" + before + ") }} select"));
    List<String> found =
        findings(new Project().edit("paid", "select", "{{ config(" + after + ") }} select"));
    if (expected.equals("silent")) {
      assertThat(found).isEmpty();
    } else {
      assertThat(found)
          .anyMatch(
              finding -> finding.startsWith("warning") && finding.endsWith("paid " + expected));
      assertThat(check(Map.of()).select()).contains("paid", "cash").doesNotContain("arr");
    }
  }

  @Test
  void aColumnAddedUpstreamCanMakeANameAmbiguous() throws Exception {
    commit(new Project());
    assertThat(findings(new Project().edit("periods", "as period", "as period, 'x' as plan")))
        .contains(
            "error broken_reference: plan_periods will not build: plan is ambiguous: write current_plans.plan or periods.plan")
        .noneMatch(finding -> finding.contains("fan_out"));
  }

  @Test
  void aContractAndEveryKindOfTestNeedTheirColumns() throws Exception {
    Project project = new Project();
    project.others.put(
        "models/promises.yml",
        """
      models:
        - name: cash
          config: {contract: {enforced: true}, materialized: table}
          columns: [{name: paid, data_type: int}, {name: most, data_type: int}]
        - name: mailing
          columns: [{name: tier, data_tests: [{accepted_values: {values: [1]}}]}]
      """);
    commit(project);
    assertThat(
            findings(project.edit("cash", "as most", "as largest").edit("mailing", ", c.tier", "")))
        .contains(
            "error broken_reference: cash will not build: its contract has no column largest",
            "error broken_reference: cash will not build: its contract promises most, which its SQL does not give")
        .anyMatch(
            finding ->
                finding.startsWith("error")
                    && finding.endsWith("names mailing.tier, which is gone"));
  }

  @Test
  void aSeedIsReadWithItsDelimiterTypesAndKeys() throws Exception {
    Project project = new Project();
    String properties =
        "seeds:\n  - {name: codes, config: {delimiter: ';', full_refresh: true, column_types: {code: text}}, columns: [{name: code, data_tests: [unique]}]}\n";
    project.others.put("seeds/codes.yml", properties);
    project.others.put("seeds/codes.csv", "code;label\n01;a\n02;b\n");
    project.models.put(
        "coded",
        "select total, code from {{ ref('stg_orders') }} left join {{ ref('codes') }} on code = status");
    project.models.put("takings", "select sum(total) as total from {{ ref('coded') }}");
    commit(project);
    project.others.put("seeds/codes.csv", "label;code;more\nb;02;x\na;01;y\n");
    assertThat(findings(project)).isEmpty();
    project.others.put("seeds/codes.yml", properties.replace("text", "int"));
    assertThat(findings(project))
        .contains("warning definition_change: seed codes has other values or types in code");
    project.others.put("seeds/codes.yml", properties);
    project.others.put("seeds/codes.csv", "code;label\n01;b\n02;a\n");
    assertThat(findings(project))
        .containsExactly(
            "warning definition_change: seed codes has other values or types in label");
    project.others.put("seeds/codes.csv", "code;label\n01;a\n02;b\n02;c\n");
    assertThat(findings(project))
        .anyMatch(
            finding ->
                finding.startsWith(
                    "warning grain_change: codes now has several rows for one code"));
    assertThat(check(Map.of()).select()).contains("takings");
  }

  @Test
  void aPeriodThatIsNoLongerCutIsAChangeOfGrain() throws Exception {
    commit(new Project());
    assertThat(findings(new Project().edit("periods", "date_trunc('month', day)", "day")))
        .contains(
            "warning grain_change: periods changes grain: one row per month → one row per period");
  }

  @Test
  void anEditThatOnlyProductionRendersIsNoAllClear() throws Exception {
    Project project =
        new Project()
            .edit(
                "stg_orders",
                "total > 0",
                "total > 0 {% if target.name == 'prod' %} and total < 7 {% endif %}");
    commit(project);
    assertThat(findings(project.edit("stg_orders", "< 7", "< 8")))
        .singleElement()
        .asString()
        .endsWith(
            "stg_orders has other rows when target.name == 'prod', a branch that is not rendered here");
  }

  @Test
  void aSavedQueryDoesNotHideTheModelOfItsName() throws Exception {
    Project project = new Project();
    project.others.put("reports/cash.sql", "select 1 as one");
    project.others.put("reports/largest.sql", "select most from cash");
    commit(project);
    assertThat(findings(project.edit("cash", "as most", "as top")))
        .anyMatch(finding -> finding.startsWith("error broken_reference: largest will not build"));
  }

  @Test
  void anEditThatKeepsTheGrainCastsNoDoubtOnKeyTestsDownstream() throws Exception {
    Project project = new Project();
    project.models.put(
        "tiers",
        "select customer_id, tier from {{ source('raw', 'plans') }} left join {{ ref('stg_customers') }} using (customer_id)");
    project.models.put(
        "tiered",
        "select order_id, tier from {{ ref('stg_orders') }} left join {{ ref('tiers') }} using (customer_id)");
    project.others.put(
        "models/keys.yml",
        """
      models:
        - {name: tiers, columns: [{name: customer_id, data_tests: [unique]}]}
        - {name: tiered, columns: [{name: order_id, data_tests: [unique]}]}
      """);
    commit(project);
    assertThat(findings(project.edit("tiers", "left join", "join")))
        .containsExactly(
            "error population_change: tiers loses every row that has no match in stg_customers: its left join is now an inner join",
            "warning population_change: tiers turns its left join to stg_customers into an inner join");
  }

  @Test
  void aFanOutIsBlamedOnTheEditThatChangedTheGrain() throws Exception {
    commit(new Project());
    write(
        new Project()
            .edit("periods", "'month'", "'week'")
            .edit("plan_periods", "then 12", "then 13"));
    assertThat(check(Map.of()).findings().getFirst())
        .extracting(each -> each.kind().label(), finding -> finding.change().edits())
        .containsExactly("fan_out", List.of("periods"));
  }

  @Test
  void aJoinThatWasALookUpIsNamed() throws Exception {
    commit(new Project());
    assertThat(
            findings(new Project().edit("paid", "group by order_id", "group by order_id, method")))
        .contains(
            "warning fan_out: facts may repeat its rows: its join to paid no longer finds one row at most");
  }

  @Test
  void renamingAColumnOrAModelWithItsReadersChangesNoNumber() throws Exception {
    commit(new Project());
    Project edited =
        new Project()
            .edit("paid", "as paid", "as received")
            .edit("facts", "p.paid", "p.received as paid")
            .edit("mailing", "'ids'", "'active'");
    edited.models.put("active", edited.models.remove("ids"));
    Files.delete(root.resolve("models/ids.sql"));
    assertThat(findings(edited))
        .containsExactly("note broken_reference: paid no longer has paid (now received)");
  }

  @Test
  void aDeletedModelBreaksItsReaders() throws Exception {
    commit(new Project());
    Files.delete(root.resolve("models/ids.sql"));
    CheckTool.Result result = check(Map.of());
    assertThat(result.affected()).extracting(CheckTool.Affected::name).containsExactly("mailing");
    assertThat(result.findings())
        .extracting(each -> each.kind().label())
        .containsExactly("broken_reference");
  }

  @Test
  void macrosSeedsAndSourcesCount() throws Exception {
    Project project =
        new Project()
            .edit(
                "stg_orders",
                "total > 0",
                "{{ real() }} and status in (select code from {{ ref('codes') }})");
    project.others.putAll(
        Map.of(
            "macros/real.sql",
            "{% macro real() %}total > 0{% endmacro %}",
            "seeds/codes.csv",
            "code\na\nc\n"));
    commit(project);
    project.others.put("seeds/codes.csv", "code\n\"c\"\na\n");
    assertThat(findings(project)).isEmpty();
    project.others.putAll(
        Map.of(
            "macros/real.sql",
            "{% macro real() %}total > 5{% endmacro %}",
            "seeds/codes.csv",
            "code\na\n"));
    project.others.compute(
        "models/sources.yml",
        (file, text) -> text.replace("{name: plans}", "{name: plans, identifier: plans_v2}"));
    assertThat(findings(project))
        .hasSize(3)
        .allMatch(finding -> finding.startsWith("warning population_change"));
    assertThat(text(check(Map.of())))
        .contains("the macro real was edited", "plans_v2", "seed codes has different rows");
  }

  @Test
  void anEditInsideWhatCannotBeRenderedIsNotCalledSafe() throws Exception {
    Project project = new Project().edit("cash", "sum(paid)", "{{ other.cents('paid') }}");
    commit(project);
    assertThat(findings(project.edit("cash", "'paid'", "'weighted'")))
        .singleElement()
        .asString()
        .contains("could not tell");
    assertThat(check(Map.of()).failed()).isFalse();
    assertThat(check(Map.of("fail_on", "warning")).failed()).isTrue();
    assertThat(check(Map.of("fail_on", "warning", "allow_unknown", true)).failed()).isFalse();
  }

  @Test
  void anAcceptedChangeStaysVisibleAndSurvivesReformatting() throws Exception {
    commit(new Project());
    write(new Project().edit("stg_orders", "> 0", "> 1"));
    String fingerprint = check(Map.of()).findings().getFirst().change().fingerprint();
    check(Map.of("accept", fingerprint, "reason", "tiny orders are tests: \"agreed\""));
    write(new Project().edit("stg_orders", "total > 0", "1 <\n TOTAL"));
    assertThat(check(Map.of("fail_on", "warning")).failed()).isFalse();
    assertThat(text(check(Map.of()))).contains("accepted tiny orders are tests: \"agreed\"");
    write(new Project().edit("stg_orders", "> 0", "> 2"));
    assertThat(check(Map.of("fail_on", "warning")).failed()).isTrue();
  }

  @Test
  void aPinIsAnErrorToBreak() throws Exception {
    Project project = new Project();
    project.others.put(
        "grainline.yml",
        "pins:\n  regions: {where: [\"total > 0\"]}\n  ids: {grain: [customer_id]}\n");
    commit(project);
    assertThat(
            findings(
                project.edit("stg_orders", " and total > 0", "").edit("ids", "union", "union all")))
        .contains(
            "error population_change: regions is pinned to rows where total > 0, and that filter was removed or loosened",
            "error grain_change: ids is pinned to one row per customer_id, and the change does not keep that");
  }

  @Test
  void proposedTextIsCheckedWithoutTouchingTheFileAndStaysTextInReports() throws Exception {
    commit(new Project());
    String proposal =
        new Project()
            .edit("stg_orders", "total > 0", "total > 0 and status <> '<b>[x](y) @team'")
            .models
            .get("stg_orders");
    Map<String, Object> options =
        new HashMap<>(
            Map.of(
                "paths",
                List.of("models/stg_orders.sql"),
                "contents",
                List.of(proposal),
                "format",
                "markdown"));
    assertThat(text(check(options))).contains("\\<b\\>\\[x\\](y) @&#8203;team", "```mermaid");
    options.put("format", "sarif");
    assertThat(
            JsonTree.parse(text(check(options)))
                .get("runs")
                .items()
                .getFirst()
                .get("results")
                .items()
                .getFirst()
                .get("message")
                .get("text")
                .text())
        .contains("\\[x\\]");
    assertThat(check(Map.of()).findings()).isEmpty();
  }

  @Test
  void aFileThatCannotBeReadIsNamedAndStopsNothing(@TempDir Path elsewhere) throws Exception {
    commit(new Project());
    Files.createSymbolicLink(
        root.resolve("models/linked.sql"),
        Files.writeString(elsewhere.resolve("far.sql"), "select 1 as far"));
    assertThat(text(check(Map.of()))).contains("models/linked.sql").doesNotContain("as far");
  }

  @Test
  void badInputIsNeverAllClear() throws Exception {
    write(new Project());
    assertThatThrownBy(() -> check(Map.of()))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("not in a git repository");
    commit(new Project());
    assertThatThrownBy(() -> check(Map.of("base", "nope")))
        .hasMessageContaining("no revision nope");
    Files.writeString(
        root.resolve("models/cash.sql"),
        "<<<<<<< ours\nselect 1\n=======\nselect 2\n>>>>>>> theirs\n");
    assertThatThrownBy(() -> check(Map.of())).hasMessageContaining("conflict markers");
  }
}
