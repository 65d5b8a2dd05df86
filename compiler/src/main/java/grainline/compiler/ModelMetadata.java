package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.Script;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Placeholder;
import grainline.sql.text.TableName;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a revision as a whole needs of one compiled definition. It is far smaller than the SQL and
 * its analysis, which a refresh therefore need not load for what did not change.
 *
 * @param problems everything that taints it
 * @param renderingProblems these may also concern no single node
 * @param edges what the rendering depends on, such as macros
 * @param scripts the statements that its template runs
 * @param tables the ids of all that its SQL looked up
 * @param readsUnknownName whether a part of a table's name could not be rendered
 * @param columns how many columns its table has
 * @param keyed whether its table has a key
 * @param content a hash that changes whenever its SQL, the lines of that or its analysis do
 */
public record ModelMetadata(
    Understanding understanding,
    List<Diagnostic> problems,
    List<Diagnostic> renderingProblems,
    List<Edge> edges,
    List<Script> scripts,
    List<ModelMetadata.Read> reads,
    List<String> tables,
    boolean readsUnknownName,
    int columns,
    boolean keyed,
    List<KeyNote> keyNotes,
    String content) {

  /** The first place where the SQL reads a table, and the name by which it does. */
  public record Read(String table, TableName name, Location location) {}

  static ModelMetadata of(
      Definition definition,
      Compiled.Detail detail,
      Understanding understanding,
      List<Diagnostic> problems) {
    Map<String, Read> reads = new LinkedHashMap<>();
    Set<String> tables = new LinkedHashSet<>();
    boolean unknownName = false;
    for (AnalyzedQuery query : detail.queries()) {
      Map<String, TableName> names = query.tableNames();
      tables.addAll(names.keySet());
      for (TableName name : names.values()) {
        unknownName |= name.table().contains(Placeholder.UNKNOWN);
      }
      for (Lineage.Read read : query.reads()) {
        TableName name = names.get(read.table());
        if (name != null && !name.table().contains(Placeholder.UNKNOWN)) {
          reads.putIfAbsent(
              read.table(),
              new Read(read.table(), name, query.query().locate(read.span().start())));
        }
      }
    }
    boolean keyed = false;
    for (Constraint constraint : detail.table().constraints()) {
      keyed |= constraint instanceof Constraint.Unique;
    }
    return new ModelMetadata(
        understanding,
        problems,
        detail.rendering().gaps(),
        Stream.concat(detail.rendering().edges().stream(), tested(definition, detail)).toList(),
        detail.rendering().scripts(),
        List.copyOf(reads.values()),
        List.copyOf(tables),
        unknownName,
        detail.table().columns().size(),
        keyed,
        understanding == Understanding.ANALYZED ? KeyNote.of(definition, detail) : List.of(),
        understanding == Understanding.LISTED ? "" : content(detail));
  }

  /** The edges from the columns that a singular test names. */
  private static Stream<Edge> tested(Definition definition, Compiled.Detail detail) {
    Map<String, Edge> edges = new LinkedHashMap<>();
    for (AnalyzedQuery query :
        definition.node().type() == NodeType.TEST ? detail.queries() : List.<AnalyzedQuery>of()) {
      for (ColumnUse use :
          query.analysis().map(analysis -> analysis.lineage().mentions()).orElse(List.of())) {
        String column = Contribution.columnId(use.table(), use.column());
        Evidence evidence =
            new Evidence(
                query.query().locate(use.span().start()),
                use.guessed() ? Strength.ASSUMED : Strength.PROVED);
        edges.putIfAbsent(column, new Edge(column, definition.id(), EdgeKind.TESTS, evidence));
      }
    }
    return edges.values().stream();
  }

  private static String content(Compiled.Detail detail) {
    List<Rendering.Query> rendered = detail.rendering().queries();
    return Codec.hash(
        detail.rendering().addedColumns(),
        detail.rendering().scripts(),
        detail.rendering().unknownInputs(),
        detail.queries().stream().map(AnalyzedQuery::determinants).toList(),
        rendered.subList(detail.queries().size(), rendered.size()));
  }
}
