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

  /** The same type with its name in lower case. */
  public static DataType lowerCase(DataType type, Dialect dialect) {
    String lower = type.name().toLowerCase(Locale.ROOT);
    return lower.equals(type.name()) ? type : parse(lower, dialect);
  }

  public static DataType array(DataType element, Dialect dialect) {
    String name =
        !element.isKnown()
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
