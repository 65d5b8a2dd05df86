package grainline.sql.parse;

import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.syntax.Expr.Order;
import grainline.sql.syntax.Frame;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.SortOrder;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.text.Dialect.Behaviour;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Function calls, with their keyword arguments, aggregate clauses and windows. */
final class CallParser {
  /** Words that separate arguments, as in {@code substring(s from 1 for 2)}. */
  private static final Set<String> SEPARATORS =
      Set.of("from", "for", "placing", "using", "value", "passing", "separator", "in", ":");

  /** Words that start an option made of keywords and literals, as in {@code null on error}. */
  private static final Set<String> OPTIONS =
      Set.of(
          "on",
          "null",
          "absent",
          "error",
          "with",
          "without",
          "returning",
          "format",
          "keep",
          "omit",
          "default",
          "empty",
          "true",
          "false",
          "unknown");

  private static final Set<String> AFTER_NULL_TREATMENT = Set.of("over", "filter", "within");

  /** The aggregates that may have IGNORE NULLS after them with no window. */
  private static final Pattern TREATS_NULLS =
      Pattern.compile("(first|last)(_value)?|any_value|array_agg|collect_(list|set)");

  private static final Set<String> FRAME_UNITS = Set.of("rows", "range", "groups");

  private static final Pattern TEXT_OR_WORD = Pattern.compile("'[^']*'|[^']+");

  private final Grammar grammar;
  private final Cursor in;

  CallParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  /** The parts of a call, gathered as they are read. */
  private static final class Parts {
    final List<Expr> arguments = new ArrayList<>();
    final List<Order> order = new ArrayList<>();
    final StringJoiner options = new StringJoiner(" ");
    boolean distinct;

    /** The function ignores NULLs unless it is told to respect them. */
    boolean skipsNulls;

    @Nullable Expr filter;
  }

  /** The rest of a call, from its opening parenthesis. {@code first} holds a method's receiver. */
  Expr parse(String name, List<Expr> first, int start) {
    in.expect("(");
    if (name.equals("cast") || name.equals("try_cast") || name.equals("safe_cast")) {
      return cast(!name.equals("cast"), start);
    }
    Parts parts = new Parts();
    parts.arguments.addAll(first);
    parts.skipsNulls =
        name.startsWith("percentile_")
            || name.equals("approx_quantiles")
            || name.startsWith("collect_");
    opening(name, parts);
    while (!in.is(")")) {
      if (!modifier(parts)) {
        parts.arguments.add(name.equals("position") ? grammar.expressions.operand() : argument());
        while (modifier(parts)) {
          in.take("nulls");
        }
      }
      if (SEPARATORS.contains(in.key())) {
        if (in.is("for") && parts.arguments.size() == 1) {
          // With no FROM, the next argument is a length and not a start.
          parts.options.add("for");
        } else if (in.is("from") && name.equals("trim")) {
          // The characters come first here, and second after a comma.
          parts.options.add("from");
        }
        in.next();
      } else if (!in.take(",") && !in.is(")")) {
        throw in.expected("`,` or `)`");
      }
    }
    in.next();
    closing(name, parts);
    Expr.Window window = null;
    if (in.is("over")
        && (in.key(1).equals("(")
            || (in.peek(1).isName() && !Words.RESERVED.contains(in.key(1))))) {
      in.next();
      window = window();
    }
    return new Expr.Call(
        name,
        parts.arguments,
        parts.distinct,
        parts.order,
        parts.filter,
        parts.options.toString(),
        window,
        in.from(start));
  }

  private Expr cast(boolean safe, int start) {
    Expr value = grammar.expression();
    if (!in.take(",")) {
      in.expect("as");
    }
    String type = in.peek().kind() == Kind.STRING ? in.next().text() : grammar.types.parse();
    Expr format = grammar.clause("format");
    if (in.takeAny("rename", "add")) {
      in.expect("fields");
    }
    in.expect(")");
    Expr cast = new Expr.Cast(value, type, safe, in.from(start));
    return format == null
        ? cast
        : Expr.Call.plain("format_cast", List.of(cast, format), cast.span());
  }

