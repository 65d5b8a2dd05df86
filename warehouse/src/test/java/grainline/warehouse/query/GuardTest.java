package grainline.warehouse.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
  private static final AllowedFunctions FUNCTIONS =
      new AllowedFunctions(Set.copyOf(AllowedFunctions.common()), Set.of());
  private static final StoredTable ORDERS =
      new StoredTable(
          new StoredName("db", "shop", "Orders"), false, "", "", -1, -1, "", List.of(), List.of());

  private static String pass(Engine engine, String sql) {
    return Guard.parse(sql, engine)
        .pass(
            FUNCTIONS,
            name -> {
              if (!name.getLast().equals("orders")) {
                throw new Refusal("no table " + name.getLast());
              }
              return ORDERS;
            })
        .sql();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      DUCKDB    | select 1; select 2                                              | 2 statements
      DUCKDB    | -- nothing                                                      | empty
      DUCKDB    | delete from orders                                              | Only a SELECT
      DUCKDB    | set threads = 1                                                 | Only a SELECT
      DUCKDB    | copy orders to 'x.csv'                                          | Only a SELECT
      DUCKDB    | explain analyze select 1                                        | Only a SELECT
      DUCKDB    | select * from 'x.csv'                                           | is a file
      DUCKDB    | select * from "x.csv"                                           | no table x.csv
      DUCKDB    | select * from read_csv('x.csv')                                 | read_csv()
      DUCKDB    | select * from query('select 1')                                 | query()
      DUCKDB    | select 1 order by (select nextval('s'))                         | nextval()
      DUCKDB    | select sum(1) over (order by getenv('X'))                       | getenv()
      DUCKDB    | select * from orders limit (select count(*) from other)         | no table other
      DUCKDB    | select from from                                                | not understood
      DUCKDB    | select $1                                                       | parameter
      POSTGRES  | with gone as (delete from orders returning *) select * from gone | It writes
      POSTGRES  | select * into copied from orders                                | Only a SELECT
      POSTGRES  | select * from (select * from orders for update) as o            | locks
      POSTGRES  | select * from orders tablesample system (pg_sleep(1))           | not understood
      POSTGRES  | select * from (with other as (select 1) select 1) as a, other   | no table other
      POSTGRES  | with other as (select * from other) select * from other         | no table other
      POSTGRES  | with "Other" as (select 1) select * from other                  | no table other
      POSTGRES  | select mine.lower('a')                                          | mine.lower()
      SQLITE    | select load_extension('x')                                      | load_extension()
      SNOWFLAKE | select * from @stage                                            | is a file
      SNOWFLAKE | select numbers.nextval                                          | sequence
      SNOWFLAKE | select system$cancel_all_queries(1)                             | system$cancel_all_queries()
      BIGQUERY  | select * from external_query('c', 'select 1')                   | external_query()
      """)
  void refuses(Engine engine, String sql, String reason) {
    assertThatThrownBy(() -> pass(engine, sql))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
  }

  @Test
  void eachStatementOfASnowflakeChainIsJudged() {
    assertThat(pass(Engine.SNOWFLAKE, "select * from orders ->> select 1 from $1"))
        .isEqualTo("select * from \"db\".\"shop\".\"Orders\" ->> select 1 from $1");
    for (String chain :
        List.of(
            "select 1 ->> delete from orders",
            "select 1 ->> call p()",
            "select * from secrets ->> select 1",
            "select 1 ->> with c as (select 1) insert into orders select * from c",
            "select 1 ->> select * from $2",
            "show tables ->> select * from $1")) {
      assertThatThrownBy(() -> pass(Engine.SNOWFLAKE, chain), chain).isInstanceOf(Refusal.class);
    }
  }

  @Test
  void aCarriageReturnEndsAComment() {
    assertThatThrownBy(() -> pass(Engine.POSTGRES, "select 1 --\r; delete from orders"))
        .hasMessageContaining("2 statements");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select ';', /* ; */ 'delete' as \"drop\"",
        "select current_date, extract(year from now()), cast(1 as text), interval '1 day'",
        "with recursive n (i) as (select 1 union all select i + 1 from n where i < 3) select * from n",
        "select * from unnest([1, 2]), generate_series(1, 2)",
        "values (1), (2)"
      })
  void passesAReadAsWritten(String sql) {
    assertThat(pass(Engine.DUCKDB, sql + "; -- done")).isEqualTo(sql);
  }

  @Test
  void namesEachTableInFullAndLeavesCtesAlone() {
    assertThat(
            pass(
                Engine.DUCKDB,
                "with orders as (select * from orders using sample 5) select * from orders join shop.orders o using (id)"))
        .isEqualTo(
            "with orders as (select * from \"db\".\"shop\".\"Orders\" using sample 5) select * from orders join \"db\".\"shop\".\"Orders\" o using (id)");
  }
}
