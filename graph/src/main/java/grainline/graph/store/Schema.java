package grainline.graph.store;

import grainline.io.store.Database;
import java.util.List;

/** The tables of a graph file. */
final class Schema {
  /** A file of any other format is built again. */
  static final int FORMAT = 5;

  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE meta (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
          "CREATE TABLE fragments (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, hash TEXT,"
              + " naming INTEGER)",
          "CREATE TABLE attachments (fragment INTEGER, name TEXT, value BLOB,"
              + " UNIQUE (fragment, name))",
          "CREATE TABLE nodes (key INTEGER PRIMARY KEY, fragment INTEGER, col TEXT, type TEXT,"
              + " name TEXT, folded TEXT, installed INTEGER, file TEXT, line INTEGER,"
              + " description TEXT, owners TEXT, attributes TEXT)",
          "CREATE TABLE aliases (alias TEXT, fragment INTEGER)",
          "CREATE TABLE edges (source INTEGER, source_col TEXT, target INTEGER, target_col TEXT,"
              + " kind TEXT, file INTEGER, line INTEGER, strength TEXT, flows TEXT)",
          "CREATE TABLE stars (source INTEGER, target INTEGER, kind TEXT, excepted TEXT,"
              + " file TEXT, line INTEGER, strength TEXT)",
          "CREATE TABLE files (key INTEGER PRIMARY KEY, path TEXT)",
          "CREATE TABLE problems (node TEXT, code TEXT, file TEXT, line INTEGER, message TEXT,"
              + " help TEXT)",
          // A word's rows are read for all columns of its table, so the long lists are kept apart.
          wordIndex("words", "name"),
          wordIndex("contexts", "file"),
          wordIndex("texts", "text"),
          wordIndex("parents", "name"));

  private static final List<String> INDEXES =
      List.of(
          "nodes_by_fragment ON nodes (fragment, col)",
          "nodes_by_name ON nodes (folded)",
          "nodes_by_file ON nodes (file, name, line, attributes, col) WHERE col = ''",
          "aliases_by_name ON aliases (alias)",
          "aliases_by_fragment ON aliases (fragment)",
          "edges_by_source ON edges (source, source_col)",
          "edges_by_target ON edges (target)",
          "readers ON edges (source, source_col, kind, target) WHERE source_col = '' AND kind = 'READS'",
          "tests_by_subject ON edges (source, target) WHERE kind = 'TESTS'",
          "stars_by_source ON stars (source)",
          "stars_by_target ON stars (target)",
          "problems_by_code ON problems (code)",
          "problems_by_node ON problems (node)");

  private Schema() {}

  private static String wordIndex(String name, String columns) {
    return "CREATE VIRTUAL TABLE "
        + name
        + " USING fts5 ("
        + columns
        + ", content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2')";
  }

  /** Replaces whatever the file holds with empty tables. */
  static void create(Database database) {
    database.dropTables();
    TABLES.forEach(database::run);
  }

  /** Indexes are made after a first load, which is quicker than keeping them up during it. */
  static void index(Database database) {
    INDEXES.forEach(index -> database.run("CREATE INDEX IF NOT EXISTS " + index));
  }
}
