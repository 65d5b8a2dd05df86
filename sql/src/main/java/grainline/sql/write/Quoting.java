package grainline.sql.write;

import grainline.sql.text.Dialect;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes names and text into SQL so that they stay names and text, whatever they hold. */
public final class Quoting {
  static final Pattern WORD = Pattern.compile("[a-z_][a-z0-9_]*");

  /** Words that some dialect does not take as a name. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          account all alter analyse analyze and anti any array as asc asof asymmetric at \
          authorization between binary both by case cast check collate collation column connect \
          connection constraint contains create cross cube current current_catalog current_date \
          current_role current_schema current_time current_timestamp current_user default \
          deferrable define delete desc describe distinct do drop else end enum escape except \
          exclude exists extract false fetch following for foreign freeze from full glob grant \
          group grouping groups hash having if ignore ilike in increment index initially inner \
          insert intersect interval into is isnull issue join key lambda lateral leading left like \
          limit localtime localtimestamp lookup merge minus natural new no not notnull null nulls \
          of offset on only or order organization outer over overlaps partition pivot placing \
          positional preceding primary proto qualify range recursive references regexp respect \
          returning revoke right rlike rollup row rows sample schema select semi session_user set \
          show similar some start struct summarize symmetric table tablesample then to trailing \
          transaction trigger true unbounded union unique unnest unpivot update user using values \
          variadic verbose view when where window with within"""
              .split(" ", -1));

  private Quoting() {}

  /** Whether a name in lower case needs no quotes in any dialect. */
  public static boolean isPlain(String name) {
    return WORD.matcher(name).matches() && !RESERVED.contains(name);
  }

  /** Any name in quotes, exactly as it is spelled. */
  public static String identifier(String name, Dialect dialect) {
    return switch (dialect) {
      case BIGQUERY -> escaped(name, "`", dialect);
      case DATABRICKS, SPARK -> doubled(name, "`");
      case ANSI, SNOWFLAKE, POSTGRES, REDSHIFT, DUCKDB, TRINO, ATHENA -> doubled(name, "\"");
    };
  }

  /** Any text as one string. */
  public static String string(String text, Dialect dialect) {
    return dialect.has(Dialect.Behaviour.BACKSLASH_ESCAPES)
        ? escaped(text, "'", dialect)
        : doubled(text, "'");
  }

  /** A column's name as {@link Dialect#normalize} spells it, in quotes only if it needs them. */
  public static String column(String name, Dialect dialect) {
    return WORD.matcher(name).matches() ? folded(name, dialect) : identifier(name, dialect);
  }

  /** A name that is in lower case only because its case was folded. */
  public static String folded(String name, Dialect dialect) {
    return isPlain(name)
        ? name
        : identifier(dialect == Dialect.SNOWFLAKE ? name.toUpperCase(Locale.ROOT) : name, dialect);
  }

  /** A name as the warehouse's catalog spells it, in quotes only if it needs them. */
  public static String stored(String name, Dialect dialect) {
    String lower = name.toLowerCase(Locale.ROOT);
    String unquoted = dialect == Dialect.SNOWFLAKE ? name.toUpperCase(Locale.ROOT) : lower;
    return name.equals(unquoted) && isPlain(lower) ? name : identifier(name, dialect);
  }

  private static String doubled(String text, String mark) {
    return mark + text.replace(mark, mark + mark) + mark;
  }

  private static String escaped(String text, String mark, Dialect dialect) {
    String inside = text.replace("\\", "\\\\").replace(mark, "\\" + mark);
    // BigQuery allows no line break between single quotes or backticks.
    return mark
        + (dialect == Dialect.BIGQUERY ? inside.replace("\n", "\\n").replace("\r", "\\r") : inside)
        + mark;
  }
}
