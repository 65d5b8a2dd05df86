package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.Compiler;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.Workers;
import grainline.compiler.cache.Build;
import grainline.compiler.cache.Codec;
import grainline.compiler.cache.DiskCache;
import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Configuration;
import grainline.compiler.config.Remembered;
import grainline.compiler.config.Roots;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.graph.store.Graph;
import grainline.graph.store.GraphStore;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.snapshot.Mounted;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Snapshot;
import grainline.io.snapshot.Tracked;
import grainline.io.store.Database;
import grainline.io.store.StoreException;
import grainline.sources.Source;
import grainline.sources.warehouse.Observations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of inputs and the index that is kept of it. Safe to share between threads. */
public final class Workspace {
  private static final String STATE_FOLDER = ".grainline";
  private static final String OVERVIEW = "overview";
  private static final String BUILD = "build";
  private static final String INPUTS = "inputs";

  /** How long a question waits for another process's refresh before it uses the previous graph. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int PAST_GRAPHS = 4;

  private static final Duration FOREVER = Duration.ofDays(365);

  private static final AtomicBoolean WARMED = new AtomicBoolean();

  private final Path root;
  private final Progress progress;
  private final Revisions revisions;
  private final Hashes hashes = new Hashes();
  private final boolean published;

  /**
   * What a refresh did.
   *
   * @param analyzed how many definitions were analyzed anew and not found in the cache
   * @param written how many nodes were written, columns aside
   */
  public record Refresh(int analyzed, int written, int removed) {
    public static final Refresh NOTHING = new Refresh(0, 0, 0);
  }

  /** A stored graph that this build wrote. */
  private record Stored(Graph graph, Overview overview) implements AutoCloseable {
    Index open(State state, boolean stale) {
      return new Index(
          graph, overview, new Index.Origin(state.files(), state.head(), false, stale));
    }

    @Override
    public void close() {
      graph.close();
    }
  }

  public Workspace(
      Path root,
      List<Source> sources,
      Function<String, @Nullable String> environment,
      Progress progress) {
    this.root = root.toAbsolutePath().normalize();
    this.progress = progress;
    this.revisions = new Revisions(sources, environment, progress, this::cacheFile);
    this.published = false;
  }

  private Workspace(Workspace whole) {
    root = whole.root;
    progress = whole.progress;
    revisions = whole.revisions.apart();
    published = true;
  }

  /**
   * The workspace as others may see it. Its working tree holds only what git tracks, and no commit
   * that is asked about learns more of private values than that does.
   */
  public Workspace published() {
    return new Workspace(this);
  }

  public boolean isPublished() {
    return published;
  }

  /** Starts to load SQLite beside other work. What goes wrong shows when it is first used. */
  public static void warmUp() {
    if (!WARMED.getAndSet(true)) {
      Workers.launch(Database::warmUp);
    }
  }

  /** {@code .grainline/}, or a folder in the user's cache if the workspace is read-only. */
  public Path stateFolder() {
    Path own = root.resolve(STATE_FOLDER);
    return Files.isWritable(Files.exists(own) ? own : root)
        ? own
        : Database.userCache().resolve("workspaces").resolve(Digest.of(root.toString()));
  }

  /** The state folder, made if it is missing. */
  public Path createStateFolder() {
    Path folder = stateFolder();
    try {
      if (!Files.isDirectory(folder.resolve("cache"))) {
        Files.createDirectories(folder.resolve("cache"));
      }
      if (!Files.exists(folder.resolve(".gitignore"))) {
        Files.writeString(folder.resolve(".gitignore"), "*\n");
      }
      return folder;
    } catch (IOException e) {
      throw new StoreException("Cannot write to " + folder, e);
    }
  }

  public Remembered options() {
    try {
      return Remembered.read(stateFolder().resolve("options.properties"));
    } catch (IOException e) {
      throw new StoreException("Cannot read the remembered options", e);
    }
  }

