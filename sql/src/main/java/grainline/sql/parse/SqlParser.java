package grainline.sql.parse;

import grainline.core.Span;
import grainline.sql.parse.Token.Kind;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Parses a script into statements. */
public final class SqlParser {
  /** First words of statements that neither read nor write rows of a table. */
  private static final Set<String> INERT =
      Set.of(
          "abort",
          "alter",
          "analyze",
          "analyse",
          "assert",
          "attach",
          "break",
          "cache",
          "cancel",
          "checkpoint",
          "clear",
          "close",
          "cluster",
          "comment",
          "commit",
          "continue",
          "deallocate",
          "declare",
          "deny",
          "desc",
          "describe",
          "detach",
          "discard",
          "drop",
          "end",
          "explain",
          "fetch",
          "fsck",
          "grant",
          "install",
          "iterate",
          "kill",
          "leave",
          "list",
          "listen",
          "lock",
          "ls",
          "move",
          "msck",
          "notify",
          "open",
          "optimize",
          "pragma",
          "prepare",
          "raise",
          "reassign",
          "refresh",
          "reindex",
          "release",
          "remove",
          "reorg",
          "repair",
          "reset",
          "return",
          "revoke",
          "rollback",
          "savepoint",
          "security",
          "set",
          "show",
          "start",
          "summarize",
          "truncate",
          "uncache",
          "undrop",
          "unlisten",
          "unset",
          "until",
          "vacuum",
          "add",
          "let",
          "generate");

  private static final Set<String> MOVING =
      Set.of(
          "call", "copy", "do", "execute", "export", "get", "import", "load", "put", "unload",
          "restore", "apply", "convert", "rename");
  private static final Set<String> CREATE_WORDS =
      Set.of(
          "or",
          "replace",
          "alter",
          "refresh",
          "global",
          "local",
          "temp",
          "temporary",
          "volatile",
          "transient",
          "unlogged",
          "external",
          "secure",
          "materialized",
          "recursive",
          "dynamic",
          "iceberg",
          "hybrid",
          "streaming",
          "live",
          "snapshot",
          "foreign",
          "private",
          "incremental",
          "unique");

  private final Grammar grammar;
  private final Cursor in;

  /** Whether the last statement opened a block, and so needs no semicolon. */
  private boolean opened;

  private SqlParser(String text, Dialect dialect) {
    grammar = new Grammar(text, dialect);
    in = grammar.in;
  }

  /** Every statement. One that does not parse is {@link Statement.Invalid}, and the rest go on. */
  public static List<Statement> script(String text, Dialect dialect) {
    return new SqlParser(text, dialect).statements();
  }

  /** The only statement of a text. Throws {@link SqlException} if there is not exactly one. */
  public static Statement statement(String text, Dialect dialect) {
    List<Statement> statements = script(text, dialect);
    for (Statement statement : statements) {
      if (statement instanceof Statement.Invalid invalid) {
        throw new SqlException(invalid.reason(), invalid.at());
      }
    }
    if (statements.isEmpty()) {
      throw new SqlException("there is no statement", Span.NONE);
    }
    if (statements.size() > 1) {
      throw new SqlException("expected one statement, found a second", statements.get(1).span());
    }
    return statements.getFirst();
  }

  private List<Statement> statements() {
    List<Statement> statements = new ArrayList<>();
    while (in.peek().kind() != Kind.END) {
      if (in.atStatementEnd()) {
        in.next();
        continue;
      }
      int start = in.start();
      try {
        opened = false;
        grammar.flow.clear();
        Statement statement = next(start);
        if (!opened && !in.atStatementEnd()) {
          throw in.expected("the end of the statement");
        }
        statements.add(statement);
      } catch (SqlException e) {
        in.recover();
        statements.add(new Statement.Invalid(e.reason(), e.span(), in.from(start)));
      } catch (StackOverflowError e) {
        in.recover();
        statements.add(new Statement.Invalid("nested too deeply", in.from(start), in.from(start)));
      }
    }
    return statements;
  }

  private Statement next(int start) {
    String key = in.key();
    if (in.is("(")
        || in.is("with")
        || in.is(Placeholder.UNKNOWN)
        || grammar.changes.starts()
        || grammar.words.startsQuery(0)) {
      return queries(start);
    }
    if (opensBlock()) {
      opened = true;
      return new Statement.Other(key.toUpperCase(Locale.ROOT), false, in.from(start));
    }
    if (in.take("create") || in.is("replace", "table")) {
      return create(start);
    }
    if (in.take("alter", "table")) {
      return new DefinitionParser(grammar, in).alter(start);
    }
    if (in.take("use")) {
      return use(start);
    }
    if (in.take("set", "search_path") && in.takeAny("to", "=") && in.peek().isName()) {
      Name schema = in.name();
      in.skipStatement();
      return new Statement.Use(List.of(schema), false, in.from(start));
    }
    if (!INERT.contains(key) && !MOVING.contains(key) && !key.equals("begin")) {
      throw in.expected("a statement");
    }
    return other(key, MOVING.contains(key), start);
  }

