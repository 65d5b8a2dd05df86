package grainline.sql.plan;

import grainline.sql.text.Dialect;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * What is known about functions by name. Any other is taken as a repeatable function of one row.
 */
public final class Functions {
  private static final Set<String> AGGREGATES =
      words(
          """
          count sum avg mean min max any_value arbitrary any some every bool_and bool_or booland_agg
          boolor_agg boolxor_agg logical_and logical_or countif count_if sumif median mode stddev
          stddev_pop stddev_samp std variance var_pop var_samp variance_pop variance_samp corr
          covar_pop covar_samp kurtosis skew skewness entropy product geomean geometric_mean
          array_agg arrayagg list listagg string_agg group_concat collect_list collect_set
          array_concat_agg array_union_agg array_unique_agg set_agg object_agg map_agg multimap_agg
          map_union json_agg jsonb_agg json_object_agg jsonb_object_agg json_arrayagg json_objectagg
          json_group_array json_group_object xmlagg histogram numeric_histogram min_by max_by arg_min
          arg_max argmin argmax first last bit_and bit_or bit_xor bitand_agg bitor_agg bitxor_agg
          bitwise_and_agg bitwise_or_agg hash_agg checksum percentile percentile_cont percentile_disc
          percentile_approx quantile quantile_cont quantile_disc approx_percentile approx_quantile
          approx_quantiles approx_count_distinct approximate_count_distinct approx_distinct
          approx_top_count approx_top_sum approx_top_k approx_most_frequent approx_set hll
          hll_accumulate hll_combine hll_count.init hll_count.merge hll_count.merge_partial
          reduce_agg try_sum try_avg fsum favg st_union_agg st_centroid_agg st_extent grouping
          grouping_id regr_slope regr_intercept regr_r2 regr_count regr_avgx regr_avgy regr_sxx
          regr_sxy regr_syy count_star
          """);
  private static final Set<String> VOLATILE =
      words(
          """
          random rand randn uniform normal zipf randstr uuid uuid_string generate_uuid uuidv4 uuidv7
          gen_random_uuid uuid_generate_v1 uuid_generate_v4 nextval seq1 seq2 seq4 seq8
          monotonically_increasing_id clock_timestamp timeofday shuffle input_file_name <sample>
          <pseudo> <opaque> <each>
          """);
  private static final Set<String> SET_RETURNING =
      words(
          """
          unnest explode explode_outer posexplode posexplode_outer inline inline_outer stack
          generate_series generate_subscripts regexp_split_to_table regexp_matches string_to_table
          json_array_elements jsonb_array_elements json_array_elements_text jsonb_array_elements_text
          json_each jsonb_each json_each_text jsonb_each_text json_object_keys jsonb_object_keys
          jsonb_path_query json_to_recordset jsonb_to_recordset json_populate_recordset
          jsonb_populate_recordset jsonb_path_query_tz variant_explode variant_explode_outer unlist
          """);
  private static final Set<String> UNIT_FIRST =
      words(
          """
          dateadd datediff date_add date_diff timeadd timediff timestampadd timestampdiff date_part
          datepart pgdate_part date_trunc
          """);
  private static final Set<String> UNIT_LAST =
      words(
          """
          date_diff datetime_diff time_diff timestamp_diff date_trunc datetime_trunc time_trunc
          timestamp_trunc last_day
          """);

  private Functions() {}

  /** The words of a text, as a set. */
  public static Set<String> words(String text) {
    Set<String> words = new HashSet<>(Arrays.asList(text.replace('\n', ' ').split(" ", -1)));
    words.remove("");
    return words;
  }

  public static boolean isAggregate(String name) {
    return AGGREGATES.contains(name);
  }

  /** Whether equal arguments may give different values within one statement. */
  public static boolean isVolatile(String name) {
    return VOLATILE.contains(name);
  }

  /** Whether it gives rows, also when it stands in a select list. */
  public static boolean returnsRows(String name, Dialect dialect) {
    boolean givesAList =
        dialect == Dialect.DUCKDB
            && (name.equals("generate_series") || name.equals("regexp_matches"));
    return SET_RETURNING.contains(name) && !givesAList;
  }

  /** Whether a bare word at this position is a keyword, such as a unit of time. */
  public static boolean takesKeyword(String name, int position, int count, Dialect dialect) {
    if (dialect == Dialect.BIGQUERY) {
      return (UNIT_LAST.contains(name) && position == (name.endsWith("_diff") ? 2 : 1))
          || (name.startsWith("normalize") && position == 1);
    }
    if (name.equals("last_day") || name.equals("normalize")) {
      return position == 1;
    }
    if (name.equals("convert") && dialect == Dialect.REDSHIFT) {
      return position == 0;
    }
    boolean hasUnit = count == 3 || name.endsWith("part") || name.equals("date_trunc");
    boolean bare = dialect.has(Dialect.Behaviour.UNIT_FIRST) || dialect == Dialect.ANSI;
    return bare && position == 0 && hasUnit && UNIT_FIRST.contains(name);
  }
}
