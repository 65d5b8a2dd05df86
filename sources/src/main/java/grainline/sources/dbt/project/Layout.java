package grainline.sources.dbt.project;

import grainline.core.Location;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A project's packages.
 *
 * @param packages the project itself, then every package that is present
 * @param missing where each package that is asked for and not present is named
 */
public record Layout(List<DbtPackage> packages, Map<String, Location> missing) {
  public DbtPackage root() {
    return packages.getFirst();
  }

  /**
   * Finds the projects. One that another uses as a local package is read only through that other,
   * which gives it its vars and target, unless it has a profile of its own and the other is not
   * inside it.
   */
  public static List<Layout> discover(Inputs inputs) {
    List<Layout> found = new ArrayList<>();
    List<String> installs = new ArrayList<>();
    List<String> files = new ArrayList<>();
    for (String file : inputs.snapshot().files()) {
      if (file.endsWith(DbtPackage.FILE)
          && Paths.name(file).equals(DbtPackage.FILE)
          && !isInstalled(file)) {
        files.add(file);
      }
    }
    files.sort(Comparator.comparingInt(String::length));
    for (String file : files) {
      if (installs.stream().noneMatch(folder -> Paths.isUnder(file, folder))) {
        DbtPackage root = DbtPackage.read(inputs, Paths.folder(file), false);
        installs.addAll(root.installFolders());
        found.add(of(inputs, root));
      }
    }
    List<Layout> projects = new ArrayList<>(found);
    for (Layout layout : found) {
      if (projects.stream().anyMatch(other -> other.covers(layout.root()))) {
        projects.remove(layout);
      }
    }
    return projects;
  }

  public static boolean isInstalled(String file) {
    return ("/" + file).contains("/dbt_packages/") || ("/" + file).contains("/dbt_modules/");
  }

  /** The likely name of the package at an address. The rest of that may hold a token. */
  public static String packageName(String address) {
    return Paths.name(Paths.join("", address)).replace(".git", "").replace('-', '_');
  }

  private boolean covers(DbtPackage other) {
    boolean uses = packages.stream().skip(1).anyMatch(used -> used.folder().equals(other.folder()));
    return uses
        && (!other.settings().has("profile") || Paths.isUnder(root().folder(), other.folder()));
  }

  private static Layout of(Inputs inputs, DbtPackage root) {
    Map<String, DbtPackage> packages = new LinkedHashMap<>();
    Map<String, Location> wanted = new LinkedHashMap<>();
    add(inputs, root, packages, wanted);
    for (String install : root.installFolders()) {
      for (String file : inputs.snapshot().filesUnder(install)) {
        if (Paths.name(file).equals(DbtPackage.FILE)
            && Paths.folder(Paths.folder(file)).equals(install)) {
          DbtPackage installed = DbtPackage.read(inputs, Paths.folder(file), true);
          packages.putIfAbsent(installed.name(), installed);
        }
      }
    }
    wanted
        .keySet()
        .removeIf(
            name ->
                packages.containsKey(name) || packages.containsKey(name.replaceFirst("^dbt_", "")));
    return new Layout(List.copyOf(packages.values()), wanted);
  }

  private static void add(
      Inputs inputs,
      DbtPackage current,
      Map<String, DbtPackage> packages,
      Map<String, Location> wanted) {
    if (packages.putIfAbsent(current.name(), current) != null) {
      return;
    }
    for (String name : List.of("packages.yml", "dependencies.yml")) {
      String file = Paths.join(current.folder(), name);
      for (Yaml entry : inputs.privateYaml(file).get("packages").items()) {
        String local = Paths.join(current.folder(), entry.get("local").textOr(""));
        if (entry.has("local") && inputs.snapshot().exists(Paths.join(local, DbtPackage.FILE))) {
          add(inputs, DbtPackage.read(inputs, local, false), packages, wanted);
        } else {

          String address =
              entry
                  .get("name")
                  .or(entry.get("package"))
                  .or(entry.get("git"))
                  .or(entry.get("private"))
                  .or(entry.get("local"))
                  .textOr("");
          wanted.putIfAbsent(packageName(address), new Location(file, entry.line()));
        }
      }
    }
    wanted.remove("");
  }
}
