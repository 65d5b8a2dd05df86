package grainline.graph.store;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Evidence;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.core.Strength;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.Star;
import grainline.io.store.ConnectionPool;
import grainline.io.store.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One committed state of the store. It does not change while it is open, whatever is written
 * meanwhile. Every list has an order that depends on the graph's content alone. For one thread.
 */
public final class Graph implements AutoCloseable {
  private static final String NODES =
      "SELECT f.id, n.col, n.type, n.name, n.file, n.line, n.description, n.owners, n.attributes"
          + " FROM nodes n JOIN fragments f ON f.key = n.fragment ";
  private static final String EDGES =
      "SELECT s.id, e.source_col, t.id, e.target_col, e.kind, p.path, e.line, e.strength,"
          + " e.flows FROM edges e JOIN fragments s ON s.key = e.source"
          + " JOIN fragments t ON t.key = e.target JOIN files p ON p.key = e.file ";
  private static final String STARS =
      "SELECT s.id, t.id, e.kind, e.excepted, e.file, e.line, e.strength FROM stars e"
          + " JOIN fragments s ON s.key = e.source JOIN fragments t ON t.key = e.target ";
  private static final String PROBLEMS =
      "SELECT node, code, file, line, message, help FROM problems ";

  private final Database database;
  private final ConnectionPool neighbours = new ConnectionPool();
  private final Map<String, Optional<Node>> nodesById = new HashMap<>();

  /** The parts of a node that search looks in. */
  public enum Field {
    NAME,
    /** The file of any node but a column. */
    CONTEXT,
    /** The description, attributes and owners. */
    TEXT
  }

  /** Enough of a node to rank it. {@code key} is only good within one {@link Graph}. */
  public record Match(
      long key,
      String id,
      NodeType type,
      String name,
      String file,
      boolean installed,
      boolean documented) {}

  Graph(Database database) {
    this.database = database;
  }

  public Optional<Node> node(String id) {
    return nodesById.computeIfAbsent(
        id,
        wanted -> {
          Address address = Address.of(wanted);
          // Without the plus, SQLite plans again for each value, which might suit a partial index.
          return database.first(
              NODES + "WHERE f.id = ? AND n.col = +?",
              Graph::node,
              address.node(),
              address.column());
        });
  }

  /** Reads many nodes, none a column, in far less time than {@link #node} takes for each. */
  public void remember(Collection<String> ids) {
    for (Node node :
        database.list(
            NODES + "WHERE f.id IN (SELECT value FROM json_each(?)) AND n.col = ''",
            Graph::node,
            Packed.json(ids))) {
      nodesById.putIfAbsent(node.id(), Optional.of(node));
    }
  }

  /** For the stores that are read beside this one. They stay open as long as it does. */
  public ConnectionPool neighbours() {
    return neighbours;
  }

  /** Drops the nodes that it remembers. */
  public void forget() {
    nodesById.clear();
  }

  /** A relation's columns, in order. */
  public List<Node> columns(String id) {
    return database.list(NODES + "WHERE f.id = ? AND n.col <> '' ORDER BY n.key", Graph::node, id);
  }

  /** Every node but the columns. */
  public List<Node> wholeNodes() {
    return database.list(NODES + "WHERE n.col = '' ORDER BY f.id", Graph::node);
  }

  public List<Node> nodes(NodeType type) {
    return database.list(NODES + "WHERE n.type = ? ORDER BY f.id, n.key", Graph::node, type.name());
  }

  /** The nodes with this name in any letter case. A column goes by its bare name. */
  public List<Node> named(String name) {
    return database.list(
        NODES + "WHERE n.folded = ? ORDER BY f.id, n.key", Graph::node, Words.fold(name));
  }

  /** The same, columns aside. */
  public List<Node> wholeNamed(String name) {
    return database.list(
        NODES + "WHERE n.folded = ? AND n.type <> 'COLUMN' ORDER BY f.id, n.key",
        Graph::node,
        Words.fold(name));
  }

  /** The nodes with this alias in any letter case. */
  public List<Node> aliased(String alias) {
    return database.list(
        NODES
            + "WHERE n.col = '' AND n.fragment IN (SELECT fragment FROM aliases WHERE alias = ?)"
            + " ORDER BY f.id",
        Graph::node,
        Words.fold(alias));
  }

