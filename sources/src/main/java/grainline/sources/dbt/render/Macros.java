package grainline.sources.dbt.render;

import grainline.core.Code;
import grainline.core.Digest;
import grainline.core.Location;
import grainline.core.Resources;
import grainline.io.snapshot.Snapshot;
import grainline.jinja.syntax.Block;
import grainline.jinja.syntax.Macro;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Project;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The macros that a project can call, by package. Thread-safe once built. */
public final class Macros {
  private static final Set<String> BLOCKS = Set.of("macro");

  /** The packages that have a built-in model: a file of macros beside this class. */
  private static final Set<String> MODELLED =
      Set.of("dbt", "dbt_utils", "dbt_date", "fivetran_utils");

  private static final Map<String, Map<String, Entry>> BUILT_IN = new ConcurrentHashMap<>();

  /** A macro and its package. A built-in one has no file. */
  public static final class Entry {
    private final String owner;
    private final Macro macro;
    private volatile String digest = "";

    Entry(String owner, Macro macro) {
      this.owner = owner;
      this.macro = macro;
    }

    public String owner() {
      return owner;
    }

    public Macro macro() {
      return macro;
    }

    public String name() {
      return macro.block().name();
    }

    String digest() {
      if (digest.isEmpty()) {
        digest =
            Digest.of(
                owner,
                macro.file(),
                Integer.toString(macro.block().line()),
                macro.block().source());
      }
      return digest;
    }
  }

  private final Map<String, Map<String, Entry>> packages = new LinkedHashMap<>();

  public Macros(Project project) {
    Inputs inputs = project.inputs();
    for (DbtPackage owner : project.layout().packages()) {
      packages.put(owner.name(), new LinkedHashMap<>());
      for (String file : files(project, owner)) {
        for (Block block : Block.find(inputs.text(file), BLOCKS)) {
          Entry earlier = add(owner.name(), new Macro(file, block));
          if (earlier != null && !owner.installed()) {
            inputs.note(
                Code.DUPLICATE_NAME,
                new Location(file, block.line()),
                "the macro '"
                    + block.name()
                    + "' is also defined in "
                    + earlier.macro().file()
                    + ", which is the one used",
                "rename or remove one of them");
          }
        }
      }
    }
  }

  /** The files in which dbt looks for a package's macros. */
  public static List<String> files(Project project, DbtPackage owner) {
    List<String> folders = owner.paths("macro");
    for (String tests : owner.paths("test")) {
      folders.add(Paths.join(tests, "generic"));
    }
    Snapshot snapshot = project.inputs().snapshot();
    return snapshot.exists(owner.file()) ? owner.files(snapshot, folders, "sql") : List.of();
  }

  /** Adds a macro unless its package has one of that name, which is then returned. */
  public @Nullable Entry add(String owner, Macro macro) {
    return packages
        .computeIfAbsent(owner, name -> new LinkedHashMap<>())
        .putIfAbsent(macro.block().name(), new Entry(owner, macro));
  }

  public static boolean isModelled(String owner) {
    return MODELLED.contains(owner);
  }

  /** Whether the package's real macros are here. */
  public boolean isPresent(String owner) {
    return packages.containsKey(owner);
  }

  public Collection<Entry> of(String owner) {
    return packages.getOrDefault(owner, Map.of()).values();
  }

  Set<String> packageNames() {
    return packages.keySet();
  }

  /** A package's macro: the real one if the package is here, or else the built-in one. */
  public @Nullable Entry find(String owner, String name) {
    Map<String, Entry> present = packages.get(owner);
    return present != null ? present.get(name) : builtIn(owner, name);
  }

  static @Nullable Entry builtIn(String owner, String name) {
    return isModelled(owner) ? BUILT_IN.computeIfAbsent(owner, Macros::load).get(name) : null;
  }

  private static Map<String, Entry> load(String owner) {

    Map<String, Entry> macros = new HashMap<>();
    for (Block block : Block.find(Resources.text(Macros.class, owner + ".sql"), BLOCKS)) {
      macros.put(block.name(), new Entry(owner, new Macro("", block)));
    }
    return macros;
  }
}
