package grainline.warehouse.connect;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A cloud warehouse played by DuckDB, behind the rules by which the real one refuses a query. */
final class Cloud {
  /** The statements and time-outs that it was sent. */
  final List<String> sent = new ArrayList<>();

  private final Connection duck;
  private final Service service;

  /** Gives DuckDB's SQL for a statement, or throws the service's own error. */
  @FunctionalInterface
  interface Service {
    String answer(String sql) throws SQLException;
  }

  Cloud(String setUp, Service service) throws SQLException {
    this.service = service;
    duck = Drivers.bundled(Engine.DUCKDB).connect("jdbc:duckdb:", new Properties());
    try (Statement statement = duck.createStatement()) {
      statement.execute(setUp);
    }
  }

  /** The log-in of a dbt target that is written as {@code name=value name=value}. */
  static Login login(String target, Path project, Map<String, String> environment) {
    Map<String, String> fields = new HashMap<>();
    for (String field : target.split(" ")) {
      fields.put(field.split("=", 2)[0], field.split("=", 2)[1]);
    }
    return Adapters.login(fields, project, environment::get);
  }

  Session session(String target) throws SQLException {
    return Session.over(
        login(target, Path.of(""), Map.of()),
        (Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "createStatement" -> statement(duck.createStatement());
                      case "setReadOnly" -> null;
                      default -> call(duck, method, arguments);
                    }));
  }

  private Object statement(Statement real) {
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {Statement.class},
        (proxy, method, arguments) -> {
          if (method.getName().equals("setQueryTimeout")) {
            sent.add("timeout " + arguments[0]);
          } else if (method.getName().startsWith("execute")) {
            String sql = arguments[0].toString().replace("/* grainline */ ", "");
            sent.add(sql);
            return call(real, method, sql.startsWith("set ") ? "select 1" : service.answer(sql));
          }
          return method.getName().startsWith("set") ? null : call(real, method, arguments);
        });
  }

  private static Object call(Object real, Method method, Object... arguments) throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
