package grainline.sources.dbt.render;

import grainline.io.yaml.Yaml;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import grainline.sources.dbt.project.Config;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code config}: called to set a model's configuration, and asked for it. */
record ConfigObject(Pass pass) implements Invocable, HostObject {
  @Override
  public Object call(Arguments arguments) {
    if (pass.isParsing()) {
      Map<Object, Object> layer =
          new LinkedHashMap<>(
              arguments.positional().isEmpty()
                  ? arguments.named()
                  : Values.asMap(arguments.positional().getFirst()));
      for (Object key : List.copyOf(layer.keySet())) {
        if (layer.get(key) instanceof Unknown) {
          layer.remove(key);
          layer.put(Config.UNRENDERED + Printer.text(key), pass.unknownInputs());
        }
      }
      // Printing checks the size, so that a value built to be vast is not copied.
      arguments.budget().made(Printer.repr(layer));
      pass.configs().add(Yaml.of(plain(layer), pass.evaluation().line()));
    }
    return "";
  }

  private static @Nullable Object plain(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        copy.put(Printer.text(entry.getKey()), plain(entry.getValue()));
      }
      return copy;
    }
    if (value instanceof Collection<?> items) {
      List<@Nullable Object> copy = new ArrayList<>();
      for (Object item : items) {
        copy.add(plain(item));
      }
      return copy;
    }
    if (value == None.NONE || value instanceof Undefined) {
      return null;
    }
    return Values.isNumber(value) && Double.isFinite(Values.number(value).doubleValue())
        ? value
        : Printer.text(value);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return name.equals("model") ? pass.builtIn("model") : null;
  }

  @Override
  public @Nullable Object invoke(String name, Arguments arguments) {
    Config config = pass.resource().config();
    return switch (name) {
      case "get", "require", "meta_get", "meta_require" -> {
        String key = arguments.text(0, "name");
        Object value =
            name.startsWith("meta")
                ? config.map("meta").getOrDefault(key, None.NONE)
                : key.equals("materialized") ? pass.resource().materialized() : config.get(key);
        yield pass.isParsing()
            ? arguments.get(1, "default", "")
            : value == None.NONE ? arguments.optional(1, "default") : Values.from(value);
      }
      case "set" ->
          call(arguments.with(Map.of(arguments.text(0, "name"), arguments.required(1, "value"))));
      case "persist_relation_docs", "persist_column_docs" -> false;
      default -> null;
    };
  }
}