  /** The nodes that lie in a file, columns aside, by line. */
  public List<Node> inFile(String file) {
    return database.list(
        NODES + "WHERE n.file = ? AND n.col = '' ORDER BY n.line, f.id", Graph::node, file);
  }

  /**
   * For each place, the search key of the last node that starts above it, else of its file's first,
   * or 0.
   */
  public long[] keysAt(List<Location> places) {
    long[] keys = new long[places.size()];
    int[] distances = new int[places.size()];
    Arrays.fill(distances, Integer.MAX_VALUE);
    Map<String, List<Integer>> byFile = new LinkedHashMap<>();
    for (int i = 0; i < places.size(); i++) {
      byFile.computeIfAbsent(places.get(i).file(), file -> new ArrayList<>()).add(i);
    }
    List<List<Integer>> groups = List.copyOf(byFile.values());
    database.each(
        "SELECT j.key, n.line, n.key FROM json_each(?) j JOIN nodes n ON n.file = j.value"
            + " WHERE n.col = '' AND n.attributes <> ? ORDER BY n.name",
        row -> {
          int line = row.getInt(2);
          long key = row.getLong(3);
          for (int i : groups.get(row.getInt(1))) {
            int below = places.get(i).line() - line;
            int distance = below >= 0 ? below : Integer.MAX_VALUE / 2 - below;
            if (distance < distances[i]) {
              distances[i] = distance;
              keys[i] = key;
            }
          }
        },
        Packed.json(byFile.keySet()),
        Packed.pack(GraphWriter.texts(Property.UNDEFINED.of(true))));
    return keys;
  }

  /** The nodes that have a description. */
  public List<Node> described() {
    return database.list(NODES + "WHERE n.description <> '' ORDER BY f.id, n.key", Graph::node);
  }

  /** Every distinct name in lower case, with columns by their bare names. */
  public List<String> names() {
    return database.list("SELECT DISTINCT folded FROM nodes ORDER BY 1", row -> row.getString(1));
  }

  /** The edges that start at exactly this id. */
  public List<Edge> edgesFrom(String id) {
    Address from = Address.of(id);
    return database.list(
        EDGES + "WHERE s.id = ? AND e.source_col = ? ORDER BY t.id, e.rowid",
        Graph::edge,
        from.node(),
        from.column());
  }

  /** The edges that start at any column of a node. */
  public List<Edge> edgesFromColumns(String node) {
    return database.list(
        EDGES + "WHERE s.id = ? AND e.source_col <> '' ORDER BY t.id, e.rowid", Graph::edge, node);
  }

  /** The edges that end in a node or in any of its columns. */
  public List<Edge> edgesInto(String node) {
    return database.list(EDGES + "WHERE t.id = ? ORDER BY e.rowid", Graph::edge, node);
  }

  /** The edges by which a node reads or calls others as a whole. */
  public List<Edge> dependencies(String node) {
    return database.list(
        EDGES + "WHERE t.id = ? AND e.source_col = '' ORDER BY e.rowid", Graph::edge, node);
  }

  public List<Star> starsFrom(String node) {
    return database.list(STARS + "WHERE s.id = ? ORDER BY t.id, e.rowid", Graph::star, node);
  }

  public List<Star> starsInto(String node) {
    return database.list(STARS + "WHERE t.id = ? ORDER BY e.rowid", Graph::star, node);
  }

  public List<Diagnostic> problems() {
    return database.list(PROBLEMS + "ORDER BY rowid", Graph::problem);
  }

  /** The problems that taint a node; for "", those that concern no single node. */
  public List<Diagnostic> problems(String node) {
    return database.list(PROBLEMS + "WHERE node = ? ORDER BY rowid", Graph::problem, node);
  }

  /** How many problems of nodes have this code. */
  public long problemCount(Code code) {
    return database.number(
        "SELECT count(*) FROM problems WHERE code = ? AND node <> ''", code.label());
  }

