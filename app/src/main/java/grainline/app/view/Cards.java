package grainline.app.view;

import grainline.compiler.Understanding;
import grainline.core.Cuts;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.json.Json;
import grainline.sql.Analysis;
import grainline.sql.grain.JoinFact;
import grainline.tools.describe.Grain;
import grainline.tools.describe.TableMeanings;
import grainline.tools.sql.ModelFindings;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Item;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What an index knows of the boxes and wires of a drawing. */
final class Cards implements Sketch.Captions {
  private final ModelFindings findings;
  private final Index index;
  private final TableMeanings meanings;
  private final Map<String, List<StoredQuery>> queries = new HashMap<>();

  /** What takes a look at the models upstream, and so is worked out once for each revision. */
  private record Facts(
      @Nullable String grain,
      @Nullable String strength,
      List<Drawing.Finding> findings,
      Cuts cuts) {}

  private record Known(Map<String, Facts> facts) {}

  Cards(Path workspace, Index index, TableMeanings meanings) {
    findings = new ModelFindings(workspace, index);
    this.index = index;
    this.meanings = meanings;
  }

  /** A model that is written in Python, or whose template fails, has no query at all. */
  static Drawing.@Nullable Gap gap(Index index, Node node) {
    Understanding understanding = index.outline(node.id()).map(Outline::understanding).orElse(null);
    boolean whole =
        understanding == Understanding.FAILED
            || (node.type() == NodeType.MODEL
                && understanding != Understanding.ANALYZED
                && !node.isUndefined()
                && index.queries(node.id()).isEmpty());
    return whole || understanding == Understanding.PARTIAL ? gap(index, node, whole) : null;
  }

  static Drawing.Gap gap(Index index, Node node, boolean whole) {
    DiagnosticView reason = DiagnosticView.reason(node, index.graph());
    return new Drawing.Gap(whole, reason.code(), reason.message(), reason.file(), reason.line());
  }

  @Override
  public Drawing.Card card(Item item, int further) {
    Outline outline = index.outline(item.id()).orElse(null);
    if (outline == null) {
      return Drawing.Card.plain(item.name(), item.type(), further, List.of());
    }
    Node node = index.names().node(item.id());
    Map<String, Facts> known =
        index.ofFiles("cards", Known.class, () -> new Known(new ConcurrentHashMap<>())).facts();
    Facts facts = known.computeIfAbsent(item.id(), id -> facts(node, outline));
    facts.cuts().repeat();
    return new Drawing.Card(
        item.name(),
        item.type(),
        facts.grain(),
        facts.strength(),
        true,
        gap(index, node),
        facts.findings(),
        further,
        List.of());
  }

  private Facts facts(Node node, Outline outline) {
    Cuts cuts = new Cuts();
    Grain grain = cuts.during(() -> meanings.keys(outline));
    return new Facts(
        grain.sentence(),
        grain.isProved() ? Json.label(grain.keys().getFirst().strength()) : null,
        cuts.during(() -> findings.of(node)).stream()
            .map(
                each ->
                    new Drawing.Finding(
                        each.code(), each.severity(), each.message(), each.file(), each.line()))
            .toList(),
        cuts);
  }

  /** The joins whose right side is this table, by the columns that they equate or by its name. */
  @Override
  public List<Drawing.Join> joins(Item table, Item reader) {
    List<StoredQuery> stored =
        reader.type().isRelation()
            ? queries.computeIfAbsent(reader.id(), index::queries)
            : List.of();
    Analysis analysis = stored.isEmpty() ? null : stored.getFirst().analysis();
    List<JoinFact> facts = analysis == null ? List.of() : analysis.joins();
    return facts.stream()
        .filter(
            join ->
                join.on().stream().anyMatch(pair -> pair.rightTable().equals(table.id()))
                    || (join.on().isEmpty() && join.label().equalsIgnoreCase(table.name())))
        .map(
            join ->
                new Drawing.Join(
                    join.kind(),
                    join.label(),
                    join.cardinality(),
                    join.cardinality().endsWith("-to-many"),
                    join.left().why(),
                    stored.getFirst().query().locate(join.span().start()).line()))
        .distinct()
        .toList();
  }
}
