package grainline.sources.dbt;

import grainline.core.Location;
import grainline.core.Strength;
import grainline.io.yaml.Yaml;
import grainline.sources.Definition;
import grainline.sources.dbt.project.Config;
import grainline.sources.dbt.project.Project;
import grainline.sources.dbt.project.Reference;
import grainline.sources.dbt.project.Resource;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the way a resource is built promises: its contract, its unique_key, and a snapshot's
 * history.
 */
final class BuildConstraints {

  private final Project project;
  private final Resource resource;
  private final Dialect dialect;
  private final List<Definition.Stated> constraints = new ArrayList<>();

  private BuildConstraints(Project project, Resource resource) {
    this.project = project;
    this.resource = resource;
    dialect = project.target().dialect();
  }

  static List<Definition.Stated> of(Project project, Resource resource) {
    BuildConstraints found = new BuildConstraints(project, resource);
    Yaml entry = resource.properties().yaml();
    for (Yaml column : entry.get("columns").items()) {
      String name =
          column.get("quote").flagOr(false)
              ? project.target().quote(column.get("name").text())
              : column.get("name").text();
      for (Yaml constraint : column.get("constraints").items()) {
        found.contract(constraint, List.of(name));
      }
      found.notAdditive(column, name);
    }
    for (Yaml constraint : entry.get("constraints").items()) {
      found.contract(constraint, constraint.get("columns").texts());
    }
    if (resource.kind() == Resource.Kind.SNAPSHOT) {
      found.snapshot();
    } else if (resource.materialized().equals("incremental")) {
      found.incremental();
    }
    return found.constraints;
  }

  /** The columns that dbt adds to a snapshot's query, but for any that a private value names. */
  static List<Table.Column> addedColumns(Resource resource) {
    return metaColumns(resource).stream()
        .filter(column -> !ColumnNames.isPrivate(column.name()))
        .toList();
  }

  private static List<Table.Column> metaColumns(Resource resource) {
    List<Table.Column> added = new ArrayList<>();
    if (resource.kind() == Resource.Kind.SNAPSHOT) {
      for (String name :
          List.of("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")) {
        added.add(
            new Table.Column(
                metaColumn(resource, name),
                name.endsWith("id")
                    ? DataTypes.UNKNOWN
                    : new DataType.Timestamp(
                        "timestamp", DataType.Zone.UNKNOWN, DataType.UNSIZED)));
      }
      if (resource.config().text("hard_deletes", "").equals("new_record")) {
        added.add(new Table.Column(metaColumn(resource, "dbt_is_deleted"), DataTypes.UNKNOWN));
      }
    }
    return added;
  }

  private static String metaColumn(Resource resource, String usual) {
    return (resource.config().map("snapshot_meta_column_names").get(usual) instanceof String chosen
            ? chosen
            : usual)
        .toLowerCase(Locale.ROOT);
  }

  private void contract(Yaml constraint, List<String> written) {
    List<String> columns = ColumnNames.all(written, dialect);
    String type = constraint.get("type").text();
    boolean applied =
        Config.flagOf(resource.config().map("contract").get("enforced"), false)
            && Set.of("table", "incremental").contains(resource.materialized());
    Strength keys =
        applied && dialect.has(Dialect.Behaviour.ENFORCES_KEYS)
            ? Strength.ENFORCED
            : Strength.DECLARED;
    Strength nulls =
        applied && !Set.of(Dialect.SPARK, Dialect.ATHENA, Dialect.ANSI).contains(dialect)
            ? Strength.ENFORCED
            : Strength.DECLARED;
    String reason =
        type + " constraint on " + resource.name() + " (" + String.join(", ", columns) + ")";
    Location location = new Location(resource.properties().file(), constraint.line());
    if (columns.isEmpty()) {
      return;
    }
    if (type.equals("primary_key") || type.equals("unique")) {
      add(new Constraint.Unique(columns, type.equals("primary_key"), keys, reason), location);
    }
    if (type.equals("primary_key") || type.equals("not_null")) {
      for (String column : columns) {
        add(
            new Constraint.NotNull(column, type.equals("not_null") ? nulls : keys, reason),
            location);
      }
    }
    List<Reference> to =
        type.equals("foreign_key")
            ? Reference.scan(constraint.get("to").or(constraint.get("expression")).text(), 1)
            : List.of();
    Resource parent =
        to.isEmpty() ? null : project.registry().find(to.getFirst(), resource.owner());
    List<String> parentColumns = ColumnNames.all(constraint.get("to_columns").texts(), dialect);
    if (parent != null && parentColumns.size() == columns.size()) {
      add(new Constraint.References(columns, parent.id(), parentColumns, keys, reason), location);
    }
  }

