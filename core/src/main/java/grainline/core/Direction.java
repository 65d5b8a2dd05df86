package grainline.core;

/** What a change can do to the number of rows. */
public enum Direction {
  /** It can only add or repeat rows. */
  MORE,
  /** It can only lose rows. */
  FEWER,
  EITHER,
  /** The number stays, though the rows may hold other values. */
  NONE;

  /** What this and another change can do together. */
  public Direction and(Direction other) {
    return this == NONE ? other : other == NONE || other == this ? this : EITHER;
  }

  /** What undoing the change can do. */
  public Direction reversed() {
    return switch (this) {
      case MORE -> FEWER;
      case FEWER -> MORE;
      case EITHER, NONE -> this;
    };
  }
}
