package grainline.sources.semantic;

import grainline.core.Location;

/**
 * A SQL expression, and where it is written.
 *
 * @param overFields whether its names are those of the semantic layer, as {@code orders.total},
 *     {@code customer__region} or {@code {{ Dimension('customer__region') }}}. If not, they are the
 *     columns of one table.
 */
public record Formula(String text, boolean overFields, Location location) {
  public static Formula ofColumns(String text, Location location) {
    return new Formula(text.strip(), false, location);
  }

  public static Formula ofFields(String text, Location location) {
    return new Formula(text.strip(), true, location);
  }
}