  public void remember(Remembered options) {
    try {
      options.write(createStateFolder().resolve("options.properties"));
    } catch (IOException e) {
      throw new StoreException("Cannot remember the options", e);
    }
  }

  /** The roots, as grainline.yml lists them now. */
  public Roots roots() {
    return new Roots(root, stateFolder());
  }

  /** What git has checked out in each root now, as {@link Index#head} writes it. */
  public String head() {
    return RootState.head(roots().present());
  }

  /** The CODEOWNERS of all roots, for files that are not in the graph. */
  public CodeOwners codeOwners(Snapshot files) {
    CodeOwners outer = rootState(roots(), files).codeOwners();
    return CodeOwners.PLACES.stream()
        .filter(files::exists)
        .findFirst()
        .map(place -> outer.withOwn(files.text(place)))
        .orElse(outer);
  }

  /** Clones or updates the roots that have a URL. Gives a note for each that could not be. */
  public List<String> fetchRoots() {
    createStateFolder();
    return roots().fetch();
  }

  /** The files of all roots. Each path leads from the workspace to its file on disk. */
  public Snapshot workingTree() {
    return published ? Tracked.scan(roots().present()) : Mounted.scan(roots().present());
  }

  /** The index, brought up to date first. When nothing changed, this takes no lock. */
  public Index open() {
    return open(this::workingTree);
  }

  /** The same, for a caller that has just listed the working tree. */
  public Index open(Supplier<Snapshot> files) {
    Future<State> scan = Workers.start(() -> revisions.hashed(state(files.get())));
    Stored stored = stored(store());
    State state = Workers.await(scan);
    if (stored != null) {
      if (isCurrent(stored, state) && !new Erasure(stateFolder()).isDue(stored.graph())) {
        return stored.open(state, false);
      }
      stored.close();
    }
    boolean refreshed =
        refresh(stored == null || published ? FOREVER : PATIENCE, false, state) != null;
    Stored fresh = stored(store());
    if (published && fresh != null && !isCurrent(fresh, state)) {
      // Another process may have written the graph of all files since.
      fresh.close();
      return open(files);
    }
    return fresh == null ? open() : fresh.open(state, !refreshed);
  }

  /**
   * The index of a revision, written as {@link Past} says. The graphs of the last few are kept.
   * Throws {@link grainline.io.snapshot.GitException}.
   */
  public Index openAt(String revision) {
    State now = limited(state(workingTree()));
    try (Past past = Past.at(roots().present(), now.files(), revision)) {
      String head =
          past.commits().entrySet().stream()
              .map(each -> (each.getKey() + " " + each.getValue().substring(0, 8)).strip())
              .collect(Collectors.joining(", "));
      State state = now.with(past.files(), head);
      GraphStore store = new GraphStore(pastFile(Digest.of(past.commits() + " " + published)));
      boolean current;
      try (Stored stored = stored(store)) {
        current = stored != null && isCurrent(stored, state);
      }
      if (!current) {
        write(state, store, false, false);
      }
      Stored stored = Objects.requireNonNull(stored(store));
      return new Index(
          stored.graph(), stored.overview(), new Index.Origin(now.files(), head, true, false));
    }
  }

  /**
   * Another reader of the revision that an index holds, with no look at the files. There is none if
   * the store has moved on.
   */
  public Optional<Index> openBeside(Index index) {
    Stored stored = stored(store());
    if (stored == null) {
      return Optional.empty();
    }
    if (!Arrays.equals(
        stored.graph().meta(INPUTS).orElse(null), index.graph().meta(INPUTS).orElse(null))) {
      stored.close();
      return Optional.empty();
    }
    return Optional.of(index.through(stored.graph(), index.isStale()));
  }

