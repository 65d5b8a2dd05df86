package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.Workers;
import grainline.compiler.cache.Build;
import grainline.compiler.cache.Codec;
import grainline.compiler.cache.DiskCache;
import grainline.core.Diagnostic;
import grainline.graph.store.GraphStore;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.workspace.index.Workspace.Refresh;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Compiles a workspace and writes its graph, one process at a time. */
final class Indexer {
  private final Workspace workspace;
  private final StateFolder folder;
  private final Revisions revisions;
  private final Progress progress;
  private final Hashes hashes = new Hashes();

  Indexer(Workspace workspace, StateFolder folder, Revisions revisions, Progress progress) {
    this.workspace = workspace;
    this.folder = folder;
    this.revisions = revisions;
    this.progress = progress;
  }

  /** The files are listed again if the lock had to be waited for. */
  @Nullable Refresh refresh(Duration patience, boolean rebuild, State known) {
    AtomicBoolean waited = new AtomicBoolean();
    Runnable waiting =
        () -> {
          waited.set(true);
          progress.report("Waiting for another index", 0, 0);
        };
    try (RefreshLock lock = RefreshLock.take(folder.create(), patience, waiting)) {
      if (lock == null) {
        return null;
      }
      State state = waited.get() ? workspace.state(workspace.workingTree()) : known;
      if (rebuild) {
        Database.delete(folder.cacheFile());
      }
      boolean first;
      boolean current;
      try (StoredGraph stored = StoredGraph.read(folder.graph())) {
        first = stored == null;
        current = !rebuild && stored != null && stored.isCurrent(state, revisions);
      }
      if (first && Files.exists(folder.path().resolve("graph.db"))) {
        // What another build stored may hold private values, which would stay in free pages.
        folder.discardGraphs();
        Database.delete(folder.cacheFile());
      }
      if (first) {
        new Erasure(folder.path()).maskRuns(() -> Database.delete(folder.cacheFile()));
      }
      Refresh refresh =
          current ? Refresh.NOTHING : write(state, folder.graph(), rebuild || first, true);
      while (erasePersonal(state)) {
        write(workspace.state(state.files()), folder.graph(), true, true);
      }
      return refresh;
    } catch (IOException e) {
      throw new StoreException("Cannot lock " + folder.path(), e);
    }
  }

  /** Erases the values of columns that have become personal. True if the graph went with them. */
  private boolean erasePersonal(State state) {
    try (StoredGraph stored = StoredGraph.read(folder.graph())) {
      return stored != null
          && new Erasure(folder.path())
              .run(
                  stored.open(state, false),
                  () -> {
                    stored.close();
                    folder.discardGraphs();
                    Database.delete(folder.cacheFile());
                  });
    }
  }

  Refresh write(State state, GraphStore store, boolean rebuild, boolean present) {

    try (DiskCache cache = revisions.cache()) {
      Revisions.Made made = present ? revisions.ofPresent(state, rebuild) : revisions.ofPast(state);
      Revision revision = made.revision();
      progress.report("Writing the graph", 0, 0);
      Future<Boolean> saving =
          Workers.start(
              () -> {
                cache.save();
                return true;
              });
      List<Diagnostic> problems = new ArrayList<>(revision.problems());
      if (present) {
        Runs.keep(folder.path(), revision.links().runs()).ifPresent(problems::add);
      }
      Refresh refresh = save(made, state, problems, store, rebuild);
      Workers.await(saving);
      return refresh;
    }
  }

  private Refresh save(
      Revisions.Made made,
      State state,
      List<Diagnostic> problems,
      GraphStore store,
      boolean rebuild) {
    Revision revision = made.revision();
    Fragments fragments = new Fragments(revision, hashes, state.files());
    Overview overview = Overview.of(revision, fragments.hash(), made.variables());
    Map<String, byte[]> meta =
        Map.of(
            StoredGraph.BUILD,
            Build.STAMP.getBytes(StandardCharsets.UTF_8),
            StoredGraph.INPUTS,
            made.inputs().getBytes(StandardCharsets.UTF_8),
            Erasure.MARKS,
            Erasure.marks(revision, state),
            StoredGraph.OVERVIEW,
            Codec.encode(overview));
    GraphStore.Change change =
        store.refresh(fragments.deferredFragments(), problems, meta, rebuild);
    long analyzed = revision.relations().values().stream().filter(Compiled::isAnalyzedAnew).count();
    return new Refresh((int) analyzed, change.written(), change.removed());
  }
}
