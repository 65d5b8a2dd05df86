package grainline.sql.rules;

import grainline.core.Severity;
import grainline.sql.text.Gap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name matches no column of tables whose columns are all known, or the statement is otherwise one
 * that an engine refuses.
 *
 * <pre>select totl from orders</pre>
 */
final class UnknownColumn {
  private UnknownColumn() {}

  static @Nullable Finding of(Gap gap) {
    if (gap.kind() != Gap.Kind.UNKNOWN_COLUMN && gap.kind() != Gap.Kind.INVALID) {
      return null;
    }
    boolean column = gap.kind() == Gap.Kind.UNKNOWN_COLUMN;
    return new Finding(
        "broken_reference",
        column ? "unknown_column" : "invalid_sql",
        Severity.ERROR,
        gap.message(),
        gap.span(),
        "",
        List.of(),
        column ? "`describe` lists a table's columns" : "");
  }
}
