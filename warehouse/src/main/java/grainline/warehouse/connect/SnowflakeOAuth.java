package grainline.warehouse.connect;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Trades the refresh token of a dbt profile for the access token that the driver takes. */
final class SnowflakeOAuth {
  static final String ENDPOINT = "grainline.oauth_endpoint";
  static final String CLIENT = "grainline.oauth_client";
  static final String SECRET = "grainline.oauth_secret";

  private SnowflakeOAuth() {}

  /** The log-in with an access token, if it had a refresh token. */
  static Login refreshed(Login login) {
    Map<String, String> properties = new HashMap<>(login.properties());
    String endpoint = properties.remove(ENDPOINT);
    if (endpoint == null) {
      return login;
    }
    String client = properties.remove(CLIENT) + ":" + properties.remove(SECRET);
    try {
      String token =
          new JsonClient("Snowflake", endpoint, JsonClient.Patience.USUAL)
              .authorize(
                  "Authorization",
                  "Basic ",
                  Base64.getEncoder().encodeToString(client.getBytes(StandardCharsets.UTF_8)))
              .conceal(properties.getOrDefault("token", ""))
              .form(
                  "",
                  new TreeMap<>(
                      Map.of(
                          "grant_type",
                          "refresh_token",
                          "refresh_token",
                          properties.getOrDefault("token", ""))))
              .get("access_token")
              .text();
      if (token.isEmpty()) {
        throw refused(200);
      }
      properties.put("token", token);
      return new Login(
          login.engine(),
          login.place(),
          properties,
          login.database(),
          login.schema(),
          login.unset(),
          login.statements(),
          login.notes());
    } catch (ServiceException e) {
      throw e.status() == 0
          ? WarehouseException.unreachable(String.valueOf(e.getMessage()))
          : refused(e.status());
    }
  }

  private static WarehouseException refused(int status) {
    return WarehouseException.unreachable(
        "Snowflake gave no access token (HTTP "
            + status
            + "). The profile's refresh token may have expired.");
  }
}
