package grainline.sources.dbt;

import grainline.core.Location;
import grainline.core.Owner;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.io.yaml.Yaml;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.sources.Definition;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.DbtPackage;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Resource;
import grainline.sources.dbt.project.ResourceFinder;
import grainline.sources.dbt.project.SeedFile;
import grainline.sources.identity.Owners;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Makes the nodes and columns of a project: descriptions, owners and attributes. */
final class Describer {
  private static final List<String> SHOWN =
      List.of(
          "incremental_strategy",
          "unique_key",
          "tags",
          "access",
          "group",
          "loader",
          "strategy",
          "check_cols",
          "updated_at",
          "hard_deletes",
          "invalidate_hard_deletes",
          "dbt_valid_to_current",
          "merge_update_columns",
          "merge_exclude_columns",
          "incremental_predicates",
          "lookback",
          "delimiter");

  private final LoadedProject loaded;
  private final Project project;
  private final Dialect dialect;
  private final Map<String, List<Owner>> groupOwners = new HashMap<>();

  Describer(LoadedProject loaded) {
    this.loaded = loaded;
    project = loaded.project();
    dialect = project.target().dialect();
    for (ResourceFinder.Entry group : loaded.groups()) {
      String name = text(group, "name");
      groupOwners.put(name, owners(group, "dbt group " + name));
    }
  }

  /** A YAML value's text. A manifest's is rendered already. */
  private String text(DbtPackage owner, String file, Yaml value) {
    return (loaded.fromManifest()
            ? value.textOr("")
            : project.renderer(owner).text(value, file, ""))
        .strip();
  }

  String text(ResourceFinder.Entry entry, String key) {
    return text(entry.owner(), entry.file(), entry.yaml().get(key));
  }

  List<Owner> owners(ResourceFinder.Entry entry, String source) {
    Yaml owner = entry.yaml().get("owner");
    StringJoiner contact = new StringJoiner(", ");
    for (Yaml address :
        owner.get("email").isList()
            ? owner.get("email").items()
            : List.of(owner.get("email").or(owner.get("slack")))) {
      contact.add(text(entry.owner(), entry.file(), address));
    }
    String name = text(entry.owner(), entry.file(), owner.get("name").or(owner));
    return name.isEmpty() && contact.length() == 0
        ? List.of()
        : List.of(
            new Owner(name.isEmpty() ? contact.toString() : name, contact.toString(), source));
  }

  /** The owners that a group or {@code meta} gives. */
  List<Owner> owners(Config config) {
    List<Owner> owners =
        new ArrayList<>(groupOwners.getOrDefault(config.text("group", ""), List.of()));
    Map<Object, Object> meta = new HashMap<>(config.map("meta"));
    meta.values().removeIf(value -> value == None.NONE);
    owners.addAll(Owners.of(Yaml.of(meta, 1), "dbt meta"));
    return owners;
  }

  static void add(List<Node.Attribute> attributes, String name, String value) {
    if (!value.isEmpty()) {
      attributes.add(new Node.Attribute(name, value));
    }
  }

  private static void addMeta(List<Node.Attribute> attributes, Config config) {
    config
        .map("meta")
        .forEach(
            (key, value) ->
                attributes.addAll(
                    Property.meta(Printer.text(key))
                        .of(value == None.NONE ? "" : Printer.text(value))));
  }

  Node node(Resource resource) {
    Config config = resource.config();
    Resource.Properties properties = resource.properties();
    List<Node.Attribute> attributes = new ArrayList<>();
    attributes.addAll(
        Property.MATERIALIZED.of(
            resource.kind() == Resource.Kind.MODEL ? resource.materialized() : ""));
    attributes.addAll(
        Property.PACKAGE.of(resource.owner().installed() ? resource.owner().name() : ""));
    attributes.addAll(Property.PYTHON.of(resource.isPython()));

    add(attributes, "version", resource.version());
    for (String key : SHOWN) {
      add(attributes, key, String.join(", ", config.texts(key)));
    }
    attributes.addAll(
        Property.TYPED_COLUMNS.of(
            config.map("column_types").keySet().stream()
                .map(name -> Printer.text(name).toLowerCase(Locale.ROOT))
                .toList()));
    add(
        attributes,
        "contract",
        Config.flagOf(config.map("contract").get("enforced"), false) ? "enforced" : "");
    attributes.addAll(
        Property.DEPRECATION_DATE.of(properties.yaml().get("deprecation_date").text()));
    attributes.addAll(Property.SUPERSEDED.of(!resource.isLatest()));
    add(
        attributes,
        "original_file",
        loaded.fromManifest() ? properties.yaml().get("original_file_path").text() : "");
    String status = loaded.artifacts().status(resource.uniqueId());
    add(
        attributes,
        "last_run",
        status.isEmpty() ? "" : status + " at " + loaded.artifacts().lastRunTime());
    addMeta(attributes, config);
    Config pinned = config.ownMeta();
    attributes.addAll(Property.PINNED_GRAIN.of(pinned.texts("grain")));
    attributes.addAll(Property.PINNED_PREDICATES.of(pinned.texts("where")));
    List<Owner> owners = owners(config);
    String name = resource.name() + (resource.isLatest() ? "" : "_v" + resource.version());
    return new Node(
        resource.id(),
        resource.type(),
        name,
        resource.location(),
        text(resource.owner(), properties.file(), properties.yaml().get("description")),
        owners,
        attributes);
  }

