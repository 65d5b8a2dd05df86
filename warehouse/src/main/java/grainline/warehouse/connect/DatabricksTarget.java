package grainline.warehouse.connect;

import grainline.io.http.Http;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The log-in of dbt-databricks, for Databricks's driver. The ways are tried in dbt's order. */
final class DatabricksTarget {
  private static final Pattern AZURE =
      Pattern.compile("(?i).*\\.(azuredatabricks\\.net|databricks\\.azure\\.(us|cn)):\\d+");
  private static final Pattern TENANT = Pattern.compile("https://[^/]+/([\\w.-]+)/.*");
  private static final Pattern PORT = Pattern.compile("https?://[^/:]+:(\\d+).*");

  private DatabricksTarget() {}

  static String catalog(TargetFields target) {
    String named = target.field("database", "catalog", "session_properties.databricks.catalog");
    return named.isEmpty() ? "hive_metastore" : named;
  }

  static String url(TargetFields target) {
    target.properties.put("ConnCatalog", catalog(target));
    target.copy("ConnSchema", "schema");
    String url =
        "jdbc:databricks://" + target.host("443") + ";httpPath=" + target.need("http_path");
    if (!target.field("token").isEmpty()) {
      target.properties.putAll(Map.of("AuthMech", "3", "UID", "token"));
      target.copy("PWD", "token");
      return url;
    }
    target.properties.put("AuthMech", "11");
    String type = target.field("auth_type");
    String secret = target.field("client_secret");
    if (type.equals("env-oidc") || type.equals("file-oidc")) {
      target.properties.put("Auth_Flow", "0");
      target.properties.put("Identity_Federation_Client_Id", target.need("client_id"));
      target.properties.put("Auth_AccessToken", identityToken(target, type));
    } else if (!target.field("azure_client_id", "azure_client_secret").isEmpty()) {
      client(target, "azure_client_id", "azure_client_secret");
      target.properties.put("AzureTenantId", tenant(target));
    } else if (!secret.isEmpty()) {
      client(target, "client_id", "client_secret");
      // Databricks's own secrets start so. dbt takes any other for one of Entra ID.
      if (!secret.startsWith("dose") && AZURE.matcher(target.host("443")).matches()) {
        target.properties.put("AzureTenantId", tenant(target));
      }
    } else if (type.equals("oauth")) {
      browser(target);
    } else {
      throw WarehouseException.unreachable(
          "The dbt target has no token, and its auth_type is none of oauth, env-oidc and file-oidc.");
    }
    return url;
  }

  private static void client(TargetFields target, String id, String secret) {
    target.properties.put("Auth_Flow", "1");
    target.properties.put("OAuth2ClientId", target.need(id));
    target.properties.put("OAuth2Secret", target.need(secret));
  }

  private static void browser(TargetFields target) {
    target.properties.put("Auth_Flow", "2");
    target.copy("OAuth2ClientId", "client_id");
    if (!target.field("oauth_scopes").isEmpty()) {
      target.properties.put("Auth_Scope", target.field("oauth_scopes").replace(',', ' '));
    }
    Matcher port = PORT.matcher(target.field("oauth_redirect_url"));
    if (port.matches()) {
      target.properties.put("OAuth2RedirectUrlPort", port.group(1));
    }
  }

  /** The identity provider's token, which the driver trades for one of Databricks. */
  private static String identityToken(TargetFields target, String type) {
    if (type.equals("file-oidc")) {
      String file = target.variable("DATABRICKS_OIDC_TOKEN_FILEPATH", "DATABRICKS_OIDC_TOKEN_FILE");
      return target.read(
          file.isEmpty() || !target.field("oidc_token_filepath").isEmpty()
              ? target.need("oidc_token_filepath")
              : file);
    }
    String named = target.variable("DATABRICKS_OIDC_TOKEN_ENV");
    String variable = named.isEmpty() ? "DATABRICKS_OIDC_TOKEN" : named;
    if (target.variable(variable).isEmpty()) {
      throw WarehouseException.unreachable(
          "The dbt target logs in with env-oidc, and " + variable + " is not set.");
    }
    return target.variable(variable);
  }

  /** The driver must be told the tenant. The workspace's log-in page redirects to it. */
  private static String tenant(TargetFields target) {
    if (!target.variable("ARM_TENANT_ID").isEmpty()) {
      return target.variable("ARM_TENANT_ID");
    }
    String scheme = target.need("host").startsWith("http://") ? "http://" : "https://";
    Http.Reply reply;
    try {
      reply =
          Http.send(
              new Http.Request(
                  "GET",
                  scheme + target.host("443") + "/aad/auth",
                  Map.of(),
                  "",
                  Duration.ofSeconds(30)),
              new Http.Retries(1, Duration.ZERO, Duration.ZERO, last -> false),
              () -> {});
    } catch (IOException e) {
      throw WarehouseException.unreachable("The log-in was interrupted.");
    }
    Matcher tenant = TENANT.matcher(reply.header("location"));
    if (!tenant.matches()) {
      throw WarehouseException.unreachable(
          "Databricks did not name its Azure tenant ("
              + (reply.status() < 0 ? reply.body() : "HTTP " + reply.status())
              + "). Set ARM_TENANT_ID.");
    }
    return tenant.group(1);
  }
}
