package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Location;
import grainline.io.text.TextDecoder;
import grainline.io.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the output in profiles.yml that a project is rendered for. */
public final class Profiles {
  private static final String FILE = "profiles.yml";
  private static final List<String> PRODUCTION = List.of("prod", "production", "prd", "live");

  /** One output of a profile, as written. {@code fields} is absent if no profile was found. */
  public record Output(String profile, String target, String file, Yaml fields) {}

  private record Candidate(String profile, String file, Yaml yaml) {
    Output output(String target) {
      return new Output(profile, target, file, yaml.get("outputs").get(target));
    }
  }

  private Profiles() {}

  /** The target that was asked for, or else production, or else the profile's default. */
  static Output choose(Inputs inputs, DbtPackage root, YamlRenderer renderer, Variables variables) {
    Output output = find(inputs, root, renderer, variables);
    String choice = String.join(" ", "output", output.file(), output.profile(), output.target());
    if (inputs.snapshot().isProposed(output.file()) || inputs.settings().disclosure().ask(choice)) {
      return output;
    }
    // An edit that picks another of the machine's outputs would learn the names in it.
    Map<String, Yaml> type = new LinkedHashMap<>(output.fields().entries());
    type.keySet().retainAll(Set.of("type"));
    return new Output(
        output.profile(),
        Objects.requireNonNullElse(inputs.settings().target(), "prod"),
        root.file(),
        new Yaml(Yaml.Kind.MAP, "", 1, List.of(), type));
  }

  private static Output find(
      Inputs inputs, DbtPackage root, YamlRenderer renderer, Variables variables) {
    Map<String, Yaml> files = files(inputs, root);
    String name =
        variables.answer(
            "profile",
            renderer.text(root.settings().get("profile"), root.file(), root.name()),
            value -> files.values().stream().anyMatch(file -> file.has(value)));
    List<Candidate> named = new ArrayList<>();
    List<Candidate> beside = new ArrayList<>();
    for (Map.Entry<String, Yaml> file : files.entrySet()) {
      file.getValue()
          .entries()
          .forEach(
              (profile, yaml) -> {
                if (!yaml.get("outputs").entries().isEmpty()
                    && (profile.equals(name)
                        || file.getKey().equals(Paths.join(root.folder(), FILE)))) {
                  (profile.equals(name) ? named : beside)
                      .add(new Candidate(profile, file.getKey(), yaml));
                }
              });
    }
    String asked = inputs.settings().target();
    // A project often keeps its production profile beside the one that it names.
    for (Candidate candidate :
        beside.size() == 1 ? Stream.concat(named.stream(), beside.stream()).toList() : named) {
      Set<String> targets = candidate.yaml().get("outputs").entries().keySet();
      String target = asked != null ? asked : production(targets);
      if (targets.contains(target)) {
        return candidate.output(target);
      }
    }
    if (named.isEmpty()) {
      return new Output(name, asked != null ? asked : "prod", root.file(), Yaml.ABSENT);
    }
    Candidate first = named.getFirst();
    Set<String> targets = first.yaml().get("outputs").entries().keySet();
    String usual =
        variables.answer(
            "target",
            renderer.text(first.yaml().get("target"), first.file(), "default"),
            targets::contains);
    Output output = first.output(targets.contains(usual) ? usual : targets.iterator().next());
    if (asked == null) {
      return output;
    }
    if (!inputs.settings().disclosure().ask("targets " + first.file() + " " + name)) {
      return new Output(name, asked, output.file(), output.fields());
    }
    inputs.note(
        Code.UNKNOWN_TARGET,
        new Location(first.file(), first.yaml().line()),
        "the profile '"
            + name
            + "' has no target '"
            + asked
            + "', so the settings of '"
            + output.target()
            + "' are used under that name",
        "choose one of " + String.join(", ", targets));
    return new Output(name, asked, output.file(), output.fields());
  }

  private static String production(Set<String> targets) {
    return PRODUCTION.stream()
        .filter(targets::contains)
        .findFirst()
        .or(() -> targets.stream().filter(Profiles::isProduction).findFirst())
        .orElse("");
  }

  /** Whether a target's name says that it is production. */
  public static boolean isProduction(String target) {
    return PRODUCTION.contains(target)
        || target.matches(
            "(?i)prod(uction)?([-_].*)?|(?!(dev|pre|non|test|ci)[-_])[a-z]+[-_]prod(uction)?");
  }

  /** Where dbt looks, in its order, and then the workspace's other profiles, nearest first. */
  private static Map<String, Yaml> files(Inputs inputs, DbtPackage root) {
    Map<String, Yaml> files = new LinkedHashMap<>();
    String variable =
        inputs.settings().environment().apply("DBT_ENGINE_PROFILES_DIR") != null
            ? "DBT_ENGINE_PROFILES_DIR"
            : "DBT_PROFILES_DIR";
    String chosen = inputs.settings().environment().apply(variable);
    if (chosen != null) {
      String relative = Paths.join(root.folder(), chosen + "/" + FILE);
      files.put(relative, inputs.privateYaml(relative));
      outside(inputs, chosen, "$" + variable + "/" + FILE, files);
    }
    String own = Paths.join(root.folder(), FILE);
    files.put(own, inputs.privateYaml(own));
    String home = inputs.settings().environment().apply("HOME");
    home = home != null ? home : inputs.settings().environment().apply("USERPROFILE");
    if (home != null) {
      outside(inputs, home + "/.dbt", "~/.dbt/" + FILE, files);
    }
    List<String> others = new ArrayList<>();
    for (String file : inputs.snapshot().files()) {
      if (file.endsWith(FILE)
          && !Layout.isInstalled(file)
          && !files.containsKey(file)
          && belongsTo(inputs, file, root)) {
        others.add(file);
      }
    }
    others.sort(Comparator.comparing(file -> !Paths.isUnder(file, root.folder())));
    for (String file : others) {
      files.put(file, inputs.privateYaml(file));
    }
    return files;
  }

  /** Whether the nearest project above the file, if any, is this one or one that holds it. */
  private static boolean belongsTo(Inputs inputs, String file, DbtPackage root) {
    String folder = Paths.folder(file);
    while (!folder.isEmpty() && !inputs.snapshot().exists(Paths.join(folder, DbtPackage.FILE))) {
      folder = Paths.folder(folder);
    }
    return Paths.isUnder(root.file(), folder);
  }

  /**
   * Profiles belong to the machine and to no revision, so these are not read through the snapshot.
   */
  private static void outside(Inputs inputs, String folder, String label, Map<String, Yaml> files) {
    try {
      Path path = Path.of(folder, FILE);
      if (path.isAbsolute() && Files.isRegularFile(path)) {
        files.put(label, inputs.parse(label, TextDecoder.read(path)).root());
      }
    } catch (IOException | InvalidPathException e) {
      inputs.unreadable(label);
    }
  }
}
