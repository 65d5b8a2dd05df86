package grainline.sql.ddl;

import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.sql.syntax.Name;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Turns the columns and constraints that statements declare into schema facts. */
public final class Declarations {
  private Declarations() {}

  public static List<Table.Column> columns(List<Statement.Column> columns, Dialect dialect) {
    return columns.stream()
        .map(
            column ->
                new Table.Column(
                    column.name().in(dialect), DataTypes.parse(column.type(), dialect)))
        .toList();
  }

  /**
   * The constraints that one rule makes. Most warehouses enforce NOT NULL and accept keys
   * unchecked.
   *
   * @param tableId gives the id of a table that a foreign key names
   */
  public static List<Constraint> constraints(
      Statement.Rule rule, String table, Dialect dialect, Function<TableName, String> tableId) {
    List<String> columns = rule.columns().stream().map(name -> name.in(dialect)).toList();
    if (columns.isEmpty()) {
      return List.of();
    }
    boolean checked =
        dialect.has(Dialect.Behaviour.ENFORCES_KEYS)
            || dialect == Dialect.ANSI
            || rule.kind() == Statement.Rule.Kind.NOT_NULL;
    Strength strength = checked && rule.enforced() ? Strength.ENFORCED : Strength.DECLARED;
    String reason =
        rule.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ')
            + " on "
            + table
            + " ("
            + String.join(", ", columns)
            + ")";
    List<Constraint> constraints = new ArrayList<>();
    switch (rule.kind()) {
      case PRIMARY_KEY -> {
        constraints.add(new Constraint.Unique(columns, true, strength, reason));
        columns.forEach(
            column -> constraints.add(new Constraint.NotNull(column, strength, reason)));
      }
      case UNIQUE -> constraints.add(new Constraint.Unique(columns, false, strength, reason));
      case NOT_NULL ->
          constraints.add(new Constraint.NotNull(columns.getFirst(), strength, reason));
      case FOREIGN_KEY ->
          constraints.add(
              new Constraint.References(
                  columns,
                  tableId.apply(Name.table(rule.table())),
                  rule.tableColumns().stream().map(name -> name.in(dialect)).toList(),
                  strength,
                  reason));
    }
    return constraints;
  }
}
