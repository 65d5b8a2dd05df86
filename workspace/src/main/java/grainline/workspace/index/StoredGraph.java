package grainline.workspace.index;

import grainline.compiler.cache.Build;
import grainline.compiler.cache.Codec;
import grainline.graph.store.Graph;
import grainline.graph.store.GraphStore;
import grainline.io.store.StoreException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A stored graph that this build wrote. */
record StoredGraph(Graph graph, Overview overview) implements AutoCloseable {
  static final String OVERVIEW = "overview";
  static final String BUILD = "build";
  static final String INPUTS = "inputs";

  /** The last committed index, or null if there is none that this build wrote. */
  static @Nullable StoredGraph read(GraphStore store) {
    Graph graph = store.read().orElse(null);
    if (graph == null) {
      return null;
    }
    try {
      byte[] build = graph.meta(BUILD).orElse(new byte[0]);
      if (new String(build, StandardCharsets.UTF_8).equals(Build.STAMP)) {
        Overview overview = Codec.decode(graph.meta(OVERVIEW).orElseThrow(), Overview.class);
        return new StoredGraph(graph, overview);
      }
    } catch (StoreException e) {
      if (!e.isDamage()) {
        graph.close();
        throw e;
      }
    } catch (IllegalArgumentException | NoSuchElementException e) {
      graph.close();
      store.delete();
      return null;
    }
    graph.close();
    return null;
  }

  boolean isCurrent(State state, Revisions revisions) {
    String inputs = revisions.inputs(state, overview.environment());
    return Arrays.equals(inputs.getBytes(StandardCharsets.UTF_8), graph.meta(INPUTS).orElse(null));
  }

  Index open(State state, boolean stale) {
    return new Index(graph, overview, new Index.Origin(state.files(), state.head(), false, stale));
  }

  @Override
  public void close() {
    graph.close();
  }
}
