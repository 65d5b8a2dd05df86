package grainline.sql.text;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * A SQL dialect, as a short list of behaviours. The parser accepts the union of all dialects'
 * syntax; a behaviour is listed only where the same text means different things.
 */
public enum Dialect {
  ANSI(Behaviour.FOLDS_TO_UPPER, Behaviour.LATERAL_ALIASES),
  SNOWFLAKE(
      Behaviour.FOLDS_TO_UPPER,
      Behaviour.QUOTED_NAMES_KEEP_CASE,
      Behaviour.BACKSLASH_ESCAPES,
      Behaviour.SLASH_COMMENTS,
      Behaviour.DOLLAR_STRINGS,
      Behaviour.COLON_PATHS,
      Behaviour.LATERAL_ALIASES,
      Behaviour.UNIT_FIRST),
  BIGQUERY(
      Behaviour.UNQUOTED_NAMES_KEEP_CASE,
      Behaviour.RANKED_BIT_OPERATORS,
      Behaviour.DOUBLE_QUOTED_STRINGS,
      Behaviour.TRIPLE_QUOTED_STRINGS,
      Behaviour.BACKSLASH_ESCAPES,
      Behaviour.HASH_COMMENTS,
      Behaviour.DASHED_TABLE_NAMES,
      Behaviour.GROUP_PREFERS_ALIAS,
      Behaviour.UNNEST_SPREADS_STRUCTS,
      Behaviour.FLAT_SET_PRECEDENCE),
  POSTGRES(
      Behaviour.QUOTED_NAMES_KEEP_CASE,
      Behaviour.DOLLAR_STRINGS,
      Behaviour.NESTED_COMMENTS,
      Behaviour.ENFORCES_KEYS),
  REDSHIFT(
      Behaviour.DOLLAR_STRINGS,
      Behaviour.BACKSLASH_ESCAPES,
      Behaviour.NESTED_COMMENTS,
      Behaviour.LATERAL_ALIASES,
      Behaviour.UNIT_FIRST),
  DUCKDB(
      Behaviour.UNQUOTED_NAMES_KEEP_CASE,
      Behaviour.DOLLAR_STRINGS,
      Behaviour.NESTED_COMMENTS,
      Behaviour.LATERAL_ALIASES,
      Behaviour.ENFORCES_KEYS,
      Behaviour.ARROW_LAMBDAS_OR_JSON),
  DATABRICKS(
      Behaviour.UNQUOTED_NAMES_KEEP_CASE,
      Behaviour.RANKED_BIT_OPERATORS,
      Behaviour.DOUBLE_QUOTED_STRINGS,
      Behaviour.BACKSLASH_ESCAPES,
      Behaviour.NESTED_COMMENTS,
      Behaviour.DOLLAR_STRINGS,
      Behaviour.COLON_PATHS,
      Behaviour.LATERAL_ALIASES,
      Behaviour.UNIT_FIRST),
  SPARK(
      Behaviour.UNQUOTED_NAMES_KEEP_CASE,
      Behaviour.RANKED_BIT_OPERATORS,
      Behaviour.DOUBLE_QUOTED_STRINGS,
      Behaviour.BACKSLASH_ESCAPES,
      Behaviour.NESTED_COMMENTS,
      Behaviour.COLON_PATHS,
      Behaviour.LATERAL_ALIASES,
      Behaviour.UNIT_FIRST),
  TRINO,
  ATHENA;

  /** One way in which dialects differ. */
  public enum Behaviour {
    /** Unquoted names are stored in upper case, not lower. */
    FOLDS_TO_UPPER,
    /** {@code "Total"} and {@code total} are different names. */
    QUOTED_NAMES_KEEP_CASE,
    /** A name is found in any case, and shows as it was written in JSON and in UNPIVOT's labels. */
    UNQUOTED_NAMES_KEEP_CASE,
    /** {@code |} binds less than {@code ^}, which is XOR, then {@code &}, then the shifts. */
    RANKED_BIT_OPERATORS,
    DOUBLE_QUOTED_STRINGS,
    TRIPLE_QUOTED_STRINGS,
    DOLLAR_STRINGS,
    BACKSLASH_ESCAPES,
    HASH_COMMENTS,
    SLASH_COMMENTS,
    NESTED_COMMENTS,
    /** {@code my-project.dataset.table} needs no quotes. */
    DASHED_TABLE_NAMES,
    /** {@code payload:user.id} reads from a document. */
    COLON_PATHS,
    /** A select item or WHERE may use a select item's alias when no column has that name. */
    LATERAL_ALIASES,
    /** GROUP BY, HAVING and QUALIFY take a select alias before a column of the same name. */
    GROUP_PREFERS_ALIAS,
    /** {@code dateadd(day, 1, d)} takes a bare unit as its first argument. */
    UNIT_FIRST,
    /** The fields of an unnested struct can be named like columns. */
    UNNEST_SPREADS_STRUCTS,
    /** INTERSECT binds no tighter than UNION. */
    FLAT_SET_PRECEDENCE,
    /** {@code x -> y} as an argument is a lambda unless {@code y} is a JSON path. */
    ARROW_LAMBDAS_OR_JSON,
    /** The engine rejects rows that break a primary key or unique constraint. */
    ENFORCES_KEYS
  }

  private final int behaviours;

  Dialect(Behaviour... listed) {
    int bits = 0;
    for (Behaviour behaviour : listed) {
      bits |= bit(behaviour);
    }
    behaviours = bits;
  }

  @SuppressWarnings("EnumOrdinal") // The bits never leave this class.
  private static int bit(Behaviour behaviour) {
    return 1 << behaviour.ordinal();
  }

  public boolean has(Behaviour behaviour) {
    return (behaviours & bit(behaviour)) != 0;
  }

  /** The dialect with this name, which is also the name of its dbt adapter. */
  public static Optional<Dialect> named(String name) {
    String wanted = name.equalsIgnoreCase("postgresql") ? "postgres" : name;
    return Arrays.stream(values()).filter(d -> d.name().equalsIgnoreCase(wanted)).findFirst();
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * The name as the engine keeps it, where {@link #normalize} would make two of them one: in its
   * own case if the engine only ignores case, and in quotes if it is a lower-case name among
   * upper-case ones.
   */
  public String spelling(String name, boolean quoted) {
    if (has(Behaviour.UNQUOTED_NAMES_KEEP_CASE)) {
      return name;
    }
    String normal = normalize(name, quoted);
    boolean apart =
        quoted
            && has(Behaviour.QUOTED_NAMES_KEEP_CASE)
            && has(Behaviour.FOLDS_TO_UPPER)
            && name.equals(name.toLowerCase(Locale.ROOT))
            && !name.equals(name.toUpperCase(Locale.ROOT));
    return apart ? '"' + name + '"' : normal;
  }

  /**
   * The one spelling that Grainline uses for a column name. It is lower case for every name that
   * can be written without quotes, whichever way the engine folds. Only a quoted name that differs
   * from the engine's folding keeps its case.
   */
  public String normalize(String name, boolean quoted) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (!quoted || !has(Behaviour.QUOTED_NAMES_KEEP_CASE)) {
      return lower;
    }
    boolean folded = has(Behaviour.FOLDS_TO_UPPER) && name.equals(name.toUpperCase(Locale.ROOT));
    return folded ? lower : name;
  }
}
