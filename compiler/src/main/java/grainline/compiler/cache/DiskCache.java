package grainline.compiler.cache;

import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.sources.Cache;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A cache in one SQLite file of bounded size; when it is full, the oldest entries go first, but for
 * those in use. It is only ever an aid, so a file that cannot be read or written acts as an empty
 * one. Used after it is closed, it opens the file again.
 */
public final class DiskCache implements Cache, AutoCloseable {
  public static final long DEFAULT_CAPACITY = 512L << 20;
  private static final int FLUSH_BYTES = 8 << 20;

  private final Path file;
  private final long capacity;

  /** Sorted, so that entries of one kind, which are read together, lie together in the file. */
  private final Map<String, byte[]> unwritten = new TreeMap<>();

  private final List<String> used = new ArrayList<>();
  private @Nullable Database database;
  private long unwrittenBytes;
  private boolean grown;
  private boolean broken;
  private boolean reading;

  public DiskCache(Path file, long capacity) {
    this.file = file;
    this.capacity = capacity;
  }

  public Path file() {
    return file;
  }

  @Override
  public <T extends Record> Optional<T> get(String key, Class<T> type) {
    try {
      return read(Build.STAMP + key).map(bytes -> Codec.decode(bytes, type));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  @Override
  public void put(String key, Record value) {
    write(Build.STAMP + key, Codec.encode(value));
  }

  private synchronized Optional<byte[]> read(String key) {
    if (unwritten.containsKey(key) || broken || (database == null && !Files.exists(file))) {
      return Optional.ofNullable(unwritten.get(key));
    }
    try {
      if (!reading) {
        // Outside a transaction, each query takes and drops a lock on the file.
        database().run("BEGIN");
        reading = true;
      }
      Optional<byte[]> found =
          database().first("SELECT value FROM entries WHERE key = ?", row -> row.getBytes(1), key);
      if (found.isPresent()) {
        used.add(key);
      }
      return found;
    } catch (StoreException e) {
      giveUp(e);
      return Optional.empty();
    }
  }

  synchronized void write(String key, byte[] bytes) {
    unwritten.put(key, bytes);
    unwrittenBytes += bytes.length;
    grown = true;
    if (unwrittenBytes > FLUSH_BYTES) {
      flush(false);
    }
  }

  private Database database() {
    if (database == null) {
      database = Database.open(file);
      database.run("PRAGMA auto_vacuum = FULL");
      database.run("PRAGMA journal_mode = WAL");
      database.run("PRAGMA synchronous = NORMAL");
      database.run("CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB)");
      // Apart from the values, so that marking one as used does not rewrite it.
      database.run(
          "CREATE TABLE IF NOT EXISTS uses (key TEXT PRIMARY KEY, size INTEGER, at INTEGER)"
              + " WITHOUT ROWID");
    }
    return database;
  }

  private void flush(boolean last) {
    try {
      if (!broken && grown) {
        Database out = database();
        if (reading) {
          out.run("COMMIT");
          reading = false;
        }
        long now = System.currentTimeMillis();
        out.run("BEGIN IMMEDIATE");
        unwritten.forEach(
            (key, bytes) -> {
              out.update("INSERT OR REPLACE INTO entries VALUES (?, ?)", key, bytes);
              out.update("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", key, bytes.length, now);
            });
        if (last) {
          tidy(out, now);
          grown = false;
        }
        out.run("COMMIT");
      }
    } catch (StoreException e) {
      giveUp(e);
    }
    unwritten.clear();
    unwrittenBytes = 0;
  }

  /**
   * Evicting reads every entry's record, so it waits until it must, and then makes room to spare.
   */
  private void tidy(Database out, long now) {
    long size = out.number("PRAGMA page_count") * out.number("PRAGMA page_size");
    String foreign = "SELECT EXISTS (SELECT 1 FROM uses WHERE key < ?1 OR key > ?1 || '~')";
    if (size > capacity || out.number(foreign, Build.STAMP) > 0) {
      used.forEach(key -> out.update("UPDATE uses SET at = ? WHERE key = ?", now, key));
      evict(out);
    }
  }

  private void evict(Database out) {
    for (String key :
        out.list(
            "SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY at DESC, key) AS kept FROM uses)"
                + " WHERE kept > ? OR instr(key, ?) <> 1",
            row -> row.getString(1),
            capacity / 4 * 3,
            Build.STAMP)) {
      out.update("DELETE FROM entries WHERE key = ?", key);
      out.update("DELETE FROM uses WHERE key = ?", key);
    }
  }

  private void giveUp(StoreException cause) {
    broken = true;
    disconnect();
    if (cause.isDamage()) {
      Database.delete(file);
    }
  }

  private void disconnect() {
    if (database != null) {
      database.close();
      database = null;
      reading = false;
    }
  }

  /** Writes what was put so far. */
  public synchronized void save() {
    flush(true);
  }

  @Override
  public synchronized void close() {
    flush(true);
    used.clear();
    broken = false;
    disconnect();
  }
}
