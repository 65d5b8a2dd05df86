package grainline.sql.step;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.write.SqlBuilder;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettlingQueryTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
      POSTGRES ~ b."Order Id" = a.k and b."group" in (1, 2) ~ select "Order Id", count(*) from shop."order" where "group" in (1, 2) group by "Order Id" having count(*) > 1
      BIGQUERY ~ lower(b.`key`) = a.k and (b.x = 'it\\'s' or b.x is null) ~ select lower(`key`), count(*) from shop.`order` where x = 'it\\'s' or x is null group by lower(`key`) having count(*) > 1
      SNOWFLAKE ~ b.v:userId::int = a.k ~ select cast(v:"userId" as int), count(*) from shop."ORDER" group by cast(v:"userId" as int) having count(*) > 1
      POSTGRES ~ b.k = a.k and b.x in (select c.x from c) ~ none
      """)
  void quotesItsNamesOrGivesNoQuery(Dialect dialect, String condition, String expected) {
    BoundQuery query =
        SqlAnalyzer.bind(
            "select a.k from a left join b on " + condition,
            dialect,
            name -> Table.unknown(name.toString()));
    Step.Join join =
        Steps.of(query, new Definitions(query)).stream()
            .filter(Step.Join.class::isInstance)
            .map(Step.Join.class::cast)
            .findFirst()
            .orElseThrow();
    assertThat(
            SettlingQuery.of(join, dialect, scan -> SqlBuilder.table(List.of("shop", "order")))
                .orElse("none"))
        .isEqualTo(expected);
  }
}
