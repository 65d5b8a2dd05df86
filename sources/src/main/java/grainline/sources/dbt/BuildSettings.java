package grainline.sources.dbt;

import grainline.io.yaml.Yaml;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Values;
import grainline.sources.BuildConfig;
import grainline.sources.BuildConfig.Role;
import grainline.sources.BuildConfig.Setting;
import grainline.sources.BuildConfig.Storage;
import grainline.sources.Script;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Inputs;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.render.HookRenderer;
import grainline.sources.dbt.render.Hooks;
import grainline.sources.dbt.render.Renderer;
import grainline.sql.parse.ScriptReader;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a resource's settings by what they decide. A setting that is in none of these lists is
 * unknown, and a change to it is never taken for harmless.
 */
final class BuildSettings {
  /** These document, protect or lay out a table, and change no row of it. */
  private static final Set<String> HARMLESS =
      words(
          "tags meta docs description persist_docs grants grant_access_to labels labels_from_meta"
              + " copy_grants secure transient query_tag snowflake_warehouse databricks_compute"
              + " cluster_by clustered_by automatic_clustering liquid_clustered_by zorder buckets"
              + " sort sort_type dist indexes unlogged bind backup file_format tblproperties"
              + " tmp_relation_type views_enabled on_table_exists on_configuration_change"
              + " concurrent_batches static_analysis freshness loaded_at_field"
              + " loaded_at_query loader kms_key_name databricks_tags properties");

  /** What these do shows in the relation's name, the rendered hooks, the columns or the refs. */
  private static final Set<String> SEEN_ELSEWHERE =
      words(
          "enabled materialized full_refresh language database schema alias target_database target_schema"
              + " pre_hook post_hook sql_header access group contract delimiter column_types invalidate_hard_deletes");

  private static final Set<String> OF_GRAIN = words("unique_key incremental_strategy strategy");

  private static final Set<String> OF_HISTORY =
      words(
          "check_cols updated_at hard_deletes dbt_valid_to_current"
              + " merge_update_columns merge_exclude_columns incremental_predicates predicates"
              + " lookback begin batch_size partition_by partitioned_by partitions");

  /** Settings that name columns, and whose order does not matter. */
  private static final Set<String> CHOOSING_COLUMNS =
      words("unique_key check_cols updated_at partition_by partitioned_by event_time");

  private static final Set<String> OTHER_COLUMNS =
      words(
          "cluster_by clustered_by liquid_clustered_by zorder sort dist indexes"
              + " merge_update_columns");

  private static final Set<String> REBUILT =
      words("view table materialized_view dynamic_table external seed");

  private static final Pattern UNFILTERED =
      Pattern.compile("\\b(ref|source)\\s*\\([^()]*\\)\\s*\\.render\\b");

  /** The other adapters drop a seed's table each time. */
  private static final Set<Dialect> RELOADS_SEEDS =
      Set.of(Dialect.DUCKDB, Dialect.POSTGRES, Dialect.REDSHIFT, Dialect.SNOWFLAKE);

  /** What dbt-duckdb and dbt-external-tables read from a source. */
  private static final Set<String> OF_LOCATION =
      words("external external_location formatter plugin delta_table_path");

  private final Renderer renderer;
  private final Project project;
  private final Resource resource;
  private final Storage storage;
  private final Map<String, Setting> settings = new TreeMap<>();

