package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Item;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.syntax.Expr.Operator;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operands of expressions: literals, names, CASE, constructors and subqueries. */
final class ValueParser {
  private static final Set<String> TYPED_LITERALS =
      Set.of(
          "date",
          "time",
          "timestamp",
          "datetime",
          "timestamptz",
          "timetz",
          "timestamp_ntz",
          "timestamp_ltz",
          "timestamp_tz",
          "json",
          "jsonb",
          "numeric",
          "bignumeric",
          "decimal",
          "bigdecimal",
          "uuid",
          "varbinary",
          "varchar",
          "char",
          "text",
          "double",
          "real",
          "float",
          "int",
          "integer",
          "bigint",
          "smallint",
          "tinyint",
          "boolean",
          "bool",
          "ipaddress",
          "inet",
          "point",
          "bit",
          "uint256",
          "int256");
  private static final Set<String> BARE_FUNCTIONS =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "current_datetime",
          "localtime",
          "localtimestamp",
          "current_user",
          "session_user",
          "current_role",
          "current_schema",
          "current_catalog",
          "sysdate");

  private final Grammar grammar;
  private final Cursor in;

  ValueParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  Expr parse() {
    int start = in.start();
    return switch (in.peek().kind()) {
      case NUMBER -> literal(Literal.Kind.NUMBER);
      case PARAMETER ->
          in.key(1).equals(".") && in.peek().text().startsWith("${")
              ? nameOrCall(start)
              : literal(Literal.Kind.PARAMETER);
      case STRING -> string();
      case QUOTED -> nameOrCall(start);
      case WORD -> word(start);
      case SYMBOL -> symbol(start);
      case BROKEN, END -> throw in.expected("an expression");
    };
  }

  private Literal literal(Literal.Kind kind) {
    Token token = in.next();
    return new Literal(kind, token.kind() == Kind.WORD ? token.key() : token.text(), token.span());
  }

  private Literal string() {
    int start = in.start();
    StringBuilder value = new StringBuilder(in.next().text());
    while (in.peek().kind() == Kind.STRING) {
      value.append(in.next().text());
    }
    if (in.take("uescape")) {
      in.next();
    }
    String written = in.textFrom(start);
    // Bytes are not the text that spells them.
    return "xXbB".indexOf(written.charAt(0)) >= 0
        ? new Literal(Literal.Kind.KEYWORD, written, in.from(start))
        : new Literal(Literal.Kind.STRING, value.toString(), in.from(start));
  }

  private Expr symbol(int start) {
    if (in.is("(")) {
      return parenthesized(start);
    } else if (in.take("*")) {
      return in.is("columns", "(") ? parse() : star(null, start);
    } else if (in.is("[")) {
      return array(start);
    } else if (in.is("{") && !in.key(1).equals("{") && !in.key(1).equals("%")) {
      return braces(start);
    } else if (in.take("**")) {
      return new Operator("spread", List.of(grammar.expressions.tight()), in.from(start));
    } else if (in.is("?")
        || ((in.is(":") || in.is("#") || in.is("&") || in.is("@"))
            && in.touches(1)
            && in.peek(1).kind() != Kind.SYMBOL)) {
      if (!in.next().key().equals("?")) {
        in.next();
      }
      String text = in.textFrom(start);
      return new Literal(
          Literal.Kind.PARAMETER, text.equals("?") ? "?" + start : text, in.from(start));
    }
    throw in.expected("an expression");
  }

  private Expr parenthesized(int start) {
    if (grammar.words.startsQuery(1)) {
      return new Expr.Subquery(
          SubqueryForm.SCALAR, grammar.queries.parenthesized(), in.from(start));
    }
    List<Item> items = in.group(this::field);
    if (items.size() == 1 && items.getFirst().alias() == null) {
      return items.getFirst().value();
    }
    return items.stream().anyMatch(item -> item.alias() != null)
        ? new Expr.Struct(items, in.from(start))
        : new Operator("row", items.stream().map(Item::value).toList(), in.from(start));
  }

  /** An expression that may be named with AS. */
  Item field() {
    int start = in.start();
    Expr value = grammar.expression();
    return new Item(value, in.is("as") ? grammar.words.alias() : null, in.from(start));
  }

  private Expr array(int start) {
    in.expect("[");
    List<Expr> elements = new ArrayList<>();
    while (!in.take("]")) {
      elements.add(grammar.expression());
      if (in.take("for")) {
        return comprehension(elements.getLast(), start);
      }
      if (!in.is("]")) {
        in.expect(",");
      }
    }
    return new Operator("array", elements, in.from(start));
  }

  private Expr comprehension(Expr element, int start) {
    List<Name> names = in.list(in::name);
    in.expect("in");
    Expr list = grammar.expression();
    if (in.take("if")) {
      Expr test = new Expr.Lambda(names, grammar.expression(), in.from(start));
      list = Expr.Call.plain("list_filter", List.of(list, test), in.from(start));
    }
    in.expect("]");
    Span span = in.from(start);
    return Expr.Call.plain(
        "list_transform", List.of(list, new Expr.Lambda(names, element, span)), span);
  }

  private Expr braces(int start) {
    in.expect("{");
    List<Item> fields = new ArrayList<>();
    while (!in.take("}")) {
      int from = in.start();
      Name name = null;
      if (in.key(1).equals(":")) {
        name = in.next().name();
        in.next();
      }
      Expr value = grammar.expression();
      if (name == null && in.take(":")) {
        value = new Operator("row", List.of(value, grammar.expression()), in.from(from));
      }
      fields.add(new Item(value, name, in.from(from)));
      if (!in.is("}")) {
        in.expect(",");
      }
    }
    return new Expr.Struct(fields, in.from(start));
  }

  private Expr word(int start) {
    String key = in.key();
    String next = in.key(1);
    if (next.equals(".")) {
      return nameOrCall(start);
    }
    Expr special =
        switch (key) {
          case "null" -> literal(Literal.Kind.NULL);
          case "true", "false" -> literal(Literal.Kind.BOOLEAN);
          case "case" -> caseExpression(start);
          case "with" -> next.equals("(") && in.key(3).equals("as") ? with(start) : null;
          case "interval" -> interval(start);
          case "exists" ->
              next.equals("(") && grammar.words.startsQuery(2) ? subquery(start) : null;
          case "array", "struct", "range", "map" -> constructor(start);
          case "approximate" ->
              in.peek(1).isName() && in.key(2).equals("(") && in.take(key)
                  ? new Operator(key, List.of(parse()), in.from(start))
                  : null;
          case "lambda" ->
              in.peek(1).isName() && (in.key(2).equals(":") || in.key(2).equals(","))
                  ? lambda(start)
                  : null;
          default -> typedLiteral(start);
        };
    if (special != null) {
      return special;
    }
    if (Words.RESERVED.contains(key)) {
      throw in.expected("an expression");
    }
    if (!next.equals("(") && BARE_FUNCTIONS.contains(key)) {
      in.next();
      return Expr.Call.plain(key, List.of(), in.from(start));
    }
    return nameOrCall(start);
  }

  private @Nullable Expr typedLiteral(int start) {
    boolean zoned =
        in.key().startsWith("time") && (in.key(1).startsWith("with") && in.key(2).equals("time"));
    boolean sized =
        in.key().startsWith("time")
            && in.key(1).equals("(")
            && in.peek(in.afterGroup(1)).kind() == Kind.STRING;
    if (zoned
        || sized
        || in.is("double", "precision")
        || (in.peek(1).kind() == Kind.STRING && TYPED_LITERALS.contains(in.key()))) {
      String type = grammar.types.parse();
      return new Expr.Cast(parse(), type, false, in.from(start));
    }
    return null;
  }

  private Expr subquery(int start) {
    SubqueryForm form = in.next().key().equals("exists") ? SubqueryForm.EXISTS : SubqueryForm.ARRAY;
    return new Expr.Subquery(form, grammar.queries.parenthesized(), in.from(start));
  }

  /** BigQuery's {@code WITH(a AS …, result)}. Each variable is its value and a function of it. */
  private Expr with(int start) {
    in.take("with", "(");
    Expr result = variables(start);
    in.expect(")");
    return result;
  }

  private Expr variables(int start) {
    if (!in.peek().isName() || !in.key(1).equals("as")) {
      return grammar.expression();
    }
    in.enter();
    Name name = in.name();
    in.next();
    Expr value = grammar.expression();
    in.expect(",");
    Expr rest = variables(start);
    in.leave();
    Span span = new Span(start, in.peek().end());
    return new Operator(
        "with", List.of(value, new Expr.Lambda(List.of(name), rest, rest.span())), span);
  }

  private Expr lambda(int start) {
    in.next();
    List<Name> names = in.list(in::name);
    in.expect(":");
    return new Expr.Lambda(names, grammar.expression(), in.from(start));
  }

  private @Nullable Expr constructor(int start) {
    String key = in.key();
    String next = in.key(1);
    if (key.equals("array") && next.equals("(") && grammar.words.startsQuery(2)) {
      return subquery(start);
    }
    if ((key.equals("array") && next.equals("[")) || (key.equals("map") && next.equals("{"))) {
      in.next();
      return parse();
    }
    if (key.equals("struct") && next.equals("(")) {
      in.next();
      return new Expr.Struct(in.group(grammar.queries::item), in.from(start));
    }
    boolean typed =
        next.equals("<")
            && (in.dialect == Dialect.BIGQUERY || key.equals("array") || key.equals("struct"));
    if (!typed) {
      return null;
    }
    String type = grammar.types.parse();
    Expr value = in.is("(") ? new Expr.Struct(in.group(this::field), in.from(start)) : parse();
    return new Expr.Cast(value, type, false, in.from(start));
  }

  private @Nullable Expr interval(int start) {
    Token next = in.peek(1);
    boolean amount =
        switch (next.kind()) {
          case STRING, NUMBER, PARAMETER -> true;
          case SYMBOL -> Set.of("(", "-", "+", ":", "?").contains(next.key());
          case WORD, QUOTED -> !Words.RESERVED.contains(next.key()) && unitFollows();
          case BROKEN, END -> false;
        };
    if (!amount) {
      return null;
    }
    in.next();
    List<Expr> parts = new ArrayList<>();
    String unit;
    do {
      parts.add(
          in.peek().kind() == Kind.STRING && !in.key(1).equals("||")
              ? string()
              : in.peek().kind() == Kind.STRING ? string() : grammar.expressions.operand());
      int from = in.start();
      unit = grammar.types.intervalUnit().strip();
      parts.add(new Literal(Literal.Kind.KEYWORD, unit, in.from(from)));
    } while (!unit.isEmpty()
        && (in.peek().kind() == Kind.NUMBER || in.peek().kind() == Kind.STRING)
        && TimeUnit.named(in.key(1)) != null);
    return new Operator("interval", parts, in.from(start));
  }

  /**
   * Whether a unit comes before the expression could end, so that {@code interval} is no column.
   */
  private boolean unitFollows() {
    int ahead = 2;
    while (in.peek(ahead).kind() != Kind.END
        && !Set.of(",", ")", ";", "as", "from", "and").contains(in.key(ahead))) {
      if (TimeUnit.named(in.key(ahead)) != null) {
        return true;
      }
      ahead = in.key(ahead).equals("(") ? in.afterGroup(ahead) : ahead + 1;
    }
    return in.key(1).equals("case");
  }

  private Expr caseExpression(int start) {
    in.next();
    Expr subject = in.is("when") ? null : grammar.expression();
    List<Expr.When> branches = new ArrayList<>();
    do {
      in.expect("when");
      Expr condition = grammar.expression();
      in.expect("then");
      branches.add(new Expr.When(condition, grammar.expression()));
    } while (in.is("when"));
    Expr otherwise = grammar.clause("else");
    in.expect("end");
    return new Expr.Case(subject, branches, otherwise, in.from(start));
  }

  private Expr nameOrCall(int start) {
    List<Name> parts = new ArrayList<>(2);
    parts.add(in.next().name());
    while (in.is(".") && in.peek(1).isName()) {
      in.next();
      parts.add(in.next().name());
    }
    if (in.is("(") && !(in.key(1).equals("+") && in.key(2).equals(")"))) {
      return grammar.calls.parse(
          parts.size() == 1 ? parts.getFirst().lower() : Name.table(parts).toString(),
          List.of(),
          start);
    }
    return new Expr.Ref(parts, in.from(start));
  }

  /** The modifiers after a star. */
  Expr.Star star(@Nullable Expr owner, int start) {
    List<Expr.Ref> exclude = List.of();
    List<Item> replace = List.of();
    List<Item> rename = List.of();
    String pattern = null;
    while (true) {
      if ((in.is("except", "(") && !grammar.words.startsQuery(2)) || in.is("exclude")) {
        in.next();
        exclude = oneOrGroup(this::reference);
      } else if (in.take("replace")) {
        replace = oneOrGroup(grammar.queries::item);
      } else if (in.take("rename")) {
        rename = oneOrGroup(grammar.queries::item);
      } else if ((in.is("ilike") || in.is("like")) && in.peek(1).kind() == Kind.STRING) {
        in.next();
        pattern = in.next().text();
      } else {
        return new Expr.Star(owner, exclude, replace, rename, pattern, in.from(start));
      }
    }
  }

  <T> List<T> oneOrGroup(Supplier<T> element) {
    return in.is("(") ? in.group(element) : List.of(element.get());
  }

  Expr.Ref reference() {
    List<Name> parts = new ArrayList<>();
    do {
      parts.add(in.peek().kind() == Kind.STRING ? in.next().name() : in.name());
    } while (in.take("."));
    return new Expr.Ref(parts, Name.span(parts));
  }
}
