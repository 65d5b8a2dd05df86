package grainline.graph.store;

import grainline.core.Diagnostic;
import grainline.io.store.Database;
import grainline.io.store.DerivedStore;
import grainline.io.store.StoreException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A graph in a file. A damaged one is built again. */
public final class GraphStore {
  private final DerivedStore store;

  /** How many fragments a refresh wrote and removed. */
  public record Change(int written, int removed) {}

  public GraphStore(Path file) {
    store = new DerivedStore(file, Schema.FORMAT, Schema::create);
  }

  /** The graph as last committed, or nothing if there is none that this release can read. */
  public Optional<Graph> read() {
    try {
      return store.read(Database::open).map(Graph::new);
    } catch (StoreException e) {
      if (!e.isDamage()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * Makes the store hold exactly these fragments and problems, writing only what differs.
   *
   * @param meta values that describe the graph as a whole
   * @param rebuild whether to write everything, whatever is held already
   */
  public Change refresh(
      List<Fragment.Deferred> fragments,
      List<Diagnostic> problems,
      Map<String, byte[]> meta,
      boolean rebuild) {
    try {
      return write(fragments, problems, meta, rebuild);
    } catch (StoreException e) {
      if (!e.isDamage()) {
        throw e;
      }
      delete();
      return write(fragments, problems, meta, rebuild);
    }
  }

  public void delete() {
    store.delete();
  }

  private Change write(
      List<Fragment.Deferred> fragments,
      List<Diagnostic> problems,
      Map<String, byte[]> meta,
      boolean rebuild) {
    return store.write(
        database -> {
          if (rebuild || NodeKey.isLate(database.number("SELECT max(key) FROM nodes"))) {
            Schema.create(database);
          }
          GraphWriter writer = new GraphWriter(database);
          Change change = writer.replaceFragments(fragments);
          writer.replaceProblems(problems);
          writer.replaceMeta(meta);
          Schema.index(database);
          return change;
        });
  }
}
