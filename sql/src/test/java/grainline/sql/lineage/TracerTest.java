package grainline.sql.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Diagnostic;
import grainline.sql.Analysis;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracerTest {
  /** {@code a} and {@code b} are known in full. Any other table is open. */
  private static Analysis analyze(Dialect dialect, String sql) {
    return SqlAnalyzer.analyze(
        sql,
        dialect,
        Fixtures.catalog("create table a (k int, x int, y int); create table b (k int, z int)"));
  }

  private static String names(List<ColumnUse> uses, boolean direct) {
    return uses.stream()
        .filter(use -> use.kind().isDirect() == direct)
        .map(use -> use.table() + "." + use.column() + (use.guessed() ? "?" : ""))
        .distinct()
        .sorted()
        .collect(Collectors.joining(" "));
  }

  /** Each output with its direct sources, then what else decides values or rows. */
  private static String summary(Lineage lineage) {
    StringJoiner text = new StringJoiner(", ");
    List<ColumnUse> all = new ArrayList<>(lineage.influences());
    for (Lineage.Output output : lineage.outputs()) {
      text.add(output.name() + "=" + names(output.uses(), true) + (output.opaque() ? "!" : ""));
      all.addAll(output.uses());
    }
    lineage.openStars().forEach(star -> text.add(star.table() + ".*" + star.except()));
    return (text + " / " + names(all, false)).strip();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
          ANSI ~ with c as (select k, x + y as s, y from a), unused as (select * from b where z > 1) select s from c ~ s=a.x a.y /
          ANSI ~ select * from a join b using (k) ~ k=a.k, x=a.x, y=a.y, z=b.z / a.k b.k
          ANSI ~ select k from a natural full join b ~ k=a.k b.k / a.k b.k
          ANSI ~ select k from a right join b using (k) ~ k=b.k / a.k b.k
          ANSI ~ select x from a where exists (select z from b where b.k = a.k) ~ x=a.x / a.k b.k
          ANSI ~ select (select max(z) from b where b.k = a.k) m from a ~ m=b.z / a.k b.k
          ANSI ~ select x from a except select z from b ~ x=a.x / a.x b.z
          ANSI ~ select sum(x) filter (where y > 0) over (partition by k) s from a ~ s=a.x / a.k a.y
          ANSI ~ with recursive r(p, q) as (select x, y from a union all select q, z from r, b) select p from r ~ p=a.x a.y b.z /
          DUCKDB ~ select x.abs() p, a.y.round(k) q, main.f(k) r from a ~ p=a.x, q=a.k a.y, r=a.k /
          SPARK ~ select named_struct('p', x, 'q', y).q as q from a ~ q=a.y /
          POSTGRES ~ select max(y) as x from a where x > 1 group by k ~ x=a.y / a.k a.x
          POSTGRES ~ select k, unnest(array[x, y]) v from a ~ k=a.k, v=a.x a.y / a.x a.y
          SNOWFLAKE ~ select x + 1 as n, n * 2 as m, y as x, x as old from a ~ n=a.x, m=a.x, x=a.y, old=a.x /
          SNOWFLAKE ~ select k, sum(y) as x from a group by 1 having x > 1 ~ k=a.k, x=a.y / a.k a.y
          SNOWFLAKE ~ select * exclude k replace (x + y as x) rename y as w from a ~ x=a.x a.y, w=a.y /
          SNOWFLAKE ~ select dateadd(day, x, d) t from o ~ t=o.d o.x /
          SNOWFLAKE ~ select f.value:id::int i from o, lateral flatten(input => o.doc) f ~ i=o.doc / o.doc
          SNOWFLAKE ~ select k, v from a unpivot (v for n in (x, y)) ~ k=a.k, v=a.x a.y / a.x a.y
          SNOWFLAKE ~ select * from a pivot (sum(x) for y in (1, 2)) p (k, one, two) ~ k=a.k, one=a.x, two=a.x / a.k a.y
          BIGQUERY ~ select `1` s, _2 n from a pivot (sum(x) for y in ('1', 2)) ~ s=a.x, n=a.x / a.k a.y
          SNOWFLAKE ~ with c as (select * from o) select p from c where q ~ p=o.p / o.q
          SNOWFLAKE ~ select * exclude (p), 1 as n from o ~ n=, o.*[p] /
          SNOWFLAKE ~ select p, u.q from o join u on o.k = u.k ~ p=o.p? u.p?, q=u.q / o.k u.k
          SNOWFLAKE ~ select p from (select * from o union all select * from u) ~ p=o.p u.p /
          SNOWFLAKE ~ select x, __unknown__ as u from a ~ x=a.x, u=! /
          DUCKDB ~ select k, x from a union all by name select z as x, k from b ~ k=a.k b.k, x=a.x b.z /
          DUCKDB ~ select list_transform([x], y -> y + k) l from a ~ l=a.k a.x /
          BIGQUERY ~ select s.p from (select struct(x as p, y as q) s from a) ~ p=a.x /
          BIGQUERY ~ select array_agg(a order by y limit 1)[offset(0)].x p from a group by k ~ p=a.x / a.k a.y
          BIGQUERY ~ select e.p from (select array_agg(struct(x as p, y as q)) l from a), unnest(l) e ~ p=a.x /
          BIGQUERY ~ select e.p from (select array(select as struct x p, y q from a) l), unnest(l) e ~ p=a.x /
          BIGQUERY ~ select json_value(to_json(struct(x as p, y as q)), '$.q') q from a ~ q=a.y /
          BIGQUERY ~ select s.p from (select struct(x as p, y as q) s from a union all select struct(k as p, z as q) from b) ~ p=a.x b.k /
          BIGQUERY ~ select s.p from (select struct(x as p, y as q) s from a union all select struct(k as q, z as p) from b) ~ p=a.x a.y b.k b.z /
          SNOWFLAKE ~ select j:p::int p, j['q'] q, get_path(j, 'r.s') s from (select object_construct('p', x, 'q', y, 'r', {'s': k}) j from a) ~ p=a.x, q=a.y, s=a.k /
          SNOWFLAKE ~ select f.value:p p from (select array_agg(object_construct('p', x, 'q', y)) l from a), lateral flatten(input => l) f ~ p=a.x /
          SNOWFLAKE ~ select f.value:p p from (select object_construct('m', x, 'q', y) j from a), lateral flatten(input => j) f ~ p=a.x a.y / a.x a.y
          POSTGRES ~ select jsonb_build_object('p', x, 'q', y) ->> 'p' p from a ~ p=a.x /
          DUCKDB ~ select max({'p': x, 'q': y}).q q, arg_max({'p': x, 'q': y}, k).q r from a ~ q=a.x a.y, r=a.k a.y /
          DUCKDB ~ select #2 p, #4 q from a join b using (k) ~ p=a.x, q=b.k / a.k b.k
          BIGQUERY ~ select i.sku, date_trunc(d, month) m from o, o.items i ~ sku=o.items, m=o.d? o.items? / o.items
          BIGQUERY ~ from a |> where x > 1 |> aggregate sum(y) s group by k ~ k=a.k, s=a.y / a.k a.x
          BIGQUERY ~ from a |> with m as (select k, z from b), |> join m on a.k = m.k |> select a.x, z ~ x=a.x, z=b.z / a.k b.k
          BIGQUERY ~ from a |> with a as (select k, z from b) |> join a using (k) |> select x, z ~ x=a.x, z=b.z / a.k b.k
          BIGQUERY ~ select with(x as y + 1, t as x * k, t - x) w, (with(s as sum(x), s)) + 1 v from a group by y, k ~ w=a.k a.y, v=a.x / a.k a.y
          SNOWFLAKE ~ select k, x + 1 n from a where y > 0 ->> select * from b ->> select n, z from $2 join $1 using (k) ~ n=a.x, z=b.z / a.k a.y b.k
          POSTGRES ~ select ((select x from a) ->> 'p') p ~ p=a.x /
          SNOWFLAKE ~ select x ->> 'p' p from a ~ p=a.x /
          DATABRICKS ~ select * except (b.k) from a join b on x = z ~ k=a.k, x=a.x, y=a.y, z=b.z / a.x b.z
          SPARK ~ select v from o lateral view explode(l) e as v ~ v=o.l / o.l
          ANSI ~ insert into b select x, y from a ~ k=a.x, z=a.y /
          ANSI ~ update b set z = x from a where a.k = b.k ~ z=a.x / a.k b.k
          ANSI ~ merge into b using a on a.k = b.k when not matched then insert values (k, y) ~ k=a.k, z=a.y / a.k b.k
          """)
  void tracesColumns(Dialect dialect, String sql, String expected) {
    assertThat(summary(analyze(dialect, sql).lineage())).isEqualTo(expected);
  }

  @Test
  void anEdgePointsAtTheStepThatGivesItItsKind() {
    String sql = "with c as (select x from a) select sum(x) s from c";
    ColumnUse use = analyze(Dialect.ANSI, sql).lineage().outputs().getFirst().uses().getFirst();
    assertThat(use.kind()).isEqualTo(UseKind.AGGREGATE);
    assertThat(use.span().start()).isEqualTo(sql.indexOf("x) s"));
  }

  @Test
  void aColumnThatIsNamedAndNotUsedIsStillMentioned() {
    Lineage lineage =
        analyze(Dialect.ANSI, "with c as (select x, y from a) select x from c").lineage();
    assertThat(names(lineage.mentions(), true)).isEqualTo("a.x a.y");
  }

  @Test
  void anUnknownColumnIsAGapWithNearMatches() {
    assertThat(Fixtures.shop("select totl from orders").gaps())
        .extracting(Diagnostic::message)
        .containsExactly("there is no column totl; did you mean total?");
  }

  @Test
  void anOpaqueFilterTaintsTheRows() {
    assertThat(analyze(Dialect.ANSI, "select x from a where __unknown__").lineage().opaqueRows())
        .isTrue();
    assertThat(analyze(Dialect.ANSI, "select x, __unknown__ from a").lineage().opaqueColumns())
        .isTrue();
  }
}
