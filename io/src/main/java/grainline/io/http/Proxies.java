package grainline.io.http;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The proxies that {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} name, which Java
 * does not read. The names in lower case come first, and loopback is always reached directly.
 */
public final class Proxies {
  /** Every variable that is read. */
  public static final List<String> VARIABLES =
      List.of("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy");

  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?i)(?:http://)?(?:([^:/]*)(?::(?!//)(.*))?@)?([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");
  private static final Pattern LOOPBACK =
      Pattern.compile("(.*\\.)?localhost|127(\\.\\d+){3}|\\[::1]");
  private static final String IPV4 =
      "((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)";

  private final Function<String, @Nullable String> environment;

  /** A proxy. {@code user} is "" if it needs no log-in. */
  public record Server(String host, int port, String user, String password) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  /** A variable names no proxy that can be used. The message does not quote it. */
  public static final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Malformed(String variable) {
      super(variable + " must look like http://host:port or http://user:password@host:port");
    }
  }

  public Proxies(Function<String, @Nullable String> environment) {
    this.environment = environment;
  }

  /** The proxy that an address is reached through. Throws {@link Malformed}. */
  public Optional<Server> of(URI target) {
    boolean secure = "https".equalsIgnoreCase(target.getScheme());
    String variable = secure ? "HTTPS_PROXY" : "HTTP_PROXY";
    String host = Objects.requireNonNullElse(target.getHost(), "").toLowerCase(Locale.ROOT);
    int port = target.getPort() >= 0 ? target.getPort() : secure ? 443 : 80;
    if (value(variable).isEmpty()
        || LOOPBACK.matcher(host).matches()
        || Arrays.stream(value("NO_PROXY").toLowerCase(Locale.ROOT).split("[,\\s]+"))
            .anyMatch(entry -> exempts(entry, host, port))) {
      return Optional.empty();
    }
    Matcher address = ADDRESS.matcher(value(variable));
    if (!address.matches()) {
      throw new Malformed(variable);
    }
    try {
      return Optional.of(
          new Server(
              address.group(3),
              Integer.parseInt(Objects.requireNonNullElse(address.group(4), "80")),
              decode(address.group(1)),
              decode(address.group(2))));
    } catch (IllegalArgumentException e) {
      throw new Malformed(variable);
    }
  }

  /** An entry is {@code *}, a range of addresses, or a host with all below it and maybe a port. */
  private static boolean exempts(String entry, String host, int port) {
    if (entry.matches(IPV4 + "/([12]?\\d|3[0-2])")) {
      String[] range = entry.split("/", 2);
      int free = 32 - Integer.parseInt(range[1]);
      return host.matches(IPV4)
          && bits(host).shiftRight(free).equals(bits(range[0]).shiftRight(free));
    }
    String name = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + port + "$", "");
    return entry.equals("*")
        || host.equals("[" + entry + "]")
        || (!name.isEmpty() && (host.equals(name) || host.endsWith("." + name)));
  }

  private static BigInteger bits(String literal) {
    try {
      return new BigInteger(1, InetAddress.getByName(literal).getAddress());
    } catch (UnknownHostException e) {
      throw new IllegalStateException("a literal address needs no look-up", e);
    }
  }

  private String value(String variable) {
    String lower = environment.apply(variable.toLowerCase(Locale.ROOT));
    return Objects.requireNonNullElse(
            lower == null || lower.isBlank() ? environment.apply(variable) : lower, "")
        .strip();
  }

  private static String decode(@Nullable String text) {
    return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
