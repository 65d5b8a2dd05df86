package grainline.warehouse.query;

import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import grainline.warehouse.connect.Times;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The start of a query's result. A cell is null, a boolean, a number, a string or a list of cells.
 *
 * @param cut which cap ended it, or null if it is whole
 */
public record Rows(
    List<String> columns, List<List<@Nullable Object>> rows, Rows.@Nullable Cap cut) {
  /** What a result is bounded by. */
  public enum Cap {
    ROWS,
    BYTES
  }

  /** The bounds of one query. {@code rows} is 0 for any number. */
  public record Caps(Duration time, int rows, long bytes) {}

  /**
   * Runs a query that passed the guard. Throws {@link WarehouseException} if the engine fails it.
   */
  public static Rows of(Session session, Guard.Passed query, Caps caps) {
    return session.query(
        query.sql(),
        caps.time(),
        caps.rows() == 0 ? 0 : caps.rows() + 1,
        result -> read(session.engine(), result, caps));
  }

  private static Rows read(Engine engine, ResultSet result, Caps caps) throws SQLException {
    ResultSetMetaData shape = result.getMetaData();
    List<String> columns = new ArrayList<>();
    for (int i = 1; i <= shape.getColumnCount(); i++) {
      columns.add(shape.getColumnLabel(i));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long bytes = 0;
    while (result.next()) {
      if (caps.rows() > 0 && rows.size() == caps.rows()) {
        return new Rows(columns, rows, Cap.ROWS);
      }
      List<@Nullable Object> row = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        row.add(
            cell(
                engine,
                result,
                i,
                String.valueOf(shape.getColumnTypeName(i)),
                shape.getColumnType(i)));
        bytes += String.valueOf(row.getLast()).getBytes(StandardCharsets.UTF_8).length + 1;
      }
      if (bytes > caps.bytes()) {
        return new Rows(columns, rows, Cap.BYTES);
      }
      rows.add(row);
    }
    return new Rows(columns, rows, null);
  }

  private static @Nullable Object cell(
      Engine engine, ResultSet result, int column, String name, int type) throws SQLException {
    // As the engine writes them: java.sql's own types would shift them into this machine's zone.
    boolean timed = name.toUpperCase(Locale.ROOT).contains("TIMESTAMP");
    if (type == Types.DATE
        || type == Types.TIME
        || type == Types.TIMESTAMP
        || type == Types.TIMESTAMP_WITH_TIMEZONE
        || timed) {
      String text = Times.text(engine, result, column, name);
      return text == null ? null : text.replaceFirst("\\.0+$", "");
    }
    return plain(result.getObject(column));
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> null;
      case Boolean flag -> flag;
      case Number number -> Double.isFinite(number.doubleValue()) ? number : number.toString();
      case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
      case Blob blob -> plain(blob.getBytes(1, (int) blob.length()));
      case Array array -> plain(array.getArray());
      case Object[] items -> {
        List<@Nullable Object> list = new ArrayList<>();
        for (Object item : items) {
          list.add(plain(item));
        }
        yield list;
      }
      default -> value.toString();
    };
  }
}
