package grainline.sources.datahub;

import grainline.core.Location;
import java.util.List;
import java.util.function.Function;

/** All the aspects of one URN, and where the first is written. */
record Entity(Location at, List<Metadata.Aspect> aspects) {
  /** The last value that any aspect gives, or "". */
  String text(Function<Metadata.Aspect, String> part) {
    return aspects.reversed().stream()
        .map(part)
        .filter(text -> !text.isBlank())
        .findFirst()
        .orElse("");
  }

  <T> List<T> all(Function<Metadata.Aspect, List<T>> part) {
    return aspects.stream().flatMap(aspect -> part.apply(aspect).stream()).distinct().toList();
  }

  boolean isRemoved() {
    return aspects.stream().anyMatch(Metadata.Aspect::removed);
  }
}
