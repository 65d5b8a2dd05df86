package grainline.tools.frame;

/** The help of parameters that many tools have. */
public final class Help {
  /** The help of every {@code limit} parameter. */
  public static final String LIMIT = "Most entries; 0 lists all.";

  /** The help of every parameter that names a node. */
  public static final String NAME =
      "An id, a path or a short name, such as orders or orders.total.";

  /** The help of every {@code at} parameter. */
  public static final String AT = "At this commit; for one root, name=REF.";

  /** The help of every {@code witness} parameter. */
  public static final String WITNESS = "Show findings on made-up rows.";

  private Help() {}
}