  /** Those of some nodes that have a problem with any code but one. */
  public List<String> troubled(Collection<String> nodes, Code harmless) {
    return database.list(
        "SELECT j.value FROM json_each(?) j"
            + " WHERE EXISTS (SELECT 1 FROM problems WHERE node = j.value AND code <> ?)",
        row -> row.getString(1),
        Packed.json(nodes),
        harmless.label());
  }

  public Optional<byte[]> attachment(String node, String name) {
    return database.first(
        "SELECT a.value FROM attachments a JOIN fragments f ON f.key = a.fragment"
            + " WHERE f.id = ? AND a.name = ?",
        row -> row.getBytes(1),
        node,
        name);
  }

  /** Every node's attachment of this name, in the order of their ids. */
  public List<byte[]> attachments(String name) {
    return database.list(
        "SELECT a.value FROM attachments a JOIN fragments f ON f.key = a.fragment WHERE a.name = ? ORDER BY f.id",
        row -> row.getBytes(1),
        name);
  }

  public Optional<byte[]> meta(String name) {
    return database.first("SELECT value FROM meta WHERE name = ?", row -> row.getBytes(1), name);
  }

  /**
   * The keys, ascending, of the nodes whose field has a word with this one's stem, or starting with
   * it.
   */
  public long[] keysMatching(Field field, String word, boolean prefix) {
    String table =
        switch (field) {
          case NAME -> "words";
          case CONTEXT -> "contexts";
          case TEXT -> "texts";
        };
    return rows(table, phrase(word) + (prefix ? "*" : ""));
  }

  /** The keys, ascending, of the nodes whose names have words in a row with these initials. */
  public long[] keysWithInitials(String letters) {
    return rows(
        "words",
        letters
            .chars()
            .mapToObj(letter -> phrase(Character.toString(letter)) + "*")
            .collect(Collectors.joining(" + ")));
  }

  /** The columns of the nodes whose names have a word with this one's stem. */
  public ColumnRuns columnsUnder(String word) {
    return new ColumnRuns(rows("parents", phrase(word)));
  }

  private static String phrase(String words) {
    return "\"" + words.replace("\"", "\"\"") + "\"";
  }

  /** As one text, since a call into SQLite for each row would cost several times the search. */
  private long[] rows(String table, String query) {
    String sql = "SELECT coalesce(group_concat(rowid) || ',', '') FROM " + table + "(?)";
    byte[] digits = database.first(sql, row -> row.getBytes(1), query).orElseThrow();
    int count = 0;
    for (byte digit : digits) {
      count += digit == ',' ? 1 : 0;
    }
    long[] keys = new long[count];
    count = 0;
    for (byte digit : digits) {
      if (digit == ',') {
        count++;
      } else {
        keys[count] = keys[count] * 10 + (digit - '0');
      }
    }

    Arrays.sort(keys);
    return keys;
  }

  public List<Match> matches(Collection<Long> keys) {
    return database.list(
        "SELECT n.key, f.id, n.col, n.type, n.name, n.file, n.installed, n.description <> ''"
            + " FROM json_each(?) j"
            + " JOIN nodes n ON n.key = j.value JOIN fragments f ON f.key = n.fragment",
        row ->
            new Match(
                row.getLong(1),
                new Address(row.getString(2), row.getString(3)).id(),
                NodeType.valueOf(row.getString(4)),
                row.getString(5),
                row.getString(6),
                row.getBoolean(7),
                row.getBoolean(8)),
        List.copyOf(keys).toString());
  }

  /** Whether any node lies in this folder or file, given with a slash at its end, or "". */
  public boolean hasFileUnder(String path) {
    return database.number(
            "SELECT EXISTS (SELECT 1 FROM nodes WHERE instr(file || '/', ?) = 1)", path)
        > 0;
  }

  /** How many nodes read this one as a whole. */
  public int readerCount(String node) {
    return readerCounts(List.of(node)).getOrDefault(node, 0);
  }

  /** The same for many nodes. */
  public Map<String, Integer> readerCounts(Collection<String> nodes) {
    Map<String, Integer> counts = new HashMap<>();
    database.each(
        "SELECT s.id, (SELECT count(DISTINCT e.target) FROM edges e WHERE e.source = s.key"
            + " AND e.source_col = '' AND e.kind = 'READS')"
            + " FROM json_each(?) j JOIN fragments s ON s.id = j.value",
        row -> counts.put(row.getString(1), row.getInt(2)),
        Packed.json(nodes));
    return counts;
  }

