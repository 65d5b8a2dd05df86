package grainline.sql.write;

import static org.junit.jupiter.api.Assertions.assertEquals;

import grainline.sql.parse.SqlParser;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class QuotingTest {
  @ParameterizedTest
  @EnumSource(Dialect.class)
  void namesAndTextReadBackAsTheyWere(Dialect dialect) {
    for (String text :
        List.of("order", "O'Hara", "a\"b", "a`b", "ends in \\", "\\'", "a\nb", "--")) {
      String sql =
          "select " + Quoting.string(text, dialect) + " as " + Quoting.identifier(text, dialect);
      Query query = ((Statement.Read) SqlParser.statement(sql, dialect)).query();
      Expr.Item item = ((Query.Select) query).items().getFirst();
      assertEquals(text, ((Expr.Literal) item.value()).value(), sql);
      assertEquals(text, Objects.requireNonNull(item.alias()).text(), sql);
    }
  }

  @Test
  void aNameIsQuotedOnlyIfItHasToBeAndKeepsItsMeaning() {
    assertEquals("total", Quoting.column("total", Dialect.SNOWFLAKE));
    assertEquals("\"ORDER\"", Quoting.column("order", Dialect.SNOWFLAKE));
    assertEquals("\"Total\"", Quoting.column("Total", Dialect.POSTGRES));
    assertEquals("`my-project`", Quoting.folded("my-project", Dialect.BIGQUERY));
    assertEquals("ORDERS", Quoting.stored("ORDERS", Dialect.SNOWFLAKE));
    assertEquals("\"ORDER\"", Quoting.stored("ORDER", Dialect.SNOWFLAKE));
    assertEquals("\"orders\"", Quoting.stored("orders", Dialect.SNOWFLAKE));
  }
}
