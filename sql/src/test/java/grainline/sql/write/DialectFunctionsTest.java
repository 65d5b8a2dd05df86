package grainline.sql.write;

import static grainline.sql.write.SqlBuilder.column;
import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.syntax.Expr;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectFunctionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
      BIGQUERY ~ datetime_trunc(t, isoweek) ~ datetime_sub(cast(t as datetime), interval 3 month) ~ datetime_add(t, interval (date_diff(date(b), date(a), day)) day) ~ approx_quantiles(t, 1000)[offset(500)]
      SNOWFLAKE ~ date_trunc('week', t) ~ dateadd(month, -3, t) ~ dateadd(day, datediff(day, a, b), t) ~ approx_percentile(t, 0.5)
      TRINO ~ date_trunc('week', t) ~ date_add('month', -3, t) ~ date_add('day', date_diff('day', a, b), t) ~ approx_percentile(t, 0.5)
      POSTGRES ~ date_trunc('week', t) ~ t - interval '3 month' ~ t + (cast(b as date) - cast(a as date)) * interval '1 day' ~ percentile_cont(0.5) within group (order by t)
      """)
  void eachDialectGetsItsOwn(
      Dialect dialect, String week, String earlier, String moved, String median) {
    DialectFunctions functions = new DialectFunctions(dialect);
    Expr time = column("t");
    assertThat(
            Stream.of(
                    functions.truncate(TimeUnit.WEEK, time),
                    functions.shift(time, -1, TimeUnit.QUARTER),
                    functions.plusDaysBetween(time, column("a"), column("b")),
                    functions.approximatePercentile(time, new BigDecimal("0.5")))
                .map(Unparser.of(dialect)::expression))
        .containsExactly(week, earlier, moved, median);
  }
}
