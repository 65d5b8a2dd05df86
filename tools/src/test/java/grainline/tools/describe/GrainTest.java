package grainline.tools.describe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import grainline.compiler.KeyNote;
import grainline.tools.Shop;
import grainline.tools.status.StatusTool;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrainTest {
  private Shop shop;

  @BeforeEach
  void stock(@TempDir Path folder) {
    shop = new Shop(folder).stocked();
    shop.model(
        "monthly",
        """
        select md5(customer_id || '-' || month) as row_id, * from (
          select customer_id, date_trunc('month', placed_at) as month, sum(cents) as cents
          from {{ ref('base_orders') }} group by 1, 2)
        """);
  }

  private Grain grain(String name) {
    return shop.run(new DescribeTool(), "name", name).grain();
  }

  private void test(String model, String column, String tests) {
    shop.write(
        "models/more.yml",
        "models: [{name: %s, columns: [{name: %s, tests: [%s]}]}]".formatted(model, column, tests));
  }

  @Test
  void theGrainIsSaidInItsOwnColumnsRatherThanByTheirHash() {
    test("monthly", "row_id", "unique, not_null");
    assertThat(shop.text(new DescribeTool(), "name", "monthly"))
        .contains("one row per customer_id and month  [proved: GROUP BY", "also unique: row_id");
  }

  @Test
  void aProvedKeyWithNoTestIsReported() {
    assertThat(grain("monthly").keyNotes())
        .extracting(KeyNote::kind)
        .containsExactly(KeyNote.Kind.UNTESTED);
  }

  @Test
  void aDeclaredKeyThatTheSqlRepeatsIsReported() {
    test("monthly", "customer_id", "unique");
    assertThat(grain("monthly").keyNotes())
        .extracting(KeyNote::kind)
        .containsExactly(KeyNote.Kind.UNSUPPORTED);
    assertThat(shop.text(new StatusTool()))
        .contains(
            "customer_id is declared unique, but the SQL guarantees only the wider key customer_id, month");
  }

  @Test
  void aKeyThatExemptsNullsIsNotListedAsAKey() {
    test("stg_orders", "order_id", "unique");
    Description orders = shop.run(new DescribeTool(), "name", "stg_orders");
    assertThat(orders.keys()).isEmpty();
    assertThat(orders.grain().sentence()).isEqualTo("one row per order_id, nulls aside");
  }

  @Test
  void anUnknownGrainIsSaidToBeUnknown() {
    shop.model("notes", "select body from {{ absent.table() }}");
    assertThat(shop.text(new DescribeTool(), "name", "notes")).contains("Grain\n  unknown");
  }

  @Test
  void aPresumedGrainIsNoKey() {
    Description orders = shop.run(new DescribeTool(), "name", "stg_orders");
    assertThat(orders.grain().sentence()).isEqualTo("probably one row per order_id");
    assertThat(orders.grain().probableKey()).containsExactly("order_id");
    assertThat(orders.keys()).isEmpty();
  }

  @Test
  void aWideTableIsCutToFitAndKeepsItsMeasures() {
    String labels =
        IntStream.range(0, 400)
            .mapToObj(i -> "'a' as label_%d_name".formatted(i))
            .collect(Collectors.joining(", "));
    shop.model(
        "wide",
        "select customer_id, %s, sum(cents) as last_of_all from {{ ref('base_orders') }} group by 1"
            .formatted(labels));
    assertThat(shop.text(new DescribeTool(), "name", "wide"))
        .hasSizeLessThanOrEqualTo(DescriptionText.BUDGET)
        .contains(
            "one row per customer_id", "Measures (1)\n  last_of_all", "Columns (402)", "--limit 0");
    assertThat(shop.text(new DescribeTool(), "name", "wide", "limit", 0))
        .contains("label_399_name");
    assertThat(shop.run(new DescribeTool(), "name", "wide", "limit", 3).columns())
        .extracting(Description.Column::name)
        .containsExactly("customer_id", "label_0_name", "last_of_all");
    assertThat(
            shop.run(new DescribeTool(), "name", "wide", "columns", List.of("_399,LAST")).columns())
        .extracting(Description.Column::name)
        .containsExactly("label_399_name", "last_of_all");
  }

  @Test
  void joinsAreClassifiedAndRepeatedMeasuresNamed() {
    shop.model(
            "lifetime",
            "select customer_id, sum(total) as worth from {{ ref('stg_orders') }} group by 1")
        .model(
            "spread",
            """
            select l.customer_id, m.month, l.worth, m.cents
            from {{ ref('lifetime') }} l
            join {{ ref('monthly') }} m on m.customer_id = l.customer_id
            """);
    Grain grain = grain("spread");
    assertThat(grain.joins())
        .extracting(Grain.Join::cardinality, Grain.Join::line)
        .containsExactly(tuple("one-to-many", 3));
    assertThat(grain.measures())
        .extracting(Grain.Measure::columns, Grain.Measure::per)
        .containsExactly(tuple(List.of("worth"), List.of("customer_id")));
  }
}
