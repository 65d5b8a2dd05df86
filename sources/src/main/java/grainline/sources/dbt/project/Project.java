package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Location;
import grainline.graph.NodeType;
import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.jinja.syntax.Host;
import grainline.jinja.syntax.Template;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.Symbols;
import grainline.jinja.value.Values;
import grainline.sql.text.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One dbt project with its packages, as rendered for one target. */
public final class Project {
  private final Inputs inputs;
  private final Layout layout;
  private final String label;
  private final Variables variables;
  private final Set<String> standIns = ConcurrentHashMap.newKeySet();
  private final Map<String, Yaml> givenVars = new LinkedHashMap<>();
  private final Yaml varsFile;
  private final Profiles.Output output;
  private final Target target;
  private final YamlRenderer settingsRenderer;
  private final Map<String, YamlRenderer> renderers = new ConcurrentHashMap<>();
  private final Map<String, List<String>> folders = new ConcurrentHashMap<>();
  private final Docs docs;
  private final Registry registry = new Registry(this);
  private @Nullable AdapterGuess guess;

  /**
   * Reads a project's settings.
   *
   * @param label its name, made unique in the workspace
   * @param builtWith the adapter that its artifacts name, or ""
   */
  public Project(Inputs inputs, Layout layout, String label, String builtWith) {
    this.inputs = inputs;
    this.layout = layout;
    this.label = label;
    DbtPackage root = layout.root();
    variables = new Variables(inputs, root.folder());
    varsFile = inputs.privateYaml(Paths.join(root.folder(), "vars.yml")).get("vars");
    readGivenVars();
    YamlRenderer bare =
        new YamlRenderer(inputs, variables, variables::get, standIns, this::settingsGlobal);
    output =
        root.settings().isNull() && !inputs.snapshot().exists(root.file())
            ? new Profiles.Output(root.name(), "prod", root.file(), Yaml.ABSENT)
            : Profiles.choose(inputs, root, bare, variables);
    target = Target.of(output, bare, variables, () -> adapterWithoutProfile(builtWith));
    standIns.add(Target.UNNAMED_DATABASE);
    settingsRenderer =
        new YamlRenderer(
            inputs,
            variables,
            variables::get,
            standIns,
            name -> name.equals("target") ? Values.from(target.fields()) : settingsGlobal(name));
    docs = new Docs(inputs, layout.packages());
  }

  private void readGivenVars() {
    try {
      Yaml given = Yaml.parse(inputs.settings().vars());
      givenVars.putAll(given.entries());
      if (given.isMap() || given.isNull()) {
        return;
      }
    } catch (YamlException e) {
      givenVars.clear();
    }
    inputs.note(
        Code.BROKEN_VARS,
        new Location(root().file(), 1),
        "--vars is not a YAML mapping, so it is ignored",
        "write it as '{name: value}', with a space after each colon");
  }

  private String adapterWithoutProfile(String builtWith) {
    Dialect chosen = inputs.settings().dialect();
    String adapter = chosen != null ? chosen.label() : builtWith;
    if (adapter.isEmpty()) {
      guess = AdapterGuess.of(inputs, layout);
      adapter = guess.adapter();
      String help = "index with --dialect, or add a profiles.yml with the adapter's type";
      inputs.note(
          adapter.isEmpty() ? Code.UNKNOWN_ADAPTER : Code.GUESSED_ADAPTER,
          new Location(root().file(), 1),
          "no profiles.yml describes '"
              + output.profile()
              + "', so the SQL is read as "
              + (adapter.isEmpty() ? "ANSI" : adapter),
          adapter.isEmpty() ? help : guess.evidence() + ". To settle it, " + help);
    }
    return adapter.isEmpty() || adapter.equals("ansi") ? "default" : adapter;
  }

  /** Whether these later files suggest the same adapter, if it had to be guessed. */
  public boolean isGuessedAlike(Inputs later) {
    return guess == null || guess.equals(AdapterGuess.of(later, layout));
  }

  /**
   * In dbt_project.yml and profiles.yml dbt sees only given vars. The project's own fill in where
   * it would fail.
   */
  private @Nullable Object settingsGlobal(String name) {
    return settingsGlobal(name, this::var);
  }

  private @Nullable Object settingsGlobal(
      String name, BiFunction<DbtPackage, String, @Nullable Object> vars) {
    if (!name.equals("var")) {
      return name.equals("project_name") ? root().name() : null;
    }
    return (Invocable)
        arguments ->
            YamlRenderer.var(
                    key ->
                        givenVars.containsKey(key)
                                || varsFile.has(key)
                                || variables.symbols().occurIn(key)
                                || !arguments.has(1, "default")
                            ? vars.apply(root(), key)
                            : null)
                .call(arguments);
  }

  public Inputs inputs() {
    return inputs;
  }

  public Layout layout() {
    return layout;
  }

  public DbtPackage root() {
    return layout.root();
  }

  public String label() {
    return label;
  }

  public String id() {
    return NodeType.PROJECT.id(label);
  }

  public Target target() {
    return target;
  }

  public Variables variables() {
    return variables;
  }

  public Registry registry() {
    return registry;
  }

  /** Whether this part of a name only stands for something that is not set or is withheld. */
  public boolean isStandIn(String part) {
    return standIns.contains(part.toLowerCase(Locale.ROOT)) || variables.symbols().occurIn(part);
  }

  /** Renders the values in dbt_project.yml. */
  public YamlRenderer settingsRenderer() {
    return settingsRenderer;
  }

