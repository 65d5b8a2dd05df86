package grainline.sources.dbt;

import grainline.core.Digest;
import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.Printer;
import grainline.sources.Branching;
import grainline.sources.BuildConfig;
import grainline.sources.ProjectConfig;
import grainline.sources.Rendering;
import grainline.sources.Script;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Paths;
import grainline.sources.dbt.project.Profiles;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Relation;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.Target;
import grainline.sources.dbt.render.HookRenderer;
import grainline.sources.dbt.render.Hooks;
import grainline.sources.dbt.render.Macros;
import grainline.sources.dbt.render.Steering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a project configures and runs as a whole. */
final class ProjectSettings {
  /** Keys of dbt_project.yml that are harmless, or whose effect shows in the resources. */
  private static final Pattern ACCOUNTED =
      Pattern.compile(
          "name|version|config-version|profile|.*-paths?|clean-targets|require-dbt-version"
              + "|query-comment|dbt-cloud|vars|dispatch|flags|on-run-start|on-run-end|models|seeds"
              + "|snapshots|sources|tests|data_tests|unit_tests|analyses|exposures|metrics|functions"
              + "|semantic-models|saved-queries|anchors");

  private static final Pattern HARMLESS_FLAG =
      Pattern.compile(
          "send_anonymous_usage_stats|use_colors.*|printer_width|log_.*|debug|quiet|fail_fast"
              + "|partial_parse|static_parser|use_experimental_parser|version_check|write_json"
              + "|populate_cache|cache_selected_only|indirect_selection|require_.*|state_modified_.*"
              + "|validate_macro_args|warn_error_options");

  /** Fields of a profile that say how to log in and how fast to go, or that name relations. */
  private static final Pattern HARMLESS_FIELD =
      Pattern.compile(
          "type|database|dbname|catalog|project|schema|dataset|threads|user(name)?|pass(word)?"
              + "|token|method|authenticator|.*key.*|.*secret.*|client_.*|refresh_token|scopes"
              + "|.*timeout.*|.*retr(y|ies).*|keepalives.*|ssl.*|warehouse|http_path|priority"
              + "|query_tag|maximum_bytes_billed|execution_project|reuse_connections|dataproc_.*"
              + "|gcs_bucket");

  private static final Pattern CHOICE =
      Pattern.compile("(?s).*\\{[{%].*(\\b(if|in)\\b|[=!]=|]\\s*\\[|}\\s*[\\[.]).*");

  private final LoadedProject loaded;
  private final Project project;
  private final List<DbtPackage> own;

  ProjectSettings(LoadedProject loaded) {
    this.loaded = loaded;
    project = loaded.project();
    own = project.layout().packages().stream().filter(owner -> !owner.installed()).toList();
  }

  /** Whether a YAML value is a template that picks one of several. */
  static boolean chooses(String value) {
    return value.indexOf('{') >= 0 && CHOICE.matcher(value).matches();
  }

  ProjectConfig config(Set<String> groups, List<ProjectConfig.UnitTest> unitTests) {
    String target = project.target().name();
    List<String> files = new ArrayList<>(List.of(project.output().file()));
    for (DbtPackage owner : own) {
      Stream.of(
              DbtPackage.FILE,
              "vars.yml",
              ".dbtignore",
              "packages.yml",
              "dependencies.yml",
              "package-lock.yml")
          .forEach(name -> files.add(Paths.join(owner.folder(), name)));
    }
    return new ProjectConfig(
        project.id(),
        project.root().file(),
        target,
        Profiles.isProduction(target),
        settings(),
        vars(),
        forMissingPackages(),
        scripts(null),
        (choices, upstream) -> {
          Steering steering = new Steering(choices);
          List<Script> scripts = scripts(steering);
          return new Branching.Variant(
              new Rendering(List.of(), List.of(), List.of(), List.of(), scripts, ""),
              BuildConfig.NONE,
              steering.alternatives(target));
        },
        groups,
        unitTests,
        files,
        own.stream().flatMap(owner -> owner.allPaths().stream()).toList(),
        own.stream().flatMap(owner -> Macros.files(project, owner).stream()).toList(),
        project.registry().disabledFiles());
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>();
    Yaml root = project.root().settings();
    hash("", root, ACCOUNTED, settings);
    hash("flags.", root.get("flags"), HARMLESS_FLAG, settings);
    hash("profile.", project.output().fields(), HARMLESS_FIELD, settings);
    return settings;
  }

