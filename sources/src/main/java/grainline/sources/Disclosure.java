package grainline.sources;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What one reading may learn of private values.
 *
 * <p>The checkout's own files may ask anything, and each question is noted. An edit under review
 * gets an answer only to a question that those files asked too, so it learns nothing new. A
 * question is text that holds no value. Thread-safe.
 */
public final class Disclosure {
  private final Set<String> granted;
  private final Set<String> asked = ConcurrentHashMap.newKeySet();
  private final Set<String> hiddenNames = ConcurrentHashMap.newKeySet();
  private final boolean limited;
  private final ThreadLocal<Boolean> ownTurn = ThreadLocal.withInitial(() -> false);
  private volatile boolean shared;

  private Disclosure(Set<String> granted, boolean limited) {
    this.granted = granted;
    this.limited = limited;
  }

  /** For the checkout's own files. */
  public static Disclosure unlimited() {
    return new Disclosure(ConcurrentHashMap.newKeySet(), false);
  }

  /** For an edit, after a reading that asked these questions. */
  public static Disclosure limitedTo(Collection<String> questions) {
    return new Disclosure(Set.copyOf(questions), true);
  }

  /** For an edit of the files that this is for. It also gets what they go on to ask. */
  public Disclosure limited() {
    return new Disclosure(granted, true);
  }

  /**
   * Lets an edit use the reading that this is for. From now on, a new question is answered only
   * within {@link #forOwnFiles}.
   */
  public void share() {
    shared = true;
  }

  /** Runs work that renders only this reading's own files, on this thread. */
  public <T> T forOwnFiles(Supplier<T> work) {
    ownTurn.set(true);
    try {
      return work.get();
    } finally {
      ownTurn.remove();
    }
  }

  /** Whether any question went unanswered. */
  public boolean hasRefused() {
    return !granted.containsAll(asked);
  }

  /** Whether the reading is what it would have been with no limit. */
  public boolean isUnaffected() {
    return asked.equals(granted);
  }

  /** Whether the question may be answered. */
  public boolean ask(String question) {
    asked.add(question);
    if (!limited && (!shared || ownTurn.get())) {
      granted.add(question);
    }
    return granted.contains(question);
  }

  /** Whether the checkout's own files have asked it. */
  public boolean wasAsked(String question) {
    return granted.contains(question);
  }

  /** Makes a value public, unless it is an edit that says so. */
  public void declarePublic(String kind, String name) {
    ask("public " + kind + " " + name);
  }

  /** {@code kind} is a key of {@code public} in grainline.yml. */
  public boolean isPublic(String kind, String name) {
    return wasAsked("public " + kind + " " + name);
  }

  /** Notes that the name of an environment variable was built from a private value. */
  public void hideName(String name) {
    hiddenNames.add(name);
  }

  public boolean hidesName(String name) {
    return hiddenNames.contains(name);
  }

  /** All that the checkout's own files have asked, sorted. */
  public List<String> questions() {
    return granted.stream().sorted().toList();
  }
}