  /** A list of columns, and whether it is whole and in order. */
  record Columns(List<Definition.Column> list, boolean complete) {}

  /**
   * The columns that a seed's header or the catalog lists, with what YAML says of them, and then
   * those that only YAML lists.
   */
  Columns columns(Resource resource) {
    Map<String, Definition.Column> documented = documented(resource);
    List<Definition.Column> whole = stored(resource);
    List<Definition.Column> columns = new ArrayList<>();
    for (Definition.Column column : whole) {
      Definition.Column known = documented.remove(column.name());
      known = known != null ? known : documented.remove(column.name().toLowerCase(Locale.ROOT));
      columns.add(
          known == null
              ? column
              : new Definition.Column(
                  column.name(),
                  column.type().isEmpty() ? known.type() : column.type(),
                  known.description().isEmpty() ? column.description() : known.description(),
                  known.location(),
                  known.attributes()));
    }
    // A seed's header is the truth. A catalog may be older than the YAML.
    if (whole.isEmpty() || resource.kind() != Resource.Kind.SEED) {
      columns.addAll(documented.values());
    }
    return new Columns(
        columns,
        !whole.isEmpty()
            || Config.flagOf(resource.config().map("contract").get("enforced"), false));
  }

  private List<Definition.Column> stored(Resource resource) {
    List<Definition.Column> columns = new ArrayList<>();
    Resource same =
        resource.kind() == Resource.Kind.SOURCE
            ? project.registry().find(resource.relation())
            : resource;
    if (same != null && same.kind() == Resource.Kind.SEED && !loaded.fromManifest()) {
      boolean quoted = same.config().flag("quote_columns", dialect != Dialect.SNOWFLAKE);
      Map<String, String> types = new HashMap<>();
      same.config()
          .map("column_types")
          .forEach(
              (name, type) ->
                  types.put(Printer.text(name).toLowerCase(Locale.ROOT), Printer.text(type)));
      for (SeedFile.Column column : SeedFile.columns(project.inputs(), same)) {
        String name = column.name();
        if (!name.isBlank()) {
          columns.add(
              new Definition.Column(
                  dialect.normalize(
                      name.strip().replace("\"", ""), quoted || name.startsWith("\"")),
                  types.getOrDefault(name.toLowerCase(Locale.ROOT), column.cells().typeIn(dialect)),
                  "",
                  resource.location(),
                  List.of()));
        }
      }
    } else if (!resource.hasSql() || loaded.fromManifest()) {
      // The columns of a model with source come from its SQL, never from an older catalog.
      for (Yaml column : loaded.artifacts().columns(resource.uniqueId())) {
        columns.add(
            new Definition.Column(
                dialect.normalize(column.get("name").text(), true),
                column.get("type").text(),
                column.get("comment").text(),
                resource.location(),
                List.of()));
      }
    }
    return columns;
  }

  private Map<String, Definition.Column> documented(Resource resource) {
    Map<String, Definition.Column> columns = new LinkedHashMap<>();
    Map<String, List<Node.Attribute>> ofFields = new LinkedHashMap<>();
    String file = resource.properties().file();
    for (Yaml column : resource.properties().yaml().get("columns").items()) {
      String written = text(resource.owner(), file, column.get("name"));
      String name =
          Objects.requireNonNullElse(
              ColumnNames.of(written, dialect), written.toLowerCase(Locale.ROOT));
      name = column.get("quote").flagOr(false) ? dialect.normalize(written, true) : name;
      List<Node.Attribute> attributes = new ArrayList<>();
      if (column.has("meta") || column.has("tags") || column.has("config")) {
        Config config = new Config();
        project.applyProperties(resource.owner(), column, file, config);
        attributes.addAll(Property.TAGS.of(config.texts("tags")));
        addMeta(attributes, config);
      }
      add(attributes, "policy_tags", String.join(", ", column.get("policy_tags").texts()));
      // A dotted name is a field inside a struct, and no column. Its tags go to the struct.
      if (name.contains(".") && !attributes.isEmpty()) {
        ofFields
            .computeIfAbsent(name.substring(0, name.indexOf('.')), key -> new ArrayList<>())
            .addAll(attributes);
      }
      if (!name.isEmpty() && !name.contains(".")) {
        columns.putIfAbsent(
            name,
            new Definition.Column(
                name,
                text(resource.owner(), file, column.get("data_type")),
                text(resource.owner(), file, column.get("description")),
                new Location(file, column.line()),
                attributes));
      }
    }
    ofFields.forEach(
        (name, marks) ->
            columns.merge(
                name,
                new Definition.Column(name, "", "", new Location(file, 1), marks),
                (own, more) ->
                    new Definition.Column(
                        name,
                        own.type(),
                        own.description(),
                        own.location(),
                        Stream.concat(own.attributes().stream(), marks.stream()).toList())));
    return columns;
  }
}
