package grainline.sources.dbt.project;

import grainline.core.Code;
import grainline.core.Location;
import grainline.io.yaml.Yaml;
import grainline.jinja.syntax.Block;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Lists the resources in a package's folders, and joins each to its entry in YAML. */
public final class ResourceFinder {
  /** An exposure or group, with the package and file that declare it. */
  public record Entry(DbtPackage owner, String file, Yaml yaml) {}

  private final Project project;
  private final Inputs inputs;
  private final List<Resource> resources = new ArrayList<>();
  private final Map<String, Yaml> propertyFiles = new LinkedHashMap<>();
  private final Map<String, DbtPackage> owners = new HashMap<>();
  private final Map<String, Resource.Properties> entries = new HashMap<>();
  private final Map<String, Versions.Version> versionsByFile = new HashMap<>();

  public ResourceFinder(Project project) {
    this.project = project;
    inputs = project.inputs();
    List<String> files = new ArrayList<>();
    for (DbtPackage owner : project.layout().packages()) {
      for (String file : owner.files(inputs.snapshot(), owner.allPaths(), "yml", "yaml")) {
        if (owners.putIfAbsent(file, owner) == null) {
          files.add(file);
        }
      }
    }
    List<Yaml> parsed = files.parallelStream().map(inputs::yaml).toList();
    for (int i = 0; i < files.size(); i++) {
      propertyFiles.put(files.get(i), parsed.get(i));
    }
    for (Resource.Kind kind : Resource.Kind.values()) {
      for (Entry entry :
          kind == Resource.Kind.SOURCE ? List.<Entry>of() : entries(kind.section())) {
        index(kind, entry);
      }
    }
    project.layout().packages().forEach(this::findFiles);
    for (Entry entry : entries("snapshots")) {
      yamlSnapshot(entry);
    }
    List<Entry> sources = entries("sources");
    List<Entry> overrides =
        sources.stream().filter(entry -> entry.yaml().has("overrides")).toList();
    for (Entry entry : sources) {
      if (!entry.yaml().has("overrides")) {
        source(entry, overrides);
      }
    }
  }

  public List<Resource> resources() {
    return resources;
  }

  /** The named entries under one top-level key of every property file. */
  public List<Entry> entries(String section) {
    List<Entry> found = new ArrayList<>();
    for (Map.Entry<String, Yaml> file : propertyFiles.entrySet()) {
      for (Yaml entry : named(file.getValue().get(section), section, file.getKey())) {
        found.add(
            new Entry(Objects.requireNonNull(owners.get(file.getKey())), file.getKey(), entry));
      }
    }
    return found;
  }

  private List<Yaml> named(Yaml list, String section, String file) {
    List<Yaml> named = new ArrayList<>();
    for (Yaml entry :
        list.isList() || list.isNull() ? list.items() : List.of(Yaml.of("", list.line()))) {
      if (entry.get("name").isScalar()) {
        named.add(entry);
      } else {
        inputs.note(
            Code.BROKEN_YAML,
            new Location(file, entry.line()),
            "'" + section + "' must be a list of entries that each have a name",
            "start each entry with '- name:'");
      }
    }
    return named;
  }

  private String name(Entry entry) {
    return project.renderer(entry.owner()).text(entry.yaml().get("name"), entry.file(), "");
  }

  private void index(Resource.Kind kind, Entry entry) {
    String name = name(entry);
    Resource.Properties earlier =
        entries.putIfAbsent(
            key(kind, entry.owner(), name), new Resource.Properties(entry.file(), entry.yaml()));
    if (earlier != null) {
      inputs.note(
          Code.DUPLICATE_NAME,
          new Location(entry.file(), entry.yaml().line()),
          "'"
              + name
              + "' is also described at "
              + earlier.file()
              + ":"
              + earlier.yaml().line()
              + ", and only that entry is used",
          "merge the two entries");
    }
    for (Versions.Version version : Versions.of(name, entry.file(), entry.yaml())) {
      for (String stem : version.stems()) {
        versionsByFile.put(key(kind, entry.owner(), stem), version);
      }
    }
  }

  /**
   * Models, seeds and snapshots share their names, and dbt takes an entry from any of their
   * sections.
   */
  private static String key(Resource.Kind kind, DbtPackage owner, String name) {
    return (kind == Resource.Kind.TEST
                || kind == Resource.Kind.ANALYSIS
                || kind == Resource.Kind.FUNCTION
            ? kind.label()
            : "")
        + " "
        + owner.name()
        + "."
        + name;
  }

  private void findFiles(DbtPackage owner) {
    Ignored ignored = new Ignored(inputs, owner.folder());
    Set<String> seen = new HashSet<>();
    for (Resource.Kind kind :
        List.of(
            Resource.Kind.SNAPSHOT,
            Resource.Kind.MODEL,
            Resource.Kind.SEED,
            Resource.Kind.ANALYSIS,
            Resource.Kind.TEST,
            Resource.Kind.FUNCTION)) {
      for (String base : owner.paths(kind.label())) {
        for (String file :
            owner.files(
                inputs.snapshot(),
                List.of(base),
                kind == Resource.Kind.SEED ? "csv" : "sql",
                kind == Resource.Kind.MODEL || kind == Resource.Kind.FUNCTION ? "py" : "/",
                kind == Resource.Kind.FUNCTION ? "js" : "/")) {
          List<String> folders = Paths.between(base, file);
          boolean generic =
              kind == Resource.Kind.TEST
                  && !folders.isEmpty()
                  && Set.of("generic", "fixtures").contains(folders.getFirst());
          if (!generic && !ignored.matches(file) && seen.add(file)) {
            file(kind, owner, file, folders);
          }
        }
      }
    }
  }

