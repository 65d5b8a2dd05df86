package grainline.sql.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.schema.Catalog;
import grainline.sql.text.Dialect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pairs on either side of the line between the same and not. DuckDB says which side is right. */
class SoundnessTest {
  private static final String LISTED =
      """
      create table t (id int primary key, k int, s text, d decimal(5, 1), f double);
      create table u (id int primary key, k int, s text, d decimal(5, 3));
      """;
  private static final String ROWS =
      """
      insert into t values (1, 1, '01', 1, 1), (2, 1, 'b', 2, 2), (3, null, '3', null, 3), (4, 9, 'a', 4, null);
      insert into u values (1, 1, '01', 1), (2, null, '2', 2), (3, 1, '3', 7);
      create table open as select id, k from t;
      create table loose as select id, k, '0' || id code, [id] a, [k] b, '{"Id": 1, "id": 2}'::json j from t;
      create table mixed as select '01' a, 1 b, '1' c, '1.26' n, 1.4::double f, 'yes' w, true y, null::int z;
      create table padded as select unnest(['1', '01']) id;
      create macro twice(x) as unnest([x, x]);
      """;
  private static final Catalog CATALOG = Fixtures.catalog(LISTED);
  private static Connection duckdb;

  @BeforeAll
  static void open() throws SQLException {
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckdb.createStatement()) {
      statement.execute(LISTED + ROWS);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckdb.close();
  }

