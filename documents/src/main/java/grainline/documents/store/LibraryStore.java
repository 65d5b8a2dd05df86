package grainline.documents.store;

import grainline.io.store.ConnectionPool;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The library in a file. A refresh is one transaction in a write-ahead log, so a reader never sees
 * half of it.
 */
public final class LibraryStore {
  private static final int PATIENCE_MILLIS = 1_800_000;
  private static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
          "CREATE TABLE files (key INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, hash TEXT,"
              + " code TEXT, message TEXT, help TEXT)",
          "CREATE TABLE places (key INTEGER PRIMARY KEY, file INTEGER, document INTEGER,"
              + " parent INTEGER, uri TEXT, type TEXT, name TEXT, line INTEGER, anchors TEXT,"
              + " attributes TEXT)",
          "CREATE TABLE bodies (place INTEGER PRIMARY KEY, body TEXT)",
          "CREATE TABLE aliases (place INTEGER, alias TEXT)",
          "CREATE TABLE links (key INTEGER PRIMARY KEY, place INTEGER, line INTEGER, style TEXT,"
              + " written TEXT, label TEXT, state TEXT, target TEXT)",
          "CREATE TABLE names (place INTEGER, text TEXT, naming TEXT, line INTEGER)",
          "CREATE TABLE mentions (place INTEGER, line INTEGER, node TEXT, text TEXT,"
              + " strength TEXT)",
          "CREATE TABLE key_values (node TEXT, value TEXT, PRIMARY KEY (node, value))",
          "CREATE TABLE value_mentions (place INTEGER, line INTEGER, node TEXT, text TEXT,"
              + " strength TEXT)",
          "CREATE VIRTUAL TABLE words USING fts5 (name, context, text, content='',"
              + " contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2')",
          "CREATE VIRTUAL TABLE comments USING fts5 (text, content='',"
              + " contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2')",
          "CREATE INDEX unread ON files (path) WHERE code <> ''",
          "CREATE INDEX places_by_file ON places (file)",
          "CREATE INDEX places_by_uri ON places (uri)",
          "CREATE INDEX documents ON places (uri) WHERE type = 'DOCUMENT'",
          "CREATE INDEX aliases_by_place ON aliases (place)",
          "CREATE INDEX links_by_place ON links (place)",
          "CREATE INDEX links_by_target ON links (target)",
          "CREATE INDEX names_by_place ON names (place)",
          "CREATE INDEX mentions_by_place ON mentions (place)",
          "CREATE INDEX mentions_by_node ON mentions (node)",
          "CREATE INDEX values_by_place ON value_mentions (place)",
          "CREATE INDEX values_by_node ON value_mentions (node)");

  private final Path file;
  private final int format;

  /** A file that another build wrote is read again from the documents. */
  public LibraryStore(Path file, String build) {
    this.file = file;
    this.format = (build.hashCode() & Integer.MAX_VALUE) | 1;
  }

  /** A library with nothing in it, and no file. */
  public static Library empty() {
    Database database = Database.inMemory();
    SCHEMA.stream().filter(sql -> !sql.startsWith("CREATE INDEX")).forEach(database::run);
    return new Library(database);
  }

  /** The library as last committed, or nothing if there is none that this build wrote. */
  public Optional<Library> read(ConnectionPool pool) {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Database database = pool.open(file);
    try {
      database.run("BEGIN");
      if (database.number("PRAGMA user_version") == format) {
        return Optional.of(new Library(database));
      }
    } catch (StoreException e) {
      database.close();
      throw e;
    }
    database.close();
    return Optional.empty();
  }

  /** Makes a pool hold on to the library as it is now. */
  public void holdIn(ConnectionPool pool) {
    pool.hold(file);
  }

  /** The library that a pool holds on to. */
  public Optional<Library> heldIn(ConnectionPool pool) {
    return pool.held(file)
        .filter(database -> database.number("PRAGMA user_version") == format)
        .map(Library::new);
  }

  /** Runs one refresh, after any that another process has begun. */
  public <T> T write(Function<LibraryWriter, T> work) {
    try (Database database = Database.open(file)) {
      database.run("PRAGMA busy_timeout = " + PATIENCE_MILLIS);
      database.run("PRAGMA journal_mode = WAL");
      database.run("PRAGMA synchronous = NORMAL");
      database.run("PRAGMA cache_size = -64000");
      database.run("BEGIN IMMEDIATE");
      if (database.number("PRAGMA user_version") != format) {
        List<List<String>> values = keyValues(database);
        database.dropTables();
        SCHEMA.forEach(database::run);
        values.forEach(
            row -> database.update("INSERT INTO key_values VALUES (?, ?)", row.toArray()));
        database.run("PRAGMA user_version = " + format);
      }
      T result = work.apply(new LibraryWriter(database));
      database.run("COMMIT");
      return result;
    }
  }

  /** These came from the warehouse, which a refresh may not ask again. */
  private static List<List<String>> keyValues(Database database) {
    return database.number("SELECT count(*) FROM sqlite_schema WHERE name = 'key_values'") == 0
        ? List.of()
        : database.list(
            "SELECT node, value FROM key_values",
            row -> List.of(row.getString(1), row.getString(2)));
  }

  public void delete() {
    Database.delete(file);
  }
}