  private void file(Resource.Kind kind, DbtPackage owner, String file, List<String> folders) {
    String stem = Paths.stem(file);
    Versions.Version version = versionsByFile.get(key(kind, owner, stem));
    if (kind == Resource.Kind.SNAPSHOT) {
      for (Block block : Block.find(inputs.text(file), Set.of("snapshot"))) {
        if (!block.isClosed()) {
          inputs.note(
              Code.TEMPLATE_ERROR,
              new Location(file, block.line()),
              "'snapshot' is never closed with 'endsnapshot'",
              "close the block");
        }
        add(
                kind,
                owner,
                block.name(),
                new Location(file, block.bodyLine()),
                folders,
                stem,
                block.name())
            .setInlineCode(block.body());
      }
    } else if (version != null) {
      Resource resource =
          add(
              kind,
              owner,
              version.model(),
              new Location(file, 1),
              folders,
              version.model(),
              "v" + version.number());
      resource.setVersion(version.number(), version.latest());
      resource.describe(version.properties());
    } else if (!file.endsWith(".py")
        || kind == Resource.Kind.FUNCTION
        || inputs.text(file).contains("def model")) {
      add(kind, owner, stem, new Location(file, 1), folders, stem);
    }
  }

  private Resource add(
      Resource.Kind kind,
      DbtPackage owner,
      String name,
      Location location,
      List<String> folders,
      String... last) {
    List<String> fqn = new ArrayList<>(folders);
    fqn.addFirst(owner.name());
    fqn.addAll(List.of(last));
    Resource resource = new Resource(kind, owner, name, location, fqn);
    Resource.Properties properties =
        entries.getOrDefault(key(kind, owner, name), entries.get(key(kind, project.root(), name)));
    if (properties != null) {
      resource.describe(properties);
    }
    resources.add(resource);
    return resource;
  }

  private void yamlSnapshot(Entry entry) {
    Yaml relation = entry.yaml().get("relation");
    if (relation.isScalar()) {
      add(
              Resource.Kind.SNAPSHOT,
              entry.owner(),
              name(entry),
              new Location(entry.file(), relation.line()),
              project.folders(entry.owner(), entry.file()),
              name(entry))
          .setInlineCode("select * from {{ " + relation.text().strip() + " }}");
    }
  }

  private void source(Entry entry, List<Entry> overrides) {
    String name = name(entry);
    Yaml source = entry.yaml();
    Yaml override = Yaml.ABSENT;
    for (Entry other : overrides) {
      if (other.yaml().get("overrides").text().equals(entry.owner().name())
          && name(other).equals(name)) {
        override = other.yaml();
      }
    }
    YamlRenderer renderer = project.renderer(entry.owner());
    String file = entry.file();
    String database =
        renderer.text(
            override
                .get("database")
                .or(source.get("database"))
                .or(source.get("project"))
                .or(source.get("catalog")),
            file,
            project.target().database());
    String schema =
        renderer.text(
            override.get("schema").or(source.get("schema")).or(source.get("dataset")), file, name);
    List<String> folders = project.folders(entry.owner(), entry.file());
    for (Yaml table : named(source.get("tables"), "tables", file)) {
      String tableName = renderer.text(table.get("name"), file, "");
      Resource resource =
          add(
              Resource.Kind.SOURCE,
              entry.owner(),
              tableName,
              new Location(file, table.line()),
              folders,
              name,
              tableName);
      resource.describe(new Resource.Properties(file, table));
      resource.setSourceEntry(source);
      project.applySettings(entry.owner(), "sources", resource.fqn(), resource.config());
      project.applyProperties(entry.owner(), source, file, resource.config());
      project.applyProperties(entry.owner(), table, file, resource.config());
      if (!entry.owner().name().equals(project.root().name())) {
        project.applySettings(project.root(), "sources", resource.fqn(), resource.config());
      }
      if (table.has("external")) {
        resource.config().apply(Map.of("external", renderer.value(table.get("external"), file)));
      }
      Config quoting = new Config();
      for (Yaml level : List.of(source, table)) {
        if (renderer.value(level.get("quoting"), file) instanceof Map<?, ?> map) {
          quoting.apply(map);
        }
      }
      if (quoting.values().containsValue(true)) {
        resource.config().apply(Map.of("quoting", quoting.values()));
      }
      Yaml identifier = table.get("identifier");
      for (Yaml other : override.get("tables").items()) {
        identifier =
            other.get("name").text().equals(tableName)
                ? other.get("identifier").or(identifier)
                : identifier;
      }
      resource.config().apply(Map.of("loader", renderer.text(source.get("loader"), file, "")));
      String stored = renderer.text(identifier, file, tableName);
      List<String> place =
          DeltaSource.table(resource.config(), schema, tableName, stored)
              .map(delta -> delta.parts())
              .orElse(List.of(stored));
      resource.setRelation(
          Relation.of(
              project.target(),
              database,
              place.size() > 1 ? place.getFirst() : schema,
              place.getLast(),
              quoting.values()));
    }
  }
}
