package grainline.workspace.meaning;

import grainline.core.Location;
import grainline.core.Span;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Star;
import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.grain.JoinFact;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.index.StoredQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The plans of an index's relations, each bound once, when it is first asked for. */
public final class ModelPlans {
  /** The plan of one query of a relation. Its full build has {@code position} 0. */
  record Model(
      Node node, int position, StoredQuery stored, BoundQuery query, Definitions definitions) {
    Location locate(Span span) {
      return span.equals(Span.NONE) ? node.location() : stored.query().locate(span.start());
    }

    /** The tables from which a star may pass on a column that the query does not name. */
    List<String> starred(String column) {
      Analysis analysis = stored.analysis();
      return analysis == null
          ? List.of()
          : analysis.lineage().openStars().stream()
              .filter(star -> !star.except().contains(column))
              .map(Lineage.OpenStar::table)
              .distinct()
              .toList();
    }

    List<JoinFact> joins() {
      Analysis analysis = stored.analysis();
      return analysis == null ? List.of() : analysis.joins();
    }

    /** The joins that are proved to find one row at most. */
    Set<Span> lookUps() {
      return joins().stream()
          .filter(JoinFact::isLookUp)
          .map(JoinFact::span)
          .collect(Collectors.toSet());
    }
  }

  private final Index index;
  private final Map<String, Optional<Model>> models = new HashMap<>();

  public ModelPlans(Index index) {
    this.index = index;
  }

  public Index index() {
    return index;
  }

  /** Nothing for a relation that has no SQL, or none that could be parsed. */
  Optional<Model> of(String id) {
    return models.computeIfAbsent(id, key -> bind(id, 0, 1).stream().findFirst());
  }

  /** An incremental model's other body, or the later statements that write a table. */
  List<Model> later(String id) {
    return bind(id, 1, Integer.MAX_VALUE);
  }

  private List<Model> bind(String id, int first, int end) {
    Outline outline = index.outline(id).orElse(null);
    if (outline == null) {
      return List.of();
    }
    List<StoredQuery> queries = index.queries(id);
    List<Model> bound = new ArrayList<>();
    for (int i = first; i < Math.min(end, queries.size()); i++) {
      StoredQuery stored = queries.get(i);
      if (stored.analysis() != null) {
        BoundQuery query =
            SqlAnalyzer.bind(stored.query().sql(), outline.dialect(), index.catalog(outline));
        bound.add(new Model(index.names().node(id), i, stored, query, new Definitions(query)));
      }
    }
    return List.copyOf(bound);
  }

  /** The table that a source stands for, if another project of the workspace builds it. */
  Optional<String> original(String id) {
    List<Star> stars = index.graph().starsInto(id);
    return stars.size() == 1
            && index.graph().node(id).filter(node -> node.type() == NodeType.SOURCE).isPresent()
        ? Optional.of(stars.getFirst().from())
        : Optional.empty();
  }
}
