package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Item;
import grainline.sql.syntax.Expr.Order;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Query.Combine;
import grainline.sql.text.Dialect;
import grainline.sql.text.Dialect.Behaviour;
import grainline.sql.text.Placeholder;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Queries: WITH, set operations, SELECT and its clauses. */
final class QueryParser {
  private final Grammar grammar;
  private final Cursor in;

  QueryParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  Query parenthesized() {
    in.expect("(");
    Query query = parse();
    in.expect(")");
    return query;
  }

  Query parse() {
    in.enter();
    int start = in.start();
    Query query;
    if (in.take("with")) {
      boolean recursive = in.take("recursive");
      query = new Query.With(recursive, ctes(), parse(), in.from(start));
    } else if (grammar.changes.starts()) {
      query = new Query.Write(grammar.changes.parse(), in.from(start));
    } else {
      query = tail(combination(false), start);
      query = in.is("|>") ? new PipeParser(grammar, in).steps(query, start) : query;
    }
    in.leave();
    return query;
  }

  List<Query.Cte> ctes() {
    List<Query.Cte> tables = new ArrayList<>();
    do {
      in.take("recursive");
      tables.add(cte());
    } while (in.take(",") && !in.is("select") && !in.is("from") && !in.is("|>"));
    return tables;
  }

  private Query.Cte cte() {
    if (Words.RESERVED.contains(in.key())) {
      throw in.expected("the name of a CTE");
    }
    Name name = in.name();
    List<Name> columns =
        in.is("(") && !grammar.words.startsQuery(1) ? in.group(in::name) : List.of();
    if (in.take("using", "key")) {
      in.skip();
    }
    if (!in.is("(")) {
      in.expect("as");
    }
    in.take("not");
    in.take("materialized");
    Query query = parenthesized();
    if (in.is("search") || in.is("cycle")) {
      throw new SqlException("SEARCH and CYCLE clauses are not supported", in.peek().span());
    }
    return new Query.Cte(name, columns, query);
  }

  private Query combination(boolean intersectionsOnly) {
    int start = in.start();
    boolean flat = in.dialect.has(Behaviour.FLAT_SET_PRECEDENCE);
    Query left = intersectionsOnly || flat ? primary() : combination(true);
    while (intersectionsOnly ? in.is("intersect") : grammar.words.setOperatorAt(0)) {
      while (in.takeAny("full", "left", "inner", "outer")) {
        in.take("outer");
      }
      Combine.Kind kind = setOperator(in.next().key());
      boolean all = in.take("all");
      in.take("distinct");
      in.take("strict");
      boolean byName = in.take("by", "name") || in.take("corresponding");
      if (byName && (in.take("on") || in.take("by"))) {
        in.group(in::name);
      }
      Query right =
          in.is("with") ? parse() : intersectionsOnly || flat ? primary() : combination(true);
      left = new Combine(kind, all, byName, left, right, in.from(start));
    }
    return left;
  }

  static Combine.Kind setOperator(String word) {
    return switch (word) {
      case "union" -> Combine.Kind.UNION;
      case "intersect" -> Combine.Kind.INTERSECT;
      default -> Combine.Kind.EXCEPT;
    };
  }

  private Query primary() {
    int start = in.start();
    Query query =
        switch (in.key()) {
          case "(" -> parenthesized();
          case "select", "from" -> select();
          case "values" -> {
            Query values = values();
            From rows = new From.Derived(values, false, values.span());
            From named = grammar.tables.suffixes(rows, start);
            yield named instanceof From.Derived ? values : Query.Select.all(named, in.from(start));
          }
          case "table" -> {
            in.next();
            yield Query.Select.all(
                new From.Named(grammar.words.tableName(), in.from(start)), in.from(start));
          }
          case "pivot", "pivot_wider", "unpivot", "pivot_longer" ->
              Query.Select.all(new PivotParser(grammar, in).statement(), in.from(start));
          case Placeholder.UNKNOWN ->
              Query.Select.all(new From.Named(List.of(in.name()), in.from(start)), in.from(start));
          default -> throw in.expected("SELECT");
        };
    return armHasTail() ? tail(query, start) : query;
  }

