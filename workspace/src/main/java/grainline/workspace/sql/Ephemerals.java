package grainline.workspace.sql;

import grainline.sources.dbt.artifacts.CompiledSql;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Verbatim;
import grainline.sql.text.Placeholder;
import grainline.sql.write.SqlBuilder;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the ephemeral models that a query reads as CTEs, since the warehouse has no such tables.
 */
public final class Ephemerals {
  public static final String DBT_PREFIX = "__dbt__cte__";

  /** dbt's own prefix would clash with the CTE that dbt adds if the SQL goes into a model. */
  private static final String PREFIX = "ephemeral_";

  private final Index index;

  /** The name of each one's CTE by its id, parents first. */
  private final Map<String, String> names = new LinkedHashMap<>();

  private final boolean writable;

  /** Those among these tables, and those that they read in turn. */
  public Ephemerals(Index index, List<String> tables) {
    this.index = index;
    Set<String> seen = new HashSet<>();
    tables.forEach(id -> add(id, seen));
    writable = names.keySet().stream().allMatch(this::isWritable);
  }

  public static boolean isEphemeral(Outline outline) {
    return outline.relation().name().table().startsWith(DBT_PREFIX);
  }

  /** A query of a model or of its parents, which then runs without dbt if that can be had. */
  public static String inline(Index index, String model, String sql) {
    List<String> read =
        index.outline(model).stream()
            .flatMap(outline -> Stream.concat(Stream.of(model), outline.dependencies().stream()))
            .filter(id -> index.outline(id).filter(outline -> reads(sql, outline)).isPresent())
            .toList();
    Ephemerals ephemerals = new Ephemerals(index, read);
    return ephemerals.writable && !ephemerals.names.isEmpty()
        ? CompiledSql.withCtes(sql.replace(DBT_PREFIX, PREFIX), ephemerals.ctes())
        : sql;
  }

  /** Whether it has no placeholder, and names no ephemeral model as only dbt can. */
  public static boolean isRunnable(String sql) {
    return isWhole(sql) && !sql.contains(DBT_PREFIX);
  }

  private static boolean isWhole(String sql) {
    return !sql.contains(Placeholder.UNKNOWN) && !sql.contains(Placeholder.PRIVATE);
  }

  private static boolean reads(String sql, Outline outline) {
    String name = Pattern.quote(outline.relation().name().table());
    return Pattern.compile(name + "\\b(?!\\s+as\\s*\\()", Pattern.CASE_INSENSITIVE)
        .matcher(sql)
        .find();
  }

  private void add(String id, Set<String> seen) {
    Outline outline = index.outline(id).filter(Ephemerals::isEphemeral).orElse(null);
    if (outline != null && seen.add(id)) {
      outline.dependencies().forEach(parent -> add(parent, seen));
      names.put(id, outline.relation().name().table().replace(DBT_PREFIX, PREFIX));
    }
  }

  private boolean isWritable(String id) {
    return !index.isWithheld(index.names().node(id))
        && !index.queries(id).isEmpty()
        && isWhole(sql(id));
  }

  private String sql(String id) {
    return index.queries(id).getFirst().query().sql();
  }

  private List<String> ctes() {
    return names.entrySet().stream()
        .map(
            each ->
                each.getValue()
                    + " as (\n"
                    + sql(each.getKey()).replace(DBT_PREFIX, PREFIX).strip()
                    + "\n)")
        .toList();
  }

  /** The WITH clause that each query of an answer starts with, or "". */
  public String prelude() {
    return writable && !names.isEmpty() ? "with " + String.join(",\n", ctes()) + "\n" : "";
  }

  public From table(String id) {
    return writable && names.containsKey(id)
        ? SqlBuilder.table(names.get(id))
        : new Verbatim("{{ ref('" + index.names().node(id).name() + "') }}");
  }

  public List<String> notes() {
    return writable
        ? List.of()
        : List.of(
            "An ephemeral model's SQL cannot be shown in full, so it is read by ref(). Run the query with `dbt show --inline`.");
  }
}
