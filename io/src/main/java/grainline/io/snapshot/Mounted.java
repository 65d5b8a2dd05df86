package grainline.io.snapshot;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The files of several roots as one snapshot. A file belongs to the innermost root around it. */
public final class Mounted extends SortedSnapshot {
  private final Map<String, Snapshot> parts;
  private final List<String> prefixes;

  /** Takes each root's files by its prefix. One of the prefixes is "". */
  public Mounted(Map<String, Snapshot> parts) {
    super(paths(parts));
    this.parts = Map.copyOf(parts);
    this.prefixes = longestFirst(parts);
  }

  /** The files on disk of these roots. */
  public static Snapshot scan(List<Root> roots) {
    Map<String, Snapshot> parts = new HashMap<>();
    List<Path> folders = roots.stream().map(Root::folder).toList();
    roots.forEach(root -> parts.put(root.prefix(), WorkingTree.scan(root.folder(), folders)));
    return parts.size() == 1 ? parts.values().iterator().next() : new Mounted(parts);
  }

  private static List<String> longestFirst(Map<String, Snapshot> parts) {
    return parts.keySet().stream()
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }

  private static List<String> paths(Map<String, Snapshot> parts) {
    List<String> prefixes = longestFirst(parts);
    List<String> paths = new ArrayList<>();
    parts.forEach(
        (prefix, part) -> {
          for (String path : part.files()) {
            if (prefix(prefixes, prefix + path).equals(prefix)) {
              paths.add(prefix + path);
            }
          }
        });
    return paths;
  }

  private static String prefix(List<String> prefixes, String path) {
    for (String prefix : prefixes) {
      if (path.startsWith(prefix)) {
        return prefix;
      }
    }
    return "";
  }

  /** Whether the file lies in a root other than the workspace's own folder. */
  boolean isElsewhere(String path) {
    return !prefix(prefixes, path).isEmpty();
  }

  /** One root's files, by their paths within it. */
  Snapshot part(String prefix) {
    return Objects.requireNonNull(parts.get(prefix));
  }

  private <T> T ask(String path, BiFunction<Snapshot, String, T> question) {
    String prefix = prefix(prefixes, path);
    return question.apply(part(prefix), path.substring(prefix.length()));
  }

  @Override
  public List<String> unreadableFolders() {
    return gather(Snapshot::unreadableFolders);
  }

  @Override
  public List<String> foldersLinkedOut() {
    return gather(Snapshot::foldersLinkedOut);
  }

  private List<String> gather(Function<Snapshot, List<String>> folders) {
    return prefixes.stream()
        .flatMap(prefix -> folders.apply(part(prefix)).stream().map(folder -> prefix + folder))
        .sorted()
        .toList();
  }

  @Override
  public boolean exists(String path) {
    return ask(path, Snapshot::exists);
  }

  @Override
  public boolean isUnshared(String path) {
    return ask(path, Snapshot::isUnshared);
  }

  @Override
  public boolean isAsListed(String path) {
    return ask(path, Snapshot::isAsListed);
  }

  @Override
  public boolean isLive(String path) {
    return ask(path, Snapshot::isLive);
  }

  @Override
  public boolean isWithheld(String path) {
    return ask(path, Snapshot::isWithheld);
  }

  @Override
  public String version(String path) {
    return ask(path, Snapshot::version);
  }

  @Override
  public InputStream open(String path) {
    return ask(path, Snapshot::open);
  }
}
