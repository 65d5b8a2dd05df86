package grainline.sources.querylog;

import grainline.sql.SqlAnalyzer;
import grainline.sql.parse.Literals;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Counts the runs in a log by the shape of their statements. No value is kept. */
public final class Tally {
  /** The shapes kept of one log: those that ran most often. */
  public static final int MAX_SHAPES = 2000;

  private static final int MAX_USERS = 5;
  private static final Pattern OWN_WORK =
      Pattern.compile("\"app\"\\s*:\\s*\"dbt\"|/\\*\\s*grainline");
  private static final Pattern READS_ROWS = Pattern.compile("(?i)\\b(from|using)\\b");
  private static final Pattern SYSTEM =
      Pattern.compile("(?i)information_schema|pg_.*|system|account_usage");

  private final Dialect dialect;
  private final String origin;
  private final Map<String, Shape> shapes = new HashMap<>();
  private long unread;

  private static final class Shape {
    private final Map<String, Long> users = new TreeMap<>();
    private long runs;
  }

  /** The shapes that read tables, most run first, and how many runs had to be left out. */
  public record Result(List<LoggedQuery> queries, long unreadRuns, int shapesLeftOut) {}

  public Tally(Dialect dialect, String origin) {
    this.dialect = dialect;
    this.origin = origin;
  }

  /** Counts a statement, unless dbt or Grainline sent it. {@code user} may be "". */
  public void add(String sql, String user, long runs) {
    if (OWN_WORK.matcher(sql).find() || !READS_ROWS.matcher(sql).find()) {
      return;
    }
    Optional<String> text = Literals.drop(sql, dialect);
    if (text.isEmpty()) {
      unread += runs;
      return;
    }
    Shape shape = shapes.computeIfAbsent(text.get().replaceFirst("[ ;]+$", ""), key -> new Shape());
    shape.runs += runs;
    if (!user.isBlank()) {
      shape.users.merge(user.strip(), runs, Long::sum);
    }
  }

  public Result result() {
    List<LoggedQuery> queries = new ArrayList<>();
    long unparsed = 0;
    for (Map.Entry<String, Shape> entry : new TreeMap<>(shapes).entrySet()) {
      Shape shape = entry.getValue();
      try {
        if (readsUserTables(entry.getKey())) {
          List<String> users =
              shape.users.entrySet().stream()
                  .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                  .limit(MAX_USERS)
                  .map(Map.Entry::getKey)
                  .toList();
          queries.add(new LoggedQuery(entry.getKey(), dialect, shape.runs, users, origin));
        }
      } catch (SqlException e) {
        unparsed += shape.runs;
      }
    }
    queries.sort(Comparator.comparingLong(LoggedQuery::runs).reversed());
    int kept = Math.min(MAX_SHAPES, queries.size());
    return new Result(
        List.copyOf(queries.subList(0, kept)), unread + unparsed, queries.size() - kept);
  }

  private boolean readsUserTables(String sql) {
    List<TableName> read = new ArrayList<>();
    SqlAnalyzer.bind(
        sql,
        dialect,
        name -> {
          read.add(name);
          return Table.unknown(name.toString());
        });
    return read.stream()
        .anyMatch(name -> name.parts().stream().noneMatch(SYSTEM.asMatchPredicate()));
  }
}
