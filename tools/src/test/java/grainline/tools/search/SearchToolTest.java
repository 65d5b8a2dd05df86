package grainline.tools.search;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Shop;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchToolTest {
  private Shop shop;

  @BeforeEach
  void stock(@TempDir Path folder) {
    shop = new Shop(folder).stocked().write("models/crm/HubSpotDeals.sql", "select 1 as deal_id");
  }

  @ParameterizedTest
  @CsvSource({
    "revenue, revenue",
    "boardDeck, board_deck",
    "hubspot, HubSpotDeals",
    "hub spot deal, HubSpotDeals",
    "signing up, stg_customers",
    "custmers stg, stg_customers",
    "what is the sales territory, stg_customers.region",
    "stg_orders.total, stg_orders.total",
    "reven, revenue",
    "boarddeck, board_deck",
    "revenue zebra, revenue",
    "'\"revenue* OR (NEAR', revenue"
  })
  void theBestHitComesFirst(String query, String first) {
    assertThat(shop.run(new SearchTool(), "query", query).hits().getFirst().name())
        .isEqualTo(first);
  }

  @Test
  void theFirstHitsOfHundredsAreThoseOfTheWholeList() {
    Random random = new Random(1);
    List<String> words = List.of("net", "amount", "usd", "daily", "fee", "netting");
    Supplier<String> word = () -> words.get(random.nextInt(words.size()));
    for (int i = 0; i < 200; i++) {
      Set<String> columns = new TreeSet<>(Set.of("amount_usd"));
      while (columns.size() < 8) {
        columns.add(word.get() + ("_" + word.get()).repeat(random.nextInt(3)));
      }
      String name = word.get() + (i < 6 ? "" : "_" + word.get() + "_" + i);
      shop.model(name, "select 1 as " + String.join(", 1 as ", columns));
    }
    for (String query : List.of("amount", "amount usd", "net", "daily fee", "fee amount_usd")) {
      SearchTool.Result whole = shop.run(new SearchTool(), "query", query, "limit", 0);
      SearchTool.Result first = shop.run(new SearchTool(), "query", query, "limit", 100);
      assertThat(first.total()).as(query).isEqualTo(whole.hits().size()).isGreaterThan(100);
      assertThat(first.hits()).as(query).isEqualTo(whole.hits().subList(0, 100));
    }
  }

  @Test
  void aCutListGivesItsTotal() {
    int all = shop.run(new SearchTool(), "query", "stg customer", "limit", 0).hits().size();
    assertThat(shop.text(new SearchTool(), "query", "stg customer", "limit", 1))
        .contains(
            "models/stg_customers.sql:1: model stg_customers [staging]  Everyone who has signed up.")
        .contains("1 of " + all + " shown");
  }

  @ParameterizedTest
  @CsvSource({"models/crm/, HubSpotDeals.deal_id", "stg_customers, stg_customers.customer_id"})
  void underNarrowsToAFolderOrAModel(String under, String hit) {
    assertThat(shop.run(new SearchTool(), "query", "id", "under", under).hits())
        .extracting(SearchTool.Hit::name)
        .containsExactly(hit);
  }
}
