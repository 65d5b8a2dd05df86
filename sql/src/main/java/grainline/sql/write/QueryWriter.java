package grainline.sql.write;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes queries and their clauses. */
final class QueryWriter {
  /** In a query of several lines, a longer select list gets a line for each item. */
  private static final int LONGEST_LIST = 100;

  final ExprWriter values;
  private final Target target;
  private final FromWriter tables;
  private final boolean multiline;
  private int depth;

  QueryWriter(Target target, boolean multiline) {
    this.target = target;
    this.multiline = multiline;
    values = new ExprWriter(target, this);
    tables = new FromWriter(target, this, values);
  }

  /** The text with the next clause after it, if there is one. */
  String then(String text, String clause) {
    if (clause.isEmpty()) {
      return text;
    }
    return multiline ? line(text, depth) + clause : text + " " + clause;
  }

  private static String line(String text, int indent) {
    return text + (text.endsWith("\n") ? "" : "\n") + "  ".repeat(indent);
  }

  String parenthesized(Query query) {
    depth++;
    String inside = query(query);
    depth--;
    return multiline ? line(line("(", depth + 1) + inside, depth) + ")" : "(" + inside + ")";
  }

  String query(Query query) {
    return switch (query) {
      case Query.Select select ->
          select(lacksQualify(select) ? Qualify.asSubquery(select, List.of(), target) : select);
      case Query.Combine combine -> combine(combine);
      case Query.With with -> with(with);
      case Query.Ordered ordered -> ordered(ordered);
      case Query.Values rows -> {
        target.require(Feature.VALUES, rows.span());
        yield "values " + ExprWriter.list(rows.rows(), row -> "(" + values.list(row) + ")");
      }
      case Verbatim verbatim -> ExprWriter.verbatim(verbatim);
      case Query.Write write -> throw target.refusal("a statement that changes data", write.span());
    };
  }

  private boolean lacksQualify(Query.Select select) {
    return select.qualify() != null && !target.has(Feature.QUALIFY);
  }

  private String select(Query.Select select) {
    if (!select.hierarchy().isEmpty() || !select.into().isEmpty()) {
      throw target.refusal(select.into().isEmpty() ? "CONNECT BY" : "SELECT INTO", select.span());
    }
    String text = select.distinct() ? "select distinct " : "select ";
    if (!select.distinctOn().isEmpty()) {
      target.require(Feature.DISTINCT_ON, select.span());
      text += "distinct on (" + values.list(select.distinctOn()) + ") ";
    }
    if (select.asStruct()) {
      target.require(Feature.AS_STRUCT, select.span());
      text += "as struct ";
    }
    List<String> items = select.items().stream().map(item -> values.items(List.of(item))).toList();
    String list = String.join(", ", items);
    String indent = "\n" + "  ".repeat(depth + 1);
    text =
        multiline && list.length() > LONGEST_LIST
            ? text.strip() + indent + String.join("," + indent, items)
            : text + list;
    From from = select.from();
    text = then(text, from == null ? "" : "from " + tables.write(from));
    text = then(text, clause("where ", select.where()));
    text = then(text, grouping(select.grouping()));
    text = then(text, clause("having ", select.having()));
    String windows =
        select.windows().isEmpty()
            ? ""
            : "window "
                + ExprWriter.list(
                    select.windows(),
                    named ->
                        target.name(named.name())
                            + " as ("
                            + values.calls.window(named.window())
                            + ")");
    String qualify = clause("qualify ", select.qualify());
    return target.is(Dialect.BIGQUERY)
        ? then(then(text, qualify), windows)
        : then(then(text, windows), qualify);
  }

  private String clause(String keyword, @Nullable Expr value) {
    return value == null ? "" : keyword + values.write(value);
  }

  private String grouping(Query.@Nullable Grouping grouping) {
    if (grouping == null) {
      return "";
    }
    if (grouping.all()) {
      target.require(Feature.GROUP_BY_ALL, grouping.span());
    }
    return "group by " + (grouping.all() ? "all" : values.list(grouping.keys()));
  }

  /**
   * Engines rank the set operators differently, so only a chain of one goes without parentheses.
   */
  private String combine(Query.Combine combine) {
    if (combine.byName()) {
      target.require(Feature.BY_NAME, combine.span());
    }
    boolean chain =
        combine.left() instanceof Query.Combine left && operator(left).equals(operator(combine));
    return then(
        then(chain ? query(combine.left()) : arm(combine.left()), operator(combine)),
        arm(combine.right()));
  }

  private String operator(Query.Combine combine) {
    return combine.kind().name().toLowerCase(Locale.ROOT)
        + target.setQuantifier(combine.all())
        + (combine.byName() ? " by name" : "");
  }

  private String arm(Query query) {
    return query instanceof Query.Select ? query(query) : nested(query);
  }

  private String nested(Query query) {
    return (target.sqlite() ? "select * from " : "") + parenthesized(query);
  }

  private String with(Query.With with) {
    String ctes =
        ExprWriter.list(
            with.tables(),
            cte ->
                target.name(cte.name())
                    + tables.columns(cte.columns())
                    + " as "
                    + parenthesized(cte.query()));
    return then(
        (with.recursive() ? "with recursive " : "with ") + ctes,
        with.body() instanceof Query.With ? nested(with.body()) : query(with.body()));
  }

  private String ordered(Query.Ordered ordered) {
    if (ordered.locks()) {
      throw target.refusal("FOR UPDATE", ordered.span());
    }
    Query rows = ordered.query();
    String text =
        rows instanceof Query.Select select && lacksQualify(select)
            ? select(Qualify.asSubquery(select, ordered.order(), target))
            : rows instanceof Query.Combine ? query(rows) : arm(rows);
    return then(then(text, values.order(ordered.order())), limit(ordered));
  }

  private String limit(Query.Ordered ordered) {
    String offset = clause("", ordered.offset());
    if (ordered.limit() instanceof Expr.Operator limit && limit.name().equals("percent")) {
      target.require(Feature.LIMIT_PERCENT, limit.span());
      return target.limit(values.list(limit.operands()) + " percent", offset);
    }
    if (ordered.limit() instanceof Expr.Operator limit && limit.name().equals("with_ties")) {
      target.require(Feature.LIMIT_WITH_TIES, limit.span());
      return (offset.isEmpty() ? "" : "offset " + offset + " rows ")
          + "fetch first "
          + values.list(limit.operands())
          + " rows with ties";
    }
    if (ordered.limit() == null && offset.isEmpty()) {
      return "";
    }
    if (ordered.limit() == null) {
      target.require(Feature.OFFSET_ALONE, ordered.span());
    }
    return target.limit(clause("", ordered.limit()), offset);
  }
}
