package grainline.workspace.projection;

import java.util.Map;

/** A node of the property graph. Its properties are strings and integers, and include its id. */
public record Vertex(String id, String label, Map<String, Object> properties) {
  /** A property as text, or "". */
  public String text(String name) {
    return String.valueOf(properties.getOrDefault(name, ""));
  }
}
