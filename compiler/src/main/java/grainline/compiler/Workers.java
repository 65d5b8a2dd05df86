package grainline.compiler;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Runs work on threads whose stacks are large enough for deeply nested SQL and macros. */
public final class Workers {
  private static final String NAME = "grainline-worker";
  private static final long STACK_BYTES = 256L << 20;

  private Workers() {}

  /** Starts the work on a new thread. */
  public static <T> Future<T> start(Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    thread(task).start();
    return task;
  }

  /** A thread for each processor. */
  public static ExecutorService pool() {
    return Executors.newFixedThreadPool(
        Runtime.getRuntime().availableProcessors(), Workers::thread);
  }

  private static Thread thread(Runnable task) {
    Thread thread = new Thread(null, task, NAME, STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /** Runs the work on this thread if it is a worker, and else on a new one. */
  static <T> T deep(Supplier<T> work) {
    return Thread.currentThread().getName().equals(NAME) ? work.get() : call(work);
  }

  /** Runs the work on a new thread and waits for it. */
  public static <T> T call(Supplier<T> work) {
    return await(start(work));
  }

  /** The work's result; or what it threw, thrown again. */
  public static <T> T await(Future<T> work) {
    try {
      return work.get();
    } catch (InterruptedException e) {
      work.cancel(true);
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }
}
