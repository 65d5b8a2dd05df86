package grainline.app.http;

import grainline.core.UsageException;
import java.net.InetAddress;
import java.util.List;

/**
 * How a server is reached.
 *
 * @param port 0 for any that is free
 * @param hosts the names, beyond loopback's, that clients call it by
 * @param rate the requests that one caller may make in a second, or 0 for any number
 */
public record Settings(InetAddress address, int port, List<String> hosts, Tokens tokens, int rate) {
  /** Throws {@link UsageException} for a server that others could reach without a token. */
  public Settings {
    if (tokens.isEmpty() && (!address.isLoopbackAddress() || !hosts.isEmpty())) {
      throw new UsageException(
          "A server that other machines reach needs tokens. Set "
              + Tokens.VARIABLE
              + ", as in read:TOKEN,read+query+write:OTHER.");
    }
  }
}
