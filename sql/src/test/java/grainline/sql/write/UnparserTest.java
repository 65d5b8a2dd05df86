package grainline.sql.write;

import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.select;
import static grainline.sql.write.SqlBuilder.string;
import static grainline.sql.write.SqlBuilder.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UnparserTest {
  private static final Catalog UNKNOWN = name -> Table.unknown(name.toString());

  private static List<String> lines(String resource) throws IOException {
    try (InputStream in =
        Objects.requireNonNull(UnparserTest.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    }
  }

  static List<String> cases() throws IOException {
    return lines("unparser.txt");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void writesWhatTheDialectReads(String line) {
    String[] parts = line.split(" ~ ", -1);
    String[] dialects = parts[0].split(">", -1);
    Dialect from = Dialect.named(dialects[0]).orElseThrow();
    String written;
    try {
      written =
          dialects.length == 1
              ? RoundTrip.check(parts[1], from, UNKNOWN)
              : Dialect.named(dialects[1])
                  .map(Unparser::of)
                  .orElse(Unparser.SQLITE)
                  .query(RoundTrip.parse(parts[1], from));
    } catch (SqlException e) {
      written = "error: " + e.reason();
    }
    assertThat(written).isEqualTo(parts[parts.length - 1]);
  }

  @Test
  void theQueriesOfThePlanDiffComeBackTheSame() throws IOException {
    List<String> queries =
        lines("/plan-diff.txt").stream().filter(line -> line.matches("[-+] .*")).toList();
    assertThat(queries).isNotEmpty();
    queries.forEach(line -> RoundTrip.check(line.substring(2), Dialect.DUCKDB, UNKNOWN));
  }

  @Test
  void namesStayNamesAndVerbatimSqlKeepsToItself() {
    SelectBuilder select =
        select(column("order"), column("a\" from x --"))
            .from(table("group"))
            .where(new Verbatim("a or b -- why"))
            .where(infix(column("c"), "=", string("it's \\")));
    assertThat(Unparser.of(Dialect.SNOWFLAKE).query(select))
        .isEqualTo(
            "select \"ORDER\", \"a\"\" from x --\" from \"GROUP\" where (a or b -- why\n) and c = 'it\\'s \\\\'");
    assertThat(Unparser.SQLITE.query(select))
        .isEqualTo(
            "select `order`, `a\" from x --` from `group` where (a or b -- why\n) and c = 'it''s \\'");
  }
}
