package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Goes through the pages of a list. */
final class Pages {
  static final int SIZE = 100;

  private Pages() {}

  /**
   * Asks from each offset until a page is empty. A server may give fewer items than were asked for.
   */
  static List<Yaml> byOffset(IntFunction<Yaml> page) {
    List<Yaml> all = new ArrayList<>();
    Yaml last = Yaml.ABSENT;
    for (Yaml next = page.apply(0);
        !next.items().isEmpty() && !next.equals(last);
        next = page.apply(all.size())) {
      all.addAll(next.items());
      last = next;
    }
    return all;
  }

  /** Asks with each page's token, starting from "", until there is none or it repeats. */
  static List<Yaml> byToken(Function<String, Yaml> page, String items, String token) {
    List<Yaml> all = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String next = ""; seen.add(next); ) {
      Yaml reply = page.apply(next);
      all.addAll(reply.get(items).items());
      next = reply.get(token).text();
    }
    return all;
  }

  /** Only these keys of an object: a reply may hold settings that are secret. */
  static Map<String, Object> keep(Yaml object, String... keys) {
    Map<String, Object> kept = new LinkedHashMap<>();
    Stream.of(keys)
        .filter(key -> !object.get(key).isNull())
        .forEach(key -> kept.put(key, object.get(key)));
    return kept;
  }

  /** What a call gives, or nothing if what it asks for is gone. */
  static Yaml unlessGone(JsonClient client, String path) {
    try {
      return client.get(path);
    } catch (ServiceException e) {
      if (e.status() != 404) {
        throw e;
      }
      return Yaml.ABSENT;
    }
  }
}
