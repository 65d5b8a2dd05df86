package grainline.tools.describe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.UsageException;
import grainline.tools.Shop;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescribeToolTest {
  private Shop shop;

  @BeforeEach
  void stock(@TempDir Path folder) {
    shop = new Shop(folder).stocked();
  }

  private Description describe(String name) {
    return shop.run(new DescribeTool(), "name", name);
  }

  @ParameterizedTest
  @CsvSource({
    "STG_ORDERS, model:shop.stg_orders",
    "shop.stg_orders, model:shop.stg_orders",
    "model.shop.stg_orders, model:shop.stg_orders",
    "main.stg_orders, model:shop.stg_orders",
    "./models/stg_orders.sql, model:shop.stg_orders",
    "Stg_Orders.TOTAL, model:shop.stg_orders#total",
    "model:shop.stg_orders#total, model:shop.stg_orders#total",
    "order_id, model:shop.stg_orders#order_id",
    "customers, source:shop.raw.customers",
    "revenue, model:shop.revenue"
  })
  void anyUnambiguousShortFormNamesAThing(String name, String id) {
    assertThat(describe(name).id()).isEqualTo(id);
  }

  @ParameterizedTest
  @CsvSource({
    "region, model:shop.regions#region",
    "stg_ordres, Did you mean stg_orders",
    "stg_orders.totl, Did you mean stg_orders.total",
    "'', Nothing is called"
  })
  void anyOtherNameGetsCandidates(String name, String offered) {
    assertThatThrownBy(() -> describe(name))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(offered);
  }

  @Test
  void aModelHasItsColumnsAndKeys() {
    Description customers = describe("stg_customers");
    assertThat(customers.columns())
        .extracting(Description.Column::name)
        .containsExactly("customer_id", "region");
    assertThat(customers.keys()).containsExactly(List.of("customer_id"));
    assertThat(customers.moreColumns()).isFalse();
  }

  @Test
  void aSourceShowsTheColumnsThatItsReadersName() {
    assertThat(describe("raw.orders").columnsInUse())
        .containsExactly("cents", "customer_id", "id", "note", "secret", "status");
  }

  @Test
  void aColumnHasItsExpressionAndTheDescriptionOfWhatItCopies() {
    assertThat(describe("stg_orders.total").expression()).isEqualTo("cents / 100 as total");
    assertThat(describe("regions.region").description()).startsWith("The sales territory.");
  }
}
