package grainline.workspace.code;

import grainline.code.link.Linked;
import grainline.code.unit.Unit;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.sources.identity.TableSpelling;
import grainline.sql.SqlAnalyzer;
import grainline.sql.lineage.Lineage;
import grainline.sql.lineage.Tracer;
import grainline.sql.parse.SqlParser;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.Placeholder;
import grainline.sql.text.SqlException;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the tables and columns of the data graph that SQL or a table's name in code means. */
final class TableLinker {
  /** The placeholders of drivers and of format strings, outside the SQL's own strings. */
  private static final Pattern PARAMETER =
      Pattern.compile(
          "'[^']*'|(%\\(\\w+\\)s|%[sd]|(?<![:\\w]):\\w+|\\?\\d*|[$@]\\w+)|(\\{\\{.*?}}|\\{\\w*})");

  private final Index index;
  private final Catalog catalog;
  private final Set<Dialect> dialects = new LinkedHashSet<>();
  private final Set<TableUse> found = new LinkedHashSet<>();

  TableLinker(Index index) {
    this.index = index;
    catalog = index.catalog();
    index
        .overview()
        .projects()
        .forEach(project -> Dialect.named(project.dialect()).ifPresent(dialects::add));
    dialects.addAll(List.of(Dialect.POSTGRES, Dialect.BIGQUERY));
  }

  /** The uses have no file. */
  List<TableUse> link(Linked.Touch touch) {
    found.clear();
    Unit.DataUse use = touch.use();
    if (use.form() == Unit.DataUse.Form.SQL) {
      String sql =
          PARAMETER
              .matcher(use.text())
              .replaceAll(
                  part ->
                      Matcher.quoteReplacement(
                          part.group(1) != null
                              ? "null"
                              : part.group(2) != null ? Placeholder.UNKNOWN : part.group()));
      for (Dialect dialect : dialects) {
        List<Statement> script = SqlParser.script(sql, dialect);
        if (script.stream().noneMatch(Statement.Invalid.class::isInstance)) {
          script.forEach(statement -> statement(touch, statement, sql, dialect));
          return List.copyOf(found);
        }
      }
      unparsed(touch);
    } else {
      named(touch, catalog.find(TableSpelling.of(use.text()).name()));
    }
    return List.copyOf(found);
  }

  private void add(
      Linked.Touch touch, String table, String column, EdgeKind kind, int line, Strength strength) {
    found.add(new TableUse(touch.source(), table, column, kind, "", line, strength));
  }

  /** SQL that does not parse may use any column of the tables that it seems to name. */
  private void unparsed(Linked.Touch touch) {
    Pattern.compile("(?i)\\b(?:from|join|into|update)\\s+([\\w.]+)")
        .matcher(touch.use().text())
        .results()
        .map(name -> catalog.find(TableSpelling.of(name.group(1)).name()).id())
        .filter(id -> index.graph().node(id).isPresent())
        .forEach(
            id ->
                add(
                    touch,
                    id,
                    Address.ANY_COLUMN,
                    EdgeKind.READS,
                    touch.use().line(),
                    Strength.ASSUMED));
  }

  private void named(Linked.Touch touch, Table table) {
    Unit.DataUse use = touch.use();
    EdgeKind kind = use.form() == Unit.DataUse.Form.WRITE ? EdgeKind.WRITES : EdgeKind.READS;
    boolean mapped = use.form() == Unit.DataUse.Form.MAPPED;
    add(touch, table.id(), mapped ? "" : Address.ANY_COLUMN, kind, use.line(), Strength.DECLARED);
    for (String word : use.columns()) {
      String column = word.toLowerCase(Locale.ROOT);
      if ((mapped && use.columns().size() == 1)
          || table.columns().stream().anyMatch(known -> known.name().equals(column))) {
        add(
            touch,
            table.id(),
            column,
            kind,
            use.line(),
            mapped ? Strength.DECLARED : Strength.ASSUMED);
      }
    }
  }

  private void statement(Linked.Touch touch, Statement statement, String sql, Dialect dialect) {
    ToIntFunction<Span> line =
        span ->
            touch.use().line()
                + (int) sql.chars().limit(Math.max(0, span.start())).filter(c -> c == '\n').count();
    List<Name> written = new ArrayList<>();
    List<Name> target =
        switch (statement) {
          case Statement.Insert insert -> {
            written.addAll(insert.columns());
            yield insert.table();
          }
          case Statement.Change change -> {
            change
                .actions()
                .forEach(
                    action ->
                        action.assignments().stream()
                            .map(Statement.Assignment::column)
                            .filter(Objects::nonNull)
                            .forEach(written::add));
            yield change.table();
          }
          case Statement.Create create -> create.name();
          default -> List.of();
        };
    if (!target.isEmpty()) {
      String table = catalog.find(Name.table(target)).id();
      add(
          touch,
          table,
          written.isEmpty() && statement instanceof Statement.Insert ? Address.ANY_COLUMN : "",
          EdgeKind.WRITES,
          line.applyAsInt(Name.span(target)),
          Strength.DECLARED);
      written.forEach(
          column ->
              add(
                  touch,
                  table,
                  column.in(dialect),
                  EdgeKind.WRITES,
                  line.applyAsInt(column.span()),
                  Strength.DECLARED));
    }
    try {
      BoundQuery query = SqlAnalyzer.bind(statement, sql, dialect, catalog);
      Lineage lineage = new Tracer(query, new Definitions(query)).lineage();
      boolean unread =
          query.gaps().stream().anyMatch(gap -> gap.code() == Code.UNRENDERED_PART)
              && (lineage.opaqueColumns()
                  || lineage.outputs().stream().anyMatch(Lineage.Output::opaque));
      lineage
          .reads()
          .forEach(
              read ->
                  add(
                      touch,
                      read.table(),
                      unread ? Address.ANY_COLUMN : "",
                      EdgeKind.READS,
                      line.applyAsInt(read.span()),
                      Strength.DECLARED));
      lineage
          .openStars()
          .forEach(
              star ->
                  add(
                      touch,
                      star.table(),
                      Address.ANY_COLUMN,
                      EdgeKind.READS,
                      line.applyAsInt(star.span()),
                      Strength.DECLARED));
      Stream.concat(
              lineage.mentions().stream(),
              statement instanceof Statement.Change
                  ? Stream.empty()
                  : lineage.outputs().stream().flatMap(output -> output.uses().stream()))
          .forEach(
              use ->
                  add(
                      touch,
                      use.table(),
                      use.column(),
                      EdgeKind.READS,
                      line.applyAsInt(use.span()),
                      use.guessed() ? Strength.ASSUMED : Strength.DECLARED));
    } catch (SqlException e) {
      if (target.isEmpty()) {
        unparsed(touch);
      }
    }
  }
}
