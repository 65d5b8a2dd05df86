package grainline.sql.diff;

import grainline.sql.plan.Scalar;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a block reads as a whole: a table, or a part of the query that does not commute with
 * joins and filters. A correlated part is a function of its parameters.
 */
abstract class Source {
  /** The hashes of a source's rows, and of each column by what it is within the source. */
  record Hashes(String rows, Function<Scalar, String> column) {}

  private final List<Scalar> parameters;
  private final Map<List<String>, Hashes> hashes = new HashMap<>(2);
  private final IdentityHashMap<Scalar, Source> filtered = new IdentityHashMap<>(1);

  Source(List<Scalar> parameters) {
    this.parameters = parameters;
  }

  /** Rows that a hash names, whose columns are numbered. */
  static Source named(String hash, IntFunction<String> column) {
    return new Source(List.of()) {
      @Override
      Hashes hash(Map<Scalar, String> outer) {
        return new Hashes(hash, inner -> column.apply(Symbols.position(inner)));
      }
    };
  }

  /** The columns of enclosing blocks that it reads. */
  final List<Scalar> parameters() {
    return parameters;
  }

  /** Its hashes, given those of its arguments. */
  final Hashes hashes(List<String> arguments) {
    Hashes known = hashes.get(arguments);
    if (known == null) {
      IdentityHashMap<Scalar, String> outer = new IdentityHashMap<>();
      for (int i = 0; i < arguments.size(); i++) {
        outer.put(parameters.get(i), Hasher.digest("outer", arguments.get(i)));
      }
      known = hash(outer);
      hashes.put(arguments, known);
    }
    return known;
  }

  abstract Hashes hash(Map<Scalar, String> outer);

  /**
   * The source with only the rows that pass a condition on its columns, or null if the condition
   * must stay outside.
   */
  @Nullable Source filter(Scalar condition) {
    return null;
  }

  /** The same, made once for each condition. */
  final @Nullable Source filtered(Scalar condition) {
    return filtered.computeIfAbsent(condition, this::filter);
  }
}
