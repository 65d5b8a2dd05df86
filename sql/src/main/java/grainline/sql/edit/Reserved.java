package grainline.sql.edit;

import grainline.sql.function.Functions;
import grainline.sql.text.Dialect;
import grainline.sql.write.Quoting;
import java.util.Locale;
import java.util.Set;

/** The words that a dialect does not take as a name unless they are in quotes. */
public final class Reserved {
  private static final Set<String> EVERYWHERE =
      Functions.words(
          """
          all and as between by case cast create cross current_date current_time current_timestamp
          distinct else end except exists false for from full group having in inner intersect into
          is join left like limit natural not null on or order outer right select then true union
          using when where with
          """);

  private static final String OF_POSTGRES =
      """
      analyse analyze any array asc asymmetric authorization binary both check collate collation
      column concurrently constraint current_catalog current_role current_schema current_user
      default deferrable desc do fetch foreign freeze grant ilike initially isnull lateral leading
      localtime localtimestamp notnull offset only overlaps placing primary references returning
      session_user similar some symmetric table tablesample to trailing unique user variadic verbose
      window
      """;

  private Reserved() {}

  public static boolean isReserved(String name, Dialect dialect) {
    String word = name.toLowerCase(Locale.ROOT);
    return EVERYWHERE.contains(word)
        || (dialect == Dialect.ANSI
            ? !Quoting.isPlain(word)
            : Functions.words(own(dialect)).contains(word));
  }

  private static String own(Dialect dialect) {
    return switch (dialect) {
      case ANSI, POSTGRES -> OF_POSTGRES;
      case DUCKDB ->
          OF_POSTGRES
              + """
              anti asof at columns describe generated glob lambda map pivot pivot_longer pivot_wider
              positional qualify semi show struct summarize try_cast tuple unpack unpivot
              """;
      case REDSHIFT ->
          OF_POSTGRES
              + """
              backup credentials delta disable enable encode encrypt encryption explicit identity
              ignore language minus new nulls off offline oid old open parallel partition percent
              permissions pivot qualify raw recover region respect restore snapshot sysdate system
              tag timestamp top unnest unpivot wallet without
              """;
      case SNOWFLAKE ->
          """
          alter any check column connect connection constraint current current_user delete drop
          following grant ilike increment insert lateral localtime localtimestamp minus of qualify
          regexp revoke rlike row rows sample set some start table tablesample to trigger try_cast
          unique update values whenever
          """;
      case BIGQUERY ->
          """
          any array asc assert_rows_modified at collate contains cube current default define desc
          enum escape exclude extract fetch following grouping groups hash if ignore interval
          lateral lookup merge new no nulls of over partition preceding proto qualify range
          recursive respect rollup rows set some struct tablesample to treat unbounded unnest window
          within
          """;
      case TRINO, ATHENA ->
          """
          alter constraint cube current_catalog current_path current_role current_schema
          current_user deallocate delete describe drop escape execute extract grouping insert
          json_array json_exists json_object json_query json_table json_value listagg localtime
          localtimestamp normalize prepare recursive rollup skip table trim uescape unnest values
          """;
      case DATABRICKS, SPARK -> "anti current_user lateral minus semi";
    };
  }
}
