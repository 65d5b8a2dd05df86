package grainline.workspace.sql;

import grainline.compiler.Diagnostics;
import grainline.compiler.config.Configuration;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.SourceMap;
import grainline.core.UsageException;
import grainline.diff.rules.Silencing;
import grainline.sources.Rendering;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.bind.Writes;
import grainline.sql.ddl.ScriptCatalog;
import grainline.sql.parse.SqlParser;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Analyzes SQL text that is in no model, and places what is found by its lines. */
public final class Statements {
  /** The name of SQL that is in no file. */
  public static final String TYPED = "<sql>";

  /** A statement's plan and its analysis. */
  public record Analyzed(BoundQuery query, Analysis analysis) {}

  private Statements() {}

  /** The text as if it were a file of this name. */
  public static Rendering.Query text(String sql, String file) {
    return new Rendering.Query(sql, file, SourceMap.verbatim(sql, 1, 0));
  }

  /**
   * The analysis of each statement that reads rows. A statement sees the tables that earlier ones
   * made. Throws {@link SqlException} at the first that does not parse.
   */
  public static List<Analyzed> script(String sql, Dialect dialect, Catalog base) {
    ScriptCatalog catalog = new ScriptCatalog(dialect, base);
    List<Analyzed> analyses = new ArrayList<>();
    for (Statement statement : SqlParser.script(sql, dialect)) {
      if (statement instanceof Statement.Invalid invalid) {
        throw new SqlException(invalid.reason(), invalid.at());
      }
      if (statement instanceof Statement.Other other && other.movesData()) {
        throw new SqlException(other.words() + " is not analyzed", other.span());
      }
      if (!catalog.declare(statement) && Writes.query(statement, catalog) != null) {
        BoundQuery query = SqlAnalyzer.bind(statement, sql, dialect, catalog);
        analyses.add(new Analyzed(query, SqlAnalyzer.analyze(query)));
        if (statement instanceof Statement.Create create) {
          catalog.put(Name.table(create.name()), analyses.getLast().analysis().result());
        }
      }
    }
    return analyses;
  }

  /** The tables that some DDL declares. Throws {@link SqlException} if it does not parse. */
  public static ScriptCatalog declared(String ddl, Dialect dialect, Catalog base) {
    ScriptCatalog catalog = new ScriptCatalog(dialect, base);
    for (Statement statement : SqlParser.script(ddl, dialect)) {
      if (statement instanceof Statement.Invalid invalid) {
        throw new SqlException(invalid.reason(), invalid.at());
      }
      if (!catalog.declare(statement) && statement instanceof Statement.Create create) {
        catalog.put(
            Name.table(create.name()),
            SqlAnalyzer.analyze(SqlAnalyzer.bind(create, ddl, dialect, catalog)).result());
      }
    }
    return catalog;
  }

  /** Finds a table by its id in a catalog that names its tables as SQL does. */
  public static Function<String, Table> byId(Catalog catalog) {
    return id -> catalog.find(TableName.of(id.split("\\.", -1)));
  }

  /** The findings that no comment silences. {@code lines} are its file's. */
  public static List<Diagnostic> findings(
      List<Diagnostic> found, Rendering.Query query, List<String> lines, @Nullable String name) {
    return found.stream()
        // A statement that builds no table may well ask for a sample.
        .filter(finding -> name != null || finding.code() != Code.SAMPLED_RESULT)
        .map(finding -> Diagnostics.of(finding, query, lines, name))
        .filter(finding -> !Silencing.silences(lines, finding))
        .toList();
  }

  /**
   * The findings of one query against the workspace. Throws {@link SqlException} if it is not one.
   */
  public static List<Diagnostic> findings(Index index, String sql, Dialect dialect) {
    return findings(
        SqlAnalyzer.analyze(sql, dialect, index.catalog()).findings(),
        text(sql, TYPED),
        sql.lines().toList(),
        null);
  }

  /** The parts of an analysis that are not understood and that no finding tells of. */
  public static List<DiagnosticView> doubts(Analysis analysis, Rendering.Query query) {
    List<DiagnosticView> doubts = new ArrayList<>();
    for (Diagnostic gap : analysis.gaps()) {
      if (gap.code() != Code.UNKNOWN_COLUMN && gap.code() != Code.INVALID_SQL) {
        Location at = query.locate(gap.span().start());
        doubts.add(
            new DiagnosticView(
                null,
                null,
                gap.code(),
                at.file(),
                at.line(),
                gap.message(),
                "Read this part yourself."));
      }
    }
    return doubts;
  }

  public static Dialect dialect(String name) {
    return Dialect.named(name)
        .orElseThrow(
            () ->
                new UsageException(
                    "There is no dialect '"
                        + Phrases.brief(name, 40)
                        + "'. Use one of "
                        + Configuration.dialects()
                        + "."));
  }
}
