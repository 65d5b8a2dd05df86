package grainline.workspace.edit;

import grainline.core.Location;
import grainline.core.Replacement;
import grainline.core.UsageException;
import grainline.io.file.FileBatch;
import grainline.io.file.FileErrors;
import grainline.io.snapshot.Overlay;
import grainline.io.snapshot.Snapshot;
import grainline.io.text.SavedText;
import grainline.io.text.UnifiedDiff;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A patch while it is being made. It holds each file as it was first read. */
public final class Draft {
  private final Path workspace;
  private final Snapshot files;
  private final Map<String, SavedText> read = new HashMap<>();
  private final Map<String, List<Replacement>> edits = new TreeMap<>();
  private final Map<String, String> moves = new TreeMap<>();
  private final Set<Manual> manual = new LinkedHashSet<>();

  public Draft(Path workspace, Snapshot files) {
    this.workspace = workspace;
    this.files = files;
  }

  /** Another draft over the same files, with no edits yet. */
  public Draft blank() {
    Draft other = new Draft(workspace, files);
    other.read.putAll(read);
    return other;
  }

  /** Takes over the work of a blank draft that was made from this one. */
  public void take(Draft other) {
    other.read.forEach(read::putIfAbsent);
    other.edits.forEach((file, more) -> edit(file, more, Manual.Kind.SQL));
    manual.addAll(other.manual);
  }

  /** A file's text before any edit, or "" if there is no such file. */
  public String text(String file) {
    return files.exists(file) ? saved(file).text() : "";
  }

