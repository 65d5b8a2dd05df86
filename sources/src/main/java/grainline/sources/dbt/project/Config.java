package grainline.sources.dbt.project;

import grainline.io.yaml.Yaml;
import grainline.io.yaml.YamlException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A resource's configuration, merged from its layers as dbt merges them. */
public final class Config {
  public static final String PRE_HOOK = "pre_hook";
  public static final String POST_HOOK = "post_hook";

  /** Stands before the key of a setting whose value could not be rendered. */
  public static final String UNRENDERED = "unrendered ";

  private static final Set<String> APPENDED = Set.of("tags", "packages");
  private static final Set<String> UPDATED =
      Set.of("meta", "quoting", "column_types", "contract", "docs", "grants");
  private static final Map<String, String> ALIASES =
      Map.of(
          "project",
          "database",
          "dataset",
          "schema",
          "catalog",
          "database",
          "target_project",
          "target_database",
          "target_dataset",
          "target_schema");

  private final Map<Object, Object> values = new LinkedHashMap<>();

  /** Lays a later layer over the earlier ones. Hooks add up, and are kept as they are written. */
  public void apply(Map<?, ?> layer) {
    for (Map.Entry<?, ?> entry : layer.entrySet()) {
      String written = Printer.text(entry.getKey());
      String key = ALIASES.getOrDefault(written, written);
      Object value = entry.getValue();
      if (APPENDED.contains(key)) {
        Set<Object> all = new LinkedHashSet<>(texts(key));
        all.addAll(textsOf(value));
        values.put(key, new ArrayList<>(all));
      } else if (UPDATED.contains(key) && value instanceof Map<?, ?> more) {
        Map<Object, Object> all = new LinkedHashMap<>(map(key));
        all.putAll(more);
        values.put(key, all);
      } else if (!isHook(key)) {
        values.put(key, value);
      } else {
        String phase = key.startsWith("pre") ? PRE_HOOK : POST_HOOK;
        List<Object> all = new ArrayList<>(texts(phase));
        all.addAll(hooks(value));
        values.put(phase, all);
      }
    }
  }

  /** The SQL of a setting's hooks. Each may be a text, a mapping, or a mapping written as JSON. */
  public static List<String> hooks(@Nullable Object setting) {
    return switch (setting) {
      case Collection<?> several -> several.stream().flatMap(hook -> hooks(hook).stream()).toList();
      case Map<?, ?> entry -> hooks(entry.get("sql"));
      case String text when text.strip().startsWith("{\"") -> fromJson(text);
      case None none -> List.of();
      case null -> List.of();
      default -> List.of(Printer.text(setting));
    };
  }

  private static List<String> fromJson(String hook) {
    try {
      return List.of(Yaml.parse(hook).get("sql").textOr(hook));
    } catch (YamlException notJson) {
      return List.of(hook);
    }
  }

  public static boolean isHook(String key) {
    return key.endsWith("hook")
        && (key.startsWith("pre") || key.startsWith("post"))
        && key.length() <= 9;
  }

  public Object get(String key) {
    return values.getOrDefault(key, None.NONE);
  }

  public String text(String key, String fallback) {
    return get(key) == None.NONE ? fallback : Printer.text(get(key));
  }

  public boolean flag(String key, boolean fallback) {
    return flagOf(get(key), fallback);
  }

  public static boolean flagOf(@Nullable Object value, boolean fallback) {
    if (value == null || value == None.NONE) {
      return fallback;
    }
    return value instanceof String text
        ? !text.strip().equalsIgnoreCase("false")
        : Values.isTrue(value);
  }

  /** A list's texts, or a lone text. */
  public List<String> texts(String key) {
    return textsOf(get(key));
  }

  private static List<String> textsOf(Object value) {
    List<String> texts = new ArrayList<>();
    for (Object item :
        value instanceof Collection<?> items
            ? items
            : value == None.NONE ? List.of() : List.of(value)) {
      texts.add(Printer.text(item));
    }
    return texts;
  }

  public Map<Object, Object> map(String key) {
    return get(key) instanceof Map<?, ?> ? Values.asMap(get(key)) : Map.of();
  }

  /** What {@code meta} holds under the key {@code grainline}. */
  public Config ownMeta() {
    Config own = new Config();
    if (map("meta").get("grainline") instanceof Map<?, ?> given) {
      own.apply(given);
    }
    return own;
  }

  /** A copy of all values. */
  public Map<Object, Object> values() {
    return Values.asMap(Values.from(values));
  }

  @Override
  public String toString() {
    return Printer.repr(values);
  }
}
