package grainline.documents.store;

import grainline.io.store.ConnectionPool;
import grainline.io.store.Database;
import grainline.io.store.DerivedStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The library in a file. */
public final class LibraryStore {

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

  private final DerivedStore store;

  /** A file that another build wrote is read again from the documents. */
  public LibraryStore(Path file, String build) {
    store = new DerivedStore(file, DerivedStore.formatOf(build), LibraryStore::create);
  }

  /** A library with nothing in it, and no file. */
  public static Library empty() {
    Database database = Database.inMemory();
    SCHEMA.stream().filter(sql -> !sql.startsWith("CREATE INDEX")).forEach(database::run);
    return new Library(database);
  }

  /** The library as last committed, or nothing if there is none that this build wrote. */
  public Optional<Library> read(ConnectionPool pool) {
    return store.read(pool::open).map(Library::new);
  }

  /** Makes a pool hold on to the library as it is now. */
  public void holdIn(ConnectionPool pool) {
    pool.hold(store.file());
  }

  /** The library that a pool holds on to. */
  public Optional<Library> heldIn(ConnectionPool pool) {
    return store.heldIn(pool).map(Library::new);
  }

  /** Runs one refresh, after any that another process has begun. */
  public <T> T write(Function<LibraryWriter, T> work) {
    return store.write(database -> work.apply(new LibraryWriter(database)));
  }

  private static void create(Database database) {
    List<List<String>> values = keyValues(database);
    database.dropTables();
    SCHEMA.forEach(database::run);
    values.forEach(row -> database.update("INSERT INTO key_values VALUES (?, ?)", row.toArray()));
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
    store.delete();
  }
}