  BuildSettings(Renderer renderer, Resource resource) {
    this.renderer = renderer;
    project = renderer.project();
    this.resource = resource;
    storage = storage();
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  /** The resource's configuration, with the statements of its hooks. */
  BuildConfig config(Hooks hooks, List<String> latentParents) {
    resource.config().values().forEach((key, value) -> add(Printer.text(key), value));
    if (storage.isIncremental()) {
      String written = resource.config().text("incremental_strategy", "");
      settings.put(
          "incremental_strategy",
          new Setting(
              Role.GRAIN, written, IncrementalStrategy.name(resource, project.target().dialect())));
    }
    addMeta();
    if (storage == Storage.MICROBATCH) {
      put(BuildConfig.BATCH_FILTERS, Role.HISTORY, batchFilters());
    }
    if (resource.config().flag("invalidate_hard_deletes", false)
        && storage == Storage.SNAPSHOT
        && !settings.containsKey("hard_deletes")) {
      put("hard_deletes", Role.HISTORY, "invalidate");
    }
    if (settings.containsKey("external")) {
      put(
          "external columns",
          Role.LOCATION,
          resource.properties().yaml().get("columns").items().stream()
              .map(
                  column ->
                      Stream.of("name", "data_type", "alias", "expression")
                          .map(key -> column.get(key).text())
                          .collect(Collectors.joining(" "))
                          .strip())
              .toList());
    }
    boolean contracted = Config.flagOf(resource.config().map("contract").get("enforced"), false);
    if (contracted && storage != Storage.EPHEMERAL && !resource.materialized().equals("view")) {
      addContract();
    }
    return new BuildConfig(
        storage,
        resource.materialized(),
        settings,
        conditionals(),
        HookRenderer.templates(resource).stream().map(Hooks.Template::text).toList(),
        hooks.scripts(),
        List.of(),
        columns(hooks),
        new BuildConfig.Governance(
            resource.config().text("access", "protected"),
            resource.config().text("group", ""),
            contracted,
            !resource.version().isEmpty(),
            resource.properties().yaml().get("deprecation_date").text()),
        latentParents,
        List.of(
            resource.location().file(),
            resource.properties().file(),
            resource.owner().file(),
            project.root().file()),
        python().digest());
  }

  private Storage storage() {
    String materialized = resource.materialized();
    if (resource.kind() == Resource.Kind.SOURCE || resource.kind() == Resource.Kind.ANALYSIS) {
      return Storage.EXTERNAL;
    }
    Dialect dialect = project.target().dialect();
    if (resource.config().flag("full_refresh", false) && materialized.matches("incremental|seed")) {
      return Storage.REBUILT;
    }
    if (materialized.equals("seed") && RELOADS_SEEDS.contains(dialect)) {
      return Storage.RELOADED;
    }
    if (materialized.equals("incremental")) {
      return switch (IncrementalStrategy.of(resource, dialect)) {
        case APPEND -> Storage.APPENDED;
        case MERGE, DELETE_INSERT -> Storage.REPLACED_BY_KEY;
        case MICROBATCH -> Storage.MICROBATCH;
        case INSERT_OVERWRITE, REPLACE_TABLE, REPLACE_WHERE -> Storage.REPLACED_IN_PARTS;
        case UNKNOWN ->
            !IncrementalStrategy.name(resource, dialect).isEmpty()
                ? Storage.REPLACED_IN_PARTS
                : resource.config().texts("unique_key").isEmpty()
                    ? Storage.APPENDED
                    : Storage.REPLACED_BY_KEY;
      };
    }
    return materialized.equals("snapshot")
        ? Storage.SNAPSHOT
        : resource.isEphemeral()
            ? Storage.EPHEMERAL
            : REBUILT.contains(materialized) ? Storage.REBUILT : Storage.CUSTOM;
  }

  /** What a setting decides for this resource, or null if nothing that is compared here. */
  private @Nullable Role role(String written) {
    String key = written.replace(Config.UNRENDERED, "");
    if (key.equals("liquid_clustered_by") && storage == Storage.REPLACED_IN_PARTS) {
      return Role.HISTORY;
    }
    if (key.equals("partition_by")
        && resource.config().get("partition_expiration_days") != None.NONE) {
      return Role.HISTORY;
    }
    if (HARMLESS.contains(key)
        || resource.kind() == Resource.Kind.ANALYSIS
        || (SEEN_ELSEWHERE.contains(key) && key.equals(written))) {
      return null;
    }
    boolean keepsRows = storage.keepsRows();
    boolean partitions = key.startsWith("partition");
    if (key.equals("event_time")) {
      return Role.EVENT_TIME;
    }
    if (OF_GRAIN.contains(key) || OF_HISTORY.contains(key) || key.equals("on_schema_change")) {
      if (storage == Storage.CUSTOM || (keepsRows && !key.equals(written))) {
        return Role.UNKNOWN;
      }
      if (!keepsRows || (partitions && storage != Storage.REPLACED_IN_PARTS)) {
        return null;
      }
      return OF_GRAIN.contains(key)
          ? Role.GRAIN
          : OF_HISTORY.contains(key) ? Role.HISTORY : Role.SCHEMA_CHANGE;
    }
    return storage == Storage.EXTERNAL && OF_LOCATION.contains(key) ? Role.LOCATION : Role.UNKNOWN;
  }

  private void add(String key, Object value) {
    Role role = role(key);
    if (role != null && value != None.NONE) {
      put(key.equals("predicates") ? "incremental_predicates" : key, role, value);
    }
  }

  private void put(String key, Role role, Object value) {
    List<String> parts =
        value instanceof Collection<?> items
            ? items.stream().map(BuildSettings::text).toList()
            : List.of(text(value));
    String text = String.join(", ", parts);
    // In a list of columns or conditions, neither layout nor case nor order means anything.
    String meaning =
        role == Role.UNKNOWN || role == Role.LOCATION
            ? text
            : parts.stream()
                .flatMap(
                    part -> part.contains("(") ? Stream.of(part) : Stream.of(part.split(",", -1)))
                .map(
                    part -> String.join(" ", ScriptReader.tokens(part, project.target().dialect())))
                .sorted()
                .collect(Collectors.joining(", "));
    settings.put(key, new Setting(role, text, meaning));
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<String, String> sorted = new TreeMap<>();
      map.forEach((key, entry) -> sorted.put(Printer.text(key), text(entry)));
      return sorted.toString();
    }
    return Printer.text(Values.from(value));
  }

