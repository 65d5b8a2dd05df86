package grainline.sources.sqlfiles;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.SourceMap;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.snowflake.SemanticViews;
import grainline.sql.parse.SqlParser;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one file defines and writes, without its syntax trees, so that it can be cached. */
record Script(String file, Dialect dialect, List<Script.Step> steps, List<Diagnostic> problems) {
  enum Kind {
    TABLE,
    VIEW,
    ALTERATION,
    CHANGE,
    QUERY,
    SEMANTIC_VIEW
  }

  /**
   * One statement.
   *
   * @param sql its text if it reads rows, or else ""
   */
  record Step(
      Kind kind,
      List<String> name,
      boolean temporary,
      int line,
      int offset,
      String sql,
      String comment,
      List<Definition.Column> columns,
      List<Statement.Rule> rules) {
    Rendering.Query query(String file) {
      return new Rendering.Query(sql, file, SourceMap.verbatim(sql, line, offset));
    }
  }

  static Script read(String file, String text, @Nullable Dialect given) {
    Script best = null;
    long fewest = Long.MAX_VALUE;
    for (Dialect dialect : given == null ? DialectGuess.candidates(file, text) : List.of(given)) {
      Script script = new Reader(file, text, dialect).read();
      long failures =
          script.problems().stream().filter(problem -> problem.code() == Code.SQL_SYNTAX).count();
      if (failures < fewest) {
        best = script;
        fewest = failures;
      }
      if (failures == 0 || text.contains("{{") || text.contains("{%")) {
        break;
      }
    }
    return Objects.requireNonNull(best);
  }

  /** Walks a file's statements in order. */
  private static final class Reader {

    private final String file;
    private final String text;
    private final Dialect dialect;
    private final List<Step> steps = new ArrayList<>();
    private final List<Diagnostic> problems = new ArrayList<>();
    private List<String> schema = List.of();
    private int position;
    private int line = 1;

    Reader(String file, String text, Dialect dialect) {
      this.file = file;
      // A line that starts with a backslash is a command to psql.
      this.text = text.contains("\\") ? text.replaceAll("(?m)^[ \\t]*\\\\(?=[a-z!])", "--") : text;
      this.dialect = dialect;
    }

    Script read() {
      SqlParser.script(text, dialect).forEach(this::add);
      return new Script(file, dialect, steps, problems);
    }

    private int line(int offset) {
      for (; position < offset; position++) {
        line += text.charAt(position) == '\n' ? 1 : 0;
      }
      for (; position > offset; position--) {
        line -= text.charAt(position - 1) == '\n' ? 1 : 0;
      }
      return line;
    }

    private void add(Statement statement) {
      int offset = statement.span().start();
      int at = line(offset);
      String sql = statement.span().of(text);
      if (SemanticViews.isDefinition(sql)) {
        steps.add(
            new Step(
                Kind.SEMANTIC_VIEW, List.of(), false, at, offset, sql, "", List.of(), List.of()));
        return;
      }
      switch (statement) {
        case Statement.Read read ->
            steps.add(
                new Step(Kind.QUERY, List.of(), false, at, offset, sql, "", List.of(), List.of()));
        case Statement.Create create -> {
          boolean reads = create.query() != null || !create.like().isEmpty();
          boolean temporary = create.temporary() || create.name().getLast().text().startsWith("#");
          steps.add(
              new Step(
                  create.view() ? Kind.VIEW : Kind.TABLE,
                  temporary ? Name.table(create.name()).parts() : name(create.name()),
                  temporary,
                  at,
                  offset,
                  reads ? sql : "",
                  create.comment(),
                  columns(create.columns()),
                  create.rules()));
        }
        case Statement.Alter alter ->
            steps.add(
                new Step(
                    Kind.ALTERATION,
                    name(alter.name()),
                    false,
                    at,
                    offset,
                    "",
                    "",
                    columns(alter.columns()),
                    alter.rules()));
        // Rows that are written out come from no table, and a dump can hold millions.
        case Statement.Insert insert ->
            steps.add(
                new Step(
                    Kind.CHANGE,
                    name(insert.table()),
                    false,
                    at,
                    offset,
                    insert.query() instanceof Query.Values ? "" : sql,
                    "",
                    List.of(),
                    List.of()));
        case Statement.Change change ->
            steps.add(
                new Step(
                    Kind.CHANGE,
                    name(change.table()),
                    false,
                    at,
                    offset,
                    sql,
                    "",
                    List.of(),
                    List.of()));
        case Statement.Use use ->
            schema = use.database() ? List.of() : Name.table(use.name()).parts();
        case Statement.Other other -> {
          if (other.movesData() && !other.words().equals("COPY")) {
            problems.add(
                Diagnostic.problem(
                    "",
                    Code.NOT_ANALYZED,
                    new Location(file, at),
                    other.words()
                        + " is not analyzed, so what it reads or changes is not in the graph",
                    "Read the statement."));
          }
        }
        case Statement.Invalid invalid ->
            problems.add(
                Diagnostic.problem(
                    "",
                    Code.SQL_SYNTAX,
                    new Location(file, line(invalid.at().start())),
                    "does not parse as " + dialect.label() + ": " + invalid.reason(),
                    "Fix the SQL, or set `dialect` or `exclude` in grainline.yml."));
      }
    }

    private List<String> name(List<Name> written) {
      List<String> parts = Name.table(written).parts();
      return parts.size() > 1 ? parts : Stream.concat(schema.stream(), parts.stream()).toList();
    }

    private List<Definition.Column> columns(List<Statement.Column> columns) {
      return columns.stream()
          .map(
              column ->
                  new Definition.Column(
                      column.name().in(dialect),
                      column.type(),
                      column.comment(),
                      new Location(file, line(column.name().span().start())),
                      List.of()))
          .toList();
    }
  }
}
