package grainline.workspace.generated;

import grainline.core.Strength;
import grainline.io.json.Json;

/**
 * The text for a blank.
 *
 * @param strength {@code generated}, or {@code declared} for a person's correction
 * @param by the model that wrote it, or the file of the correction
 */
public record Filled(
    String id, String name, Aspect aspect, String text, Strength strength, String by) {
  /** Such as "label (generated)". */
  public String heading() {
    return Json.label(aspect) + (strength == Strength.GENERATED ? " (generated)" : " (corrected)");
  }
}
