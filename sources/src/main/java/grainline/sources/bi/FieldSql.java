package grainline.sources.bi;

import grainline.core.Code;
import grainline.sql.SqlAnalyzer;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.lineage.Tracer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The columns that one SQL expression over one table reads.
 *
 * @param others what its subqueries read
 * @param fault why there may be more, or ""
 */
public record FieldSql(List<String> columns, List<FieldSql.Other> others, String fault) {
  /** What an expression calls its table. */
  public static final String TABLE = "grainline_table";

  /** What stands in an expression for any other field. */
  public static final String FIELD = "grainline_field";

  private static final Pattern QUALIFIED =
      Pattern.compile(TABLE + "\\.(?:\"([^\"]+)\"|`([^`]+)`|(\\w+))");
  private static final Pattern COPY =
      Pattern.compile("(" + TABLE + "\\.)?(\\w+|\"[^\"]+\"|`[^`]+`)");
  private static final Pattern COMMENT_OR_TEXT =
      Pattern.compile("'[^']*'|\"[^\"]*\"|(--[^\\n]*|(?s:/\\*.*?\\*/))");
  private static final Pattern SPACE_OR_TEXT = Pattern.compile("'[^']*'|\"[^\"]*\"|(\\s+)");

  /** A column of another table, or "" for the table as a whole. */
  public record Other(TableName table, String column) {}

  /** The text without comments, on one line. */
  public static String tidy(String sql) {
    String bare = sql.contains("--") || sql.contains("/*") ? blank(COMMENT_OR_TEXT, sql) : sql;
    return (bare.indexOf('\n') < 0 && !bare.contains("  ") ? bare : blank(SPACE_OR_TEXT, bare))
        .strip();
  }

  private static String blank(Pattern pattern, String sql) {
    return pattern.matcher(sql).replaceAll(found -> found.group(1) == null ? "$0" : " ");
  }

  /** Whether the expression is one column or field as it is. */
  public static boolean isCopy(String sql) {
    return COPY.matcher(sql).matches();
  }

  /** Where no dialect is known, it takes the first in which the expression makes sense. */
  public static FieldSql of(String sql, Dialect dialect) {
    FieldSql read = in(sql, dialect);
    return dialect != Dialect.ANSI || read.fault().isEmpty()
        ? read
        : Stream.of(Dialect.SNOWFLAKE, Dialect.BIGQUERY)
            .map(other -> in(sql, other))
            .filter(other -> other.fault().isEmpty())
            .findFirst()
            .orElse(read);
  }

  private static FieldSql in(String sql, Dialect dialect) {
    if (sql.equals(FIELD) || QUALIFIED.matcher(sql).matches()) {
      return qualified(sql, "");
    }
    Map<String, TableName> names = new HashMap<>();
    try {
      String statement = "select " + sql + "\nfrom " + TABLE;
      BoundQuery query =
          SqlAnalyzer.bind(
              statement,
              dialect,
              name -> {
                names.put(name.toString(), name);
                return Table.unknown(name.toString());
              });
      Lineage lineage = new Tracer(query, new Definitions(query)).lineage();
      Set<String> columns = new LinkedHashSet<>();
      Set<Other> others = new LinkedHashSet<>();
      names.forEach((id, name) -> others.add(new Other(name, "")));
      others.remove(new Other(TableName.of(TABLE), ""));
      for (ColumnUse use : lineage.mentions()) {
        if (use.column().equals(FIELD) || use.column().equals(ColumnUse.ALL_COLUMNS)) {
          continue;
        }
        if (use.table().equals(TABLE)) {
          columns.add(use.column());
        } else if (names.containsKey(use.table())) {
          others.add(new Other(names.get(use.table()), use.column()));
        }
      }
      String fault =
          query.gaps().stream()
              // Another field may be a measure, which needs no aggregate around it.
              .filter(
                  gap -> gap.code() != Code.INVALID_SQL || !gap.span().of(statement).equals(FIELD))
              .findFirst()
              .map(
                  gap ->
                      gap.code() == Code.UNRENDERED_PART
                          ? "part of its SQL is only known when it runs"
                          : gap.message())
              .orElse("");
      return new FieldSql(List.copyOf(columns), List.copyOf(others), fault);
    } catch (SqlException e) {
      return qualified(
          sql,
          "its SQL is not understood: "
              + e.reason().replace(TABLE, "${TABLE}").replace(FIELD, "a field"));
    }
  }

  private static FieldSql qualified(String sql, String fault) {
    List<String> columns =
        QUALIFIED
            .matcher(sql)
            .results()
            .map(found -> found.group(found.group(1) != null ? 1 : found.group(2) != null ? 2 : 3))
            .filter(column -> !column.contains(Placeholder.UNKNOWN))
            .distinct()
            .toList();
    return new FieldSql(
        columns,
        List.of(),
        fault.isEmpty() && sql.contains(Placeholder.UNKNOWN)
            ? "part of its SQL is only known when it runs"
            : fault);
  }
}