  /** A query, or a chain of them, in which each earlier result is a CTE of the last. */
  private Statement queries(int start) {
    Query query = grammar.queries.parse();
    while (in.atFlow()
        && grammar.words.startsQuery(1)
        && lift(query, query.span()) instanceof Statement.Read) {
      Name name = new Name("result " + (grammar.flow.size() + 1), true, in.next().span());
      grammar.flow.add(new Query.Cte(name, List.of(), query));
      query = grammar.queries.parse();
    }
    return lift(
        grammar.flow.isEmpty()
            ? query
            : new Query.With(false, List.copyOf(grammar.flow), query, in.from(start)),
        in.from(start));
  }

  private Statement other(String words, boolean movesData, int start) {
    in.skipStatement();
    return new Statement.Other(words.toUpperCase(Locale.ROOT), movesData, in.from(start));
  }

  private Statement use(int start) {
    if (Set.of("role", "warehouse", "secondary").contains(in.key())
        && in.peek(1).kind() != Kind.END
        && !in.key(1).equals(";")) {
      return other("use " + in.key(), false, start);
    }
    boolean schema = in.take("schema") || (in.dialect != Dialect.SNOWFLAKE && in.take("database"));
    boolean database =
        in.takeAny("database", "catalog") || (!schema && in.dialect == Dialect.SNOWFLAKE);
    List<Name> name =
        in.peek().kind() == Kind.STRING ? List.of(in.next().name()) : grammar.words.tableName();
    return new Statement.Use(name, database && name.size() == 1, in.from(start));
  }

  /** Turns a query that writes into the statement that it is. */
  private static Statement lift(Query query, Span span) {
    if (query instanceof Query.Write write) {
      return write.statement();
    }
    if (query instanceof Query.With with && with.body() instanceof Query.Write write) {
      return switch (write.statement()) {
        case Statement.Insert insert ->
            new Statement.Insert(
                insert.table(),
                insert.columns(),
                insert.byName(),
                new Query.With(with.recursive(), with.tables(), insert.query(), span),
                insert.onConflict(),
                span);
        case Statement.Change change ->
            new Statement.Change(
                with.tables(),
                change.table(),
                change.alias(),
                change.source(),
                change.condition(),
                change.actions(),
                span);
        default -> write.statement();
      };
    }
    List<Name> into = into(query);
    return into.isEmpty()
        ? new Statement.Read(query, span)
        : new Statement.Create(
            into, false, false, List.of(), List.of(), query, List.of(), "", span);
  }

  private static List<Name> into(Query query) {
    Query first = query;
    while (true) {
      switch (first) {
        case Query.With with -> first = with.body();
        case Query.Ordered ordered -> first = ordered.query();
        case Query.Combine combine -> first = combine.left();
        case Query.Select select -> {
          return select.into();
        }
        default -> {
          return List.of();
        }
      }
    }
  }

  /** Takes the head of a procedural block. The statements inside it then parse as any others. */
  private boolean opensBlock() {
    if (in.peek().isName() && in.key(1).equals(":")) {
      in.next();
      return in.take(":");
    }
    return switch (in.key()) {
      case "begin" -> {
        boolean transaction =
            Set.of(";", "transaction", "work", "isolation", "read", "name", "not", "deferrable")
                    .contains(in.key(1))
                || in.peek(1).kind() == Kind.END;
        yield !transaction && in.take("begin") && (in.take("atomic") || !in.atStatementEnd());
      }
      case "else", "loop", "repeat" -> {
        in.next();
        yield true;
      }
      case "if", "elseif", "elsif", "when", "case", "exception", "while", "for" -> {
        int cases = 0;
        in.next();
        while (cases > 0 || !in.takeAny("then", "do", "loop")) {
          if (in.atStatementEnd()) {
            throw in.expected("THEN or DO");
          }
          cases += in.is("case") ? 1 : in.is("end") ? -1 : 0;
          in.skip();
        }
        yield true;
      }
      default -> false;
    };
  }

  private Statement create(int start) {
    Set<String> words = new HashSet<>();
    while (CREATE_WORDS.contains(in.key())) {
      words.add(in.next().key());
    }
    String kind = in.name().lower();
    if ((kind.equals("table") && !in.is("function")) || kind.equals("view")) {
      boolean temporary =
          words.contains("temp") || words.contains("temporary") || words.contains("volatile");
      return new DefinitionParser(grammar, in).create(kind.equals("view"), temporary, start);
    }
    if (kind.equals("index") && words.contains("unique")) {
      return new DefinitionParser(grammar, in).uniqueIndex(start);
    }
    if (kind.equals("procedure")) {
      while (!in.atStatementEnd() && !in.is("begin")) {
        in.skip();
      }
      opened = in.is("begin");
      return new Statement.Other("CREATE PROCEDURE", !opened, in.from(start));
    }
    return other(
        "create " + kind, Set.of("task", "pipe", "trigger", "rule", "flow").contains(kind), start);
  }
}
