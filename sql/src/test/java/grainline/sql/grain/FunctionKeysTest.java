package grainline.sql.grain;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What functions do to keys in each engine. */
class FunctionKeysTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
      true ~ SNOWFLAKE ~ select hash(order_id) k from orders
      false ~ SPARK ~ select hash(order_id) k from orders
      false ~ DATABRICKS ~ select hash(order_id, line_no) k from order_items
      false ~ POSTGRES ~ select hashtext(email) k from customers
      false ~ TRINO ~ select crc32(to_utf8(email)) k from customers
      true ~ SPARK ~ select xxhash64(order_id, line_no) k from order_items
      false ~ SPARK ~ select xxhash64(a, b) k from (select distinct a, b from open)
      false ~ POSTGRES ~ select order_id, parts(status) from orders
      false ~ POSTGRES ~ select order_id, upper(our.parts(status)) from orders
      false ~ POSTGRES ~ select order_id from orders order by parts(status)
      false ~ POSTGRES ~ select order_id from orders order by generate_series(1, 2)
      true ~ POSTGRES ~ select order_id, coalesce(tidy(status), '') from orders
      true ~ POSTGRES ~ select order_id, pg_catalog.initcap(status) from orders where tidy(status) = 'a'
      true ~ POSTGRES ~ select distinct parts(status) p from orders order by p
      false ~ DUCKDB ~ select order_id, unlist([1, 2]) from orders
      false ~ DUCKDB ~ select order_id, pair(total, 1) from orders
      true ~ DUCKDB ~ select order_id, generate_series(1, total), list_sum([total]) from orders
      false ~ SPARK ~ select order_id, our_generator(status) from orders
      true ~ SPARK ~ select order_id, upper(our_udf(status)), get_json_object(status, '$.a') from orders
      true ~ SNOWFLAKE ~ select order_id, parts(status) from orders
      true ~ BIGQUERY ~ select order_id, our.parts(status) from orders
      """)
  void thereIsAKeyOnlyIfNoFunctionCanRepeatIt(boolean keyed, Dialect dialect, String sql) {
    assertThat(keys(dialect, sql).isEmpty()).isEqualTo(!keyed);
  }

  @Test
  void fieldsThatDifferInCaseAreTwo() {
    assertThat(
            keys(Dialect.BIGQUERY, "select string(j.Id) a, string(j.id) b from open group by 1, 2"))
        .containsExactly(List.of("a", "b"));
  }

  private static List<List<String>> keys(Dialect dialect, String sql) {
    return SqlAnalyzer.analyze(sql, dialect, Fixtures.catalog(Fixtures.SHOP))
        .result()
        .constraints()
        .stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(key -> ((Constraint.Unique) key).columns())
        .toList();
  }
}
