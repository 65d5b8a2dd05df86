package grainline.sql.rules;

import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A column of a table, and what the two names say of it. */
record TableColumn(Plan.Scan scan, String name) {
  /** The one that a value is a copy of, or null. */
  static @Nullable TableColumn of(Inspection in, Scalar value) {
    if (!(in.definitions.resolve(value) instanceof Scalar.Ref ref)) {
      return null;
    }
    Definitions.Definition definition = in.definitions.of(ref.column());
    return definition != null && definition.plan() instanceof Plan.Scan scan
        ? new TableColumn(scan, ref.column().name())
        : null;
  }

  /** As {@code id} in any table, or {@code license_id} in {@code dim_licenses}. */
  boolean isOwnId() {
    return isIdOfTableNamed("((stg|dim|fct|base)_|.*__)?");
  }

  /** The same, or as {@code server_id} in {@code blocked_servers}. */
  boolean namesItsRows() {
    return isIdOfTableNamed("(.*_)?");
  }

  private boolean isIdOfTableNamed(String prefix) {
    String thing = name.replaceFirst("_?(id|key)$|_code$|^id_", "");
    return name.matches("(.*_)?(hash|pk|sk|uid|uuid)")
        || thing.isEmpty()
        || scan.written().matches(prefix + Pattern.quote(thing) + "(s|es)?");
  }
}
