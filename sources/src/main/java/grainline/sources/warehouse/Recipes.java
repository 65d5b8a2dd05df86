package grainline.sources.warehouse;

import grainline.core.Digest;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Body;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sources.dbt.PrivateValues;
import grainline.sql.schema.Table;
import grainline.sql.type.DataTypes;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Digests of what builds each table: its rendered SQL, its file, settings and hooks, and the same
 * of its ancestors. A profile is of a table as it was built, so once the digest differs, the
 * profile says nothing about the model's present SQL. Private values count, and secrets do not.
 */
public final class Recipes {
  /** Tells these digests from those that were made of the files alone. */
  private static final String RENDERED = "rendered:";

  private final Snapshot snapshot;
  private final Map<String, Definition> definitions = new HashMap<>();
  private final Map<String, StoredTable> links;
  private final Map<StoredName, String> builders = new HashMap<>();
  private final Map<String, String> digests = new HashMap<>();

  /** {@code links} has the physical table of each definition that has one, by its id. */
  public Recipes(Snapshot snapshot, Collection<Definition> all, Map<String, StoredTable> links) {
    this.snapshot = snapshot;
    this.links = links;
    for (Definition definition : all) {
      definitions.put(definition.id(), definition);
      StoredTable table = links.get(definition.id());
      if (table != null && isBuilt(definition)) {
        builders.putIfAbsent(table.relation(), definition.id());
      }
    }
  }

  /** Whether a kept digest can be compared with those that {@link #of} gives. */
  public static boolean isComparable(String digest) {
    return digest.isEmpty() || digest.startsWith(RENDERED);
  }

  /** A view that only the warehouse defines is as new as its catalog. */
  private static boolean isBuilt(Definition definition) {
    Node node = definition.node();
    return Set.of(NodeType.MODEL, NodeType.SNAPSHOT, NodeType.SEED).contains(node.type())
        || (definition.body() != null && !node.location().file().matches("warehouse/[^.]*"));
  }

  /** The digest, or "" for a table that the workspace does not build. */
  public String of(String id) {
    // A source may name a table that a model builds.
    StoredTable table = links.get(id);
    Definition definition =
        definitions.get(table == null ? id : builders.getOrDefault(table.relation(), id));
    if (definition == null || !isBuilt(definition)) {
      return "";
    }
    String known = digests.putIfAbsent(definition.id(), "");
    if (known != null) {
      return known;
    }
    Digest digest = new Digest().add(text(definition.node().location().file()));
    String delimiter = definition.node().get(Property.DELIMITER);
    if (!delimiter.isEmpty()) {
      digest.add("delimiter").add(delimiter);
    }
    List<String> typed = definition.node().get(Property.TYPED_COLUMNS);
    if (!typed.isEmpty()) {
      digest.add("column_types").add(String.join(", ", typed));
    }
    BuildConfig build = definition.build();
    digest.add(build.materialized());
    new TreeMap<>(build.settings())
        .forEach((key, setting) -> digest.add(key).add(setting.meaning()));
    Stream.concat(build.scripts().stream(), build.rewrites().stream())
        .forEach(script -> digest.add(script.meaning()));
    List<String> sql = rendered(definition);
    List<String> parents =
        definition.dependencies().stream()
            .map(Definition.Dependency::id)
            .distinct()
            .sorted()
            .map(this::of)
            .toList();
    sql.forEach(digest::add);
    parents.forEach(digest::add);
    PrivateValues values = new PrivateValues(definition);
    sql.forEach(text -> values.in(text).forEach(digest::add));
    build.settings().values().stream()
        .flatMap(setting -> values.in(setting.text()).stream())
        .sorted()
        .forEach(digest::add);
    build.scripts().forEach(script -> values.in(script.meaning()).forEach(digest::add));
    String finished = RENDERED + digest.finish();
    digests.put(definition.id(), finished);
    return finished;
  }

  private List<String> rendered(Definition definition) {
    Body body = definition.body();
    try {
      return body == null
          ? List.of()
          : body.render(this::columns).queries().stream().map(query -> query.sql()).toList();
    } catch (RuntimeException | StackOverflowError e) {
      // Compiling it meets the same failure, and reports it for this definition alone.
      return List.of();
    }
  }

  /** A template that asks for a parent's columns is told those of its table, as dbt would be. */
  private Table columns(String id) {
    StoredTable table = links.get(id);
    Definition definition = definitions.get(id);
    if (table == null || definition == null) {
      return Table.unknown(id);
    }
    List<Table.Column> columns =
        table.columns().stream()
            .map(
                c ->
                    new Table.Column(
                        Observed.name(c.name(), definition.dialect()),
                        DataTypes.parse(c.type(), definition.dialect())))
            .toList();
    return new Table(id, columns, false, List.of());
  }

  private String text(String file) {
    try {
      return snapshot.exists(file) ? snapshot.text(file) : "";
    } catch (UncheckedIOException e) {
      return "";
    }
  }
}
