package grainline.warehouse.connect;

import grainline.io.http.Proxies;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each driver is told unless the log-in says otherwise: a tag, limits, and no telemetry. */
final class DriverDefaults {
  static final String TAG = "grainline";

  /** 100 GiB. BigQuery refuses a query that would bill more, and charges nothing for it. */
  private static final long MAX_BYTES_BILLED = 100L << 30;

  private static final Set<Engine> OVER_HTTP =
      Set.of(Engine.TRINO, Engine.SNOWFLAKE, Engine.BIGQUERY, Engine.DATABRICKS);
  private static final Pattern SERVER =
      Pattern.compile("(?s)jdbc:\\w+://(?:https?://)?([\\w.-]+(?::\\d+)?|\\[.*?](?::\\d+)?).*");

  private DriverDefaults() {}

  /** The log-in's properties over the defaults. */
  static Properties properties(Login login, Proxies proxies) {
    Map<String, String> defaults = new HashMap<>(of(login.engine()));
    proxy(login, proxies).ifPresent(server -> defaults.putAll(through(server, login.engine())));
    Properties properties = new Properties();
    defaults.forEach(
        (name, value) -> {
          if (!value.isEmpty() && login.setting(name).isEmpty()) {
            properties.setProperty(name, value);
          }
        });
    login.properties().forEach(properties::setProperty);
    return properties;
  }

  private static Map<String, String> of(Engine engine) {
    return switch (engine) {
      case POSTGRES -> Map.of("ApplicationName", TAG, "loginTimeout", "20", "tcpKeepAlive", "true");
      case REDSHIFT -> Map.of("ApplicationName", TAG, "loginTimeout", "20");
      case TRINO -> Map.of("source", TAG, "timezone", "UTC");
      case SNOWFLAKE ->
          Map.ofEntries(
              Map.entry("query_tag", TAG),
              // Its Arrow results need the JVM's internals opened up.
              Map.entry("JDBC_QUERY_RESULT_FORMAT", "JSON"),
              // Or else a statement's time-out is only a timer in this process.
              Map.entry("IMPLICIT_SERVER_SIDE_QUERY_TIMEOUT", "true"),
              Map.entry("CLIENT_TELEMETRY_ENABLED", "false"),
              Map.entry("CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false"),
              Map.entry("disablePlatformDetection", "true"));
      case DATABRICKS -> Map.of("UserAgentEntry", TAG, "EnableArrow", "0", "EnableTelemetry", "0");
      case BIGQUERY ->
          Map.ofEntries(
              Map.entry("Labels", "tool=" + TAG),
              Map.entry("MaximumBytesBilled", String.valueOf(MAX_BYTES_BILLED)),
              Map.entry("EnableDiagnosticTelemetry", "0"));
      case DUCKDB, SQLITE -> Map.of();
    };
  }

  /** The environment's proxy, for a driver that speaks HTTP and was given no proxy of its own. */
  private static Optional<Proxies.Server> proxy(Login login, Proxies proxies) {
    Matcher server = SERVER.matcher(login.place());
    if (!OVER_HTTP.contains(login.engine())
        || !server.matches()
        || login.setting("proxyHost").isPresent()
        || login.setting("socksProxy").isPresent()) {
      return Optional.empty();
    }
    boolean plain =
        login.engine() == Engine.TRINO
            ? !login
                .setting("SSL")
                .map(Boolean::parseBoolean)
                .orElse(server.group(1).endsWith(":443"))
            : login.setting("ssl").filter(value -> value.matches("(?i)off|false|0")).isPresent();
    // Whatever its URL says, BigQuery's driver calls this host. A URI's host has no underscore.
    String host =
        login.engine() == Engine.BIGQUERY
            ? "bigquery.googleapis.com"
            : server.group(1).replace('_', '-');
    return proxies.of(URI.create((plain ? "http://" : "https://") + host));
  }

  private static Map<String, String> through(Proxies.Server proxy, Engine engine) {
    Map<String, String> properties =
        new HashMap<>(Map.of("proxyHost", proxy.host(), "proxyPort", String.valueOf(proxy.port())));
    if (engine == Engine.TRINO) {
      return Map.of("httpProxy", proxy.toString());
    } else if (engine == Engine.SNOWFLAKE) {
      properties.putAll(
          Map.of("useProxy", "true", "proxyUser", proxy.user(), "proxyPassword", proxy.password()));
    } else {
      properties.putAll(Map.of("ProxyUid", proxy.user(), "ProxyPwd", proxy.password()));
    }
    if (engine == Engine.DATABRICKS) {
      properties.putAll(Map.of("UseProxy", "1", "ProxyAuth", proxy.user().isEmpty() ? "0" : "1"));
    }
    return properties;
  }
}
