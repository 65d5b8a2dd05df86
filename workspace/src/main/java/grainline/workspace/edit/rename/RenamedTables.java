package grainline.workspace.edit.rename;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.sources.dbt.project.Reference;
import grainline.sql.edit.NameChange;
import grainline.sql.schema.Catalog;
import grainline.sql.schema.Table;
import grainline.sql.type.DataTypes;
import grainline.workspace.edit.DbtFiles;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables whose column takes the new name, as their readers see them before and after. */
record RenamedTables(RevisionView view, NameChange change, Set<String> ids) {
  RenamedTables with(String id) {
    Set<String> more = new LinkedHashSet<>(ids);
    more.add(id);
    return new RenamedTables(view, change, more);
  }

  Table before(String id) {
    return ids.contains(id) ? named(view.table(id), change.from()) : view.table(id);
  }

  Table after(String id) {
    return ids.contains(id)
        ? named(view.table(id), change.to().toLowerCase(Locale.ROOT))
        : view.table(id);
  }

  /** An open table is taken to have the column, though it may not list it. */
  Table named(Table table, String name) {
    List<Table.Column> columns = new ArrayList<>(table.columns());
    if (columns.stream().noneMatch(column -> change.isOld(column.name()))) {
      columns.add(new Table.Column(name, DataTypes.UNKNOWN));
    }
    columns.replaceAll(
        column -> change.isOld(column.name()) ? new Table.Column(name, column.type()) : column);
    return new Table(table.id(), columns, table.open(), List.of());
  }

  /** The catalog of one model's queries, those of its other branches too. */
  Catalog catalog(Compiled model, Function<String, Table> tables) {
    return name ->
        Stream.concat(
                model.queries().stream()
                    .flatMap(query -> query.tableNames().entrySet().stream())
                    .filter(read -> read.getValue().equals(name))
                    .map(Map.Entry::getKey),
                view.named(name).stream())
            .findFirst()
            .map(tables)
            .orElseGet(() -> Table.unknown(name.toString()));
  }

  /** Whether an id is that of the old column in one of them. */
  boolean isOld(String id) {
    Address address = Address.of(id);
    return ids.contains(address.node()) && change.isOld(address.column());
  }

  /** Whether a ref or a source in a project's file means one of them. */
  boolean isMeant(DbtFiles project, Reference call) {
    return models().anyMatch(table -> project.means(call, table));
  }

  Stream<Compiled> models() {
    return ids.stream().flatMap(id -> Stream.ofNullable(view.relation(id)));
  }
}
