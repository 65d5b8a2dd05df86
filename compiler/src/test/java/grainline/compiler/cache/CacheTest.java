package grainline.compiler.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.sources.Cache;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  sealed interface Figure permits Dot, Group {}

  record Dot(int x, long y, double z, boolean shown, Dialect dialect, String label)
      implements Figure {}

  record Group(List<Figure> parts, Map<String, Object> notes, Set<String> tags) implements Figure {}

  private static final Dot DOT = new Dot(-1, Long.MIN_VALUE, 0.5, true, Dialect.TRINO, null);

  @TempDir Path folder;

  @Test
  void valuesComeBackEqual() {
    Group inner =
        new Group(List.of(), Map.of("é", BigInteger.TEN, "b", Optional.of("é")), Set.of("x", "y"));
    Group group = new Group(Arrays.asList(DOT, null, inner), Map.of(), Set.of());
    assertThat(Codec.decode(Codec.encode(group), Group.class)).isEqualTo(group);
  }

  @Test
  void aHashDoesNotDependOnTheOrderOfAHashedCollection() {
    // "Aa" and "BB" share a bucket, so they come out in the order in which they went in.
    assertThat(Codec.hash(new HashSet<>(List.of("Aa", "BB"))))
        .isEqualTo(Codec.hash(new HashSet<>(List.of("BB", "Aa"))))
        .isNotEqualTo(Codec.hash(new HashSet<>(List.of("Aa"))));
  }

  @Test
  void bytesThatAreCutShortAreRefused() {
    byte[] bytes = Codec.encode(DOT);
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertThatThrownBy(() -> Codec.decode(cut, Dot.class))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void theOldestEntryThatIsNotInUseGoesFirst() throws InterruptedException {
    long room = 3L * Codec.encode(DOT).length;
    Path file = folder.resolve("cache.db");
    for (String key : List.of("a", "b", "c")) {
      try (DiskCache cache = new DiskCache(file, room)) {
        cache.get("a", Dot.class);
        cache.put(key, DOT);
      }
      Thread.sleep(2);
    }
    try (DiskCache cache = new DiskCache(file, room)) {
      assertThat(Stream.of("a", "b", "c").filter(key -> cache.get(key, Dot.class).isPresent()))
          .containsExactly("a", "c");
      assertThat(cache.get("a", Group.class)).isEmpty();
    }
  }

  @Test
  void aDamagedFileActsAsAnEmptyOneAndIsReplaced() throws IOException {
    Path file = Files.writeString(folder.resolve("cache.db"), "rubbish".repeat(200));
    for (int run = 0; run < 3; run++) {
      try (DiskCache cache = new DiskCache(file, DiskCache.DEFAULT_CAPACITY)) {
        assertThat(cache.get("a", Dot.class).isPresent()).isEqualTo(run == 2);
        cache.put("a", DOT);
      }
    }
  }

  @Test
  void aLongLivedProcessDecodesAValueOnlyWhileItIsInUse() {
    WarmCache warm = new WarmCache();
    warm.over(Cache.NONE).put("first", DOT);
    Cache second = warm.over(Cache.NONE);
    assertThat(second.get("first", Dot.class)).isEmpty();
    second.put("kept", DOT);
    second.put("dropped", DOT);
    assertThat(warm.over(Cache.NONE).get("kept", Dot.class)).containsSame(DOT);
    warm.over(Cache.NONE);
    Cache fifth = warm.over(Cache.NONE);
    assertThat(fifth.get("kept", Dot.class)).isPresent();
    assertThat(fifth.get("dropped", Dot.class)).isEmpty();
  }
}
