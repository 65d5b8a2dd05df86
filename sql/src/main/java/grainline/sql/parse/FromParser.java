package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From;
import grainline.sql.syntax.From.Join;
import grainline.sql.syntax.Name;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The FROM clause. */
final class FromParser {
  private static final Set<String> UNPARSED_FUNCTIONS =
      Set.of("json_table", "xmltable", "semantic_view");

  private final Grammar grammar;
  private final Cursor in;

  FromParser(Grammar grammar, Cursor in) {
    this.grammar = grammar;
    this.in = in;
  }

  From parse() {
    return joins(item());
  }

  /** Commas and joins from left to right. A join after a comma so sees the tables before it. */
  From joins(From first) {
    From left = first;
    while (true) {
      int start = in.start();
      if (in.take(",")) {
        if (grammar.words.atClause()) {
          return left;
        }
        From right = item();
        right = outerJoinFollows() ? explicitJoins(right) : right;
        left = Join.plain(Join.Kind.INNER, left, right, in.from(start));
      } else if (grammar.words.atJoin()) {
        left = join(left);
      } else if (in.take("lateral", "view")) {
        left = lateralView(left, start);
      } else if (in.is("pivot", "(") || in.is("unpivot")) {
        int at = in.start();
        left = suffixes(left, start);
        if (in.start() == at) {
          in.next();
          throw in.expected("`(`");
        }
      } else {
        return left;
      }
    }
  }

  /** A comma binds more loosely than JOIN, which matters only if rows of the right are kept. */
  private boolean outerJoinFollows() {
    return in.dialect != Dialect.BIGQUERY
        && (in.is("right") || in.is("full"))
        && grammar.words.atJoin();
  }

  private From explicitJoins(From first) {
    From left = first;
    while (grammar.words.atJoin()) {
      left = join(left);
    }
    return left;
  }

  private From join(From left) {
    int start = in.start();
    Set<String> words = new HashSet<>();
    while (!in.take("join") && !in.is("apply")) {
      words.add(in.next().key());
    }
    boolean apply = in.take("apply");
    From right = item();
    boolean bare = apply || words.contains("cross") || words.contains("natural");
    if (!bare && grammar.words.atJoin() && conditionsOutnumberJoins()) {
      right = explicitJoins(right);
    }
    Expr match = grammar.clause("match_condition");
    Expr on = bare && in.is("on", "conflict") ? null : grammar.clause("on");
    List<Name> using =
        on == null && in.is("using", "(") && in.take("using")
            ? in.group(() -> grammar.values.reference().parts().getLast())
            : List.of();
    return new Join(
        kind(words, match != null),
        left,
        right,
        on,
        using,
        words.contains("natural"),
        match,
        in.from(start));
  }

  /** Whether this is {@code a join b join c on … on …}, where the inner join comes first. */
  private boolean conditionsOutnumberJoins() {
    int open = 0;
    for (int ahead = 0;
        in.peek(ahead).kind() != Kind.END;
        ahead = in.key(ahead).equals("(") ? in.afterGroup(ahead) : ahead + 1) {
      switch (in.key(ahead)) {
        case "join" -> open++;
        case "cross", "natural" -> open -= in.key(ahead + 1).equals("apply") ? 0 : 1;
        case "on", "using" -> {
          if (--open < 0) {
            return true;
          }
        }
        case ")", ";", ",", "where", "select", "when" -> {
          return false;
        }
        default -> {}
      }
    }
    return false;
  }

  private static Join.Kind kind(Set<String> words, boolean matches) {
    if (words.contains("asof")) {
      // With MATCH_CONDITION, which is Snowflake's form, rows without a match are kept.
      return words.contains("left") || matches ? Join.Kind.ASOF_LEFT : Join.Kind.ASOF_INNER;
    }
    for (Join.Kind kind :
        List.of(
            Join.Kind.SEMI,
            Join.Kind.ANTI,
            Join.Kind.POSITIONAL,
            Join.Kind.LEFT,
            Join.Kind.RIGHT,
            Join.Kind.FULL)) {
      if (words.contains(kind.name().toLowerCase(Locale.ROOT))) {
        return kind;
      }
    }
    return words.contains("outer") ? Join.Kind.LEFT : Join.Kind.INNER;
  }

