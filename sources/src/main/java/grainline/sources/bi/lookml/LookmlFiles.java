package grainline.sources.bi.lookml;

import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.sources.LinkContext;
import grainline.sql.text.Placeholder;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parsed files of all LookML projects: which project each is in, and what it includes. */
final class LookmlFiles {
  private static final String MANIFEST = "manifest.lkml";
  private static final Pattern CONSTANT = Pattern.compile("@\\{\\s*(\\w+)\\s*}");

  private final SortedMap<String, Entry> files = new TreeMap<>();
  private final SortedMap<String, Project> projects = new TreeMap<>();
  private final Project loose = new Project("looker", "", new HashMap<>());
  private final Map<String, Set<String>> closures = new HashMap<>();
  private final List<String> models;
  private final boolean whole;

  /** {@code folder} is "" or ends in a slash. */
  record Project(String name, String folder, Map<String, String> constants) {}

  LookmlFiles(Snapshot snapshot, LinkContext linking, List<String> paths) {
    for (String path : paths) {
      linking
          .read(path, Entry.class, file -> LookmlParser.parse(file, snapshot.text(file)))
          .ifPresent(entry -> files.put(path, entry));
    }
    whole = files.size() == paths.size();
    models = files.keySet().stream().filter(path -> path.endsWith(".model.lkml")).toList();
    for (String path : paths) {
      if (("/" + path).endsWith("/" + MANIFEST)) {
        addProject(
            folder(path),
            files.getOrDefault(path, new Entry("", "", new Location(path, 1), List.of())));
      }
    }
  }

  private void addProject(String folder, Entry manifest) {
    Map<String, String> constants = new HashMap<>();
    manifest
        .all("constant")
        .forEach(constant -> constants.put(constant.value(), constant.text("value")));
    String name = manifest.text("project_name");
    if (name.isEmpty()) {
      name = folder.isEmpty() ? loose.name() : stem(folder.substring(0, folder.length() - 1));
    }
    projects.put(folder, new Project(name, folder, constants));
  }

  Collection<Entry> all() {
    return files.values();
  }

  /** Whether every file was read, so that a name which is not found is truly missing. */
  boolean isWhole() {
    return whole;
  }

  List<String> models() {
    return models;
  }

  Project project(String path) {
    return projects.values().stream()
        .filter(project -> path.startsWith(project.folder()))
        .reduce((outer, inner) -> inner)
        .orElse(loose);
  }

  /** The text with its constants filled in. An importing project's override wins. */
  String resolve(String text, String path) {
    String resolved = text;
    for (int depth = 0; depth < 5 && resolved.contains("@{"); depth++) {
      resolved =
          CONSTANT
              .matcher(resolved)
              .replaceAll(
                  found -> Matcher.quoteReplacement(constant(found.group(1), project(path))));
    }
    return resolved;
  }

  private String constant(String name, Project project) {
    return projects.keySet().stream()
        .map(folder -> files.get(folder + MANIFEST))
        .filter(Objects::nonNull)
        .flatMap(manifest -> manifest.children().stream())
        .filter(
            dependency ->
                dependency.value().equals(project.name())
                    || dependency.text("project").equals(project.name()))
        .flatMap(dependency -> dependency.all("override_constant").stream())
        .filter(override -> override.value().equals(name))
        .map(override -> override.text("value"))
        .findFirst()
        .orElse(project.constants().getOrDefault(name, Placeholder.UNKNOWN));
  }

  /**
   * The files that one includes at any depth, in the order in which Looker reads them, then itself.
   */
  Set<String> closure(String path) {
    return closures.computeIfAbsent(
        path,
        start -> {
          Set<String> order = new LinkedHashSet<>();
          include(start, new HashSet<>(), order);
          return order;
        });
  }

  private void include(String path, Set<String> seen, Set<String> order) {
    Entry file = files.get(path);
    if (file != null && seen.add(path)) {
      for (Entry include : file.all("include")) {
        Pattern pattern = pattern(include.value(), path);
        files.keySet().stream()
            .filter(other -> pattern.matcher(other).matches())
            .forEach(other -> include(other, seen, order));
      }
      order.add(path);
    }
  }

  private Pattern pattern(String include, String from) {
    String folder = folder(from);
    String glob = include;
    boolean anywhere = false;
    if (glob.startsWith("/")) {
      String name = glob.startsWith("//") ? glob.substring(2).replaceFirst("/.*", "") : "";
      Project project =
          name.isEmpty()
              ? project(from)
              : projects.values().stream()
                  .filter(other -> other.name().equals(name))
                  .findFirst()
                  .orElse(loose);
      // With no manifest, where the project starts is not known.
      anywhere = project.equals(loose);
      folder = project.folder();
      glob = glob.replaceFirst("^(//[^/]*)?/", "");
    }
    for (;
        glob.startsWith("../") || glob.startsWith("./");
        glob = glob.substring(glob.indexOf('/') + 1)) {
      folder = glob.startsWith("../") ? folder.replaceFirst("[^/]+/$", "") : folder;
    }
    String body = Pattern.quote(glob).replace("**/", "\\E(?:.+/)?\\Q").replace("*", "\\E[^/]*\\Q");
    return Pattern.compile((anywhere ? "(?:.+/)?" : Pattern.quote(folder)) + body + "(?:\\.lkml)?");
  }

  /** The best of some declarations of one name for a reference in a file: one that it can see. */
  Optional<Entry> choose(List<Entry> candidates, String from) {
    return candidates.size() == 1
        ? Optional.of(candidates.getFirst())
        : candidates.stream()
            .min(Comparator.comparingInt(candidate -> distance(from, candidate.at().file())));
  }

  private int distance(String from, String to) {
    if (from.equals(to)) {
      return 0;
    }
    if (closure(from).contains(to)) {
      return 1;
    }
    boolean together =
        models.stream()
            .map(this::closure)
            .anyMatch(seen -> seen.contains(from) && seen.contains(to));
    return (together ? 2 : 4)
        + (folder(from).equals(folder(to)) ? 0 : 1)
        + (project(from).equals(project(to)) ? 0 : 4);
  }

  static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  /** A file's name up to its first dot. */
  static String stem(String path) {
    return path.substring(path.lastIndexOf('/') + 1).replaceFirst("(?<=.)\\..*", "");
  }
}
