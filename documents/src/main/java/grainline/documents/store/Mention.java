package grainline.documents.store;

import grainline.core.Location;
import grainline.core.Strength;

/**
 * A place in the library that names something in the data.
 *
 * @param node the id of a table, column or metric; for a value, of the column that holds it
 * @param text the name or value
 */
public record Mention(String uri, Location location, String node, String text, Strength strength) {}
