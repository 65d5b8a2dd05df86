package grainline.warehouse.connect;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the fields of a dbt target into the log-in that its adapter would make. */
public final class Adapters {
  private Adapters() {}

  /**
   * The log-in of a rendered target. A nested field is named {@code outer.inner}, a list's items
   * are joined by commas, and relative paths start at {@code project}.
   */
  public static Login login(
      Map<String, String> fields, Path project, Function<String, @Nullable String> environment) {
    TargetFields target = new TargetFields(fields, project, environment);
    String type = target.need("type");
    Engine engine =
        Engine.named(type)
            .orElseThrow(
                () ->
                    WarehouseException.unreachable(
                        "Grainline cannot connect to dbt's '"
                            + type
                            + "' adapter. It still reads the project's SQL."));
    String database =
        engine == Engine.DATABRICKS
            ? DatabricksTarget.catalog(target)
            : target.field("database", "dbname", "project", "catalog");
    String place =
        switch (engine) {
          case DUCKDB -> file(target, target.field("path"));
          case SQLITE -> file(target, target.need("schemas_and_paths.main"));
          case POSTGRES -> postgres(target, database);
          case REDSHIFT -> RedshiftTarget.url(target, database);
          case TRINO -> trino(target, database);
          case SNOWFLAKE -> SnowflakeTarget.url(target);
          case BIGQUERY -> BigQueryTarget.url(target, database);
          case DATABRICKS -> DatabricksTarget.url(target);
        };
    return new Login(
        engine,
        place,
        target.properties,
        engine.spansDatabases() ? database : "",
        target.field("schema", "dataset"),
        List.of(),
        target.statements,
        target.notes);
  }

  private static String file(TargetFields target, String path) {
    Locator address = Locator.parse(path, target::path).address();
    if (!Files.exists(Path.of(address.place()))) {
      throw WarehouseException.unreachable(
          address.place() + " does not exist yet. Run dbt build first.");
    }
    return address.place();
  }

  private static String postgres(TargetFields target, String database) {
    target.copy("user", "user");
    target.copy("password", "password", "pass");
    for (String name : List.of("sslmode", "sslcert", "sslkey", "sslrootcert")) {
      target.copy(name, name);
    }
    target.copy("connectTimeout", "connect_timeout");
    if (!target.field("role").isEmpty()) {
      target.properties.put(
          "options", "-c role=" + target.field("role").replaceAll("[\\\\ ]", "\\\\$0"));
    }
    return "jdbc:postgresql://"
        + target.host("5432")
        + "/"
        + URLEncoder.encode(database, StandardCharsets.UTF_8);
  }

  private static String trino(TargetFields target, String database) {
    String method = target.method("none", "ldap", "jwt", "oauth", "oauth_console");
    target.copy("user", "user", "username");
    target.copy("sessionUser", "impersonation_user");
    switch (method) {
      case "ldap" -> target.copy("password", "password");
      case "jwt" -> target.copy("accessToken", "jwt_token");
      case "oauth", "oauth_console" -> target.properties.put("externalAuthentication", "true");
      default -> {}
    }
    if (!method.equals("none") || target.field("http_scheme").equals("https")) {
      target.properties.put("SSL", "true");
    }
    return "jdbc:trino://" + target.host(method.equals("none") ? "8080" : "443") + "/" + database;
  }
}
