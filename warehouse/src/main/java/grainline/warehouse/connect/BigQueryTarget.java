package grainline.warehouse.connect;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import grainline.io.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The log-in of dbt-bigquery, for Google's driver. */
final class BigQueryTarget {
  private static final String SCOPE = "https://www.googleapis.com/auth/";
  private static final String DBT_SCOPES =
      Stream.of("bigquery", "cloud-platform", "drive", "userinfo.email")
          .map(name -> SCOPE + name)
          .collect(Collectors.joining(","));

  private BigQueryTarget() {}

  static String url(TargetFields target, String database) {
    target.copy("Location", "location");
    target.copy("MaximumBytesBilled", "maximum_bytes_billed");
    target.copy("JobTimeout", "job_execution_timeout_seconds", "timeout_seconds");
    scopes(target);
    String method =
        target.method("oauth", "oauth-secrets", "service-account", "service-account-json");
    String billed =
        target.field("execution_project").isEmpty() ? database : target.field("execution_project");
    String quota = target.field("quota_project");
    String kind =
        switch (method) {
          case "service-account", "service-account-json" -> {
            serviceAccount(target, method.endsWith("json"), quota);
            yield "0";
          }
          case "oauth-secrets" -> {
            target.copy("OAuthAccessToken", "token");
            target.copy("OAuthRefreshToken", "refresh_token");
            target.copy("OAuthClientId", "client_id");
            target.copy("OAuthClientSecret", "client_secret");
            yield "2";
          }
          default -> "3";
        };
    boolean passed =
        kind.equals("0")
            || (kind.equals("3") && quota.equals(target.variable("GOOGLE_CLOUD_QUOTA_PROJECT")));
    if (!quota.isEmpty() && !passed) {
      target.notes.add(
          "BigQuery's driver takes the target's quota_project only with a service account."
              + (kind.equals("3") ? " Set GOOGLE_CLOUD_QUOTA_PROJECT to it." : ""));
    }
    for (String name : List.of("reservation", "api_endpoint")) {
      if (!target.field(name).isEmpty()) {
        target.notes.add("The target's " + name + " is not passed to BigQuery's driver.");
      }
    }
    return "jdbc:bigquery://https://www.googleapis.com/bigquery/v2:443;ProjectId="
        + billed
        + ";OAuthType="
        + kind;
  }

  /** The driver takes a list only for an impersonated account, and otherwise Drive's scope. */
  private static void scopes(TargetFields target) {
    String scopes = target.field("scopes").isEmpty() ? DBT_SCOPES : target.field("scopes");
    if (scopes.contains(SCOPE + "drive")) {
      target.properties.put("RequestGoogleDriveScope", "1");
    }
    if (!target.field("impersonate_service_account").isEmpty()) {
      target.copy("ServiceAccountImpersonationEmail", "impersonate_service_account");
      target.properties.put("ServiceAccountImpersonationScopes", scopes);
    }
  }

  /** The driver has no setting for a quota project, but Google's library reads one in a key. */
  private static void serviceAccount(TargetFields target, boolean inline, String quota) {
    if (!inline && quota.isEmpty()) {
      target.properties.put("OAuthPvtKeyPath", target.path(target.need("keyfile")).toString());
      return;
    }
    ObjectNode key;
    try {
      if (!inline) {
        key = object(target.read(target.need("keyfile")));
      } else if (target.nested("keyfile_json").isEmpty()) {
        byte[] json = Base64.getMimeDecoder().decode(target.need("keyfile_json"));
        key = object(new String(json, StandardCharsets.UTF_8));
      } else {
        key = Json.mapper().valueToTree(target.nested("keyfile_json"));
      }
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw noKey();
    }
    if (!key.hasNonNull("client_email") || !key.hasNonNull("private_key")) {
      throw noKey();
    }
    key.put("private_key", key.path("private_key").asText().replace("\\n", "\n"));
    if (!quota.isEmpty()) {
      key.put("quota_project_id", quota);
    }
    target.properties.put("OAuthServiceAcctEmail", key.path("client_email").asText());
    target.properties.put("OAuthPvtKey", key.toString());
  }

  private static ObjectNode object(String json) throws JsonProcessingException {
    if (Json.mapper().readTree(json) instanceof ObjectNode object) {
      return object;
    }
    throw noKey();
  }

  private static WarehouseException noKey() {
    return WarehouseException.unreachable(
        "The dbt target's service account key is not JSON with client_email and private_key.");
  }
}
