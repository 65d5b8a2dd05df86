package grainline.sql.write;

import grainline.core.Span;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How an engine spells what engines spell differently. {@link Feature} lists what some lack. SQLite
 * is read as ANSI, and differs from it only when it is written.
 */
record Target(Dialect dialect, boolean sqlite) {
  boolean is(Dialect... any) {
    return List.of(any).contains(dialect);
  }

  boolean isSpark() {
    return is(Dialect.SPARK, Dialect.DATABRICKS);
  }

  boolean isTrino() {
    return is(Dialect.TRINO, Dialect.ATHENA);
  }

  boolean has(Feature feature) {
    return sqlite ? feature == Feature.FILTER || feature == Feature.VALUES : feature.isIn(dialect);
  }

  void require(Feature feature, Span at) {
    if (!has(feature)) {
      throw refusal(feature.words, at);
    }
  }

  SqlException refusal(String what, Span at) {
    return new SqlException(
        what + " cannot be written for " + (sqlite ? "sqlite" : dialect.label()), at);
  }

  /** SQLite reads a double-quoted name that it does not know as a string, so it gets backticks. */
  private Dialect quotes() {
    return sqlite ? Dialect.SPARK : dialect;
  }

  /** A name that stood bare in a text stays bare, since it may be a keyword such as ALL. */
  String name(Name name) {
    if (name.quoted()) {
      return Quoting.identifier(name.text(), quotes());
    }
    boolean bare = name.span().end() - name.span().start() == name.text().length();
    return bare ? name.text() : Quoting.folded(name.text(), quotes());
  }

  String names(List<Name> names, String separator) {
    return names.stream().map(this::name).collect(Collectors.joining(separator));
  }

  String string(String text) {
    return Quoting.string(text, dialect);
  }

  /** A type, under another name only if the dialect does not know this one. */
  String type(String type) {
    return switch (type) {
      case "varchar" -> is(Dialect.BIGQUERY) || isSpark() ? "string" : type;
      case "double" ->
          is(Dialect.BIGQUERY)
              ? "float64"
              : is(Dialect.POSTGRES, Dialect.REDSHIFT, Dialect.ANSI) ? "double precision" : type;
      default -> type;
    };
  }

  String safeCast() {
    return is(Dialect.BIGQUERY) ? "safe_cast" : "try_cast";
  }

  String setQuantifier(boolean all) {
    return all ? " all" : is(Dialect.BIGQUERY) ? " distinct" : "";
  }

  /** LIMIT and OFFSET, either of which may be "". */
  String limit(String count, String offset) {
    String limit = count.isEmpty() ? (is(Dialect.SNOWFLAKE) ? "limit null" : "") : "limit " + count;
    String skip = offset.isEmpty() ? "" : "offset " + offset;
    return (isTrino() ? skip + " " + limit : limit + " " + skip).strip();
  }

  String exclude() {
    return is(Dialect.BIGQUERY) || isSpark() ? "except" : "exclude";
  }

  String array(String elements) {
    return switch (dialect) {
      case BIGQUERY, DUCKDB, SNOWFLAKE -> "[" + elements + "]";
      case DATABRICKS, SPARK, REDSHIFT -> "array(" + elements + ")";
      case ANSI, POSTGRES, TRINO, ATHENA -> "array[" + elements + "]";
    };
  }

  boolean writesStructsInBraces() {
    return is(Dialect.DUCKDB, Dialect.SNOWFLAKE);
  }

  String namedArgument() {
    return is(Dialect.DUCKDB) ? " := " : " => ";
  }

  /** Whether a function with no arguments takes no parentheses either. */
  boolean isKeyword(String function) {
    return switch (function) {
      case "current_date", "current_time", "current_timestamp", "localtime" -> true;
      case "localtimestamp" -> !isSpark();
      case "sysdate" -> !is(Dialect.SNOWFLAKE);
      case "current_user", "session_user", "current_role", "current_schema", "current_catalog" ->
          !is(Dialect.SNOWFLAKE, Dialect.BIGQUERY) && !isSpark();
      default -> false;
    };
  }

  /** Whether an aggregate's ORDER BY goes in WITHIN GROUP, and not among its arguments. */
  boolean sortsWithinGroup(Expr.Call call) {
    return switch (call.name()) {
      case "percentile_cont", "percentile_disc" -> true;
      case "mode" -> call.arguments().isEmpty();
      case "rank", "dense_rank", "percent_rank", "cume_dist" -> call.window() == null;
      case "listagg" -> !is(Dialect.DUCKDB);
      default -> is(Dialect.SNOWFLAKE, Dialect.REDSHIFT) || isSpark();
    };
  }

  /** Whether IGNORE NULLS goes inside a call's parentheses. */
  boolean treatsNullsInside(String function) {
    return is(Dialect.BIGQUERY, Dialect.DUCKDB)
        || (is(Dialect.REDSHIFT) && Set.of("first_value", "last_value").contains(function));
  }

  /** Whether a function in FROM goes inside {@code table(…)}. */
  boolean wrapsTableFunction(String function) {
    return is(Dialect.SNOWFLAKE) || (isTrino() && !function.equals("unnest"));
  }
}
