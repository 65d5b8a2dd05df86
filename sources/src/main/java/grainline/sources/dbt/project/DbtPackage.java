package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.io.yaml.Yaml;
import grainline.jinja.syntax.Template;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A folder with a dbt_project.yml: a project itself, or a package that it uses.
 *
 * @param installed whether it is somebody else's, put there by {@code dbt deps}
 */
public record DbtPackage(String name, String folder, Yaml settings, boolean installed) {
  public static final String FILE = "dbt_project.yml";

  /** What a package has folders for. */
  public static final List<String> KINDS =
      List.of("model", "seed", "snapshot", "analysis", "test", "macro", "function");

  static DbtPackage read(Inputs inputs, String folder, boolean installed) {
    String file = Paths.join(folder, FILE);
    Yaml settings = inputs.yaml(file);
    String name = settings.get("name").textOr("");
    if (name.isEmpty()) {
      // A broken file should not change the id of every model.
      Matcher line = Pattern.compile("(?m)^name:\\s*['\"]?(\\w+)").matcher(inputs.text(file));
      name = line.find() ? line.group(1) : folder.isEmpty() ? "project" : Paths.name(folder);
      if (settings.isMap() || (inputs.snapshot().exists(file) && inputs.text(file).isBlank())) {
        inputs.note(
            Code.BROKEN_YAML,
            new Location(file, 1),
            "the project has no name, so dbt refuses it; it is read as " + name,
            "add a line such as `name: shop`");
      }
    }
    return new DbtPackage(name, folder, settings, installed);
  }

  public String file() {
    return Paths.join(folder, FILE);
  }

  /**
   * The folders for {@code model}, {@code seed}, {@code snapshot}, {@code analysis}, {@code test}
   * or {@code macro}.
   */
  public List<String> paths(String kind) {
    Yaml listed =
        settings
            .get(kind + "-paths")
            .or(
                settings.get(
                    kind.equals("model")
                        ? "source-paths"
                        : kind.equals("seed") ? "data-paths" : ""));
    List<String> paths = new ArrayList<>();
    for (String path :
        listed.isNull()
            ? List.of(kind.equals("analysis") ? "analyses" : kind + "s")
            : listed.texts()) {
      paths.add(Paths.join(folder, path));
    }
    return paths;
  }

  /** Every folder that dbt reads. */
  public Set<String> allPaths() {
    Set<String> paths = new LinkedHashSet<>();
    for (String kind : KINDS) {
      paths.addAll(paths(kind));
    }
    return paths;
  }

  /**
   * The files with one of these extensions below some folders, without those of installed packages.
   */
  public List<String> files(Snapshot snapshot, Collection<String> folders, String... extensions) {
    Set<String> files = new LinkedHashSet<>();
    List<String> wanted = List.of(extensions);
    List<String> installs = installFolders();
    for (String under : folders) {
      for (String file : snapshot.filesUnder(under)) {
        if (wanted.contains(Paths.extension(file))
            && !Paths.name(file).startsWith(".")
            && !Paths.isUnder(file, installs.getFirst())) {
          files.add(file);
        }
      }
    }
    return new ArrayList<>(files);
  }

  public List<String> installFolders() {
    String chosen = settings.get("packages-install-path").textOr("dbt_packages");
    return List.of(
        Paths.join(folder, Template.hasTags(chosen) ? "dbt_packages" : chosen),
        Paths.join(folder, "dbt_modules"));
  }

  public String targetFolder() {
    return Paths.join(folder, settings.get("target-path").textOr("target"));
  }
}
