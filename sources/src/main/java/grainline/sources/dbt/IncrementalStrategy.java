package grainline.sources.dbt;

import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Resource;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Map;

/**
 * What an incremental run does to the rows that are there already. It is what the adapter does,
 * which need not be what the config calls it: a merge with no {@code unique_key} only appends.
 */
public enum IncrementalStrategy {
  /** Adds its rows and replaces none. */
  APPEND,
  /** Updates the row with the same {@code unique_key}, and adds the others. */
  MERGE,
  /** Replaces all rows with the same {@code unique_key}, which may be many. */
  DELETE_INSERT,
  /** Replaces each partition for which it has rows. */
  INSERT_OVERWRITE,
  /** Replaces the whole table, as {@code insert_overwrite} does where there are no partitions. */
  REPLACE_TABLE,
  /** Replaces the rows that pass its predicates. */
  REPLACE_WHERE,
  /** Runs once for each period of {@code event_time}, and replaces that period. */
  MICROBATCH,
  /** A strategy of the project's own, or the default of an adapter that is not known. */
  UNKNOWN;

  /** The strategy of a model, if it is materialized as incremental. */
  public static IncrementalStrategy of(Resource model, Dialect dialect) {
    Config config = model.config();
    boolean keyed = config.texts("unique_key").stream().anyMatch(key -> !key.isBlank());
    return switch (name(model, dialect)) {
      case "append" -> APPEND;
      case "merge" -> keyed ? MERGE : APPEND;
      case "delete+insert" -> keyed ? DELETE_INSERT : APPEND;
      case "insert_overwrite" -> overwrite(model, dialect);
      case "replace_where" -> hasPredicates(model) ? REPLACE_WHERE : APPEND;
      case "microbatch" -> MICROBATCH;
      default -> UNKNOWN;
    };
  }

  /** dbt's name for the configured strategy or else the adapter's default; "" if not known. */
  public static String name(Resource model, Dialect dialect) {
    String configured = model.config().text("incremental_strategy", "");
    if (!configured.isEmpty() && !configured.equals("default")) {
      return configured;
    }
    return switch (dialect) {
      case POSTGRES, REDSHIFT, DUCKDB -> "delete+insert";
      case SNOWFLAKE, BIGQUERY, DATABRICKS -> "merge";
      case SPARK, TRINO -> "append";
      case ATHENA -> "insert_overwrite";
      case ANSI -> "";
    };
  }

  private static IncrementalStrategy overwrite(Resource model, Dialect dialect) {
    boolean partitioned = !partitions(model, dialect).isEmpty();
    return switch (dialect) {
      case SNOWFLAKE -> REPLACE_TABLE;
      case SPARK, DATABRICKS -> partitioned ? INSERT_OVERWRITE : REPLACE_TABLE;
      case ATHENA -> partitioned ? INSERT_OVERWRITE : APPEND;
      case BIGQUERY -> INSERT_OVERWRITE;
      case POSTGRES, REDSHIFT, DUCKDB, TRINO, ANSI -> UNKNOWN;
    };
  }

  /** The columns that {@code insert_overwrite} replaces by, as they are written. */
  static List<String> partitions(Resource model, Dialect dialect) {
    Config config = model.config();
    String key = dialect == Dialect.ATHENA ? "partitioned_by" : "partition_by";
    if (config.get(key) instanceof Map<?, ?> partition) {
      return partition.get("field") instanceof String field ? List.of(field) : List.of();
    }
    return config.texts(key).isEmpty() && dialect == Dialect.DATABRICKS
        ? config.texts("liquid_clustered_by")
        : config.texts(key);
  }

  /** Whether predicates narrow the rows that a run may replace. */
  static boolean hasPredicates(Resource model) {
    return !model.config().texts("incremental_predicates").isEmpty()
        || !model.config().texts("predicates").isEmpty();
  }
}
