package grainline.app.view;

import grainline.core.Cuts;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives the page the rest of each "a, b and 7 more" in an answer, which its rests.js unfolds. */
public final class Rests {
  /** The header with which the page asks for them. */
  public static final String HEADER = "Grainline-Rests";

  private static final Pattern MORE = Pattern.compile(" and [\\d,]+ more");

  private Rests() {}

  /** The fields with {@code rests} beside them, which has only the phrases that they hold. */
  public static Map<String, @Nullable Object> beside(
      Map<String, @Nullable Object> fields, Cuts cuts) {
    Map<String, List<String>> rests = new TreeMap<>();
    gather(fields, cuts, rests);
    Map<String, @Nullable Object> all = new LinkedHashMap<>(fields);
    if (!rests.isEmpty()) {
      all.put("rests", rests);
    }
    return all;
  }

  private static void gather(@Nullable Object value, Cuts cuts, Map<String, List<String>> rests) {
    if (value instanceof Map<?, ?> fields) {
      gather(fields.values(), cuts, rests);
    } else if (value instanceof Collection<?> items) {
      items.forEach(item -> gather(item, cuts, rests));
    } else if (value instanceof String text) {
      Matcher more = MORE.matcher(text);
      while (more.find()) {
        for (String phrase : cuts.endingAt(text, more.end())) {
          rests.put(phrase, cuts.rest(phrase));
        }
      }
    }
  }
}
