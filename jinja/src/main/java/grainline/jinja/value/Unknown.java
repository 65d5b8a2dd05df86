package grainline.jinja.value;

/**
 * A value that the host cannot know, such as a query's result. Whatever is computed from it is
 * unknown too. It prints as a placeholder, counts as true and loops once, and each such use is
 * reported, so an unknown that is never used costs nothing.
 */
public final class Unknown {
  private final String placeholder;
  private final Runnable onUse;
  private final Runnable onPrint;

  public Unknown(String placeholder, Runnable onUse) {
    this(placeholder, onUse, onUse);
  }

  /** One that reports being made into text apart from the uses that steer a template. */
  public Unknown(String placeholder, Runnable onUse, Runnable onPrint) {
    this.placeholder = placeholder;
    this.onUse = onUse;
    this.onPrint = onPrint;
  }

  /** Reports a use, and gives the placeholder. */
  public String use() {
    onUse.run();
    return placeholder;
  }

  String print() {
    onPrint.run();
    return placeholder;
  }
}