  private void opening(String name, Parts parts) {
    if (name.equals("extract")
        && (in.key(1).equals("from") || in.key(1).equals("(") || in.key(1).equals(","))) {
      int start = in.start();
      String unit = in.next().name().lower();
      if (in.is("(")) {
        in.skip();
        unit = in.textFrom(start).toLowerCase(Locale.ROOT);
      }
      parts.arguments.add(new Literal(Literal.Kind.STRING, unit, in.from(start)));
      in.next();
    } else if (name.equals("trim")) {
      if (in.is("both") || in.is("leading") || in.is("trailing")) {
        parts.options.add(in.next().key());
      }
      in.take("from");
    } else if (in.take("distinct")) {
      parts.distinct = true;
    } else if (in.is("all") && !in.key(1).equals(")") && !in.key(1).equals(",")) {
      in.next();
    }
  }

  private boolean modifier(Parts parts) {
    int start = in.start();
    if (in.take("order", "by")) {
      parts.order.addAll(order());
    } else if (parts.arguments.isEmpty()
        || in.peek(-1).key().equals(",")
        || SEPARATORS.contains(in.peek(-1).key())) {
      return false;
    } else if (in.take("where")) {
      parts.filter = grammar.expression();
    } else if (in.take("having", "max") || in.take("having", "min")) {
      parts.options.add(in.textFrom(start).toLowerCase(Locale.ROOT));
      parts.order.add(new Order(grammar.expression(), SortOrder.ASCENDING));
    } else if (in.take("limit")) {
      parts.options.add("limit");
      parts.arguments.add(grammar.expression());
    } else if (in.take("as")) {
      parts.options.add("as " + grammar.types.parse());
    } else if (OPTIONS.contains(in.key())) {
      while (!in.is(")") && !in.is(",") && !in.atStatementEnd()) {
        in.skip();
      }
      parts.options.add(
          TEXT_OR_WORD
              .matcher(in.textFrom(start))
              .replaceAll(
                  part ->
                      Matcher.quoteReplacement(
                          part.group().startsWith("'")
                              ? part.group()
                              : part.group().toLowerCase(Locale.ROOT))));
    } else {
      return nullTreatment(parts);
    }
    return true;
  }

  private boolean nullTreatment(Parts parts) {
    if (in.take("ignore", "nulls")) {
      parts.options.add("ignore nulls");
      return true;
    }
    boolean respects = in.take("respect", "nulls");
    if (respects && parts.skipsNulls) {
      parts.options.add("respect nulls");
    }
    return respects;
  }

  private void closing(String name, Parts parts) {
    while (true) {
      if (in.take("within", "group", "(")) {
        in.expect("order");
        in.expect("by");
        parts.order.addAll(order());
        in.expect(")");
      } else if (in.take("filter", "(")) {
        in.take("where");
        parts.filter = grammar.expression();
        in.expect(")");
      } else if (in.is("from")
          && (in.key(1).equals("first") || in.key(1).equals("last"))
          && Set.of("over", "ignore", "respect").contains(in.key(2))) {
        parts.options.add(in.next().key() + " " + in.next().key());
      } else if (!ownsNullTreatment(name) || !nullTreatment(parts)) {
        return;
      }
    }
  }

  /**
   * Whether an IGNORE NULLS after the parentheses would be this call's. In {@code array_agg(f(x)
   * ignore nulls)} it is the outer call's.
   */
  private boolean ownsNullTreatment(String name) {
    return in.key(1).equals("nulls")
        && (AFTER_NULL_TREATMENT.contains(in.key(2)) || TREATS_NULLS.matcher(name).matches());
  }

  private Expr argument() {
    int start = in.start();
    if (in.take("variadic")) {
      return new Expr.Operator("spread", List.of(argument()), in.from(start));
    }
    if (in.peek().isName() && (in.key(1).equals("=>") || in.key(1).equals(":="))) {
      Name name = in.name();
      in.next();
      return new Expr.Named(name, argument(), in.from(start));
    }
    if (startsLambda()) {
      List<Name> names = grammar.values.oneOrGroup(this::parameter);
      in.expect("->");
      return new Expr.Lambda(names, grammar.expression(), in.from(start));
    }
    if (in.is("model")
        && in.peek(1).isName()
        && in.dialect == Dialect.BIGQUERY
        && !Words.RESERVED.contains(in.key(1))
        && !in.key(1).equals("ignore")
        && !in.key(1).equals("order")) {
      in.next();
      return new Literal(
          Literal.Kind.KEYWORD, Name.table(grammar.words.tableName()).toString(), in.from(start));
    }
    if (!in.is("(") && !in.is("values") && grammar.words.startsQuery(0)) {
      return new Expr.Subquery(SubqueryForm.SCALAR, grammar.queries.parse(), in.from(start));
    }
    if (in.is("key") && in.peek(1).kind() == Kind.STRING) {
      in.next();
    }
    return grammar.expression();
  }

