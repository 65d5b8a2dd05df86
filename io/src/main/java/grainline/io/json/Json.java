package grainline.io.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import grainline.core.JsonField;
import grainline.io.yaml.Yaml;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes results as JSON. A record's components become snake_case fields and an enum its name in
 * lower case. A null component is left out; an empty {@code Optional} is written as null.
 */
public final class Json {
  private record Field(String name, Method accessor) {}

  /** Makes streaming parsers and generators, which load none of the mapper's classes. */
  public static final JsonFactory FACTORY = new JsonFactory();

  private static final class Lazy {
    static final ObjectMapper MAPPER =
        new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (RecordComponent component : type.getRecordComponents()) {
            component.getAccessor().setAccessible(true);
            if (!name(component).isEmpty()) {
              fields.add(new Field(name(component), component.getAccessor()));
            }
          }
          return fields;
        }
      };

  private Json() {}

  /**
   * The one mapper, for trees and for records under their Java names. Callers must not configure
   * it.
   */
  public static ObjectMapper mapper() {
    return Lazy.MAPPER;
  }

  /** The value on one line. */
  public static String write(@Nullable Object value) {
    return text(value, false);
  }

  /** The value on many lines, for a file that people may read. */
  public static String indented(Object value) {
    return text(value, true);
  }

  private static String text(@Nullable Object value, boolean indented) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(tree(value), indented ? out.useDefaultPrettyPrinter() : out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** The record as maps, lists, strings, numbers, booleans and nulls. */
  public static Map<String, @Nullable Object> fields(Record value) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (Field field : FIELDS.get(value.getClass())) {
      try {
        Object component = field.accessor().invoke(value);
        if (component != null) {
          fields.put(field.name(), tree(component));
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("cannot read " + field.accessor(), e);
      }
    }
    return fields;
  }

  /** A component's name in JSON, or "" if it is not written. */
  public static String name(RecordComponent component) {
    JsonField field = component.getAnnotation(JsonField.class);
    return field == null ? snakeCase(component.getName()) : field.value();
  }

  /** {@code rowsLost} as {@code rows_lost}. */
  public static String snakeCase(String name) {
    StringBuilder snake = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      snake.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return snake.toString();
  }

  /** The name of an enum's constant in JSON and on the command line. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable Object tree(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case String text -> text;
      case Yaml yaml -> tree(yaml.plain());
      case Record record -> fields(record);
      case Enum<?> constant -> label(constant);
      case Double number -> Double.isFinite(number) ? number : null;
      case Float number -> Float.isFinite(number) ? number : null;
      case Number number -> number;
      case Boolean flag -> flag;
      case Optional<?> maybe -> tree(maybe.orElse(null));
      case Collection<?> items -> {
        List<@Nullable Object> list = new ArrayList<>(items.size());
        items.forEach(item -> list.add(tree(item)));
        yield list;
      }
      case Map<?, ?> entries -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        entries.forEach((key, item) -> map.put(String.valueOf(tree(key)), tree(item)));
        yield map;
      }
      default -> value.toString();
    };
  }

  private static void write(@Nullable Object tree, JsonGenerator out) throws IOException {
    switch (tree) {
      case null -> out.writeNull();
      case Boolean flag -> out.writeBoolean(flag);
      case BigDecimal number -> out.writeNumber(number.toPlainString());
      case Number number -> out.writeNumber(number.toString());
      case List<?> items -> {
        out.writeStartArray();
        for (Object item : items) {
          write(item, out);
        }
        out.writeEndArray();
      }
      case Map<?, ?> fields -> {
        out.writeStartObject();
        for (Map.Entry<?, ?> field : fields.entrySet()) {
          out.writeFieldName(String.valueOf(field.getKey()));
          write(field.getValue(), out);
        }
        out.writeEndObject();
      }
      default -> out.writeString(tree.toString());
    }
  }
}
