package grainline.io.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import grainline.io.yaml.Yaml;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads JSON into the same tree as YAML, streaming past the parts that are not wanted. */
public final class JsonTree {

  /** Chooses among the keys of an object. The outermost object has depth 0. */
  @FunctionalInterface
  public interface Filter {
    boolean keeps(int depth, String key);
  }

  private JsonTree() {}

  public static Yaml parse(String text) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      parser.nextToken();
      return value(parser, (depth, key) -> true, 0);
    }
  }

  /** Values that follow one another with nothing but white space between them. */
  public static List<Yaml> parseAll(String text) throws IOException {
    List<Yaml> values = new ArrayList<>();
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      while (parser.nextToken() != null || values.isEmpty()) {
        values.add(value(parser, (depth, key) -> true, 0));
      }
    }
    return values;
  }

  public static Yaml read(InputStream in, Filter filter) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(in)) {
      parser.nextToken();
      return value(parser, filter, 0);
    }
  }

  /** The value of one key of the outermost object, reading no further than that. */
  public static Yaml readKey(InputStream in, String wanted) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(in)) {
      boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
      for (String key = isObject ? parser.nextFieldName() : null;
          key != null;
          key = parser.nextFieldName()) {
        parser.nextToken();
        if (key.equals(wanted)) {
          return value(parser, (depth, inner) -> true, 1);
        }
        parser.skipChildren();
      }
      return Yaml.ABSENT;
    }
  }

  /** The line at which reading failed, from 1. */
  public static int line(IOException failure) {
    return failure instanceof com.fasterxml.jackson.core.JsonProcessingException json
            && json.getLocation() != null
        ? Math.max(1, json.getLocation().getLineNr())
        : 1;
  }

  private static Yaml value(JsonParser parser, Filter filter, int depth) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == null) {
      throw new EOFException();
    }
    int line = parser.currentTokenLocation().getLineNr();
    if (token == JsonToken.START_OBJECT) {
      Map<String, Yaml> entries = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (filter.keeps(depth, key)) {
          entries.put(key, value(parser, filter, depth + 1));
        } else {
          parser.skipChildren();
        }
      }
      return new Yaml(Yaml.Kind.MAP, "", line, List.of(), entries.isEmpty() ? Map.of() : entries);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Yaml> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(parser, filter, depth + 1));
      }
      return new Yaml(Yaml.Kind.LIST, "", line, List.copyOf(items), Map.of());
    }
    if (token == JsonToken.VALUE_NULL) {
      return Yaml.ABSENT;
    }
    Yaml.Kind kind =
        token.isBoolean()
            ? Yaml.Kind.BOOLEAN
            : token == JsonToken.VALUE_NUMBER_INT
                ? Yaml.Kind.INTEGER
                : token.isNumeric() ? Yaml.Kind.FLOAT : Yaml.Kind.STRING;
    return Yaml.scalar(kind, parser.getText(), line);
  }
}
