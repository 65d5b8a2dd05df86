package grainline.sources.dbt;

import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.semantic.Calculation;
import grainline.sources.semantic.Formula;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry of dbt's semantic YAML, or of a manifest, read with its Jinja rendered. */
record SemanticEntry(LoadedProject loaded, DbtPackage owner, String file, Yaml yaml) {
  private static final Pattern WINDOW = Pattern.compile("(\\d{1,6})\\s+(\\w+)");

  /** Something that the typed model has no form for. */
  static final class Unread extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unread(String reason) {
      super(reason, null, false, false);
    }
  }

  static SemanticEntry of(LoadedProject loaded, ResourceFinder.Entry entry) {
    return new SemanticEntry(loaded, entry.owner(), entry.file(), entry.yaml());
  }

  SemanticEntry at(Yaml value) {
    return new SemanticEntry(loaded, owner, file, value);
  }

  /** The value of the first of these keys that has one. */
  SemanticEntry get(String... keys) {
    return at(
        Stream.of(keys)
            .map(yaml::get)
            .filter(value -> !value.isNull())
            .findFirst()
            .orElse(Yaml.ABSENT));
  }

  SemanticEntry or(SemanticEntry other) {
    return isNull() ? other : this;
  }

  boolean isNull() {
    return yaml.isNull();
  }

  /** A list's items, or a lone value. */
  List<SemanticEntry> items() {
    return (yaml.isList() || isNull() ? yaml.items() : List.of(yaml))
        .stream().map(this::at).toList();
  }

  Location location() {
    return new Location(file, yaml.line());
  }

  String text() {
    return (loaded.fromManifest()
            ? yaml.textOr("")
            : loaded.project().renderer(owner).text(yaml, file, ""))
        .strip();
  }

  String word() {
    return text().toLowerCase(Locale.ROOT);
  }

  boolean flag() {
    return word().equals("true") || yaml.flagOr(false);
  }

  /** Its name, where it may also be written as its name alone. */
  String name() {
    return yaml.isMap() ? get("name").word() : word();
  }

  /** Its {@code expr}, which is its name unless it says otherwise. */
  Formula expression() {
    SemanticEntry value = get("expr", "name");
    return Formula.ofColumns(value.text(), value.location());
  }

  /** dbt leaves a filter's Jinja to MetricFlow. */
  List<Formula> filters() {
    SemanticEntry filter = get("filter");
    return filter.get("where_filters").or(filter).items().stream()
        .map(item -> item.get("where_sql_template").or(item))
        .filter(item -> !item.yaml.text().isBlank())
        .map(item -> Formula.ofFields(item.yaml.text(), item.location()))
        .toList();
  }

  @Nullable TimeUnit unit() {
    return isNull() ? null : unit(word());
  }

  private static TimeUnit unit(String word) {
    TimeUnit unit = TimeUnit.named(word);
    if (unit == null) {
      throw new Unread(
          "'" + word + "' is not a standard unit of time, and custom calendars are not compiled");
    }
    return unit;
  }

  Calculation.@Nullable Window window() {
    if (isNull()) {
      return null;
    }
    Matcher window =
        WINDOW.matcher(
            yaml.isMap() ? get("count").word() + " " + get("granularity").word() : word());
    if (!window.matches()) {
      throw new Unread("a window is written like '7 days', not '" + word() + "'");
    }
    return new Calculation.Window(Integer.parseInt(window.group(1)), unit(window.group(2)));
  }

  /** Its configuration, with what dbt_project.yml says of its section. */
  Config config(String section, String name) {
    Project project = loaded.project();
    Config config = new Config();
    if (loaded.fromManifest()) {
      Stream.of(
              Map.of("meta", yaml.get("meta").or(Yaml.of(Map.of(), 1))),
              yaml.get("config").entries())
          .map(entries -> Values.from(new Yaml(Yaml.Kind.MAP, "", 1, List.of(), entries).plain()))
          .forEach(layer -> config.apply(Values.asMap(layer)));
      return config;
    }
    List<String> fqn = new ArrayList<>(project.folders(owner, file));
    fqn.addFirst(owner.name());
    fqn.add(name);
    project.applySettings(owner, section, fqn, config);
    project.applyProperties(owner, yaml, file, config);
    if (owner.installed()) {
      project.applySettings(project.root(), section, fqn, config);
    }
    return config;
  }
}
