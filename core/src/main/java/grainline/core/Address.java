package grainline.core;

import java.util.Optional;

/**
 * An id taken apart: {@code model:shop.orders#total} is the column {@code total} of the node {@code
 * model:shop.orders}.
 *
 * @param column the column, {@link #ANY_COLUMN}, or "" for the node as a whole
 */
public record Address(String node, String column) {
  /** Stands for each column of a relation, known by name or not. */
  public static final String ANY_COLUMN = "*";

  public static Address of(String id) {
    int mark = id.indexOf('#');
    // A '#' in a file's name is part of the id that is made from its path.
    while (mark >= 0 && id.indexOf('.', mark) >= 0 && id.indexOf(".sql", mark) >= 0) {
      mark = id.indexOf('#', mark + 1);
    }
    return mark < 0
        ? new Address(id, "")
        : new Address(id.substring(0, mark), id.substring(mark + 1));
  }

  public boolean isColumn() {
    return !column.isEmpty();
  }

  /** The name of the model, seed or snapshot, with a version as in {@code orders_v2}. */
  public Optional<String> resourceName() {
    int dot = node.indexOf('.');
    boolean built =
        node.startsWith("model:") || node.startsWith("seed:") || node.startsWith("snapshot:");
    return built && dot >= 0
        ? Optional.of(node.substring(dot + 1).replace(".v", "_v"))
        : Optional.empty();
  }

  public String id() {
    return column.isEmpty() ? node : node + "#" + column;
  }
}
