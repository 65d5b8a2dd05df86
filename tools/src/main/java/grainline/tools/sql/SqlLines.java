package grainline.tools.sql;

import grainline.compiler.Workers;
import grainline.compiler.intent.Judge;
import grainline.compiler.intent.Models;
import grainline.core.Diagnostic;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.io.json.JsonTree;
import grainline.io.yaml.Yaml;
import grainline.sources.Rendering;
import grainline.sql.ddl.ScriptCatalog;
import grainline.sql.parse.SqlParser;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import grainline.sql.type.DataTypes;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.sql.Statements;
import grainline.workspace.witness.InputTables;
import grainline.workspace.witness.Witnesses;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** {@code sql --jsonl}: one request in and one answer out for each line, with no workspace. */
public final class SqlLines {
  private static final int AHEAD = 64;

  /** The answer to one line. */
  public record Answer(
      @Nullable Object id,
      List<SqlTool.Column> columns,
      List<String> influences,
      List<List<String>> keys,
      List<String> keyStrengths,
      List<Diagnostic> findings,
      List<DiagnosticView> unknown,
      @Nullable String error) {}

  private SqlLines() {}

  /** Lines that have arrived are answered in parallel, and the answers keep their order. */
  static void run(BufferedReader in, Writer out) throws IOException {
    Deque<Future<String>> pending = new ArrayDeque<>();
    try (ExecutorService pool = Workers.pool()) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String request = line.replace("\uFEFF", "");
        if (!request.isBlank()) {
          pending.add(pool.submit(() -> Json.write(answer(request)) + "\n"));
        }
        // The sender may wait for these answers before it sends more.
        boolean idle = !in.ready();
        drain(pending, idle ? 0 : AHEAD, out);
        if (idle) {
          out.flush();
        }
      }
      drain(pending, 0, out);
    }
    out.flush();
  }

  private static void drain(Deque<Future<String>> pending, int left, Writer out)
      throws IOException {
    while (pending.size() > left) {
      out.write(Workers.await(pending.remove()));
    }
  }

  /** The answer to one line of JSON, with its error if it is bad. */
  public static Answer of(String line) {
    return Workers.call(() -> answer(line));
  }

  private static Answer answer(String line) {
    Object id = null;
    String sql = "";
    try {
      Yaml request = JsonTree.parse(line);
      id = request.get("id").plain();
      if (!request.isMap() || !request.get("sql").isScalar() || request.get("sql").isNull()) {
        return failure(
            id, "a line must be a JSON object with the text of a statement under \"sql\"");
      }
      Dialect dialect = Statements.dialect(request.get("dialect").textOr("ansi"));
      Catalog catalog = catalog(request, dialect);
      sql = request.get("sql").text();
      List<Statements.Analyzed> analyses = Statements.script(sql, dialect, catalog);
      Reading reading =
          analyses.isEmpty()
              ? Reading.NONE
              : Reading.of(analyses.getLast().analysis(), table -> table);
      Rendering.Query query = Statements.text(sql, Statements.TYPED);
      List<Diagnostic> findings = new ArrayList<>();
      List<DiagnosticView> unknown = new ArrayList<>();
      try (Witnesses witnesses = Witnesses.asked()) {
        for (Statements.Analyzed each : analyses) {
          List<Diagnostic> found =
              new Judge(Models.NONE).findings(Models.Model.UNNAMED, each.analysis());
          if (request.get("witness").flagOr(false)) {
            found =
                found.stream()
                    .map(
                        finding ->
                            witnesses.of(
                                finding,
                                each.query(),
                                InputTables.of(Statements.byId(catalog)),
                                table -> Optional.empty(),
                                null))
                    .toList();
          }
          findings.addAll(Statements.findings(found, query, sql.lines().toList(), null));
          unknown.addAll(Statements.doubts(each.analysis(), query));
        }
      }
      return analyses.isEmpty() && SqlParser.script(sql, dialect).isEmpty()
          ? failure(id, "there is no statement")
          : new Answer(
              id,
              reading.columns(),
              reading.influences(),
              reading.keys(),
              reading.keyStrengths(),
              findings,
              unknown,
              null);
    } catch (IOException e) {
      return failure(id, "the line is not JSON");
    } catch (SqlException e) {
      return failure(
          id,
          "line " + Statements.text(sql, "").locate(e.span().start()).line() + ": " + e.reason());
    } catch (UsageException e) {
      return failure(id, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      return failure(id, "a fault in Grainline stopped the analysis: " + e);
    }
  }

  private static Answer failure(@Nullable Object id, String error) {
    return new Answer(id, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), error);
  }

  /** Tables under the names that the statement gives them, with the defaults in front. */
  private static Catalog catalog(Yaml request, Dialect dialect) {
    ScriptCatalog declared;
    try {
      declared =
          Statements.declared(
              request.get("ddl").textOr(""), dialect, name -> Table.unknown(name.toString()));
    } catch (SqlException e) {
      throw new UsageException("the DDL does not parse: " + e.reason());
    }
    if (!request.get("tables").isNull() && !request.get("tables").isMap()) {
      throw new UsageException(
          "\"tables\" must be an object that gives each table's list of columns");
    }
    request
        .get("tables")
        .entries()
        .forEach((table, columns) -> list(declared, table, columns, dialect));
    String database = request.get("default_database").textOr("");
    String schema = request.get("default_schema").textOr("");
    return written -> {
      List<String> parts = new ArrayList<>(written.parts());
      if (parts.size() == 1 && !schema.isEmpty()) {
        parts.addFirst(schema);
      }
      if (parts.size() <= 2 && !database.isEmpty()) {
        parts.addFirst(database);
      }
      TableName name = new TableName(parts);
      return declared.find(name).named(name.toString());
    };
  }

  private static void list(ScriptCatalog catalog, String table, Yaml columns, Dialect dialect) {
    TableName name = TableName.of(table.replace("\"", "").replace("`", "").split("\\.", -1));
    List<Table.Column> listed = new ArrayList<>();
    columns
        .items()
        .forEach(
            column ->
                listed.add(
                    new Table.Column(dialect.normalize(column.text(), false), DataTypes.UNKNOWN)));
    columns
        .entries()
        .forEach(
            (column, type) ->
                listed.add(
                    new Table.Column(
                        dialect.normalize(column, false),
                        DataTypes.parse(type.textOr(""), dialect))));
    if (!catalog.declared(name).equals(Optional.of(name))) {
      catalog.put(name, new Table("", listed, listed.isEmpty(), List.of()));
    }
  }
}
