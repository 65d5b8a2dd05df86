package grainline.core;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Phrases#some} leaves out while an answer is made, for a reader who can unfold it. The
 * phrases themselves stay as they are, since findings are compared by their messages.
 */
public final class Cuts {
  private static final ThreadLocal<@Nullable Cuts> WATCHING = new InheritableThreadLocal<>();

  private final Map<String, List<String>> rests = new HashMap<>();
  private final NavigableSet<Integer> lengths = new TreeSet<>();

  /** A thread that the work started may outlive it. */
  private volatile boolean working;

  /** Does some work, and takes note of the cuts that it and the threads that it starts make. */
  public <T> T during(Supplier<T> work) {
    Cuts outer = WATCHING.get();
    WATCHING.set(this);
    working = true;
    try {
      return work.get();
    } finally {
      working = false;
      WATCHING.set(outer);
    }
  }

  /** Tells whoever is watching of these cuts, for when their phrases are used again. */
  public synchronized void repeat() {
    rests.forEach(Cuts::note);
  }

  /** What "a, b and 7 more" leaves out. Empty if it was not seen, or stood for several lists. */
  public synchronized List<String> rest(String phrase) {
    return rests.getOrDefault(phrase, List.of());
  }

  /** The phrases that were seen and that end at this position of a text. */
  public synchronized List<String> endingAt(String text, int end) {
    return lengths.headSet(end, true).stream()
        .map(length -> text.substring(end - length, end))
        .filter(rests::containsKey)
        .toList();
  }

  static void note(String phrase, List<String> rest) {
    Cuts cuts = WATCHING.get();
    if (cuts != null && cuts.working) {
      cuts.add(phrase, rest);
    }
  }

  private synchronized void add(String phrase, List<String> rest) {
    lengths.add(phrase.length());
    rests.merge(phrase, List.copyOf(rest), (one, other) -> one.equals(other) ? one : List.of());
  }
}
