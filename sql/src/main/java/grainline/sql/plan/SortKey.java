package grainline.sql.plan;

import grainline.sql.syntax.SortOrder;
import java.util.List;
import java.util.function.UnaryOperator;

/** A value that rows are sorted by. */
public record SortKey(Scalar value, SortOrder direction) {
  public static List<Scalar> values(List<SortKey> keys) {
    return keys.isEmpty() ? List.of() : keys.stream().map(SortKey::value).toList();
  }

  /** The same keys with each value replaced. */
  public static List<SortKey> map(List<SortKey> keys, UnaryOperator<Scalar> change) {
    return keys.isEmpty()
        ? keys
        : keys.stream().map(key -> new SortKey(change.apply(key.value), key.direction)).toList();
  }
}
