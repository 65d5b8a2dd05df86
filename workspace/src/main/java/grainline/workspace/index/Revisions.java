package grainline.workspace.index;

import grainline.compiler.Compiled;
import grainline.compiler.Compiler;
import grainline.compiler.PreviousCompilation;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.cache.DiskCache;
import grainline.compiler.cache.WarmCache;
import grainline.compiler.config.Configuration;
import grainline.compiler.config.Environment;
import grainline.core.Code;
import grainline.core.Digest;
import grainline.io.snapshot.SharedVersions;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Cache;
import grainline.sources.Disclosure;
import grainline.sources.Source;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles the states of one workspace through its caches. Safe to share between threads. */
final class Revisions {
  private static final int MAX_HELD = 500;

  private final List<Source> sources;
  private final Function<String, @Nullable String> environment;
  private final Progress progress;
  private final Supplier<Path> cacheFile;
  private final WarmCache warm = new WarmCache();
  private final WarmCache edits = new WarmCache();
  private final Map<Snapshot, String> watched = Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<Object, Made> lent = new ConcurrentHashMap<>();
  private volatile SoftReference<@Nullable Base> lastBase = new SoftReference<>(null);
  private final Track present = new Track();
  private final Track edited = new Track();
  private @Nullable DiskCache cache;

  /**
   * A revision and what it was made from.
   *
   * @param variables the environment variables that were looked up
   */
  record Made(
      Revision revision,
      List<String> variables,
      Disclosure disclosure,
      String inputs,
      Instant day) {}

  /**
   * A revision that was read whole, and that later ones with the same setting can start from.
   *
   * @param base what was asked by the revision that it is an edit of, if it is one
   */
  private record Origin(
      PreviousCompilation previousRun,
      Environment seen,
      List<String> variables,
      String setting,
      Instant day,
      @Nullable Disclosure base) {}

  /** The earlier side of a comparison, with what an edit of it can start from. */
  private record Base(
      Made made, PreviousCompilation previousRun, Environment seen, Snapshot files) {}

  /** Revisions that may learn the same of private values, and so can start from one another. */
  private static final class Track {
    private volatile SoftReference<@Nullable Origin> lastWhole = new SoftReference<>(null);
  }

  Revisions(
      List<Source> sources,
      Function<String, @Nullable String> environment,
      Progress progress,
      Supplier<Path> cacheFile) {
    this.sources = sources;
    this.environment = environment;
    this.progress = progress;
    this.cacheFile = cacheFile;
  }

  /** The same for other files, which must not start from a reading of these. */
  Revisions apart() {
    return new Revisions(sources, environment, progress, cacheFile);
  }

  /** Close it after each use, and after the last use of a revision that was made meanwhile. */
  synchronized DiskCache cache() {
    Path file = cacheFile.get();
    if (cache == null || !cache.file().equals(file)) {
      cache = new DiskCache(file, DiskCache.DEFAULT_CAPACITY);
    }
    return cache;
  }

  <T> T withCompiler(State state, Function<Compiler, T> work) {
    try (DiskCache open = cache()) {
      Environment seen = new Environment(environment, state.disclosure());
      return work.apply(compiler(state, seen, today(), warm.over(open)));
    }
  }

  /** Runs work on the revision that a state would have with no warehouse. */
  <T> T withoutWarehouse(State state, Function<Revision, T> work) {
    try (DiskCache open = cache()) {
      Compiler.Surround surround =
          new Compiler.Surround(
              state.options(),
              new Environment(environment, state.disclosure()),
              today(),
              state.roots().codeOwners());
      return work.apply(
          new Compiler(sources, surround, open, progress).compileLazily(state.files()).revision());
    }
  }

  /**
   * The revision of the working tree. Unless it is {@code cold}, what this process holds is used.
   */
  Made ofPresent(State state, boolean cold) {
    Instant day = today();
    if (cold) {
      present.lastWhole.clear();
      edited.lastWhole.clear();
      return read(state, day, cache());
    }
    for (Made made : lent.values()) {
      if (made.disclosure().isUnaffected() && isOf(made, state, day)) {
        return made;
      }
    }
    return fromLastWhole(present, state, day, null)
        .orElseGet(() -> whole(present, state, day, null));
  }

  /** The revision of a commit. */
  Made ofPast(State state) {
    return read(state, today(), warm.over(cache()));
  }

  /**
   * The head is an edit under review, and learns no more of private values than the base does. The
   * base is kept for the next comparison, and the head lent to a refresh during the work.
   */
  <T> T compare(State before, State after, BiFunction<Revision, Revision, T> work) {
    try (DiskCache open = cache()) {
      Instant day = today();
      Base base = base(before, after.files(), day, open);
      Disclosure disclosure = base.made().disclosure();
      Made head =
          fromLastWhole(edited, after, day, disclosure)
              .or(() -> fromBase(base, before, after, day))
              .orElseGet(() -> whole(edited, after, day, disclosure));
      Object loan = new Object();
      lent.put(loan, head);
      try {
        return work.apply(base.made().revision(), head.revision());
      } finally {
        lent.remove(loan);
        if (disclosure.hasRefused() && before.allowed() == null) {
          // The symbols that it withheld from this edit would stay withheld from the base.
          lastBase.clear();
        }
      }
    }
  }

