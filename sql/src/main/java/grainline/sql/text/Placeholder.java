package grainline.sql.text;

/** The names that a renderer writes into SQL in place of text that it cannot or may not show. */
public final class Placeholder {
  /**
   * Stands where the text is not known. It may stand for a table, an expression or any number of
   * select items, and any name that contains it counts.
   */
  public static final String UNKNOWN = "__unknown__";

  /** How the name starts of unknown text that lies inside a string, and so is only a value. */
  public static final String CONSTANT = UNKNOWN + "text_";

  /** How a symbol starts that stands for a private value, such as an environment variable's. */
  public static final String PRIVATE = "__private_";

  private Placeholder() {}
}
