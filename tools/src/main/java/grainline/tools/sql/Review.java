package grainline.tools.sql;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.Workers;
import grainline.compiler.intent.Judge;
import grainline.compiler.intent.Models;
import grainline.compiler.semantic.sql.ViewQueries;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.text.TextDecoder;
import grainline.sources.Rendering;
import grainline.sources.dbt.project.Registry;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.grain.JoinFact;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import grainline.sql.text.TableName;
import grainline.workspace.index.Index;
import grainline.workspace.index.IndexedModels;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.lookup.UpstreamClosure;
import grainline.workspace.sql.Statements;
import grainline.workspace.witness.InputTables;
import grainline.workspace.witness.UnitTestWriter;
import grainline.workspace.witness.Witnesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what is found in the statements that one request checks. */
final class Review {
  private static final String LISTED = "Run `index --warehouse`, or list its columns.";

  final List<Diagnostic> findings = new ArrayList<>();
  final List<DiagnosticView> unknown = new ArrayList<>();
  final List<SqlTool.Join> joins = new ArrayList<>();
  final Set<String> files = new HashSet<>();

  /** The ids of the models with findings. A package that two projects use gives a file two. */
  final Map<String, Set<String>> nodesByFile = new HashMap<>();

  final Set<Address> used = new LinkedHashSet<>();
  Reading reading = Reading.NONE;
  int checked;
  private final Path workspace;
  private final @Nullable Index index;
  private final Judge judge;
  private final @Nullable Witnesses witnesses;

  /** With {@code witnesses}, findings get the rows that show them. */
  Review(Path workspace, @Nullable Index index, @Nullable Witnesses witnesses) {
    this.witnesses = witnesses;
    this.workspace = workspace;
    this.index = index;
    judge = new Judge(index == null ? Models.NONE : new IndexedModels(index));
  }

