package grainline.compiler.config;

import grainline.core.Digest;
import grainline.sources.Disclosure;
import grainline.sources.Secrets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The environment as sources see it: secrets are masked, and every look-up is noted. */
public final class Environment implements Function<String, @Nullable String> {
  private static final String MASK = "*****";

  /** No variable has this in its name. */
  private static final String HASHED = "=";

  private final Function<String, @Nullable String> real;
  private final Disclosure disclosure;
  private final Set<String> lookedUp;

  public Environment(Function<String, @Nullable String> real, Disclosure disclosure) {
    this(real, disclosure, ConcurrentHashMap.newKeySet());
  }

  private Environment(
      Function<String, @Nullable String> real, Disclosure disclosure, Set<String> lookedUp) {
    this.real = real;
    this.disclosure = disclosure;
    this.lookedUp = lookedUp;
  }

  /** The same for an edit that shares this reading. Its look-ups are noted here too. */
  public Environment limited() {
    return new Environment(real, disclosure.limited(), lookedUp);
  }

  /** What the templates that see it may learn of private values. */
  public Disclosure disclosure() {
    return disclosure;
  }

  @Override
  public @Nullable String apply(String name) {
    lookedUp.add(name);
    String value = real.apply(name);
    return value != null && Secrets.isName(name) ? MASK : value;
  }

  /** The names that were looked up. One that was built from a private value is only a hash. */
  public List<String> lookedUp() {
    return lookedUp.stream()
        .map(name -> disclosure.hidesName(name) ? hashed(name) : name)
        .sorted()
        .toList();
  }

  private static String hashed(String name) {
    return HASHED + Digest.of(name);
  }

  /**
   * Text that changes with a variable that {@link #lookedUp} lists. Of a secret it tells only that
   * it is set, so a hash of it may be stored.
   */
  public static String state(Function<String, @Nullable String> real, String listed) {
    String name =
        listed.startsWith(HASHED)
            ? System.getenv().keySet().stream()
                .filter(each -> hashed(each).equals(listed))
                .findFirst()
                .orElse(listed)
            : listed;
    String value = real.apply(name);
    return value == null ? "" : Secrets.isName(name) || Secrets.isValue(value) ? MASK : "=" + value;
  }
}
