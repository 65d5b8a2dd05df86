package grainline.sql.diff;

import grainline.sql.plan.BoundQuery;
import grainline.sql.simplify.Rule;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The hashes of a query's result. A column's hash means something only beside an equal hash of the
 * rows. Columns of unknown names are under {@code *}.
 */
public record Fingerprint(String rows, Map<String, String> columns) {
  /** Changes with the form of the hashes. A new rule alters only those of the queries it fits. */
  public static final int VERSION = 3;

  /** How much is taken from keys. Two revisions may know different keys, so each level is tried. */
  public enum Reliance {
    /** Also drops an inner join that a foreign key makes find exactly one row. */
    KEYS_AND_REFERENCES,
    /** Drops a left join on a key, needless grouping keys and a needless DISTINCT. */
    KEYS,
    NONE
  }

  /** How much is taken from types, which two revisions may also know differently. */
  public enum Typing {
    /**
     * Takes whatever is not known to be ordinary: no list, NaN, JSON or function that returns a
     * set. Such hashes stay as they are when a type comes to be documented, so they name what is
     * stored. They prove nothing.
     */
    SUPPOSED,
    /** Makes a rewrite that depends on types only where they allow it. */
    KNOWN,
    NONE
  }

  /** The hashes if each left join found one row at most, which nothing may prove. */
  public static Fingerprint supposingLookUps(BoundQuery query, Inputs inputs) {
    Normalizer normalizer =
        new Normalizer(query, inputs, Reliance.KEYS, Typing.SUPPOSED, rule -> {});
    normalizer.supposesLookUps = true;
    return normalizer.fingerprint();
  }

  public static Fingerprint of(BoundQuery query, Inputs inputs, Reliance reliance) {
    return of(query, inputs, reliance, Typing.SUPPOSED);
  }

  public static Fingerprint of(BoundQuery query, Inputs inputs, Reliance reliance, Typing typing) {
    return of(query, inputs, reliance, typing, rule -> {});
  }

  /** The same, and tells the listener of each rule that fires. */
  public static Fingerprint of(
      BoundQuery query, Inputs inputs, Reliance reliance, Typing typing, Consumer<Rule> listener) {
    return new Normalizer(query, inputs, reliance, typing, listener).fingerprint();
  }
}
