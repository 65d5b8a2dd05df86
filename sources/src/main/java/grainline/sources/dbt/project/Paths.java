package grainline.sources.dbt.project;

import grainline.core.RelativePaths;
import java.util.List;
import java.util.Locale;

/** Workspace paths, which use {@code /} and have "" for the root. */
public final class Paths {
  private Paths() {}

  public static String folder(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The file's name without its extension, or without both in {@code x.sql.j2}. */
  public static String stem(String path) {
    String name = name(withoutJinjaSuffix(path));
    return name.contains(".") ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  /** The extension in lower case, without a dot; {@code sql} for {@code x.sql.j2}. */
  public static String extension(String path) {
    String name = name(withoutJinjaSuffix(path));
    return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  private static String withoutJinjaSuffix(String path) {
    return (path.endsWith(".j2") || path.endsWith(".jinja") || path.endsWith(".jinja2"))
            && (path.contains(".sql.") || path.contains(".md."))
        ? path.substring(0, path.lastIndexOf('.'))
        : path;
  }

  /**
   * Resolves a relative path. One that leaves the workspace starts with {@code ..} and names
   * nothing.
   */
  public static String join(String folder, String relative) {
    return RelativePaths.normalize(folder + "/" + relative.replace('\\', '/'));
  }

  public static boolean isUnder(String path, String folder) {
    return folder.isEmpty() || path.startsWith(folder + "/");
  }

  /** The folders between {@code base} and a file below it. */
  public static List<String> between(String base, String path) {
    String inner = folder(path.substring(base.isEmpty() ? 0 : base.length() + 1));
    return inner.isEmpty() ? List.of() : List.of(inner.split("/", -1));
  }
}