  /** Whether ORDER BY or LIMIT comes next and belongs to one arm, since another arm follows it. */
  private boolean armHasTail() {
    if (!in.is("limit") && !in.is("order", "by")) {
      return false;
    }
    int ahead = 0;
    while (!in.key(ahead).equals(")")
        && !in.key(ahead).equals(";")
        && in.peek(ahead).kind() != Kind.END
        && !in.key(ahead).equals("|>")) {
      if (grammar.words.setOperatorAt(ahead)) {
        return true;
      }
      ahead = in.key(ahead).equals("(") ? in.afterGroup(ahead) : ahead + 1;
    }
    return false;
  }

  Query values() {
    int start = in.start();
    in.next();
    List<List<Expr>> rows = new ArrayList<>();
    do {
      Expr row = grammar.expression();
      rows.add(
          switch (row) {
            case Expr.Operator list when list.name().equals("row") -> list.operands();
            case Expr.Call call when call.name().equals("row") -> call.arguments();
            case Expr.Struct struct
                when struct.span().start() == row.span().start() && in.dialect != Dialect.DUCKDB ->
                struct.fields().stream().map(Item::value).toList();
            default -> List.of(row);
          });
    } while (in.take(",") && !grammar.words.atClause());
    return new Query.Values(rows, in.from(start));
  }

  Query tail(Query query, int start) {
    List<Order> order = new ArrayList<>();
    Expr limit = null;
    Expr offset = null;
    boolean locks = false;
    int before = in.start();
    while (true) {
      if (in.take("order", "by")
          || in.take("sort", "by")
          || in.take("cluster", "by")
          || in.take("distribute", "by")) {
        order.addAll(grammar.calls.order());
      } else if (in.take("limit")) {
        limit = in.takeAny("all", "null") ? null : grammar.expression();
        if (in.take(",")) {
          offset = limit;
          limit = grammar.expression();
        }
        limit = in.takeAny("%", "percent") && limit != null ? inexact("percent", limit) : limit;
      } else if (in.take("offset")) {
        offset = grammar.expression();
        in.takeAny("row", "rows");
      } else if (in.take("fetch")) {
        limit = fetch();
      } else if (in.is("for") && Set.of("update", "share", "no", "key").contains(in.key(1))) {
        locks = true;
        while (in.peek().isName() || in.is(",") || in.peek().kind() == Kind.NUMBER) {
          in.next();
        }
      } else {
        break;
      }
    }
    return in.start() == before
        ? query
        : new Query.Ordered(query, order, limit, offset, locks, in.from(start));
  }

  private Expr fetch() {
    in.takeAny("first", "next");
    Expr count =
        in.is("row") || in.is("rows")
            ? new Expr.Literal(Expr.Literal.Kind.NUMBER, "1", in.peek().span())
            : grammar.expression();
    boolean percent = in.take("percent");
    in.takeAny("row", "rows");
    in.take("only");
    count = percent ? inexact("percent", count) : count;
    return in.take("with", "ties") ? inexact("with_ties", count) : count;
  }

  /** A limit that is no bound on the number of rows. */
  private static Expr inexact(String how, Expr count) {
    return new Expr.Operator(how, List.of(count), count.span());
  }

  private Query select() {
    int start = in.start();
    From from = in.take("from") ? grammar.tables.parse() : null;
    boolean selects = in.take("select");
    Expr top = selects ? top() : null;
    boolean distinct = selects && in.take("distinct");
    List<Expr> distinctOn = distinct && in.take("on") ? in.group(grammar::expression) : List.of();
    if (selects && !in.key(1).equals(",") && !in.key(1).equals("from")) {
      in.take("all");
    }
    top = selects && top == null ? top() : top;
    boolean asStruct = in.take("as", "struct");
    in.take("as", "value");
    List<Item> items =
        selects ? items() : List.of(new Item(Expr.Star.all(in.from(start)), null, in.from(start)));
    List<Name> into = List.of();
    if (in.take("into")) {
      in.takeAny("temp", "temporary", "unlogged");
      in.take("table");
      into = grammar.words.tableName();
    }
    from = from == null && in.take("from") ? grammar.tables.parse() : from;
    List<Expr> hierarchy = new ArrayList<>();
    hierarchy(hierarchy);
    Expr where = unrendered(grammar.clause("where"));
    hierarchy(hierarchy);
    Query.Grouping grouping = grouping();
    Expr having = grammar.clause("having");
    grouping = grouping == null ? grouping() : grouping;
    List<Query.NamedWindow> windows = new ArrayList<>(windows());
    Expr qualify = grammar.clause("qualify");
    windows.addAll(windows());
    from = from == null ? null : grammar.tables.sampled(from);
    Query select =
        new Query.Select(
            distinct && distinctOn.isEmpty(),
            distinctOn,
            asStruct,
            items,
            from,
            where,
            grouping,
            having,
            windows,
            qualify,
            hierarchy,
            into,
            in.from(start));
    if (top == null) {
      return select;
    }
    List<Order> order = in.take("order", "by") ? grammar.calls.order() : List.of();
    return new Query.Ordered(select, order, top, null, false, in.from(start));
  }

