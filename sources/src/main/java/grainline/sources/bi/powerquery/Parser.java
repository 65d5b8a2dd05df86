package grainline.sources.bi.powerquery;

import grainline.sources.BadFileException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parses M. Operators get no precedence, since no arithmetic is done. */
final class Parser {
  private static final int DEEPEST = 200;
  private static final Pattern TOKEN =
      Pattern.compile(
          "//[^\\n]*|(?s:/\\*.*?\\*/)|#?\"[^\"]*+(?:\"\"[^\"]*+)*+\""
              + "|0[xX]\\p{XDigit}+|(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:[eE][-+]?\\d+)?"
              + "|#?[\\p{L}_](?:[\\p{L}\\p{M}\\p{N}_]|\\.(?!\\.))*+|=>|<>|<=|>=|\\?\\?|\\.{2,3}|[^\\s\\p{Z}]");
  private static final Pattern ESCAPE =
      Pattern.compile("#\\(((?:(?:cr|lf|tab|#|\\p{XDigit}{4}),?)++)\\)");
  private static final Set<String> OPERATORS =
      Set.of("&", "=", "<>", "<", ">", "<=", ">=", "+", "-", "*", "/", "and", "or", "??", "..");
  private static final Expression ROW = new Expression.Name("_");

  private final String text;
  private final List<MatchResult> tokens;
  private int at;
  private int depth;

  private Parser(String text) {
    this.text = text;
    tokens =
        TOKEN
            .matcher(text)
            .results()
            .filter(token -> !token.group().startsWith("//") && !token.group().startsWith("/*"))
            .toList();
  }

  static Expression parse(String text) throws BadFileException {
    Parser parser = new Parser(text);
    Expression expression = parser.expression();
    parser.expect("");
    return expression;
  }

  /** The token this far ahead, or "" past the end. */
  private String peek(int ahead) {
    return at + ahead < tokens.size() ? tokens.get(at + ahead).group() : "";
  }

  private String next() throws BadFileException {
    if (at >= tokens.size()) {
      throw new BadFileException("it ends early", 1);
    }
    return tokens.get(at++).group();
  }

  private boolean take(String token) {
    boolean found = peek(0).equals(token);
    at += found ? 1 : 0;
    return found;
  }

  private void expect(String token) throws BadFileException {
    if (!take(token)) {
      throw new BadFileException("expected " + (token.isEmpty() ? "its end" : token), 1);
    }
  }

  private String since(int first) {
    return text.substring(tokens.get(first).start(), tokens.get(at - 1).end());
  }

  private Expression expression() throws BadFileException {
    if (++depth > DEEPEST) {
      throw new BadFileException("it is nested too deeply", 1);
    }
    List<Expression> operands = new ArrayList<>(List.of(operand()));
    List<String> operators = new ArrayList<>();
    while (true) {
      if (take("meta")) {
        operand();
      } else if (take("as") || take("is")) {
        type();
      } else if (OPERATORS.contains(peek(0))) {
        operators.add(next());
        operands.add(operand());
      } else {
        break;
      }
    }
    depth--;
    if (operators.isEmpty()) {
      return operands.getFirst();
    }
    if (operators.equals(List.of("="))) {
      return new Expression.Equality(operands.getFirst(), operands.getLast());
    }
    return operators.stream().allMatch("&"::equals)
        ? new Expression.Concatenation(operands)
        : new Expression.Operation(operands);
  }

  private Expression operand() throws BadFileException {
    int first = at;
    if (startsFunction()) {
      return function();
    }
    String token = next();
    return switch (token) {
      case "let" -> {
        Map<String, Expression> steps = fields("in");
        yield new Expression.Let(steps, expression());
      }
      case "each" -> {
        Expression body = expression();
        yield new Expression.Lambda(List.of("_"), body, since(first));
      }
      case "if" -> {
        Expression condition = expression();
        expect("then");
        Expression then = expression();
        expect("else");
        yield new Expression.If(condition, then, expression());
      }
      case "try" -> {
        Expression tried = expression();
        yield take("otherwise") || take("catch")
            ? new Expression.If(new Expression.Operation(List.of()), tried, expression())
            : new Expression.Operation(List.of(tried));
      }
      case "not", "-", "+", "error" -> new Expression.Operation(List.of(expression()));
      case "type" -> {
        type();
        yield new Expression.Operation(List.of());
      }
      default -> accesses(primary(token));
    };
  }

