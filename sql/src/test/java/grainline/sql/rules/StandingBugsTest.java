package grainline.sql.rules;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case of a fixture has a title, a query, and its findings with the text that each marks. */
class StandingBugsTest {
  private static final String DDL =
      Fixtures.SHOP
          + """
          create table dim_shops (shop_key int, shop_id int, rent int, valid_from date, valid_to date, is_current boolean);
          create table staff_history (staff_id int, pay int, hired_start_at date, hired_end_at date, is_current_record boolean);
          create table coupons (code text, cut int, valid_from date, valid_to date);
          create table stock (product_id int, snapshot_date date, units int);
          create table readings (sensor int, level double);
          """;

  @ParameterizedTest
  @ValueSource(strings = {"conditions", "nulls", "windows", "time"})
  void findsTheBugAndSparesTheIdiom(String name) throws IOException {
    Path file = Path.of("src/test/resources/grainline/sql/rules", name + ".txt");
    List<String> answered = new ArrayList<>();
    for (String fixture : Files.readString(file).split("\n\n", -1)) {
      List<String> lines = fixture.lines().limit(2).toList();
      answered.add(String.join("\n", lines) + "\n" + check(lines.get(1)));
    }
    String text = String.join("\n", answered);
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
  }

  private static String check(String sql) {
    StringBuilder text = new StringBuilder();
    for (Diagnostic finding :
        SqlAnalyzer.analyze(sql, Dialect.DUCKDB, Fixtures.catalog(DDL)).findings()) {
      if (finding.kind() != Code.FAN_OUT) {
        text.append(
            "| %s %s%s at `%s`: %s\n"
                .formatted(
                    finding.severity(),
                    finding.code(),
                    finding.direction() == null ? "" : " " + finding.direction(),
                    finding.span().of(sql),
                    finding.message()));
        finding.intent().forEach(intent -> text.append("|   " + intent.text() + "\n"));
      }
    }
    return text.toString();
  }
}