  private SavedText saved(String file) {
    return read.computeIfAbsent(
        file,
        path -> {
          try (InputStream in = files.open(path)) {
            return new SavedText(in.readAllBytes());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  public Location locate(String file, int offset) {
    return new Location(
        file, 1 + (int) text(file).chars().limit(offset).filter(c -> c == '\n').count());
  }

  /** Why a file is never written, or "". Links are followed to the file that they lead to. */
  public String obstacle(String file) {
    Path path = real(file);
    Path root = real("");
    String inside = "/" + root.relativize(path).toString().replace('\\', '/');
    if (!path.startsWith(root) || inside.startsWith("/.grainline/")) {
      return "it is outside the workspace's folder";
    }
    if (inside.contains("/dbt_packages/") || inside.contains("/dbt_modules/")) {
      return "it is in an installed package";
    }
    return files.isWithheld(file) ? "git does not track it" : "";
  }

  /** Why some more edits to a file cannot be made, or "". */
  public String obstacle(String file, Collection<Replacement> more) {
    String obstacle = obstacle(file);
    if (obstacle.isEmpty() && Replacement.conflict(with(file, more))) {
      return "another edit is made to the same text";
    }
    return obstacle.isEmpty() && files.exists(file) && !saved(file).canHold(more)
        ? "saving it in its encoding would lose characters"
        : obstacle;
  }

  private List<Replacement> with(String file, Collection<Replacement> more) {
    return Replacement.ordered(
        Stream.concat(edits.getOrDefault(file, List.of()).stream(), more.stream()).toList());
  }

  private Path real(String file) {
    try {
      Path path = workspace.resolve(file);
      return Files.exists(path)
          ? path.toRealPath()
          : Objects.requireNonNull(path.getParent()).toRealPath().resolve(path.getFileName());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Takes edits to one file, all or none, and says which. If it cannot, that is a manual step of
   * this kind.
   */
  public boolean edit(String file, Collection<Replacement> more, Manual.Kind kind) {
    if (more.isEmpty()) {
      return true;
    }
    String obstacle = obstacle(file, more);
    if (obstacle.isEmpty()) {
      edits.put(file, with(file, more));
    } else {
      Location at = locate(file, Replacement.ordered(more).getFirst().span().start());
      leave(at, kind, "this needs an edit, which is not made because " + obstacle);
    }
    return obstacle.isEmpty();
  }

  public void move(String from, String to) {
    saved(from);
    moves.put(from, to);
  }

  public void leave(Location at, Manual.Kind kind, String reason) {
    manual.add(Manual.at(at, kind, reason));
  }

  /** Whether a manual step is listed at this very line. */
  public boolean isLeft(Location at) {
    return manual.stream()
        .anyMatch(step -> step.file().equals(at.file()) && step.line() == at.line());
  }

  public Set<Manual> manual() {
    return Collections.unmodifiableSet(manual);
  }

  public boolean isEdited(String file) {
    return edits.containsKey(file);
  }

  /** Where a place of the edited files is in the files as they are. */
  public Location before(Location after) {
    String file =
        moves.entrySet().stream()
            .filter(move -> move.getValue().equals(after.file()))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(after.file());
    int line = after.line();
    for (Patch.Edit edit : lines(file)) {
      if (edit.line() < line) {
        long added = (edit.now() + " ").lines().count() - (edit.old() + " ").lines().count();
        line = (int) Math.max(edit.line(), line - added);
      }
    }
    return new Location(file, line);
  }

  private SortedSet<String> touched() {
    SortedSet<String> touched = new TreeSet<>(edits.keySet());
    touched.addAll(moves.keySet());
    return touched;
  }

  private String edited(String file) {
    return Replacement.apply(text(file), edits.getOrDefault(file, List.of()));
  }

  /** The workspace as it would be. */
  public Snapshot overlay() {
    Map<String, String> written = new HashMap<>();
    touched().forEach(file -> written.put(moves.getOrDefault(file, file), edited(file)));
    return new Overlay(files, written, moves.keySet());
  }

  private List<Patch.Edit> lines(String file) {
    return edits.containsKey(file) ? LineEdits.of(file, text(file), edits.get(file)) : List.of();
  }

  /** The patch, which is first written to the files if {@code apply} is set. */
  public Patch finish(String title, boolean apply) {
    Optional<Manual> doubt =
        manual.stream().filter(step -> step.kind() == Manual.Kind.UNVERIFIED).findFirst();
    boolean written = apply && doubt.isEmpty() && !touched().isEmpty();
    if (written) {
      write();
    }
    StringBuilder diff = new StringBuilder();
    for (String file : touched()) {
      diff.append(
          UnifiedDiff.of(
              file,
              moves.getOrDefault(file, file),
              files.exists(file) ? saved(file).asSaved(List.of()) : null,
              files.exists(file)
                  ? saved(file).asSaved(edits.getOrDefault(file, List.of()))
                  : edited(file)));
    }
    return new Patch(
        title,
        touched().stream().flatMap(file -> lines(file).stream()).toList(),
        moves.entrySet().stream()
            .map(move -> new Patch.Move(move.getKey(), move.getValue()))
            .toList(),
        manual.stream()
            .sorted(
                Comparator.comparing(Manual::kind)
                    .thenComparing(Manual::file)
                    .thenComparingInt(Manual::line))
            .toList(),
        diff.toString(),
        touched().size(),
        doubt.isEmpty(),
        written);
  }

  private void write() {
    FileBatch batch = new FileBatch();
    for (String file : touched()) {
      if (!files.exists(file)) {
        batch.change(real(file), null, edited(file).getBytes(StandardCharsets.UTF_8));
        continue;
      }
      byte[] after = saved(file).edited(edits.getOrDefault(file, List.of()));
      String target = moves.get(file);
      if (target == null) {
        batch.change(real(file), saved(file).bytes(), after);
      } else {
        batch.change(real(target), null, after);
        batch.change(workspace.resolve(file), saved(file).bytes(), null);
      }
    }
    try {
      batch.commit();
    } catch (IOException e) {
      throw new UsageException(
          FileErrors.explain(new UncheckedIOException(e)).getMessage() + " No file was changed.");
    }
  }
}
