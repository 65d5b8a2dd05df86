package grainline.tools.domains;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.tools.Shop;
import grainline.tools.outline.OutlineTool;
import grainline.workspace.domains.Domain;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DomainsToolTest {
  @TempDir Path folder;

  @Test
  void groupsByLineageAndNamesThoughEverythingReadsTheCalendar() {
    Shop shop = new Shop(folder).model("calendar", "select 1 as day");
    for (String subject : List.of("invoice", "campaign")) {
      shop.model(
          "stg_" + subject + "s",
          "select distinct id as " + subject + "_id from {{ source('raw', 'orders') }}");
      shop.model(
          "fct_" + subject + "s",
          "select * from {{ ref('stg_" + subject + "s') }}, {{ ref('calendar') }}");
      shop.model(
          subject + "_totals", "select count(*) as n from {{ ref('fct_" + subject + "s') }}");
    }
    shop.model("takings", "select n as revenue from {{ ref('invoice_totals') }}");
    assertThat(shop.run(new DomainsTool()).domains())
        .extracting(Domain::name)
        .containsExactlyInAnyOrder("invoice", "campaign");

    Domain revenue = shop.run(new DomainsTool(), "about", "revenue").domains().getFirst();
    assertThat(revenue.models())
        .extracting(Domain.Member::name)
        .contains("takings", "stg_invoices")
        .doesNotContain("fct_campaigns");
    assertThat(revenue.evidence())
        .contains(
            new Domain.Trait("word", "invoice", 3, 3), new Domain.Trait("key", "invoice_id", 2, 2));
    assertThat(shop.text(new OutlineTool(), "uri", "domain:revenue"))
        .contains("model:shop.takings");
    assertThat(shop.run(new DomainsTool(), "about", "weather").domains()).isEmpty();
  }
}
