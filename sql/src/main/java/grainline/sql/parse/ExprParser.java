package grainline.sql.parse;

import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.syntax.Expr.Operator;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.text.Dialect.Behaviour;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Operators, by precedence climbing. */
final class ExprParser {
  private static final int OR = 1;
  private static final int AND = 2;
  private static final int NOT = 3;
  private static final int COMPARE = 4;
  private static final int MATCH = 5;
  private static final int OTHER = 6;
  private static final int XOR = 7;
  private static final int BIT_AND = 8;
  private static final int SHIFT = 9;
  private static final int ADD = 10;
  private static final int MULTIPLY = 11;
  private static final int POWER = 12;
  private static final int UNARY = 13;

  private final Grammar grammar;
  private final Cursor in;

  ExprParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  Expr parse() {
    return above(0);
  }

  /** An expression that stops before IN, BETWEEN, comparisons and AND. */
  Expr operand() {
    return above(MATCH);
  }

  /** An expression that takes no infix operator. */
  Expr tight() {
    return above(POWER);
  }

  private Expr above(int floor) {
    in.enter();
    int start = in.start();
    Expr left = prefix();
    for (int level = level(); level > floor; level = level()) {
      left =
          switch (level) {
            case OR, AND -> chain(left, level, start);
            case COMPARE -> comparison(left, start);
            case MATCH -> match(left, start);
            default -> arithmetic(left, level, start);
          };
    }
    in.leave();
    return left;
  }

  private int level() {
    int level = in.atFlow() ? 0 : usualLevel();
    if (level < OTHER || !in.dialect.has(Behaviour.RANKED_BIT_OPERATORS)) {
      return level;
    }
    return switch (in.key()) {
      case "^" -> XOR;
      case "&" -> BIT_AND;
      case "<<", ">" -> SHIFT;
      case "||" -> in.dialect == Dialect.BIGQUERY ? MULTIPLY : ADD;
      default -> level;
    };
  }

  private int usualLevel() {
    return switch (in.key()) {
      case "or" -> OR;
      case "and" -> AND;
      case "=", "==", "<>", "!=", "^=", "<=", ">=", "<=>", "is", "isnull", "notnull" -> COMPARE;
      case "<" -> COMPARE;
      case ">" -> in.key(1).equals(">") && in.touches(1) ? OTHER : COMPARE;
      case "in", "between", "like", "ilike" -> MATCH;
      case "rlike", "regexp", "glob", "overlaps" -> startsOperand(1) ? MATCH : 0;
      case "similar" -> in.key(1).equals("to") ? MATCH : 0;
      case "not" ->
          in.key(1).equals("null")
              ? (in.dialect == Dialect.DUCKDB ? COMPARE : 0)
              : negatable(in.key(1)) ? MATCH : 0;
      case "||",
          "|",
          "&",
          "<<",
          "->",
          "->>",
          "#>",
          "#>>",
          "#-",
          "#",
          "@>",
          "<@",
          "&&",
          "?",
          "?|",
          "?&",
          "@@",
          "@?",
          "^@",
          "~",
          "~*",
          "!~",
          "!~*",
          "~~",
          "~~*",
          "~~~",
          "!~~",
          "!~~*",
          "<->",
          "<#>",
          "-|-",
          "&<",
          "&>",
          "<<=" ->
          OTHER;
      case "operator" -> in.key(1).equals("(") ? OTHER : 0;
      case "+", "-" -> ADD;
      case "*", "/", "//" -> MULTIPLY;
      case "%", "div", "mod" -> startsOperand(1) ? MULTIPLY : 0;
      case "^", "**" -> POWER;
      default -> 0;
    };
  }

  private static boolean negatable(String key) {
    return switch (key) {
      case "in", "between", "like", "ilike", "rlike", "regexp", "glob", "similar" -> true;
      default -> false;
    };
  }

  private boolean startsOperand(int ahead) {
    Token token = in.peek(ahead);
    return switch (token.kind()) {
      case SYMBOL -> token.key().equals("(") || token.key().equals("-") || token.key().equals(":");
      case WORD -> !Words.RESERVED.contains(token.key()) && !token.key().equals("offset");
      case END -> false;
      default -> true;
    };
  }

