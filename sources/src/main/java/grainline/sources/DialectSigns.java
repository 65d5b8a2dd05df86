package grainline.sources;

import static grainline.sql.text.Dialect.ATHENA;
import static grainline.sql.text.Dialect.BIGQUERY;
import static grainline.sql.text.Dialect.DATABRICKS;
import static grainline.sql.text.Dialect.DUCKDB;
import static grainline.sql.text.Dialect.POSTGRES;
import static grainline.sql.text.Dialect.REDSHIFT;
import static grainline.sql.text.Dialect.SNOWFLAKE;
import static grainline.sql.text.Dialect.TRINO;

import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Counts the functions, types, syntax and dbt settings that only some dialects have. Each sign has
 * one vote in each file, which it shares among its dialects.
 */
public final class DialectSigns {
  /** A tie goes to the dialect that more projects use. */
  private static final List<Dialect> BY_USE =
      List.of(SNOWFLAKE, BIGQUERY, POSTGRES, DATABRICKS, REDSHIFT, DUCKDB, TRINO, ATHENA);

  private static final String PATH = "column:field";
  private static final String BACKTICKS = "`name`";

  /** A call ends in a bracket, and a setting in an equals sign. */
  private static final Map<String, List<Dialect>> SIGNS = new HashMap<>();

  /** Comments and strings come first, so that the words in them are passed over. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?\\*/|\\{#.*?#}|'[^'\\n]*+'|\"[^\"\\n]*+\"|(::|`)"
              + "|([a-z_]\\w*+)(?:\\s*+([(=<])|(:)(?=[a-z_]))?",
          Pattern.DOTALL);

  static {
    signs(
        "iff( object_construct( array_construct( try_parse_json( try_to_number("
            + " try_to_date( try_to_timestamp( to_varchar( to_variant( div0( div0null( zeroifnull("
            + " equal_null( booland_agg( boolor_agg( uuid_string( array_unique_agg( get_path("
            + " to_timestamp_ntz( timestamp_tz timestamp_ltz number( snowflake_warehouse="
            + " transient= query_tag= copy_grants= automatic_clustering= target_lag= secure=",
        SNOWFLAKE);
    signs(
        "safe_cast( safe_divide( safe_offset( countif( int64 float64 bignumeric logical_or("
            + " logical_and( generate_date_array( generate_array( farm_fingerprint( parse_date("
            + " parse_timestamp( format_date( format_timestamp( timestamp_trunc( datetime_trunc("
            + " timestamp_diff( datetime_diff( timestamp_sub( regexp_contains( _table_suffix"
            + " _partitiontime _dbt_max_partition hours_to_expiration= require_partition_filter="
            + " partition_expiration_days= kms_key_name= grant_access_to=",
        BIGQUERY);
    signs(
        "collect_list( collect_set( get_json_object( from_json( named_struct( explode("
            + " explode_outer( posexplode( read_files( tblproperties tblproperties( zorder"
            + " tblproperties= file_format= liquid_clustered_by= auto_liquid_cluster= zorder="
            + " databricks_compute= databricks_tags= location_root=",
        DATABRICKS);
    signs(
        "distkey distkey( sortkey sortkey( diststyle json_extract_array_element_text( sort_type="
            + " dist= bind=",
        REDSHIFT);
    signs(
        "jsonb jsonb_build_object( jsonb_agg( jsonb_array_elements( jsonb_array_elements_text("
            + " json_build_object( bigserial search_path plpgsql unlogged= indexes=",
        POSTGRES);
    signs(
        "read_csv( read_csv_auto( read_parquet( read_json( read_json_auto( strftime( strptime("
            + " list_value( list_transform( struct_pack( arg_max( arg_min( hugeint epoch_ms(",
        DUCKDB);
    signs(
        "from_iso8601_timestamp( from_iso8601_date( to_iso8601( date_parse( to_unixtime( to_utf8("
            + " arbitrary( approx_distinct( json_format( try( at_timezone(",
        TRINO,
        ATHENA);
    signs("on_table_exists= view_security=", TRINO);
    signs("s3_data_dir= s3_data_naming= partitioned_by= table_type= work_group=", ATHENA);
    signs(PATH + " timestamp_ntz variant flatten(", SNOWFLAKE, DATABRICKS);
    signs(BACKTICKS + " struct< date_sub(", BIGQUERY, DATABRICKS);
    signs("json_extract_scalar(", BIGQUERY, TRINO, ATHENA);
    signs("json_parse(", TRINO, ATHENA, REDSHIFT);
    signs("element_at( array_join(", TRINO, ATHENA, DATABRICKS);
    signs("getdate( convert_timezone(", SNOWFLAKE, REDSHIFT);
    signs("json_extract_path_text(", REDSHIFT, POSTGRES, SNOWFLAKE);
    signs("generate_series( timestamptz", POSTGRES, DUCKDB, REDSHIFT);
    signs("dateadd(", SNOWFLAKE, REDSHIFT, DATABRICKS);
    signs("qualify", SNOWFLAKE, BIGQUERY, DATABRICKS, REDSHIFT, DUCKDB);
    signs("::", SNOWFLAKE, POSTGRES, DATABRICKS, REDSHIFT, DUCKDB);
  }

