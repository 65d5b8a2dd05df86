package grainline.documents.store;

import grainline.core.Diagnostic;
import grainline.graph.store.Packed;
import grainline.io.store.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one refresh inside its store's transaction. */
public final class LibraryWriter {
  private static final List<String> BY_PLACE =
      List.of("bodies", "aliases", "links", "names", "mentions", "value_mentions");
  private static final String LINKS =
      "SELECT x.key, p.uri, x.style, x.written, x.state, x.target"
          + " FROM links x JOIN places p ON p.key = x.place ";

  private final Database database;
  private final long firstNew;
  private long lastPlace;

  /** Where a link leads, in the terms of {@link Link}. */
  public record Target(Link.State state, String to) {}

  /** A stored link that may have to be resolved again. */
  public record Open(long key, String from, Page.Style style, String written, Target target) {}

  LibraryWriter(Database database) {
    this.database = database;
    lastPlace = database.number("SELECT max(key) FROM places");
    firstNew = lastPlace + 1;
  }

  /** The library with all that has been written so far. It must not be closed. */
  public Library library() {
    return new Library(database);
  }

  /** The places that this refresh adds have this key and those above it. */
  public long firstNew() {
    return firstNew;
  }

  public void meta(String name, String value) {
    database.update("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value);
  }

  public void remove(Library.File file) {
    String places = " IN (SELECT key FROM places WHERE file = ?)";
    for (String table : BY_PLACE) {
      database.update("DELETE FROM " + table + " WHERE place" + places, file.key());
    }
    database.update("DELETE FROM words WHERE rowid" + places, file.key());
    database.update("DELETE FROM comments WHERE rowid" + places, file.key());
    database.update("DELETE FROM places WHERE file = ?", file.key());
    database.update("DELETE FROM files WHERE key = ?", file.key());
  }

  /** Adds a file, with what kept it from being read whole, and gives its key. */
  public long addFile(String path, String version, String hash, @Nullable Diagnostic problem) {
    database.update(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        path,
        version,
        hash,
        problem == null ? "" : problem.code().label(),
        problem == null ? "" : problem.message(),
        problem == null ? "" : problem.help());
    return database.number("SELECT last_insert_rowid()");
  }

  public void add(long file, Page page) {
    long document = lastPlace + 1;
    List<String> attributes = new ArrayList<>();
    page.attributes().forEach(a -> Collections.addAll(attributes, a.name(), a.value()));
    Page.Part whole = page.parts().getFirst();
    for (Page.Part part : page.parts()) {
      boolean first = part.parent() < 0;
      database.update(
          "INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          ++lastPlace,
          file,
          document,
          first ? 0 : document + part.parent(),
          part.uri(),
          part.type().name(),
          part.name(),
          part.line(),
          Packed.pack(part.anchors()),
          first ? Packed.pack(attributes) : "");
      StringBuilder text = new StringBuilder(Prose.of(part.body()));
      StringBuilder context = new StringBuilder(Uris.path(whole.uri()));
      if (first) {
        page.aliases().forEach(alias -> text.append('\n').append(alias));
        page.attributes().forEach(attribute -> text.append('\n').append(attribute.value()));
      }
      for (int at = part.parent(); at >= 0; at = page.parts().get(at).parent()) {
        context.append('\n').append(page.parts().get(at).name());
      }
      addText(part.name(), context.toString(), part.body(), text.toString());
      for (Page.Reference link : part.references()) {
        database.update(
            "INSERT INTO links VALUES (NULL, ?, ?, ?, ?, ?, 'NO_LINK', '')",
            lastPlace,
            link.line(),
            link.style().name(),
            link.target(),
            link.label());
      }
      for (Page.Name name : part.names()) {
        database.update(
            "INSERT INTO names VALUES (?, ?, ?, ?)",
            lastPlace,
            name.text(),
            name.naming().name(),
            name.line());
      }
    }
    page.aliases()
        .forEach(alias -> database.update("INSERT INTO aliases VALUES (?, ?)", document, alias));
  }

  /** Adds a comment of a SQL file. */
  public void addComment(long file, String path, int line, String text) {
    database.update(
        "INSERT INTO places VALUES (?, ?, 0, 0, ?, 'QUERY', '', ?, '', '')",
        ++lastPlace,
        file,
        "comment:" + path + ":" + line,
        line);
    database.update("INSERT INTO bodies VALUES (?, ?)", lastPlace, text);
    database.update(
        "INSERT INTO comments (rowid, text) VALUES (?, ?)", lastPlace, Prose.spaced(text));
  }

  private void addText(String name, String context, String body, String text) {
    database.update("INSERT INTO bodies VALUES (?, ?)", lastPlace, body);
    database.update(
        "INSERT INTO words (rowid, name, context, text) VALUES (?, ?, ?, ?)",
        lastPlace,
        Prose.spaced(name),
        Prose.spaced(context),
        Prose.spaced(text));
  }

  /** The links of the places whose key is at least this one. */
  public List<Open> links(long firstKey) {
    return database.list(LINKS + "WHERE x.place >= ?", LibraryWriter::open, firstKey);
  }

  /** The links that lead to a document or into it. */
  public List<Open> linksInto(String document) {
    return database.list(
        LINKS + "WHERE x.target = ? OR (x.target > ? AND x.target < ?)",
        LibraryWriter::open,
        document,
        document + "#",
        document + "$");
  }

  /** The distinct web addresses that documents link to. */
  public List<String> addresses() {
    return database.list(
        "SELECT DISTINCT written FROM links WHERE written LIKE 'http%'", row -> row.getString(1));
  }

  public void resolve(Open link, Target target) {
    if (!target.equals(link.target())) {
      database.update(
          "UPDATE links SET state = ?, target = ? WHERE key = ?",
          target.state().name(),
          target.to(),
          link.key());
    }
  }

  public void clearMentions() {
    database.update("DELETE FROM mentions");
  }

  public void mention(long place, Mention mention) {
    insert("mentions", place, mention);
  }

  /** Replaces the documented values of a column, and forgets the places that named the old. */
  public void keyValues(String column, Collection<String> values) {
    database.update("DELETE FROM key_values WHERE node = ?", column);
    database.update("DELETE FROM value_mentions WHERE node = ?", column);
    values.forEach(value -> database.update("INSERT INTO key_values VALUES (?, ?)", column, value));
  }

  public void mentionValue(long place, Mention mention) {
    insert("value_mentions", place, mention);
  }

  private void insert(String table, long place, Mention mention) {
    database.update(
        "INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?)",
        place,
        mention.location().line(),
        mention.node(),
        mention.text(),
        mention.strength().name());
  }

  private static Open open(ResultSet row) throws SQLException {
    return new Open(
        row.getLong(1),
        row.getString(2),
        Page.Style.valueOf(row.getString(3)),
        row.getString(4),
        new Target(Link.State.valueOf(row.getString(5)), row.getString(6)));
  }
}
