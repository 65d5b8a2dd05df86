package grainline.sources.bi;

import grainline.sql.parse.ScriptReader;
import grainline.sql.parse.SqlParser;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * SQL that a BI tool sends to a database as it is written.
 *
 * @param platform the kind of database, or "" if the file does not say
 * @param setup the statements that run before it in the same session, such as Tableau's initial SQL
 */
public record NativeSql(String text, String platform, String setup) {
  public static final NativeSql NONE = new NativeSql("", "", "");

  private static final Set<String> TRANSACT =
      Set.of("sqlserver", "azure_sqldb", "azure_sql_dw", "sybasease");
  private static final Pattern TRANSACT_PART =
      Pattern.compile(
          "'[^']*'|\"[^\"]*\"|--[^\\n]*|(?s:/\\*.*?\\*/)|\\[((?:[^]]|]])++)]"
              + "|(?i)(\\b(?:with\\s*)\\(\\s*nolock\\s*\\)|\\(\\s*nolock\\s*\\))|\\btop\\s*\\(\\s*(\\d+)\\s*\\)");

  /**
   * One query that stands for it all.
   *
   * @param temporary whether it reads a table that its session makes
   * @param unread why it may read more tables than the query shows, or ""
   */
  public record Resolved(
      String sql, Dialect dialect, boolean parsed, boolean temporary, String unread) {
    private boolean isWhole() {
      return parsed && unread.isEmpty();
    }
  }

  /** Each table that the session makes from a query becomes a CTE. */
  public Resolved resolve(Dialect workspace) {
    Dialect own =
        Dialect.named(platform).orElse(platform.equals("presto") ? Dialect.TRINO : workspace);
    Resolved plain = resolve(setup, text, own);
    if (!TRANSACT.contains(platform) && (plain.isWhole() || Dialect.named(platform).isPresent())) {
      return plain;
    }
    // Of the dialects, Redshift's is the nearest to Transact-SQL: #tables, TOP, CONVERT and
    // DATEADD.
    Resolved transact = resolve(fromTransact(setup), fromTransact(text), Dialect.REDSHIFT);
    return TRANSACT.contains(platform) || transact.isWhole() ? transact : plain;
  }

  private static Resolved resolve(String setup, String text, Dialect dialect) {
    List<Statement> own = SqlParser.script(text, dialect);
    Session session = new Session(dialect);
    SqlParser.script(setup, dialect).forEach(statement -> session.run(statement, setup));
    if (own.isEmpty() || !(own.getLast() instanceof Statement.Read last)) {
      return new Resolved(text, dialect, false, false, "");
    }
    own.subList(0, own.size() - 1).forEach(statement -> session.run(statement, text));
    String query = own.size() == 1 ? text : last.span().of(text);
    String tables = session.neededBy(query);
    return new Resolved(
        tables.isEmpty()
            ? query
            : "with " + tables + " select * from (" + last.span().of(text) + ") as result",
        dialect,
        true,
        !tables.isEmpty(),
        session.unread);
  }

  /** The tables that earlier statements have made. */
  private static final class Session {
    private record Made(Name name, String definition) {}

    private final Dialect dialect;
    private final List<Made> tables = new ArrayList<>();
    private String unread = "";

    Session(Dialect dialect) {
      this.dialect = dialect;
    }

    void run(Statement statement, String script) {
      if (statement instanceof Statement.Create create && isPlain(create)) {
        Name name = create.name().getFirst();
        Query query = Objects.requireNonNull(create.query());
        String columns =
            create.columns().stream()
                .map(column -> column.name().span().of(script))
                .collect(Collectors.joining(", ", " (", ")"));
        tables.add(
            new Made(
                name,
                name.span().of(script)
                    + (create.columns().isEmpty() ? "" : columns)
                    + " as ("
                    + withoutInto(query, name, script)
                    + ")"));
      } else if (!(statement instanceof Statement.Use)
          && !(statement instanceof Statement.Other other && !other.movesData())) {
        unread = "a statement that runs before its query is not followed";
      }
    }

    private boolean isPlain(Statement.Create create) {
      return create.query() != null
          && create.name().size() == 1
          && tables.stream()
              .noneMatch(table -> table.name().lower().equals(create.name().getFirst().lower()));
    }

    /** The query of {@code SELECT … INTO name FROM …} has the table's name in its midst. */
    private static String withoutInto(Query query, Name name, String script) {
      return name.span().start() < query.span().start()
          ? query.span().of(script)
          : script
                  .substring(query.span().start(), name.span().start())
                  .replaceFirst("(?i)\\binto\\s+((temp|temporary|table)\\s+)*$", "")
              + script.substring(name.span().end(), query.span().end());
    }

    String neededBy(String query) {
      Set<String> words = words(query);
      List<String> needed = new ArrayList<>();
      for (Made table : tables.reversed()) {
        if (words.contains(table.name().lower())) {
          needed.addFirst(table.definition());
          words.addAll(words(table.definition()));
        }
      }
      return String.join(", ", needed);
    }

    private Set<String> words(String sql) {
      return ScriptReader.tokens(sql, dialect).stream()
          .map(token -> token.toLowerCase(Locale.ROOT).replaceAll("[\"`]", ""))
          .collect(Collectors.toCollection(HashSet::new));
    }
  }

  private static String fromTransact(String sql) {
    return TRANSACT_PART
        .matcher(sql)
        .replaceAll(part -> Matcher.quoteReplacement(fromTransact(part)));
  }

  private static String fromTransact(MatchResult part) {
    if (part.group(1) != null) {
      return '"' + part.group(1).replace("]]", "]").replace("\"", "\"\"") + '"';
    }
    if (part.group(2) != null) {
      return part.group().replaceAll("\\S", " ");
    }
    if (part.group(3) != null) {
      return "top " + part.group(3) + " ";
    }
    return part.group().startsWith("'") ? part.group().replace("\\", "\\\\") : part.group();
  }
}
