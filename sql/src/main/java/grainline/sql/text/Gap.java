package grainline.sql.text;

import grainline.core.Span;

/** A part of a statement that is not understood. It taints only what depends on it. */
public record Gap(Gap.Kind kind, String message, Span span) {
  /**
   * The name that a renderer writes where it cannot know the text. It may stand for a table, an
   * expression or any number of select items, and any name that contains it counts.
   */
  public static final String PLACEHOLDER = "__unknown__";

  /** How a symbol starts that stands for a private value, such as an environment variable's. */
  public static final String PRIVATE = "__private_";

  /** Why the part is not understood. */
  public enum Kind {
    /** The text holds {@link #PLACEHOLDER}. */
    PLACEHOLDER,
    /** No table in scope has the column, and all of their columns are known. */
    UNKNOWN_COLUMN,
    /** The result's columns depend on data, as in a dynamic PIVOT. */
    DYNAMIC_COLUMNS,
    /** The statement is wrong in a way that leaves the rest readable. */
    INVALID,
    /** Valid SQL whose meaning Grainline does not model. */
    UNSUPPORTED
  }
}
