package grainline.sql.syntax;

/** How a query is used as a value. ANY and ALL come with a comparison, and {@code = ANY} is IN. */
public enum SubqueryForm {
  SCALAR,
  EXISTS,
  ARRAY,
  IN,
  ANY,
  ALL
}
