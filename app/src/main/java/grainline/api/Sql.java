package grainline.api;

import grainline.io.json.Json;
import grainline.tools.sql.SqlLines;
import grainline.workspace.lookup.DiagnosticView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Analyzes SQL with no workspace. Immutable, and safe to share between threads.
 *
 * {@snippet :
 * Statement statement =
 *     Sql.in("snowflake")
 *         .withDdl("create table orders (id int primary key, total int)")
 *         .analyze("select id, total * 2 as doubled from orders");
 * }
 */
public final class Sql {
  private final String dialect;
  private final String ddl;
  private final Map<String, List<String>> tables;

  private Sql(String dialect, String ddl, Map<String, List<String>> tables) {
    this.dialect = dialect;
    this.ddl = ddl;
    this.tables = tables;
  }

  /**
   * Knows no table yet.
   *
   * @param dialect ansi, snowflake, bigquery, postgres, redshift, duckdb, databricks, spark, trino
   *     or athena
   */
  public static Sql in(String dialect) {
    return new Sql(dialect, "", Map.of());
  }

  /** Also knows the tables and constraints that these statements make. */
  public Sql withDdl(String statements) {
    return new Sql(dialect, ddl.isEmpty() ? statements : ddl + "\n;" + statements, tables);
  }

  /** Also knows a table's columns. */
  public Sql withTable(String name, List<String> columns) {
    Map<String, List<String>> more = new LinkedHashMap<>(tables);
    more.put(name, List.copyOf(columns));
    return new Sql(dialect, ddl, more);
  }

  /**
   * Analyzes a statement. Of a script, the columns and keys are those of its last statement.
   *
   * @throws GrainlineException if the dialect is unknown, or the SQL or the DDL does not parse
   */
  public Statement analyze(String sql) {
    SqlLines.Answer answer =
        SqlLines.of(
            Json.write(Map.of("dialect", dialect, "ddl", ddl, "tables", tables, "sql", sql)));
    if (answer.error() != null) {
      throw new GrainlineException(answer.error());
    }
    return new Statement(
        answer.columns().stream()
            .map(
                column ->
                    new Statement.Column(
                        column.name(),
                        List.copyOf(column.sources()),
                        Boolean.TRUE.equals(column.uncertain())))
            .toList(),
        List.copyOf(answer.influences()),
        IntStream.range(0, answer.keys().size())
            .mapToObj(
                i ->
                    new Statement.Key(
                        List.copyOf(answer.keys().get(i)), answer.keyStrengths().get(i)))
            .toList(),
        answer.findings().stream()
            .map(
                finding ->
                    new Statement.Finding(
                        finding.kind().label(),
                        Json.label(finding.severity()),
                        finding.message(),
                        finding.line()))
            .toList(),
        answer.unknown().stream().map(DiagnosticView::message).toList());
  }
}
