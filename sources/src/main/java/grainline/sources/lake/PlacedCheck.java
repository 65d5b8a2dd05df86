package grainline.sources.lake;

import grainline.core.Location;
import grainline.warehouse.pipeline.Check;

/**
 * A declared check with the ids of the nodes that it is about.
 *
 * @param target what a relationship leads to, or ""
 */
public record PlacedCheck(String table, String target, Check check, Location location) {
  /** The name under which it is attached to its test's node. */
  public static final String ATTACHMENT = "check";
}
