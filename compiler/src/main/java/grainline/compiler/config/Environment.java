package grainline.compiler.config;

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

  private final Function<String, @Nullable String> real;
  private final Disclosure disclosure;
  private final Set<String> lookedUp = ConcurrentHashMap.newKeySet();

  public Environment(Function<String, @Nullable String> real, Disclosure disclosure) {
    this.real = real;
    this.disclosure = disclosure;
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

  public List<String> lookedUp() {
    return lookedUp.stream().sorted().toList();
  }
}
