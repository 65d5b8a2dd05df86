package grainline.compiler.cache;

import java.io.File;
import java.net.URISyntaxException;
import java.security.CodeSource;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Names the code that is running, so that no release trusts what another one derived. */
public final class Build {
  /** One class from each module whose code decides what is stored, as far as it is installed. */
  static final List<Class<?>> MODULES =
      Stream.of(
              "core.Digest",
              "io.snapshot.Snapshot",
              "sql.text.Dialect",
              "jinja.syntax.Template",
              "graph.Node",
              "sources.Cache",
              "compiler.Compiler",
              "documents.store.Library",
              "code.Languages",
              "diff.Comparison",
              "workspace.Context")
          .<Class<?>>map(name -> Class.forName(Build.class.getModule(), "grainline." + name))
          .filter(Objects::nonNull)
          .toList();

  public static final String STAMP = stamp();

  private Build() {}

  private static String stamp() {
    long stamp = 0;
    for (Class<?> member : MODULES) {
      CodeSource source = member.getProtectionDomain().getCodeSource();
      try {
        stamp = 31 * stamp + (source == null ? 0 : stamp(new File(source.getLocation().toURI())));
      } catch (URISyntaxException | IllegalArgumentException e) {
        // Packed inside another program, whose own location then has to stand for the build.
        stamp = 31 * stamp + String.valueOf(source).hashCode();
      }
    }
    return Long.toHexString(stamp);
  }

  private static long stamp(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.lastModified() * 1_000_003 + file.length();
    }
    long sum = 0;
    for (File child : children) {
      sum += stamp(child);
    }
    return sum;
  }
}
