package grainline.sources.warehouse;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.history.SetAside;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The catalog and newest profiles of the workspace's warehouse, as they were last read. */
public final class Observations {
  private static final Location WAREHOUSE = new Location("warehouse", 1);

  private final Path folder;
  private final Path file;

  /** {@code stateFolder} is the workspace's {@code .grainline/}. */
  public Observations(Path stateFolder) {
    folder = stateFolder;
    file = stateFolder.resolve("history.db");
  }

  /** Whether a warehouse was ever read. */
  public boolean exist() {
    return Files.exists(file);
  }

  /** The history, which is created if there is none. Throws {@link WarehouseException}. */
  public History open() {
    Database.prepareDriver();
    return History.open(file);
  }

  /** A value that changes whenever {@link #over} would give something else. */
  public String version() {
    return storedVersion() + String.join(" ", SetAside.in(folder));
  }

  private String storedVersion() {
    if (!exist()) {
      return "";
    }
    try (History history = open()) {
      return history.version();
    } catch (WarehouseException e) {
      return exist() ? reason(e) : "";
    }
  }

  /**
   * The definitions that the warehouse says more about, each to replace the one with its id, and
   * new ones for the tables that nothing defines.
   */
  public Contribution over(Collection<Definition> definitions, Snapshot snapshot) {
    List<Diagnostic> problems = new ArrayList<>();
    List<Definition> found = List.of();
    if (exist()) {
      try (History history = open()) {
        Inventory inventory = history.current().map(History.Current::inventory).orElse(null);
        if (inventory != null) {
          inventory.notes().forEach(note -> problems.add(unread(note)));
          found = new Merger(definitions, snapshot, inventory, history.latest(), problems).merge();
        }
      } catch (WarehouseException e) {
        problems.add(unread(reason(e)));
      }
    }
    SetAside.in(folder).forEach(name -> problems.add(setAside(name)));
    return new Contribution(found, List.of(), List.of(), problems, List.of());
  }

  /**
   * Why the history cannot be used, for a graph that goes on without it. A full disk is thrown
   * instead, so that the last whole graph stays.
   */
  public String reason(WarehouseException failure) {
    if (failure.getCause() instanceof Exception cause && StoreException.isOfDisk(cause)) {
      throw new StoreException("Cannot write " + file, cause);
    }
    return failure.reason();
  }

  private static Diagnostic setAside(String name) {
    return Diagnostic.problem(
        "",
        Code.STORE_SET_ASIDE,
        new Location(".grainline/" + name, 1),
        "was found damaged and set aside, so answers lack what it held",
        "Restore a copy under its former name, or go on without it. Then delete this file.");
  }

  private static Diagnostic unread(String note) {
    return Diagnostic.problem(
        "", Code.WAREHOUSE_UNREAD, WAREHOUSE, note, "Fix that, then run `grainline index`.");
  }

  static Location location(StoredName relation) {
    return new Location(WAREHOUSE.file() + "/" + relation.schema() + "/" + relation.name(), 1);
  }
}