  static String read(Path file) {
    try {
      return TextDecoder.read(file);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read "
              + file
              + (e instanceof NoSuchFileException
                  ? ": there is no such file."
                  : ": " + e.getMessage()));
    }
  }

  /** A relation of the index. With {@code whole}, its columns, keys and joins are kept too. */
  void stored(Node node, boolean whole) {
    Index stored = Objects.requireNonNull(index);
    List<StoredQuery> queries = stored.queries(node.id());
    List<DiagnosticView> doubts = DiagnosticView.about(node.id(), stored.graph());
    used.addAll(whole ? List.of(UpstreamClosure.whole(node)) : List.of());
    checked += queries.isEmpty() && doubts.isEmpty() ? 0 : 1;
    Models.Model model =
        new Models.Model(
            node.id(),
            node.name(),
            node.description(),
            stored.outline(node.id()).map(Outline::constraints).orElse(List.of()),
            queries.stream()
                .flatMap(
                    query ->
                        Stream.ofNullable(query.analysis())
                            .map(analysis -> new Models.Query(query.query(), analysis)))
                .toList());
    // Nothing is built from a dbt analysis, so in a whole project only its errors stand out.
    boolean scratch =
        !whole
            && node.type() == NodeType.QUERY
            && stored
                .outline(node.id())
                .filter(outline -> !outline.relation().project().isEmpty())
                .isPresent();
    for (StoredQuery query : queries.reversed()) {
      Analysis analysis = query.analysis();
      files.add(query.query().file());
      List<Diagnostic> found = analysis == null ? List.of() : judge.findings(model, analysis);
      if (scratch) {
        found =
            found.stream()
                .map(
                    each ->
                        each.severity() == Severity.WARNING
                            ? each.as(Severity.NOTE, each.change())
                            : each)
                .toList();
      }
      if (analysis != null && (whole || !found.isEmpty())) {
        Path file = workspace.resolve(query.query().file());
        add(
            analysis,
            witnessed(
                found, whole, () -> bind(node.id(), query).orElseThrow(), stored::table, node),
            query.query(),
            Files.isRegularFile(file) && !stored.isWithheld(node) ? read(file) : "",
            node.name(),
            whole);
        nodesByFile.computeIfAbsent(query.query().file(), key -> new HashSet<>()).add(node.id());
      }
    }
    reading = whole && !queries.isEmpty() ? reading.builtAs(stored.table(node.id())) : reading;
    doubts.stream()
        .filter(
            doubt ->
                findings.stream()
                    .noneMatch(
                        finding ->
                            finding.file().equals(doubt.file())
                                && doubt.message().contains(finding.message())))
        .forEach(unknown::add);
  }

  /** Text with Jinja, compiled as a model. {@code file} is what to call it. */
  void draft(Compiled draft, String text, String file) {
    checked++;
    List<Diagnostic> problems = draft.problems();
    if (draft.understanding() == Understanding.FAILED) {
      Diagnostic first = problems.getFirst();
      throw new UsageException(
          file + ":" + first.location().line() + ": " + first.message() + "\n" + first.help());
    }
    Function<String, Table> tables = Objects.requireNonNull(index)::table;
    for (AnalyzedQuery analyzed : draft.queries().reversed()) {
      Rendering.Query query =
          new Rendering.Query(analyzed.query().sql(), file, analyzed.query().map());
      analyzed
          .analysis()
          .ifPresent(
              analysis ->
                  add(
                      analysis,
                      witnessed(
                          judge.findings(Models.Model.of(draft), analysis),
                          true,
                          () ->
                              SqlAnalyzer.bind(
                                  query.sql(),
                                  draft.definition().dialect(),
                                  analyzed.catalog(tables)),
                          tables,
                          null),
                      query,
                      text,
                      null,
                      true));
    }
    reading = reading.builtAs(draft.table());
    for (Diagnostic problem : problems) {
      if (problem.code() == Code.MISSING_REF && !problem.help().equals(Registry.MAYBE_IN_PACKAGE)) {
        findings.add(
            Diagnostic.at(
                new Location(file, problem.line()),
                Code.BROKEN_REFERENCE,
                problem.code(),
                Severity.ERROR,
                problem.message(),
                problem.help()));
      }
      if (findings.stream().noneMatch(finding -> problem.message().contains(finding.message()))) {
        unknown.add(
            new DiagnosticView(
                null,
                null,
                problem.code(),
                file,
                problem.location().line(),
                problem.message(),
                problem.help()));
      }
    }
  }

  /** Plain SQL. */
  void script(String sql, String file, Dialect dialect, Catalog catalog) {
    Rendering.Query query =
        index != null && ViewQueries.mayQuery(sql)
            ? new ViewQueries(index.layer(), index.graph().nodes(NodeType.SEMANTIC_MODEL))
                .expand(Statements.text(sql, file))
            : Statements.text(sql, file);
    List<Statements.Analyzed> analyses;
    try {
      analyses = Workers.call(() -> Statements.script(query.sql(), dialect, catalog));
    } catch (SqlException e) {
      throw new UsageException(
          query.locate(e.span().start())
              + ": "
              + e.reason()
              + "\nIt was read as "
              + dialect.label()
              + "; --dialect names another.");
    }
    if (analyses.isEmpty()) {
      throw new UsageException(file + " has no statement that reads rows.");
    }
    for (Statements.Analyzed each : analyses) {
      Analysis analysis = each.analysis();
      checked++;
      add(
          analysis,
          witnessed(
              judge.findings(Models.Model.UNNAMED, analysis),
              true,
              each::query,
              index == null ? Statements.byId(catalog) : index::table,
              null),
          query,
          sql,
          null,
          true);
      unknown.addAll(Statements.doubts(analysis, query));
      analysis.lineage().reads().forEach(read -> strange(read, query, catalog));
    }
  }

  /** In a whole project, notes get none. */
  private List<Diagnostic> witnessed(
      List<Diagnostic> found,
      boolean notes,
      Supplier<BoundQuery> query,
      Function<String, Table> tables,
      @Nullable Node model) {
    Witnesses finder = witnesses;
    return finder == null
        ? found
        : Workers.call(
            () ->
                found.stream()
                    .map(
                        finding ->
                            notes || finding.reaches(Severity.WARNING)
                                ? finder.of(
                                    finding,
                                    query.get(),
                                    index == null
                                        ? InputTables.of(tables)
                                        : InputTables.of(tables, index),
                                    this::firstQuery,
                                    model == null ? null : unitTests(model))
                                : finding)
                    .toList());
  }

  private UnitTestWriter unitTests(Node model) {
    Index stored = Objects.requireNonNull(index);
    return new UnitTestWriter(
        model,
        stored.outline(model.id()).stream()
            .flatMap(outline -> outline.dependencies().stream())
            .distinct()
            .flatMap(id -> stored.graph().node(id).stream())
            .toList());
  }

  private Optional<BoundQuery> firstQuery(String id) {
    return index == null
        ? Optional.empty()
        : index.queries(id).stream().findFirst().flatMap(query -> bind(id, query));
  }

  private Optional<BoundQuery> bind(String id, StoredQuery query) {
    Index stored = Objects.requireNonNull(index);
    return stored
        .outline(id)
        .filter(outline -> query.analysis() != null)
        .map(
            outline ->
                SqlAnalyzer.bind(query.query().sql(), outline.dialect(), stored.catalog(outline)));
  }

  /** Nothing can be checked against a table that nothing defines. */
  private void strange(Lineage.Read read, Rendering.Query query, Catalog catalog) {
    String name = read.table().substring(read.table().indexOf(':') + 1);
    boolean known =
        index == null
            ? !catalog.find(TableName.of(name.split("\\.", -1))).equals(Table.unknown(read.table()))
            : !read.table().contains(":")
                || index.graph().node(read.table()).filter(node -> !node.isUndefined()).isPresent();
    if (!known) {
      List<String> near =
          index == null
              ? List.of()
              : Lookup.suggest(index, name.substring(name.lastIndexOf('.') + 1));
      Location at = query.locate(read.span().start());
      unknown.add(
          new DiagnosticView(
              null,
              null,
              Code.UNKNOWN_TABLE,
              at.file(),
              at.line(),
              "nothing is known of the table "
                  + name
                  + (near.isEmpty()
                      ? ""
                      : "; did you mean " + String.join(" or ", Phrases.first(near, 3)) + "?"),
              LISTED));
    }
  }

  private void add(
      Analysis analysis,
      List<Diagnostic> found,
      Rendering.Query query,
      String text,
      @Nullable String name,
      boolean whole) {
    for (Diagnostic finding : Statements.findings(found, query, text.lines().toList(), name)) {
      // An incremental model's two bodies share most of their lines.
      if (findings.stream()
          .noneMatch(
              known -> known.saysSameAs(finding) && known.location().equals(finding.location()))) {
        findings.add(finding);
      }
    }
    if (whole) {
      reading = Reading.of(analysis, this::tableName);
      used.addAll(UpstreamClosure.uses(analysis.lineage()));
      joins.clear();
      for (JoinFact join : analysis.joins()) {
        joins.add(
            new SqlTool.Join(
                query.locate(join.span().start()).line(),
                join.kind(),
                join.label(),
                join.cardinality(),
                join.left().mayBeDropped(),
                join.left().why()));
      }
      joins.sort(Comparator.comparingInt(SqlTool.Join::line));
    }
  }

  private String tableName(String id) {
    return index == null
        ? id
        : index.graph().node(id).map(Node::name).orElse(id.substring(id.indexOf(':') + 1));
  }
}
