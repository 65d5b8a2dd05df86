package grainline.api;

import grainline.io.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command answered.
 *
 * @param fields what {@code --json} prints, as maps, lists, strings, numbers, booleans and nulls
 * @param text what the command prints for a person, without colour
 * @param isNegative whether the answer is no, as with findings or a refused query
 */
public record Answer(Map<String, @Nullable Object> fields, String text, boolean isNegative) {
  /** What {@code --json} prints. */
  public String json() {
    return Json.write(fields);
  }
}
