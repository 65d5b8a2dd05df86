package grainline.sources.dbt;

import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Says what a test's SQL checks. A test passes if it selects no row, so it checks a constraint if
 * the semantic diff proves that it selects as many rows as one of the usual queries for it.
 *
 * @param table the name of the tested table, as SQL
 */
record TestQueries(String sql, String table, Dialect dialect) {
  /** {@code columns} are as the test gives them. Unless {@code strict}, NULLs may repeat. */
  boolean checksUnique(List<String> columns, boolean strict) {
    String list = String.join(", ", columns);
    String filled =
        columns.stream()
            .map(column -> "(" + column + ") is not null")
            .collect(Collectors.joining(" and "));
    String rows = " from " + table + (strict ? "" : " where " + filled);
    List<String> usual = new ArrayList<>();
    for (String many : List.of(" > 1", " >= 2", " <> 1")) {
      usual.add("select 1" + rows + " group by " + list + " having count(*)" + many);
      usual.add(
          "select 1 from (select count(*) over (partition by "
              + list
              + ") as n_alike"
              + rows
              + ") t where n_alike"
              + many);
      if (!strict && columns.size() == 1) {
        usual.add(
            "select 1 from " + table + " group by " + list + " having count(" + list + ")" + many);
      }
    }
    return isOneOf(usual);
  }

  boolean checksNotNull(String column) {
    return isOneOf(List.of("select 1 from " + table + " where (" + column + ") is null"));
  }

  /** {@code values} are literals in SQL. */
  boolean checksValues(String column, List<String> values) {
    String test = "(" + column + ") not in (" + String.join(", ", values) + ")";
    return isOneOf(
        List.of(
            "select 1 from " + table + " where " + test,
            "select 1 from " + table + " group by " + column + " having " + test));
  }

  boolean checksReference(String column, String parent, String field) {
    String child =
        "select 1 from (select "
            + column
            + " as k from "
            + table
            + " where ("
            + column
            + ") is not null) c ";
    String keys = "(select " + field + " as k from " + parent + ") p";
    return isOneOf(
        List.of(
            child + "left join " + keys + " on c.k = p.k where p.k is null",
            child + "where not exists (select 1 from " + keys + " where c.k = p.k)"));
  }

  /** Whether it is a table, or a subquery, with all the rows of the tested one. */
  boolean isWholeTable() {
    return Objects.equals(rows("select 1 from " + sql), rows("select 1 from " + table));
  }

  private boolean isOneOf(List<String> usual) {
    String own = rows(sql);
    return own != null && usual.stream().anyMatch(query -> own.equals(rows(query)));
  }

  private @Nullable String rows(String query) {
    try {
      BoundQuery bound = SqlAnalyzer.bind(query, dialect, name -> Table.unknown(name.toString()));
      return bound.gaps().isEmpty()
          ? Fingerprint.of(
                  withoutLimit(bound),
                  Inputs.BY_NAME,
                  Fingerprint.Reliance.KEYS,
                  Fingerprint.Typing.KNOWN)
              .rows()
          : null;
    } catch (SqlException e) {
      return null;
    }
  }

  /** A test that shows only its first failures still fails. */
  private static BoundQuery withoutLimit(BoundQuery query) {
    return query.plan() instanceof Plan.Limit limit
            && limit.offset().equals(Scalar.NULL)
            && limit.count() instanceof Scalar.Constant count
            && count.value().matches("[1-9]\\d*")
        ? new BoundQuery(
            limit.input(),
            query.outputs(),
            query.rests(),
            query.mentions(),
            query.scans(),
            query.ctes(),
            query.gaps(),
            query.dialect())
        : query;
  }
}
