package grainline.compiler;

import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.BuildConfig;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the table that a definition's readers see. */
final class TableOf {
  private TableOf() {}

  /** From what is listed about it alone. With SQL of its own, it may have more columns. */
  static Table listed(Definition definition) {
    Map<String, Table.Column> columns = new LinkedHashMap<>();
    for (Definition.Column column : definition.columns()) {
      columns.putIfAbsent(
          column.name(),
          new Table.Column(column.name(), DataTypes.parse(column.type(), definition.dialect())));
    }
    boolean closed =
        definition.columnsComplete()
            && (definition.body() == null || definition.node().type() == NodeType.TABLE);
    return new Table(
        definition.id(), List.copyOf(columns.values()), !closed, constraints(definition));
  }

  /** From its query's result, with what the build adds and what is listed about it. */
  static Table built(Definition definition, Rendering rendering, Table result) {
    Table listed = listed(definition);
    if (!listed.open()) {
      return listed;
    }
    Map<String, Table.Column> documented = new LinkedHashMap<>();
    listed.columns().forEach(column -> documented.put(column.name(), column));
    // Without a contract, nothing holds a model to the types in its YAML, and they go stale.
    if (!definition.build().governance().contracted()) {
      definition.columns().stream()
          .filter(column -> column.location().file().matches(".*\\.ya?ml"))
          .forEach(
              column ->
                  documented.put(
                      column.name(), new Table.Column(column.name(), DataTypes.UNKNOWN)));
    }
    List<Table.Column> columns = new ArrayList<>();
    for (List<Table.Column> group : List.of(result.columns(), rendering.addedColumns())) {
      for (Table.Column column : group) {
        Table.Column known = documented.remove(column.name());
        columns.add(known != null && !column.type().isKnown() ? known : column);
      }
    }
    // A snapshot keeps each column that its query has ever given.
    boolean open =
        result.open()
            || definition.node().type() == NodeType.SNAPSHOT
            || definition.node().get(Property.WRITES) == Property.Writes.ONLY_CHANGED;
    if (open) {
      columns.addAll(documented.values());
    }
    return new Table(definition.id(), columns, open, lasting(definition, rendering, result))
        .with(constraints(definition));
  }

  /**
   * What a query's result says about a table that is built from it. A table that is written more
   * than once holds several results, so a key of one result need not be a key of the table.
   */
  private static List<Constraint> lasting(
      Definition definition, Rendering rendering, Table result) {
    if (definition.node().get(Property.WRITES) != Property.Writes.ONCE) {
      return List.of();
    }
    if (definition.build().materialized().startsWith("incremental")) {
      return new IncrementalKeys(definition, rendering, result).constraints();
    }
    // A materialization that is not dbt's own may keep the rows of several runs too.
    boolean history =
        definition.node().type() == NodeType.SNAPSHOT
            || definition.build().storage() == BuildConfig.Storage.CUSTOM;
    return result.constraints().stream()
        .filter(
            constraint ->
                !history
                    || !(constraint instanceof Constraint.Unique
                        || constraint instanceof Constraint.Determines
                        || constraint instanceof Constraint.DisjointWindows))
        .map(constraint -> constraint instanceof Constraint.Unique key ? given(key) : constraint)
        .toList();
  }

  /** To a reader, a key is the table's own, however the query came by it. */
  private static Constraint given(Constraint.Unique key) {
    return new Constraint.Unique(
        key.columns(),
        key.strict(),
        key.strength(),
        key.reason(),
        key.mayFail(),
        Constraint.Derivation.GIVEN);
  }

  /**
   * From both queries of an incremental model. Only what the incremental run also gives is kept.
   *
   * @param later the result of the incremental run, or null if it was not understood
   */
  static Table rebuilt(
      Definition definition, Rendering rendering, Table first, @Nullable Table later) {
    if (!definition.build().materialized().startsWith("incremental")) {
      return built(definition, rendering, first);
    }
    return built(
        definition,
        rendering,
        new Table(first.id(), first.columns(), first.open(), IncrementalKeys.shared(first, later)));
  }

  private static List<Constraint> constraints(Definition definition) {
    return definition.constraints().stream()
        .map(Definition.Stated::constraint)
        .filter(constraint -> !(constraint instanceof Constraint.OneRun))
        .toList();
  }
}