  private Base base(State state, Snapshot head, Instant day, DiskCache open) {
    Base base = lastBase.get();
    if (base == null || !isOf(base.made(), state, day)) {
      Environment seen = new Environment(environment, state.disclosure());
      Snapshot files = new SharedVersions(state.files(), head);
      PreviousCompilation run = compiler(state, seen, day, warm.keeping(open)).compileLazily(files);
      base = new Base(made(run.revision(), state, seen, day), run, seen, files);
      lastBase = new SoftReference<>(base);
    }
    return base;
  }

  /** An edit to SQL alone shares with its base all that it does not reach. */
  private Optional<Made> fromBase(Base base, State before, State after, Instant day) {
    List<String> variables = base.made().variables();
    if (!setting(before.with(base.files(), ""), variables)
        .equals(setting(before.with(after.files(), ""), variables))) {
      return Optional.empty();
    }
    Disclosure disclosure = base.made().disclosure();
    disclosure.share();
    Environment seen = base.seen().limited();
    return compiler(after, seen, day, edits.over(cache()))
        .compileAfter(base.previousRun(), after.files())
        .map(revision -> made(revision, after, base.seen(), day));
  }

  private boolean isOf(Made made, State state, Instant day) {
    return made.day().equals(day) && made.inputs().equals(inputs(state, made.variables()));
  }

  /**
   * Only the present starts from the last whole reading, which goes on reading its files from the
   * disk. For a commit, that may hold other text.
   */
  private Optional<Made> fromLastWhole(
      Track track, State state, Instant day, @Nullable Disclosure base) {
    Origin origin = track.lastWhole.get();
    if (origin == null
        || !Objects.equals(origin.base(), base)
        || !origin.day().equals(day)
        || !origin.setting().equals(setting(state, origin.variables()))) {
      return Optional.empty();
    }
    return compiler(state, origin.seen(), day, edits.over(cache()))
        .compileAfter(origin.previousRun(), state.files())
        .map(revision -> made(revision, state, origin.seen(), day));
  }

  private Made whole(Track track, State state, Instant day, @Nullable Disclosure base) {
    track.lastWhole.clear();
    Environment seen =
        new Environment(environment, base == null ? state.disclosure() : base.limited());
    PreviousCompilation previousRun =
        compiler(state, seen, day, warm.over(cache())).compileLazily(state.files());
    Made made = made(previousRun.revision(), state, seen, day);
    if (isWorthKeeping(made.revision())) {
      track.lastWhole =
          new SoftReference<>(
              new Origin(
                  previousRun,
                  seen,
                  made.variables(),
                  setting(state, made.variables()),
                  day,
                  base));
    }
    return made;
  }

  /**
   * What was analyzed anew is held in full, which after a large change is too much. A file that
   * could not be read must be tried again, since a new permission changes no version.
   */
  private static boolean isWorthKeeping(Revision revision) {
    return revision.relations().values().stream().filter(Compiled::isAnalyzedAnew).count()
            <= MAX_HELD
        && revision.problems().stream()
            .noneMatch(problem -> problem.code() == Code.UNREADABLE_FILE);
  }

  private Made read(State state, Instant day, Cache through) {
    Environment seen = new Environment(environment, state.disclosure());
    return made(
        compiler(state, seen, day, through).compileLazily(state.files()).revision(),
        state,
        seen,
        day);
  }

  private Made made(Revision revision, State state, Environment seen, Instant day) {
    List<String> variables = seen.lookedUp();
    return new Made(revision, variables, seen.disclosure(), inputs(state, variables), day);
  }

  /** The day's start, so that a template which reads the clock renders the same all day. */
  private static Instant today() {
    return Instant.now().truncatedTo(ChronoUnit.DAYS);
  }

  private Compiler compiler(State state, Environment seen, Instant day, Cache through) {
    return new Compiler(
        sources,
        new Compiler.Surround(
            state.options(),
            seen,
            day,
            state.roots().codeOwners(),
            state.observations(),
            state.roots().problems()),
        through,
        progress);
  }

  /** A hash of all that a state's revision is made from, if it reads these variables. */
  String inputs(State state, List<String> variables) {
    return Digest.of(
        setting(state, variables), watched.computeIfAbsent(state.files(), this::watched));
  }

  /** The same state, with the slow part of {@link #inputs} done by this thread. */
  State hashed(State state) {
    watched.computeIfAbsent(state.files(), this::watched);
    return state;
  }

  private String watched(Snapshot files) {
    StringBuilder text = new StringBuilder();
    for (String path : files.files()) {
      if (Compiler.watches(sources, path)) {
        text.append('\0').append(path).append('\0').append(files.version(path));
        text.append(files.isWithheld(path) ? " withheld" : "");
      }
    }
    return Digest.of(text.toString());
  }

  /** All of that but the files which sources read. */
  private String setting(State state, List<String> variables) {
    StringBuilder text = new StringBuilder().append(state.options().values());
    text.append('\0').append(state.files().version(Configuration.FILE));
    text.append('\0').append(state.roots().version()).append('\0').append(state.warehouse());
    text.append('\0').append(state.allowed());
    text.append('\0').append(Configuration.mayHavePrivateVars(state.files()));
    for (String variable : variables) {
      text.append('\0').append(Environment.state(environment, variable));
    }
    state.files().foldersLinkedOut().forEach(folder -> text.append('\0').append(folder));
    state.files().unreadableFolders().forEach(folder -> text.append('\0').append(folder));
    return text.toString();
  }
}
