package grainline.sources.warehouse;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.TableProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Joins a catalog and its profiles to the workspace's definitions. */
final class Merger {
  private final Map<String, Definition> defined = new HashMap<>();
  private final Inventory inventory;
  private final Map<String, History.Kept> profiles;
  private final List<Diagnostic> problems;
  private final Recipes recipes;
  private final Map<String, StoredTable> links;

  /** The id that others refer to each table by. */
  private final Map<StoredName, String> ids = new HashMap<>();

  Merger(
      Collection<Definition> definitions,
      Snapshot snapshot,
      Inventory inventory,
      Map<String, History.Kept> profiles,
      List<Diagnostic> problems) {
    definitions.forEach(definition -> defined.put(definition.id(), definition));
    this.inventory = inventory;
    this.profiles = profiles;
    this.problems = problems;
    links = Links.of(definitions, inventory);
    recipes = new Recipes(snapshot, definitions, links);
  }

  List<Definition> merge() {
    links.forEach((id, table) -> ids.putIfAbsent(table.relation(), id));
    List<StoredTable> unclaimed =
        inventory.tables().stream().filter(table -> !ids.containsKey(table.relation())).toList();
    Set<String> used = new HashSet<>(defined.keySet());
    for (StoredTable table : unclaimed) {
      String id = type(table).id(name(table.relation()).toString());
      // Two tables may differ only in letter case.
      ids.put(table.relation(), used.add(id) ? id : type(table).id(table.relation() + "~"));
    }
    List<Definition> merged = new ArrayList<>();
    links.forEach(
        (id, table) -> merged.add(extend(Objects.requireNonNull(defined.get(id)), table)));
    unclaimed.forEach(table -> merged.add(extend(define(table), table)));
    return merged;
  }

  private static NodeType type(StoredTable table) {
    return table.view() ? NodeType.VIEW : NodeType.TABLE;
  }

  /**
   * Where there is one database, its name adds nothing, and a file's would tie ids to that file.
   */
  private TableName name(StoredName relation) {
    return new TableName(
        inventory.engine().spansDatabases()
            ? relation.parts()
            : List.of(relation.schema(), relation.name()));
  }

  private Definition define(StoredTable table) {
    Location at = Observations.location(table.relation());
    Dialect dialect = inventory.engine().dialect();
    String id = Objects.requireNonNull(ids.get(table.relation()));
    Node node = new Node(id, type(table), table.relation().name(), at);
    String query = table.sql().isBlank() ? "" : Views.query(table, dialect);
    List<Definition.Dependency> reads =
        Views.reads(query, dialect).stream()
            .map(inventory::find)
            .filter(found -> found.size() == 1 && !found.getFirst().equals(table))
            .map(
                found ->
                    new Definition.Dependency(
                        Objects.requireNonNull(ids.get(found.getFirst().relation())), at))
            .toList();
    return new Definition(
        node,
        "",
        false,
        name(table.relation()),
        dialect,
        List.of(),
        false,
        List.of(),
        reads,
        query.isEmpty() ? null : Views.body(query, at));
  }

  private Definition extend(Definition definition, StoredTable table) {
    Node node = definition.node();
    List<Node.Attribute> attributes = new ArrayList<>();
    attributes.addAll(Property.STORED_AS.of(table.relation().toString()));
    History.Kept kept = profiles.get(table.relation().toString());
    String recipe = kept == null ? "" : recipes.of(definition.id());
    boolean outdated = kept != null && !recipe.isEmpty() && !recipe.equals(kept.madeBy());
    if (outdated) {
      attributes.addAll(
          Property.OUTDATED.of(
              "from other SQL. Build it and run `grainline index` to use its profile, or `grainline profile --force` if its rows stay the same"));
    }
    String description = node.description().isBlank() ? table.comment() : node.description();
    // The files are ahead of the warehouse for whatever they build.
    boolean built =
        defined.containsKey(node.id())
            && (definition.body() != null || definition.columnsComplete());
    boolean listed = !built && !table.columns().isEmpty();
    return new Definition(
            node.describedAs(description).with(attributes),
            definition.project(),
            definition.counted(),
            definition.relation(),
            definition.dialect(),
            listed ? columns(definition, table) : definition.columns(),
            listed || definition.columnsComplete(),
            outdated ? definition.constraints() : constraints(definition, table),
            definition.dependencies(),
            definition.body())
        .withBuild(definition.build());
  }

