package grainline.warehouse.sheet;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type of a column. Only a decimal has a precision and a scale. */
public record ValueType(ValueType.Kind kind, int precision, int scale) implements Serializable {
  public static final String NAMES =
      "text, integer, decimal(12,2), double, boolean, date, timestamp or timestamptz";

  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric) ?\\( *(\\d\\d?) *, *(\\d\\d?) *\\)");
  private static final Pattern TRUE = Pattern.compile("(?i)true|t|yes|y|1");
  private static final Pattern FALSE = Pattern.compile("(?i)false|f|no|n|0");

  /** What a value is. */
  public enum Kind {
    TEXT,
    INTEGER,
    DECIMAL,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ;

    boolean isNumber() {
      return this == INTEGER || this == DECIMAL || this == DOUBLE;
    }

    boolean isMoment() {
      return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }
  }

  public static ValueType of(Kind kind) {
    return new ValueType(kind, 0, 0);
  }

  /** The type of one of the {@link #NAMES}, or of a usual other name for it. */
  public static Optional<ValueType> named(String written) {
    String name = written.strip().toLowerCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      return Optional.of(
              new ValueType(
                  Kind.DECIMAL,
                  Integer.parseInt(decimal.group(1)),
                  Integer.parseInt(decimal.group(2))))
          .filter(type -> type.precision >= Math.max(1, type.scale) && type.precision <= 38);
    }
    return Optional.ofNullable(
            switch (name) {
              case "text", "string", "varchar" -> Kind.TEXT;
              case "integer", "int", "bigint", "long" -> Kind.INTEGER;
              case "double", "float" -> Kind.DOUBLE;
              case "boolean", "bool" -> Kind.BOOLEAN;
              case "date" -> Kind.DATE;
              case "timestamp", "datetime" -> Kind.TIMESTAMP;
              case "timestamptz" -> Kind.TIMESTAMPTZ;
              default -> null;
            })
        .map(ValueType::of);
  }

  public String label() {
    return kind == Kind.DECIMAL
        ? "decimal(" + precision + "," + scale + ")"
        : kind.name().toLowerCase(Locale.ROOT);
  }

  /** The value of a cell, or null if this type cannot hold all that it says. */
  public @Nullable Object read(String text, Spelling spelling) {
    if (kind.isNumber()) {
      String plain = Numbers.plain(text, spelling.decimalComma());
      return plain == null || (kind == Kind.INTEGER && Numbers.isLikeCode(text))
          ? null
          : number(plain);
    }
    if (kind.isMoment()) {
      // 20240131 is a date only where one is declared.
      String written =
          text.length() == 8 ? text.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3") : text;
      Dates.Moment moment = Dates.parse(written, !spelling.monthFirst());
      if (moment == null) {
        return null;
      }
      if (kind == Kind.DATE) {
        return moment.time().toLocalTime().equals(LocalTime.MIDNIGHT)
            ? moment.time().toLocalDate()
            : null;
      }
      return kind == Kind.TIMESTAMP ? moment.time() : moment.time().toInstant(ZoneOffset.UTC);
    }
    if (kind == Kind.BOOLEAN) {
      boolean yes = TRUE.matcher(text).matches();
      return (yes || FALSE.matcher(text).matches()) ? Boolean.valueOf(yes) : null;
    }
    return text;
  }

  private @Nullable Object number(String plain) {
    if (kind == Kind.DOUBLE) {
      double value = Double.parseDouble(plain);
      return Double.isFinite(value) ? value : null;
    }
    try {
      BigDecimal exact = new BigDecimal(plain).setScale(scale, RoundingMode.UNNECESSARY);
      if (kind == Kind.INTEGER) {
        return exact.longValueExact();
      }
      return exact.precision() <= precision ? exact : null;
    } catch (ArithmeticException e) {
      return null;
    }
  }
}
