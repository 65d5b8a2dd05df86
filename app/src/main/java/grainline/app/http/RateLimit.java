package grainline.app.http;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Lets each caller make so many requests in a second, and two seconds' worth at once. */
final class RateLimit {
  private static final int MAX_CALLERS = 10_000;
  private static final long SECOND = 1_000_000_000;

  private final int rate;
  private final LongSupplier nanos;

  /** For each caller, when its requests so far would be done at the steady rate. */
  private final Map<String, Long> due = new HashMap<>();

  RateLimit(int rate, LongSupplier nanos) {
    this.rate = rate;
    this.nanos = nanos;
  }

  synchronized void admit(String caller) {
    if (rate == 0) {
      return;
    }
    long now = nanos.getAsLong();
    if (due.size() > MAX_CALLERS) {
      due.values().removeIf(time -> time - now <= 0);
    }
    long ahead = Math.max(due.getOrDefault(caller, now) - now, 0) + SECOND / rate;
    if (ahead > 2 * SECOND) {
      throw new Refusal(
          429,
          "Too many requests: the limit is "
              + rate
              + " a second. Wait a second, or start the server with a higher --rate.");
    }
    due.put(caller, now + ahead);
  }
}
