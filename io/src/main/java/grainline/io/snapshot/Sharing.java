package grainline.io.snapshot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the files of a workspace whose text may be served or exported. */
final class Sharing {
  private final List<Root> roots;
  private final Map<Root, Predicate<String>> rules = new HashMap<>();

  Sharing(List<Root> roots) {
    this.roots = roots;
  }

  /** Whether a file of a root may be given out. A link may if the file that it leads to may too. */
  boolean allows(Root root, WorkingTree tree, String path) {
    return allows(root, path)
        && (!tree.isLinked(path) || allowsTarget(root.folder().resolve(path)));
  }

  /** Whether a file is not tracked, and holds none of dbt's credentials. */
  boolean lacksOnlyTracking(Root root, String path) {
    return !Credentials.areIn(root.folder().resolve(path))
        && !rules.computeIfAbsent(root, Sharing::rule).test(path);
  }

  private boolean allows(Root root, String path) {
    return !path.startsWith(".grainline/")
        && !Credentials.areIn(root.folder().resolve(path))
        && rules.computeIfAbsent(root, Sharing::rule).test(path);
  }

  private boolean allowsTarget(Path link) {
    try {
      Path target = link.toRealPath();
      return roots.stream()
          .filter(root -> target.startsWith(real(root.folder())))
          .max(Comparator.comparingInt(root -> real(root.folder()).getNameCount()))
          .filter(root -> allows(root, slashed(real(root.folder()).relativize(target))))
          .isPresent();
    } catch (IOException | UncheckedIOException gone) {
      return false;
    }
  }

  private static Path real(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String slashed(Path path) {
    return path.toString().replace('\\', '/');
  }

  /** Whether git decides what a root shares. It does not for a folder that it ignores whole. */
  static boolean isInGit(Root root) {
    Path top = top(root);
    if (top == null) {
      return false;
    }
    String within = within(top, root);
    return within.isEmpty()
        || new GitIndex(top).tracksBelow(within)
        || !ignores(ignoreRules(top), within + "any");
  }

  private static @Nullable Path top(Root root) {
    return new Root(root.name(), root.prefix(), real(root.folder())).repository().orElse(null);
  }

  private static String within(Path top, Root root) {
    String within = slashed(top.relativize(real(root.folder())));
    return within.isEmpty() ? "" : within + "/";
  }

  /** Outside git, all is shared that is not hidden, installed or named by a .gitignore. */
  private static Predicate<String> rule(Root root) {
    Path top = top(root);
    if (top != null && isInGit(root)) {
      GitIndex index = new GitIndex(top);
      String within = within(top, root);
      return path -> index.tracks(within + path);
    }
    GitIgnores ignores = ignoreRules(root.folder());
    return path -> !Clutter.isInstalled(path) && !isHidden(path) && !ignores(ignores, path);
  }

  private static boolean isHidden(String path) {
    return ("/" + path).matches(".*/\\.(?!github/|gitlab/|gitignore$|dbtignore$|grainline-).*");
  }

  private static GitIgnores ignoreRules(Path top) {
    try {
      return new GitIgnores(top, top.resolve(".git"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean ignores(GitIgnores rules, String path) {
    try {
      return rules.ignores(path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
