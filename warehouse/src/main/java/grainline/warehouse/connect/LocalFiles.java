package grainline.warehouse.connect;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;

/** Opens database files read-only. */
final class LocalFiles {
  private LocalFiles() {}

  /** Tells by its first bytes what a file is. Data files are read through DuckDB. */
  static Engine engineOf(Path path) {
    if (!Files.exists(path)) {
      throw WarehouseException.unreachable(
          path + " does not exist. Name a database file, a folder of data files or a JDBC URL.");
    }
    if (DataFolder.holdsData(path)) {
      return Engine.DUCKDB;
    }
    try (InputStream in = Files.newInputStream(path)) {
      String head = new String(in.readNBytes(16), StandardCharsets.ISO_8859_1);
      if (head.startsWith("SQLite format 3")) {
        return Engine.SQLITE;
      }
      if (head.startsWith("DUCK", 8)) {
        return Engine.DUCKDB;
      }
    } catch (IOException e) {
      throw WarehouseException.unreachable(path + " cannot be read. Check its permissions.");
    }
    throw WarehouseException.unreachable(
        path
            + " is neither a DuckDB nor a SQLite database, nor a CSV, .xlsx, Parquet or JSON file.");
  }

  /** A value that changes whenever the file is written to. */
  static String stamp(Path file) {
    StringBuilder stamp = new StringBuilder();
    for (String suffix : List.of("", ".wal", "-wal")) {
      Path part = Path.of(file + suffix);
      try {
        if (Files.exists(part) && Files.size(part) > 0) {
          stamp
              .append(Files.size(part))
              .append('@')
              .append(Files.getLastModifiedTime(part))
              .append(' ');
        }
      } catch (IOException e) {
        return "";
      }
    }
    return stamp.toString().strip();
  }

  static Connection sqlite(Path file) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("open_mode", "65"); // SQLITE_OPEN_READONLY and SQLITE_OPEN_URI
    properties.setProperty("busy_timeout", "5000");
    return Drivers.bundled(Engine.SQLITE).connect("jdbc:sqlite:" + file.toUri(), properties);
  }

  /** A DuckDB that loads no extension and shares nothing with others in this process. */
  static Connection duckDb(String file, boolean readOnly, Path cache) throws SQLException {
    if (file.contains(";")) {
      throw WarehouseException.unreachable(
          "DuckDB's driver cannot open a path that holds ';'. Rename " + file + ".");
    }
    Properties properties = new Properties();
    properties.setProperty("duckdb.read_only", String.valueOf(readOnly));
    properties.setProperty("jdbc_instance_cache", "false");
    properties.setProperty("jdbc_stream_results", "true");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("allow_community_extensions", "false");
    properties.setProperty("memory_limit", "2GB");
    properties.setProperty(
        "threads", String.valueOf(Math.min(8, Runtime.getRuntime().availableProcessors())));
    properties.setProperty(
        "temp_directory", cache.resolve("spill-" + UUID.randomUUID()).toString());
    properties.setProperty("max_temp_directory_size", "20GB");
    return Drivers.bundled(Engine.DUCKDB).connect("jdbc:duckdb:" + file, properties);
  }

  /** A read-only DuckDB that can reach these files and no others, and cannot be told otherwise. */
  static Connection sealedDuckDb(Path file, List<Path> allowed, Path cache) throws SQLException {
    Connection connection = duckDb(file.toString(), true, cache);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "set allowed_paths = " + list(allowed.stream().map(Path::toString).toList()));
      // Otherwise this machine's zone would decide on which day a time falls.
      statement.execute("set TimeZone = 'UTC'");
      statement.execute("set enable_external_access = false");
      statement.execute("set lock_configuration = true");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  static String list(List<String> texts) {
    return texts.stream().map(Engine.DUCKDB::literal).collect(Collectors.joining(", ", "[", "]"));
  }
}
