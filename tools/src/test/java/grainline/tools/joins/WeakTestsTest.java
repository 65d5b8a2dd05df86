package grainline.tools.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.sql.schema.Risk;
import grainline.tools.Shop;
import grainline.tools.describe.DescribeTool;
import grainline.tools.describe.Grain;
import grainline.tools.sql.SqlTool;
import grainline.workspace.joins.JoinPaths;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A test that lets a build pass with bad rows makes no join safe, in any tool. */
class WeakTestsTest {
  @TempDir Path folder;

  private Shop shop(String unique, String notNull, String relationship) {
    return new Shop(folder)
        .model("people", "select id, region from {{ source('raw', 'customers') }}")
        .model("named", "select id, region from {{ ref('people') }}")
        .model("sales", "select buyer, total from {{ source('raw', 'orders') }}")
        .model(
            "report",
            "select region, sum(total) as total from {{ ref('sales') }} join {{ ref('named') }} on id = buyer group by 1")
        .write(
            "models/tests.yml",
            """
            models:
              - {name: people, columns: [{name: id, tests: [{unique: {%s}}]}]}
              - name: sales
                columns: [{name: buyer, tests: [{not_null: {%s}}, {relationships: {to: "ref('named')", field: id, %s}}]}]
            """
                .formatted(unique, notNull, relationship));
  }

  private static JoinPaths.Path path(Shop shop) {
    return shop.run(new JoinsTool(), "from", "sales", "to", "named").paths().getFirst();
  }

  private static Grain.Join join(Shop shop) {
    return shop.run(new DescribeTool(), "name", "report").grain().joins().getFirst();
  }

  @Test
  void strictTestsDo() {
    Shop shop = shop("", "", "");
    assertThat(path(shop).verdict()).isEqualTo(JoinPaths.Verdict.SAFE);
    assertThat(join(shop).lookUp()).isTrue();
    assertThat(join(shop).left().mayBeDropped()).isFalse();
    assertThat(shop.run(new SqlTool(), "all", true, "notes", true).findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"severity: warn", "error_if: '>5'", "where: 'day >= current_date - 3'"})
  void aWeakKeyMayRepeatRows(String weak) {
    Shop shop = shop(weak, "", "");
    assertThat(path(shop).verdict()).isEqualTo(JoinPaths.Verdict.UNKNOWN);
    assertThat(path(shop).fanOut()).isEmpty();
    assertThat(join(shop).left().repeated()).isEqualTo(Risk.UNKNOWN);
    assertThat(shop.run(new SqlTool(), "all", true, "notes", true).findings())
        .extracting(each -> each.code().label(), Diagnostic::severity)
        .containsExactly(tuple("fan_out", Severity.NOTE));
  }

  @ParameterizedTest
  @CsvSource({"severity: warn, ''", "'', severity: warn"})
  void aWeakReferenceMayDropRows(String notNull, String relationship) {
    Shop shop = shop("", notNull, relationship);
    assertThat(path(shop).verdict()).isEqualTo(JoinPaths.Verdict.UNKNOWN);
    assertThat(path(shop).fanOut()).contains(1.0);
    assertThat(join(shop).left().mayBeDropped()).isTrue();
  }
}
