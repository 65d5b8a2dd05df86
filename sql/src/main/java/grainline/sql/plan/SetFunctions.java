package grainline.sql.plan;

import grainline.core.Resources;
import grainline.sql.function.Functions;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the calls in a select item that may return a set. PostgreSQL's functions, DuckDB's macros
 * and Spark's generators can, so there only the functions listed beside this class are sure not to.
 */
public final class SetFunctions {
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_.$]*");
  private static final Pattern BUILT_IN_SCHEMA = Pattern.compile("^(pg_catalog|system\\.main)\\.");

  /** Operators and special forms that are spelled like a function. */
  private static final Set<String> SYNTAX =
      Functions.words(
          """
          and or not case cast try_cast format_cast field struct row array map lambda like ilike rlike
          regexp glob overlaps similar escape in between interval collate div mod spread coalesce
          nullif greatest least extract trim position overlay substring current_date current_time
          current_timestamp localtime localtimestamp current_user session_user current_role
          current_schema current_catalog
          """);

  private static final Map<String, Set<String>> SCALAR = new ConcurrentHashMap<>();

  private SetFunctions() {}

  /** The calls, inner ones first. */
  public static List<Apply> possibleIn(Scalar item, Dialect dialect) {
    List<Apply> calls = new ArrayList<>(0);
    switch (dialect) {
      case POSTGRES, DUCKDB -> collect(item, dialect, calls);
      case SPARK, DATABRICKS -> {
        // A generator cannot be nested in an expression.
        if (item instanceof Apply call && !isScalar(call, "spark")) {
          calls.add(call);
        }
      }
      case ANSI, SNOWFLAKE, BIGQUERY, REDSHIFT, TRINO, ATHENA -> {}
    }
    return calls;
  }

  private static void collect(Scalar scalar, Dialect dialect, List<Apply> calls) {
    if (scalar instanceof Apply call && !refusesSets(call, dialect)) {
      call.arguments().forEach(argument -> collect(argument, dialect, calls));
      if (!isScalar(call, dialect.label())) {
        calls.add(call);
      }
    }
  }

  private static boolean refusesSets(Apply call, Dialect dialect) {
    return call.is("lambda")
        || (dialect == Dialect.POSTGRES && (call.is("case") || call.is("coalesce")));
  }

  private static boolean isScalar(Apply call, String engine) {
    Set<String> listed = SCALAR.computeIfAbsent(engine, SetFunctions::load);
    return SYNTAX.contains(call.name())
        || listed.contains(call.name())
        || !NAME.matcher(call.name()).matches()
        || listed.contains(BUILT_IN_SCHEMA.matcher(call.name()).replaceFirst(""));
  }

  private static Set<String> load(String engine) {
    return Resources.text(SetFunctions.class, engine + ".txt")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .flatMap(line -> Functions.words(line).stream())
        .collect(Collectors.toSet());
  }
}
