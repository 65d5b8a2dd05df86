package grainline.warehouse.connect;

import grainline.warehouse.sheet.Hints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One read-only connection. Every query is tagged, bounded in time and rolled back. An open DuckDB
 * file keeps dbt from writing it, so hold a session briefly. Not thread-safe.
 */
public final class Session implements AutoCloseable {
  private static final int FETCH_ROWS = 500;

  /** Two days, which is the longest time-out that Databricks takes. */
  private static final long MAX_SERVER_SECONDS = 172_800;

  /** All that DuckDB's driver says when a streamed query fails before its first rows. */
  private static final String LOST_CAUSE = "Invalid result set";

  /** Reads a result. */
  @FunctionalInterface
  public interface Reading<T> {
    T read(ResultSet rows) throws SQLException;
  }

  private final Login login;
  private final Connection connection;
  private final @Nullable DataFolder folder;
  private final String stamp;

  /** The limit that a Databricks SQL warehouse was last given. */
  private int sessionSeconds;

  private Session(Login login, Connection connection, @Nullable DataFolder folder, String stamp) {
    this.login = login;
    this.connection = connection;
    this.folder = folder;
    this.stamp = stamp;
  }

  /**
   * Connects.
   *
   * @param cache a folder for copies of data files and for DuckDB to spill into
   * @param hints how to read the data file of each name
   */
  public static Session open(
      Login given, Drivers drivers, Path cache, Function<String, Hints> hints) {
    Login login = SnowflakeOAuth.refreshed(given);
    try {
      if (!login.engine().isLocal()) {
        return over(login, drivers.connect(login));
      }
      Path path = Path.of(login.place());
      Files.createDirectories(cache);
      if (DataFolder.holdsData(path)) {
        DataFolder folder = DataFolder.prepare(path, cache, hints, drivers.folder("delta"));
        return new Session(
            login, LocalFiles.sealedDuckDb(folder.database(), folder.files(), cache), folder, "");
      }
      String stamp = LocalFiles.stamp(path);
      return new Session(
          login,
          login.engine() == Engine.SQLITE
              ? LocalFiles.sqlite(path)
              : LocalFiles.sealedDuckDb(path, List.of(), cache),
          null,
          stamp);
    } catch (WarehouseException e) {
      throw e;
    } catch (SQLException | IOException | RuntimeException e) {
      throw WarehouseException.unreachable(whyNoConnection(login, e));
    }
  }

  /** A session on a connection to a server, which it closes. */
  static Session over(Login login, Connection connection) throws SQLException {
    Session session = new Session(login, connection, null, "");
    try {
      session.prepare();
    } catch (SQLException e) {
      session.close();
      throw e;
    }
    return session;
  }

