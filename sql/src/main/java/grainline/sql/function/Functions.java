package grainline.sql.function;

import grainline.sql.text.Dialect;
import grainline.sql.type.DataTypes;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What is known about functions by name. Any other is taken as a repeatable function of one row.
 */
public final class Functions {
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

  private static final Map<Dialect, Map<String, SqlFunction>> TABLES = new ConcurrentHashMap<>();

  private Functions() {}

  /** The function or operator of this lower-case name. One that is not listed has no traits. */
  public static SqlFunction of(String name, Dialect dialect) {
    SqlFunction function = table(dialect).get(name);
    return function != null
        ? function
        : new SqlFunction(name, name, SqlFunction.ResultRule.UNKNOWN, DataTypes.UNKNOWN, Set.of());
  }

  /** Every function that the table lists for a dialect. */
  public static Collection<SqlFunction> all(Dialect dialect) {
    return table(dialect).values();
  }

  private static Map<String, SqlFunction> table(Dialect dialect) {
    Map<String, SqlFunction> known = TABLES.get(dialect);
    return known != null ? known : TABLES.computeIfAbsent(dialect, FunctionTable::read);
  }

  /** The words of a text, as a set. */
  public static Set<String> words(String text) {
    Set<String> words = new HashSet<>(Arrays.asList(text.replace('\n', ' ').split(" ", -1)));
    words.remove("");
    return words;
  }

  public static boolean isAggregate(String name) {
    return of(name, Dialect.ANSI).is(SqlFunction.Trait.AGGREGATE);
  }

  /** Whether equal arguments may give different values within one statement. */
  public static boolean isVolatile(String name) {
    return of(name, Dialect.ANSI).is(SqlFunction.Trait.VOLATILE);
  }

  /** Whether it gives rows, also when it stands in a select list. */
  public static boolean returnsRows(String name, Dialect dialect) {
    return of(name, dialect).is(SqlFunction.Trait.SET_RETURNING);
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
