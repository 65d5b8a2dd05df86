package grainline.sql.type;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A data type. It keeps the name that it was read from, so {@code equals} tells two spellings apart
 * and {@link #sameAs} does not. {@link DataTypes} makes them.
 */
public sealed interface DataType {
  /** Stands for a size, precision or scale that is not given or not known. */
  int UNSIZED = -1;

  /** The type as its dialect spells it, or "" if it is not known. */
  String name();

  /** Types whose values compare with one another. A decimal of scale 0 is an integer. */
  enum Family {
    INTEGER,
    DECIMAL,
    FLOAT,
    TEXT,
    DATE,
    TIMESTAMP,
    BOOLEAN,
    OTHER,
    UNKNOWN
  }

  /** Nothing says what the type is. */
  record Unknown() implements DataType {
    @Override
    public String name() {
      return "";
    }
  }

  /** True or false. */
  record Bool(String name) implements DataType {}

  /** A binary integer. */
  record Int(String name, int bits, boolean signed) implements DataType {}

  /** An exact number. Snowflake's integers are these. */
  record Decimal(String name, int precision, int scale) implements DataType {}

  /** A binary floating-point number. */
  record Floating(String name, int bits) implements DataType {}

  /** Characters. If {@code padded}, values are filled with spaces to the length. */
  record Text(String name, int length, boolean padded) implements DataType {}

  /** A day. */
  record Date(String name) implements DataType {}

  /** A time of day. */
  record Time(String name) implements DataType {}

  /** A day and a time. {@code precision} counts the digits of a second. */
  record Timestamp(String name, Zone zone, int precision) implements DataType {}

  /** What a timestamp knows of time zones. */
  enum Zone {
    /** It is a reading of a clock. */
    NONE,
    /** It is an instant, shown in the session's zone. */
    INSTANT,
    /** Each value keeps its own offset, so two equal values may look different. */
    OFFSET,
    /** It may be any of these. */
    UNKNOWN
  }

  /** A length of time. */
  record Interval(String name) implements DataType {}

  /** A list of values of one type, which may be unknown. Some engines can fix its length. */
  record Array(String name, DataType element, int length) implements DataType {}

  /** Values by key. */
  record Map(String name, DataType key, DataType value) implements DataType {}

  /** Named fields. There are none if its shape is not known. */
  record Struct(String name, List<Field> fields) implements DataType {}

  /** A field of a struct. Its name is in lower case. */
  record Field(String name, DataType type) {}

  /** A semi-structured value, such as JSON, VARIANT, OBJECT or SUPER. */
  record Json(String name) implements DataType {}

  /** Any other type, such as BINARY, UUID, GEOGRAPHY or a user's own. */
  record Other(String name) implements DataType {}

  default boolean isKnown() {
    return !(this instanceof Unknown);
  }

  default boolean isNumber() {
    return this instanceof Int || this instanceof Decimal || this instanceof Floating;
  }

  default Family family() {
    return switch (this) {
      case Unknown unknown -> Family.UNKNOWN;
      case Bool bool -> Family.BOOLEAN;
      case Int integer -> Family.INTEGER;
      case Decimal decimal -> decimal.scale() == 0 ? Family.INTEGER : Family.DECIMAL;
      case Floating floating -> Family.FLOAT;
      case Text text -> Family.TEXT;
      case Date date -> Family.DATE;
      case Timestamp timestamp -> Family.TIMESTAMP;
      default -> Family.OTHER;
    };
  }

  /** The type of an array's elements, or unknown. */
  default DataType element() {
    return DataTypes.UNKNOWN;
  }

  /** A struct's fields, or none if it is not a struct of known shape. */
  default List<Field> fields() {
    return List.of();
  }

  /** The type of a struct's field, or unknown. */
  default DataType field(String wanted) {
    for (Field field : fields()) {
      if (field.name().equalsIgnoreCase(wanted)) {
        return field.type();
      }
    }
    return DataTypes.UNKNOWN;
  }

  /**
   * Whether both are known to be one type, however each is spelled. Two numbers of unknown size are
   * not, because they may differ in it.
   */
  default boolean sameAs(DataType other) {
    return switch (this) {
      case Unknown unknown -> false;
      case Bool bool -> other instanceof Bool;
      case Date date -> other instanceof Date;
      case Int a ->
          other instanceof Int b
              && a.bits() != UNSIZED
              && a.bits() == b.bits()
              && a.signed() == b.signed();
      case Decimal a ->
          other instanceof Decimal b
              && a.precision() != UNSIZED
              && a.precision() == b.precision()
              && a.scale() == b.scale();
      case Floating a -> other instanceof Floating b && a.bits() != UNSIZED && a.bits() == b.bits();
      case Text a ->
          other instanceof Text b && a.length() == b.length() && a.padded() == b.padded();
      case Timestamp a ->
          other instanceof Timestamp b
              && a.zone() != Zone.UNKNOWN
              && a.zone() == b.zone()
              && a.precision() == b.precision();
      case Array a ->
          other instanceof Array b && a.element().sameAs(b.element()) && a.length() == b.length();
      case Map a ->
          other instanceof Map b && a.key().sameAs(b.key()) && a.value().sameAs(b.value());
      case Struct a ->
          other instanceof Struct b
              && !a.fields().isEmpty()
              && a.fields().size() == b.fields().size()
              && IntStream.range(0, a.fields().size())
                  .allMatch(
                      i ->
                          a.fields().get(i).name().equals(b.fields().get(i).name())
                              && a.fields().get(i).type().sameAs(b.fields().get(i).type()));
      default -> name().equalsIgnoreCase(other.name());
    };
  }
}
