package grainline.workspace.joins;

import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Placeholder;
import grainline.sql.write.SqlBuilder;
import grainline.workspace.index.Index;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes the ephemeral models of a join as CTEs, since the warehouse has no table for them. */
final class Ephemerals {
  /** dbt's own prefix would clash with the CTE that dbt adds if the SQL goes into a model. */
  private static final String PREFIX = "ephemeral_";

  private final Index index;
  private final Tables tables;
  private final Set<String> ordered = new LinkedHashSet<>();
  private final boolean writable;

  Ephemerals(Index index, Tables tables, List<String> ends) {
    this.index = index;
    this.tables = tables;
    Set<String> seen = new LinkedHashSet<>();
    ends.forEach(id -> add(id, seen));
    writable = ordered.stream().allMatch(this::isWritable);
  }

  private void add(String id, Set<String> seen) {
    if (tables.has(id) && tables.isEphemeral(id) && seen.add(id)) {
      tables.outline(id).dependencies().forEach(parent -> add(parent, seen));
      ordered.add(id);
    }
  }

  private boolean isWritable(String id) {
    return !index.isWithheld(tables.node(id))
        && !index.queries(id).isEmpty()
        && !sql(id).contains(Placeholder.UNKNOWN)
        && !sql(id).contains(Placeholder.PRIVATE);
  }

  private String sql(String id) {
    return index.queries(id).getFirst().query().sql();
  }

  /** The WITH clause that each query of the answer starts with, or "". */
  String prelude() {
    List<String> ctes = new ArrayList<>();
    for (String id : writable ? ordered : Set.<String>of()) {
      String body = sql(id).replace(Tables.EPHEMERAL, PREFIX).strip();
      ctes.add(name(id) + " as (\n" + body + "\n)");
    }
    return ctes.isEmpty() ? "" : "with " + String.join(",\n", ctes) + "\n";
  }

  private String name(String id) {
    return tables.outline(id).relation().name().table().replace(Tables.EPHEMERAL, PREFIX);
  }

  From table(String id) {
    return writable
        ? SqlBuilder.table(name(id))
        : new Verbatim("{{ ref('" + tables.name(id) + "') }}");
  }

  List<String> notes() {
    return writable
        ? List.of()
        : List.of(
            "An ephemeral model's SQL cannot be shown in full, so it is read by ref(). Run the query with `dbt show --inline`.");
  }
}
