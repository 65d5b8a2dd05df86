package grainline.sql.type;

import static grainline.sql.type.DataType.UNSIZED;

import grainline.sql.text.Dialect;
import grainline.sql.type.DataType.Zone;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a type as a cast, a catalog or a YAML file spells it. What it cannot read is "other". */
record TypeReader(Dialect dialect) {
  private static final int MAX_DEPTH = 32;
  private static final Pattern FIELD =
      Pattern.compile("(?s)(\"[^\"]+\"|`[^`]+`|[^\\s:<(\"`]+)(?:\\s*:\\s*|\\s+)(.+)");

  DataType read(String written, int depth) {
    String name = written.strip();
    if (depth > MAX_DEPTH) {
      return new DataType.Other(name);
    }
    int bracket = name.lastIndexOf('[');
    if (bracket > 0 && name.endsWith("]")) {
      int length =
          dialect == Dialect.DUCKDB
              ? size(name.substring(bracket + 1, name.length() - 1))
              : UNSIZED;
      return new DataType.Array(name, read(name.substring(0, bracket), depth + 1), length);
    }
    int open = 0;
    while (open < name.length() && name.charAt(open) != '(' && name.charAt(open) != '<') {
      open++;
    }
    int close = Math.max(name.lastIndexOf(')'), name.lastIndexOf('>'));
    if (close < open) {
      return named(name, name.toLowerCase(Locale.ROOT), List.of(), depth);
    }
    String words = name.substring(0, open).strip() + name.substring(close + 1);
    return named(
        name, words.toLowerCase(Locale.ROOT), split(name.substring(open + 1, close)), depth);
  }

  private DataType named(String name, String words, List<String> parameters, int depth) {
    int space = words.indexOf(' ');
    String first = space < 0 ? words : words.substring(0, space);
    int size = parameters.isEmpty() ? UNSIZED : size(parameters.getFirst());
    return switch (first) {
      case "", "unknown_type" -> DataTypes.UNKNOWN;
      case "boolean", "bool" -> new DataType.Bool(name);
      case "tinyint", "byteint", "int1" -> integer(name, 8);
      case "smallint", "int2", "short", "int16", "smallserial" -> integer(name, 16);
      case "int", "integer", "int4", "int32", "serial" -> integer(name, 32);
      case "bigint", "int8", "int64", "long", "bigserial" -> integer(name, 64);
      case "hugeint", "int128" -> integer(name, 128);
      case "int256" -> integer(name, 256);
      case "utinyint" -> new DataType.Int(name, 8, false);
      case "usmallint" -> new DataType.Int(name, 16, false);
      case "uinteger" -> new DataType.Int(name, 32, false);
      case "ubigint" -> new DataType.Int(name, 64, false);
      case "uhugeint" -> new DataType.Int(name, 128, false);
      case "uint256" -> new DataType.Int(name, 256, false);
      case "number", "numeric", "decimal", "dec", "bignumeric", "bigdecimal" ->
          decimal(name, first, size, parameters);
      case "float", "float4", "float8", "float64", "double", "real" ->
          new DataType.Floating(name, floatBits(first, parameters));
      case "text",
          "string",
          "varchar",
          "nvarchar",
          "varchar2",
          "nvarchar2",
          "char",
          "character",
          "nchar",
          "bpchar" ->
          text(name, first, words, size);
      case "date" -> new DataType.Date(name);
      case "time", "timetz" -> new DataType.Time(name);
      case "timestamp",
          "datetime",
          "timestamptz",
          "timestamp_tz",
          "timestamp_ntz",
          "timestampntz",
          "timestamp_ltz",
          "timestampltz" ->
          new DataType.Timestamp(name, zone(first, words), size);
      case "interval" -> new DataType.Interval(name);
      case "json", "jsonb", "variant", "super", "object" -> new DataType.Json(name);
      case "array" ->
          new DataType.Array(
              name,
              parameters.size() == 1 ? read(parameters.getFirst(), depth + 1) : DataTypes.UNKNOWN,
              UNSIZED);
      case "map" ->
          parameters.size() == 2
              ? new DataType.Map(
                  name,
                  read(parameters.getFirst(), depth + 1),
                  read(parameters.getLast(), depth + 1))
              : new DataType.Map(name, DataTypes.UNKNOWN, DataTypes.UNKNOWN);
      case "struct", "row", "record" -> new DataType.Struct(name, fields(parameters, depth));
      default -> new DataType.Other(name);
    };
  }

