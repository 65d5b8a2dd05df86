package grainline.sql.simplify;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Scalar;
import grainline.sql.text.Dialect;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimplifierTest {
  private static final String DDL =
      "create table t (i int, j int, k int, f double, n decimal(9, 2), s text, b boolean, d date);";

  /** Two expressions over the same columns. The type of {@code u} is not known. */
  private static List<Scalar> bind(String first, String second, Dialect dialect) {
    BoundQuery query =
        SqlAnalyzer.bind(
            "select " + first + " p, " + second + " q from t, (select u from open) o",
            dialect,
            Fixtures.catalog(DDL));
    Definitions definitions = new Definitions(query);
    return query.outputs().stream()
        .map(output -> definitions.resolve(new Scalar.Ref(output.column())))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          value ~ i > 2 and j = k ~ k = j and 3 <= i
          value ~ i between 1 and 3 ~ i in (3, 2, 1)
          value ~ not (i < 1 or s = 'a') ~ s <> 'a' and i >= 1
          value ~ s not in ('a', 'b') ~ s <> 'b' and s <> 'a'
          value ~ n < 1 or n > 1 ~ n <> 1.0
          value ~ (b and i = 1) or (b and j = 1) ~ b and (j = 1 or i = 1)
          value ~ case when u is null then 0 else u end ~ coalesce(u, 0)
          value ~ case when i is not null then i when j is not null then j else 0 end ~ coalesce(i, ifnull(j, 0))
          value ~ case when s = '' then null else s end ~ nullif(s, '')
          value ~ case when u is not null then true else false end ~ coalesce(u is not null, false)
          value ~ if(i > 1, true, false) ~ coalesce(i > 1, false)
          value ~ if(i is null, 'a', 'b') ~ if(i is not null, 'b', 'a')
          value ~ case s when 'a' then 1 when 'b' then 1 else if(b, 2, 3) end ~ case when s in ('a', 'b') then 1 when b then 2 else 3 end
          value ~ case when 1 = 1 then 2 * 3 else 0 end ~ 6
          condition ~ i > 1 and i is not null ~ i > 1
          condition ~ coalesce(b, false) ~ b
          condition ~ case when i > 1 then 1 else 0 end = 1 ~ i > 1
          condition ~ coalesce(s, '') <> 'a' ~ s is distinct from 'a'
          condition ~ coalesce(s, '') <> 'a' ~ s <> 'a' or s is null
          condition ~ i = j or (i is null and j is null) ~ i is not distinct from j
          condition ~ i > 5 and i < 3 ~ false
          condition ~ i < j and j < k and k < i ~ false
          condition ~ i = 1 or i <> 1 ~ i is not null
          neither ~ i = 1 or i <> 1 ~ true
          neither ~ n > 2 ~ n >= 3
          neither ~ u > 2 ~ u >= 3
          neither ~ s = 'a' and s = 'A' ~ false
          neither ~ u = '1' and u = '01' ~ false
          neither ~ if(i > 1, 'a', 'b') ~ if(i <= 1, 'b', 'a')
          neither ~ case when false then 0.5 else i end ~ i
          neither ~ not coalesce(b, false) ~ not b
          neither ~ random() < 0.5 and random() < 0.5 ~ random() < 0.5
          neither ~ list_filter([i], x -> x is null) ~ list_filter([i], x -> false)
          """)
  void givesOneFormToWhatIsTheSame(String sameAs, String first, String second) {
    List<Scalar> both = bind(first, second, Dialect.DUCKDB);
    Simplifier one = new Simplifier(Dialect.DUCKDB);
    Simplifier other = new Simplifier(Dialect.DUCKDB);
    boolean values = one.simplify(both.getFirst()).equals(other.simplify(both.getLast()));
    boolean conditions =
        one.simplifyCondition(both.getFirst()).equals(other.simplifyCondition(both.getLast()));
    assertThat(values ? "value" : conditions ? "condition" : "neither").isEqualTo(sameAs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          true ~ DUCKDB ~ u > 5 ~ u > 3
          false ~ DUCKDB ~ u > 3 ~ u > 5
          true ~ DUCKDB ~ u = 'paid' ~ u in ('paid', 'sent')
          true ~ DUCKDB ~ u = 'paid' ~ u <> 'void'
          true ~ DUCKDB ~ u not in ('a', 'b') ~ u <> 'a'
          true ~ DUCKDB ~ u >= '2024-02-01' ~ u > '2024-01-01'
          true ~ DUCKDB ~ d >= date '2024-02-01' ~ d > date '2024-01-01'
          false ~ DUCKDB ~ s > 'b' ~ s > 'a'
          true ~ DUCKDB ~ lower(s) like 'a%' ~ s is not null
          true ~ DUCKDB ~ i = j and j > 4 ~ i > 2
          true ~ DUCKDB ~ i < j and j <= k ~ i <> k
          true ~ DUCKDB ~ i < j and j < 4 ~ i < 9
          true ~ DUCKDB ~ u < i ~ u <= i
          true ~ DUCKDB ~ b and i = 1 ~ b or j = 2
          true ~ DUCKDB ~ i = 1 or j = 1 ~ i > 0 or j > 0 or b
          false ~ DUCKDB ~ i = 1 or j = 1 ~ i is not null
          true ~ DUCKDB ~ i is null ~ coalesce(i, 0) = 0
          false ~ DUCKDB ~ b ~ i = 1 or i <> 1
          false ~ DUCKDB ~ i = i or b ~ b
          false ~ DUCKDB ~ random() < 0.1 ~ random() < 0.5
          true ~ DUCKDB ~ f <> 1 ~ f < 1 or f > 1
          false ~ BIGQUERY ~ f <> 1 ~ f < 1 or f > 1
          false ~ BIGQUERY ~ not f < 1 ~ f >= 1
          true ~ BIGQUERY ~ f > 5 ~ f > 3
          true ~ BIGQUERY ~ u > 5 ~ u > 3
          true ~ BIGQUERY ~ u between 2 and 3 ~ u < 4
          """)
  void decidesImplication(boolean expected, Dialect dialect, String premise, String conclusion) {
    List<Scalar> both = bind(premise, conclusion, dialect);
    assertThat(new Simplifier(dialect).implies(both.getFirst(), both.getLast()))
        .isEqualTo(expected);
  }
}
