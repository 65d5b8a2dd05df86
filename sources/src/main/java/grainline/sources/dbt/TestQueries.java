package grainline.sources.dbt;

import static grainline.sql.write.SqlBuilder.COUNT_ALL;
import static grainline.sql.write.SqlBuilder.STAR;
import static grainline.sql.write.SqlBuilder.call;
import static grainline.sql.write.SqlBuilder.column;
import static grainline.sql.write.SqlBuilder.filled;
import static grainline.sql.write.SqlBuilder.in;
import static grainline.sql.write.SqlBuilder.infix;
import static grainline.sql.write.SqlBuilder.isNull;
import static grainline.sql.write.SqlBuilder.not;
import static grainline.sql.write.SqlBuilder.number;
import static grainline.sql.write.SqlBuilder.over;
import static grainline.sql.write.SqlBuilder.select;

import grainline.core.Span;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.write.SelectBuilder;
import grainline.sql.write.Unparser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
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
    List<Expr> key = columns.stream().<Expr>map(Verbatim::new).toList();
    UnaryOperator<SelectBuilder> counted = select -> strict ? select : select.where(filled(key));
    From alike =
        counted
            .apply(
                select()
                    .item(over("count", List.of(STAR), key, List.of()), "n_alike")
                    .from(tested()))
            .as("t");
    List<SelectBuilder> usual = new ArrayList<>();
    List<UnaryOperator<Expr>> waysToSayMany =
        List.of(
            count -> infix(count, ">", number(1)),
            count -> infix(count, ">=", number(2)),
            count -> infix(count, "<>", number(1)));
    for (UnaryOperator<Expr> many : waysToSayMany) {
      usual.add(counted.apply(rowsOf(tested())).groupBy(key).having(many.apply(COUNT_ALL)));
      usual.add(rowsOf(alike).where(many.apply(column("n_alike"))));
      if (!strict && key.size() == 1) {
        usual.add(rowsOf(tested()).groupBy(key).having(many.apply(call("count", key.getFirst()))));
      }
    }
    return isOneOf(usual);
  }

  private From tested() {
    return new Verbatim(table);
  }

  private static SelectBuilder rowsOf(From from) {
    return select(number(1)).from(from);
  }

  boolean checksNotNull(String column) {
    return isOneOf(List.of(rowsOf(tested()).where(isNull(new Verbatim(column)))));
  }

  /** {@code values} are literals in SQL. */
  boolean checksValues(String column, List<String> values) {
    Expr value = new Verbatim(column);
    Expr test = not(in(value, values.stream().<Expr>map(Verbatim::new).toList()));
    return isOneOf(
        List.of(
            rowsOf(tested()).where(test), rowsOf(tested()).groupBy(List.of(value)).having(test)));
  }

  boolean checksReference(String column, String parent, String field) {
    Expr value = new Verbatim(column);
    From child = select().item(value, "k").from(tested()).where(not(isNull(value))).as("c");
    From keys = select().item(new Verbatim(field), "k").from(new Verbatim(parent)).as("p");
    Expr match = infix(column("c", "k"), "=", column("p", "k"));
    Expr exists =
        new Expr.Subquery(SubqueryForm.EXISTS, rowsOf(keys).where(match).build(), Span.NONE);
    return isOneOf(
        List.of(
            rowsOf(child).join(Kind.LEFT, keys, match).where(isNull(column("p", "k"))),
            rowsOf(child).where(not(exists))));
  }

  /** Whether it is a table, or a subquery, with all the rows of the tested one. */
  boolean isWholeTable() {
    return sql.strip().equals(table)
        || Objects.equals(rows(rowsOf(new Verbatim(sql))), rows(rowsOf(tested())));
  }

  private boolean isOneOf(List<SelectBuilder> usual) {
    String own = rows(sql);
    return own != null && usual.stream().anyMatch(query -> own.equals(rows(query)));
  }

  private @Nullable String rows(SelectBuilder query) {
    return rows(Unparser.of(dialect).query(query));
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
