package grainline.warehouse.connect;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** An empty DuckDB in memory, for made-up rows. */
public final class Scratch {
  private Scratch() {}

  /**
   * Its SQL can reach no file, extension or host. It has one thread, so ties come out the same each
   * time.
   */
  public static Connection open() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("threads", "1");
    properties.setProperty("memory_limit", "256MB");
    properties.setProperty("temp_directory", "");
    properties.setProperty("enable_external_access", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("autoinstall_known_extensions", "false");
    return Drivers.bundled(Engine.DUCKDB).connect("jdbc:duckdb:", properties);
  }
}
