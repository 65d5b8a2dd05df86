package grainline.graph.store;

import grainline.core.Diagnostic;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A graph in a file. A refresh is one transaction in a write-ahead log, so a reader never waits for
 * it and never sees half of it, and a refresh that is killed leaves the graph as it was.
 */
public final class GraphStore {
  private final Path file;

  /** How many fragments a refresh wrote and removed. */
  public record Change(int written, int removed) {}

  public GraphStore(Path file) {
    this.file = file;
  }

  /** The graph as last committed, or nothing if there is none that this release can read. */
  public Optional<Graph> read() {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Database database = Database.open(file);
    try {
      database.run("PRAGMA cache_size = -4000");
      database.run("BEGIN");
      if (Schema.isCurrent(database)) {
        return Optional.of(new Graph(database));
      }
    } catch (StoreException e) {
      if (!e.isDamage()) {
        database.close();
        throw e;
      }
    }
    database.close();
    return Optional.empty();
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
    Database.delete(file);
  }

  private Change write(
      List<Fragment.Deferred> fragments,
      List<Diagnostic> problems,
      Map<String, byte[]> meta,
      boolean rebuild) {
    try (Database database = Database.open(file)) {
      database.run("PRAGMA journal_mode = WAL");
      database.run("PRAGMA synchronous = NORMAL");
      database.run("PRAGMA cache_size = -32000");
      database.run("BEGIN IMMEDIATE");
      if (rebuild
          || !Schema.isCurrent(database)
          || NodeKey.isLate(database.number("SELECT max(key) FROM nodes"))) {
        Schema.create(database);
      }
      GraphWriter writer = new GraphWriter(database);
      Change change = writer.replaceFragments(fragments);
      writer.replaceProblems(problems);
      writer.replaceMeta(meta);
      Schema.index(database);
      database.run("COMMIT");
      return change;
    }
  }
}