  /** For each of these nodes, how many of each type read it as a whole or test it. */
  public Map<String, Map<NodeType, Integer>> userCounts(Collection<String> nodes) {
    Map<String, Map<NodeType, Integer>> counts = new HashMap<>();
    database.each(
        "WITH s AS (SELECT f.id, f.key FROM json_each(?) j JOIN fragments f ON f.id = j.value),"
            + " uses AS (SELECT s.id, e.target FROM s JOIN edges e ON e.source = s.key"
            + " AND e.source_col = '' AND e.kind = 'READS'"
            + " UNION SELECT s.id, e.target FROM s JOIN edges e ON e.source = s.key AND e.kind = 'TESTS')"
            + " SELECT u.id, n.type, count(*) FROM uses u"
            + " CROSS JOIN nodes n ON n.fragment = u.target AND n.col = ''"
            + " GROUP BY 1, 2",
        row ->
            counts
                .computeIfAbsent(row.getString(1), id -> new EnumMap<>(NodeType.class))
                .put(NodeType.valueOf(row.getString(2)), row.getInt(3)),
        Packed.json(nodes));
    return counts;
  }

  /** How many tests check any of these nodes, or their columns. */
  public int testCount(Collection<String> nodes) {
    return (int)
        database.number(
            "SELECT count(DISTINCT e.target) FROM json_each(?) j JOIN fragments s ON s.id = j.value"
                + " JOIN edges e ON e.source = s.key AND e.kind = 'TESTS'",
            Packed.json(nodes));
  }

  /** A value that changes whenever a name or a description does, or what goes by one. */
  public String naming() {
    return naming(database);
  }

  /**
   * The names and descriptions, folded, that mean something else than under an earlier {@link
   * #naming}. They are known only for the one before the last refresh, and if that was small.
   */
  public Optional<Set<String>> renamedSince(String naming) {
    return meta(Renaming.META).flatMap(log -> Renaming.since(naming, log));
  }

  static String naming(Database database) {
    return Long.toHexString(database.number("SELECT value FROM meta WHERE name = 'naming'"));
  }

  private static Node node(ResultSet row) throws SQLException {
    List<Owner> owners = new ArrayList<>();
    for (Iterator<String> parts = Packed.unpack(row.getString(8)).iterator(); parts.hasNext(); ) {
      owners.add(new Owner(parts.next(), parts.next(), parts.next()));
    }
    List<Node.Attribute> attributes = new ArrayList<>();
    for (Iterator<String> parts = Packed.unpack(row.getString(9)).iterator(); parts.hasNext(); ) {
      attributes.add(new Node.Attribute(parts.next(), parts.next()));
    }
    return new Node(
        new Address(row.getString(1), row.getString(2)).id(),
        NodeType.valueOf(row.getString(3)),
        row.getString(4),
        new Location(row.getString(5), row.getInt(6)),
        row.getString(7),
        owners,
        attributes);
  }

  private static Edge edge(ResultSet row) throws SQLException {
    return new Edge(
        new Address(row.getString(1), row.getString(2)).id(),
        new Address(row.getString(3), row.getString(4)).id(),
        EdgeKind.valueOf(row.getString(5)),
        evidence(row, 6),
        FlowText.read(row.getString(9)));
  }

  private static Star star(ResultSet row) throws SQLException {
    return new Star(
        row.getString(1),
        row.getString(2),
        EdgeKind.valueOf(row.getString(3)),
        Packed.unpack(row.getString(4)),
        evidence(row, 5));
  }

  private static Evidence evidence(ResultSet row, int first) throws SQLException {
    return new Evidence(
        new Location(row.getString(first), row.getInt(first + 1)),
        Strength.valueOf(row.getString(first + 2)));
  }

  private static Diagnostic problem(ResultSet row) throws SQLException {
    return Diagnostic.problem(
        row.getString(1),
        Code.named(row.getString(2)),
        new Location(row.getString(3), row.getInt(4)),
        row.getString(5),
        row.getString(6));
  }

  @Override
  public void close() {
    neighbours.close();
    database.close();
  }
}
