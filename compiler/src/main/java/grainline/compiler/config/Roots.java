package grainline.compiler.config;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Owner;
import grainline.io.snapshot.Clones;
import grainline.io.snapshot.GitException;
import grainline.io.snapshot.Root;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.sources.identity.Owners;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;

/**
 * The roots of a workspace: its own folder, then those that grainline.yml lists. A workspace that
 * is not in git also has a root for each repository directly in it.
 */
public final class Roots {
  private static final List<String> KEYS = List.of("name", "path", "git", "ref", "owner", "owners");

  private final Path workspace;
  private final List<Listed> listed = new ArrayList<>();
  private final List<Diagnostic> problems = new ArrayList<>();

  /** A root, with its URL and ref or "", and those who own what its CODEOWNERS leaves out. */
  public record Listed(Root root, String url, String ref, List<Owner> owners) {
    public boolean isPresent() {
      return url.isEmpty()
          ? Files.isDirectory(root.folder())
          : Clones.fetchedAt(root.folder()).isPresent();
    }
  }

  public Roots(Path workspace, Path stateFolder) {
    this.workspace = workspace;
    for (Yaml entry : section()) {
      add(entry, stateFolder);
    }
    if (new Root("", "", workspace).repository().isEmpty()) {
      discover();
    }
  }

  /** Most workspaces have one root, and need not load a YAML parser to learn that. */
  private List<Yaml> section() {
    try {
      Path file = workspace.resolve(Configuration.FILE);
      String text = Files.isRegularFile(file) ? TextDecoder.read(file) : "";
      return text.contains("roots") ? entries(Yaml.parse(text).get("roots")) : List.of();
    } catch (IOException | YamlException e) {
      // Configuration reports it.
      return List.of();
    }
  }

  /** A list of roots, one root, or a mapping from names to roots. */
  private static List<Yaml> entries(Yaml roots) {
    if (!roots.isMap() || roots.has("path") || roots.has("git")) {
      return roots.isList() || roots.isNull() ? roots.items() : List.of(roots);
    }
    List<Yaml> named = new ArrayList<>();
    roots
        .entries()
        .forEach(
            (name, root) -> {
              Map<String, Yaml> keys =
                  new HashMap<>(root.isMap() ? root.entries() : Map.of("path", root));
              keys.put("name", Yaml.of(name, root.line()));
              named.add(new Yaml(Yaml.Kind.MAP, "", root.line(), List.of(), keys));
            });
    return named;
  }

  private void add(Yaml entry, Path stateFolder) {
    String place = entry.get("git").or(entry.get("path")).or(entry).text().strip();
    boolean remote =
        entry.has("git") || place.contains("://") || place.matches("[\\w.-]+@[\\w.-]+:.*");
    if (place.isEmpty() || place.indexOf(0) >= 0 || !KEYS.containsAll(entry.entries().keySet())) {
      report(
          entry,
          Code.BAD_CONFIGURATION,
          "this root is not understood",
          "Write `- path: ../looker`, or `- git: URL`. The keys are "
              + String.join(", ", KEYS)
              + ".");
      return;
    }
    Path local =
        workspace
            .resolve(
                place
                    .replaceFirst(
                        "^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home")))
                    .replace('\\', '/'))
            .normalize();
    String name =
        entry
            .get("name")
            .textOr(local.toString().replaceAll("/?\\.git$|.*[/:](?!\\.git$)", ""))
            .replaceAll("[^\\w-]", "_");
    Path folder = remote ? stateFolder.resolve(Clones.FOLDER).resolve(name) : local;
    if (folder.equals(workspace)) {
      return;
    }
    String url = !remote ? "" : place.contains(":") ? place : local.toString();
    Listed root =
        new Listed(
            root(name, folder), url, entry.get("ref").text(), Owners.of(entry, Configuration.FILE));
    if (workspace.startsWith(folder)) {
      report(
          entry,
          Code.BAD_CONFIGURATION,
          "the root " + name + " holds the workspace itself",
          "Move grainline.yml up to it, or list the folders beside this one.");
    } else if (name.isEmpty()
        || listed.stream()
            .anyMatch(
                other ->
                    other.root().name().equals(name) || other.root().folder().equals(folder))) {
      report(
          entry,
          Code.BAD_CONFIGURATION,
          "there is a root " + name + " already",
          "Give each root a `name` of its own.");
    } else {
      listed.add(root);
      if (!root.isPresent()) {
        report(
            entry,
            Code.MISSING_ROOT,
            "the root "
                + name
                + (remote ? " has not been fetched" : " is not at " + place)
                + ", so what it holds is unknown",
            remote ? "Run `grainline index`." : "Clone it there, or correct the path.");
      }
    }
  }

  private void discover() {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(workspace)) {
      children.forEach(found::add);
    } catch (IOException e) {
      // The scan of the workspace reports it.
      return;
    }
    Collections.sort(found);
    for (Path folder : found) {
      String name = String.valueOf(folder.getFileName());
      if (!name.startsWith(".")
          && Files.exists(folder.resolve(".git"))
          && listed.stream()
              .noneMatch(
                  other ->
                      other.root().folder().startsWith(folder)
                          || other.root().name().equals(name))) {
        listed.add(new Listed(root(name, folder), "", "", List.of()));
      }
    }
  }

  private Root root(String name, Path folder) {
    return new Root(name, workspace.relativize(folder).toString().replace('\\', '/') + "/", folder);
  }

  private void report(Yaml entry, Code code, String message, String help) {
    problems.add(
        Diagnostic.problem(
            "", code, new Location(Configuration.FILE, entry.line()), message, help));
  }

  /** The roots other than the workspace's own folder, present or not. */
  public List<Listed> listed() {
    return List.copyOf(listed);
  }

  /** The roots that are on disk, the workspace's own folder first. */
  public List<Root> present() {
    List<Root> roots = new ArrayList<>(List.of(new Root("", "", workspace)));
    for (Listed each : listed) {
      if (each.isPresent()) {
        roots.add(each.root());
      }
    }
    return roots;
  }

  public List<Diagnostic> problems() {
    return List.copyOf(problems);
  }

  /** Clones or updates each root that has a URL. Gives a note for each that could not be. */
  public List<String> fetch() {
    List<String> notes = new ArrayList<>();
    for (Listed each : listed) {
      try {
        if (!each.url().isEmpty()) {
          Clones.fetch(each.root().folder(), each.url(), each.ref());
        }
      } catch (GitException e) {
        notes.add(
            "The root "
                + each.root().name()
                + " could not be fetched: "
                + e.getMessage()
                + Clones.fetchedAt(each.root().folder())
                    .map(time -> ". Its files are those fetched at " + time + ".")
                    .orElse("."));
      }
    }
    return notes;
  }
}
