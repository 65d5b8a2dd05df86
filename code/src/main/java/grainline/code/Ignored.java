package grainline.code;

import grainline.io.snapshot.GitIgnores;
import grainline.io.snapshot.Root;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Tells the files that git ignores, in each root of a workspace. */
public final class Ignored implements Predicate<String> {
  private final List<Root> roots;
  private final Map<Root, Map.Entry<String, GitIgnores>> rules = new HashMap<>();

  public Ignored(List<Root> roots) {
    this.roots =
        roots.stream().sorted(Comparator.comparingInt(root -> -root.prefix().length())).toList();
  }

  @Override
  public boolean test(String path) {
    Root root =
        roots.stream().filter(each -> path.startsWith(each.prefix())).findFirst().orElseThrow();
    String inside = path.substring(root.prefix().length());
    if (inside.startsWith(".grainline/") || ("/" + inside).contains("/dbt_packages/")) {
      return true;
    }
    try {
      Map.Entry<String, GitIgnores> known = rules.get(root);
      if (known == null) {
        known = rules(root.repository().orElse(root.folder()), root.folder());
        // A workspace in an ignored folder was still asked for.
        known =
            !known.getKey().isEmpty() && known.getValue().ignores(known.getKey() + "any")
                ? rules(root.folder(), root.folder())
                : known;
        rules.put(root, known);
      }
      return known.getValue().ignores(known.getKey() + inside);
    } catch (IOException e) {
      return false;
    }
  }

  private static Map.Entry<String, GitIgnores> rules(Path top, Path folder) throws IOException {
    String prefix = top.relativize(folder).toString().replace('\\', '/');
    return Map.entry(
        prefix.isEmpty() ? "" : prefix + "/", new GitIgnores(top, top.resolve(".git")));
  }
}
