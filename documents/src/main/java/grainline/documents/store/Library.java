package grainline.documents.store;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.store.Graph;
import grainline.graph.store.Packed;
import grainline.graph.store.Words;
import grainline.io.store.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** One state of the library. Every list has an order that depends on its content alone. */
public final class Library implements AutoCloseable {
  /** SQL comments are stored as places too, for search alone. They belong to no document. */
  static final String NO_COMMENT = "p.document <> 0";

  private static final String COLUMNS =
      "SELECT p.key, p.document, p.parent, p.uri, p.type, p.name, f.path, p.line, p.anchors,"
          + " p.attributes";
  private static final String PLACES = COLUMNS + " FROM places p JOIN files f ON f.key = p.file ";
  private static final String FROM_PLACE =
      " x JOIN places p ON p.key = x.place JOIN files f ON f.key = p.file ";
  private static final String IN_ORDER = " ORDER BY f.path, p.key, x.rowid";

  private final Database database;

  /** A file that was looked at. {@code hash} is git's id of its content. */
  public record File(long key, String path, String version, String hash) {}

  /** A possible name of something in the data, and the place that has it. */
  public record Named(long place, long document, String uri, String file, Page.Name name) {}

  Library(Database database) {
    this.database = database;
  }

  /** A value that describes the library as a whole, or "". */
  public String meta(String name) {
    return database
        .first("SELECT value FROM meta WHERE name = ?", row -> row.getString(1), name)
        .orElse("");
  }

  public List<File> files() {
    return database.list(
        "SELECT key, path, version, hash FROM files ORDER BY path",
        row -> new File(row.getLong(1), row.getString(2), row.getString(3), row.getString(4)));
  }

  /** The files that could not be read, or only in part. */
  public List<Diagnostic> unread() {
    return database.list(
        "SELECT path, code, message, help FROM files WHERE code <> '' ORDER BY path",
        row ->
            Diagnostic.problem(
                "",
                Code.named(row.getString(2)),
                new Location(row.getString(1), 1),
                row.getString(3),
                row.getString(4)));
  }

  public Optional<Place> place(String uri) {
    return database.first(PLACES + "WHERE p.uri = ?", Library::place, uri);
  }

  /** The places with these keys, in no set order. */
  public List<Place> places(Collection<Long> keys) {
    return database.list(
        COLUMNS
            + " FROM json_each(?) j JOIN places p ON p.key = j.value"
            + " JOIN files f ON f.key = p.file",
        Library::place,
        List.copyOf(keys).toString());
  }

  /** The documents at any depth in a folder, by URI. */
  public List<Place> documents(String folder) {
    return database.list(
        PLACES + "WHERE p.type = 'DOCUMENT' AND p.uri > ? AND p.uri < ? ORDER BY p.uri",
        Library::place,
        folder,
        after(folder));
  }

  public boolean hasDocuments(String folder) {
    return database.number(
            "SELECT EXISTS (SELECT 1 FROM places WHERE uri > ? AND uri < ?)", folder, after(folder))
        > 0;
  }

  /** A document and all that it holds, in reading order. */
  public List<Place> parts(String document) {
    return database.list(
        PLACES + "WHERE p.uri = ? OR (p.uri > ? AND p.uri < ?) ORDER BY p.key",
        Library::place,
        document,
        document + "#",
        document + "$");
  }

  /** The documents and glossary terms with this name in any letter case. */
  public List<Place> named(String name) {
    return database.list(
        PLACES
            + "WHERE p.type IN ('DOCUMENT', 'TERM') AND p.name = ? COLLATE NOCASE ORDER BY p.uri",
        Library::place,
        name);
  }

  /** Each alias with its document's URI. */
  public List<Map.Entry<String, String>> aliases() {
    return database.list(
        "SELECT x.alias, p.uri FROM aliases x JOIN places p ON p.key = x.place ORDER BY 1, 2",
        row -> Map.entry(row.getString(1), row.getString(2)));
  }

  /** A place's own text, without that of the places inside it. */
  public String body(long place) {
    return database
        .first("SELECT body FROM bodies WHERE place = ?", row -> row.getString(1), place)
        .orElse("");
  }

  /** Shows a reader each place whose key is at least this one, with its own text. */
  public void read(long firstKey, BiConsumer<Place, String> reader) {
    database.each(
        COLUMNS
            + ", b.body FROM places p JOIN files f ON f.key = p.file"
            + " JOIN bodies b ON b.place = p.key WHERE p.key >= ? AND "
            + NO_COMMENT,
        row -> reader.accept(place(row), row.getString(11)),
        firstKey);
  }

  public Map<NodeType, Integer> counts() {
    Map<NodeType, Integer> counts = new TreeMap<>();
    database.each(
        "SELECT type, count(*) FROM places p WHERE " + NO_COMMENT + " GROUP BY 1",
        row -> counts.put(NodeType.valueOf(row.getString(1)), row.getInt(2)));
    return counts;
  }

  public Map<Link.State, Integer> linkCounts() {
    Map<Link.State, Integer> counts = new TreeMap<>();
    database.each(
        "SELECT state, count(*) FROM links WHERE state <> 'NO_LINK' GROUP BY 1",
        row -> counts.put(Link.State.valueOf(row.getString(1)), row.getInt(2)));
    return counts;
  }

  public List<Link> links(Link.State state) {
    return linksWhere("x.state = ?", state.name());
  }

  /** The links written in a place or inside it. */
  public List<Link> linksFrom(String uri) {
    return linksWhere("x.state <> 'NO_LINK' AND p.uri >= ? AND p.uri < ?", uri, after(uri)).stream()
        .filter(link -> Uris.isWithin(link.from(), uri))
        .toList();
  }

