package grainline.warehouse.connect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * All that is needed to connect.
 *
 * @param place a JDBC URL that holds no secret or, for a local engine, the path of a file or folder
 * @param properties driver properties, secrets included
 * @param database the database to read, or "" to ask the connection
 * @param schema the schema of unqualified names, or "" to ask the connection
 * @param unset environment variables that should hold a secret and do not
 * @param statements what to run once connected
 * @param notes the settings that the driver cannot be given
 */
public record Login(
    Engine engine,
    String place,
    Map<String, String> properties,
    String database,
    String schema,
    List<String> unset,
    List<String> statements,
    List<String> notes) {
  private static final Pattern SECRET =
      Pattern.compile("(?i).*(pass|pwd|secret|token|credential|key).*");
  private static final Pattern NOT_SECRET =
      Pattern.compile(
          "(?i).*(file|path|type|url|uri|endpoint|cache)|sslkey|client_store_temporary_credential|client_request_mfa_token");

  /** A log-in that is all in its place and its properties. */
  Login(Engine engine, String place, Map<String, String> properties, List<String> unset) {
    this(engine, place, properties, "", "", unset, List.of(), List.of());
  }

  /** A setting among the properties or in the URL. Drivers take its name in any case. */
  public Optional<String> setting(String name) {
    return properties.entrySet().stream()
        .filter(property -> property.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(
            () ->
                Pattern.compile("(?i)[?;&]\\s*" + Pattern.quote(name) + "=([^;&]*)")
                    .matcher(place)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst());
  }

  /** Whether a driver property of this name may hold a secret. */
  static boolean isSecret(String name) {
    return SECRET.matcher(name).matches() && !NOT_SECRET.matcher(name).matches();
  }

  /** The text without any of this log-in's secrets. */
  public String scrub(String text) {
    String clean = text;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (isSecret(property.getKey()) && !property.getValue().isEmpty()) {
        clean = clean.replace(property.getValue(), "***");
      }
    }
    return clean;
  }

  @Override
  public String toString() {
    return place;
  }
}
