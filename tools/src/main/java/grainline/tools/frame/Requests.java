package grainline.tools.frame;

import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.workspace.Caller;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns named values, from a command line or an agent, into a tool's request. */
public final class Requests {
  /** A parameter under its snake_case name. */
  public record Input(String name, Class<?> type, Parameter parameter) {
    public boolean isFlag() {
      return type == boolean.class || type == Boolean.class;
    }

    public boolean isNumber() {
      return type == int.class || type == Integer.class;
    }

    public boolean isList() {
      return type == List.class;
    }

    /** The values that an enum allows; empty for any other type. */
    public List<String> choices() {
      return type.isEnum() ? labels(type) : List.of();
    }
  }

  private Requests() {}

  static List<String> labels(Class<?> type) {
    return Arrays.stream(type.getEnumConstants()).map(c -> Json.label((Enum<?>) c)).toList();
  }

  /** The parameters that a person is offered, or those that an agent is. */
  public static List<Input> inputs(Class<? extends Record> type, boolean forAgent) {
    List<Input> inputs = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Parameter parameter = component.getAnnotation(Parameter.class);
      if (parameter != null && (parameter.mcp() || !forAgent)) {
        inputs.add(new Input(Json.snakeCase(component.getName()), component.getType(), parameter));
      }
    }
    return inputs;
  }

  /** Throws {@link UsageException} for a value that is unknown, missing or of the wrong type. */
  public static <Q extends Record> Q bind(Class<Q> type, Map<String, ?> values, Caller caller) {
    List<String> known = inputs(type, caller.isAgent()).stream().map(Input::name).toList();
    for (String name : values.keySet()) {
      if (!known.contains(name)) {
        throw new UsageException(
            "There is no parameter '"
                + name
                + "'. "
                + (known.isEmpty()
                    ? "This tool takes none."
                    : "Use " + String.join(", ", known) + "."));
      }
    }
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] arguments = new Object[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      String name = Json.snakeCase(components[i].getName());
      Parameter parameter = components[i].getAnnotation(Parameter.class);
      arguments[i] =
          types[i] == Caller.class
              ? caller
              : convert(new Input(name, types[i], parameter), values.get(name));
    }
    try {
      Constructor<Q> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof UsageException usage ? usage : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Object convert(Input input, @Nullable Object given) {
    String fallback = input.parameter().fallback();
    Object value = given == null && !fallback.isEmpty() ? fallback : given;
    if (value == null) {
      return absent(input);
    }
    if (input.isList()) {
      return value instanceof List<?> items
          ? items.stream().map(item -> scalar(input, item)).toList()
          : List.of(scalar(input, value));
    }
    if (value instanceof List<?> words && input.parameter().form() == Parameter.Form.WORDS) {
      return words.stream().map(word -> scalar(input, word)).collect(Collectors.joining(" "));
    }
    String text = scalar(input, value);
    if (input.isFlag()) {
      if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
        throw wrong(input, "true or false", text);
      }
      return Boolean.valueOf(text);
    }
    if (input.isNumber()) {
      if (!text.matches("\\d{1,9}(\\.0+)?")) {
        throw wrong(input, "a whole number from 0 to 999999999", text);
      }
      return Integer.valueOf(text.contains(".") ? text.substring(0, text.indexOf('.')) : text);
    }
    if (input.type().isEnum()) {
      int index = input.choices().indexOf(text.toLowerCase(Locale.ROOT).replace('-', '_'));
      if (index < 0) {
        throw wrong(input, "one of " + String.join(", ", input.choices()), text);
      }
      return input.type().getEnumConstants()[index];
    }
    return text;
  }

  private static @Nullable Object absent(Input input) {
    if (input.parameter().required()) {
      throw new UsageException("'" + input.name() + "' is missing: " + input.parameter().help());
    }
    if (input.type() == boolean.class) {
      return false;
    }
    if (input.type() == int.class) {
      return 0;
    }
    return input.isList() ? List.of() : null;
  }

  private static String scalar(Input input, @Nullable Object value) {
    if (value == null || value instanceof List || value instanceof Map) {
      throw wrong(input, "a single value", Json.write(value));
    }
    return value.toString();
  }

  private static UsageException wrong(Input input, String wanted, String given) {
    return new UsageException("'" + input.name() + "' takes " + wanted + ", not '" + given + "'.");
  }
}