  private Name parameter() {
    Name name = in.name();
    if (in.peek().isName()) {
      grammar.types.parse();
    }
    return name;
  }

  private boolean startsLambda() {
    boolean typed = in.dialect == Dialect.SNOWFLAKE && in.peek().isName() && in.peek(1).isName();
    int arrow = in.is("(") ? in.afterGroup(0) : typed ? 2 : 1;
    if (!in.key(arrow).equals("->")
        || !(in.is("(") || in.peek().isName())
        || in.dialect == Dialect.POSTGRES
        || in.dialect == Dialect.REDSHIFT) {
      return false;
    }
    for (int ahead = 1; ahead < arrow - 1; ahead++) {
      if (!in.peek(ahead).isName() && !in.key(ahead).equals(",")) {
        return false;
      }
    }
    Kind next = in.peek(arrow + 1).kind();
    return !in.dialect.has(Behaviour.ARROW_LAMBDAS_OR_JSON)
        || (next != Kind.STRING && next != Kind.NUMBER)
        || mentionsParameter(arrow + 2);
  }

  private boolean mentionsParameter(int from) {
    String name = in.peek(in.is("(") ? 1 : 0).text();
    for (int ahead = from;
        !Set.of(")", ",", ";").contains(in.key(ahead)) && in.peek(ahead).kind() != Kind.END;
        ahead++) {
      if (in.peek(ahead).isName()
          && in.peek(ahead).text().equals(name)
          && !in.key(ahead + 1).startsWith("->")) {
        return true;
      }
    }
    return false;
  }

  List<Order> order() {
    return in.list(
        () -> {
          Expr value = grammar.expression();
          boolean descending = in.take("desc");
          in.take("asc");
          String using = in.take("using") ? in.next().text() : "";
          SortOrder.Nulls nulls =
              in.take("nulls", "first")
                  ? SortOrder.Nulls.FIRST
                  : in.take("nulls", "last") ? SortOrder.Nulls.LAST : SortOrder.Nulls.DEFAULT;
          return new Order(value, new SortOrder(descending, nulls, using));
        });
  }

  Expr.Window window() {
    if (!in.take("(")) {
      return new Expr.Window(in.name(), List.of(), List.of(), null);
    }
    boolean based =
        in.peek().isName() && !in.key(1).equals("by") && !FRAME_UNITS.contains(in.key());
    Name base = based ? in.name() : null;
    List<Expr> partition =
        in.take("partition", "by") || in.take("distribute", "by") || in.take("cluster", "by")
            ? in.list(grammar::expression)
            : List.of();
    List<Order> order = in.take("order", "by") || in.take("sort", "by") ? order() : List.of();
    Frame<Expr> frame = frame();
    in.expect(")");
    return new Expr.Window(base, partition, order, frame);
  }

  private @Nullable Frame<Expr> frame() {
    if (!FRAME_UNITS.contains(in.key())) {
      return null;
    }
    Frame.Unit unit = Frame.Unit.valueOf(in.next().key().toUpperCase(Locale.ROOT));
    boolean between = in.take("between");
    Frame.Bound<Expr> start = bound();
    Frame.Bound<Expr> end = new Frame.Bound<>(Frame.Edge.CURRENT_ROW, null);
    if (between) {
      in.expect("and");
      end = bound();
    }
    in.take("exclude", "no", "others");
    Frame.Exclusion exclusion =
        in.take("exclude", "current", "row")
            ? Frame.Exclusion.CURRENT_ROW
            : in.take("exclude", "group")
                ? Frame.Exclusion.GROUP
                : in.take("exclude", "ties") ? Frame.Exclusion.TIES : Frame.Exclusion.NO_OTHERS;
    return new Frame<>(unit, start, end, exclusion);
  }

  private Frame.Bound<Expr> bound() {
    if (in.take("current", "row")) {
      return new Frame.Bound<>(Frame.Edge.CURRENT_ROW, null);
    }
    Expr offset = in.take("unbounded") ? null : grammar.expressions.operand();
    if (in.take("preceding")) {
      return new Frame.Bound<>(
          offset == null ? Frame.Edge.UNBOUNDED_PRECEDING : Frame.Edge.PRECEDING, offset);
    }
    in.expect("following");
    return new Frame.Bound<>(
        offset == null ? Frame.Edge.UNBOUNDED_FOLLOWING : Frame.Edge.FOLLOWING, offset);
  }
}