  /** The links that lead to a place or inside it. */
  public List<Link> linksTo(String uri) {
    return linksWhere("x.target >= ? AND x.target < ?", uri, after(uri)).stream()
        .filter(link -> link.isInside() && Uris.isWithin(link.to(), uri))
        .toList();
  }

  /** The links that lead to a file which is no document, such as a model's. */
  public List<Link> linksToFile(String path) {
    return linksWhere("x.target = ? AND x.state = 'FILE'", path);
  }

  private List<Link> linksWhere(String condition, Object... arguments) {
    return database.list(
        "SELECT p.uri, f.path, x.line, x.label, x.written, x.state, x.target FROM links"
            + FROM_PLACE
            + "WHERE "
            + condition
            + IN_ORDER,
        row ->
            new Link(
                row.getString(1),
                new Location(row.getString(2), row.getInt(3)),
                row.getString(4),
                row.getString(5),
                Link.State.valueOf(row.getString(6)),
                row.getString(7)),
        arguments);
  }

  /** Every possible name in the places whose key is at least this one. */
  public List<Named> names(long firstKey) {
    return database.list(
        "SELECT p.key, p.document, p.uri, f.path, x.text, x.naming, x.line FROM names"
            + FROM_PLACE
            + "WHERE x.place >= ?"
            + IN_ORDER,
        row ->
            new Named(
                row.getLong(1),
                row.getLong(2),
                row.getString(3),
                row.getString(4),
                new Page.Name(
                    row.getString(5), Page.Naming.valueOf(row.getString(6)), row.getInt(7))),
        firstKey);
  }

  /** The tables, columns and metrics that a place names, or the places inside it. */
  public List<Mention> mentionsIn(String uri) {
    return within("mentions", uri);
  }

  /** The key values that a place names, or the places inside it. */
  public List<Mention> valuesIn(String uri) {
    return within("value_mentions", uri);
  }

  /** The places that name a node or one of its columns. */
  public List<Mention> mentionsOf(String node) {
    return mentions(
        "mentions", "x.node = ? OR (x.node > ? AND x.node < ?)", node, node + "#", node + "$");
  }

  /** The places that name a value of a column. */
  public List<Mention> valuesOf(String column) {
    return mentions("value_mentions", "x.node = ?", column);
  }

  /** For each column, those of its values that some document has named. */
  public Map<String, Set<String>> keyValues() {
    Map<String, Set<String>> values = new TreeMap<>();
    database.each(
        "SELECT node, value FROM key_values",
        row ->
            values.computeIfAbsent(row.getString(1), n -> new TreeSet<>()).add(row.getString(2)));
    return values;
  }

  private List<Mention> within(String table, String uri) {
    return mentions(table, "p.uri >= ? AND p.uri < ?", uri, after(uri)).stream()
        .filter(mention -> Uris.isWithin(mention.uri(), uri))
        .toList();
  }

  private List<Mention> mentions(String table, String condition, Object... arguments) {
    return database.list(
        "SELECT p.uri, f.path, x.line, x.node, x.text, x.strength FROM "
            + table
            + FROM_PLACE
            + "WHERE "
            + condition
            + " ORDER BY f.path, p.key, x.line, x.node, x.text",
        row ->
            new Mention(
                row.getString(1),
                new Location(row.getString(2), row.getInt(3)),
                row.getString(4),
                row.getString(5),
                Strength.valueOf(row.getString(6))),
        arguments);
  }

  /**
   * The parts of documents whose field has these words in a row, each with how much of its text
   * they are.
   */
  public Map<Long, Double> matching(Graph.Field field, String words) {
    Map<Long, Double> scores = new HashMap<>();
    database.each(
        "SELECT rowid, "
            + (field == Graph.Field.TEXT ? "-bm25(words)" : "1")
            + " FROM words WHERE words MATCH ?",
        row -> scores.put(row.getLong(1), row.getDouble(2)),
        Words.fold(field.name()) + ": " + phrase(words));
    return scores;
  }

  /** Where each SQL comment with these words in a row lies, by its key. */
  public Map<Long, Location> comments(String words) {
    Map<Long, Location> found = new LinkedHashMap<>();
    database.each(
        "SELECT p.key, f.path, p.line FROM comments(?) c JOIN places p ON p.key = c.rowid"
            + " JOIN files f ON f.key = p.file",
        row -> found.put(row.getLong(1), new Location(row.getString(2), row.getInt(3))),
        phrase(words));
    return found;
  }

  private static String phrase(String words) {
    return "\"" + Prose.spaced(words).replace("\"", "\"\"") + "\"";
  }

  /** The distinct titles and headings. */
  public List<String> headings() {
    return database.list("SELECT DISTINCT name FROM places ORDER BY 1", row -> row.getString(1));
  }

  /** A text that sorts after every text with this start. */
  private static String after(String start) {
    return start + Character.toString(Character.MAX_CODE_POINT);
  }

  private static Place place(ResultSet row) throws SQLException {
    List<Node.Attribute> attributes = new ArrayList<>();
    for (Iterator<String> parts = Packed.unpack(row.getString(10)).iterator(); parts.hasNext(); ) {
      attributes.add(new Node.Attribute(parts.next(), parts.next()));
    }
    return new Place(
        row.getLong(1),
        row.getLong(2),
        row.getLong(3),
        row.getString(4),
        NodeType.valueOf(row.getString(5)),
        row.getString(6),
        row.getString(7),
        row.getInt(8),
        Packed.unpack(row.getString(9)),
        attributes);
  }

  @Override
  public void close() {
    database.close();
  }
}
