package grainline.workspace.index;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Lets one thread of one process refresh a workspace. The system frees it if the process dies. */
final class RefreshLock implements AutoCloseable {
  private static final long POLL_MILLIS = 25;

  /** A file lock belongs to a whole process, so its threads take turns here first. */
  private static final Map<Path, Semaphore> TURNS = new ConcurrentHashMap<>();

  private final Semaphore turn;
  private final FileChannel channel;

  private RefreshLock(Semaphore turn, FileChannel channel) {
    this.turn = turn;
    this.channel = channel;
  }

  /** The lock, or null if someone else still holds it when patience runs out. */
  static @Nullable RefreshLock take(Path folder, Duration patience, Runnable waiting)
      throws IOException {
    Path file = folder.toRealPath().resolve("refresh.lock");
    Semaphore turn = TURNS.computeIfAbsent(file, key -> new Semaphore(1));
    long start = System.nanoTime();
    while (true) {
      RefreshLock lock = turn.tryAcquire() ? tryFile(file, turn) : null;
      if (lock != null || System.nanoTime() - start > patience.toNanos()) {
        return lock;
      }
      waiting.run();
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("Interrupted while waiting for another index", e);
      }
    }
  }

  private static @Nullable RefreshLock tryFile(Path file, Semaphore turn) throws IOException {
    RefreshLock lock = null;
    FileChannel channel = null;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      lock = channel.tryLock() == null ? null : new RefreshLock(turn, channel);
      return lock;
    } finally {
      if (lock == null) {
        if (channel != null) {
          channel.close();
        }
        turn.release();
      }
    }
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      turn.release();
    }
  }
}
