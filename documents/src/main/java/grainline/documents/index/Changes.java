package grainline.documents.index;

import grainline.documents.store.Library;
import grainline.io.snapshot.Git;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When each document last changed, and by whom. It is asked of git only by answers that show it.
 */
public final class Changes {
  private static final int MAX_NAMED = 200;

  /** {@code author} and {@code commit} are null for a file that differs from its last commit. */
  public record Change(String date, @Nullable String author, @Nullable String commit) {}

  private Changes() {}

  /** The last commit of each file if that is what the file holds, and else nothing. */
  public static Map<String, Change> committed(List<Library.File> files, Disk disk) {
    Map<Path, Map<String, Library.File>> byRepository = new HashMap<>();
    Map<Path, Optional<Path>> tops = new HashMap<>();
    for (Library.File file : files) {
      Path path = disk.path(file.path()).toAbsolutePath().normalize();
      tops.computeIfAbsent(path.getParent(), Git::top)
          .ifPresent(
              top ->
                  byRepository
                      .computeIfAbsent(top, key -> new HashMap<>())
                      .put(top.relativize(path).toString().replace('\\', '/'), file));
    }
    Map<String, Change> changes = new HashMap<>();
    byRepository.forEach((top, pending) -> read(top, pending, changes));
    return changes;
  }

  /** The time at which a file was last written. */
  public static Change written(String path, Disk disk) {
    long millis = disk.path(path).toFile().lastModified();
    return new Change(
        Instant.ofEpochMilli(millis).truncatedTo(ChronoUnit.SECONDS).toString(), null, null);
  }

  /** Reads the log only until each file has been seen. */
  private static void read(
      Path top, Map<String, Library.File> pending, Map<String, Change> changes) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "--literal-pathspecs",
                "-c",
                "core.quotePath=false",
                "log",
                "--raw",
                "--no-abbrev",
                "--no-renames",
                "--no-show-signature",
                "--no-color",
                "-c",
                "--format=%x01%H %at %aN",
                "--"));
    command.addAll(pending.size() <= MAX_NAMED ? pending.keySet() : List.of());
    try {
      Process git = Git.command(top, command).start();
      try (BufferedReader log = git.inputReader(StandardCharsets.UTF_8)) {
        Change change = null;
        for (String line = log.readLine();
            line != null && !pending.isEmpty();
            line = log.readLine()) {
          int tab = line.indexOf('\t');
          if (line.startsWith("\u0001")) {
            String[] parts = line.substring(1).split(" ", 3);
            change =
                new Change(
                    Instant.ofEpochSecond(Long.parseLong(parts[1])).toString(), parts[2], parts[0]);
          } else if (change != null && tab > 0) {
            Library.File file = pending.get(line.substring(tab + 1));
            // The id that the commit gave the file stands last, before the letter of its status.
            if (file != null
                && line.substring(0, line.lastIndexOf(' ', tab)).endsWith(file.hash())) {
              changes.put(file.path(), change);
              pending.remove(line.substring(tab + 1));
            }
          }
        }
      } finally {
        git.destroy();
      }
    } catch (IOException | NumberFormatException e) {
      // Without git, or without a history, the files' own times stand in.
      pending.clear();
    }
  }
}
