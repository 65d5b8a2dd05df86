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
   */
  public record Dataset(
      String key,
      String path,
      String name,
      String description,
      List<Origin> origins,
      String parent,
      List<Field> fields,
      Preparation preparation,
      Location at) {}

  /**
   * What the tool does to a dataset's origins before its fields see them.
   *
   * @param choosing the columns that filter, join or group its rows
   * @param named the columns that it fails without, even if nothing comes of them
   * @param reshaped whether its rows may be other than its origins' rows, or their join
   * @param doubt why it may use more of its origins' columns than are shown, or ""
   * @param unread why it may read more tables than its origins, or ""
   */
  public record Preparation(
      List<Column> choosing, List<Column> named, boolean reshaped, String doubt, String unread) {
    public static final Preparation NONE = new Preparation(List.of(), List.of(), false, "", "");

    /** Whether all that it does is to choose among rows. */
    boolean isPlain() {
      return !reshaped && doubt.isEmpty() && unread.isEmpty();
    }
  }

  /** A table or a query, and what its dataset calls it. */
  public record Origin(String alias, @Nullable TableSpelling table, NativeSql sql, Location at) {}

  /**
   * A column of the origin with this alias, or for "" of the only one. An {@code optional} one may
   * be absent, as from one table of a union.
   */
  public record Column(String alias, String name, boolean optional) {
    public Column(String alias, String name) {
      this(alias, name, false);
    }
  }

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
