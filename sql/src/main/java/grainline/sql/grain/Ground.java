package grainline.sql.grain;

/** How much shows that a join's other side really has several rows for one, strongest first. */
public enum Ground {
  /** An enforced foreign key, an array, a calendar, or a grain that has a date in it. */
  STRUCTURE,
  /** A key that a test or a constraint states. */
  STATED_KEY,
  /** A key that the SQL made, or that is matched beside other columns. A narrower one may hold. */
  MADE_KEY,
  /** A made key whose other columns look like attributes of those that are matched. */
  INCIDENTAL
}
