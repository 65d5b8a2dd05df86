package grainline.tools.linking;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Owner;
import grainline.tools.Company;
import grainline.tools.describe.DescribeTool;
import grainline.tools.joins.JoinsTool;
import grainline.tools.lineage.LineageTool;
import grainline.tools.metric.MetricTool;
import grainline.tools.search.SearchTool;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookmlTest {
  @TempDir Path folder;
  private Company company;

  @BeforeEach
  void write() {
    company = Looker.in(new Company(folder), "looker/");
  }

  @Test
  void aColumnReachesOnlyTheFieldsAndTilesThatUseIt() {
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("raw.orders.cents"))
        .containsExactlyInAnyOrder(
            "orders", "monthly", "orders.total", "orders.revenue", "by_month", "sales");
    assertThat(company.reached("orders.status"))
        .contains("orders.revenue", "by_month")
        .doesNotContain("by_region");
    assertThat(company.reached("orders.customer_id"))
        .contains("orders.buyer", "by_region")
        .doesNotContain("by_month");
    assertThat(company.reached("customers")).contains("by_region").doesNotContain("by_month");
    assertThat(company.impact("orders.total").notes())
        .anyMatch(note -> note.contains("Looker's UI are unknown"));
  }

  @Test
  void aMeasureMayMixAnAggregateWithOtherMeasures() {
    company.edit(
        "looker/views/orders.view.lkml",
        "measure: count {",
        "measure: mean { type: number sql: sum(${total}) / ${count} ;; } measure: count {");
    assertThat(company.problems()).isEmpty();
  }

  @Test
  void aSavedReplyIsNotTakenForAllThatLookerHolds() {
    company.json(
        "saved/looks.json",
        "[{`id`: `3`, `title`: `Old`, `model`: {`id`: `shop`}, `query_id`: `9`, `view_count`: 2}]");
    assertThat(company.impact("orders.total").notes())
        .anyMatch(
            note ->
                note.contains("give 1 of the dashboards and Looks")
                    && note.contains("may hold more"));
  }

  @Test
  void aMeasureIsAMetricThatIsTracedToItsRawColumn() {
    assertThat(company.node("orders.total").id()).isEqualTo("model:shop.orders#total");
    assertThat(company.node("orders.ordered_month").id()).isEqualTo("field:bi.orders.ordered");
    assertThat(company.node("orders.revenue").attribute("sql"))
        .isEqualTo("sum(case when status = 'paid' then total end)");
    assertThat(company.shop.text(new LineageTool(), "name", "orders.revenue", "direction", "up"))
        .contains("raw.orders.cents", "raw.orders.status")
        .doesNotContain("ordered_at");
    assertThat(company.shop.text(new MetricTool(), "name", "orders.revenue")).contains("'paid'");
    assertThat(company.shop.text(new SearchTool(), "query", "revenue"))
        .contains("looker/views/orders.view.lkml:8");
  }

  @Test
  void followsExtendsRefinementsLiquidAndDerivedTables() {
    company.write(
        "looker/views/more.view.lkml",
        """
        view: base { extension: required dimension: who { sql: ${TABLE}.customer_id ;; } }
        view: +orders { dimension: total { sql: ${TABLE}.total * ${id} ;; } }
        view: either {
          extends: [base]
          sql_table_name: {% if either.who._in_query %} main.monthly {% else %} ${orders.SQL_TABLE_NAME} {% endif %} ;;
        }
        view: facts {
          derived_table: { sql: select customer_id, max(total) as most
            from ${orders.SQL_TABLE_NAME} where {% condition day %} ordered_at {% endcondition %} group by 1 ;; }
          parameter: pick { type: unquoted allowed_value: { value: "most" } allowed_value: { value: "customer_id" } }
          dimension: picked { sql: ${TABLE}.{% parameter pick %} ;; }
        }
        view: rollup {
          derived_table: { explore_source: orders { column: status {} column: paid { field: orders.revenue } } }
          dimension: paid {}
        }
        """);
    assertThat(company.problems()).isEmpty();
    assertThat(company.reached("monthly.customer_id")).containsExactly("either.who");
    assertThat(company.reached("orders.customer_id")).contains("either.who");
    assertThat(company.reached("orders.id")).contains("orders.revenue");
    assertThat(company.reached("orders.total")).contains("facts", "facts.picked", "rollup.paid");
    assertThat(company.shop.run(new DescribeTool(), "name", "facts").grain())
        .asString()
        .contains("customer_id");
  }

  @Test
  void modelsThatIncludeDifferentRefinementsKeepBothMeanings() {
    company.write(
        "looker/eu.model.lkml",
        "include: \"/views/orders.view\"\nview: +orders { dimension: total { sql: ${TABLE}.id ;; } }");
    assertThat(company.reached("orders.total")).contains("orders.revenue");
    assertThat(company.reached("orders.id")).contains("orders.revenue");
  }

  @Test
  void joinsFeedJoinsAndAreHeldAgainstTheGrain() {
    assertThat(company.shop.text(new JoinsTool(), "from", "orders", "to", "customers"))
        .contains("orders.buyer");
    company.write(
        "looker/views/monthly.view.lkml",
        """
        view: monthly { dimension: customer_id { primary_key: yes } }
        explore: customers { join: monthly { sql_on: ${customers.id} = ${monthly.customer_id} ;; } }
        explore: honest { from: customers join: monthly { sql_on: ${honest.id} = ${monthly.customer_id} ;; relationship: one_to_many } }
        """);
    assertThat(company.problems())
        .hasSize(2)
        .anyMatch(
            problem ->
                problem.startsWith(
                    "contradicted_grain: is declared many_to_one by default, but a row of customers can match several of monthly"))
        .anyMatch(
            problem ->
                problem.startsWith("contradicted_grain: its primary key is made from customer_id"));
  }

  @Test
  void namesWhatDoesNotResolve() {
    company
        .write(
            "looker/views/lost.view.lkml",
            "view: lost { sql_table_name: far.away ;; dimension: a { sql: ${b} ;; } }")
        .edit("looker/views/orders.view.lkml", "${TABLE}.total", "${TABLE}.totl");
    assertThat(company.problems())
        .containsExactlyInAnyOrder(
            "unresolved_reference: reads far.away, which nothing in the workspace builds or declares",
            "unknown_field: the view lost has no field b",
            "unknown_column: orders has no column totl");
    assertThat(company.impact("monthly").notes())
        .singleElement()
        .asString()
        .startsWith("1 reference did not resolve");
  }

  @Test
  void aFileThatBreaksIsNamedAndKeepsItsFactsWithTheirAge() {
    assertThat(company.reached("orders.total")).contains("sales");
    company.write("looker/views/orders.view.lkml", "view: orders {\n dimension: total { sql: x }");
    assertThat(company.problems())
        .containsExactly("unreadable: cannot be read: sql has no ;; at its end");
    assertThat(company.reached("orders.total")).contains("sales");
    assertThat(company.impact("orders.total").notes())
        .anyMatch(note -> note.matches("What looker/views/orders.view.lkml says is as of 2.*"));
  }

  @Test
  void readsASavedReplyOfTheApi() {
    company.json(
        "saved/42.json",
        """
        {`id`: `42`, `title`: `Board`, `user_name`: `Finance`, `dashboard_elements`: [
          {`id`: `1`, `type`: `text`},
          {`id`: `2`, `title`: `Regions`, `query`: {`model`: `shop`, `view`: `orders`, `fields`: [`orders.count`], `filters`: {`buyer.region`: `EU`},
            `dynamic_fields`: `[{\\`based_on\\`: \\`orders.total\\`}]`}}]}
        """);
    assertThat(company.reached("customers.region")).contains("Regions", "Board");
    assertThat(company.reached("orders.total")).contains("Board");
    assertThat(company.impact("orders.total").notes()).noneMatch(note -> note.contains("unknown"));
    assertThat(company.node("Board").owners()).containsExactly(new Owner("Finance", "", "Looker"));
  }
}
