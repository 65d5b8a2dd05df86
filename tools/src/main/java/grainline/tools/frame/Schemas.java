package grainline.tools.frame;

import grainline.core.Code;
import grainline.io.json.Json;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON Schemas of what {@link Requests} accepts and {@link Json} writes. */
public final class Schemas {
  private final Set<Class<?>> open = new HashSet<>();

  private Schemas() {}

  /** The schema of the parameters that an agent is offered. */
  public static Map<String, Object> ofRequest(Class<? extends Record> type) {
    return ofRequest(type, Map.of());
  }

  /** The same with an entry point's own flags, each with its help. */
  public static Map<String, Object> ofRequest(
      Class<? extends Record> type, Map<String, String> flags) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (Requests.Input input : Requests.inputs(type, true)) {
      Map<String, Object> schema = input.isList() ? array(typed("string")) : scalar(input.type());
      schema.put("description", input.parameter().help());
      String fallback = input.parameter().fallback();
      if (!fallback.isEmpty() && !input.isList()) {
        schema.put("default", fallback(input, fallback));
      }
      if (input.parameter().required()) {
        required.add(input.name());
      }
      properties.put(input.name(), schema);
    }
    flags.forEach(
        (name, help) -> properties.put(name, Map.of("type", "boolean", "description", help)));
    Map<String, Object> schema = object(properties, required);
    schema.put("additionalProperties", false);
    return schema;
  }

  public static Map<String, Object> ofResult(Class<? extends Record> type) {
    return new Schemas().record(type);
  }

  private static Object fallback(Requests.Input input, String text) {
    if (input.isNumber()) {
      return Integer.valueOf(text);
    }
    if (input.isFlag()) {
      return Boolean.valueOf(text);
    }
    return input.type().isEnum() ? text.toLowerCase(Locale.ROOT) : text;
  }

  private Map<String, Object> record(Class<?> type) {
    // Several clients reject $ref, so a record inside itself is only said to be an object.
    if (!open.add(type)) {
      return typed("object");
    }
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      String name = Json.name(component);
      if (name.isEmpty()) {
        continue;
      }
      properties.put(name, of(component.getAnnotatedType()));
      if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        required.add(name);
      }
    }
    open.remove(type);
    return object(properties, required);
  }

  private Map<String, Object> of(AnnotatedType type) {
    if (type instanceof AnnotatedParameterizedType generic
        && type.getType() instanceof ParameterizedType parameterized
        && parameterized.getRawType() instanceof Class<?> raw) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      AnnotatedType last = arguments[arguments.length - 1];
      if (raw == Optional.class) {
        return orNull(of(last));
      }
      Map<String, Object> item =
          last.isAnnotationPresent(Nullable.class) ? orNull(of(last)) : of(last);
      if (Collection.class.isAssignableFrom(raw)) {
        return array(item);
      }
      Map<String, Object> schema = typed("object");
      if (Map.class.isAssignableFrom(raw)) {
        schema.put("additionalProperties", item);
      }
      return schema;
    }
    if (type.getType() instanceof Class<?> plain && plain != Object.class && !plain.isInterface()) {
      return plain.isRecord() ? record(plain) : scalar(plain);
    }
    return new LinkedHashMap<>();
  }

  private static Map<String, Object> scalar(Class<?> type) {
    if (type == boolean.class || type == Boolean.class) {
      return typed("boolean");
    }
    if (type == int.class || type == long.class || type == Integer.class || type == Long.class) {
      return typed("integer");
    }
    if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
      return typed("number");
    }
    Map<String, Object> schema = typed("string");
    // The list of codes is long, and grows with each release.
    if (type.isEnum() && type != Code.class) {
      schema.put("enum", Requests.labels(type));
    }
    return schema;
  }

  private static Map<String, Object> orNull(Map<String, Object> schema) {
    return schema.isEmpty() ? schema : Map.of("anyOf", List.of(schema, typed("null")));
  }

  private static Map<String, Object> array(Map<String, Object> item) {
    Map<String, Object> schema = typed("array");
    schema.put("items", item);
    return schema;
  }

  private static Map<String, Object> object(Map<String, Object> properties, List<String> required) {
    Map<String, Object> schema = typed("object");
    schema.put("properties", properties);
    if (!required.isEmpty()) {
      schema.put("required", required);
    }
    return schema;
  }

  private static Map<String, Object> typed(String type) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", type);
    return schema;
  }
}