  private Expr operator(String name, int start, Expr... operands) {
    return new Operator(name, List.of(operands), in.from(start));
  }

  private Expr prefix() {
    int start = in.start();
    String key = in.key();
    return switch (key) {
      case "not", "!" -> {
        in.next();
        yield operator("not", start, above(NOT));
      }
      case "-", "+", "~", "@", "|/", "||/" -> {
        in.next();
        Expr value = above(UNARY);
        if (key.equals("-")
            && value instanceof Literal number
            && number.kind() == Literal.Kind.NUMBER
            && !number.value().startsWith("-")) {
          yield new Literal(Literal.Kind.NUMBER, "-" + number.value(), in.from(start));
        }
        yield key.equals("+") ? value : operator("unary " + key, start, value);
      }
      case "prior", "connect_by_root" -> {
        if (in.peek(1).isName() && startsOperand(1) && !in.key(1).equals("end")) {
          in.next();
          yield operator(key, start, above(UNARY));
        }
        yield postfix(grammar.values.parse(), start);
      }
      default -> postfix(grammar.values.parse(), start);
    };
  }

  private Expr chain(Expr first, int level, int start) {
    String word = in.key();
    List<Expr> operands = new ArrayList<>();
    operands.add(first);
    while (in.take(word)) {
      operands.add(above(level));
    }
    return new Operator(word, operands, in.from(start));
  }

  private Expr arithmetic(Expr left, int level, int start) {
    String name = in.next().key();
    if (name.equals(">")) {
      name += in.next().key() + (in.touches(0) && in.take(">") ? ">" : "");
    } else if (name.equals("operator")) {
      in.skip();
      name = in.textFrom(start).substring(left.span().end() - start).strip();
    }
    return quantified(name, left, level, start);
  }

  private Expr comparison(Expr left, int start) {
    String name = in.next().key();
    return switch (name) {
      case "isnull" -> operator("is null", start, left);
      case "notnull", "not" -> {
        in.take("null");
        yield operator("not", start, operator("is null", start, left));
      }
      case "is" -> test(left, start);
      case "==" -> quantified("=", left, COMPARE, start);
      case "!=", "^=" -> quantified("<>", left, COMPARE, start);
      default -> quantified(name, left, COMPARE, start);
    };
  }

  private Expr test(Expr left, int start) {
    boolean negated = in.take("not");
    Expr test;
    if (in.take("distinct", "from")) {
      test = operator("<=>", start, left, above(COMPARE));
      negated = !negated;
    } else if (in.takeAny("null", "unknown")) {
      // A row that is partly NULL is neither null nor not null.
      boolean whole = negated && left instanceof Operator row && row.name().equals("row");
      test = operator(whole ? "is not null" : "is null", start, left);
      negated &= !whole;
    } else if (in.peek().kind() == Kind.WORD && !Words.RESERVED.contains(in.key())) {
      String what = in.next().key();
      if (in.takeAny("normalized")
          || (what.equals("json") && in.takeAny("value", "array", "object", "scalar"))) {
        what = in.textFrom(left.span().end()).strip().toLowerCase(Locale.ROOT);
      }
      if (in.take("with", "unique") || in.take("without", "unique")) {
        what += " " + in.peek(-2).key() + " unique";
        in.take("keys");
      }
      test = operator("is " + what, start, left);
    } else {
      throw in.expected("NULL, TRUE, FALSE or DISTINCT FROM");
    }
    return negated ? operator("not", start, test) : test;
  }

  /** The right side of an operator, which may be ANY or ALL of a query or a list. */
  private Expr quantified(String name, Expr left, int level, int start) {
    boolean any = in.is("any") || in.is("some");
    if (!(any || in.is("all")) || !(in.key(1).equals("(") || in.key(1).equals("unnest"))) {
      return operator(name, start, left, above(level));
    }
    in.next();
    return members(any && name.equals("=") ? "= any" : name + (any ? " any" : " all"), left, start);
  }