  private static List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = duckdb.createStatement();
        ResultSet result =
            statement.executeQuery("select q::text from (" + sql + ") q order by 1")) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }

  private static boolean isSilent(Dialect dialect, String before, String after) {
    return Difference.between(
            SqlAnalyzer.bind(before, dialect, CATALOG),
            Inputs.BY_NAME,
            SqlAnalyzer.bind(after, dialect, CATALOG),
            Inputs.BY_NAME,
            List.of(Fingerprint.Reliance.values()))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          false ~ select id from (select id from t order by id) limit 1 ~ select id from (select id from t order by id desc) limit 1
          false ~ with c as (select s from t order by s) select string_agg(s) v from c ~ with c as (select s from t order by id) select string_agg(s) v from c
          false ~ select id, row_number() over () n from (select id from t order by id) ~ select id, row_number() over () n from (select id from t order by id desc)
          false ~ select distinct on (k) id from (select * from t order by id) ~ select distinct on (k) id from (select * from t order by id desc)
          false ~ select array(select id from t order by id) v ~ select array(select id from t order by id desc) v
          true ~ select sum(id) v from (select id from t order by id) ~ select sum(id) v from t
          true ~ select list(id order by id) v from (select id from t order by k) ~ select list(id order by id) v from t
          false ~ select a = b v from (select r a, r b from (select random() r)) ~ select a = b v from (select random() a, random() b)
          false ~ select count(distinct r) v from (select uuid() r from t), u ~ select count(distinct r) v from (select uuid() r from t, u)
          false ~ select count(*) v from t tablesample (1 rows), u ~ select count(*) v from t, u tablesample (1 rows)
          false ~ select t.d::text v from t join u on t.d = u.d ~ select u.d::text v from t join u on t.d = u.d
          false ~ select t.id::text v from t join u on t.id in (u.s) ~ select u.s::text v from t join u on t.id in (u.s)
          false ~ select t.id::text v from t join u on not t.id <> u.s ~ select u.s::text v from t join u on not t.id <> u.s
          false ~ select *, 1 a, 2 b from open union all select *, 3 a, 4 b from open ~ select *, 1 a, 2 b from open union all select *, 4 b, 3 a from open
          false ~ select 1 a, 2 b, * from open union all select 3 a, 4 b, * from open ~ select 1 a, 2 b, * from open union all select 4 b, 3 a, * from open
          false ~ select * ilike 'i%' from open ~ select * ilike 'k%' from open
          false ~ select trim('a' from s) v from t ~ select trim('a', s) v from t
          false ~ select e'\\n' v ~ select e'\\\\n' v
          false ~ select x'41' v ~ select '41' v
          true ~ select id, rank() over (order by k, d desc) r from t ~ select id, rank() over (order by k asc nulls last, d desc nulls last) r from t
          false ~ select id, rank() over (order by k desc) r from t ~ select id, rank() over (order by k desc nulls first) r from t
          true ~ select id from t order by k desc limit 1 ~ select id from t order by k desc nulls last limit 1
          true ~ select sum(id) over (order by k) v from t ~ select sum(id) over (order by k range between unbounded preceding and current row) v from t
          false ~ select sum(id) over (order by k) v from t ~ select sum(id) over (order by k rows between unbounded preceding and current row) v from t
          true ~ select sum(k) over (order by id rows 1 preceding) v from t ~ select sum(k) over (order by id rows between 1 preceding and current row) v from t
          true ~ select id * 86400 v from t where id > 2 ~ select id * (24 * 60 * 60) v from t where id > 3 - 1
          false ~ select 7 / 2 v ~ select 3 v
          false ~ select 1.0 + 1 v ~ select 2 v
          true ~ select id from t where k in (select k from u where id > 1) ~ select id from t where exists (select 1 from u where u.id > 1 and t.k = u.k)
          true ~ select id from t where k + 0 in (select distinct k from u) ~ select id from t where exists (select * from u where u.k = t.k + 0)
          false ~ select id from t where k not in (select k from u) ~ select id from t where not exists (select 1 from u where u.k = t.k)
          false ~ select k in (select k from u) v from t ~ select exists (select 1 from u where u.k = t.k) v from t
          false ~ select id from t where id in (select id from u order by id limit 1) ~ select id from t where exists (select 1 from u where u.id = t.id order by id limit 1)
          false ~ select id from t where id in (select max(id) from u) ~ select id from t where exists (select max(id) from u where u.id = t.id)
          false ~ select o.id::text v from open o join loose l on o.id = l.code ~ select l.code::text v from open o join loose l on o.id = l.code
          false ~ select t.id::text v from t join loose l on t.id = l.code ~ select l.code::text v from t join loose l on t.id = l.code
          false ~ select t.id::text v from t join (select code id from loose group by 1) l on t.id = l.id ~ select l.id::text v from t join (select code id from loose group by 1) l on t.id = l.id
          false ~ select count(*) v from open o join loose l on o.id = l.code where length(o.id::text) = 1 ~ select count(*) v from open o join loose l on o.id = l.code where length(l.code::text) = 1
          false ~ select o.id::text v from open o join padded p on o.id = p.id ~ select p.id::text v from open o join padded p using (id)
          true ~ select o.id from open o join loose l on o.id = l.id ~ select o.id from loose l join open o using (id)
          false ~ select b from mixed where a = b and b = c ~ select b from mixed where a = b and a = c
          false ~ select b from mixed where a = b and b = c and a <> c ~ select b from mixed where false
          true ~ select a.k from open a, open b, open c where a.id = b.id and b.id = c.id ~ select a.k from open a, open b, open c where a.id = b.id and a.id = c.id
          false ~ select b from mixed where n = 1.3 and n = 1.26 ~ select b from mixed where false
          false ~ select b from mixed where n in (1, 2.5) ~ select b from mixed where n = 1 or n = 2.5
          false ~ select b from mixed where n in (1.3, 2.25) ~ select b from mixed where n = 1.3 or n = 2.25
          false ~ select b from mixed where a in (c, z) ~ select b from mixed where a = c or a = z
          true ~ select b from mixed where n in (2, 1) ~ select b from mixed where n = 1 or n = 2
          true ~ select b from mixed where n in (2.5, 1) ~ select b from mixed where n in (1, 2.5)
          true ~ select id from t where d in (1, 2.5) ~ select id from t where d = 1 or d = 2.5
          false ~ select b from mixed where coalesce(z, '1') = '01' ~ select b from mixed where z = '01'
          false ~ select id from t where coalesce(k, '1') = '01' ~ select id from t where k = '01'
          true ~ select b from mixed where coalesce(w, 'none') = 'open' ~ select b from mixed where w = 'open'
          false ~ select count(*) v from (select f from mixed union all select w from mixed where false) where f = 1 ~ select count(*) v from (select f from mixed where f = 1 union all select w from mixed where false)
          true ~ select * from (select k from open union all select k from open where id > 1) where k = 1 ~ select k from open where k = 1 union all select k from open where id > 1 and k = 1
          true ~ select t.id v from t join u on t.id = u.k ~ select u.k v from t join u on t.id = u.k
          true ~ select o.k from open o join loose l on o.id = l.code ~ with c as (select code id from loose) select k from c join open on c.id = open.id
          false ~ select a + b v from loose ~ select b + a v from loose
          false ~ select [1] + [2] v ~ select [2] + [1] v
          true ~ select id + k v from t ~ select k + id v from t
          true ~ select id + 1 v, (id + k) * 2 w from open ~ select 1 + id v, 2 * (k + id) w from open
          true ~ select sum(id + k) v, sum(id) + sum(k) w from open ~ select sum(k + id) v, sum(k) + sum(id) w from open
          false ~ select j.Id v from loose ~ select j.id v from loose
          false ~ select (j).Id v from loose ~ select (j).id v from loose
          false ~ select max(j.Id::int) v, max(j.id::int) w from loose ~ select max(j.Id::int) v, max(j.Id::int) w from loose
          true ~ select s.A v from (select {'a': 1} s) ~ select s.a v from (select {'a': 1} s)
          false ~ select to_json({'A': 1}) v ~ select to_json({'a': 1}) v
          false ~ select to_json(struct_pack(A := 1)) v ~ select to_json(struct_pack(a := 1)) v
          false ~ select to_json(struct_insert({'x': 1}, A := 1)) v ~ select to_json(struct_insert({'x': 1}, a := 1)) v
          false ~ with c as (select id Ab from t) select to_json(c) v from c ~ with c as (select id ab from t) select to_json(c) v from c
          false ~ select n from (select id Ab from t) unpivot (v for n in (ab)) ~ select n from (select id ab from t) unpivot (v for n in (ab))
          true ~ select n from (select id Ab from t) unpivot (v for n in (ab)) ~ select n from (select id Ab from t) unpivot (v for n in (AB))
          false ~ select enum_first(null::enum('A')) v ~ select enum_first(null::enum('a')) v
          false ~ select id from t ~ select id from (select id, twice(k) from t)
          false ~ select id from t ~ select id from (select id, unlist([1, 2]) from t)
          false ~ select id from t ~ select id from t order by unnest([1, 2])
          true ~ select id from t ~ select id from (select id, levenshtein(s, 'a') from t)
          """)
  void isSilentOnlyWhereTheRowsAreTheSame(boolean same, String before, String after)
      throws SQLException {
    assertThat(rows(before).equals(rows(after))).as("DuckDB agrees").isEqualTo(same);
    assertThat(isSilent(Dialect.DUCKDB, before, after)).as("silent").isEqualTo(same);
  }

  /** These need another engine or a file, so the answers are from the engines' manuals. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          false ~ SNOWFLAKE ~ select s rlike '\\d' v from t ~ select s rlike '\\\\d' v from t
          true ~ SNOWFLAKE ~ select s rlike $$\\d$$ v from t ~ select s rlike '\\\\d' v from t
          false ~ SNOWFLAKE ~ select t.id from t at(offset => -60), u ~ select t.id from t, u at(offset => -60)
          false ~ SNOWFLAKE ~ select s::timestamp with time zone v from t ~ select s::timestamp with local time zone v from t
          true ~ SNOWFLAKE ~ select id from t order by k desc limit 1 ~ select id from t order by k desc nulls first limit 1
          false ~ SNOWFLAKE ~ select id from t order by k desc limit 1 ~ select id from t order by k desc nulls last limit 1
          false ~ SNOWFLAKE ~ select last_value(id) over (order by k) v from t ~ select last_value(id) over (order by k range between unbounded preceding and current row) v from t
          true ~ BIGQUERY ~ select id from t order by k limit 1 ~ select id from t order by k nulls first limit 1
          false ~ BIGQUERY ~ select id from t order by k limit 1 ~ select id from t order by k nulls last limit 1
          false ~ BIGQUERY ~ select id from t where not f < 1 ~ select id from t where f >= 1
          false ~ SNOWFLAKE ~ select count(t.*) v from t ~ select count(*) v from t
          false ~ REDSHIFT ~ select count(distinct k) v from t ~ select approximate count(distinct k) v from t
          false ~ POSTGRES ~ select id from t where (k, s) is not null ~ select id from t where not (k, s) is null
          false ~ ANSI ~ select id from t order by k fetch first 9 percent rows only ~ select id from t order by k fetch first 9 rows with ties
          false ~ DUCKDB ~ select * from read_csv('a.csv', skip = 1) ~ select * from read_csv('a.csv', skip = 2)
          false ~ DUCKDB ~ select a.k from open a join open b on a.id = b.id + 1 ~ select b.* from open a join open b on a.id = b.id + 1
          false ~ BIGQUERY ~ select id from open where not k < 1 ~ select id from open where k >= 1
          false ~ TRINO ~ select id from t where not f / 2 between 1 and 2 ~ select id from t where f / 2 < 1 or f / 2 > 2
          true ~ BIGQUERY ~ select id from t where not k < 1 ~ select id from t where k >= 1
          true ~ BIGQUERY ~ select id from open where not k < '2024-01-01' ~ select id from open where k >= '2024-01-01'
          true ~ SNOWFLAKE ~ select id from open where not k < 1 ~ select id from open where k >= 1
          false ~ BIGQUERY ~ select j.userId v from loose ~ select j.userid v from loose
          false ~ BIGQUERY ~ select to_json_string(struct(id as Id)) v from t ~ select to_json_string(struct(id)) v from t
          false ~ BIGQUERY ~ select n from t unpivot (v for n in (K)) ~ select n from t unpivot (v for n in (k))
          true ~ SNOWFLAKE ~ select n from t unpivot (v for n in (K)) ~ select n from t unpivot (v for n in (k))
          false ~ SNOWFLAKE ~ select {'a': 1} v ~ select {'A': 1} v
          false ~ SPARK ~ select named_struct('A', 1) v ~ select named_struct('a', 1) v
          false ~ SPARK ~ select m.Key v from open ~ select m.key v from open
          false ~ SNOWFLAKE ~ select "k" v from open ~ select k v from open
          false ~ SNOWFLAKE ~ select "k" v, count(*) n from open group by 1 ~ select k v, count(*) n from open group by 1
          false ~ SNOWFLAKE ~ select k as "v" from t ~ select k as v from t
          true ~ SNOWFLAKE ~ select "K" as "V" from t ~ select k as v from t
          false ~ POSTGRES ~ select "K" v from t ~ select k v from t
          true ~ POSTGRES ~ select "k" as "v" from t ~ select K as V from t
          true ~ BIGQUERY ~ select `K` as V from t ~ select k as v from t
          false ~ REDSHIFT ~ select id from open where k > 5 and k > 10 ~ select id from open where k > 10
          false ~ REDSHIFT ~ select id from t where s > 5 and s > 10 ~ select id from t where s > 10
          true ~ REDSHIFT ~ select id from t where k > 5 and k > 10 ~ select id from t where k > 10
          true ~ BIGQUERY ~ select id from open where k > 5 and k > 10 ~ select id from open where k > 10
          false ~ SPARK ~ select id from open where k > 5 or k <= 5 ~ select id from open where k is not null
          false ~ SPARK ~ select id from open where k = 'a' or k <> 'a' ~ select id from open where k is not null
          false ~ SPARK ~ select (s = 1) is null v from t ~ select s is null v from t
          true ~ SPARK ~ select (k = 1) is null v from t ~ select k is null v from t
          false ~ SPARK ~ select coalesce(id, coalesce(k, a)) v from loose ~ select coalesce(id, k, a) v from loose
          true ~ BIGQUERY ~ select coalesce(id, coalesce(k, a)) v from loose ~ select coalesce(id, k, a) v from loose
          false ~ POSTGRES ~ select k from open group by k having k::text = '1.0' ~ select k from open where k::text = '1.0' group by k
          true ~ POSTGRES ~ select k from open group by k having k > '2024-01-01' ~ select k from open where k > '2024-01-01' group by k
          false ~ SNOWFLAKE ~ select id from open where id in (select id from padded) ~ select o.id from open o join (select distinct id from padded) p on o.id = p.id
          true ~ SNOWFLAKE ~ select id from t where k in (select k from u) ~ select t.id from t join (select distinct k from u) p on t.k = p.k
          false ~ REDSHIFT ~ select substr(s, -2) v from t ~ select substring(s, -2) v from t
          false ~ REDSHIFT ~ select s::text v from t ~ select s::varchar v from t
          false ~ POSTGRES ~ select substr(s, '2') v from t ~ select substring(s, '2') v from t
          true ~ POSTGRES ~ select substr(s, 2) v from t ~ select substring(s, 2) v from t
          false ~ POSTGRES ~ select a.x / 2 v from (select max(k)::int x from t) a join (select max(k)::numeric(9,0) x from u) b on a.x = b.x ~ select b.x / 2 v from (select max(k)::int x from t) a join (select max(k)::numeric(9,0) x from u) b on a.x = b.x
          false ~ POSTGRES ~ select concat(variadic a) v from loose ~ select concat(a) v from loose
          false ~ POSTGRES ~ select id from t ~ select id from (select id, parts(s) from t) x
          true ~ SNOWFLAKE ~ select id from t ~ select id from (select id, parts(s) from t) x
          false ~ BIGQUERY ~ select id | k & 1 v from t ~ select (id | k) & 1 v from t
          false ~ SPARK ~ select id ^ k * 2 v from t ~ select (id ^ k) * 2 v from t
          true ~ SPARK ~ select id ^ k * 2 v from t ~ select id ^ (k * 2) v from t
          false ~ SPARK ~ select s || k + 1 v from t ~ select s || (k + 1) v from t
          false ~ BIGQUERY ~ select percentile_cont(k, 0.5 respect nulls) over () v from t ~ select percentile_cont(k, 0.5) over () v from t
          false ~ TRINO ~ select json_value(s, 'lax $.a' default 'X' on empty) v from t ~ select json_value(s, 'lax $.a' default 'x' on empty) v from t
          false ~ SNOWFLAKE ~ select * from t pivot (sum(k) for s in ('a') default on null (0)) ~ select * from t pivot (sum(k) for s in ('a') default on null (1))
          false ~ SNOWFLAKE ~ select * from t pivot (sum(k) for s in (select s from u)) ~ select * from t pivot (sum(k) for s in (select s from u where k = 1))
          """)
  void followsEachDialect(boolean same, Dialect dialect, String before, String after) {
    assertThat(isSilent(dialect, before, after)).isEqualTo(same);
  }
}
