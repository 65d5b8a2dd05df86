package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.Dialect.Behaviour;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells names from keywords. Few words are reserved, so most are judged by what follows them. */
final class Words {
  /** Words that never start an expression. */
  static final Set<String> RESERVED =
      Set.of(
          "select",
          "from",
          "where",
          "having",
          "union",
          "intersect",
          "and",
          "or",
          "then",
          "else",
          "when",
          "on",
          "as",
          "join",
          "into",
          "in",
          "is",
          "by",
          "distinct");

  private static final Set<String> NEVER_ALIAS =
      Set.of("with", "using", "case", "not", "null", "create", "for", "between", "lateral");
  private static final Set<String> JOIN_WORDS =
      Set.of(
          "join",
          "inner",
          "left",
          "right",
          "full",
          "outer",
          "cross",
          "natural",
          "semi",
          "anti",
          "asof",
          "positional",
          "directed");
  private static final Set<String> AFTER_SET_OPERATOR =
      Set.of("select", "(", "all", "distinct", "with", "values", "table", "from", "by");
  private static final Set<String> AFTER_ALIAS =
      Set.of(
          ",", ")", ";", "from", "on", "where", "join", "using", "union", "group", "order", "inner",
          "left");

  private final Cursor in;

  Words(Cursor in) {
    this.in = in;
  }

  /** Whether the next token starts a clause, and so is neither an alias nor a select item. */
  boolean atClause() {
    String next = in.key(1);
    return switch (in.key()) {
      case "from", "where", "having", "union", "intersect", "into", ")", ";", "|>" -> true;
      case "group", "order", "cluster", "distribute", "sort", "connect" -> next.equals("by");
      case "start" -> next.equals("with");
      case "except", "minus" -> AFTER_SET_OPERATOR.contains(next);
      case "window" -> in.peek(1).isName() && in.key(2).equals("as");
      case "fetch" ->
          next.equals("first") || next.equals("next") || in.peek(1).kind() == Kind.NUMBER;
      case "limit", "offset" -> startsCount();
      case "qualify", "returning" -> !endsAlias() && !next.equals("as") && !next.equals(".");
      default -> in.atStatementEnd();
    };
  }

  private boolean endsAlias() {
    return AFTER_ALIAS.contains(in.key(1)) || in.peek(1).kind() == Kind.END;
  }

  private boolean startsCount() {
    Token next = in.peek(1);
    return switch (next.kind()) {
      case SYMBOL -> Set.of("(", "?", ":").contains(next.key());
      case WORD -> !endsAlias() && !RESERVED.contains(next.key());
      case NUMBER, PARAMETER, STRING -> true;
      case QUOTED, BROKEN, END -> false;
    };
  }

  /** Whether a query starts this far ahead, perhaps inside parentheses of its own. */
  boolean startsQuery(int ahead) {
    int at = ahead;
    while (in.key(at).equals("(")) {
      int after = in.afterGroup(at);
      boolean continues =
          switch (in.key(after)) {
            case ")",
                ";",
                "|>",
                "union",
                "intersect",
                "except",
                "minus",
                "order",
                "limit",
                "offset",
                "fetch" ->
                true;
            case "->>" -> in.dialect == Dialect.SNOWFLAKE;
            default -> in.peek(after).kind() == Kind.END || setOperatorAt(after);
          };
      if (!continues) {
        return false;
      }
      at++;
    }
    return switch (in.key(at)) {
      case "select", "from" -> true;
      case Placeholder.UNKNOWN ->
          at > 0
              && in.key(at - 1).equals("(")
              && in.key(at + 1).equals(")")
              && (in.key(at - 2).equals("as") || in.key(at - 2).equals("from"));
      case "with" -> !in.key(at + 1).equals("(");
      case "values" ->
          in.key(at + 1).equals("(")
              || (in.peek(at + 1).kind() != Kind.SYMBOL
                  && !RESERVED.contains(in.key(at + 1))
                  && !in.key(at + 1).equals("order"));
      case "pivot", "unpivot", "pivot_wider", "pivot_longer" -> in.dialect == Dialect.DUCKDB;
      case "table" -> in.peek(at + 1).isName() && !RESERVED.contains(in.key(at + 1));
      default -> false;
    };
  }

