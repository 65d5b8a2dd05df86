package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.Revision;
import grainline.compiler.cache.Build;
import grainline.core.Address;
import grainline.core.Digest;
import grainline.documents.store.LibraryStore;
import grainline.graph.store.Graph;
import grainline.io.file.FileTrees;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.sources.Definition;
import grainline.sources.warehouse.Observations;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.FileCopies;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.Personal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Erases the values of personal columns from the state folder, whenever a refresh finds that the
 * marks or the profiles have changed. A derived store that may hold such a value is deleted whole,
 * which also rids it of free pages and its log, and does not wait for a server's readers.
 */
final class Erasure {
  /** The name under which a graph keeps its {@link #marks}. */
  static final String MARKS = "marks";

  private final Path folder;
  private final Path cache;
  private final Observations observations;

  Erasure(Path stateFolder) {
    folder = stateFolder;
    cache = stateFolder.resolve("cache");
    observations = new Observations(stateFolder);
  }

  /** A value that changes with the profiles, and with whatever marks a column as personal. */
  static byte[] marks(Revision revision, State state) {
    if (!state.observations().exist()) {
      return new byte[0];
    }
    Digest digest =
        new Digest()
            .add(Build.STAMP)
            .add(state.warehouse())
            .add(PersonalColumns.listed(state.files()).toString());
    for (Compiled relation : revision.relations().values()) {
      if (PersonalColumns.isTagged(relation.definition().node().attributes())) {
        digest.add(relation.id());
      }
      for (Definition.Column column : relation.definition().columns()) {
        if (PersonalColumns.isTagged(column.attributes())) {
          digest.add(relation.id()).add(column.name());
        }
      }
    }
    return digest.finish().getBytes(StandardCharsets.UTF_8);
  }

  /** Whether the stores have yet to be checked against this graph's marks. */
  boolean isDue(Graph graph) {
    byte[] marks = graph.meta(MARKS).orElse(new byte[0]);
    try {
      return marks.length > 0
          && !(Files.exists(done()) && Arrays.equals(marks, Files.readAllBytes(done())));
    } catch (IOException e) {
      throw new StoreException("Cannot read " + done(), e);
    }
  }

  private Path done() {
    return cache.resolve("erased");
  }

  /**
   * Erases what is due. The history comes last, so that a run which is killed finds the same work
   * again.
   *
   * @param discardGraphs closes the index, and deletes the graphs and the cache of analyses
   * @return whether the graphs were discarded, after which one must be written and checked again
   */
  boolean run(Index index, Runnable discardGraphs) {
    if (!isDue(index.graph())) {
      return false;
    }
    try (History history = observations.open()) {
      History.Current current = history.current().orElse(null);
      List<StoredTable> catalog = current == null ? List.of() : current.inventory().tables();
      Map<String, History.Kept> profiles = history.latest();
      PersonalColumns personal = new PersonalColumns(index, catalog, profiles);
      Map<String, Set<String>> linked = new HashMap<>();
      catalog.forEach(table -> linked.put(table.relation().toString(), personal.of(table)));
      Map<History.Profiled, Set<String>> held = held(history, current, personal, linked);
      dropCopies(catalog, linked);
      boolean unlinked = unlinkDocuments(index, personal);
      // Their keys hold the graph's revision and the history's version, so none is of use now.
      FileTrees.delete(cache.resolve("answers"));
      // Stores that were never checked may keep, in free pages, what the history has let go.
      boolean discard =
          !held.isEmpty()
              || (!Files.exists(done())
                  && profiles.values().stream()
                      .flatMap(kept -> kept.profile().columns().stream())
                      .anyMatch(ColumnProfile::personal));
      if (unlinked || discard) {
        FileTrees.delete(cache.resolve("cypher"));
      }
      byte[] marks = index.graph().meta(MARKS).orElseThrow();
      if (discard) {
        discardGraphs.run();
        Database.delete(cache.resolve("commits.db"));
      }
      if (!held.isEmpty()) {
        history.eraseValues(held);
      }
      Files.write(done(), marks);
      return discard;
    } catch (WarehouseException e) {
      if (!Files.exists(folder.resolve("graph.db"))) {
        throw new StoreException("Cannot erase personal data from " + folder, e);
      }
      // The graph names a history that cannot be used, and holds nothing from it.
      return false;
    } catch (IOException e) {
      throw new StoreException("Cannot erase personal data from " + folder, e);
    }
  }

