package grainline.code.evidence;

import grainline.code.link.Sighting;
import grainline.code.unit.Paths;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The compilers' files of a workspace. One that is older than its sources, or not understood, is
 * left out.
 */
public final class CompilerFiles {
  private final Path root;

  /** The folder that each file's paths count from, by its own path. */
  private final NavigableMap<String, String> found = new TreeMap<>();

  private final Map<String, List<Sighting>> sightings = new HashMap<>();
  private final List<Diagnostic> problems = new ArrayList<>();
  private final List<String> used = new ArrayList<>();

  /** Finds them, and reads none. */
  public CompilerFiles(Path root, Snapshot files) {
    this.root = root;
    for (String path : files.files()) {
      if (path.endsWith(".scip")) {
        found.put(path, Paths.folder(path));
      } else if (path.endsWith("Cargo.toml")) {
        String folder = Paths.folder(path);
        for (String name :
            Objects.requireNonNullElse(
                root.resolve(folder + "target/doc").toFile().list(), new String[0])) {
          if (name.endsWith(".json") && !name.startsWith(".")) {
            found.put(folder + "target/doc/" + name, folder);
          }
        }
      }
    }
  }

  private long modified(String path) {
    return root.resolve(path).toFile().lastModified();
  }

  /** Changes whenever one of them does. */
  public String version() {
    return found.keySet().stream().map(path -> path + modified(path)).collect(Collectors.joining());
  }

  /** Reads them. {@code isSource} says which files are indexed, since only those can be newer. */
  public void read(Predicate<String> isSource) {
    found.forEach(
        (path, folder) -> {
          try {
            Report report =
                path.endsWith(".scip")
                    ? Scip.read(root.resolve(path), folder)
                    : Rustdoc.read(root.resolve(path), folder);
            long written = modified(path);
            Optional<String> newer =
                report.sightings().keySet().stream()
                    .filter(isSource)
                    .filter(source -> modified(source) > written)
                    .sorted()
                    .findFirst();
            if (newer.isPresent() || report.sightings().keySet().stream().noneMatch(isSource)) {
              ignore(
                  path,
                  newer
                      .map(source -> "it is older than " + source)
                      .orElse("it covers no file that is here"));
              return;
            }
            used.add(path);
            report
                .sightings()
                .forEach(
                    (source, seen) ->
                        sightings.computeIfAbsent(source, key -> new ArrayList<>()).addAll(seen));
          } catch (IOException | IndexOutOfBoundsException | InvalidPathException e) {
            ignore(path, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
          }
        });
  }

  private void ignore(String path, String reason) {
    problems.add(
        Diagnostic.problem(
            "",
            Code.COMPILER_FILE_IGNORED,
            new Location(path, 1),
            "ignored: " + reason,
            "Make it again with `grainline index --compilers`, or delete it."));
  }

  public List<Sighting> in(String source) {
    return sightings.getOrDefault(source, List.of());
  }

  public List<String> used() {
    return used;
  }

  public List<Diagnostic> problems() {
    return problems;
  }
}
