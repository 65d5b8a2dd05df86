package grainline.tools.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A patch is judged by the files, though the warehouse knows only the tables before it. */
class ProfiledEditsTest {
  @TempDir Path folder;

  private Shop shop(String settings) {
    Shop shop = new Shop(folder);
    shop.file("dbt_project.yml", "name: shop\nprofile: shop\n" + settings);
    shop.file("models/sales.sql", "select id, ref, person_id from {{ source('raw', 'orders') }}");
    shop.file(
        "models/sales.yml", "models: [{name: sales, columns: [{name: ref, tests: [unique]}]}]");
    shop.file("models/scored.py", "def model(dbt, session):\n    return dbt.ref('extra_rows')\n");
    shop.file("models/extra_rows.sql", "select 1 as id");
    shop.file(
        "models/tiers.sql",
        "select b.tier, sum(s.id) as total from {{ ref('sales') }} s"
            + " join {{ ref('buyers') }} b on b.id = s.person_id group by 1");
    shop.sql(
        "create table marts.sales (id int primary key, ref text, person_id int not null)",
        "insert into marts.sales from raw.orders",
        "create table marts.scored as select 1 as id");
    shop.text("index", "warehouse", "shop.duckdb");
    return shop;
  }

  @Test
  void whatTheWarehouseAddsOrContradictsDoesNotStopARename() {
    Shop shop = shop("");
    for (String name : new String[] {"buyers", "sales", "scored", "buyers.id", "sales.ref"}) {
      assertThat(shop.text("rename", "name", name, "to", "other"))
          .as(name)
          .contains("verified")
          .doesNotContain("Not verified");
    }
  }

  @Test
  void aSettingThatComesWithTheNewNameStillDoes() {
    assertThat(
            shop("models: {shop: {other: {+materialized: table}}}")
                .text("rename", "name", "buyers", "to", "other"))
        .contains("other settings, tests or columns");
  }

  @Test
  void aFixIsVerifiedThoughItOutdatesAProfile() {
    Shop shop = shop("");
    shop.file(
        "models/buyers.sql",
        "select id, tier from {{ source('raw', 'people') }} where tier != null");
    shop.text("profile", "force", true);
    assertThat(shop.text("fix", "rules", "null_comparison")).contains("1 edit in 1 file, verified");
  }
}
