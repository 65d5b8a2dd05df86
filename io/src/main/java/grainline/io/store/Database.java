package grainline.io.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;

/** One connection to a SQLite file, with its statements prepared once. For one thread at a time. */
public final class Database implements AutoCloseable {
  private static final int BUSY_TIMEOUT_MILLIS = 30_000;

  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private @Nullable BooleanSupplier lender;
  private boolean shared;

  /** Makes a value from the current row. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Takes the current row. */
  @FunctionalInterface
  public interface RowVisitor {
    void visit(ResultSet row) throws SQLException;
  }

  private Database(Path file, Connection connection) {
    this.file = file;
    this.connection = connection;
  }

  /** Opens the file, creating it if it is missing. */
  public static Database open(Path file) {
    // As a URI, so that a '?' in the path is not read as options.
    return open(file, file.toAbsolutePath().toUri().toASCIIString());
  }

  public static Database inMemory() {
    return open(Path.of("memory"), ":memory:");
  }

  private static Database open(Path file, String place) {
    NativeLibrary.prepare();
    Properties settings = new Properties();
    settings.setProperty("busy_timeout", Integer.toString(BUSY_TIMEOUT_MILLIS));
    settings.setProperty("jdbc.get_generated_keys", "false");
    try {
      // Not through DriverManager, which would load every warehouse driver.
      return new Database(file, JDBC.createConnection("jdbc:sqlite:" + place, settings));
    } catch (SQLException e) {
      throw new StoreException("Cannot open " + file, e);
    }
  }

  /** Readies the native library for a caller that connects through the driver itself. */
  public static void prepareDriver() {
    NativeLibrary.prepare();
  }

  /** The folder for what Grainline keeps outside any workspace. */
  public static Path userCache() {
    String chosen = System.getProperty("grainline.cache", "");
    if (!chosen.isEmpty()) {
      return Path.of(chosen);
    }
    String shared = System.getenv("XDG_CACHE_HOME");
    return shared == null || shared.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "grainline")
        : Path.of(shared, "grainline");
  }

  /** Deletes a database and its write-ahead log. */
  public static void delete(Path file) {
    try {
      for (String suffix : List.of("-wal", "-shm", "")) {
        Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
      }
    } catch (IOException e) {
      throw new StoreException("Cannot delete " + file, e);
    }
  }

  /** Runs a statement whose rows, if any, are not wanted. */
  public void run(String sql) {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new StoreException("Cannot use " + file, e);
    }
  }

  public void update(String sql, Object... arguments) {
    try {
      bind(sql, arguments).executeUpdate();
    } catch (SQLException e) {
      throw new StoreException("Cannot write " + file, e);
    }
  }

  public <T> List<T> list(String sql, RowReader<T> reader, Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      List<T> result = new ArrayList<>();
      while (rows.next()) {
        result.add(reader.read(rows));
      }
      return result;
    } catch (SQLException e) {
      throw new StoreException("Cannot read " + file, e);
    }
  }

  /** Shows each row to a visitor, and keeps none. */
  public void each(String sql, RowVisitor visitor, Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    } catch (SQLException e) {
      throw new StoreException("Cannot read " + file, e);
    }
  }

  /** Whether SQLite finds every page in order. This reads the whole file. */
  public boolean isSound() {
    try {
      return list("PRAGMA quick_check(1)", row -> row.getString(1)).equals(List.of("ok"));
    } catch (StoreException e) {
      if (e.isDamage()) {
        return false;
      }
      throw e;
    }
  }

  public void dropTables() {
    // Virtual tables go first, and take the tables that back them along.
    for (String name :
        list(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
                + " ORDER BY rootpage",
            row -> row.getString(1))) {
      run("DROP TABLE IF EXISTS \"" + name.replace("\"", "\"\"") + "\"");
    }
  }

  public <T> Optional<T> first(String sql, RowReader<T> reader, Object... arguments) {
    List<T> rows = list(sql, reader, arguments);
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.getFirst());
  }

  /** The first value of a query that gives one number. */
  public long number(String sql, Object... arguments) {
    return first(sql, row -> row.getLong(1), arguments).orElse(0L);
  }

  private PreparedStatement bind(String sql, Object[] arguments) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, arguments[i]);
    }
    return statement;
  }

  /** The next {@link #close} offers it to a lender, who says whether they keep it open. */
  void lend(BooleanSupplier takesBack) {
    lender = takesBack;
  }

  /** From now on, only {@link #disconnect} closes it. */
  Database shared() {
    shared = true;
    return this;
  }

  private boolean isTakenBack() {
    BooleanSupplier offered = lender;
    lender = null;
    try {
      if (offered != null) {
        run("ROLLBACK");
      }
    } catch (StoreException e) {
      return false;
    }
    return offered != null && offered.getAsBoolean();
  }

  /** Closes the connection, which rolls back a transaction that was not committed. */
  @Override
  public void close() {
    if (!shared && !isTakenBack()) {
      disconnect();
    }
  }

  void disconnect() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new StoreException("Cannot close " + file, e);
    }
  }
}
