package grainline.app.launch;

/**
 * Keeps the heap near the size of what is in use. On JDK 25, the serial collector frees no old
 * object until the heap is at its maximum, which is a quarter of the machine's memory.
 */
public final class HeapTrimmer {
  /** Most commands end below this, and pay nothing. */
  private static final long FREE_BYTES = 384L << 20;

  private static final double GROWTH = 1.4;
  private static final long PAUSE_MILLIS = 200;

  private HeapTrimmer() {}

  public static void start() {
    Thread.ofPlatform().name("grainline-heap").daemon().start(HeapTrimmer::watch);
  }

  private static void watch() {
    long limit = FREE_BYTES;
    try {
      while (true) {
        Thread.sleep(PAUSE_MILLIS);
        if (used() > limit) {
          System.gc();
          limit = Math.max(FREE_BYTES, (long) (used() * GROWTH) + (64L << 20));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