  /** A placeholder after the FROM or WHERE clause is taken as further conditions. */
  private @Nullable Expr unrendered(@Nullable Expr where) {
    Expr all = where;
    while (in.is(Placeholder.UNKNOWN) || (in.is("and") && all != null)) {
      in.take("and");
      Expr more = grammar.expression();
      all =
          all == null
              ? more
              : new Expr.Operator("and", List.of(all, more), all.span().through(more.span()));
    }
    return all;
  }

  private @Nullable Expr top() {
    return in.is("top") && in.peek(1).kind() == Kind.NUMBER && in.take("top")
        ? grammar.values.parse()
        : null;
  }

  List<Item> items() {
    List<Item> items = new ArrayList<>();
    if (in.dialect == Dialect.POSTGRES && grammar.words.atClause()) {
      return items;
    }
    do {
      items.add(item());
    } while (in.take(",") && !grammar.words.atClause());
    return items;
  }

  Item item() {
    int start = in.start();
    if (in.dialect == Dialect.DUCKDB && in.peek().isName() && in.key(1).equals(":")) {
      Name alias = in.name();
      in.next();
      return new Item(grammar.expression(), alias, in.from(start));
    }
    Expr value = grammar.expression();
    if (in.is("as", "(")) {
      in.next();
      List<Item> fields = new ArrayList<>();
      for (Name name : in.group(in::name)) {
        fields.add(new Item(value, name, in.from(start)));
      }
      Span span = in.from(start);
      return new Item(
          new Expr.Star(new Expr.Struct(fields, span), List.of(), List.of(), List.of(), null, span),
          null,
          span);
    }
    return new Item(value, grammar.words.alias(), in.from(start));
  }

  private void hierarchy(List<Expr> conditions) {
    while (in.take("start", "with") || in.take("connect", "by")) {
      in.take("nocycle");
      conditions.add(grammar.expression());
    }
  }

  private Query.@Nullable Grouping grouping() {
    int start = in.start();
    if (!in.take("group", "by")) {
      return null;
    }
    if (in.take("all") && grammar.words.atClause()) {
      return new Query.Grouping(true, List.of(), in.from(start));
    } else if (in.peek(-1).key().equals("all") && !in.peek().isName()) {
      throw in.expected("a grouping key");
    }
    in.take("distinct");
    List<Expr> keys = new ArrayList<>();
    do {
      keys.add(groupingKey());
    } while ((in.take(",") && !grammar.words.atClause()) || in.is("grouping", "sets"));
    if (in.take("with", "rollup") || in.take("with", "cube")) {
      keys = List.of(new Expr.Operator(in.peek(-1).key(), keys, in.from(start)));
    }
    return new Query.Grouping(false, keys, in.from(start));
  }

  private Expr groupingKey() {
    int start = in.start();
    if (in.take("grouping", "sets")) {
      return new Expr.Operator("grouping sets", in.group(this::groupingKey), in.from(start));
    }
    if (in.is("rollup", "(") || in.is("cube", "(")) {
      return new Expr.Operator(in.next().key(), in.group(this::groupingKey), in.from(start));
    }
    return grammar.expression();
  }

  private List<Query.NamedWindow> windows() {
    if (!in.take("window")) {
      return List.of();
    }
    return in.list(
        () -> {
          Name name = in.name();
          in.expect("as");
          return new Query.NamedWindow(name, grammar.calls.window());
        });
  }
}
