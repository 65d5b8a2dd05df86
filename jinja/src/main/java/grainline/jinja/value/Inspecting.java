package grainline.jinja.value;

import org.jspecify.annotations.Nullable;

/**
 * A function or object that computes from its arguments alone and keeps none of them, so that it
 * may be shown private values. Whatever it gives is hidden again.
 */
public interface Inspecting {
  /** Text that tells it from all that act otherwise, or null if symbols do for its arguments. */
  @Nullable String signature();
}
