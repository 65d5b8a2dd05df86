package grainline.tools.search;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.documents.store.Place;
import grainline.documents.store.Prose;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.graph.store.Words;
import grainline.workspace.Context;
import grainline.workspace.embed.Embeddings;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.search.Search;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Adds to a search what is near its words in meaning. */
final class NearHits {
  private static final int MAX = 30;
  private static final int LENGTH = 600;

  /** A BI tool has thousands of each, and their names say little. */
  private static final Set<NodeType> LEFT_OUT =
      Set.of(NodeType.TEST, NodeType.FIELD, NodeType.JOIN);

  private NearHits() {}

  static Search.Result fuse(
      Search.Result found,
      String query,
      Predicate<Graph.Match> wanted,
      DocumentSession session,
      Context context) {
    Embeddings embeddings =
        Embeddings.of(context)
            .orElseThrow(
                () ->
                    new UsageException(
                        "Searching by meaning needs embeddings. Run: grainline add embeddings"));
    List<String> ids = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    Graph graph = session.index().graph();
    for (Node node :
        Stream.concat(
                graph.wholeNodes().stream(),
                graph.described().stream().filter(node -> node.type() == NodeType.COLUMN))
            .toList()) {
      if (!LEFT_OUT.contains(node.type())
          && !node.isField()
          && !node.isInstalled()
          && wanted.test(
              new Graph.Match(
                  0, node.id(), node.type(), node.name(), node.location().file(), false, true))) {
        Address address = Address.of(node.id());
        ids.add(node.id());
        texts.add(
            String.join(" ", Words.of(address.isColumn() ? address.column() : node.name()))
                + ". "
                + Phrases.brief(node.description(), LENGTH));
      }
    }
    Map<String, Place> places = new HashMap<>();
    session
        .library()
        .read(
            0,
            (place, body) -> {
              if (place.document() != 0
                  && !body.isBlank()
                  && wanted.test(
                      new Graph.Match(
                          0, place.uri(), place.type(), place.name(), place.file(), false, true))) {
                ids.add(place.uri());
                texts.add(place.name() + ". " + Phrases.brief(Prose.of(body), LENGTH));
                places.put(place.uri(), place);
              }
            });
    places.putAll(found.places());
    // A column that is copied from model to model has the same text in each.
    Set<String> seen = new HashSet<>();
    List<String> near =
        embeddings.nearest(query, texts).stream()
            .filter(i -> seen.add(texts.get(i)))
            .limit(MAX)
            .map(ids::get)
            .toList();
    List<String> fused = Embeddings.fuse(near, found.ids());
    return new Search.Result(
        fused,
        fused.size(),
        found.corrections(),
        found.allWords() || !near.isEmpty(),
        places,
        found.standings());
  }
}
