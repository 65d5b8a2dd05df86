package grainline.jinja.syntax;

import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import java.util.ArrayList;
import java.util.List;

/** Parses a template's statements. */
final class StatementParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;
  private final List<Token> all;

  private StatementParser(List<Token> all) {
    this.all = all;
    tokens = new Tokens(all);
    expressions = new ExpressionParser(tokens);
  }

  static List<Statement> parse(String source, int firstLine) {
    StatementParser parser = new StatementParser(Lexer.tokens(source, firstLine));
    try {
      return parser.body("", firstLine);
    } catch (StackOverflowError e) {
      throw new JinjaException(
          "nesting is deeper than the limit of " + Budget.MAX_NESTING, parser.tokens.peek().line());
    }
  }

  /** Statements up to a tag that ends or divides the open block. That tag's name comes next. */
  private List<Statement> body(String open, int openLine) {
    tokens.enter();
    List<Statement> body = new ArrayList<>();
    while (true) {
      Token token = tokens.next();
      if (token.kind() == Token.Kind.TEXT) {
        body.add(new Statement.Text(token.text(), token.line(), token.start()));
      } else if (token.kind() == Token.Kind.PRINT) {
        Expression value = expressions.tuple(true);
        tokens.close();
        body.add(new Statement.Print(value, token.line(), tokens.since(token)));
      } else if (token.kind() == Token.Kind.END) {
        if (open.isEmpty()) {
          break;
        }
        throw new JinjaException("'" + open + "' is never closed with 'end" + open + "'", openLine);
      } else if (ends(open)) {
        break;
      } else {
        Statement made = statement(tokens.name(), token.line());
        tokens.close();
        body.add(
            made instanceof Statement.Print block
                ? new Statement.Print(block.value(), block.line(), tokens.since(token))
                : made);
      }
    }
    tokens.leave();
    return body;
  }

  private boolean ends(String open) {
    return tokens.at("end" + open)
        || (tokens.at("else") && (open.equals("if") || open.equals("for")))
        || (tokens.at("elif") && open.equals("if"));
  }

  /** Closes the current tag and reads what it opens. */
  private List<Statement> opened(String name, int line) {
    tokens.accept(":");
    tokens.close();
    return body(name, line);
  }

  private List<Statement> block(String name, int line) {
    List<Statement> body = opened(name, line);
    tokens.expect("end" + name);
    return body;
  }

  private Statement statement(String name, int line) {
    return switch (name) {
      case "if" -> conditional(line);
      case "for" -> loop(line);
      case "set" -> assignment(line);
      case "do" -> new Statement.Assign(null, expressions.tuple(true), line);
      case "print" -> new Statement.Print(expressions.tuple(true), line);
      case "break" -> new Statement.Jump(Statement.Flow.BREAK);
      case "continue" -> new Statement.Jump(Statement.Flow.CONTINUE);
      case "macro", "test" -> {
        String macro = tokens.name();
        yield new Statement.Assign(
            new Expression.Name(macro), macro(macro, parameters(), name, line), line);
      }
      case "call" -> call(line);
      case "with" -> with(line);
      case "filter" -> {
        List<Statement> body = new ArrayList<>();
        Expression filtered = expressions.filters(expressions.filter(new Expression.Capture(body)));
        body.addAll(block(name, line));
        yield new Statement.Print(filtered, line);
      }
      case "block" -> {
        tokens.name();
        Statement block = new Statement.Scoped(block(name, line));
        if (tokens.at(Token.Kind.NAME)) {
          tokens.next();
        }
        yield block;
      }
      case "include", "import", "from", "extends" ->
          throw new JinjaException(
              "'" + name + "' is not allowed: a template cannot read files", line);
      default -> throw new JinjaException("the tag '" + name + "' is not expected here", line);
    };
  }

  private Statement conditional(int line) {
    List<Statement.Branch> branches = new ArrayList<>();
    do {
      int at = tokens.peek().line();
      branches.add(new Statement.Branch(expressions.tuple(false), opened("if", line), at));
    } while (tokens.accept("elif"));
    List<Statement> otherwise = tokens.accept("else") ? opened("if", line) : List.of();
    tokens.expect("endif");
    return new Statement.If(branches, otherwise);
  }

  private Statement loop(int line) {
    Expression target = target();
    tokens.expect("in");
    Expression source = expressions.tuple(false);
    Expression test = tokens.accept("if") ? expressions.expression() : null;
    tokens.accept("recursive");
    List<Statement> body = opened("for", line);
    List<Statement> otherwise = tokens.accept("else") ? opened("for", line) : List.of();
    tokens.expect("endfor");
    return new Statement.For(target, source, test, body, otherwise, line);
  }

  private Expression target() {
    List<Expression> targets = new ArrayList<>();
    boolean several = false;
    do {
      Expression one = expressions.primary();
      targets.add(tokens.accept(".") ? new Expression.Attribute(one, tokens.name()) : one);
      several |= tokens.at(",");
    } while (tokens.accept(",") && !tokens.at("in") && !tokens.at("="));
    return several ? new Expression.Sequence(targets, true) : targets.getFirst();
  }

  private Statement assignment(int line) {
    Expression target = target();
    if (tokens.accept("=")) {
      return new Statement.Assign(target, expressions.tuple(true), line);
    }
    List<Statement> body = new ArrayList<>();
    Expression value = expressions.filters(new Expression.Capture(body));
    body.addAll(block("set", line));
    return new Statement.Assign(target, value, line);
  }

  private Statement with(int line) {
    List<Expression> targets = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    while (!tokens.at(Token.Kind.CLOSE)) {
      targets.add(target());
      tokens.expect("=");
      values.add(expressions.expression());
      tokens.accept(",");
    }
    List<Statement> body = block("with", line);
    body.addFirst(
        new Statement.Assign(
            new Expression.Sequence(targets, true), new Expression.Sequence(values, true), line));
    return new Statement.Scoped(body);
  }

  private Statement call(int line) {
    List<MacroDefinition.Parameter> parameters = parameters();
    if (!(expressions.expression() instanceof Expression.Call call)) {
      throw new JinjaException("'call' needs a call", line);
    }
    Expression caller = macro("caller", parameters, "call", line);
    return new Statement.Print(
        new Expression.Call(call.callee(), call.arguments().plus("caller", caller), line), line);
  }

  private List<MacroDefinition.Parameter> parameters() {
    List<MacroDefinition.Parameter> parameters = new ArrayList<>();
    boolean listed = tokens.accept("(");
    while (listed && expressions.more(")", parameters.isEmpty())) {
      parameters.add(
          new MacroDefinition.Parameter(
              tokens.name(), tokens.accept("=") ? expressions.expression() : null));
    }
    return parameters;
  }

  private Expression macro(
      String name, List<MacroDefinition.Parameter> parameters, String tag, int line) {
    int start = tokens.position();
    List<Statement> body = block(tag, line);
    boolean varargs = false;
    boolean kwargs = false;
    for (Token token : all.subList(start, tokens.position())) {
      varargs |= token.is("varargs");
      kwargs |= token.is("kwargs");
    }
    return new Expression.Closure(
        new MacroDefinition(name, parameters, body, varargs, kwargs, !tag.equals("call")));
  }
}
