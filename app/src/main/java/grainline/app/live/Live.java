package grainline.app.live;

import grainline.core.Digest;
import grainline.core.UsageException;
import grainline.io.snapshot.Snapshot;
import grainline.sources.warehouse.Observations;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Text;
import grainline.tools.status.StatusTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.Workspace;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.lookup.Stamp;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The revision that a server answers from. One thread watches the files and refreshes, and puts a
 * new revision in the place of the old only when it is whole. A question never waits for that.
 */
public final class Live implements AutoCloseable {
  private static final int QUICK = Math.clamp(Runtime.getRuntime().availableProcessors(), 4, 16);
  private static final int SLOW = 3;
  private static final long LEAST_PAUSE_MILLIS = 300;
  private static final long RETRY_MILLIS = 5000;

  /** Looking for changes takes at most this share of one core. */
  private static final int PAUSE_PER_SCAN = 10;

  private final Context context;
  private final PrintStream log;
  private final Semaphore quick = new Semaphore(QUICK, true);
  private final Semaphore slow = new Semaphore(SLOW, true);

  @SuppressWarnings("ThreadPriorityCheck") // Only the answers' speed depends on it.
  private final Thread watcher =
      Thread.ofPlatform()
          .daemon()
          .priority(Thread.MIN_PRIORITY)
          .name("watcher")
          .unstarted(this::watch);

  private final CountDownLatch closing = new CountDownLatch(1);

  private volatile Readers readers;
  private volatile Instant checkedAt = Instant.now();
  private volatile boolean refreshing;
  private volatile @Nullable String failure;
  private volatile @Nullable String followFailure;
  private final AtomicLong refreshes = new AtomicLong();
  private final AtomicLong failures = new AtomicLong();
  private String seen;
  private boolean untidy;
  private long scanMillis;

  /**
   * How fresh the graph is.
   *
   * @param ageSeconds how long ago it was last found to match the files
   * @param failure why it could not be refreshed, or null
   * @param refreshes how often a new graph took the place of the last
   */
  public record Health(
      Stamp revision,
      long ageSeconds,
      boolean refreshing,
      @Nullable String failure,
      long refreshes,
      long failures) {}

  /** Indexes what git tracks of the workspace, and throws if that fails. */
  public Live(Context whole, PrintStream log) {
    context = whole.serving();
    this.log = log;
    context.indexed().createStateFolder();
    Snapshot files = context.withStore(context::workingTree);
    seen = inputs(files);
    readers = open(files);
  }

  /** Starts to watch the files. */
  public Live watching() {
    watcher.start();
    return this;
  }

  /** The context for what needs no index. */
  public Context context() {
    return context;
  }

  /**
   * Answers from one revision. Slow questions, which compile or wait for a warehouse, queue apart
   * from the others.
   */
  public <R> R ask(boolean isSlow, Function<Context, R> question) {
    Semaphore lane = isSlow ? slow : quick;
    lane.acquireUninterruptibly();
    try {
      while (closing.getCount() > 0) {
        Readers current = readers;
        Index index = current.take();
        if (index != null) {
          try {
            return question.apply(context.holding(index.again(isStale())));
          } finally {
            current.giveBack(index);
          }
        }
      }
      throw new UsageException("The server is stopping.");
    } finally {
      lane.release();
    }
  }

  private boolean isStale() {
    return refreshing || failure != null;
  }

  public Health health() {
    return new Health(
        readers.stamp(),
        Duration.between(checkedAt, Instant.now()).toSeconds(),
        refreshing,
        failure != null ? failure : followFailure,
        refreshes.get(),
        failures.get());
  }

  /** Notes whether the branch that is followed could be brought in: null, or why not. */
  void followed(@Nullable String problem) {
    if (problem != null) {
      failed(problem, followFailure);
    }
    followFailure = problem;
  }

  private void failed(String why, @Nullable String before) {
    failures.incrementAndGet();
    if (!why.equals(before)) {
      log.print(new Text(false).line("Still serving the last good graph: " + why));
    }
  }

  private void watch() {
    try {
      long pause = LEAST_PAUSE_MILLIS;
      while (!closing.await(pause, TimeUnit.MILLISECONDS)) {
        long scan = refresh();
        pause = Math.clamp(scan * PAUSE_PER_SCAN, LEAST_PAUSE_MILLIS, RETRY_MILLIS);
        pause = failure == null ? pause : RETRY_MILLIS;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes in whatever has changed, and gives the milliseconds that it took to look. */
  public synchronized long refresh() {
    Instant start = Instant.now();
    try {
      Snapshot files = context.withStore(context::workingTree);
      String now = inputs(files);
      scanMillis = Duration.between(start, Instant.now()).toMillis();
      boolean changed = !now.equals(seen) || failure != null;
      if (closing.getCount() > 0 && (changed || untidy)) {
        refreshing = changed;
        if (!changed) {
          // Readers that began before a checkpoint keep the log from ever starting over.
          context.indexed().checkpoint();
        }
        Readers old = readers;
        readers = open(files);
        old.retire();
        seen = now;
        untidy = changed;
        refreshes.addAndGet(changed ? 1 : 0);
      }
      failure = null;
      checkedAt = followFailure == null ? start : checkedAt;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      String why = e instanceof UsageException ? String.valueOf(e.getMessage()) : e.toString();
      failed(why, failure);
      failure = why;
    } finally {
      refreshing = false;
    }
    return scanMillis;
  }

  /** Changes whenever an answer might. */
  private String inputs(Snapshot files) {
    Workspace workspace = context.indexed();
    StringBuilder text = new StringBuilder(workspace.head());
    text.append(workspace.options().values());
    text.append(new Observations(workspace.stateFolder()).version());
    for (String file : files.files()) {
      text.append('\0')
          .append(file)
          .append('\0')
          .append(files.version(file))
          .append(files.isWithheld(file));
    }
    return Digest.of(text.toString());
  }

  private Readers open(Snapshot listed) {
    Workspace workspace = context.indexed();
    for (Snapshot next = listed; ; next = workspace.workingTree()) {
      Snapshot files = next;
      Index index = context.withStore(() -> workspace.open(() -> files));

      try {
        // Documents and code have stores of their own, which no question should have to refresh.
        context.withStore(
            () -> {
              Context held = context.holding(index);
              DocumentSession.ask(held, index, true, DocumentSession::filesRead);
              return Outcome.of(new StatusTool(), Map.of(), Caller.AGENT, held);
            });
      } catch (RuntimeException | Error e) {
        index.close();
        throw e;
      }
      Optional<Readers> opened = Readers.around(index, QUICK + SLOW, context);
      if (opened.isPresent()) {
        return opened.get();
      }
    }
  }

  @Override
  public void close() {
    closing.countDown();
    synchronized (this) {
      readers.retire();
    }
  }
}
