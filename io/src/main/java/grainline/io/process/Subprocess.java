package grainline.io.process;

import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program to run in a folder. */
public final class Subprocess {
  private final ProcessBuilder builder;
  private Runnable tick = () -> {};

  /** How a program ended. One that ran out of time has not {@code finished}. */
  public record Result(boolean finished, int status, String output, String errors) {
    public boolean succeeded() {
      return finished && status == 0;
    }
  }

  public Subprocess(Path folder, List<String> command) {
    builder = new ProcessBuilder(command).directory(folder.toFile());
  }

  /** Sets a variable of its environment. */
  public Subprocess with(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  /** Takes variables out of its environment. */
  public Subprocess without(String... names) {
    builder.environment().keySet().removeAll(List.of(names));
    return this;
  }

  /** Gives it a file as its input. */
  public Subprocess reading(Path file) {
    builder.redirectInput(file.toFile());
    return this;
  }

  /** Makes its errors a part of its output. */
  public Subprocess merged() {
    builder.redirectErrorStream(true);
    return this;
  }

  /** Has {@link #run} do something five times a second. */
  public Subprocess ticking(Runnable action) {
    tick = action;
    return this;
  }

  /**
   * Starts it for a caller that talks to it, and ends it. Errors that are not merged are dropped.
   */
  public Process start() throws IOException {
    return builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  /**
   * Runs it to its end. If time runs out or the thread is interrupted, it ends with all that it
   * started.
   */
  public Result run(Duration limit) throws IOException {
    // Files, since a pipe stays open for as long as any of its children lives.
    Path output = Files.createTempFile("grainline", ".out");
    Path errors = Files.createTempFile("grainline", ".err");
    try {
      Process process =
          builder.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
      return new Result(
          await(process, limit),
          process.exitValue(),
          TextDecoder.read(output),
          TextDecoder.read(errors));
    } finally {
      Files.deleteIfExists(output);
      Files.deleteIfExists(errors);
    }
  }

  private boolean await(Process process, Duration limit) throws IOException {
    long start = System.nanoTime();
    try {
      process.getOutputStream().close();
      while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
        if (System.nanoTime() - start > limit.toNanos()) {
          return false;
        }
        tick.run();
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("it was interrupted");
    } finally {
      if (process.isAlive()) {
        List<ProcessHandle> started = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        started.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }
}
