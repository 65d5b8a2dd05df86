package grainline.core;

import java.util.Locale;

/** How well a fact is backed, strongest first. */
public enum Strength {
  PROVED,
  ENFORCED,
  TESTED,
  OBSERVED,
  DECLARED,
  ASSUMED,
  GENERATED;

  public Strength weakest(Strength other) {
    return compareTo(other) >= 0 ? this : other;
  }

  public boolean atLeast(Strength other) {
    return compareTo(other) <= 0;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
