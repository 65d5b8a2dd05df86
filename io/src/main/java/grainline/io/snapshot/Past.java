package grainline.io.snapshot;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A workspace with each root at a commit. A root outside git is as it is now.
 *
 * <p>A revision is written {@code REF}, or {@code root=REF} with commas between several. A plain
 * REF is of the workspace's own repository; if there is none, it is of each root that has it.
 */
public final class Past implements AutoCloseable {
  private final List<Root> roots;
  private final Snapshot workingTree;
  private final Map<Root, GitTree> trees = new LinkedHashMap<>();
  private final Map<Path, String> commits = new HashMap<>();

  /** Whether it starts a range, so that {@code A...B} stands for their merge base. */
  private boolean starting;

  private Past(List<Root> roots, Snapshot workingTree) {
    this.roots = roots;
    this.workingTree = workingTree;
  }

  /**
   * The roots that the revision does not name are as they were at its time. Throws {@link
   * GitException}.
   */
  public static Past at(List<Root> roots, Snapshot workingTree, String revision) {
    return open(roots, workingTree, revision, true);
  }

  /**
   * The roots that the revision does not name are at their merge bases. Throws {@link
   * GitException}.
   */
  public static Past base(List<Root> roots, Snapshot workingTree, @Nullable String revision) {
    return open(roots, workingTree, revision, false);
  }

  /**
   * The start of a range that ends here. The roots that it does not name stay as they are here.
   * Throws {@link GitException}.
   */
  public Past since(RevisionRange range) {
    Past past = new Past(roots, workingTree);
    past.starting = true;
    try {
      past.named(range.base());
      trees.forEach(
          (root, tree) -> {
            if (!past.trees.containsKey(root)) {
              past.add(root, root.repository().map(past.commits::get).orElse(tree.commit()));
            }
          });
      return past;
    } catch (RuntimeException e) {
      past.close();
      throw e;
    }
  }

  /** One root at a revision, and the others as they are now. Throws {@link GitException}. */
  public static Past only(List<Root> roots, Snapshot workingTree, Root root, String revision) {
    Past past = new Past(roots, workingTree);
    past.add(root, revision);
    return past;
  }

  private static Past open(
      List<Root> roots, Snapshot workingTree, @Nullable String revision, boolean byTime) {
    Past past = new Past(roots, workingTree);
    try {
      if (revision != null) {
        past.named(revision);
      }
      past.rest(byTime);
      return past;
    } catch (RuntimeException e) {
      past.close();
      throw e;
    }
  }

  private List<Root> versioned() {
    List<Root> inGit = roots.stream().filter(root -> root.repository().isPresent()).toList();
    return inGit.isEmpty() ? List.of(roots.getFirst()) : inGit;
  }

  private void named(String revision) {
    for (String part : roots.size() == 1 ? List.of(revision) : List.of(revision.split(",", -1))) {
      int equals = roots.size() == 1 ? -1 : part.indexOf('=');
      if (equals >= 0) {
        String name = part.substring(0, equals).strip();
        add(
            roots.stream()
                .filter(root -> root.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                    () ->
                        new GitException(
                            "There is no root '"
                                + name
                                + "'. The roots are "
                                + roots.stream()
                                    .skip(1)
                                    .map(Root::name)
                                    .collect(Collectors.joining(", "))
                                + ".")),
            part.substring(equals + 1).strip());
      } else if (versioned().getFirst().name().isEmpty()) {
        add(roots.getFirst(), part.strip());
      } else {
        wherever(part.strip());
      }
    }
  }

  private void wherever(String revision) {
    List<GitException> failures = new ArrayList<>();
    for (Root root : versioned()) {
      try {
        if (!trees.containsKey(root)) {
          add(root, revision);
        }
      } catch (GitException e) {
        failures.add(e);
      }
    }
    if (failures.size() == versioned().size()) {
      throw failures.getFirst();
    }
  }

  private void rest(boolean byTime) {
    Instant time =
        trees.values().stream()
            .map(GitTree::time)
            .max(Comparator.naturalOrder())
            .orElse(Instant.MAX);
    for (Root root : versioned()) {
      if (!trees.containsKey(root)) {
        String shared = root.repository().map(commits::get).orElse(null);
        // A clone that Grainline keeps has no edits of its own.
        boolean fetched =
            root.folder().getParent() != null
                && root.folder().getParent().endsWith(Clones.FOLDER)
                && Clones.fetchedAt(root.folder()).isPresent();
        add(
            root,
            shared != null
                ? shared
                : byTime
                    ? GitTree.lastBefore(root.folder(), time)
                    : fetched ? "HEAD" : MergeBase.find(root.folder()).commit());
      }
    }
  }

  private void add(Root root, String revision) {
    String[] ends = revision.split("\\.\\.\\.", 2);
    String commit =
        starting && ends.length == 2
            ? Repositories.mergeBase(root.folder(), ends[0], ends[1])
                .orElseThrow(
                    () ->
                        new GitException(
                            "Git has no merge base of %s and %s. Check the names; in a shallow clone, run git fetch --unshallow."
                                .formatted(ends[0], ends[1])))
            : revision;
    GitTree tree = GitTree.open(root.folder(), commit, now(root));
    GitTree earlier = trees.put(root, tree);
    if (earlier != null) {
      earlier.close();
    }
    root.repository().ifPresent(top -> commits.put(top, tree.commit()));
  }

  private Snapshot now(Root root) {
    return workingTree instanceof Mounted mounted ? mounted.part(root.prefix()) : workingTree;
  }

  public Snapshot files() {
    Map<String, Snapshot> parts = new HashMap<>();
    roots.forEach(
        root -> parts.put(root.prefix(), trees.containsKey(root) ? trees.get(root) : now(root)));
    return parts.size() == 1 ? parts.values().iterator().next() : new Mounted(parts);
  }

  /** The full hash of the first commit that was named. */
  public String commit() {
    return trees.values().iterator().next().commit();
  }

  /** Each root's commit, by its name. */
  public Map<String, String> commits() {
    Map<String, String> byName = new LinkedHashMap<>();
    roots.stream()
        .filter(trees::containsKey)
        .forEach(root -> byName.put(root.name(), Objects.requireNonNull(trees.get(root)).commit()));
    return byName;
  }

  @Override
  public void close() {
    trees.values().forEach(GitTree::close);
  }
}
