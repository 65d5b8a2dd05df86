package grainline.app.cli;

import grainline.compiler.Progress;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shows long work on standard error: one line redrawn on a terminal, and each step once in a log.
 */
final class ProgressLine implements Progress, AutoCloseable {
  private static final int BAR_WIDTH = 20;
  private static final int STEP_WIDTH = 40;
  private static final long QUIET_START = TimeUnit.MILLISECONDS.toNanos(300);
  private static final long REDRAW = TimeUnit.MILLISECONDS.toNanos(80);
  private static final long QUIET_LOG = TimeUnit.SECONDS.toNanos(5);
  private static final String ERASE = "\r\033[K";

  private final PrintStream err;
  private final boolean live;
  private final Supplier<Long> clock;
  private final Set<String> logged = new HashSet<>();
  private long next;
  private boolean drawn;
  private boolean closed;
  private @Nullable Thread ticker;
  private String step = "";
  private int done;
  private int total;

  ProgressLine(PrintStream err, boolean live, Supplier<Long> clock) {
    this.err = err;
    this.live = live;
    this.clock = clock;
    next = clock.get() + (live ? QUIET_START : QUIET_LOG);
  }

  @Override
  public synchronized void report(String newStep, int newDone, int newTotal) {
    step = newStep;
    done = newDone;
    total = newTotal;
    if (ticker == null) {
      ticker = Thread.ofPlatform().daemon().name("progress").start(this::tick);
    }
    draw();
  }

  /**
   * A step that began in the quiet start, or just after a redraw, may be the one that takes long.
   */
  private void tick() {
    try {
      while (draw()) {
        Thread.sleep(Duration.ofNanos(QUIET_START));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether there may be more to draw. */
  private synchronized boolean draw() {
    long now = clock.get();
    if (closed || now - next < 0) {
      return !closed;
    }
    next = now + (live ? REDRAW : 0);
    String name = step.replaceAll("\\p{Cntrl}", "?");
    String count = total > 0 ? " " + done + "/" + total : "";
    if (!live) {
      if (logged.add(name)) {
        err.println(name);
      }
      return true;
    }
    int filled = total > 0 ? Math.clamp((long) BAR_WIDTH * done / total, 0, BAR_WIDTH) : 0;
    String bar = total > 0 ? " " + "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled) : "…";
    err.print(ERASE + name.substring(0, Math.min(name.length(), STEP_WIDTH)) + bar + count);
    drawn = true;
    return true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (drawn) {
      err.print(ERASE);
      drawn = false;
    }
  }
}
