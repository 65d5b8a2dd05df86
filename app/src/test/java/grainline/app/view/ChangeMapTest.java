package grainline.app.view;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.Store;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeMapTest {
  @TempDir Path folder;

  @Test
  void whatIsDeletedIsDrawnAndOnlyWhatIsEditedIsMarkedSo() throws IOException {
    Store store = Store.in(folder).commit();
    Files.delete(folder.resolve("models/sold.sql"));
    try (Context context = store.context()) {
      ChangeMap change = ChangeMap.of(new ChangeMap.Request(null, null), context);
      assertThat(change.marks())
          .extracting(mark -> mark.id() + " " + mark.role())
          .containsExactly(
              "model:store.sold DELETED",
              "model:store.sales AFFECTED",
              "exposure:store.board AFFECTED");
      assertThat(change.drawing().wires()).hasSize(2);
    }
  }

  @Test
  void aWideChangeIsDrawnOnlyToItsDashboardsAndThroughFields() {
    Store store = Store.in(folder);
    for (int i = 0; i < 20; i++) {
      store.write("models/reader_" + i + ".sql", "select total from {{ ref('sold') }}");
    }
    store
        .write(
            "looker/shop.model.lkml",
            """
            view: takings { sql_table_name: sold ;; dimension: amount { sql: ${TABLE}.total ;; } }
            explore: takings {}""")
        .write(
            "looker/till.dashboard.lookml",
            """
            - dashboard: till
              elements: [{name: sums, model: shop, explore: takings, fields: [takings.amount]}]""")
        .commit()
        .write(
            "models/sold.sql",
            "select item_id, total + 1 as total from {{ ref('orders') }} join {{ ref('items') }} using (order_id)");
    try (Context context = store.context()) {
      ChangeMap change = ChangeMap.of(new ChangeMap.Request(null, null), context);
      assertThat(change.check().affected()).anyMatch(each -> each.name().equals("takings.amount"));
      Drawing drawing = change.drawing();
      assertThat(drawing.boxes())
          .extracting(box -> box.card().name())
          .containsExactlyInAnyOrder("sold", "sales", "board", "sums", "till");
      assertThat(drawing.focus()).isEqualTo(List.of("model:store.sold"));
      assertThat(drawing.boxes().getFirst().card().further()).isEqualTo(20);
      assertThat(drawing.notes()).singleElement().asString().startsWith("Only the paths");
    }
  }
}
