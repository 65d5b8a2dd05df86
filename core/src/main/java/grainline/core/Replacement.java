package grainline.core;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Other text in place of a span. An empty span makes it an insertion. */
public record Replacement(Span span, String text) {
  private static final Comparator<Replacement> IN_ORDER =
      Comparator.comparingInt((Replacement each) -> each.span.start())
          .thenComparingInt(each -> each.span.end());

  public static Replacement insert(int offset, String text) {
    return new Replacement(new Span(offset, offset), text);
  }

  /** Each of them once, in the order of the text. Insertions at one offset keep their order. */
  public static List<Replacement> ordered(Collection<Replacement> all) {
    return all.stream().distinct().sorted(IN_ORDER).toList();
  }

  /** Whether two different ones claim the same character, so that they cannot all be made. */
  public static boolean conflict(Collection<Replacement> all) {
    int end = 0;
    for (Replacement each : ordered(all)) {
      if (each.span.start() < end) {
        return true;
      }
      end = each.span.end();
    }
    return false;
  }

  /** The text with all of them made. They must not {@link #conflict}. */
  public static String apply(String text, Collection<Replacement> all) {
    StringBuilder result = new StringBuilder(text.length());
    int copied = 0;
    for (Replacement each : ordered(all)) {
      result.append(text, copied, each.span.start()).append(each.text);
      copied = each.span.end();
    }
    return result.append(text, copied, text.length()).toString();
  }
}