  private Expression primary(String token) throws BadFileException {
    return switch (token) {
      case "(" -> {
        Expression inner = expression();
        expect(")");
        yield inner;
      }
      case "{" -> new Expression.ListOf(list("}"));
      case "[" -> startsRecord() ? new Expression.RecordOf(fields("]")) : selection(ROW);
      case "@" -> new Expression.Name(name(next()));
      case "..." -> new Expression.Operation(List.of());
      default -> {
        if (token.length() > 1 && token.startsWith("\"")) {
          yield new Expression.Literal(unquote(token));
        }
        if (token.matches("\\.?\\d.*")) {
          yield new Expression.Literal(token);
        }
        if (!token.matches("(?s)[#\\p{L}_].*")) {
          throw new BadFileException("expected a value before " + token, 1);
        }
        yield new Expression.Name(name(token));
      }
    };
  }

  private Expression accesses(Expression start) throws BadFileException {
    Expression value = start;
    while (true) {
      if (take("(")) {
        value = new Expression.Call(value, list(")"));
      } else if (take("[")) {
        value = selection(value);
      } else if (take("{")) {
        value = new Expression.Item(value, expression());
        expect("}");
      } else if (!take("?")) {
        return value;
      }
    }
  }

  /** What follows the bracket of {@code [a]}, or of {@code [[a], [b]]}. */
  private Expression selection(Expression target) throws BadFileException {
    if (!peek(0).equals("[")) {
      return new Expression.Field(target, nameBefore("]"));
    }
    List<Expression> names = new ArrayList<>();
    do {
      expect("[");
      names.add(new Expression.Literal(nameBefore("]")));
    } while (take(","));
    expect("]");
    return new Expression.Call(
        new Expression.Name("Table.SelectColumns"), List.of(target, new Expression.ListOf(names)));
  }

  private boolean startsRecord() {
    int ahead = 0;
    while (!List.of("=", "]", "[", "").contains(peek(ahead))) {
      ahead++;
    }
    return peek(ahead).equals("=") || peek(0).equals("]");
  }

  private Map<String, Expression> fields(String end) throws BadFileException {
    Map<String, Expression> fields = new LinkedHashMap<>();
    while (!take(end)) {
      if (!fields.isEmpty()) {
        expect(",");
      }
      String name = nameBefore("=");
      fields.put(name, expression());
    }
    return fields;
  }

  /** A field's name needs no quotes even if it is several words. */
  private String nameBefore(String end) throws BadFileException {
    int first = at;
    do {
      next();
    } while (!peek(0).equals(end));
    String name = name(since(first));
    at++;
    return name;
  }

  private List<Expression> list(String end) throws BadFileException {
    List<Expression> items = new ArrayList<>();
    while (!take(end)) {
      if (!items.isEmpty()) {
        expect(",");
      }
      items.add(expression());
    }
    return items;
  }

  private boolean startsFunction() {
    if (!peek(0).equals("(")) {
      return false;
    }
    int ahead = 1;
    while (!List.of("(", ")", "").contains(peek(ahead))) {
      ahead++;
    }
    if (peek(ahead + 1).equals("as")) {
      ahead += peek(ahead + 2).equals("nullable") ? 3 : 2;
    }
    return peek(ahead + 1).equals("=>");
  }

  private Expression function() throws BadFileException {
    int first = at++;
    List<String> parameters = new ArrayList<>();
    while (!take(")")) {
      take(",");
      take("optional");
      parameters.add(name(next()));
      if (take("as")) {
        type();
      }
    }
    if (take("as")) {
      type();
    }
    expect("=>");
    Expression body = expression();
    return new Expression.Lambda(parameters, body, since(first));
  }

  /** Skips a type, such as {@code nullable text} or {@code table [a = number]}. */
  private void type() throws BadFileException {
    take("nullable");
    if (!peek(0).matches("[\\[{(]")) {
      String word = next();
      if (!(word + peek(0)).matches("table\\[|function\\(")) {
        return;
      }
    }
    int open = 0;
    do {
      String token = next();
      open += token.matches("[\\[{(]") ? 1 : token.matches("[]})]") ? -1 : 0;
    } while (open > 0);
  }

  private static String name(String token) {
    return token.matches("(?s)#\".*\"") ? unquote(token.substring(1)) : token;
  }

  private static String unquote(String token) {
    return ESCAPE
        .matcher(token.substring(1, token.length() - 1).replace("\"\"", "\""))
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    Stream.of(escape.group(1).split(",", -1))
                        .map(Parser::character)
                        .collect(Collectors.joining())));
  }

  private static String character(String code) {
    return switch (code) {
      case "cr" -> "\r";
      case "lf" -> "\n";
      case "tab" -> "\t";
      default ->
          code.matches("\\p{XDigit}{4}") ? Character.toString(Integer.parseInt(code, 16)) : code;
    };
  }
}