  private From lateralView(From left, int start) {
    boolean outer = in.take("outer");
    From view = function(in.start());
    Name alias = in.is("as") ? null : grammar.words.tableAlias();
    boolean named =
        in.take("as")
            || (alias != null
                && in.peek().isName()
                && !grammar.words.atClause()
                && !grammar.words.atJoin()
                && !in.is("lateral"));
    List<Name> columns = named ? in.list(in::name) : List.of();
    view =
        new From.Aliased(
            view,
            alias == null ? new Name("", false, view.span()) : alias,
            columns,
            in.from(start));
    return Join.plain(outer ? Join.Kind.LEFT : Join.Kind.INNER, left, view, in.from(start));
  }

  From item() {
    in.enter();
    int start = in.start();
    Name prefix = null;
    if (in.dialect == Dialect.DUCKDB && in.peek().isName() && in.key(1).equals(":")) {
      prefix = in.name();
      in.next();
    }
    From item = suffixes(primary(start), start);
    in.leave();
    return prefix == null ? item : new From.Aliased(item, prefix, List.of(), in.from(start));
  }

  private From primary(int start) {
    boolean lateral = in.take("lateral");
    if (in.is("(")) {
      if (grammar.words.startsQuery(1)) {
        return new From.Derived(grammar.queries.parenthesized(), lateral, in.from(start));
      }
      in.next();
      From inner = parse();
      in.expect(")");
      return inner;
    }
    if (in.is("values") && grammar.words.startsQuery(0)) {
      return new From.Derived(grammar.queries.values(), lateral, in.from(start));
    }
    if (in.peek().kind() == Kind.STRING || in.is("@") || in.peek().text().startsWith("@")) {
      return path(start);
    }
    if (in.dialect == Dialect.SNOWFLAKE
        && in.peek().kind() == Kind.PARAMETER
        && in.peek().text().matches("\\$[1-9]\\d?")) {
      int earlier = grammar.flow.size() - Integer.parseInt(in.next().text().substring(1));
      Span at = in.from(start);
      return earlier < 0
          ? new From.Opaque(null, "the result of an earlier statement", at)
          : new From.Named(
              List.of(new Name(grammar.flow.get(earlier).name().text(), true, at)), at);
    }
    if (in.is("table", "(")) {
      in.next();
      return primary(start);
    }
    if (in.take("rows", "from")
        || (UNPARSED_FUNCTIONS.contains(in.key()) && in.key(1).equals("(") && in.take(in.key()))) {
      String construct = in.textFrom(start).toUpperCase(Locale.ROOT);
      in.skip();
      return new From.Opaque(null, construct, in.from(start));
    }
    if (in.is("unpivot") && in.dialect == Dialect.REDSHIFT) {
      in.next();
      return new From.Function(
          Expr.Call.plain("unnest", List.of(grammar.expressions.tight()), in.from(start)),
          false,
          null,
          in.from(start));
    }
    if ((in.is("only") || in.is("stream"))
        && in.peek(1).isName()
        && !Words.RESERVED.contains(in.key(1))
        && in.dialect != Dialect.SNOWFLAKE) {
      in.next();
    }
    if (startsCall()) {
      return function(start);
    }
    List<Name> name = grammar.words.tableName();
    if (in.dialect == Dialect.POSTGRES) {
      in.take("*");
    }
    return new From.Named(name, in.from(start));
  }

  private boolean startsCall() {
    int ahead = 0;
    while (in.peek(ahead).isName() && in.key(ahead + 1).equals(".")) {
      ahead += 2;
    }
    return in.peek(ahead).isName() && in.key(ahead + 1).equals("(") && !in.is("identifier");
  }

  private From path(int start) {
    Token first = in.next();
    while (first.kind() != Kind.STRING
        && in.touches(0)
        && !in.is(")")
        && !in.is(",")
        && !in.is("(")
        && !in.atStatementEnd()) {
      in.next();
    }
    String path = first.kind() == Kind.STRING ? first.text() : in.textFrom(start);
    if (in.is("(") && in.key(2).equals("=>")) {
      in.skip();
    }
    return new From.Path(path, in.from(start));
  }

