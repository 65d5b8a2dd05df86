package grainline.core;

/** How bad a diagnostic is, worst first. */
public enum Severity {
  /** It will fail or give a wrong number. */
  ERROR,
  /** It probably gives a wrong number. */
  WARNING,
  /** It could not be told, or it is worth knowing. */
  NOTE
}
