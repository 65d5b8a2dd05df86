package grainline.sql.identity;

import grainline.sql.identity.Value.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Opens surrogate keys. Rows that differ in a formula's value differ in one of its inputs. */
final class Surrogates {
  private Surrogates() {}

  /**
   * The values that one is packed from. A part is not opened further if it is {@code visible}, or
   * if it is a named key of its own whose parts are not.
   */
  static List<Value> parts(Value packed, Predicate<Value> visible) {
    Set<Value> parts = new LinkedHashSet<>();
    for (Value input : packed.inputs()) {
      if (!input.isPacked() || (visible.test(input) && !isCopyOfKey(packed, input))) {
        parts.add(input);
      } else {
        List<Value> inner = parts(input, visible);
        boolean ownKey =
            input.named
                && (packed.inputs().size() > 1 || !input.isSurrogate() || !packed.named)
                && !(input.isSurrogate() && Role.isGeneric(input.name));
        parts.addAll(ownKey && !inner.stream().allMatch(visible) ? List.of(input) : inner);
      }
    }
    return List.copyOf(parts);
  }

  /** Whether the one only converts a surrogate key whose name says nothing. */
  private static boolean isCopyOfKey(Value packed, Value input) {
    return packed.inputs().size() == 1 && input.isSurrogate() && Role.isGeneric(input.name);
  }

  /**
   * Whether the parts are sure to determine the value wherever it is not NULL. An outer join
   * between two steps of the formula would make the inner step NULL whatever its inputs are.
   */
  static boolean follows(Value packed, List<Value> parts) {
    return !packed.inexact
        && packed.inputs().stream()
            .allMatch(
                input ->
                    parts.contains(input)
                        ? input.named || input.is(Kind.TRUNCATED)
                        : input.isPacked()
                            && input.paddings == packed.paddings
                            && follows(input, parts));
  }

  /** Whether some step between the parts and the value was stored by several runs. */
  static boolean isAccumulated(Value packed, List<Value> parts) {
    return !parts.contains(packed)
        && (packed.accumulated
            || packed.inputs().stream().anyMatch(input -> isAccumulated(input, parts)));
  }
}
