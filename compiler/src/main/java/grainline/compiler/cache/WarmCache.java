package grainline.compiler.cache;

import grainline.sources.Cache;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps decoded values between the compilations of a process that lives long, in front of a slower
 * cache. It holds only what the last two used, since a check and a refresh take turns, and lets go
 * of that when memory is short.
 */
public final class WarmCache {
  private @Nullable SoftReference<Map<String, Record>> last;
  private SoftReference<Map<String, Record>> earlier = new SoftReference<>(Map.of());

  /** The cache for one compilation. The first keeps nothing, since most processes make only one. */
  public synchronized Cache over(Cache slower) {
    if (last == null) {
      last = earlier;
      return slower;
    }
    return keeping(slower);
  }

  /** The cache for a compilation that another is sure to follow. */
  public synchronized Cache keeping(Cache slower) {
    last = Objects.requireNonNullElse(last, earlier);
    Map<String, Record> used = new ConcurrentHashMap<>();
    List<Map<String, Record>> known =
        List.of(
            used,
            Objects.requireNonNullElse(last.get(), Map.of()),
            Objects.requireNonNullElse(earlier.get(), Map.of()));
    earlier = last;
    last = new SoftReference<>(used);
    return new Cache() {
      @Override
      public <T extends Record> Optional<T> get(String key, Class<T> type) {
        Record held = null;
        for (int i = 0; held == null && i < known.size(); i++) {
          held = known.get(i).get(key);
        }
        Optional<T> found =
            type.isInstance(held) ? Optional.of(type.cast(held)) : slower.get(key, type);
        found.ifPresent(value -> used.put(key, value));
        return found;
      }

      @Override
      public void put(String key, Record value) {
        used.put(key, value);
        slower.put(key, value);
      }
    };
  }
}