  /**
   * Takes data and SQL out of the messages of runs that an earlier build kept. The caches that may
   * quote them go first, so that a run which is killed finds the same work again.
   */
  void maskRuns(Runnable discardCaches) {
    if (!observations.exist()) {
      return;
    }
    try (History history = observations.open()) {
      if (history.hasQuotingRuns()) {
        discardCaches.run();
        FileTrees.delete(cache.resolve("answers"));
        history.maskRuns();
      }
    } catch (WarehouseException e) {
      // The refresh reports a history that cannot be used, and a message is masked as it is read.
    } catch (IOException e) {
      throw new StoreException("Cannot erase the messages of runs from " + folder, e);
    }
  }

  private void dropCopies(List<StoredTable> catalog, Map<String, Set<String>> personal)
      throws IOException {
    Set<String> versions = new HashSet<>();
    List<String> unkept = new ArrayList<>();
    for (StoredTable table : catalog) {
      if (personal.getOrDefault(table.relation().toString(), Set.of()).isEmpty()) {
        versions.add(table.version());
      } else {
        unkept.add(table.relation().schema() + "." + table.relation().name());
      }
    }
    FileCopies.keepOnly(cache, versions, unkept);
  }

  /** The tables whose profiles hold personal data, each with the columns to erase. */
  private static Map<History.Profiled, Set<String>> held(
      History history,
      History.@Nullable Current current,
      PersonalColumns personal,
      Map<String, Set<String>> linked) {
    Map<String, StoredTable> present = new HashMap<>();
    if (current != null) {
      current
          .inventory()
          .tables()
          .forEach(table -> present.put(table.relation().toString(), table));
    }
    Map<History.Profiled, Set<String>> held = new HashMap<>();
    for (History.Profiled table : history.profiled()) {
      Set<String> former = new HashSet<>(table.columns());
      StoredTable stored = present.get(table.relation());
      if (current != null && stored != null && table.place().equals(current.place())) {
        stored.columns().forEach(column -> former.remove(column.name()));
      }
      Set<String> erased = new HashSet<>(personal.ofNamesakes(table.name(), former));
      erased.addAll(linked.getOrDefault(table.relation(), Set.of()));
      erased.retainAll(table.columns());
      if (!erased.isEmpty() || table.quotesPersonal()) {
        held.put(table, erased);
      }
    }
    return held;
  }

  /** Starts the library afresh with only the other key values, if it has personal ones. */
  private boolean unlinkDocuments(Index index, PersonalColumns personal) {
    Path file = folder.resolve("documents.db");
    if (!Files.exists(file)) {
      return false;
    }
    LibraryStore store = new LibraryStore(file, Build.STAMP);
    Map<String, Set<String>> kept;
    try {
      kept = store.write(writer -> new TreeMap<String, Set<String>>(writer.library().keyValues()));
    } catch (StoreException e) {
      if (!e.isDamage()) {
        throw e;
      }
      store.delete();
      return true;
    }
    boolean found =
        kept.entrySet()
            .removeIf(
                column -> {
                  Address at = Address.of(column.getKey());
                  return column.getValue().stream().anyMatch(Personal::isIn)
                      || index
                          .graph()
                          .node(at.node())
                          .filter(table -> personal.has(table, at.column()))
                          .isPresent();
                });
    if (found) {
      store.delete();
      store.write(
          writer -> {
            kept.forEach(writer::keyValues);
            return kept;
          });
    }
    return found;
  }
}
