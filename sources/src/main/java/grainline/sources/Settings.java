package grainline.sources;

import grainline.sql.text.Dialect;
import java.time.Instant;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a revision is rendered for.
 *
 * @param target the dbt target, or null for production
 * @param vars the dbt vars of {@code --vars} and grainline.yml as YAML or JSON text, or ""
 * @param dialect the dialect to use where the files do not say, or null to guess
 * @param environment looks up an environment variable, and gives null if it is not set
 * @param now the frozen clock that templates see
 * @param ownVars those of the vars that a tracked grainline.yml gives, which are not private
 */
public record Settings(
    @Nullable String target,
    String vars,
    @Nullable Dialect dialect,
    Function<String, @Nullable String> environment,
    Instant now,
    Set<String> ownVars,
    Disclosure disclosure) {
  /** The settings of a checkout with no grainline.yml. */
  public Settings(
      @Nullable String target,
      String vars,
      @Nullable Dialect dialect,
      Function<String, @Nullable String> environment,
      Instant now) {
    this(target, vars, dialect, environment, now, Set.of(), Disclosure.unlimited());
  }
}
