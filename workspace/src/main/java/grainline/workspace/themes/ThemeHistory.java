package grainline.workspace.themes;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.graph.store.Packed;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.sources.warehouse.Observations;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.workspace.Context;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;

/** Snapshots of the themes, kept in {@code history.db} beside the warehouse's profiles. */
public final class ThemeHistory implements AutoCloseable {
  private final Database database;

  /** One snapshot, with each theme's documents from T1 on, the most central first. */
  public record Kept(ThemeSnapshot about, List<List<String>> themes) {}

  public ThemeHistory(Context context) {
    Path folder = context.indexed().createStateFolder();
    try (History history = new Observations(folder).open()) {
      history.verify();
    } catch (WarehouseException e) {
      throw new UsageException(e.reason());
    }
    database = Database.open(folder.resolve("history.db"));
    try {
      database.run(
          "CREATE TABLE IF NOT EXISTS theme_snapshot (id INTEGER PRIMARY KEY, name TEXT NOT NULL,"
              + " taken TEXT NOT NULL, head TEXT NOT NULL, resolution REAL NOT NULL, themes TEXT NOT NULL)");
    } catch (StoreException e) {
      database.close();
      throw e;
    }
  }

  /** Keeps the themes if they are given a name, or differ from the last at this resolution. */
  public Kept keep(List<Theme> themes, double resolution, String head, String name) {
    if (name.matches("\\d+|previous")) {
      throw new UsageException("A snapshot's name cannot be a number or 'previous'.");
    }
    List<List<String>> members = themes.stream().map(Theme::documents).toList();
    database.run("BEGIN IMMEDIATE");
    if (!name.isEmpty() && !where("name = ?", name).isEmpty()) {
      throw new UsageException(
          "There is a snapshot called '" + name + "' already. Choose another name.");
    }
    List<Kept> last =
        where("id = (SELECT max(id) FROM theme_snapshot WHERE resolution = ?)", resolution);
    if (!name.isEmpty()
        || last.isEmpty()
        || !sets(last.getFirst().themes()).equals(sets(members))) {
      database.update(
          "INSERT INTO theme_snapshot VALUES (NULL, ?, ?, ?, ?, ?)",
          name,
          Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
          head,
          resolution,
          Packed.pack(members.stream().map(Packed::pack).toList()));
      last = where("id = last_insert_rowid()");
    }
    database.run("COMMIT");
    return last.getFirst();
  }

  private static List<Set<String>> sets(List<List<String>> themes) {
    return themes.stream().map(Set::copyOf).toList();
  }

  public List<ThemeSnapshot> all() {
    return where("1 = 1").stream().map(Kept::about).toList();
  }

  /**
   * The snapshot with this name or number; "previous" is the one before another, at its resolution.
   */
  public Kept find(String name, Kept later) {
    List<Kept> found =
        name.equals("previous")
            ? where("id < ? AND resolution = ?", later.about().id(), later.about().resolution())
            : where("(name = ?1 AND name <> '') OR CAST(id AS TEXT) = ?1", name);
    if (found.isEmpty()) {
      throw new UsageException(
          "There is no snapshot '" + name + "'. `themes --snapshots` lists them.");
    }
    return found.getLast();
  }

  private List<Kept> where(String condition, Object... arguments) {
    return database.list(
        "SELECT id, name, taken, head, resolution, themes FROM theme_snapshot WHERE "
            + condition
            + " ORDER BY id",
        row -> {
          List<List<String>> themes =
              Packed.unpack(row.getString(6)).stream().map(Packed::unpack).toList();
          return new Kept(
              new ThemeSnapshot(
                  row.getInt(1),
                  Phrases.orNull(row.getString(2)),
                  row.getString(3),
                  Phrases.orNull(row.getString(4)),
                  row.getDouble(5),
                  themes.size()),
              themes);
        },
        arguments);
  }

  @Override
  public void close() {
    database.close();
  }
}