  /** Whether a set operator starts here, perhaps after BigQuery's FULL OUTER and its kin. */
  boolean setOperatorAt(int ahead) {
    int at = ahead;
    while (at < ahead + 2 && JOIN_WORDS.contains(in.key(at))) {
      at++;
    }
    return switch (in.key(at)) {
      case "union", "intersect", "except", "minus" -> true;
      default -> false;
    };
  }

  /** Whether the words that come next end in JOIN or APPLY. */
  boolean atJoin() {
    for (int at = 0; JOIN_WORDS.contains(in.key(at)); at++) {
      if (in.key(at).equals("join") || in.key(at + 1).equals("apply")) {
        return true;
      }
    }
    return false;
  }

  /** An alias, with or without AS. */
  @Nullable Name alias() {
    if (in.take("as")) {
      return in.peek().kind() == Kind.STRING ? in.next().name() : in.name();
    }
    Token token = in.peek();
    boolean found =
        token.kind() == Kind.QUOTED
            || (token.kind() == Kind.WORD
                && !RESERVED.contains(token.key())
                && !NEVER_ALIAS.contains(token.key())
                && !token.key().equals("insert")
                && !atClause()
                && !atJoin()
                && !setOperatorAt(0));
    return found ? in.next().name() : null;
  }

  @Nullable Name tableAlias() {
    boolean keyword =
        switch (in.key()) {
          case Placeholder.UNKNOWN, "set", "tablesample", "match_recognize", "match_condition" ->
              true;
          case "pivot", "unpivot", "sample" -> !endsAlias() && !atJoinAfterOne();
          case "as" -> in.key(1).equals("select") || in.key(1).equals("of");
          default -> false;
        };
    return keyword ? null : alias();
  }

  private boolean atJoinAfterOne() {
    return JOIN_WORDS.contains(in.key(1));
  }

  /** A dotted name of a table, split into its parts however it is quoted. */
  List<Name> tableName() {
    if (in.is("identifier", "(")) {
      int start = in.start();
      in.next();
      Token inside = in.peek(1);
      boolean literal = inside.kind() == Kind.STRING && in.key(2).equals(")");
      in.skip();
      return split(literal ? inside.text().replace("\"", "") : Placeholder.UNKNOWN, in.from(start));
    }
    if (RESERVED.contains(in.key()) && !in.key(1).equals(".")) {
      throw in.expected("a table");
    }
    List<Name> parts = new ArrayList<>();
    do {
      if (in.take(".")) {
        parts.add(new Name("public", false, in.peek().span()));
      }
      parts.addAll(namePart());
    } while (in.take("."));
    return parts;
  }

  private List<Name> namePart() {
    int start = in.start();
    boolean dashes = in.dialect.has(Behaviour.DASHED_TABLE_NAMES);
    Token first = in.peek();
    if (!first.isName()
        && first.kind() != Kind.PARAMETER
        && !(dashes && first.kind() == Kind.NUMBER)) {
      throw in.expected("a table");
    }
    in.next();
    if (first.kind() == Kind.QUOTED) {
      return dashes ? split(first.text(), first.span()) : List.of(first.name());
    }
    while (in.touches(0)
        && (in.peek().kind() == Kind.PARAMETER
            || (dashes
                && (in.is("-")
                    || in.is("*")
                    || in.peek().kind() == Kind.NUMBER
                    || in.peek().kind() == Kind.WORD)))) {
      in.next();
    }
    return split(in.textFrom(start), in.from(start));
  }

  private static List<Name> split(String dotted, Span span) {
    List<Name> parts = new ArrayList<>();
    int from = 0;
    for (int dot = dotted.indexOf('.'); dot >= 0; dot = dotted.indexOf('.', from)) {
      parts.add(new Name(dotted.substring(from, dot), false, span));
      from = dot + 1;
    }
    parts.add(new Name(dotted.substring(from), false, span));
    return parts;
  }
}