  private List<Definition.Column> columns(Definition definition, StoredTable table) {
    Map<String, Definition.Column> documented = new HashMap<>();
    definition.columns().forEach(column -> documented.put(column.name(), column));
    List<Definition.Column> columns = new ArrayList<>();
    for (StoredTable.Column column : table.columns()) {
      String name = spell(column.name());
      Definition.Column known = documented.get(name);
      columns.add(
          known == null
              ? new Definition.Column(
                  name, column.type(), column.comment(), definition.node().location(), List.of())
              : new Definition.Column(
                  name,
                  column.type(),
                  known.description().isBlank() ? column.comment() : known.description(),
                  known.location(),
                  known.attributes()));
    }
    return columns;
  }

  private List<Definition.Stated> constraints(Definition definition, StoredTable table) {
    Location at = Observations.location(table.relation());
    History.Kept kept = profiles.get(table.relation().toString());
    List<Definition.Stated> constraints = new ArrayList<>(definition.constraints());
    keys(table).forEach(key -> constraints.add(new Definition.Stated(key, at)));
    if (kept != null) {
      constraints.removeIf(stated -> isContradicted(definition, stated, kept.profile()));
      List<Constraint> declared = constraints.stream().map(Definition.Stated::constraint).toList();
      Observed.constraints(kept.profile(), inventory.engine().dialect(), declared)
          .forEach(seen -> constraints.add(new Definition.Stated(seen, at)));
    }
    return constraints;
  }

  private boolean isContradicted(
      Definition definition, Definition.Stated stated, TableProfile profile) {
    Optional<String> how = Observed.contradiction(stated.constraint(), profile);
    how.ifPresent(
        text ->
            problems.add(
                Diagnostic.problem(
                    "",
                    Code.CONTRADICTED_BY_DATA,
                    stated.location(),
                    definition.node().name() + ": " + text,
                    "Nothing is concluded from this constraint now. Fix the data or the constraint, then run `grainline profile`.")));
    return how.isPresent();
  }

  private List<Constraint> keys(StoredTable table) {
    List<Constraint> keys = new ArrayList<>();
    String of = " of " + table.relation().schema() + "." + table.relation().name();
    for (StoredTable.Key key : table.keys()) {
      List<String> columns = key.columns().stream().map(this::spell).toList();
      Strength strength = key.enforced() ? Strength.ENFORCED : Strength.DECLARED;
      StoredName target = key.target();
      if (target == null) {
        // SQLite lets a primary key hold nulls, unless it is a lone INTEGER.
        boolean strict =
            key.primary() && (inventory.engine() != Engine.SQLITE || isRowId(table, key));
        keys.add(
            new Constraint.Unique(
                columns,
                strict,
                strength,
                (key.primary() ? "primary key" : "unique constraint") + of));
        continue;
      }
      for (StoredTable found : inventory.find(target.parts())) {
        keys.add(
            new Constraint.References(
                columns,
                Objects.requireNonNull(ids.get(found.relation())),
                key.targetColumns().stream().map(this::spell).toList(),
                strength,
                "foreign key" + of));
      }
    }
    for (StoredTable.Column column : table.columns()) {
      if (!column.nullable()) {
        keys.add(
            new Constraint.NotNull(
                spell(column.name()), Strength.ENFORCED, "NOT NULL column" + of));
      }
    }
    return keys;
  }

  private static boolean isRowId(StoredTable table, StoredTable.Key key) {
    return key.columns().size() == 1
        && table
            .column(key.columns().getFirst())
            .filter(column -> column.type().equalsIgnoreCase("integer"))
            .isPresent();
  }

  private String spell(String column) {
    return Observed.name(column, inventory.engine().dialect());
  }
}
