package grainline.warehouse.connect;

import grainline.io.http.Proxies;
import grainline.io.plugin.Plugins;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds JDBC drivers. One that was added is loaded in a class loader of its own. */
public final class Drivers {

  private final Path home;
  private final Proxies proxies;

  /** Added drivers live in {@code GRAINLINE_HOME}, by default {@code ~/.local/share/grainline}. */
  public Drivers(Function<String, @Nullable String> environment) {
    proxies = new Proxies(environment);
    String named = environment.apply("GRAINLINE_HOME");
    String data = environment.apply("XDG_DATA_HOME");
    Path shared =
        data == null ? Path.of(System.getProperty("user.home"), ".local", "share") : Path.of(data);
    home = named == null ? shared.resolve("grainline") : Path.of(named);
  }

  public Path folder(Engine engine) {
    return folder(engine.label());
  }

  public Path folder(String name) {
    return home.resolve("drivers").resolve(name).toAbsolutePath();
  }

  /** Connects to a server. */
  Connection connect(Login login) throws SQLException {
    Engine engine = login.engine();
    Driver driver = engine.artifact().isEmpty() ? bundled(engine) : added(engine, folder(engine));
    Connection connection =
        driver.connect(login.place(), DriverDefaults.properties(login, proxies));
    if (connection == null) {
      throw new SQLException("the driver does not understand this URL");
    }
    return connection;
  }

  static Driver bundled(Engine engine) {
    try {
      // By name, so that a driver is loaded only by a command that uses it.
      String name =
          switch (engine) {
            case DUCKDB -> "org.duckdb.DuckDBDriver";
            case SQLITE -> "org.sqlite.JDBC";
            default -> "org.postgresql.Driver";
          };
      return Class.forName(name).asSubclass(Driver.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      throw WarehouseException.unreachable(
          "The " + engine.label() + " driver does not load on this machine: " + e);
    }
  }

  /** The driver among a folder's jars that takes this engine's URLs. */
  public static Driver added(Engine engine, Path folder) {
    String help = " Run: grainline add " + engine.label();
    // The launcher names this logger. A driver's own SLF4J cannot see it, and would print a trace.
    System.getProperties().remove("slf4j.provider", "org.slf4j.nop.NOPServiceProvider");
    ClassLoader loader;
    try {
      loader = Plugins.load(folder);
    } catch (IOException e) {
      throw WarehouseException.unreachable(
          "The " + engine.label() + " driver is not installed." + help);
    }
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
        if (driver.getClass().getName().toLowerCase(Locale.ROOT).contains(engine.scheme())) {
          return driver;
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw WarehouseException.unreachable(
          "The " + engine.label() + " driver does not load: " + e.getMessage() + "." + help);
    }
    throw WarehouseException.unreachable(
        "The jars hold no JDBC driver for " + engine.label() + "." + help);
  }
}
