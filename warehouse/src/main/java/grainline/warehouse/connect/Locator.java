package grainline.warehouse.connect;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a person gives to {@code --warehouse}, with its secrets taken out so that it can be kept.
 *
 * @param place a JDBC URL or an absolute path
 * @param secrets the names of the URL's secret parameters
 */
public record Locator(String place, List<String> secrets) {
  private static final String PREFIX = "GRAINLINE_WAREHOUSE_";
  private static final Pattern URL = Pattern.compile("(?is)(?:jdbc:(\\w+):|(\\w+):(?=//))(.*)");
  private static final Pattern USER =
      Pattern.compile("(?s)//([^:/@?;]*)(?::(.*))?@([^@/?;&=]*(?:[/?;].*)?)");

  /** The host may follow a second scheme, as BigQuery's does. */
  private static final Pattern HOST_FIRST =
      Pattern.compile("(?s)//(https?://)?(\\[[\\w:]+]|[^:/@?;]*)(:\\d+)?[/?;].*");

  /** An address, and the secrets that were written in it. */
  public record Parsed(Locator address, Map<String, String> given) {
    @Override
    public String toString() {
      return address.place();
    }
  }

  /** Reads a JDBC URL, a {@code postgres://} URL or a path, which {@code files} makes absolute. */
  public static Parsed parse(String text, Function<String, Path> files) {
    Matcher url = URL.matcher(text.strip());
    if (!url.matches()) {
      if (text.matches("(?is)jdbc\\b.*|.*(password|pwd)\\s*=.*|.*:.*@.*")) {
        throw WarehouseException.unreachable(
            "That is not a JDBC URL. Write it like jdbc:postgresql://host:5432/database?user=me.");
      }
      return local(text, files);
    }
    String scheme = url.group(1) != null ? url.group(1) : url.group(2);
    Engine engine =
        Engine.named(scheme)
            .orElseThrow(
                () ->
                    WarehouseException.unreachable(
                        "Grainline cannot read '"
                            + scheme
                            + "' warehouses. It reads "
                            + Arrays.stream(Engine.values())
                                .map(Engine::scheme)
                                .collect(Collectors.joining(", "))
                            + "."));
    if (engine.isLocal()) {
      return local(
          url.group(3).replaceFirst("^(file:)?(//(?=/))?", "").replaceFirst("[?;].*", ""), files);
    }
    return remote(engine, url.group(3));
  }

  private static Parsed local(String path, Function<String, Path> files) {
    if (path.isBlank() || path.equals(":memory:") || path.startsWith("md:")) {
      throw WarehouseException.unreachable(
          "Name a database file or a folder of data files. In-memory and MotherDuck databases cannot be read.");
    }
    return new Parsed(
        new Locator(files.apply(path).toAbsolutePath().normalize().toString(), List.of()),
        Map.of());
  }

  private static Parsed remote(Engine engine, String afterScheme) {
    boolean semicolons =
        engine == Engine.DATABRICKS
            || engine == Engine.BIGQUERY
            || (engine == Engine.REDSHIFT && afterScheme.matches("(?s)[^?]*;.*"));
    Map<String, String> given = new LinkedHashMap<>();
    List<String> kept = new ArrayList<>();
    String rest = afterScheme;
    Matcher user = USER.matcher(rest);
    if (!HOST_FIRST.matcher(rest).matches() && user.matches()) {
      kept.add("user=" + user.group(1));
      if (user.group(2) != null) {
        given.put("password", decode(user.group(2).replace("+", "%2B")));
      }
      rest = "//" + user.group(3);
    }
    String[] parts = rest.split("[?;]", 2);
    if (parts[0].matches("(?s).*[@=&].*")) {
      throw WarehouseException.unreachable(
          "The URL's host or database holds '@', '=' or '&'. Put parameters after '?', and percent-encode a password.");
    }
    for (String parameter :
        parts.length > 1 ? parts[1].split(semicolons ? ";" : "&", -1) : new String[0]) {
      String[] pair = parameter.split("=", 2);
      if (pair.length == 2 && Login.isSecret(pair[0])) {
        // BigQuery's driver decodes a URL's values, but takes no plus for a space.
        given.put(
            pair[0],
            engine == Engine.BIGQUERY
                ? decode(pair[1].replace("+", "%2B"))
                : semicolons ? pair[1] : decode(pair[1]));
      } else if (!parameter.isEmpty()
          && (pair.length == 1 || pair[1].matches("(?is).*[;?](password|pwd)=.*"))) {
        // Most likely the tail of a password that holds the separator, so it is not shown.
        throw WarehouseException.unreachable(
            "A parameter of the URL is not written as name=value. Leave the password out, and set "
                + PREFIX
                + "PASSWORD.");
      } else if (!parameter.isEmpty()) {
        kept.add(parameter);
      }
    }
    String parameters =
        kept.isEmpty()
            ? ""
            : semicolons ? ";" + String.join(";", kept) : "?" + String.join("&", kept);
    return new Parsed(
        new Locator(
            "jdbc:" + engine.scheme() + ":" + parts[0] + parameters, List.copyOf(given.keySet())),
        given);
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      return text;
    }
  }

  /** The environment variable that later commands read a secret from. */
  public static String variable(String secret) {
    return PREFIX
        + (secret.equalsIgnoreCase("pwd")
            ? "PASSWORD"
            : secret.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"));
  }

  /** The log-in, with each secret from {@code given} or else from the environment. */
  public Login login(Map<String, String> given, Function<String, @Nullable String> environment) {
    Matcher url = URL.matcher(place);
    if (!url.matches()) {
      return new Login(LocalFiles.engineOf(Path.of(place)), place, Map.of(), List.of());
    }
    Engine engine = Engine.named(url.group(1)).orElseThrow();
    Map<String, String> properties = new HashMap<>(given);
    List<String> unset = new ArrayList<>();
    for (String secret : secrets.isEmpty() ? List.of("password") : secrets) {
      String value =
          given.containsKey(secret) ? given.get(secret) : environment.apply(variable(secret));
      if (value == null && engine == Engine.POSTGRES && secret.equals("password")) {
        value = environment.apply("PGPASSWORD");
      }
      if (value == null) {
        unset.add(variable(secret));
      } else {
        properties.put(secret, value);
      }
    }
    return new Login(engine, place, properties, unset);
  }
}
