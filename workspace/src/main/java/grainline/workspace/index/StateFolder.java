package grainline.workspace.index;

import grainline.compiler.config.Remembered;
import grainline.core.Digest;
import grainline.graph.store.GraphStore;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The folder in which a workspace's index, caches and options lie. */
record StateFolder(Path root) {
  private static final int PAST_GRAPHS = 4;

  Path path() {
    Path own = root.resolve(".grainline");
    return Files.isWritable(Files.exists(own) ? own : root)
        ? own
        : Database.userCache().resolve("workspaces").resolve(Digest.of(root.toString()));
  }

  GraphStore graph() {
    return new GraphStore(path().resolve("graph.db"));
  }

  Path cacheFile() {
    return create().resolve("cache").resolve("summaries.db");
  }

  void discardGraphs() {
    graph().delete();
    dropPast("", 0);
  }

  /** The state folder, made if it is missing. */
  Path create() {
    Path folder = path();
    try {
      if (!Files.isDirectory(folder.resolve("cache"))) {
        Files.createDirectories(folder.resolve("cache"));
      }
      if (!Files.exists(folder.resolve(".gitignore"))) {
        Files.writeString(folder.resolve(".gitignore"), "*\n");
      }
      return folder;
    } catch (IOException e) {
      throw new StoreException("Cannot write to " + folder, e);
    }
  }

  Remembered options() {
    try {
      return Remembered.read(path().resolve("options.properties"));
    } catch (IOException e) {
      throw new StoreException("Cannot read the remembered options", e);
    }
  }

  void remember(Remembered options) {
    try {
      options.write(create().resolve("options.properties"));
    } catch (IOException e) {
      throw new StoreException("Cannot remember the options", e);
    }
  }

  /** Folds each store's write-ahead log into its file, as far as open readers allow. */
  void checkpoint() {
    for (String name : List.of("graph.db", "documents.db", "code.db")) {
      Path file = path().resolve(name);
      if (Files.exists(file)) {
        try (Database database = Database.open(file)) {
          database.run("PRAGMA wal_checkpoint(PASSIVE)");
        }
      }
    }
  }

  Path pastFile(String name) {
    dropPast(name, PAST_GRAPHS - 1);
    return path().resolve("cache").resolve("at-" + name + ".db");
  }

  /** Deletes the graphs of past revisions, but for the named one and the newest few others. */
  private void dropPast(String name, int kept) {
    Path file = create().resolve("cache").resolve("at-" + name + ".db");
    try (Stream<Path> all = Files.list(file.getParent())) {
      all.filter(
              other -> !other.equals(file) && other.getFileName().toString().matches("at-.*\\.db"))
          .sorted(Comparator.comparingLong(other -> -other.toFile().lastModified()))
          .skip(kept)
          .toList()
          .forEach(Database::delete);
    } catch (IOException e) {
      throw new StoreException("Cannot list " + file.getParent(), e);
    }
  }
}
