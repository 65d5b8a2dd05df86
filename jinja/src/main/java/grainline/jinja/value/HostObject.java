package grainline.jinja.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object that a template can use. It shows only what these methods give; nothing is reflected.
 */
public interface HostObject {
  /** The attribute, or null if there is none. */
  @Nullable Object attribute(String name);

  /** Calls a method, or gives null if there is none. */
  default @Nullable Object invoke(String name, Arguments arguments) {
    return null;
  }

  /** The value of {@code object[key]}, or null if there is none. */
  default @Nullable Object item(Object key) {
    return key instanceof String name ? attribute(name) : null;
  }

  /** What a loop over it gives, or null if there can be none. */
  default @Nullable List<Object> items() {
    return null;
  }

  /** The result of an operator with this on the left, or null if it does not apply. */
  default @Nullable Object operate(String operator, Object right) {
    return null;
  }

  /** Whether it passes as a condition. */
  default boolean isTrue() {
    List<Object> items = items();
    return items == null || !items.isEmpty();
  }

  /** Whether it passes the test {@code is mapping}. */
  default boolean isMapping() {
    return false;
  }

  /** How it prints. */
  default String text() {
    return "<object>";
  }

  /** How it prints inside a collection. */
  default String repr() {
    return text();
  }
}
