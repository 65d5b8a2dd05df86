package grainline.io.file;

import grainline.core.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Changes several files, all of them or none. */
public final class FileBatch {
  private final List<Step> steps = new ArrayList<>();

  /** What a file must hold now and what it is to hold; null where there is no file. */
  private static final class Step {
    final Path file;
    final byte @Nullable [] before;
    final byte @Nullable [] after;

    Step(Path file, byte @Nullable [] before, byte @Nullable [] after) {
      this.file = file;
      this.before = before;
      this.after = after;
    }
  }

  /** A file is to hold other bytes than it does. Null stands for no file. */
  public void change(Path file, byte @Nullable [] before, byte @Nullable [] after) {
    steps.add(new Step(file, before, after));
  }

  /**
   * Writes all new content beside the files first, so that a full disk stops it before anything
   * changes, and puts back what was replaced if a later step fails. Throws {@link UsageException}
   * if a file does not hold what it must.
   */
  public void commit() throws IOException {
    Map<Step, Path> drafts = new HashMap<>();
    List<Step> done = new ArrayList<>();
    try {
      for (Step step : steps) {
        if (step.after != null) {
          Path draft = step.file.resolveSibling("." + UUID.randomUUID() + ".new");
          drafts.put(step, draft);
          Files.write(draft, step.after, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
          copyPermissions(step.file, draft);
        }
      }
      for (Step step : steps) {
        refuseChanged(step);
      }
      for (Step step : steps) {
        Path draft = drafts.get(step);
        if (draft == null) {
          Files.delete(step.file);
        } else {
          AtomicFiles.publish(draft, step.file);
        }
        done.add(step);
      }
    } catch (IOException e) {
      for (Step step : done.reversed()) {
        undo(step);
      }
      throw e;
    } finally {
      for (Path draft : drafts.values()) {
        Files.deleteIfExists(draft);
      }
    }
  }

  private static void copyPermissions(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(from, PosixFileAttributeView.class);
    if (view != null && Files.exists(from)) {
      Files.setPosixFilePermissions(to, view.readAttributes().permissions());
    }
  }

  private static void refuseChanged(Step step) throws IOException {
    boolean exists = Files.exists(step.file, LinkOption.NOFOLLOW_LINKS);
    if (!Arrays.equals(exists ? Files.readAllBytes(step.file) : null, step.before)) {
      throw new UsageException(
          step.file
              + " has changed since it was read. Nothing was written; run the command again.");
    }
    if (exists && !Files.isWritable(step.file)) {
      throw new UsageException(step.file + " is read-only. Nothing was written.");
    }
  }

  private static void undo(Step step) throws IOException {
    if (step.before == null) {
      Files.delete(step.file);
    } else {
      AtomicFiles.replace(
          step.file,
          draft -> {
            Files.write(draft, Objects.requireNonNull(step.before));
            copyPermissions(step.file, draft);
            return draft;
          });
    }
  }
}
