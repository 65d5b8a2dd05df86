package grainline.sources.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Diagnostic;
import grainline.io.snapshot.MemorySnapshot;
import grainline.sources.Cache;
import grainline.sources.Contribution;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sources.Settings;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataTypes;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A small project in memory, with the ways that tests look at it. */
final class Shop {
  final Map<String, String> files = new TreeMap<>();
  final Map<String, String> environment = new HashMap<>();
  final Map<String, Table> tables = new HashMap<>();
  final Map<String, Record> stored = new ConcurrentHashMap<>();
  final AtomicInteger writes = new AtomicInteger();
  String target;
  String vars = "";
  Instant now = Instant.EPOCH;

  private final Cache cache =
      new Cache() {
        @Override
        public <T extends Record> Optional<T> get(String key, Class<T> type) {
          return Optional.ofNullable(type.cast(stored.get(key)));
        }

        @Override
        public void put(String key, Record value) {
          writes.incrementAndGet();
          stored.put(key, value);
        }
      };

  Shop(String... pathsAndTexts) {
    with(
        "dbt_project.yml",
        "name: shop\nprofile: shop\n",
        "profiles.yml",
        "shop:\n  target: dev\n  outputs:\n    dev: {type: snowflake, database: db, schema: mine}\n    prod: {type: snowflake, database: db, schema: main}\n");
    with(pathsAndTexts);
  }

  Shop with(String... pathsAndTexts) {
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      files.put(pathsAndTexts[i], pathsAndTexts[i + 1]);
    }
    return this;
  }

  Shop settings(String yaml) {
    return with("dbt_project.yml", "name: shop\nprofile: shop\n" + yaml);
  }

  Shop table(String id, String... columns) {
    tables.put(
        id,
        new Table(
            id,
            Arrays.stream(columns)
                .map(name -> new Table.Column(name, DataTypes.parse("int", Dialect.ANSI)))
                .toList(),
            false,
            List.of()));
    return this;
  }

  Settings settings() {
    return new Settings(target, vars, null, environment::get, now);
  }

  DbtWorkspace open() {
    return DbtWorkspace.open(new MemorySnapshot(files), settings(), cache);
  }

  Contribution read() {
    return open().contribution();
  }

  Table upstream(String id) {
    return tables.getOrDefault(id, Table.unknown(id));
  }

  /** The definition with this id, or the project's model with this name. */
  Definition definition(String name) {
    String id = name.contains(":") ? name : "model:shop." + name;
    Contribution found = read();
    return found.definitions().stream()
        .filter(d -> d.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + id + " in " + found));
  }

  Rendering render(String name) {
    return definition(name).body().render(this::upstream);
  }

  String sql(String name) {
    Rendering rendering = render(name);
    assertThat(rendering.queries()).as("%s", rendering.problems()).isNotEmpty();
    return squeeze(rendering.queries().getFirst().sql());
  }

  /** Renders text as a model. */
  String expand(String text) {
    return with("models/probe.sql", text).sql("probe");
  }

  List<String> dependencies(String name) {
    return definition(name).dependencies().stream().map(Definition.Dependency::id).toList();
  }

  static String squeeze(String sql) {
    return sql.strip().replaceAll("\\s+", " ");
  }

  static List<String> places(List<Diagnostic> problems) {
    return problems.stream().map(problem -> problem.code() + " " + problem.location()).toList();
  }
}
