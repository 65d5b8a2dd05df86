package grainline.sources.bi;

import grainline.core.Location;
import grainline.graph.EdgeKind;
import grainline.sources.identity.TableSpelling;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one file of a BI tool defines. A key is what that tool's files call a thing, and a path is
 * what its id is made from.
 */
public record Workbook(
    List<Workbook.Dataset> datasets,
    List<Workbook.Join> joins,
    List<Workbook.Chart> charts,
    List<Workbook.Dashboard> dashboards) {
  /**
   * A table, a query or several that are joined, with the fields that the tool gives them.
   *
   * @param parent the key of the published dataset whose fields it shows, or ""
   * @param choosing the fields that filter or join its rows
   * @param doubt why it may use more columns than its fields show, or ""
   */
  public record Dataset(
      String key,
      String path,
      String name,
      String description,
      List<Origin> origins,
      String parent,
      List<Field> fields,
      List<Column> choosing,
      String doubt,
      Location at) {}

  /** A table or a query, and what its dataset calls it. */
  public record Origin(String alias, @Nullable TableSpelling table, String sql, Location at) {}

  /** A column of the origin with this alias, or for "" of the only one. */
  public record Column(String alias, String name) {}

  /**
   * A field, or for "" the rows of a dataset. A key that ends in {@code *} stands for any dataset
   * that has the field.
   */
  public record Ref(String dataset, String field) {}

  /**
   * A column, a calculation or a measure.
   *
   * @param formula as the tool shows it, or "" for a plain column
   * @param sql whether the formula is SQL, in which the columns are still to be found
   */
  public record Field(
      String key,
      String name,
      boolean measure,
      String description,
      String formula,
      boolean sql,
      List<Column> columns,
      List<Ref> refs,
      Location at) {}

  /**
   * An equality of two fields. {@code relationship} is as in {@code many_to_one}, or "" if not
   * declared.
   */
  public record Join(Ref left, Ref right, String relationship, Location at) {}

  /**
   * A use of a field, or of an expression in SQL over the dataset's columns. {@link
   * EdgeKind#MENTIONS} marks a name that need not be a field's.
   */
  public record Use(Ref ref, String sql, EdgeKind kind) {}

  /** {@code settings} is whatever else decides its numbers. */
  public record Chart(
      String key,
      String path,
      String name,
      String description,
      List<Use> uses,
      String settings,
      Location at) {}

  /** {@code charts} has their keys, and {@code filters} the fields that it filters them by. */
  public record Dashboard(
      String path,
      String name,
      String description,
      List<String> charts,
      List<Ref> filters,
      Location at) {}

  public static Workbook of(List<Workbook> parts) {
    return new Workbook(
        parts.stream().flatMap(part -> part.datasets.stream()).toList(),
            parts.stream().flatMap(part -> part.joins.stream()).toList(),
        parts.stream().flatMap(part -> part.charts.stream()).toList(),
            parts.stream().flatMap(part -> part.dashboards.stream()).toList());
  }
}
