package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.ChangedFiles;
import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sources.ProjectConfig;
import grainline.sources.dbt.project.Paths;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Edits to what tables are built from and no rendering shows: a project's own settings, package
 * versions, Python modules and data files.
 */
public final class OutsideInputs {
  private static final Set<String> PACKAGE_FILES =
      Set.of("packages.yml", "dependencies.yml", "package-lock.yml");
  private static final Pattern DATA_FILE =
      Pattern.compile(
          "(?i).*\\.(csv|tsv|txt|parquet|n?d?jsonl?|xlsx?|avro|orc|gz|duckdb|db|sqlite)");
  private static final Pattern PATH = Pattern.compile("[\\w.*{}/ -]*[./][\\w.*{}/-]+");
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^\\s*(from|import)\\s.*(\\([^)]*\\))?");

  /** An edit, and the tables that it reaches. */
  private record Reach(String file, MaterializationChange change, Predicate<Compiled> reaches) {}

  private final RevisionView base;
  private final RevisionView head;
  private final List<Reach> edits = new ArrayList<>();
  private final List<Unchecked> unchecked = new ArrayList<>();
  private final Set<Reach> used = new HashSet<>();

  OutsideInputs(RevisionView base, RevisionView head, ChangedFiles files) {
    this.base = base;
    this.head = head;
    head.revision().projects().forEach(project -> settings(project, files));
    for (String file : files.paths()) {
      if (PACKAGE_FILES.contains(Paths.name(file))) {
        packages(file);
      } else if (file.endsWith(".py")) {
        module(file);
      } else if (DATA_FILE.matcher(file).matches()) {
        edits.add(
            new Reach(
                file,
                MaterializationChange.of(
                        Code.POPULATION_CHANGE,
                        "reads the file " + file + ", which has changed",
                        "make sure that its readers expect the new rows")
                    .identified(head.contents().hash(file))
                    .from(new Location(file, 1), file),
                table -> readsFile(table, file)));
      }
    }
  }

  List<MaterializationChange> building(Compiled table) {
    List<Reach> reaching = edits.stream().filter(edit -> edit.reaches().test(table)).toList();
    used.addAll(reaching);
    return reaching.stream().map(Reach::change).distinct().toList();
  }

  /** Whether some table is known to be built from a file. Ask once all tables are compared. */
  public boolean isUsed(String file) {
    return used.stream().anyMatch(edit -> edit.file().equals(file));
  }

  public List<Unchecked> unchecked() {
    return unchecked;
  }

  /** The files with new package versions that no table is seen to use. */
  public List<String> unusedPackageFiles() {
    return edits.stream()
        .map(Reach::file)
        .filter(
            file ->
                PACKAGE_FILES.contains(Paths.name(file))
                    && used.stream()
                        .noneMatch(edit -> PACKAGE_FILES.contains(Paths.name(edit.file()))))
        .distinct()
        .toList();
  }

  private void settings(ProjectConfig project, ChangedFiles files) {
    ProjectConfig was = base.project(project.id());
    // A file that no longer parses is reported as such.
    if (was == null
        || head.problems("").stream()
            .anyMatch(
                problem ->
                    problem.code() == Code.BROKEN_YAML
                        && project.files().contains(problem.location().file()))) {
      return;
    }
    List<String> forPackages =
        List.copyOf(
            TemplateChanges.differing(was.forMissingPackages(), project.forMissingPackages()));
    if (!forPackages.isEmpty()
        && files.paths().stream()
            .anyMatch(file -> file.equals(project.file()) || file.endsWith("vars.yml"))) {
      missingPackages(project, forPackages, files);
    }
    List<String> keys = List.copyOf(TemplateChanges.differing(was.settings(), project.settings()));
    if (!keys.isEmpty()) {
      Location at =
          Objects.requireNonNullElse(
              files.locate(project.files(), keys.getFirst().replaceFirst(".*\\.", "")),
              new Location(project.file(), 1));
      Set<String> built = Set.copyOf(head.built(project.id()));
      edits.add(
          new Reach(
              at.file(),
              MaterializationChange.unknown(
                      "is built with other values of " + Phrases.some(keys, 5),
                      "see what dbt or the adapter does with these settings",
                      project.settings().toString())
                  .from(at, at.file()),
              table -> built.contains(table.id())));
    }
  }

  /**
   * Both revisions are rendered with the one version of a package that is installed or built in.
   */
  private void packages(String file) {
    Map<String, String> now = head.contents().packageVersions(file);
    Map<String, String> old = base.contents().packageVersions(file);
    Set<String> names = TemplateChanges.differing(old, now);
    names.retainAll(old.keySet());
    for (String name : names) {
      Set<String> spellings = Set.copyOf(List.of(name, name.replaceFirst("^dbt_", "")));
      Pattern call =
          Pattern.compile(
              "\\b("
                  + String.join("|", spellings.stream().map(Pattern::quote).toList())
                  + ")\\.\\w+\\s*\\(");
      edits.add(
          new Reach(
              file,
              MaterializationChange.unknown(
                      "uses the package " + name + ", of which only one version is at hand",
                      "read the package's release notes, or compare the output of dbt compile",
                      now.getOrDefault(name, ""))
                  .from(new Location(file, 1), "package " + name),
              table ->
                  spellings.contains(table.definition().node().installedPackage())
                      || (table.definition().body() != null
                          && Paths.isUnder(
                              table.definition().node().location().file(), Paths.folder(file))
                          && call.matcher(
                                  Unrendered.written(head, table, true)
                                      + " "
                                      + table.definition().build().hookTemplates())
                              .find())));
    }
  }

  private void missingPackages(ProjectConfig project, List<String> keys, ChangedFiles files) {
    Location at =
        Objects.requireNonNullElse(
            files.locate(project.files(), keys.getFirst().replaceFirst(".*\\.", "")),
            new Location(project.file(), 1));
    edits.add(
        new Reach(
            at.file(),
            MaterializationChange.unknown(
                    "uses a package that is not installed, and that may read "
                        + Phrases.some(keys, 5),
                    "run `dbt deps`, and check again",
                    project.forMissingPackages().toString())
                .from(at, at.file()),
            table ->
                table.definition().project().equals(project.id())
                    && table.problems().stream()
                        .anyMatch(
                            problem ->
                                problem.code() == Code.MISSING_MACRO
                                    || problem.code() == Code.MISSING_REF)));
    unchecked.add(
        new Unchecked(
            at.file(), "a package that is not installed may read " + Phrases.some(keys, 5)));
  }

  private void module(String file) {
    Set<String> modules = new HashSet<>();
    edits.add(
        new Reach(
            file,
            MaterializationChange.unknown(
                    "imports " + file + ", which was edited",
                    "read the edit: Python is not analyzed",
                    head.text(file))
                .from(new Location(file, 1), file),
            table -> {
              String own = table.definition().node().location().file();
              if (table.definition().node().type() != NodeType.MODEL
                  || !own.endsWith(".py")
                  || own.equals(file)) {
                return false;
              }
              if (modules.isEmpty()) {
                modules.addAll(importers(file));
              }
              return ChangedFiles.names(imports(own), modules)
                  && !base.contents().pythonDigest(file).equals(head.contents().pythonDigest(file));
            }));
  }

  /** The names of a module and of those that import it, at any depth. */
  private Set<String> importers(String file) {
    Map<String, String> imports = new HashMap<>();
    head.contents().paths().stream()
        .filter(path -> path.endsWith(".py"))
        .forEach(path -> imports.merge(moduleName(path), imports(path), String::concat));
    Set<String> found = new HashSet<>(List.of(moduleName(file)));
    for (int known = 0; known < found.size(); ) {
      known = found.size();
      imports.forEach(
          (module, lines) ->
              found.addAll(ChangedFiles.names(lines, found) ? List.of(module) : List.of()));
    }
    return found;
  }

  private static String moduleName(String file) {
    return (Paths.stem(file).equals("__init__") ? Paths.name(Paths.folder(file)) : Paths.stem(file))
        .toLowerCase(Locale.ROOT);
  }

  private String imports(String file) {
    return IMPORT
        .matcher(head.text(file))
        .results()
        .map(match -> match.group() + "\n")
        .collect(Collectors.joining());
  }

  /** Only a local engine, a Python model or an external source reads a file of the workspace. */
  private boolean readsFile(Compiled table, String file) {
    Definition definition = table.definition();
    List<String> texts = new ArrayList<>();
    definition.build().settings().values().stream()
        .filter(setting -> setting.role() == BuildConfig.Role.LOCATION)
        .forEach(
            setting ->
                texts.add(
                    setting
                        .text()
                        .replace("{name}", definition.node().name())
                        .replace("{identifier}", definition.relation().table())));
    if (definition.node().type() == NodeType.MODEL && definition.body() == null) {
      texts.add(head.text(definition.node().location().file()));
    } else if (definition.dialect() == Dialect.DUCKDB) {
      table
          .queries()
          .forEach(
              query ->
                  texts.addAll(
                      query.query().tokens(Dialect.DUCKDB).stream()
                          .filter(token -> token.startsWith("'") || token.startsWith("\""))
                          .toList()));
      definition.build().scripts().forEach(script -> texts.add(script.statement().text()));
    }
    return texts.stream()
        .flatMap(text -> PATH.matcher(text).results())
        .anyMatch(path -> matches(path.group().strip(), file));
  }

  /** Whether a path, a glob or a folder that is relative to any folder could mean the file. */
  private static boolean matches(String path, String file) {
    String relative = path.replaceFirst("^(\\.{0,2}/)+", "").replaceFirst("/$", "");
    String regex = Pattern.quote(relative).replaceAll("\\*+/?|\\{[^}]*}", "\\\\E.*\\\\Q");
    return relative.chars().anyMatch(Character::isLetter)
        && file.matches("(.*/)?" + regex + "(/.*)?");
  }
}
