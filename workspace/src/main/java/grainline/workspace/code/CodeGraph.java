package grainline.workspace.code;

import grainline.compiler.cache.Codec;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.io.store.Database;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One state of the code graph, open for reading. For one thread. */
public final class CodeGraph implements AutoCloseable {
  private static final String SYMBOLS =
      "SELECT s.key, s.id, s.kind, s.name, s.qualified, s.owner, f.path, s.line, s.last, s.signature, s.doc, s.visibility FROM symbols s JOIN files f ON f.key = s.file ";
  private static final String IN_ORDER = " ORDER BY f.path, s.line, s.id";
  private static final String TABLES =
      "SELECT d.source, d.node, d.col, d.kind, f.path, d.line, d.strength FROM table_uses d JOIN files f ON f.key = d.file WHERE ";

  final Database database;

  CodeGraph(Database database) {
    this.database = database;
  }

  Optional<byte[]> meta(String name) {
    return database.first("SELECT value FROM meta WHERE name = ?", row -> row.getBytes(1), name);
  }

  String text(String name) {
    return meta(name).map(bytes -> new String(bytes, StandardCharsets.UTF_8)).orElse("");
  }

  public CodeSummary summary() {
    return Codec.decode(meta(Refresh.SUMMARY).orElseThrow(), CodeSummary.class);
  }

  private static CodeSymbol symbol(ResultSet row) throws SQLException {
    return new CodeSymbol(
        row.getLong(1),
        row.getString(2),
        NodeType.valueOf(row.getString(3)),
        row.getString(4),
        row.getString(5),
        row.getLong(6),
        row.getString(7),
        row.getInt(8),
        row.getInt(9),
        row.getString(10),
        row.getString(11),
        row.getString(12));
  }

  public Optional<CodeSymbol> symbol(long key) {
    return database.first(SYMBOLS + "WHERE s.key = ?", CodeGraph::symbol, key);
  }

  /** The symbols with this last name in any letter case, as declared or as re-exported. */
  public List<CodeSymbol> named(String name) {
    return database.list(
        SYMBOLS
            + "WHERE s.key IN (SELECT key FROM symbols WHERE name = ?1 COLLATE NOCASE UNION SELECT target FROM aliases WHERE last = ?1 COLLATE NOCASE)"
            + IN_ORDER,
        CodeGraph::symbol,
        name);
  }

  public List<CodeSymbol> members(long owner) {
    return database.list(SYMBOLS + "WHERE s.owner = ?" + IN_ORDER, CodeGraph::symbol, owner);
  }

  /** A file's symbols, its module first. */
  public List<CodeSymbol> in(String file) {
    return database.list(
        SYMBOLS + "WHERE f.path = ? ORDER BY s.signature <> '' OR s.kind <> 'MODULE', s.line, s.id",
        CodeGraph::symbol,
        file);
  }

  /** The files that were read, in order. */
  public List<String> files() {
    return database.list(
        "SELECT path FROM files WHERE skipped = '' ORDER BY path", row -> row.getString(1));
  }

  /** The names under which it is re-exported. */
  public List<String> aliases(long target) {
    return database.list(
        "SELECT DISTINCT name FROM aliases WHERE target = ? ORDER BY length(name), name",
        row -> row.getString(1),
        target);
  }

  /** The symbols whose name, place or doc comment matches a query of SQLite's full-text search. */
  public List<CodeSymbol> matching(String query) {
    return database.list(
        SYMBOLS + "WHERE s.key IN (SELECT rowid FROM words WHERE words MATCH ?)",
        CodeGraph::symbol,
        query);
  }

  /** In how many files it is used. */
  public int popularity(long target) {
    return (int) database.number("SELECT count(*) FROM uses WHERE target = ?", target);
  }

  private List<Usage> usages(String condition, Object argument) {
    List<Usage> usages = new ArrayList<>();
    database.each(
        "SELECT u.target, f.path, u.places FROM uses u JOIN files f ON f.key = u.file WHERE "
            + condition
            + " ORDER BY f.path",
        row -> usages.addAll(Packing.unpack(row.getBytes(3), row.getLong(1), row.getString(2))),
        argument);
    return usages;
  }

  public List<Usage> usesOf(long target) {
    return usages("u.target = ?", target);
  }

  public List<Usage> usesIn(String file) {
    return usages("f.path = ?", file);
  }

  /** Calls of a method of this name on values whose types are not known. Their target is 0. */
  public List<Usage> looseCalls(String name) {
    return usages("u.target = ?", Packing.looseKey(name)).stream()
        .map(use -> new Usage(use.source(), 0, use.kind(), use.file(), use.line(), use.strength()))
        .toList();
  }

  private static TableUse tableUse(ResultSet row) throws SQLException {
    return new TableUse(
        row.getLong(1),
        row.getString(2),
        row.getString(3),
        EdgeKind.valueOf(row.getString(4)),
        row.getString(5),
        row.getInt(6),
        Strength.valueOf(row.getString(7)));
  }

  public List<TableUse> usesOfTable(String id) {
    return database.list(TABLES + "d.node = ? ORDER BY f.path, d.line", CodeGraph::tableUse, id);
  }

  public List<TableUse> tablesOf(long source) {
    return database.list(TABLES + "d.source = ? ORDER BY d.line", CodeGraph::tableUse, source);
  }

  @Override
  public void close() {
    database.close();
  }
}