  /** Folds each store's write-ahead log into its file, as far as open readers allow. */
  public void checkpoint() {
    for (String name : List.of("graph.db", "documents.db", "code.db")) {
      Path file = stateFolder().resolve(name);
      if (Files.exists(file)) {
        try (Database database = Database.open(file)) {
          database.run("PRAGMA wal_checkpoint(PASSIVE)");
        }
      }
    }
  }

  private Path pastFile(String name) {
    dropPast(name, PAST_GRAPHS - 1);
    return stateFolder().resolve("cache").resolve("at-" + name + ".db");
  }

  /** Deletes the graphs of past revisions, but for the named one and the newest few others. */
  private void dropPast(String name, int kept) {
    Path file = createStateFolder().resolve("cache").resolve("at-" + name + ".db");
    try (Stream<Path> all = Files.list(file.getParent())) {
      all.filter(
              other -> !other.equals(file) && other.getFileName().toString().matches("at-.*\\.db"))
          .sorted(Comparator.comparingLong(other -> -other.toFile().lastModified()))
          .skip(kept)
          .toList()
          .forEach(Database::delete);
    } catch (IOException e) {
      throw new StoreException("Cannot list " + file.getParent(), e);
    }
  }

  /** Brings the index up to date; with {@code rebuild}, from nothing and without the cache. */
  public Refresh refresh(Snapshot workingTree, boolean rebuild) {
    return Objects.requireNonNull(refresh(FOREVER, rebuild, state(workingTree)));
  }

  /** Throws the graphs away, for when reading one shows that its file is damaged. */
  public void discard() {
    store().delete();
    dropPast("", 0);
  }

  /** Runs work that compiles snapshots of this workspace, with its options and its cache. */
  public <T> T withCompiler(Function<Compiler, T> work) {
    return revisions.withCompiler(limited(state(new MemorySnapshot(Map.of()))), work);
  }

  /** The same for a caller's text, which may learn of private values only what an index shows. */
  <T> T withCompiler(Index index, Function<Compiler, T> work) {
    State state = state(new MemorySnapshot(Map.of()));
    return revisions.withCompiler(state.limitedTo(index.overview().questions()), work);
  }

  /**
   * Runs work on the revisions of two snapshots, which it must not keep. The head's templates learn
   * no more of private values than the base's.
   */
  public <T> T compare(Snapshot base, Snapshot head, BiFunction<Revision, Revision, T> work) {
    State after = state(head);
    return revisions.compare(limited(after).with(base, ""), after, work);
  }

  /** A server's callers choose the commit, which may be of a branch that nobody has reviewed. */
  private State limited(State state) {
    return published
        ? state.limitedTo(lastOverview().map(Overview::questions).orElse(List.of()))
        : state;
  }

  /**
   * The analyses of the SQL in the files that git tracks, by their keys in the cache. They are made
   * without the warehouse, whose profiles would put its values in them.
   */
  public Map<String, Record> analysesToShare() {
    Snapshot files = published().workingTree();
    return revisions.withoutWarehouse(
        state(files),
        revision -> {
          Map<String, Record> analyses = new TreeMap<>();
          for (Compiled relation : revision.relations().values()) {
            if (!files.isWithheld(relation.definition().node().location().file())) {
              relation.borrowed().queries().forEach(query -> query.addTo(analyses));
            }
          }
          return analyses;
        });
  }

  /** The files are listed again if the lock had to be waited for. */
  private @Nullable Refresh refresh(Duration patience, boolean rebuild, State known) {
    AtomicBoolean waited = new AtomicBoolean();
    Runnable waiting =
        () -> {
          waited.set(true);
          progress.report("Waiting for another index", 0, 0);
        };
    try (RefreshLock lock = RefreshLock.take(createStateFolder(), patience, waiting)) {
      if (lock == null) {
        return null;
      }
      State state = waited.get() ? state(workingTree()) : known;
      if (rebuild) {
        Database.delete(cacheFile());
      }
      boolean first;
      boolean current;
      try (Stored stored = stored(store())) {
        first = stored == null;
        current = !rebuild && stored != null && isCurrent(stored, state);
      }
      if (first && Files.exists(stateFolder().resolve("graph.db"))) {
        // What another build stored may hold private values, which would stay in free pages.
        discard();
        Database.delete(cacheFile());
      }
      if (first) {
        new Erasure(stateFolder()).maskRuns(() -> Database.delete(cacheFile()));
      }
      Refresh refresh = current ? Refresh.NOTHING : write(state, store(), rebuild || first, true);
      while (erasePersonal(state)) {
        write(state(state.files()), store(), true, true);
      }
      return refresh;
    } catch (IOException e) {
      throw new StoreException("Cannot lock " + stateFolder(), e);
    }
  }

