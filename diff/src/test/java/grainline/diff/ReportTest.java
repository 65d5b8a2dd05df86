package grainline.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Workers;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.rules.Findings;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A report names the right edit, says what it did, and claims no more than it reaches. */
class ReportTest {

  private List<Diagnostic> findings(Project before, Project after) {
    return Workers.call(() -> Findings.of(new Comparison(before.compile(), after.compile())));
  }

  private static Project with(String... namesAndSql) {
    Project project = new Project();
    for (int i = 0; i < namesAndSql.length; i += 2) {
      project.models.put(namesAndSql[i], namesAndSql[i + 1]);
    }
    return project;
  }

  private static String about(List<Diagnostic> findings, String model) {
    return findings.stream()
        .filter(finding -> finding.file().equals("models/" + model + ".sql"))
        .map(finding -> finding.message() + finding.because() + " reaches " + finding.reaches())
        .toList()
        .toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          mailing ~ 'ids' ~ 'current_plans' ~ mailing now reads current_plans in place of ids
          facts ~ left join ~ join ~ turns its left join to paid into an inner join
          facts ~ left join {{ ref('paid') }} p ~ join {{ ref('current_plans') }} n on n.customer_id = o.customer_id join {{ ref('paid') }} p ~ may lose rows: it now has an inner join to current_plans, and turns
          stg_orders ~ > 0 ~ > 1 ~ tightens a filter to total > 1
          stg_orders ~ > 0 ~ > 0 qualify row_number() over (partition by day order by total) = 1 ~ now keeps only one row per day
          ids ~ select customer_id ~ select customer_id, 1 as n ~ now also makes its UNION compare n
          cash ~ where region ~ left join {{ source('raw', 'plans') }} using (customer_id) where region ~ no key proves that the new left join to plans finds one row at most
          paid ~ count(*) as payments from {{ source('raw', 'payments') }} where ~ 1 as one from {{ source('raw', 'payments') }} where method = 'a' and ~ it no longer has payments
          paid ~ count(*) as payments from {{ source('raw', 'payments') }} where ~ count(method) as payments from {{ source('raw', 'payments') }} where method = 'a' and ~ now: payments = count(method)
          mailing ~ = c.customer_id ~ < c.customer_id ~ now: inner join ids on ids.customer_id < stg_customers.customer_id
          mailing ~ c.tier ~ sum(tier) over (order by region desc rows 6 preceding) as tier ~ over (order by region desc rows between 6 preceding and current row)
          mailing ~ c.tier ~ lag(tier ignore nulls) over (order by region) as tier ~ lag(tier ignore nulls) over (order by region)
          """)
  void saysWhatTheEditDid(String model, String old, String now, String expected) {
    assertThat(about(findings(new Project(), new Project().edit(model, old, now)), model))
        .contains(expected);
  }

  @Test
  void aFilterThatMovesToAnotherTableIsShown() {
    String sql =
        """
        with a as (select * from {{ ref('stg_orders') }} %s), b as (select * from {{ ref('ids') }} %s)
        select total from a left join b using (customer_id)
        """;
    String filter = "where customer_id > 1";
    Project before = with("late", sql.formatted(filter, ""));
    assertThat(about(findings(before, with("late", sql.formatted("", filter))), "late"))
        .contains("moves the filter customer_id > 1", "now: " + filter);
  }

  @Test
  void aStarOverUnknownColumnsMayBeExtracted() {
    String source = "{{ source('raw', 'plans') }}";
    Project before = with("late", "select plan, since from " + source + " where since > 1");
    String reader = "select plan, since from {{ ref('base') }} where since > 1";
    assertThat(findings(before, with("late", reader, "base", "select * from " + source))).isEmpty();
    String altered = "select * replace (upper(plan) as plan) from " + source;
    assertThat(about(findings(before, with("late", reader, "base", altered)), "late"))
        .contains("late.plan is computed differently");
  }

  @Test
  void aModelThatListsItsParentsColumnsWasNotEditedItself() {
    String both = "{{ dbt_utils.union_relations([ref('a'), ref('b')]) }}";
    Project before = with("a", "select 1 as x", "b", "select 2 as x, 3 as y", "both", both);
    Project after = with("a", "select 1 as x, 4 as y", "b", "select 2 as x, 3 as y", "both", both);
    assertThat(findings(before, after))
        .singleElement()
        .extracting(finding -> finding.change().edits())
        .isEqualTo(List.of("the columns of a"));
  }

  @Test
  void anEditDoesNotReachWhatOnlyAnotherEditAlters() {
    Project after =
        new Project()
            .edit("stg_customers", "region, tier", "upper(region) as region, tier")
            .edit("mailing", "c.region, c.tier", "c.tier + 1 as tier")
            .edit("regions", "{{ ref('facts') }}", "{{ ref('copied') }}");
    after.models.put("copied", "select region, weighted from {{ ref('facts') }}");
    assertThat(about(findings(new Project(), after), "stg_customers"))
        .contains("facts", "regions")
        .doesNotContain("mailing");
  }

  @Test
  void namingTheTableOfABareNameChangesNothing() {
    String sql =
        "select distinct %s from {{ source('raw', 'plans') }} p join {{ source('raw', 'orders') }} o on p.since = o.total";
    Project bare = with("late", sql.formatted("plan"));
    Project named = with("late", sql.formatted("p.plan"));
    assertThat(findings(bare, named)).isEmpty();
    assertThat(findings(named, bare)).isEmpty();
    assertThat(findings(named, with("late", sql.formatted("o.plan")))).hasSize(1);
  }

  @Test
  void aDeletedModelThatOnlyOutsidersCouldReadIsNoted() {
    assertThat(findings(with("late", "select 1 as one"), new Project()))
        .extracting(Diagnostic::message)
        .containsExactly("late will no longer be built");
  }

  @Test
  void anotherWayToReplaceRowsByTheSameKeyIsNoChangeOfGrain() {
    String config = "{{ config(materialized='incremental', unique_key='order_id'%s) }} select";
    Project before = new Project().edit("paid", "select", config.formatted(""));
    Project after =
        new Project().edit("paid", "select", config.formatted(", incremental_strategy='merge'"));
    assertThat(findings(before, after))
        .extracting(each -> each.kind().label())
        .containsExactly("population_change");
  }

  @Test
  void aGroupingThatIsOnlyJoinedToIsNotTheModelsGrain() {
    String sql =
        "select p.plan from {{ source('raw', 'plans') }} p join (select tier from {{ ref('stg_customers') }} group by tier %s) c on c.tier > p.since";
    assertThat(findings(with("late", sql.formatted("")), with("late", sql.formatted(", region"))))
        .extracting(each -> each.kind().label())
        .containsExactly("population_change");
  }

  @Test
  void aDroppedColumnDoesNotReachWhatARowChangeAboveItDoes() {
    Project after =
        new Project()
            .edit("paid", "1 and 3", "1 and 4")
            .edit("facts", "o.customer_id, c.region", "c.region")
            .edit("stg_orders", "> 0", "> 1");
    assertThat(about(findings(new Project(), after), "facts"))
        .contains("no longer has")
        .endsWith("reaches []]");
  }

  @Test
  void anExpressionMayMoveIntoAParent() {
    Project after =
        new Project()
            .edit("stg_orders", "total, day", "total, day, date_trunc('month', day) as month")
            .edit("periods", "date_trunc('month', day)", "month");
    assertThat(findings(new Project(), after)).isEmpty();
    assertThat(
            about(
                findings(new Project(), after.edit("stg_orders", "'month'", "'week'")), "periods"))
        .contains("changes grain");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ config(materialized='incremental', unique_key='plan', alias='a_kept') }} %s",
        "{{ config(materialized='incremental', alias='a_kept') }} %s {%% if is_incremental() %%} where since > (select max(since) from {{ this }}) {%% endif %%}",
        "{{ config(post_hook='delete from {{ this }} where since < 0') }} %s",
        "%s {%% if target.name == 'prod' %%} where since > 0 {%% endif %%}"
      })
  void aModelThatIsMoreThanItsQueryMayBeRenamedButNotExtracted(String wrapper) {
    String sql = "select plan, since from {{ source('raw', 'plans') }}";
    String reader = "select plan, since from {{ ref('%s') }}";
    Project extracted = with("a", wrapper.formatted(sql), "late", reader.formatted("a"));
    assertThat(about(findings(with("late", sql), extracted), "late")).contains("now reads a");
    assertThat(
            findings(extracted, with("b", wrapper.formatted(sql), "late", reader.formatted("b"))))
        .isEmpty();
  }

  @Test
  void aParentsRandomNumberIsNotItsReaders() {
    Project before =
        with("a", "select random() as r", "late", "select random() as q, r from {{ ref('a') }}");
    Project after =
        with("a", "select random() as r, 1 as z", "late", "select r as q, r from {{ ref('a') }}");
    assertThat(about(findings(before, after), "late")).contains("computed differently");
  }

  @Test
  void aNewModelThatAppendsEverythingIsReported() {
    Project after = with("late", "{{ config(materialized='incremental') }} select 1 as one");
    assertThat(about(findings(new Project(), after), "late")).contains("all of its rows again");
  }

  @Test
  void aJoinWithoutAKeyDoesNotHideTheValuesThatChange() {
    Project after =
        new Project()
            .edit("mailing", "c.region,", "coalesce(p.plan, c.region) as region,")
            .edit(
                "mailing",
                " join ",
                " left join {{ source('raw', 'plans') }} p on p.since = c.tier join ");
    assertThat(about(findings(new Project(), after), "mailing"))
        .contains("mailing.region is computed differently, and it may repeat its rows");
  }

  @Test
  void aJoinOnTheHashOfAKeyIsANoteThatNamesItsAssumption() {
    String daily =
        "select md5(plan) as id, count(*) as n from {{ source('raw', 'plans') }} group by plan";
    String late = "select p.plan%s from {{ source('raw', 'plans') }} p %s";
    String reader = "select count(*) as n from {{ ref('late') }}";
    String joined = late.formatted(", d.n", "left join {{ ref('daily') }} d on d.id = p.tag");
    List<Diagnostic> found =
        findings(
            with("daily", daily, "late", late.formatted("", ""), "reader", reader),
            with("daily", daily, "late", joined, "reader", reader));
    assertThat(found).extracting(Diagnostic::severity).containsExactly(Severity.NOTE);
    assertThat(about(found, "late"))
        .contains("should keep its rows", "daily has one row per id", "reader");
  }

  @Test
  void aNewJoinWithNoKeyIsNamedAmongOtherEdits() {
    String sql = "select max(p.since) as since from {{ source('raw', 'plans') }} p %s";
    String again = "join {{ source('raw', 'plans') }} q on q.plan = p.plan where q.since > 1";
    assertThat(
            about(
                findings(with("late", sql.formatted("")), with("late", sql.formatted(again))),
                "late"))
        .contains(
            "may hold a different set of rows",
            "now has an inner join to plans",
            "No key keeps the join to")
        .doesNotContain("now reads");
  }

  @Test
  void aDeletedChainIsListedWhole() {
    Project before =
        with("first", "select 1 as a", "second", "select a from {{ ref('first') }}", "blank", "");
    assertThat(findings(before, new Project()))
        .extracting(Diagnostic::message)
        .containsExactly("first, second will no longer be built");
  }

  @Test
  void aKeyThatTheNewSqlStillGivesIsReliedOn() {
    String daily =
        "{{ config(materialized='incremental', unique_key='id') }} select md5(plan) as id, count(*) as n from {{ source('raw', 'plans') }} {%% if is_incremental() %%} where since > 1 {%% endif %%} group by plan%s";
    String late =
        "select p.plan, d.n from {{ source('raw', 'plans') }} p left join {{ ref('daily') }} d on d.id = p.tag";
    Project finer = with("daily", daily.formatted(", since"), "late", late);
    Project coarser = with("daily", daily.formatted(""), "late", late);
    assertThat(about(findings(finer, coarser), "late")).doesNotContain("repeat its rows");
    assertThat(about(findings(coarser, finer), "late")).contains("repeat its rows");
  }

  @Test
  void anEditToLaterRunsShowsBesideOneToAll() {
    String sql =
        "{{ config(materialized='incremental', unique_key='plan') }} select plan, %s as v from {{ source('raw', 'plans') }} {%% if is_incremental() %%} where since %s 1 {%% endif %%}";
    assertThat(
            about(
                findings(
                    with("late", sql.formatted("1", ">")), with("late", sql.formatted("2", ">="))),
                "late"))
        .contains(
            "now: v = 2",
            "was, on incremental runs: where since > 1",
            "now, on incremental runs: where since >= 1");
  }

  @Test
  void otherValuesInAMergeKeyKeepOtherRows() {
    String daily =
        "{{ config(materialized='incremental', unique_key='id') }} select md5(%s) as id, since from {{ source('raw', 'plans') }}";
    String late = "select count(*) as n from {{ ref('daily') }}";
    assertThat(
            about(
                findings(
                    with("daily", daily.formatted("plan"), "late", late),
                    with("daily", daily.formatted("tag"), "late", late)),
                "daily"))
        .contains("has other values in its unique_key id", "reaches [late]");
  }

  @Test
  void aChangeOfRowsAlsoNamesRewrittenColumnsAndLostRows() {
    String from = " from {{ source('raw', 'plans') }} ";
    Project before = with("late", "select plan, max(since) as since" + from + "group by 1");
    assertThat(
            about(
                findings(
                    before,
                    with(
                        "late",
                        "select plan, min(since) as since" + from + "where a and b group by 1")),
                "late"))
        .contains("It also rewrites since");
    assertThat(
            about(
                findings(
                    before,
                    with(
                        "late",
                        "select plan, max(since) as since" + from + "where a group by 1, tag")),
                "late"))
        .contains("may also drop rows");
  }

  @Test
  void aLongExpressionIsShownWhereItDiffers() {
    String name = "x".repeat(90);
    String sql = "select coalesce(%sa, %sb%s) as v from {{ source('raw', 'plans') }}";
    assertThat(
            about(
                findings(
                    with("late", sql.formatted(name, name, ", 7")),
                    with("late", sql.formatted(name, name, ""))),
                "late"))
        .contains("was: v = … x", "xb, 7)", "xb)");
  }

  @Test
  void sourcesThatMoveTogetherAreOneFinding() {
    Project after = new Project();
    after.others.compute("models/sources.yml", (file, text) -> text.replace("main", "other"));
    assertThat(findings(new Project(), after))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.message()).contains("orders", "plans", "other in place of");
              assertThat(finding.reaches()).contains("paid", "current_plans", "stg_customers");
            });
  }

  @Test
  void aValueThatALeftJoinMatchesOnIsNamed() {
    String sql =
        "select c.area from (select %s(region) as area from {{ ref('stg_customers') }}) c left join {{ source('raw', 'plans') }} p on p.plan = c.area";
    assertThat(
            about(
                findings(
                    with("late", sql.formatted("lower")), with("late", sql.formatted("upper"))),
                "late"))
        .contains("late computes area differently, which it joins on");
  }

  @Test
  void aReaderWhoseTemplateCanNoLongerBeRenderedIsNotJudged() {
    String reader =
        "select 1 as one{% for c in adapter.get_columns_in_relation(ref('a')) %}, {{ c.name }} + 1 as {{ c.name }}{% endfor %} from {{ ref('a') }}";
    String parent = "select %s from {{ source('raw', 'plans') }}";
    assertThat(
            about(
                findings(
                    with("a", parent.formatted("since"), "late", reader),
                    with("a", parent.formatted("*"), "late", reader)),
                "late"))
        .contains("could not tell what becomes of late");
  }

  @Test
  void anEditToAVarIsOneEdit() {
    Project before =
        new Project()
            .edit("stg_orders", "> 0", "> {{ var('least') }}")
            .edit("paid", "between 1", "between {{ var('least') }}");
    Project after = new Project();
    after.models.putAll(before.models);
    before.others.merge("dbt_project.yml", "vars:\n  least: 1\n", String::concat);
    after.others.merge("dbt_project.yml", "vars:\n  least: 2\n", String::concat);
    List<Diagnostic> findings = findings(before, after);
    assertThat(findings)
        .extracting(finding -> finding.change().edits())
        .containsExactly(List.of("var least"), List.of("var least"));
    assertThat(findings.get(0).change().fingerprint())
        .isEqualTo(findings.get(1).change().fingerprint());
  }

  @Test
  void aFaultThatWasFixedIsNotToldAsIfItWereThere() {
    assertThat(
            about(
                findings(with("late", "select from from"), with("late", "select 1 as a")), "late"))
        .contains("it is understood now, but was not before");
  }

  @Test
  void aHookThatIsGoneIsShown() {
    String hook = "{{ config(post_hook='delete from {{ this }} where paid < 0') }} select";
    assertThat(about(findings(new Project().edit("paid", "select", hook), new Project()), "paid"))
        .contains("no longer has the hook that wrote to it: delete from");
  }
}
