package grainline.compiler;

import grainline.compiler.cache.Codec;
import grainline.graph.Edge;
import grainline.graph.Location;
import grainline.graph.Problem;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Gap;
import grainline.sql.text.TableName;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a revision as a whole needs of one compiled definition. It is far smaller than the SQL and
 * its analysis, which a refresh therefore need not load for what did not change.
 *
 * @param problems everything that taints it
 * @param renderingProblems these may also concern no single node
 * @param edges what the rendering depends on, such as macros
 * @param tables the ids of all that its SQL looked up
 * @param readsUnknownName whether a part of a table's name could not be rendered
 * @param columns how many columns its table has
 * @param keyed whether its table has a key
 * @param content a hash that changes whenever its SQL, the lines of that or its analysis do
 */
public record Gist(
    Understanding understanding,
    List<Problem> problems,
    List<Problem> renderingProblems,
    List<Edge> edges,
    List<Gist.Read> reads,
    List<String> tables,
    boolean readsUnknownName,
    int columns,
    boolean keyed,
    List<KeyNote> keyNotes,
    String content) {

  /** The first place where the SQL reads a table, and the name by which it does. */
  public record Read(String table, TableName name, Location location) {}

  static Gist of(
      Definition definition,
      Compiled.Detail detail,
      Understanding understanding,
      List<Problem> problems) {
    Map<String, Read> reads = new LinkedHashMap<>();
    Set<String> tables = new LinkedHashSet<>();
    boolean unknownName = false;
    for (AnalyzedQuery query : detail.queries()) {
      Map<String, TableName> names = query.tableNames();
      tables.addAll(names.keySet());
      for (TableName name : names.values()) {
        unknownName |= name.table().contains(Gap.PLACEHOLDER);
      }
      for (Lineage.Read read : query.reads()) {
        TableName name = names.get(read.table());
        if (name != null && !name.table().contains(Gap.PLACEHOLDER)) {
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
    return new Gist(
        understanding,
        problems,
        detail.rendering().problems(),
        detail.rendering().edges(),
        List.copyOf(reads.values()),
        List.copyOf(tables),
        unknownName,
        detail.table().columns().size(),
        keyed,
        understanding == Understanding.ANALYZED ? KeyNote.of(definition, detail) : List.of(),
        understanding == Understanding.LISTED ? "" : content(detail));
  }

  private static String content(Compiled.Detail detail) {
    List<Rendering.Query> rendered = detail.rendering().queries();
    return Codec.hash(
        detail.rendering().addedColumns(),
        detail.queries().stream().map(AnalyzedQuery::determinants).toList(),
        rendered.subList(detail.queries().size(), rendered.size()));
  }
}