  private static void hash(String prefix, Yaml section, Pattern known, Map<String, String> into) {
    section
        .entries()
        .forEach(
            (key, value) -> {
              if (!known.matcher(key).matches()) {
                into.put(prefix + key, Digest.of(String.valueOf(value.plain())));
              }
            });
  }

  private Map<String, String> vars() {
    List<Yaml> sections = new ArrayList<>();
    for (DbtPackage owner : own) {
      sections.add(owner.settings().get("vars"));
      sections.add(
          project.inputs().privateYaml(Paths.join(owner.folder(), "vars.yml")).get("vars"));
    }
    for (Yaml section : List.copyOf(sections)) {
      project.layout().packages().forEach(owner -> sections.add(section.get(owner.name())));
    }
    Map<String, String> vars = new TreeMap<>();
    for (Yaml section : sections) {
      section
          .entries()
          .forEach(
              (name, value) ->
                  vars.merge(name, Digest.of(String.valueOf(value.plain())), Digest::of));
    }
    return vars;
  }

  private Map<String, String> forMissingPackages() {
    Set<String> present =
        project.layout().packages().stream().map(DbtPackage::name).collect(Collectors.toSet());
    if (project.layout().missing().keySet().stream().allMatch(Macros::isModelled)) {
      return Map.of();
    }
    Map<String, String> read = new TreeMap<>(vars());
    read.keySet().removeAll(present);
    for (String section : List.of("models", "seeds", "snapshots", "sources")) {
      project
          .root()
          .settings()
          .get(section)
          .entries()
          .forEach(
              (name, value) -> {
                if (value.isMap() && !name.startsWith("+") && !present.contains(name)) {
                  read.put(section + "." + name, Digest.of(String.valueOf(value.plain())));
                }
              });
    }
    return read;
  }

  private List<Script> scripts(@Nullable Steering steering) {
    List<Script> scripts = new ArrayList<>();
    for (DbtPackage owner : own) {
      List<Hooks.Template> templates = new ArrayList<>();
      for (Script.Phase phase : List.of(Script.Phase.RUN_START, Script.Phase.RUN_END)) {
        Yaml hooks = owner.settings().get(phase.label());
        for (Yaml hook : hooks.isList() ? hooks.items() : List.of(hooks)) {
          for (String text : Config.hooks(hook.plain())) {
            templates.add(new Hooks.Template(phase, text, new Location(owner.file(), hook.line())));
          }
        }
      }
      scripts.addAll(
          HookRenderer.render(loaded.renderer(), operation(owner), templates, steering).scripts());
    }
    for (Resource function : project.registry().functions()) {
      scripts.addAll(function(function, steering));
    }
    return scripts;
  }

  /** What stands for the model in the context of a run hook. */
  private Resource operation(DbtPackage owner) {
    Resource operation =
        new Resource(
            Resource.Kind.MODEL,
            owner,
            "",
            new Location(owner.file(), 1),
            List.of(owner.name(), ""));
    Target target = project.target();
    operation.setRelation(
        Relation.of(target, target.database(), target.schema(), "", project.quoting()));
    return operation;
  }

  /** A function's definition, whose meaning includes its signature and its settings. */
  private List<Script> function(Resource function, @Nullable Steering steering) {
    String code = project.inputs().text(function.location().file());
    boolean sql = function.location().file().endsWith(".sql");
    Map<String, Yaml> entry = function.properties().yaml().entries();
    Digest signature = new Digest().add(sql ? "" : project.inputs().python(code).digest());
    for (String part : List.of("arguments", "returns")) {
      Yaml listed = entry.getOrDefault(part, Yaml.ABSENT);
      for (Yaml value : listed.isList() ? listed.items() : List.of(listed)) {
        Stream.of("name", "data_type", "default_value")
            .forEach(key -> signature.add(value.get(key).text()));
      }
    }
    Map<Object, Object> config = function.config().values();
    config.keySet().removeAll(Set.of("tags", "meta", "docs", "grants", "group"));
    String hash = signature.add(Printer.repr(config)).finish();
    Hooks.Template body =
        new Hooks.Template(Script.Phase.FUNCTION, sql ? code : "", function.location());
    return HookRenderer.render(loaded.renderer(), function, List.of(body), steering)
        .scripts()
        .stream()
        .map(
            script ->
                new Script(
                    script.phase(), script.statement(), script.variant() + hash, script.location()))
        .toList();
  }
}
