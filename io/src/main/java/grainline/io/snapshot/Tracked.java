package grainline.io.snapshot;

import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The working tree as others may see it: the files that git tracks, with their text as it is on
 * disk. The inputs that git is not meant to track are there too, and are {@link #isWithheld}.
 */
public final class Tracked extends SortedSnapshot {
  private static final String PROJECT = "dbt_project.yml";
  private static final Set<String> SETTINGS = Set.of("profiles.yml", ".env", "package-lock.yml");
  private static final Set<String> ARTIFACTS =
      Set.of("manifest.json", "catalog.json", "run_results.json", "sources.json");
  private static final Pattern INSTALL_PATH =
      Pattern.compile("(?m)^packages-install-path: *[\"']?(?:\\./)?([\\w./-]+?)/?[\"']?\\s*$");

  private final WorkingTree tree;
  private final Set<String> shared;
  private final Set<String> withheld;

  private Tracked(WorkingTree tree, Set<String> shared, Set<String> withheld) {
    super(Stream.concat(shared.stream(), withheld.stream()).toList());
    this.tree = tree;
    this.shared = shared;
    this.withheld = withheld;
  }

  /** The files of these roots. Throws {@link GitException} if git's index cannot be read. */
  public static Snapshot scan(List<Root> roots) {
    Sharing sharing = new Sharing(roots);
    Map<String, Snapshot> parts = new HashMap<>();
    for (Root root : roots) {
      WorkingTree tree = WorkingTree.scan(root.folder(), roots.stream().map(Root::folder).toList());
      Set<String> shared = new HashSet<>();
      List<String> others = new ArrayList<>();
      for (String path : tree.files()) {
        (sharing.allows(root, tree, path) ? shared : others).add(path);
      }
      parts.put(root.prefix(), new Tracked(tree, shared, inputs(tree, shared, others)));
    }
    return parts.size() == 1 ? parts.values().iterator().next() : new Mounted(parts);
  }

  /**
   * The files that are left out only because git does not track them. A file that dbt keeps
   * credentials in is not among them, since it should never be added.
   */
  public static List<String> addable(List<Root> roots) {
    Sharing sharing = new Sharing(roots);
    Snapshot all = Mounted.scan(roots);
    Snapshot read = scan(roots);
    List<Root> inGit = roots.stream().filter(Sharing::isInGit).toList();
    List<String> left = new ArrayList<>();
    for (String path : all.files()) {
      Root root =
          roots.stream()
              .filter(each -> path.startsWith(each.prefix()))
              .max(Comparator.comparingInt(each -> each.prefix().length()))
              .orElseThrow();
      if (!read.exists(path)
          && inGit.contains(root)
          && sharing.lacksOnlyTracking(root, path.substring(root.prefix().length()))) {
        left.add(path);
      }
    }
    return left;
  }

  /** Whether git decides what a root shares. */
  public static boolean isInGit(Root root) {
    return Sharing.isInGit(root);
  }

  /** The files without those that are withheld. */
  public static Snapshot shown(Snapshot files) {
    Set<String> withheld = new HashSet<>(files.files().stream().filter(files::isWithheld).toList());
    return withheld.isEmpty() ? files : new Overlay(files, Map.of(), withheld);
  }

  /** Those of the other files that say how the shared ones are to be read. */
  private static Set<String> inputs(WorkingTree tree, Set<String> shared, List<String> others) {
    List<String> projects = new ArrayList<>();
    List<String> installed = new ArrayList<>();
    for (String path : shared) {
      if (name(path).equals(PROJECT)) {
        String folder = path.substring(0, path.length() - PROJECT.length());
        projects.add(folder);
        installed.add(folder + installFolder(tree, path));
      }
    }
    Set<String> inputs = new HashSet<>();
    for (String path : others) {
      if (path.equals("grainline.yml")
          || path.startsWith(".grainline/")
          || SETTINGS.contains(name(path))
          || installed.stream().anyMatch(path::startsWith)
          || (projects.stream().anyMatch(path::startsWith)
              && (ARTIFACTS.contains(name(path)) || Clutter.isInstalled(path)))) {
        inputs.add(path);
      }
    }
    return inputs;
  }

  private static String installFolder(WorkingTree tree, String project) {
    try {
      Matcher named = INSTALL_PATH.matcher(tree.text(project));
      return (named.find() ? named.group(1) : "dbt_packages") + "/";
    } catch (UncheckedIOException e) {
      // The project reports it.
      return "dbt_packages/";
    }
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  @Override
  public boolean exists(String path) {
    return shared.contains(path) || withheld.contains(path);
  }

  @Override
  public boolean isWithheld(String path) {
    return withheld.contains(path);
  }

  @Override
  public boolean isUnshared(String path) {
    return withheld.contains(path);
  }

  @Override
  public boolean isAsListed(String path) {
    return exists(path) && tree.isAsListed(path);
  }

  @Override
  public boolean isLive(String path) {
    return true;
  }

  @Override
  public List<String> unreadableFolders() {
    return tree.unreadableFolders();
  }

  @Override
  public List<String> foldersLinkedOut() {
    return tree.foldersLinkedOut();
  }

  @Override
  public String version(String path) {
    return exists(path) ? tree.version(path) : "";
  }

  @Override
  public InputStream open(String path) {
    if (!exists(path)) {
      throw missing(path);
    }
    return tree.open(path);
  }
}
