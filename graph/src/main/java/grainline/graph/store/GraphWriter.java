package grainline.graph.store;

import grainline.core.Address;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.graph.Edge;
import grainline.graph.Node;
import grainline.graph.Star;
import grainline.io.store.Database;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32C;

/** Writes one refresh inside its caller's transaction. */
final class GraphWriter {
  private static final int BATCH = 100;

  private final Database database;
  private final Map<String, Long> keys = new HashMap<>();
  private final Map<String, Long> files = new HashMap<>();
  private final Inserts nodes;
  private final Inserts words;
  private final Inserts contexts;
  private final Inserts texts;
  private final Inserts parents;
  private final Inserts edges;
  private final Inserts aliases;
  private final Renaming renaming;
  private long lastNode;

  private record Held(long key, String id, String hash) {}

  GraphWriter(Database database) {
    this.database = database;
    renaming = new Renaming(database);
    nodes = new Inserts("nodes", 12);
    words = new Inserts("words (rowid, name)", 2);
    contexts = new Inserts("contexts (rowid, file)", 2);
    texts = new Inserts("texts (rowid, text)", 2);
    parents = new Inserts("parents (rowid, name)", 2);
    edges = new Inserts("edges", 9);
    aliases = new Inserts("aliases", 2);
    lastNode = NodeKey.serial(database.number("SELECT max(key) FROM nodes"));
    database
        .list("SELECT path, key FROM files", row -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(file -> files.put(file.getKey(), file.getValue()));
  }

  GraphStore.Change replaceFragments(List<Fragment.Deferred> wanted) {
    Map<String, Held> held = new HashMap<>();
    long lastKey = 0;
    for (Held fragment :
        database.list(
            "SELECT key, id, hash FROM fragments",
            row -> new Held(row.getLong(1), row.getString(2), row.getString(3)))) {
      held.put(fragment.id(), fragment);
      lastKey = Math.max(lastKey, fragment.key());
    }
    List<Fragment.Deferred> changed = new ArrayList<>();
    for (Fragment.Deferred deferred : wanted) {
      Held old = held.remove(deferred.id());
      keys.put(deferred.id(), old == null ? ++lastKey : old.key());
      if (old == null || !old.hash().equals(deferred.hash())) {
        changed.add(deferred);
        renaming.willChange(key(deferred.id()));
        if (old != null) {
          remove(old.key());
        }
      }
    }
    for (Held gone : held.values()) {
      renaming.willChange(gone.key());
      remove(gone.key());
    }
    addAll(changed);
    List.of(nodes, words, contexts, texts, parents, edges, aliases).forEach(Inserts::flush);
    return new GraphStore.Change(changed.size(), held.size());
  }

  void replaceProblems(List<Diagnostic> problems) {
    database.update("DELETE FROM problems");
    Inserts rows = new Inserts("problems", 6);
    for (Diagnostic problem : problems) {
      Location at = problem.location();
      rows.add(
          problem.node(),
          problem.code().label(),
          at.file(),
          at.line(),
          problem.message(),
          problem.help());
    }
    rows.flush();
  }

  void replaceMeta(Map<String, byte[]> meta) {
    database.update("DELETE FROM meta");
    database.update("INSERT INTO meta SELECT 'naming', coalesce(sum(naming), 0) FROM fragments");
    Map<String, byte[]> all = new HashMap<>(meta);
    renaming.log().ifPresent(log -> all.put(Renaming.META, log));
    all.forEach((name, value) -> database.update("INSERT INTO meta VALUES (?, ?)", name, value));
  }

  private void remove(long key) {
    List<Long> rows =
        database.list(
            "SELECT key FROM nodes WHERE fragment = ? ORDER BY key", row -> row.getLong(1), key);
    for (String table : List.of("words", "texts")) {
      database.update(
          "DELETE FROM " + table + " WHERE rowid IN (SELECT value FROM json_each(?))",
          rows.toString());
    }
    database.update("DELETE FROM contexts WHERE rowid = ?", rows.getFirst());
    if (rows.size() > 1) {
      long run = ColumnRuns.of(NodeKey.serial(rows.get(1)), rows.size() - 1);
      database.update("DELETE FROM parents WHERE rowid = ?", run);
    }
    database.update("DELETE FROM nodes WHERE fragment = ?", key);
    database.update("DELETE FROM aliases WHERE fragment = ?", key);
    database.update("DELETE FROM attachments WHERE fragment = ?", key);
    database.update("DELETE FROM edges WHERE target = ?", key);
    database.update("DELETE FROM stars WHERE target = ?", key);
    database.update("DELETE FROM fragments WHERE key = ?", key);
  }

  /** Builds each batch of fragments on another thread while the batch before it is written. */
  private void addAll(List<Fragment.Deferred> deferredFragments) {
    CompletableFuture<List<Fragment>> next = build(deferredFragments, 0);
    for (int start = 0; start < deferredFragments.size(); start += BATCH) {
      List<Fragment> batch;
      try {
        batch = next.join();
      } catch (java.util.concurrent.CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
      next = build(deferredFragments, start + BATCH);
      for (int i = 0; i < batch.size(); i++) {
        add(deferredFragments.get(start + i), batch.get(i));
      }
    }
  }

  private static CompletableFuture<List<Fragment>> build(
      List<Fragment.Deferred> deferredFragments, int start) {
    return CompletableFuture.supplyAsync(
        () ->
            deferredFragments.stream()
                .skip(start)
                .limit(BATCH)
                .map(deferred -> deferred.fragment().get())
                .toList());
  }

  private void add(Fragment.Deferred deferred, Fragment fragment) {
    long key = key(deferred.id());
    Node node = fragment.node();
    database.update(
        "INSERT INTO fragments VALUES (?, ?, ?, ?)",
        key,
        deferred.id(),
        deferred.hash(),
        naming(fragment));
    addNode(key, node, node, "");
    if (!fragment.columns().isEmpty()) {
      parents.add(
          ColumnRuns.of(lastNode + 1, fragment.columns().size()), Words.indexed(node.name()));
    }
    for (Node column : fragment.columns()) {
      addNode(key, node, column, column.id().substring(node.id().length() + 1));
    }
    for (String alias : new LinkedHashSet<>(fragment.aliases())) {
      aliases.add(Words.fold(alias), key);
    }
    fragment.edges().forEach(edge -> addEdge(key, edge));
    fragment.stars().forEach(star -> addStar(key, star));
    fragment
        .attachments()
        .forEach(
            (name, value) ->
                database.update("INSERT INTO attachments VALUES (?, ?, ?)", key, name, value));
  }

  /** A checksum of all that decides what a name means, small enough for millions to be added up. */
  private static long naming(Fragment fragment) {
    Node node = fragment.node();
    StringBuilder text = new StringBuilder(node.id()).append('\0').append(node.name());
    text.append('\0').append(node.type()).append(node.description()).append('\0');
    text.append(node.isInstalled()).append(node.isUndefined()).append(node.isField());
    fragment.aliases().forEach(alias -> text.append('\0').append(alias));
    for (Node column : fragment.columns()) {
      text.append('\0').append(column.id()).append('\0').append(column.description());
    }
    CRC32C checksum = new CRC32C();
    checksum.update(text.toString().getBytes(StandardCharsets.UTF_8));
    return checksum.getValue();
  }

  /** Each attribute's name and then its value, as they are stored. */
  static List<String> texts(List<Node.Attribute> attributes) {
    List<String> texts = new ArrayList<>();
    attributes.forEach(each -> Collections.addAll(texts, each.name(), each.value()));
    return texts;
  }

  private void addNode(long fragment, Node parent, Node node, String column) {
    List<String> owners = new ArrayList<>();
    for (Owner owner : node.owners()) {
      Collections.addAll(owners, owner.name(), owner.contact(), owner.source());
    }
    List<String> attributes = texts(node.attributes());
    StringBuilder text = new StringBuilder(node.description());
    for (Node.Attribute attribute : node.attributes()) {

      text.append(' ').append(attribute.value());
    }
    node.owners().forEach(owner -> text.append(' ').append(owner.name()));
    String name = column.isEmpty() ? node.name() : column;
    long key = NodeKey.of(++lastNode, node, name, parent.isInstalled());
    nodes.add(
        key,
        fragment,
        column,
        node.type().name(),
        node.name(),
        Words.fold(name),
        parent.isInstalled() ? 1 : 0,
        node.location().file(),
        node.location().line(),
        node.description(),
        Packed.pack(owners),
        Packed.pack(attributes));
    words.add(key, Words.indexed(name));
    if (column.isEmpty()) {
      contexts.add(key, Words.indexed(node.location().file()));
    }
    if (!text.isEmpty()) {
      texts.add(key, Words.indexed(text.toString()));
    }
  }

  private void addEdge(long target, Edge edge) {
    Address from = Address.of(edge.from());
    Location at = edge.evidence().location();
    edges.add(
        key(from.node()),
        from.column(),
        target,
        Address.of(edge.to()).column(),
        edge.kind().name(),
        fileKey(at.file()),
        at.line(),
        edge.evidence().strength().name(),
        FlowText.write(edge.flows()));
  }

  private void addStar(long target, Star star) {
    Location at = star.evidence().location();
    database.update(
        "INSERT INTO stars VALUES (?, ?, ?, ?, ?, ?, ?)",
        key(star.from()),
        target,
        star.kind().name(),
        Packed.pack(star.except()),
        at.file(),
        at.line(),
        star.evidence().strength().name());
  }

  private long key(String id) {
    Long key = keys.get(id);
    if (key == null) {
      throw new IllegalArgumentException("An edge starts at " + id + ", which is not a node");
    }
    return key;
  }

  private long fileKey(String path) {
    Long key = files.get(path);
    if (key == null) {
      key = files.size() + 1L;
      files.put(path, key);
      database.update("INSERT INTO files VALUES (?, ?)", key, path);
    }
    return key;
  }

  /** Sends many rows in each statement, since a call into SQLite costs more than a row does. */
  private final class Inserts {
    private static final int ROWS = 64;

    private final String oneRow;
    private final String manyRows;
    private final int width;
    private final List<Object> values = new ArrayList<>();

    Inserts(String table, int width) {
      String row = "(?" + ",?".repeat(width - 1) + ")";
      this.oneRow = "INSERT INTO " + table + " VALUES " + row;
      this.manyRows = oneRow + ("," + row).repeat(ROWS - 1);
      this.width = width;
    }

    void add(Object... row) {
      Collections.addAll(values, row);
      if (values.size() == width * ROWS) {
        database.update(manyRows, values.toArray());
        values.clear();
      }
    }

    void flush() {
      for (int at = 0; at < values.size(); at += width) {
        database.update(oneRow, values.subList(at, at + width).toArray());
      }
      values.clear();
    }
  }
}