  private void notAdditive(Yaml column, String name) {
    Yaml over =
        column
            .get("config")
            .get("meta")
            .get("grainline")
            .or(column.get("meta").get("grainline"))
            .get("not_additive_over");
    List<String> columns = over.isNull() ? List.of() : ColumnNames.all(List.of(name), dialect);
    List<String> across = ColumnNames.all(over.texts(), dialect);
    if (!columns.isEmpty() && !across.isEmpty()) {
      add(
          new Constraint.Repeats(
              columns,
              List.of(),
              across,
              Risk.BY_DESIGN,
              Strength.DECLARED,
              String.join(" and ", across)),
          new Location(resource.properties().file(), over.line()));
    }
  }

  private List<String> key() {
    List<String> written = resource.config().texts("unique_key");
    if (written.size() == 1
        && !written.getFirst().contains("(")
        && written.getFirst().contains(",")) {
      return ColumnNames.all(List.of(written.getFirst().split(",", -1)), dialect);
    }
    return written.size() == 1
        ? ColumnNames.ofKey(written.getFirst(), dialect)
        : ColumnNames.all(written, dialect);
  }

  /**
   * dbt never checks a unique_key. A merge is meant to keep one row for each. With delete+insert
   * the key is often a partition, such as a day that holds many rows, so it is no key in itself.
   */
  private void incremental() {
    Config config = resource.config();
    IncrementalStrategy strategy = IncrementalStrategy.of(resource, dialect);
    // An old row that the predicates leave out stays beside the new one.
    Strength matched =
        IncrementalStrategy.hasPredicates(resource) ? Strength.ASSUMED : Strength.DECLARED;
    boolean merges =
        strategy == IncrementalStrategy.MERGE
            || (strategy == IncrementalStrategy.MICROBATCH && dialect == Dialect.POSTGRES);
    if (merges && !key().isEmpty()) {
      String reason =
          "unique_key of "
              + resource.name()
              + (matched == Strength.ASSUMED ? ", among the rows that its predicates keep" : "");
      add(new Constraint.Unique(key(), false, matched, reason), resource.location());
    }
    switch (strategy) {
      case MERGE, DELETE_INSERT -> replaces(key(), null, matched);
      // Listed partitions are replaced whichever ones the query gives rows for.
      case INSERT_OVERWRITE ->
          replaces(
              ColumnNames.all(IncrementalStrategy.partitions(resource, dialect), dialect),
              null,
              config.texts("partitions").isEmpty() ? Strength.DECLARED : Strength.ASSUMED);
      // Nothing stops a batch from giving rows outside its period.
      case MICROBATCH ->
          replaces(
              ColumnNames.all(config.texts("event_time"), dialect),
              Objects.requireNonNullElse(
                  TimeUnit.named(config.text("batch_size", "")), TimeUnit.HOUR),
              Strength.ASSUMED);
      case REPLACE_TABLE ->
          add(
              new Constraint.OneRun(
                  List.of(), null, Strength.DECLARED, "each run replaces the whole table"),
              resource.location());
      case APPEND, REPLACE_WHERE, UNKNOWN -> {}
    }
  }

  private void replaces(List<String> columns, @Nullable TimeUnit batch, Strength strength) {
    if (!columns.isEmpty()) {
      String reason = "each run replaces rows by " + String.join(", ", columns);
      add(new Constraint.OneRun(columns, batch, strength, reason), resource.location());
    }
  }

  private void snapshot() {
    if (addedColumns(resource).size() < metaColumns(resource).size()) {
      return;
    }
    String reason = "snapshot " + resource.name();
    String from = metaColumn(resource, "dbt_valid_from");
    add(
        new Constraint.Unique(
            List.of(metaColumn(resource, "dbt_scd_id")), false, Strength.DECLARED, reason),
        resource.location());
    if (!key().isEmpty()) {
      add(
          new Constraint.Unique(
              Stream.concat(key().stream(), Stream.of(from)).toList(),
              false,
              Strength.DECLARED,
              reason),
          resource.location());
      add(
          new Constraint.DisjointWindows(
              key(),
              from,
              metaColumn(resource, "dbt_valid_to"),
              openEnd(),
              Strength.DECLARED,
              reason),
          resource.location());
    }
  }

  private String openEnd() {
    String current = resource.config().text("dbt_valid_to_current", "").strip();
    return current.equalsIgnoreCase("null") ? "" : current;
  }

  private void add(Constraint constraint, Location location) {
    constraints.add(new Definition.Stated(constraint, location));
  }
}
