package grainline.compiler.index;

import grainline.compiler.Compiler;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.cache.DiskCache;
import grainline.compiler.cache.WarmCache;
import grainline.sources.Cache;
import grainline.sources.Source;
import grainline.sources.snapshot.Digest;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles the states of one workspace through its caches. Safe to share between threads. */
final class Revisions {
  private final List<Source> sources;
  private final Function<String, @Nullable String> environment;
  private final Progress progress;
  private final Supplier<Path> cacheFile;
  private final WarmCache warm = new WarmCache();
  private final Map<Object, Made> lent = new ConcurrentHashMap<>();
  private volatile SoftReference<@Nullable Made> lastBase = new SoftReference<>(null);
  private @Nullable DiskCache cache;

  /**
   * A revision and what it was made from.
   *
   * @param variables the environment variables that were looked up
   */
  record Made(Revision revision, List<String> variables, String inputs, Instant day) {}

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
      return work.apply(compiler(state, new Environment(environment), today(), warm.over(open)));
    }
  }

  /** The revision of a state. Unless it is {@code cold}, what this process holds is used. */
  Made of(State state, boolean cold) {
    Instant day = today();
    for (Made made : cold ? List.<Made>of() : lent.values()) {
      if (isOf(made, state, day)) {
        return made;
      }
    }
    return make(state, day, cold ? cache() : warm.over(cache()));
  }

  /** The base is kept for the next comparison, and the head lent to a refresh during the work. */
  <T> T compare(State before, State after, BiFunction<Revision, Revision, T> work) {
    try (DiskCache open = cache()) {
      Instant day = today();
      Cache shared = warm.over(open);
      Made base = lastBase.get();
      if (base == null || !isOf(base, before, day)) {
        base = make(before, day, shared);
        lastBase = new SoftReference<>(base);
      }
      Made head = make(after, day, shared);
      Object loan = new Object();
      lent.put(loan, head);
      try {
        return work.apply(base.revision(), head.revision());
      } finally {
        lent.remove(loan);
      }
    }
  }

  private boolean isOf(Made made, State state, Instant day) {
    return made.day().equals(day) && made.inputs().equals(inputs(state, made.variables()));
  }

  private Made make(State state, Instant day, Cache through) {
    Environment seen = new Environment(environment);
    Revision revision = compiler(state, seen, day, through).compileLazily(state.files());
    List<String> variables = seen.lookedUp();
    return new Made(revision, variables, inputs(state, variables), day);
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
    StringBuilder text = new StringBuilder().append(state.options().values());
    text.append('\0').append(state.roots().version()).append('\0').append(state.warehouse());
    Environment masked = new Environment(environment);
    for (String variable : variables) {
      String value = masked.apply(variable);
      text.append('\0').append(value == null ? "" : "=" + value);
    }
    state.files().foldersLinkedOut().forEach(folder -> text.append('\0').append(folder));
    state.files().unreadableFolders().forEach(folder -> text.append('\0').append(folder));
    for (String path : state.files().files()) {
      if (Compiler.watches(sources, path)) {
        text.append('\0').append(path).append('\0').append(state.files().version(path));
      }
    }
    return Digest.of(text.toString());
  }
}