  private DataType integer(String name, int bits) {
    return switch (dialect) {
      case SNOWFLAKE -> new DataType.Decimal(name, 38, 0);
      case BIGQUERY -> new DataType.Int(name, 64, true);
      default -> new DataType.Int(name, bits, true);
    };
  }

  /** A bare NUMBER is left unsized, because catalogs and docs write it so whatever its scale is. */
  private DataType decimal(String name, String word, int precision, List<String> parameters) {
    if (parameters.isEmpty() && dialect == Dialect.BIGQUERY) {
      return word.startsWith("big")
          ? new DataType.Decimal(name, 76, 38)
          : new DataType.Decimal(name, 38, 9);
    }
    int scale =
        parameters.size() > 1 ? size(parameters.get(1)) : precision == UNSIZED ? UNSIZED : 0;
    return new DataType.Decimal(name, scale == UNSIZED ? UNSIZED : precision, scale);
  }

  private int floatBits(String word, List<String> parameters) {
    if (dialect == Dialect.SNOWFLAKE || dialect == Dialect.BIGQUERY) {
      return 64;
    }
    if (!word.equals("float")) {
      return word.equals("real") || word.equals("float4") ? 32 : 64;
    }
    return !parameters.isEmpty()
        ? UNSIZED
        : switch (dialect) {
          case POSTGRES, REDSHIFT -> 64;
          case ANSI -> UNSIZED;
          default -> 32;
        };
  }

  private DataType text(String name, String word, String words, int size) {
    boolean fixed =
        (word.endsWith("char") && !word.endsWith("varchar")) || word.equals("character");
    boolean single = fixed && !words.contains("varying");
    return switch (dialect) {
      // DuckDB ignores a length, and Snowflake does not pad.
      case DUCKDB -> new DataType.Text(name, UNSIZED, false);
      case SNOWFLAKE -> new DataType.Text(name, single && size == UNSIZED ? 1 : size, false);
      case REDSHIFT ->
          new DataType.Text(
              name, word.equals("text") || word.equals("bpchar") ? 256 : size, single);
      default ->
          new DataType.Text(
              name, single && size == UNSIZED && !word.equals("bpchar") ? 1 : size, single);
    };
  }

  private Zone zone(String word, String words) {
    if (word.endsWith("ltz") || words.contains("with local")) {
      return Zone.INSTANT;
    }
    if (word.endsWith("ntz") || word.equals("datetime") || words.contains("without")) {
      return Zone.NONE;
    }
    boolean zoned = word.endsWith("tz") || words.contains("with ");
    return switch (dialect) {
      case BIGQUERY, SPARK, DATABRICKS -> Zone.INSTANT;
      case POSTGRES, REDSHIFT, DUCKDB -> zoned ? Zone.INSTANT : Zone.NONE;
      case SNOWFLAKE, TRINO, ATHENA, ANSI -> zoned ? Zone.OFFSET : Zone.NONE;
    };
  }

  private List<DataType.Field> fields(List<String> parameters, int depth) {
    List<DataType.Field> fields = new ArrayList<>();
    for (String parameter : parameters) {
      Matcher field = FIELD.matcher(parameter);
      if (!field.matches()) {
        return List.of();
      }
      String name = field.group(1).replace("\"", "").replace("`", "").toLowerCase(Locale.ROOT);
      fields.add(new DataType.Field(name, read(field.group(2), depth + 1)));
    }
    return List.copyOf(fields);
  }

  private static int size(String text) {
    boolean digits =
        !text.isEmpty() && text.length() < 10 && text.chars().allMatch(c -> c >= '0' && c <= '9');
    return digits ? Integer.parseInt(text) : UNSIZED;
  }

  /** The parts between commas that are in no brackets. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>(2);
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }
}
