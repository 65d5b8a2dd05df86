package grainline.graph.store;

import java.util.Arrays;

/** The columns of some nodes. Those of one node have serial numbers in a row. */
public final class ColumnRuns {
  private static final int LENGTH_BITS = 32;

  private final long[] runs;

  /** Takes ascending values of {@link #of}. */
  ColumnRuns(long[] runs) {
    this.runs = runs;
  }

  static long of(long firstSerial, int length) {
    return firstSerial << LENGTH_BITS | length;
  }

  public int size() {
    int size = 0;
    for (long run : runs) {
      size += (int) run;
    }
    return size;
  }

  /** Those of some ascending keys that are of these columns. */
  public long[] among(long[] keys) {
    long[] found = new long[keys.length];
    int count = 0;
    int run = 0;
    for (long key : keys) {
      long serial = key < 0 ? -1 : NodeKey.serial(key);
      while (run < runs.length && serial >= (runs[run] >>> LENGTH_BITS) + (int) runs[run]) {
        run++;
      }
      if (run < runs.length && serial >= runs[run] >>> LENGTH_BITS) {
        found[count++] = key;
      }
    }
    return Arrays.copyOf(found, count);
  }
}
