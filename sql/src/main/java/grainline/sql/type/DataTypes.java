package grainline.sql.type;

import static grainline.sql.type.DataType.UNSIZED;

import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Makes data types. The constants are for values whose dialect is not at hand. */
public final class DataTypes {
  public static final DataType UNKNOWN = new DataType.Unknown();
  public static final DataType BOOLEAN = new DataType.Bool("boolean");
  public static final DataType TEXT = new DataType.Text("text", UNSIZED, false);
  public static final DataType DATE = new DataType.Date("date");
  public static final DataType BIGINT = new DataType.Int("bigint", 64, true);

  /** An integer of unknown size. */
  public static final DataType INTEGER = new DataType.Int("integer", UNSIZED, true);

  /** A decimal of unknown precision and scale. */
  public static final DataType DECIMAL = new DataType.Decimal("decimal", UNSIZED, UNSIZED);

  private DataTypes() {}

  /** The type that a dialect spells so, in any case. An empty text gives {@link #UNKNOWN}. */
  public static DataType parse(String text, Dialect dialect) {
    return text.isEmpty() ? UNKNOWN : new TypeReader(dialect).read(text, 0);
  }

  /** The dialect's text of any length. */
  public static DataType text(Dialect dialect) {
    String name =
        switch (dialect) {
          case POSTGRES, ANSI -> "text";
          case BIGQUERY, SPARK, DATABRICKS -> "string";
          case SNOWFLAKE, REDSHIFT, DUCKDB, TRINO, ATHENA -> "varchar";
        };
    return new DataType.Text(name, UNSIZED, false);
  }

  /** The dialect's integer for results of 32 or 64 bits. */
  public static DataType integer(int bits, Dialect dialect) {
    return switch (dialect) {
      case SNOWFLAKE -> new DataType.Decimal("number", UNSIZED, 0);
      case BIGQUERY -> new DataType.Int("int64", 64, true);
      default -> bits == 64 ? BIGINT : new DataType.Int("integer", bits, true);
    };
  }

  /** The dialect's floating-point number of 64 bits. */
  public static DataType floating(Dialect dialect) {
    String name =
        switch (dialect) {
          case POSTGRES, REDSHIFT, ANSI -> "double precision";
          case BIGQUERY -> "float64";
          case SNOWFLAKE -> "float";
          case DUCKDB, SPARK, DATABRICKS, TRINO, ATHENA -> "double";
        };
    return new DataType.Floating(name, 64);
  }

  /** The dialect's decimal, of unknown precision and scale. */
  public static DataType decimal(Dialect dialect) {
    return switch (dialect) {
      case POSTGRES, REDSHIFT, BIGQUERY -> new DataType.Decimal("numeric", UNSIZED, UNSIZED);
      case SNOWFLAKE -> new DataType.Decimal("number", UNSIZED, UNSIZED);
      default -> DECIMAL;
    };
  }

  /** The same type with its name in lower case. */
  public static DataType lowerCase(DataType type, Dialect dialect) {
    String lower = type.name().toLowerCase(Locale.ROOT);
    return lower.equals(type.name()) ? type : parse(lower, dialect);
  }

  public static DataType array(DataType element, Dialect dialect) {
    String name =
        !element.isKnown() || dialect == Dialect.SNOWFLAKE
            ? "array"
            : switch (dialect) {
              case DUCKDB, POSTGRES -> element.name() + "[]";
              case TRINO, ATHENA -> "array(" + element.name() + ")";
              default -> "array<" + element.name() + ">";
            };
    return new DataType.Array(name, element, UNSIZED);
  }

  public static DataType struct(List<DataType.Field> fields, Dialect dialect) {
    StringJoiner name =
        switch (dialect) {
          case DUCKDB -> new StringJoiner(",", "struct(", ")");
          case TRINO, ATHENA -> new StringJoiner(",", "row(", ")");
          default -> new StringJoiner(",", "struct<", ">");
        };
    fields.forEach(field -> name.add((field.name() + " " + field.type().name()).strip()));
    return new DataType.Struct(name.toString(), List.copyOf(fields));
  }
}
