package grainline.warehouse.delta;

import static grainline.sql.text.Dialect.DUCKDB;

import com.fasterxml.jackson.databind.JsonNode;
import grainline.io.json.Json;
import grainline.sql.write.Quoting;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A Delta schema as DuckDB's types, and the way from physical names to logical ones. */
final class DeltaSchema {
  private static final Map<String, String> SIMPLE =
      Map.ofEntries(
          Map.entry("string", "VARCHAR"),
          Map.entry("long", "BIGINT"),
          Map.entry("integer", "INTEGER"),
          Map.entry("short", "SMALLINT"),
          Map.entry("byte", "TINYINT"),
          Map.entry("float", "FLOAT"),
          Map.entry("double", "DOUBLE"),
          Map.entry("boolean", "BOOLEAN"),
          Map.entry("binary", "BLOB"),
          Map.entry("date", "DATE"),
          Map.entry("timestamp", "TIMESTAMPTZ"),
          Map.entry("timestamp_ntz", "TIMESTAMP"));

  private final JsonNode root;
  private final boolean mapped;

  DeltaSchema(String json, boolean mapped) throws IOException {
    this.root = Json.mapper().readTree(json);
    this.mapped = mapped;
  }

  JsonNode fields() {
    return root.path("fields");
  }

  String physical(JsonNode field) {
    String name = field.path("name").asText();
    return mapped
        ? field.path("metadata").path("delta.columnMapping.physicalName").asText(name)
        : name;
  }

  /** The physical name of every field, nested ones too, by its id. */
  Map<Long, String> namesById() {
    Map<Long, String> names = new HashMap<>();
    collect(root, names);
    return names;
  }

  private void collect(JsonNode node, Map<Long, String> names) {
    JsonNode id = node.path("metadata").path("delta.columnMapping.id");
    if (id.isNumber()) {
      names.put(id.asLong(), physical(node));
    }
    node.forEach(child -> collect(child, names));
  }

  /** A field's type as the files hold it. */
  String type(JsonNode field) throws IOException {
    JsonNode collations = field.path("metadata").path("__COLLATIONS");
    for (JsonNode collation : collations) {
      if (!collation.asText().endsWith("UTF8_BINARY")) {
        throw new IOException(
            "its column "
                + field.path("name").asText()
                + " has the collation "
                + collation.asText()
                + ", by which DuckDB does not compare");
      }
    }
    return type(field.path("type"), field.path("name").asText());
  }

  private String type(JsonNode type, String column) throws IOException {
    String name = type.isTextual() ? type.asText() : type.path("type").asText();
    return switch (name) {
      case "array" -> type(type.path("elementType"), column) + "[]";
      case "map" ->
          "MAP("
              + type(type.path("keyType"), column)
              + ", "
              + type(type.path("valueType"), column)
              + ")";
      case "struct" -> {
        StringJoiner fields = new StringJoiner(", ", "STRUCT(", ")");
        for (JsonNode field : type.path("fields")) {
          fields.add(Quoting.identifier(physical(field), DUCKDB) + " " + type(field));
        }
        yield fields.toString();
      }
      default -> {
        String simple = name.matches("decimal\\(\\d+, ?\\d+\\)") ? name : SIMPLE.get(name);
        if (simple == null) {
          throw new IOException(
              "its column " + column + " has the type " + name + ", which is not read");
        }
        yield simple;
      }
    };
  }

  /** A value with the logical names on its nested fields. */
  String renamed(String value, JsonNode type, int depth) {
    if (!mapped || type.findParent("fields") == null) {
      return value;
    }
    String item = "item" + depth;
    return switch (type.path("type").asText()) {
      case "array" ->
          "list_transform("
              + value
              + ", lambda "
              + item
              + ": "
              + renamed(item, type.path("elementType"), depth + 1)
              + ")";
      case "map" ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: {key: %s, value: %s}))"
              .formatted(
                  value,
                  item,
                  renamed(item + ".key", type.path("keyType"), depth + 1),
                  renamed(item + ".value", type.path("valueType"), depth + 1));
      default -> {
        StringJoiner fields = new StringJoiner(", ");
        for (JsonNode field : type.path("fields")) {
          fields.add(
              Quoting.identifier(field.path("name").asText(), DUCKDB)
                  + " := "
                  + renamed(
                      "(" + value + ")." + Quoting.identifier(physical(field), DUCKDB),
                      field.path("type"),
                      depth));
        }
        yield "case when " + value + " is not null then struct_pack(" + fields + ") end";
      }
    };
  }
}
