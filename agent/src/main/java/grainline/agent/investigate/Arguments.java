package grainline.agent.investigate;

import grainline.agent.model.ToolSpec;
import grainline.core.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Describes and reads the arguments of the tools that only an investigation has. */
final class Arguments {
  private Arguments() {}

  /** A required argument and its JSON Schema. */
  record Field(String name, Map<String, Object> schema) {
    Field(String name, String help) {
      this(name, new TreeMap<>(Map.of("type", "string", "description", help)));
    }

    Field with(String key, Object value) {
      Map<String, Object> more = new TreeMap<>(schema);
      more.put(key, value);
      return new Field(name, more);
    }
  }

  static ToolSpec spec(String name, String description, Field... fields) {
    Map<String, Object> properties = new LinkedHashMap<>();
    Stream.of(fields).forEach(field -> properties.put(field.name(), field.schema()));
    return new ToolSpec(
        name,
        description,
        new TreeMap<>(
            Map.of(
                "type",
                "object",
                "properties",
                properties,
                "required",
                properties.keySet(),
                "additionalProperties",
                false)));
  }

  static String text(Map<String, Object> values, String name) {
    if (values.get(name) instanceof String text && !text.isBlank()) {
      return text;
    }
    throw new UsageException("'" + name + "' is missing, or is not text.");
  }

  static List<String> texts(Map<String, Object> values, String name) {
    Object value = values.getOrDefault(name, List.of());
    return (value instanceof List<?> items ? items : List.of(value))
        .stream().map(String::valueOf).filter(text -> !text.isBlank()).toList();
  }
}