  /** Erases the values of columns that have become personal. True if the graph went with them. */
  private boolean erasePersonal(State state) {
    try (Stored stored = stored(store())) {
      return stored != null
          && new Erasure(stateFolder())
              .run(
                  stored.open(state, false),
                  () -> {
                    stored.close();
                    discard();
                    Database.delete(cacheFile());
                  });
    }
  }

  private Refresh write(State state, GraphStore store, boolean rebuild, boolean present) {
    warmUp();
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
        Runs.keep(stateFolder(), revision.links().runs()).ifPresent(problems::add);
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
            BUILD,
            Build.STAMP.getBytes(StandardCharsets.UTF_8),
            INPUTS,
            made.inputs().getBytes(StandardCharsets.UTF_8),
            Erasure.MARKS,
            Erasure.marks(revision, state),
            OVERVIEW,
            Codec.encode(overview));
    GraphStore.Change change =
        store.refresh(fragments.deferredFragments(), problems, meta, rebuild);
    long analyzed = revision.relations().values().stream().filter(Compiled::isAnalyzedAnew).count();
    return new Refresh((int) analyzed, change.written(), change.removed());
  }

  /** The file of analyses, which holds nothing that is peculiar to this checkout. */
  public Path cacheFile() {
    return createStateFolder().resolve("cache").resolve("summaries.db");
  }

  /** What the workspace held when it was last indexed, if it was. This never indexes. */
  public Optional<Overview> lastOverview() {
    Stored stored = stored(store());
    if (stored == null) {
      return Optional.empty();
    }
    stored.graph().close();
    return Optional.of(stored.overview());
  }

  private GraphStore store() {
    return new GraphStore(stateFolder().resolve("graph.db"));
  }

  private RootState rootState(Roots roots, Snapshot files) {
    return RootState.of(root, roots, !(published && files.isUnshared(Configuration.FILE)));
  }

  private State state(Snapshot files) {
    Roots roots = roots();
    Observations observations = new Observations(stateFolder());
    return new State(
        files,
        options(),
        rootState(roots, files),
        observations,
        observations.version(),
        RootState.head(roots.present()),
        null);
  }

  /** The last committed index, or null if there is none that this build wrote. */
  private static @Nullable Stored stored(GraphStore store) {
    Graph graph = store.read().orElse(null);
    if (graph == null) {
      return null;
    }
    try {
      byte[] build = graph.meta(BUILD).orElse(new byte[0]);
      if (new String(build, StandardCharsets.UTF_8).equals(Build.STAMP)) {
        Overview overview = Codec.decode(graph.meta(OVERVIEW).orElseThrow(), Overview.class);
        return new Stored(graph, overview);
      }
    } catch (StoreException e) {
      if (!e.isDamage()) {
        graph.close();
        throw e;
      }
    } catch (IllegalArgumentException | NoSuchElementException e) {
      graph.close();
      store.delete();
      return null;
    }
    graph.close();
    return null;
  }

  private boolean isCurrent(Stored stored, State state) {
    String inputs = revisions.inputs(state, stored.overview().environment());
    return Arrays.equals(
        inputs.getBytes(StandardCharsets.UTF_8), stored.graph().meta(INPUTS).orElse(null));
  }
}
