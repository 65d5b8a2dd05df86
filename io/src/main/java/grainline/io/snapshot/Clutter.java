package grainline.io.snapshot;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Which folders and files hold nothing that a source reads. */
final class Clutter {
  private static final Set<String> SKIPPED_FOLDERS =
      Set.of("node_modules", "__pycache__", "site-packages", "__MACOSX");
  private static final Set<String> READ_HIDDEN_FOLDERS = Set.of(".github", ".gitlab", ".dbt");
  private static final Set<String> PACKAGE_FOLDERS = Set.of("dbt_packages", "dbt_modules");
  private static final List<String> BUILD_FILES =
      List.of("dbt_project.yml", "pom.xml", "Cargo.toml", "build.sbt");

  private Clutter() {}

  /** How much of a folder is read. */
  enum Reach {
    ALL,
    /** Only the JSON files directly in it, as in dbt's {@code target}. */
    ARTIFACTS,
    NOTHING
  }

  /**
   * How much to read of a folder.
   *
   * @param path the folder's path in the workspace
   * @param beside whether its parent holds a file of this name
   * @param inside whether it holds a file of this name
   */
  static Reach reach(String path, Predicate<String> beside, Predicate<String> inside) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    if (path.equals(".grainline")) {
      return Reach.ARTIFACTS;
    }
    if (SKIPPED_FOLDERS.contains(name)
        || (name.startsWith(".") && !READ_HIDDEN_FOLDERS.contains(name))
        || inside.test("pyvenv.cfg")
        || inside.test("_delta_log")
        || (name.equals("logs") && inside.test("dbt.log"))
        || (isPackageFolder(name) && isInstalled(path))) {
      return Reach.NOTHING;
    }
    boolean output = inside.test("partial_parse.msgpack") || inside.test("graph.gpickle");
    if (name.equals("target")) {
      output |= inside.test("manifest.json");
      for (String file : BUILD_FILES) {
        output |= beside.test(file);
      }
    }
    return output ? Reach.ARTIFACTS : Reach.ALL;
  }

  /** Whether a file is an editor's or an operating system's by-product. */
  static boolean isLitter(String name) {
    return name.startsWith("._")
        || name.startsWith(".#")
        || name.startsWith("~$")
        || name.endsWith("~")
        || name.equals(".DS_Store");
  }

  static boolean isArtifact(String name) {
    return name.endsWith(".json");
  }

  static boolean isPackageFolder(String name) {
    return PACKAGE_FOLDERS.contains(name);
  }

  /** Whether a path lies below a folder of installed packages. */
  static boolean isInstalled(String path) {
    for (String folder : PACKAGE_FOLDERS) {
      if (path.startsWith(folder + "/") || path.contains("/" + folder + "/")) {
        return true;
      }
    }
    return false;
  }
}
