package grainline.graph.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphStoreTest {
  private static final Location HERE = new Location("a.sql", 1);

  @TempDir Path folder;

  private Path file() {
    return folder.resolve("a graph?.db");
  }

  private static Fragment.Deferred model(String name, String description, String... reads) {
    Node node =
        new Node(
            "model:" + name,
            NodeType.MODEL,
            name,
            HERE,
            description,
            List.of(new Owner("12:Finance", "", "meta")),
            List.of(new Node.Attribute("tags", "a:b")));
    List<Edge> edges =
        Arrays.stream(reads)
            .map(
                r ->
                    new Edge(
                        "model:" + r,
                        node.id(),
                        EdgeKind.READS,
                        new Evidence(HERE, Strength.PROVED)))
            .toList();
    return new Fragment.Deferred(
        node.id(),
        description + edges,
        () -> new Fragment(node, List.of(), List.of(), edges, List.of(), Map.of()));
  }

  private GraphStore.Change refresh(Fragment.Deferred... fragments) {
    return new GraphStore(file()).refresh(List.of(fragments), List.of(), Map.of(), false);
  }

  private Graph read() {
    return new GraphStore(file()).read().orElseThrow();
  }

  private List<String> descriptions() {
    try (Graph graph = read()) {
      return graph.wholeNodes().stream().map(Node::description).toList();
    }
  }

  @Test
  void aRefreshWritesOnlyWhatDiffers() {
    refresh(model("a", "apples"), model("b", "beans", "a"), model("c", "cherries", "b"));
    assertThat(refresh(model("a", "apricots"), model("b", "beans", "a")))
        .isEqualTo(new GraphStore.Change(1, 1));
    try (Graph graph = read()) {
      assertThat(graph.node("model:a")).contains(model("a", "apricots").fragment().get().node());
      assertThat(graph.edgesFrom("model:a")).extracting(Edge::to).containsExactly("model:b");
      assertThat(graph.edgesFrom("model:b")).isEmpty();
      assertThat(graph.keysMatching(Graph.Field.TEXT, "apple", false)).isEmpty();
      assertThat(graph.keysMatching(Graph.Field.TEXT, "apricot", false)).hasSize(1);
    }
  }

  @Test
  void aFailureAtAnyPointLeavesTheOldGraphWhole() {
    refresh(model("a", "old"), model("b", "old"), model("c", "old"));
    for (int point = 0; point < 3; point++) {
      Fragment.Deferred[] next = {model("a", "new"), model("b", "new"), model("d", "new")};
      next[point] =
          new Fragment.Deferred(
              next[point].id(),
              "x",
              () -> {
                throw new IllegalStateException("killed");
              });
      assertThatThrownBy(() -> refresh(next)).hasMessage("killed");
      assertThat(descriptions()).containsExactly("old", "old", "old");
    }
  }

  @Test
  void aReaderSeesOneStateAndIsNotBlockedByAWriter() {
    refresh(model("a", "old"), model("b", "old"));
    List<String> seenMidway = new ArrayList<>();
    Fragment.Deferred last = model("b", "new");
    try (Graph before = read()) {
      refresh(
          model("a", "new"),
          new Fragment.Deferred(
              last.id(),
              last.hash(),
              () -> {
                seenMidway.addAll(descriptions());
                return last.fragment().get();
              }));
      assertThat(before.wholeNodes()).extracting(Node::description).containsExactly("old", "old");
    }
    assertThat(seenMidway).containsExactly("old", "old");
    assertThat(descriptions()).containsExactly("new", "new");
  }

  @Test
  void anotherFormatOrADamagedFileIsBuiltAgain() throws IOException {
    refresh(model("a", "old"));
    try (Database database = Database.open(file())) {
      database.run("PRAGMA user_version = 999");
    }
    assertThat(new GraphStore(file()).read()).isEmpty();
    refresh(model("a", "old"));
    assertThat(descriptions()).containsExactly("old");
    Files.writeString(file(), "not a database".repeat(100));
    assertThat(new GraphStore(file()).read()).isEmpty();
    refresh(model("a", "new"));
    assertThat(descriptions()).containsExactly("new");
  }

  @ParameterizedTest
  @CsvSource({
    "stg_app__UserIDs, stg app user ids",
    "HTTPServer_v2, http server v2",
    "orders.totalAmount, orders total amount",
    "Año fiscal!, año fiscal"
  })
  void namesSplitIntoWords(String name, String words) {
    assertThat(String.join(" ", Words.of(name))).isEqualTo(words);
  }
}
