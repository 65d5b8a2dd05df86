package grainline.workspace.index;

import grainline.compiler.intent.Models;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The models of a stored revision. */
public record IndexedModels(Index index) implements Models {
  @Override
  public Optional<Model> model(String id) {
    return index
        .outline(id)
        .map(
            outline ->
                new Model(
                    id,
                    index.graph().node(id).orElseThrow().name(),
                    index.graph().node(id).orElseThrow().description(),
                    outline.constraints(),
                    index.queries(id).stream()
                        .flatMap(
                            stored ->
                                Stream.ofNullable(stored.analysis())
                                    .map(analysis -> new Query(stored.query(), analysis)))
                        .toList()));
  }

  @Override
  public List<String> readers(String id) {
    return index.graph().edgesFrom(id).stream()
        .filter(edge -> edge.kind() == EdgeKind.READS)
        .map(Edge::to)
        .distinct()
        .toList();
  }
}
