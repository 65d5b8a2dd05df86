package grainline.io.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection to each file between one thread's questions, since opening one and preparing
 * its statements costs more than most questions do.
 */
public final class ConnectionPool implements AutoCloseable {
  private final Map<Path, Idle> idle = new HashMap<>();
  private final Map<Path, Database> held = new HashMap<>();
  private boolean closed;

  /** {@code identity} tells the file from a later one of the same name. */
  private record Idle(Database database, Object identity) {}

  /** A connection in no transaction. Closing it gives it back. */
  public Database open(Path file) {
    Object identity = identity(file);
    Idle kept = idle.remove(file);
    if (kept != null && !kept.identity().equals(identity)) {
      kept.database().close();
      kept = null;
    }
    Database database = kept == null ? Database.open(file) : kept.database();
    if (identity != null) {
      database.lend(() -> !closed && idle.putIfAbsent(file, new Idle(database, identity)) == null);
    }
    return database;
  }

  /** Holds on to what a file has now, if it exists, whatever is written to it later. */
  public void hold(Path file) {
    if (Files.exists(file) && !held.containsKey(file)) {
      Database database = Database.open(file);
      held.put(file, database.shared());
      database.run("BEGIN");
      database.number("SELECT count(*) FROM sqlite_schema");
    }
  }

  /** A file as it was when it was held. Closing the connection does nothing. */
  public Optional<Database> held(Path file) {
    return Optional.ofNullable(held.get(file));
  }

  /** Null on Windows, where an open file could not be deleted either. */
  private static @Nullable Object identity(Path file) {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    } catch (IOException e) {
      return null;
    }
  }

  @Override
  public void close() {
    closed = true;
    idle.values().forEach(kept -> kept.database().close());
    idle.clear();
    held.values().forEach(Database::disconnect);
    held.clear();
  }
}
