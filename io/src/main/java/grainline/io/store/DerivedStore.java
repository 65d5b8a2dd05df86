package grainline.io.store;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A SQLite file that can be built again from the workspace. A refresh is one transaction in a
 * write-ahead log, so a reader never waits for it or sees half of it, and a refresh that is killed
 * leaves the file as it was.
 *
 * @param format a file of any other format counts as absent, and a refresh replaces its tables
 * @param create replaces whatever the file holds with empty tables
 */
public record DerivedStore(Path file, int format, Consumer<Database> create) {
  /** The format of a file that only one build of Grainline may read. */
  public static int formatOf(String build) {
    return (build.hashCode() & Integer.MAX_VALUE) | 1;
  }

  /** The file as last committed, in a read transaction, or nothing if it has another format. */
  public Optional<Database> read(Function<Path, Database> open) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Database database = open.apply(file);
    boolean current = false;
    try {
      database.run("PRAGMA cache_size = -4000");
      database.run("BEGIN");
      current = isCurrent(database);
      return current ? Optional.of(database) : Optional.empty();
    } finally {
      if (!current) {
        database.close();
      }
    }
  }

  /** The state of the file that a pool holds on to. */
  public Optional<Database> heldIn(ConnectionPool pool) {
    return pool.held(file).filter(this::isCurrent);
  }

  /** Runs one refresh, after any that another process has begun. */
  public <T> T write(Function<Database, T> work) {
    try (Database database = Database.open(file)) {
      for (String pragma :
          List.of(
              "busy_timeout = 1800000",
              "journal_mode = WAL",
              "synchronous = NORMAL",
              "cache_size = -32000")) {
        database.run("PRAGMA " + pragma);
      }
      database.run("BEGIN IMMEDIATE");
      if (!isCurrent(database)) {
        create.accept(database);
        database.run("PRAGMA user_version = " + format);
      }
      T result = work.apply(database);
      database.run("COMMIT");
      return result;
    }
  }

  public void delete() {
    Database.delete(file);
  }

  private boolean isCurrent(Database database) {
    return database.number("PRAGMA user_version") == format;
  }
}