  private final Map<Dialect, Double> votes = new EnumMap<>(Dialect.class);
  private final Map<String, Double> bySign = new HashMap<>();

  private static void signs(String words, Dialect... dialects) {
    for (String word : words.split(" ", -1)) {
      SIGNS.put(word, List.of(dialects));
    }
  }

  /** Counts the signs in a file of SQL, which may be a template. */
  public void read(String sql) {
    Set<String> found = new TreeSet<>();
    Matcher token = TOKEN.matcher(sql.toLowerCase(Locale.ROOT));
    int setting = sql.contains("config(") ? sql.indexOf("}}", sql.indexOf("config(")) : -1;
    while (token.find()) {
      String word = token.group(2);
      String next = token.group(3) == null ? "" : token.group(3);
      if (token.group(1) != null) {
        found.add(token.group(1).equals("`") ? BACKTICKS : "::");
      } else if (token.group(4) != null) {
        found.add(PATH);
      } else if (word != null && (!next.equals("=") || token.start() < setting)) {
        found.add(SIGNS.containsKey(word + next) ? word + next : word);
      }
    }
    found.forEach(sign -> count(sign));
  }

  /** Counts a dbt setting. One that an adapter alone knows outweighs a few functions. */
  public void setting(String name) {
    count(name + "=");
  }

  private void count(String sign) {
    List<Dialect> dialects = SIGNS.getOrDefault(sign, List.of());
    double share = (sign.endsWith("=") ? 3.0 : 1.0) / dialects.size();
    for (Dialect dialect : dialects) {
      votes.merge(dialect, share, Double::sum);
      bySign.merge(sign, share / dialects.size(), Double::sum);
    }
  }

  /** Adds votes that come from elsewhere. */
  public void vote(Dialect dialect, double weight) {
    votes.merge(dialect, weight, Double::sum);
  }

  public double votes(Dialect dialect) {
    return votes.getOrDefault(dialect, 0.0);
  }

  /** The dialects that have at least half a vote, likeliest first. */
  public List<Dialect> ranking() {
    List<Dialect> ranked = new ArrayList<>(BY_USE);
    ranked.removeIf(dialect -> votes(dialect) < 0.5);
    ranked.sort(Comparator.comparingDouble(dialect -> -votes(dialect)));
    return ranked;
  }

  /** The signs that spoke for a dialect, the strongest first. */
  public List<String> of(Dialect dialect) {
    return bySign.keySet().stream()
        .filter(sign -> SIGNS.getOrDefault(sign, List.of()).contains(dialect))
        .sorted(
            Comparator.<String>comparingDouble(sign -> -bySign.getOrDefault(sign, 0.0))
                .thenComparing(Comparator.naturalOrder()))
        .map(sign -> sign.replaceFirst("[=<]$", "").replace("(", "()"))
        .toList();
  }
}
