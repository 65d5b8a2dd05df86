package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.Compiler;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.Workers;
import grainline.compiler.config.CodeOwners;
import grainline.compiler.config.Configuration;
import grainline.compiler.config.Remembered;
import grainline.compiler.config.Roots;
import grainline.core.Digest;
import grainline.graph.store.GraphStore;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.snapshot.Mounted;
import grainline.io.snapshot.Past;
import grainline.io.snapshot.Snapshot;
import grainline.io.snapshot.Tracked;
import grainline.sources.Source;
import grainline.sources.warehouse.Observations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A folder of inputs and the index that is kept of it. Safe to share between threads. */
public final class Workspace {

  /** How long a question waits for another process's refresh before it uses the previous graph. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final Duration FOREVER = Duration.ofDays(365);

  private final Path root;
  private final Progress progress;
  private final Revisions revisions;
  private final boolean published;
  private final StateFolder folder;
  private final Indexer indexer;

  /**
   * What a refresh did.
   *
   * @param analyzed how many definitions were analyzed anew and not found in the cache
   * @param written how many nodes were written, columns aside
   */
  public record Refresh(int analyzed, int written, int removed) {
    public static final Refresh NOTHING = new Refresh(0, 0, 0);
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
    this.folder = new StateFolder(this.root);
    this.indexer = new Indexer(this, folder, revisions, progress);
  }

  private Workspace(Workspace whole) {
    root = whole.root;
    progress = whole.progress;
    revisions = whole.revisions.apart();
    published = true;
    folder = whole.folder;
    indexer = new Indexer(this, folder, revisions, progress);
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

  /** {@code .grainline/}, or a folder in the user's cache if the workspace is read-only. */
  public Path stateFolder() {
    return folder.path();
  }

  /** The state folder, made if it is missing. */
  public Path createStateFolder() {
    return folder.create();
  }

  /** The file of analyses, which holds nothing that is peculiar to this checkout. */
  public Path cacheFile() {
    return folder.cacheFile();
  }

  public Remembered options() {
    return folder.options();
  }

  public void remember(Remembered options) {
    folder.remember(options);
  }

  /** Folds each store's write-ahead log into its file, as far as open readers allow. */
  public void checkpoint() {
    folder.checkpoint();
  }

  /** Throws the graphs away, for when reading one shows that its file is damaged. */
  public void discard() {
    folder.discardGraphs();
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
    StoredGraph stored = StoredGraph.read(folder.graph());
    State state = Workers.await(scan);
    if (stored != null) {
      if (stored.isCurrent(state, revisions) && !new Erasure(stateFolder()).isDue(stored.graph())) {
        return stored.open(state, false);
      }
      stored.close();
    }
    boolean refreshed =
        indexer.refresh(stored == null || published ? FOREVER : PATIENCE, false, state) != null;
    StoredGraph fresh = StoredGraph.read(folder.graph());
    if (published && fresh != null && !fresh.isCurrent(state, revisions)) {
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
      GraphStore store =
          new GraphStore(folder.pastFile(Digest.of(past.commits() + " " + published)));
      boolean current;
      try (StoredGraph stored = StoredGraph.read(store)) {
        current = stored != null && stored.isCurrent(state, revisions);
      }
      if (!current) {
        indexer.write(state, store, false, false);
      }
      StoredGraph stored = Objects.requireNonNull(StoredGraph.read(store));
      return new Index(
          stored.graph(), stored.overview(), new Index.Origin(now.files(), head, true, false));
    }
  }

  /**
   * Another reader of the revision that an index holds, with no look at the files. There is none if
   * the store has moved on.
   */
  public Optional<Index> openBeside(Index index) {
    StoredGraph stored = StoredGraph.read(folder.graph());
    if (stored == null) {
      return Optional.empty();
    }
    if (!Arrays.equals(
        stored.graph().meta(StoredGraph.INPUTS).orElse(null),
        index.graph().meta(StoredGraph.INPUTS).orElse(null))) {
      stored.close();
      return Optional.empty();
    }
    return Optional.of(index.through(stored.graph(), index.isStale()));
  }

  /** Brings the index up to date; with {@code rebuild}, from nothing and without the cache. */
  public Refresh refresh(Snapshot workingTree, boolean rebuild) {
    return Objects.requireNonNull(indexer.refresh(FOREVER, rebuild, state(workingTree)));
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

  /** What the workspace held when it was last indexed, if it was. This never indexes. */
  public Optional<Overview> lastOverview() {
    StoredGraph stored = StoredGraph.read(folder.graph());
    if (stored == null) {
      return Optional.empty();
    }
    stored.graph().close();
    return Optional.of(stored.overview());
  }

  private RootState rootState(Roots roots, Snapshot files) {
    return RootState.of(root, roots, !(published && files.isUnshared(Configuration.FILE)));
  }

  State state(Snapshot files) {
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
}