  /** dbt filters each ref to a parent that has an event_time, unless it says {@code .render()}. */
  private List<String> batchFilters() {
    List<Reference> unfiltered =
        Reference.scan(
            UNFILTERED
                .matcher(renderer.code(resource))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining()),
            1);
    List<Reference> all = new ArrayList<>(Reference.scan(renderer.code(resource), 1));
    resource.references().stream()
        .filter(taken -> all.stream().noneMatch(seen -> seen.call().equals(taken.call())))
        .forEach(all::add);
    List<String> filters = new ArrayList<>();
    for (Reference reference : all.stream().map(Reference::withoutLine).distinct().toList()) {
      Resource parent = project.registry().find(reference, resource.owner());
      String column = parent == null ? "" : parent.config().text("event_time", "");
      long whole =
          unfiltered.stream().filter(other -> other.call().equals(reference.call())).count();
      if (!column.isEmpty()
          && whole < all.stream().filter(other -> other.call().equals(reference.call())).count()) {
        filters.add(reference.name() + "." + column + (whole > 0 ? " in places" : ""));
      }
    }
    return filters;
  }

  private Inputs.Python python() {
    return resource.isPython()
        ? project.inputs().python(project.inputs().text(resource.location().file()))
        : new Inputs.Python("", "", List.of());
  }

  /** {@code meta} matters where code that is not rendered here can read it. */
  private void addMeta() {
    Map<Object, Object> meta = resource.config().map("meta");
    boolean external = meta.keySet().stream().anyMatch(OF_LOCATION::contains);
    String code = python().code();
    meta.forEach(
        (name, value) -> {
          String key = Printer.text(name);
          if (storage == Storage.EXTERNAL && OF_LOCATION.contains(key)) {
            put(key, Role.LOCATION, value);
          } else if (!key.equals("grainline")
              && !key.equals("owner")
              && (code.contains(key)
                  || storage == Storage.CUSTOM
                  || (external
                      && (meta.containsKey("plugin") || text(meta).contains("{" + key + "}"))))) {
            put("meta." + key, Role.UNKNOWN, value);
          }
        });
  }

  /** The constraints of an enforced contract can stop the build. */
  private void addContract() {
    Yaml entry = resource.properties().yaml();
    List<Yaml> constraints = new ArrayList<>(entry.get("constraints").items());
    for (Yaml column : entry.get("columns").items()) {

      constraints.addAll(column.get("constraints").items());
    }
    List<String> expressions =
        constraints.stream()
            .filter(constraint -> constraint.has("expression"))
            .map(constraint -> constraint.get("expression").text())
            .toList();
    if (!expressions.isEmpty()) {
      put("constraints", Role.UNKNOWN, expressions);
    }
  }

  private List<BuildConfig.NamedColumn> columns(Hooks hooks) {
    Set<BuildConfig.NamedColumn> columns = new LinkedHashSet<>();
    resource
        .config()
        .values()
        .forEach(
            (name, value) -> {
              String key = Printer.text(name);
              BuildConfig.Need need = need(key);
              if (need != null) {
                expressions(value)
                    .filter(text -> !text.matches("(?i)all|even|auto|none"))
                    .flatMap(text -> ColumnNames.in(text, project.target().dialect()).stream())
                    .forEach(column -> columns.add(new BuildConfig.NamedColumn(key, column, need)));
              }
            });
    for (Script script : hooks.scripts()) {
      TableName target = script.statement().target();
      if (script.statement().writes() && target != null && target.matches(resource.tableName())) {
        script
            .statement()
            .words()
            .forEach(
                word ->
                    columns.add(
                        new BuildConfig.NamedColumn(
                            script.phase().label(), word, BuildConfig.Need.MENTIONED)));
      }
    }
    return List.copyOf(columns);
  }

  /** How much a setting needs the columns that it names, or null if it names none. */
  private BuildConfig.@Nullable Need need(String key) {
    if (key.equals("event_time") && storage != Storage.MICROBATCH) {
      return BuildConfig.Need.MENTIONED;
    }
    if (!resource.isBuilt()
        || resource.materialized().equals("view")
        || (key.matches("sort|dist") && project.target().dialect() != Dialect.REDSHIFT)) {
      return null;
    }
    if ((CHOOSING_COLUMNS.contains(key) || key.endsWith("predicates")) && role(key) != null) {
      return BuildConfig.Need.CHOOSES_ROWS;
    }
    return OTHER_COLUMNS.contains(key) || key.equals("partition_by")
        ? BuildConfig.Need.REQUIRED
        : null;
  }

  private static Stream<String> expressions(@Nullable Object value) {
    return switch (value) {
      case String text -> Stream.of(text);
      case Collection<?> items -> items.stream().flatMap(BuildSettings::expressions);
      case Map<?, ?> map ->
          expressions(map.containsKey("field") ? map.get("field") : map.get("columns"));
      case null, default -> Stream.empty();
    };
  }

  /** The YAML values that choose between others, of which only one was rendered. */
  private Map<String, String> conditionals() {
    Map<String, String> found = new TreeMap<>();
    List<Yaml> levels = new ArrayList<>();
    Yaml level = resource.owner().settings().get(resource.kind().section());
    for (String step : resource.fqn()) {
      levels.add(level);
      level = level.get(step);
    }
    levels.add(level);
    levels.add(resource.properties().yaml().get("config"));
    if (resource.kind() == Resource.Kind.SOURCE) {
      for (Yaml entry : List.of(resource.sourceEntry(), resource.properties().yaml())) {
        levels.addAll(
            List.of(entry, entry.get("config"), entry.get("meta"), entry.get("external")));
      }
    }
    for (Yaml settled : levels) {
      settled
          .entries()
          .forEach(
              (written, value) -> {
                String key = written.replace("+", "");
                boolean matters =
                    role(key) != null
                        || key.matches("materialized|enabled")
                        || (storage == Storage.EXTERNAL && SEEN_ELSEWHERE.contains(key));
                if (matters && ProjectSettings.chooses(value.text())) {
                  found.put(key, value.text().replaceAll("\\s+", " ").replace('"', '\''));
                }
              });
    }
    return found;
  }
}