  /** Renders the values in a package's property files. */
  public YamlRenderer renderer(DbtPackage owner) {
    YamlRenderer known = renderers.get(owner.name());
    return known != null
        ? known
        : renderers.computeIfAbsent(
            owner.name(),
            key ->
                new YamlRenderer(
                    inputs,
                    variables,
                    variables::get,
                    standIns,
                    name ->
                        switch (name) {
                          case "target" -> Values.from(target.fields());
                          case "project_name" -> root().name();
                          case "doc" -> (Invocable) arguments -> docs.text(owner.name(), arguments);
                          case "var" ->
                              YamlRenderer.var(
                                  wanted -> {
                                    Object value = var(owner, wanted);
                                    return value instanceof String text
                                            && Template.hasTags(text)
                                            && !text.contains("ref(")
                                            && !text.contains("source(")
                                        ? settingsRenderer.value(Yaml.of(text, 1), owner.file())
                                        : value;
                                  });
                          default -> null;
                        }));
  }

  /**
   * A copy of a var's unrendered value as a package sees it, or null if it is not set. One from
   * {@code --vars} is private.
   */
  public @Nullable Object var(DbtPackage owner, String written) {
    String name = variables.resolve(written);
    if (name == null) {
      return variables.symbols().withheld(Symbols.label("var", written));
    }
    Object value = writtenVar(owner, name);
    return value != null && givenVars.containsKey(name)
        ? variables.var(written, name, value)
        : value;
  }

  /** Whether a var, as a template names it, is or may be private. */
  public boolean isPrivateVar(String written) {
    return variables.symbols().occurIn(written)
        || (givenVars.containsKey(written) && !variables.isPublicVar(written));
  }

  private @Nullable Object writtenVar(DbtPackage owner, String name) {
    Yaml value = givenVars.get(name);
    for (Yaml vars :
        List.of(varsFile, root().settings().get("vars"), owner.settings().get("vars"))) {
      value = value != null ? value : vars.get(owner.name()).entries().get(name);
      value = value != null ? value : vars.entries().get(name);
    }
    return value == null ? null : DataFunctions.valueOf(value);
  }

  /**
   * The folders of a property file below the one that dbt reads, as dbt_project.yml addresses them.
   */
  public List<String> folders(DbtPackage owner, String file) {
    return folders.computeIfAbsent(
        file,
        key ->
            owner.allPaths().stream()
                .filter(base -> Paths.isUnder(file, base))
                .findFirst()
                .map(base -> Paths.between(base, file))
                .orElse(List.of()));
  }

  public Profiles.Output output() {
    return output;
  }

  /** The profile output's fields with their secrets, and the env vars in them that are not set. */
  public Map<Object, Object> connection(Set<String> unset) {
    Host scope = name -> settingsGlobal(name, this::writtenVar);
    return output.fields().isMap()
        ? Values.asMap(
            new YamlRenderer(inputs, variables, variables::unmasked, unset, scope)
                .value(output.fields(), output.file()))
        : Map.of();
  }

  /** The project's quoting, which its sources do not follow. */
  public Map<?, ?> quoting() {
    return settingsRenderer.value(root().settings().get("quoting"), root().file())
            instanceof Map<?, ?> map
        ? map
        : Map.of();
  }

  /** Applies what a package's dbt_project.yml says about a place in the tree of resources. */
  public void applySettings(DbtPackage from, String section, List<String> fqn, Config config) {
    Yaml level =
        from.settings()
            .get(section)
            .or(from.settings().get(section.equals("data_tests") ? "tests" : section));
    for (int depth = 0; level.isMap(); depth++) {
      Map<Object, Object> layer = new LinkedHashMap<>();
      for (Map.Entry<String, Yaml> entry : level.entries().entrySet()) {
        boolean marked = entry.getKey().startsWith("+");
        String key = marked ? entry.getKey().substring(1).strip() : entry.getKey();
        boolean setting =
            marked
                || key.equals("meta")
                || key.equals("column_types")
                || (!entry.getValue().isMap() && !entry.getValue().isNull());
        if (Config.isHook(key)) {
          layer.put(key, Config.hooks(entry.getValue().plain()));
        } else if (setting) {
          layer.put(key, settingsRenderer.value(entry.getValue(), from.file()));
        }
      }
      config.apply(layer);
      level = depth < fqn.size() ? level.get(fqn.get(depth)) : Yaml.ABSENT;
    }
  }

  /** Merges a resource's configuration in dbt's order. {@code inline} holds its config() calls. */
  public void configure(Resource resource, List<Map<Object, Object>> inline) {
    Config config = resource.config();
    applySettings(resource.owner(), resource.kind().section(), resource.fqn(), config);
    Resource.Properties properties = resource.properties();
    applyProperties(resource.owner(), properties.yaml(), properties.file(), config);
    inline.forEach(layer -> config.apply(Values.asMap(variables.setting(layer))));
    if (!resource.owner().name().equals(root().name())) {
      applySettings(root(), resource.kind().section(), resource.fqn(), config);
    }
    new ColumnSettings(this, resource).settle();
  }

  /** Applies an entry's {@code config}, and the settings that may also stand beside it. */
  public void applyProperties(DbtPackage owner, Yaml entry, String file, Config config) {
    Map<Object, Object> beside = new LinkedHashMap<>();
    for (String key : List.of("meta", "tags", "access", "group")) {
      if (entry.has(key)) {
        beside.put(key, renderer(owner).value(entry.get(key), file));
      }
    }
    config.apply(beside);
    for (Map.Entry<String, Yaml> setting : entry.get("config").entries().entrySet()) {
      config.apply(
          Map.of(
              setting.getKey(),
              Config.isHook(setting.getKey())
                  ? Config.hooks(setting.getValue().plain())
                  : renderer(owner).value(setting.getValue(), file)));
    }
  }
}
