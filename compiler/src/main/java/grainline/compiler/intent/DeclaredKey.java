package grainline.compiler.intent;

import grainline.core.Intent;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import java.util.List;

/**
 * A key that a model, or a reader that passes its rows on, declares.
 *
 * @param columns the key's columns, as the model that is judged names them
 */
record DeclaredKey(List<String> columns, Constraint.Unique key, Location location, boolean own) {
  /** Whether a build fails, or a profile would have shown it, if the key does not hold. */
  boolean isChecked() {
    return key.strength().atLeast(Strength.OBSERVED);
  }

  /** Whether a test looks at it that only warns, or that skips some rows. The team sees it fail. */
  boolean isWatched() {
    return key.strength() == Strength.ASSUMED;
  }

  Intent intent() {
    return Intent.at(
        location,
        own ? Intent.Source.DECLARED_KEY : Intent.Source.READER_KEY,
        key.strength(),
        "one row per " + Phrases.and(key.columns()) + " is expected by the " + key.reason());
  }
}
