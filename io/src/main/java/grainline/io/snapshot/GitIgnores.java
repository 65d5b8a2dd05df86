package grainline.io.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.ignore.IgnoreNode;

/** The ignore rules of a checkout. Paths are relative to the top of the repository. */
public final class GitIgnores {
  private final Path top;
  private final IgnoreNode excluded;
  private final Map<String, IgnoreNode> rulesByFolder = new HashMap<>();

  public GitIgnores(Path top, Path gitFolder) throws IOException {
    this.top = top;
    this.excluded = parse(gitFolder.resolve("info/exclude"));
  }

  /** As in git, nothing below an ignored folder can be taken back in. */
  public boolean ignores(String file) throws IOException {
    for (int end = file.indexOf('/'); end >= 0; end = file.indexOf('/', end + 1)) {
      if (matches(file.substring(0, end), true)) {
        return true;
      }
    }
    return matches(file, false);
  }

  private boolean matches(String path, boolean folder) throws IOException {
    int slash = path.length();
    while (slash >= 0) {
      slash = path.lastIndexOf('/', slash - 1);
      Boolean verdict =
          rules(path.substring(0, slash + 1)).checkIgnored(path.substring(slash + 1), folder);
      if (verdict != null) {
        return verdict;
      }
    }
    return Boolean.TRUE.equals(excluded.checkIgnored(path, folder));
  }

  private IgnoreNode rules(String folder) throws IOException {
    IgnoreNode rules = rulesByFolder.get(folder);
    if (rules == null) {
      rules = parse(top.resolve(folder + ".gitignore"));
      rulesByFolder.put(folder, rules);
    }
    return rules;
  }

  private static IgnoreNode parse(Path file) throws IOException {
    IgnoreNode rules = new IgnoreNode();
    if (Files.isRegularFile(file)) {
      try (InputStream in = Files.newInputStream(file)) {
        rules.parse(in);
      }
    }
    return rules;
  }
}
