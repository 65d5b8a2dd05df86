package grainline.workspace.joins;

import grainline.core.Address;
import java.util.List;

/** One side of an equality join: a relation's id and its columns. */
record End(String table, List<String> columns) {
  End(String table, String column) {
    this(table, List.of(column));
  }

  String columnId(int position) {
    return new Address(table, columns.get(position)).id();
  }
}
