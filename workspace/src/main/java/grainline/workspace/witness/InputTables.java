package grainline.workspace.witness;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.graph.Node;
import grainline.sql.schema.Table;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a project says of the tables that get rows.
 *
 * @param tables finds a table by its id. Its columns may have the types that YAML gives them, which
 *     prove nothing but are the best guess.
 * @param names finds the name that a person uses for it
 */
public record InputTables(
    Function<String, Table> tables, Function<String, Optional<String>> names) {
  /** For SQL outside any project. */
  public static InputTables of(Function<String, Table> tables) {
    return new InputTables(tables, id -> Optional.empty());
  }

  public static InputTables of(Function<String, Table> tables, Index index) {
    return new InputTables(
        id -> typed(tables.apply(id), index.outline(id).map(Outline::documentedTypes)),
        id -> index.graph().node(id).map(Node::name));
  }

  static InputTables of(RevisionView revision) {
    return new InputTables(
        id ->
            typed(
                revision.table(id),
                Optional.ofNullable(revision.relation(id)).map(Compiled::documentedTypes)),
        id -> Optional.ofNullable(revision.node(id)).map(Node::name));
  }

  private static Table typed(Table table, Optional<List<Table.Column>> documented) {
    Map<String, Table.Column> columns = new LinkedHashMap<>();
    Stream.concat(table.columns().stream(), documented.stream().flatMap(List::stream))
        .forEach(column -> columns.put(column.name(), column));
    return new Table(table.id(), List.copyOf(columns.values()), table.open(), table.constraints());
  }
}
