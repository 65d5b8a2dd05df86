package grainline.sources;

import grainline.graph.store.Words;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells the private values that look like credentials. These never steer a rendering, name a
 * relation or become public.
 */
public final class Secrets {
  private static final Pattern NAME =
      Pattern.compile(
          "(?i)secret|passw|passphrase|token|credential|keyfile"
              + "|(api|access|private|auth|account|crypt\\w*|hash|hmac|sign\\w*|licen[cs]e|master|pii|write)_?key"
              + "|(^|_)(pass|pwd|pw|pat|key|salt|pepper|auth|dsn|private)(_|$)");

  /** These also count as a word of a name in camel case. */
  private static final Set<String> WORDS = Set.of("pwd", "pass", "salt", "pepper");

  private static final Pattern VALUE =
      Pattern.compile("(?i)://[^/\\s]*@|-----BEGIN|(password|pwd|token|secret)\\s*=");

  private Secrets() {}

  public static boolean isName(String name) {
    List<String> words = Words.of(name);
    return NAME.matcher(name).find() || words.stream().anyMatch(WORDS::contains);
  }

  public static boolean isValue(String value) {
    return VALUE.matcher(value).find();
  }
}
