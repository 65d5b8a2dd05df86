package grainline.agent.model;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts tokens before a call, with the cl100k_base encoding. A server's own count may differ. */
public final class Tokens {
  private static final Encoding ENCODING =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.CL100K_BASE);

  private static final int LONGEST_KEPT = 1000;
  private static final int MAX_KEPT = 20_000;

  /** A context is counted many times while it is fitted, and its lines recur between questions. */
  private static final Map<String, Integer> LINES = new ConcurrentHashMap<>();

  private Tokens() {}

  /** A token never runs on from a line's end into words, so lines can be counted apart. */
  public static int count(String text) {
    if (LINES.size() > MAX_KEPT) {
      LINES.clear();
    }
    int count = 0;
    int start = 0;
    while (start < text.length()) {
      int end = text.indexOf('\n', start) + 1;
      while (end > 0 && text.startsWith("\n", end)) {
        end++;
      }
      String line = text.substring(start, end == 0 ? text.length() : end);
      count +=
          line.length() > LONGEST_KEPT
              ? ENCODING.countTokensOrdinary(line)
              : LINES.computeIfAbsent(line, ENCODING::countTokensOrdinary);
      start += line.length();
    }
    return count;
  }
}
