package grainline.workspace.export;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.plugin.Plugins;
import grainline.warehouse.connect.Drivers;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session of Neo4j's own driver, which {@code grainline add neo4j} installs. It is called by
 * reflection in a class loader of its own, so that building Grainline does not download it.
 */
public final class Neo4jSession implements AutoCloseable {
  private static final String PACKAGE = "org.neo4j.driver.";

  private final ClassLoader loader;
  private final Object driver;
  private final Object session;

  public Neo4jSession(String address, Function<String, @Nullable String> environment) {
    loader = loader(new Drivers(environment).folder("neo4j"));
    String password = environment.apply("NEO4J_PASSWORD");
    String user = Objects.requireNonNullElse(environment.apply("NEO4J_USERNAME"), "neo4j");
    String database = environment.apply("NEO4J_DATABASE");
    Object token =
        password == null
            ? call("AuthTokens", null, "none", List.of())
            : call(
                "AuthTokens", null, "basic", List.of(String.class, String.class), user, password);
    Object builder = call("Config", null, "builder", List.of());
    call("Config$ConfigBuilder", builder, "withTelemetryDisabled", List.of(boolean.class), true);
    Object settings = call("Config$ConfigBuilder", builder, "build", List.of());
    driver =
        call(
            "GraphDatabase",
            null,
            "driver",
            List.of(String.class, type("AuthToken"), type("Config")),
            address,
            token,
            settings);
    Object config =
        database == null
            ? call("SessionConfig", null, "defaultConfig", List.of())
            : call("SessionConfig", null, "forDatabase", List.of(String.class), database);
    session = call("Driver", driver, "session", List.of(type("SessionConfig")), config);
  }

  private static ClassLoader loader(Path folder) {
    try {
      return Plugins.load(folder);
    } catch (IOException e) {
      throw new UsageException("The Neo4j driver is not installed. Run: grainline add neo4j");
    }
  }

  /** Runs a statement in a transaction of its own, and gives its rows. */
  public List<Map<?, ?>> run(String cypher, Map<String, Object> parameters) {
    Object result =
        call("QueryRunner", session, "run", List.of(String.class, Map.class), cypher, parameters);
    List<Map<?, ?>> rows = new ArrayList<>();
    for (Object row : (List<?>) call("Result", result, "list", List.of())) {
      rows.add((Map<?, ?>) call("Record", row, "asMap", List.of()));
    }
    return rows;
  }

  private Class<?> type(String name) {
    try {
      return loader.loadClass(PACKAGE + name);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new UsageException(
          "The Neo4j driver does not load (" + e + "). Run: grainline add neo4j");
    }
  }

  /** The driver finds its own parts through the thread's class loader. */
  private Object call(
      String owner,
      @Nullable Object target,
      String method,
      List<Class<?>> types,
      Object... arguments) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return Objects.requireNonNullElse(
          type(owner).getMethod(method, types.toArray(Class<?>[]::new)).invoke(target, arguments),
          "");
    } catch (InvocationTargetException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      boolean login = cause.getClass().getName().matches(".*(Authentication|Security)Exception");
      throw new UsageException(
          "Neo4j: "
              + Phrases.brief(String.valueOf(cause.getMessage()), 300)
              + (login ? "\nSet NEO4J_USERNAME and NEO4J_PASSWORD." : ""));
    } catch (ReflectiveOperationException | LinkageError e) {
      throw new UsageException(
          "The Neo4j driver does not load (" + e + "). Run: grainline add neo4j");
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Override
  public void close() {
    call("Driver", driver, "close", List.of());
  }
}
