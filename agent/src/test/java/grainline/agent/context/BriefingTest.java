package grainline.agent.context;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.agent.Business;
import grainline.workspace.index.Index;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BriefingTest {
  @TempDir Path root;

  private static String brief(Business shop, Index index) {
    return Briefing.of(
            new Briefing.Request("takings", Set.of(Rung.DDL, Rung.DOCS), false, List.of(), 4000),
            SchemaIndex.of(shop.context, index),
            shop.context,
            index)
        .text();
  }

  @Test
  void whatOneQuestionWorksOutServesTheNextUntilTheProjectChanges() {
    Business shop = new Business(root);
    SchemaIndex schema = shop.context.ask(index -> SchemaIndex.of(shop.context, index));
    assertThat(shop.context.<String>ask(index -> brief(shop, index))).contains("status = 'paid'");

    // Its index is closed by now, so it can give only what was kept.
    SheetFacts facts = shop.context.ask(index -> new SheetFacts(index, schema.facts));
    Sheet takings = schema.sheet("model:shop.takings");
    assertThat(facts.population(takings, 3).orElseThrow()).contains("status = 'paid'");
    assertThat(facts.grain(takings).orElseThrow()).contains("customer_id");

    shop.edit("models/takings.sql", "'paid'", "'settled'");
    assertThat(shop.context.<String>ask(index -> brief(shop, index)))
        .contains("status = 'settled'");
  }
}