  private Expr members(String form, Expr left, int start) {
    if (in.is("(") && grammar.words.startsQuery(1)) {
      Query query = grammar.queries.parenthesized();
      if (form.equals("in") || form.equals("= any")) {
        return new Expr.Subquery(SubqueryForm.IN, "", left, query, in.from(start));
      }
      return new Expr.Subquery(
          form.endsWith(" all") ? SubqueryForm.ALL : SubqueryForm.ANY,
          form.substring(0, form.lastIndexOf(' ')),
          left,
          query,
          in.from(start));
    }
    if (!in.is("(")) {
      return operator(form.equals("in") ? "= any" : form, start, left, operand());
    }
    List<Expr> operands = new ArrayList<>();
    operands.add(left);
    operands.addAll(in.group(this::parse));
    return new Operator(form, operands, in.from(start));
  }

  private Expr match(Expr left, int start) {
    boolean negated = in.take("not");
    String name = in.next().key();
    Expr result;
    if (name.equals("in")) {
      result = members("in", left, start);
    } else if (name.equals("between")) {
      name += in.take("symmetric") ? " symmetric" : "";
      Expr low = operand();
      in.expect("and");
      result = operator(name, start, left, low, operand());
    } else {
      if (name.equals("similar")) {
        in.expect("to");
      }
      result = quantified(name, left, MATCH, start);
      if (in.is("escape") && startsOperand(1)) {
        in.next();
        result = operator("escape", start, result, operand());
      }
    }
    return negated ? operator("not", start, result) : result;
  }

  private Expr postfix(Expr primary, int start) {
    Expr value = primary;
    while (true) {
      if (in.is("::") || in.is("?::")) {
        boolean safe = in.next().key().equals("?::");
        value = new Expr.Cast(value, grammar.types.parse(), safe, in.from(start));
      } else if (in.take("[")) {
        value = subscript(value, start);
      } else if (in.take(".")) {
        value = member(value, start);
      } else if (in.is(":")
          && in.dialect.has(Behaviour.COLON_PATHS)
          && !(value instanceof Literal literal && literal.kind() != Literal.Kind.PARAMETER)
          && (in.peek(1).isName() || in.key(1).equals("["))) {
        in.next();
        value = in.is("[") ? value : new Expr.Field(value, in.name(), in.from(start));
      } else if (in.take("at", "time", "zone")) {
        value = operator("at time zone", start, value, grammar.values.parse());
      } else if (in.is("collate") && startsOperand(1)) {
        in.next();
        Expr collation = grammar.values.parse();
        value =
            operator(
                "collate",
                start,
                value,
                new Literal(
                    Literal.Kind.KEYWORD, in.textFrom(collation.span().start()), collation.span()));
      } else if (in.take("(", "+", ")")) {
        value = operator("(+)", start, value);
      } else {
        return value;
      }
    }
  }

  private Expr member(Expr owner, int start) {
    if (in.take("*")) {
      return grammar.values.star(owner, start);
    }
    if (in.is("[")) {
      return owner;
    }
    Name name =
        in.peek().kind() == Kind.NUMBER
                || in.peek().kind() == Kind.STRING
                || in.peek().kind() == Kind.PARAMETER
            ? in.next().name()
            : in.name();
    if (in.is("(") && !in.key(1).equals("+")) {
      return grammar.calls.parse(name.lower(), List.of(owner), start);
    }
    return new Expr.Field(owner, name, in.from(start));
  }

  private Expr subscript(Expr owner, int start) {
    List<Expr> operands = new ArrayList<>();
    operands.add(owner);
    StringBuilder form = new StringBuilder("[");
    while (!in.take("]")) {
      if (in.is(":") || in.is("::") || in.is("*", "]")) {
        form.append(in.next().key());
      } else {
        operands.add(parse());
        if (!in.is(":") && !in.is("]")) {
          throw in.expected("`]`");
        }
        form.append(form.length() > 1 || in.is(":") ? "_" : "");
      }
    }
    return new Operator(form + "]", operands, in.from(start));
  }
}
