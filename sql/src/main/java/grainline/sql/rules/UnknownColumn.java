package grainline.sql.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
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

  static @Nullable Diagnostic of(Diagnostic gap) {
    if (gap.code() != Code.UNKNOWN_COLUMN && gap.code() != Code.INVALID_SQL) {
      return null;
    }
    boolean column = gap.code() == Code.UNKNOWN_COLUMN;
    return Diagnostic.finding(
            Code.BROKEN_REFERENCE,
            column ? Code.UNKNOWN_COLUMN : Code.INVALID_SQL,
            Severity.ERROR,
            gap.message(),
            gap.span(),
            "",
            List.of(),
            column ? "`describe` lists a table's columns" : "")
        .hinting(gap.hint());
  }
}
