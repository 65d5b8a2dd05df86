package grainline.warehouse.connect;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as text that does not depend on this machine's time zone. */
public final class Times {
  private Times() {}

  /** A cell as text, given the engine's name of its type. It need not be a time. */
  public static @Nullable String text(Engine engine, ResultSet result, int column, String type)
      throws SQLException {
    // The other drivers hand on the server's text. DuckDB's goes through the JVM's zone, which
    // moves a time that a change of the clocks skips there.
    if (engine != Engine.DUCKDB || !type.startsWith("TIMESTAMP") || type.endsWith("]")) {
      return result.getString(column);
    }
    if (type.endsWith("ZONE")) {
      // The driver's own OffsetDateTime is an hour off where the clocks go back.
      long micros = result.getLong(column);
      return result.wasNull()
          ? null
          : Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC).toString();
    }
    LocalDateTime time = result.getObject(column, LocalDateTime.class);
    return time == null
        ? null
        : time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }
}
