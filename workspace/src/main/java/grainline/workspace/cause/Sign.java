package grainline.workspace.cause;

import java.time.Duration;

/** What a piece of evidence shows, and how well that explains each symptom. */
enum Sign {
  REPEATED_ROWS(0.95, 1, 0.4, 0.25, 0.3),
  MORE_ROWS(0.8, 0.85, 0.4, 0.25, 0.5),
  FEWER_ROWS(0.8, 0.35, 1, 0.6, 0.7),
  OTHER_ROWS(0.8, 0.75, 0.85, 0.4, 0.7),
  VALUES(0.75, 0.6, 0.65, 0.3, 0.85),
  /** An edit of the very column that is asked about. */
  OWN_VALUES(1, 1, 1, 0.3, 1),
  NULLS(0.7, 0.3, 0.7, 0.25, 1),
  NOT_LOADED(0.6, 0.25, 0.7, 1, 0.4),
  /** Below the least that distance and age can make of an edit that would explain the symptom. */
  UNJUDGED(0.15, 0.15, 0.15, 0.15, 0.15),
  /** Below the least that distance and age can make of any other. */
  CREATED(0.03, 0.03, 0.03, 0.03, 0.03);

  private final double any;
  private final double high;
  private final double low;
  private final double stale;
  private final double nulls;

  Sign(double any, double high, double low, double stale, double nulls) {
    this.any = any;
    this.high = high;
    this.low = low;
    this.stale = stale;
    this.nulls = nulls;
  }

  /** Each of distance and age can at most halve the weight. */
  double confidence(Symptom symptom, int hops, Duration age) {
    double weight =
        switch (symptom) {
          case DOUBLED, HIGH -> high;
          case DROPPED, LOW -> low;
          case STALE -> stale;
          case NULLS -> nulls;
          case WRONG -> any;
        };
    double days = Math.max(0, age.toSeconds()) / 86_400.0;
    return weight * (1 + Math.pow(0.9, hops)) / 2 * (1 + 1 / (1 + days / 7)) / 2;
  }

  /** Whether it would rather move a total the other way. A ratio may still follow it. */
  boolean opposes(Symptom symptom) {
    return switch (symptom) {
      case DOUBLED, HIGH -> this == FEWER_ROWS || this == NOT_LOADED;
      case DROPPED, LOW -> this == REPEATED_ROWS || this == MORE_ROWS;
      case STALE, NULLS, WRONG -> false;
    };
  }

  /** Whether an edit with this sign could lead to data with the other. */
  boolean mayCause(Sign seen) {
    return switch (this) {
      case REPEATED_ROWS -> seen == REPEATED_ROWS || seen == MORE_ROWS;
      case MORE_ROWS -> seen != FEWER_ROWS && seen != NOT_LOADED;
      case FEWER_ROWS -> seen == FEWER_ROWS || seen == NULLS || seen == NOT_LOADED;
      case OTHER_ROWS, UNJUDGED -> seen != NOT_LOADED;
      case VALUES, OWN_VALUES, NULLS -> seen == VALUES || seen == NULLS;
      case NOT_LOADED -> seen == NOT_LOADED;
      case CREATED -> false;
    };
  }
}
