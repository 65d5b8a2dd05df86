package grainline.jinja.value;

import org.jspecify.annotations.Nullable;

/**
 * Stands for a private value that is no text, such as a number. It prints as its name, and only
 * {@link Symbols} knows the value.
 */
public record Symbol(String name, boolean isTrue) implements HostObject {
  @Override
  public @Nullable Object attribute(String member) {
    return null;
  }

  @Override
  public String text() {
    return name;
  }
}
