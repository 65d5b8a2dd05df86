package grainline.warehouse.connect;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** The log-in of dbt-snowflake, for Snowflake's driver. */
final class SnowflakeTarget {
  private SnowflakeTarget() {}

  static String url(TargetFields target) {
    String host =
        target.field("host").isEmpty()
            ? target.need("account").replace('_', '-') + ".snowflakecomputing.com"
            : target.field("host");
    String server = target.field("port").isEmpty() ? host : host + ":" + target.field("port");
    boolean plain = target.field("protocol").equals("http");
    target.properties.put("account", target.need("account").replaceFirst("\\..*", ""));
    for (String name :
        List.of("user", "password", "role", "warehouse", "schema", "token", "authenticator")) {
      target.copy(name, name);
    }
    target.copy("db", "database");
    target.copy("loginTimeout", "connect_timeout");
    if (target.field("authenticator").equalsIgnoreCase("workload_identity")) {
      target.properties.put(
          "workloadIdentityProvider",
          target.need("workload_identity_provider").toUpperCase(Locale.ROOT));
      target.copy("workloadIdentityEntraResource", "workload_identity_entra_resource");
    }
    if (plain) {
      target.properties.put("ssl", "off");
    }
    if (!target.field("proxy_host").isEmpty()) {
      target.properties.put("useProxy", "true");
      target.copy("proxyHost", "proxy_host");
      target.copy("proxyPort", "proxy_port");
    }
    if (!target.field("private_key", "private_key_path").isEmpty()) {
      target.properties.put("authenticator", "snowflake_jwt");
      target.copy("private_key_pwd", "private_key_passphrase");
      if (target.field("private_key").isEmpty()) {
        target.properties.put(
            "private_key_file", target.path(target.field("private_key_path")).toString());
      } else {
        target.properties.put(
            "private_key_base64",
            Base64.getEncoder().encodeToString(pem(target).getBytes(StandardCharsets.UTF_8)));
      }
    } else if (target.field("authenticator").equals("jwt")) {
      target.properties.put("authenticator", "oauth");
    } else if (target.field("authenticator").equals("oauth")
        && !target.field("oauth_client_id").isEmpty()) {
      target.properties.put(
          SnowflakeOAuth.ENDPOINT,
          (plain ? "http://" : "https://") + server + "/oauth/token-request");
      target.properties.put(SnowflakeOAuth.CLIENT, target.field("oauth_client_id"));
      target.properties.put(SnowflakeOAuth.SECRET, target.need("oauth_client_secret"));
    }
    return "jdbc:snowflake://" + server + "/";
  }

  /** dbt takes a key as PEM or as DER in Base64. The driver takes PEM. */
  private static String pem(TargetFields target) {
    String key = target.field("private_key").strip();
    if (key.startsWith("-")) {
      return key;
    }
    String kind =
        (target.field("private_key_passphrase").isEmpty() ? "" : "ENCRYPTED ")
            + "PRIVATE KEY-----\n";
    return "-----BEGIN "
        + kind
        + key.replaceAll("\\s", "").replaceAll(".{1,64}", "$0\n")
        + "-----END "
        + kind;
  }
}
