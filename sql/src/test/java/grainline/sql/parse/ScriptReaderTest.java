package grainline.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.text.Dialect;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '¬',
      textBlock =
          """
      snowflake ~ grant select on s.t to bi; commit ~ NONE; NONE
      snowflake ~ alter session set query_tag = 'a', statement_timeout_in_seconds = 5 ~ NONE
      snowflake ~ alter session set query_tag = 'a', timezone = 'UTC' ~ UNKNOWN
      snowflake ~ alter session set query_tag = 'a' week_start = 7 ~ UNKNOWN
      snowflake ~ alter table s.t set data_retention_time_in_days = 3 ~ NONE s.t
      snowflake ~ alter table s.t set tag a = 'x', b = 'y' ~ NONE s.t
      snowflake ~ alter table s.t swap with s.u ~ UNKNOWN
      snowflake ~ truncate table if exists s.t ~ DELETE s.t
      snowflake ~ insert all into s.a into s.b select 1 ~ UNKNOWN
      snowflake ~ copy into @stage from s.t ~ NONE
      snowflake ~ copy into s.t from @stage ~ WRITE s.t
      snowflake ~ delete from __unknown__ ~ UNKNOWN
      postgres ~ set enable_nestloop to off ~ NONE
      postgres ~ set search_path to other ~ UNKNOWN
      postgres ~ alter table s.t add primary key (a, b), owner to bi ~ NONE s.t
      postgres ~ alter table s.t add primary key (a), alter column b type integer ~ WRITE s.t
      postgres ~ alter table s.t owner to bi, drop column a ~ WRITE s.t
      postgres ~ with d as (delete from s.t returning *) insert into s.u select * from d ~ UNKNOWN
      postgres ~ select s.purge('s.t') ~ UNKNOWN
      postgres ~ select max(a) from s.t ~ READ
      postgres ~ create or replace function s.f(a int) returns int as $$ select 1; $$ ~ DEFINE s.f
      trino ~ alter table s.t set properties a = map(array[row('k', 'v'), row('l', 'w')]), b = 1 ~ NONE s.t
      trino ~ call hive.system.alter_view_properties('s', 't', 1) ~ NONE
      trino ~ call hive.system.update_user_properties('s', 't') ~ UNKNOWN
      redshift ~ alter table s.u append from s.t ~ UNKNOWN
      bigquery ~ merge `p.s.t` t using s.u u on t.a = u.a when matched then delete ~ DELETE p.s.t
      bigquery ~ alter table s.t set options (description = 'x') ~ NONE s.t
      bigquery ~ alter table s.t set options (partition_expiration_days = 1) ~ WRITE s.t
      """)
  void tellsWhatAStatementDoes(String dialect, String script, String effects) {
    assertThat(
            ScriptReader.read(script, Dialect.named(dialect).orElseThrow()).stream()
                .map(each -> each.action() + (each.target() == null ? "" : " " + each.target()))
                .collect(Collectors.joining("; ")))
        .isEqualTo(effects);
  }
}
