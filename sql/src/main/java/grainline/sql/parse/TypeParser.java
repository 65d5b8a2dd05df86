package grainline.sql.parse;

import grainline.sql.parse.Token.Kind;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.util.Set;

/** Reads a data type, and gives it in lower case with its spacing made regular. */
final class TypeParser {
  private static final Set<String> GENERIC = Set.of("array", "struct", "map", "range", "table");
  private final Cursor in;

  TypeParser(Cursor in) {
    this.in = in;
  }

  String parse() {
    if (!in.peek().isName()) {
      throw in.expected("a type");
    }
    String first = in.next().name().lower();
    StringBuilder type = new StringBuilder(first);
    while (in.is(".")
        && in.peek(1).isName()
        && in.touches(0)
        && !in.dialect.has(Dialect.Behaviour.COLON_PATHS)) {
      in.next();
      type.append('.').append(in.name().lower());
    }
    word(type, "precision");
    if (first.equals("national")) {
      type.append(' ').append(in.name().lower());
    }
    word(type, "varying");
    if (GENERIC.contains(first) && (in.is("<") || in.is("<>"))) {
      balanced(type, "<", ">");
      return type.toString();
    }
    if (first.equals("interval")) {
      type.append(intervalUnit());
    }
    if (in.is("(")) {
      balanced(type, "(", ")");
    }
    if (in.take("with", "time", "zone")) {
      type.append(" with time zone");
    } else if (in.take("with", "local", "time", "zone")) {
      type.append(" with local time zone");
    } else {
      in.take("without", "time", "zone");
    }
    while (in.is("[")
        && (in.key(1).equals("]")
            || (in.peek(1).kind() == Kind.NUMBER
                && in.key(2).equals("]")
                && (in.dialect == Dialect.POSTGRES || in.dialect == Dialect.DUCKDB)))) {
      balanced(type, "[", "]");
    }
    if (in.dialect == Dialect.POSTGRES && in.take("array")) {
      type.append("[]");
    }
    return type.toString();
  }

  /** The unit after an interval's amount, such as {@code day to second}, with a space before it. */
  String intervalUnit() {
    if (TimeUnit.named(in.key()) == null || in.peek().text().length() < 3) {
      return "";
    }
    StringBuilder unit = new StringBuilder(" ").append(in.next().key());
    if (in.is("(") && in.peek(1).kind() == Kind.NUMBER) {
      in.skip();
    }
    if (in.is("to") && TimeUnit.named(in.key(1)) != null) {
      in.next();
      unit.append(" to").append(intervalUnit());
    }
    return unit.toString();
  }

  private void word(StringBuilder type, String word) {
    if (in.take(word)) {
      type.append(' ').append(word);
    }
  }

  private void balanced(StringBuilder type, String open, String close) {
    int depth = 0;
    boolean afterWord = false;
    do {
      if (in.atStatementEnd()) {
        throw in.expected("`" + close + "`");
      }
      Token token = in.next();
      depth += token.key().equals(open) ? 1 : token.key().equals(close) ? -1 : 0;
      boolean word = token.kind() != Kind.SYMBOL;
      type.append(word && afterWord ? " " : "")
          .append(token.kind() == Kind.STRING ? token.text() : token.name().lower());
      afterWord = word;
    } while (depth > 0);
  }
}
