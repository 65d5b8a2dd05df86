package grainline.diff;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first asked for. */
final class Lazy<T> {
  private final Supplier<T> source;
  private @Nullable T value;

  Lazy(Supplier<T> source) {
    this.source = source;
  }

  T get() {
    if (value == null) {
      value = source.get();
    }
    return value;
  }

  /** A list whose size is known before its items are. */
  static <T> List<T> list(int size, Supplier<List<T>> source) {
    Lazy<List<T>> items = new Lazy<>(source);
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return items.get().get(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