  private From function(int start) {
    if (!(grammar.values.parse() instanceof Expr.Call call)) {
      throw new SqlException("expected a table function", in.from(start));
    }
    return new From.Function(call, in.take("with", "ordinality"), null, in.from(start));
  }

  /** Aliases, samples, pivots and the like, in whichever order the dialect writes them. */
  From suffixes(From item, int start) {
    From from = item;
    boolean aliased = false;
    while (true) {
      int at = in.start();
      From sampled = sampled(from);
      if (in.start() != at) {
        from = sampled;
      } else if (in.is("pivot", "(")
          || (in.is("unpivot") && Set.of("(", "include", "exclude").contains(in.key(1)))) {
        from = new PivotParser(grammar, in).suffix(from);
        aliased = false;
      } else if (in.take("match_recognize")) {
        in.skip();
        from = new From.Opaque(from, "MATCH_RECOGNIZE", in.from(at));
        aliased = false;
      } else if (in.take("with", "offset")
          || (aliased && in.dialect == Dialect.REDSHIFT && in.take("at"))) {
        Name name = grammar.words.tableAlias();
        from = withOffset(from, name == null ? new Name("offset", false, in.from(at)) : name);
      } else if (in.is("with", "(") && !grammar.words.startsQuery(2)) {
        in.next();
        in.skip();
      } else {
        Name alias =
            aliased
                ? null
                : in.is("(") || (in.is("as", "(") && in.take("as"))
                    ? new Name("", false, in.from(at))
                    : grammar.words.tableAlias();
        if (alias == null) {
          return from;
        }
        from =
            new From.Aliased(
                from,
                alias,
                in.is("(") && !grammar.words.startsQuery(1)
                    ? in.group(this::columnAlias)
                    : List.of(),
                in.from(start));
        aliased = true;
      }
    }
  }

  private Name columnAlias() {
    Name name = in.peek().kind() == Kind.STRING ? in.next().name() : in.name();
    if (in.peek().isName()) {
      grammar.types.parse();
    }
    return name;
  }

  private static From withOffset(From from, Name offset) {
    return switch (from) {
      case From.Aliased aliased ->
          new From.Aliased(
              withOffset(aliased.from(), offset),
              aliased.alias(),
              aliased.columns(),
              aliased.span());
      case From.Function function ->
          new From.Function(function.call(), false, offset, function.span());
      case From.Named named ->
          new From.Function(
              Expr.Call.plain(
                  "unnest", List.of(new Expr.Ref(named.name(), named.span())), named.span()),
              false,
              offset,
              named.span());
      default -> throw new SqlException("only an array can be read with its offset", offset.span());
    };
  }

  /** The item with a sample or time-travel clause, if one comes next. */
  From sampled(From from) {
    int start = in.start();
    boolean sample = in.is("sample") && (in.key(1).equals("(") || in.key(2).equals("("));
    if (sample || in.is("tablesample") || in.is("using", "sample")) {
      in.take("using");
      in.next();
      if (in.peek().isName()) {
        in.next();
      }
      in.skip();
      in.takeAny("%", "percent", "rows");
      if (in.takeAny("repeatable", "seed") || in.is("(")) {
        in.skip();
      }
    } else if ((in.is("at") || in.is("before") || in.is("changes") || in.is("end"))
        && in.key(1).equals("(")
        && in.key(3).equals("=>")) {
      in.next();
      in.skip();
    } else if (in.take("for", "system_time", "as", "of")
        || in.take("for", "system", "time", "as", "of")
        || timeTravel()) {
      grammar.expressions.operand();
    } else if (in.touches(0)
        && in.peek().kind() != Kind.STRING
        && in.peek().text().startsWith("@")) {
      if (in.next().kind() == Kind.SYMBOL) {
        in.next();
      }
    } else {
      return from;
    }
    return new From.Sampled(from, in.textFrom(start), in.from(start));
  }

  private boolean timeTravel() {
    for (String word : List.of("timestamp", "version", "system_version")) {
      if (in.take("for", word, "as", "of") || in.take(word, "as", "of")) {
        return true;
      }
    }
    return false;
  }
}