  private void prepare() throws SQLException {
    for (String sql : login.statements()) {
      execute(sql);
    }
    if (hasTransactions(login.engine())) {
      // The driver starts the session in this machine's zone.
      execute("set timezone to 'UTC'");
      // Under autocommit these drivers ignore read-only, and fetch a whole result at once.
      connection.setAutoCommit(false);
      connection.setReadOnly(true);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static boolean hasTransactions(Engine engine) {
    return engine == Engine.POSTGRES || engine == Engine.REDSHIFT;
  }

  private static String whyNoConnection(Login login, Exception e) {
    String cause = login.scrub(String.valueOf(e.getMessage()));
    if (cause.contains("Could not set lock")) {
      return login
          + " is locked by another program, such as a running dbt. Try again when that has closed it.";
    }
    boolean refused = cause.matches("(?is).*(password|authenticat|credential|token).*");
    String help =
        refused && !login.unset().isEmpty()
            ? "\nSecrets are not remembered. Set " + String.join(" and ", login.unset()) + "."
            : "";
    String root =
        e.getCause() instanceof IOException io
            ? " (" + login.scrub(io.toString().replaceFirst("^[\\w.]*\\.", "")) + ")"
            : "";
    return "Cannot connect to " + login + ": " + firstLines(cause) + root + help;
  }

  /** An engine's message on one line, without the echo of the query or of a row. */
  static String firstLines(String message) {
    String text =
        message
            .lines()
            .map(String::strip)
            .filter(
                line ->
                    !line.isEmpty()
                        && !line.startsWith("Original Line")
                        && !line.contains("unsuccessful or closed pending"))
            .takeWhile(line -> !line.matches("(LINE \\d+|Position|Possible \\w+):.*"))
            .limit(2)
            .collect(Collectors.joining(" "));
    return text.length() > 400 ? text.substring(0, 400) + "…" : text;
  }

  public Login login() {
    return login;
  }

  public Engine engine() {
    return login.engine();
  }

  /** Whether the tables are data files. */
  public boolean isFolder() {
    return folder != null;
  }

  /** What was left out of the log-in, or left out or doubted when data files were read. */
  public List<String> notes() {
    return folder == null ? login.notes() : folder.notes();
  }

  /** For a local engine, a value that changes when the table's file does. Otherwise "". */
  public String fileVersion(String schema, String table) {
    return folder == null ? stamp : folder.versions().getOrDefault(schema + "." + table, "");
  }

  /** The engine's name and version. */
  public String product() {
    return ask(
        () ->
            connection.getMetaData().getDatabaseProductName()
                + " "
                + connection.getMetaData().getDatabaseProductVersion());
  }

  public String database() {
    return login.database().isEmpty() ? ask(connection::getCatalog) : login.database();
  }

  public String schema() {
    return login.schema().isEmpty() ? ask(connection::getSchema) : login.schema();
  }

  private String ask(Callable<@Nullable String> question) {
    try {
      return Objects.requireNonNullElse(question.call(), "");
    } catch (Exception e) {
      throw failure(e);
    }
  }

  /** Runs one statement. The engine is told to stop after {@code maxRows}, unless that is 0. */
  public <T> T query(String sql, Duration timeout, int maxRows, Reading<T> reading) {
    try {
      return run(sql, timeout, maxRows, reading);
    } catch (WarehouseException e) {
      if (engine() == Engine.DUCKDB && e.reason().endsWith(LOST_CAUSE)) {
        // This runs the query without streaming or keeping its rows, and fails with the cause.
        run("explain analyze " + sql, timeout, 0, ResultSet::next);
      }
      throw e;
    }
  }

  private <T> T run(String sql, Duration timeout, int maxRows, Reading<T> reading) {
    AtomicBoolean late = new AtomicBoolean();
    Thread watch = null;
    try (Statement statement = connection.createStatement()) {
      if (hasTransactions(engine())) {
        statement.setEscapeProcessing(false);
        statement.setFetchSize(FETCH_ROWS);
        statement.execute(
            "set local statement_timeout = "
                + Math.min(Integer.MAX_VALUE, timeout.plusSeconds(1).toMillis())
                + (engine() == Engine.POSTGRES
                    ? "; set local standard_conforming_strings = on"
                    : ""));
      } else if (engine().isMetered()) {
        limitOnServer(statement, timeout);
      }
      statement.setMaxRows(maxRows);
      watch =
          Thread.ofPlatform()
              .daemon()
              .name("query-timeout")
              .start(() -> cancelAfter(timeout, statement, late));
      try (ResultSet rows = statement.executeQuery("/* " + DriverDefaults.TAG + " */ " + sql)) {
        T result = reading.read(rows);
        if (late.get()) {
          throw new SQLException("a result that was cancelled may have ended early");
        }
        return result;
      }
    } catch (SQLException | RuntimeException e) {
      if (e instanceof RuntimeException unchecked && !isDrivers(unchecked)) {
        throw unchecked;
      }
      throw late.get()
          ? new WarehouseException(
              WarehouseException.Kind.TIMED_OUT,
              "It was stopped after " + timeout.toSeconds() + " s. Raise --timeout to wait longer.")
          : failure(e);
    } finally {
      if (watch != null) {
        watch.interrupt();
      }
      rollBack();
    }
  }

  /** Databricks's driver lets its SDK's exceptions through, as when a token has expired. */
  private static boolean isDrivers(RuntimeException e) {
    return e.getClass().getName().startsWith("com.databricks.");
  }

  /** Has the server stop the query itself, or it would run and bill on after this is killed. */
  private void limitOnServer(Statement statement, Duration timeout) throws SQLException {
    long own =
        Stream.of("JobTimeout", "STATEMENT_TIMEOUT_IN_SECONDS", "STATEMENT_TIMEOUT")
            .flatMap(name -> login.setting(name).stream())
            .findFirst()
            .filter(value -> value.matches("[1-9]\\d{0,8}"))
            .map(Long::parseLong)
            .orElse(MAX_SERVER_SECONDS);
    int seconds = (int) Math.min(Math.min(own, MAX_SERVER_SECONDS), timeout.toSeconds() + 2);
    statement.setQueryTimeout(seconds);
    // The driver sends that only over Thrift, and only a SQL warehouse knows this setting.
    if (engine() == Engine.DATABRICKS
        && seconds != sessionSeconds
        && login.setting("httpPath").orElse("").matches(".*/(warehouses|endpoints)/.*")) {
      execute("set statement_timeout = " + seconds);
      sessionSeconds = seconds;
    }
  }

  /** Every row as text, with "" for null. */
  public static List<List<String>> texts(ResultSet result) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> row = new ArrayList<>(width);
      for (int i = 1; i <= width; i++) {
        row.add(Objects.requireNonNullElse(result.getString(i), ""));
      }
      rows.add(row);
    }
    return rows;
  }

  /**
   * Not every driver honours a query time-out, and a server that has gone silent ignores a cancel.
   */
  private void cancelAfter(Duration timeout, Statement statement, AtomicBoolean late) {
    try {
      Thread.sleep(timeout);
      late.set(true);
      statement.cancel();
      Thread.sleep(Duration.ofSeconds(10));
      connection.abort(Runnable::run);
    } catch (InterruptedException | SQLException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean rollBack() {
    try {
      if (hasTransactions(engine())) {
        connection.rollback();
      }
      return !connection.isClosed();
    } catch (SQLException e) {
      return false;
    }
  }

  private WarehouseException failure(Exception e) {
    String cause =
        firstLines(login.scrub(Objects.toString(e.getMessage(), e.getClass().getSimpleName())))
            .replaceFirst("^(ERROR|Error): ", "");
    boolean lost =
        !rollBack()
            || (e instanceof SQLException sql
                && String.valueOf(sql.getSQLState()).startsWith("08"));
    return lost
        ? WarehouseException.unreachable("The connection to " + login + " was lost: " + cause)
        : new WarehouseException(
            WarehouseException.Kind.FAILED,
            String.valueOf(e.getMessage()).contains("limit for bytes billed")
                ? cause
                    + " Raise maximum_bytes_billed in the dbt target, or MaximumBytesBilled in the URL."
                : cause);
  }

  @Override
  @SuppressWarnings("EmptyCatch")
  public void close() {
    try {
      connection.close();
      if (folder != null) {
        folder.release();
      }
    } catch (SQLException | IOException e) {
      // Nothing was written, so nothing is lost with it. Copies that are left are tidied later.
    }
  }
}
