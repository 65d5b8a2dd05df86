package grainline.io.yaml;

import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A YAML value. Asking for what is not there gives {@link #ABSENT}, so paths can be chained.
 *
 * @param text a scalar as written, or "" for anything else
 * @param line where it starts, from 1; for a mapping's value, the line of its key
 */
public record Yaml(
    Yaml.Kind kind, String text, int line, List<Yaml> items, Map<String, Yaml> entries) {
  public static final Yaml ABSENT = scalar(Kind.NULL, "", 1);

  /** What a value is. */
  public enum Kind {
    NULL,
    STRING,
    BOOLEAN,
    INTEGER,
    FLOAT,
    /** An unquoted date, or a date and a time. */
    TIMESTAMP,
    LIST,
    MAP
  }

  /** A key that is written twice in one mapping. As in dbt, the later value wins. */
  public record Duplicate(String key, int line) {}

  /** A parsed file. */
  public record Document(Yaml root, List<Duplicate> duplicates) {}

  /** Parses one document, or throws {@link YamlException}. */
  public static Yaml parse(String text) {
    return document(text).root();
  }

  /** Parses one document and lists its duplicate keys, or throws {@link YamlException}. */
  public static Document document(String text) {
    return new YamlReader(text).read();
  }

  public static Yaml scalar(Kind kind, String text, int line) {
    return new Yaml(kind, text, line, List.of(), Map.of());
  }

  /** The tree for plain maps, lists and scalars, all on one line. */
  public static Yaml of(@Nullable Object value, int line) {
    if (value instanceof Map<?, ?> map) {
      Map<String, Yaml> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entries.put(String.valueOf(entry.getKey()), of(entry.getValue(), line));
      }
      return new Yaml(Kind.MAP, "", line, List.of(), entries);
    }
    if (value instanceof List<?> list) {
      List<Yaml> items = new ArrayList<>();
      for (Object item : list) {
        items.add(of(item, line));
      }
      return new Yaml(Kind.LIST, "", line, items, Map.of());
    }
    if (value == null) {
      return scalar(Kind.NULL, "", line);
    }
    Kind kind =
        value instanceof Boolean
            ? Kind.BOOLEAN
            : value instanceof Double
                ? Kind.FLOAT
                : value instanceof Number ? Kind.INTEGER : Kind.STRING;
    return scalar(kind, value.toString(), line);
  }

  public Yaml get(String key) {
    return entries.getOrDefault(key, ABSENT);
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Whether it is absent or null. */
  public boolean isNull() {
    return kind == Kind.NULL;
  }

  public boolean isMap() {
    return kind == Kind.MAP;
  }

  public boolean isList() {
    return kind == Kind.LIST;
  }

  public boolean isScalar() {
    return !isNull() && !isMap() && !isList();
  }

  /** This value, or the other if this one is absent or null. */
  public Yaml or(Yaml other) {
    return isNull() ? other : this;
  }

  /** A scalar's text, or the fallback for anything else. */
  public String textOr(String fallback) {
    return isScalar() ? text : fallback;
  }

  /** A boolean's value, or the fallback for anything else. */
  public boolean flagOr(boolean fallback) {
    return kind == Kind.BOOLEAN ? Scalars.isTrue(text) : fallback;
  }

  /** The texts of a list's scalars, or of a lone scalar. */
  public List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (Yaml item : isList() ? items : List.of(this)) {
      if (item.isScalar()) {
        texts.add(item.text);
      }
    }
    return texts;
  }

  /** A fresh copy as null, String, Boolean, Long, BigInteger, Double, List or Map. */
  public @Nullable Object plain() {
    return plain(Yaml::text);
  }

  /** A timestamp as a LocalDate, LocalDateTime or OffsetDateTime. */
  public Temporal timestamp() {
    return Scalars.timestamp(text);
  }

  /** The same as {@link #plain()}, but with a caller's own value for each timestamp. */
  public @Nullable Object plain(Function<Yaml, Object> timestamps) {
    return switch (kind) {
      case TIMESTAMP -> timestamps.apply(this);
      case NULL -> null;
      case STRING -> text;
      case BOOLEAN -> Scalars.isTrue(text);
      case INTEGER -> Scalars.integer(text);
      case FLOAT -> Scalars.decimal(text);
      case LIST -> {
        List<@Nullable Object> list = new ArrayList<>();
        for (Yaml item : items) {
          list.add(item.plain(timestamps));
        }
        yield list;
      }
      case MAP -> {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (Map.Entry<String, Yaml> entry : entries.entrySet()) {
          map.put(entry.getKey(), entry.getValue().plain(timestamps));
        }
        yield map;
      }
    };
  }
}
