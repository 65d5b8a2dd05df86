package grainline.app.http;

import grainline.core.Phrases;
import grainline.io.json.Json;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides whether a request is heard, and whose it is. */
final class Gate {
  private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  private static final Pattern ADDRESS =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

  private final Settings settings;
  private final RateLimit rate;

  Gate(Settings settings) {
    this.settings = settings;
    rate = new RateLimit(settings.rate(), System::nanoTime);
  }

  /** Refuses what a page of another site has made a browser send, under its own name or ours. */
  void checkSite(Exchange exchange) {
    String host = exchange.header("Host").toLowerCase(Locale.ROOT);
    String name = withoutPort(host);
    // A name can be pointed at this machine by whoever owns it, and a bare address cannot.
    if (!LOOPBACK.matcher(name).matches()
        && !isListed(name)
        && !(ADDRESS.matcher(name).matches() && !settings.address().isLoopbackAddress())) {
      throw new Refusal(
          403,
          "This server is not called '"
              + Phrases.brief(name, 80)
              + "'. If it should be, start it with --allow-host.");
    }
    String origin = exchange.header("Origin").toLowerCase(Locale.ROOT);
    String site = origin.replaceFirst("^https?://", "");
    boolean foreign = !origin.isEmpty() && !site.equals(host) && !isListed(withoutPort(site));
    boolean embedded =
        exchange.header("Sec-Fetch-Site").matches("cross-site|same-site")
            && !(exchange.path().equals("/")
                && exchange.header("Sec-Fetch-Dest").equals("document"));
    if (foreign || embedded) {
      throw new Refusal(403, "Pages of other sites may not call this server.");
    }
  }

  private boolean isListed(String name) {
    return settings.hosts().stream().anyMatch(host -> withoutPort(host).equalsIgnoreCase(name));
  }

  private static String withoutPort(String host) {
    return host.replaceFirst(":\\d+$", "");
  }

  /** What the caller may do: nothing without a good token, and all where there are no tokens. */
  Set<Scope> admit(Exchange exchange) {
    String[] credentials = exchange.header("Authorization").strip().split(" +", 2);
    Optional<Tokens.Holder> holder =
        credentials.length == 2 && credentials[0].equalsIgnoreCase("Bearer")
            ? settings.tokens().holder(credentials[1])
            : Optional.empty();
    rate.admit(holder.map(Tokens.Holder::name).orElse("") + exchange.peer());
    return settings.tokens().isEmpty()
        ? EnumSet.allOf(Scope.class)
        : holder.map(Tokens.Holder::scopes).orElse(Set.of());
  }

  static void require(Set<Scope> scopes, Scope needed) {
    if (scopes.isEmpty()) {
      throw new Refusal(
          401,
          "This needs a token that the server knows. Send it as 'Authorization: Bearer TOKEN'.");
    }
    if (!scopes.contains(needed)) {
      throw new Refusal(
          403,
          "This needs a token with the scope '" + Json.label(needed) + "', which yours lacks.");
    }
  }
}
