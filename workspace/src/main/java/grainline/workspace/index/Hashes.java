package grainline.workspace.index;

import grainline.compiler.cache.Codec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Hashes what each node is made from, unless the last refresh hashed the same. Thread-safe. */
final class Hashes {
  private record Hashed(List<Object> parts, String hash) {}

  private final Map<String, Hashed> known = new ConcurrentHashMap<>();

  /** Most parts are the very objects that they were before, which is quick to see. */
  String of(String id, Object... parts) {
    Hashed last = known.get(id);
    if (last != null && last.parts().equals(Arrays.asList(parts))) {
      return last.hash();
    }
    String hash = Codec.hash(parts);
    known.put(id, new Hashed(Arrays.asList(parts), hash));
    return hash;
  }

  /** Forgets all once deleted nodes have come to outnumber these. */
  void trim(int nodes) {
    if (known.size() > 2 * nodes) {
      known.clear();
    }
  }
}
