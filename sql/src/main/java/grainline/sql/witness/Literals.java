package grainline.sql.witness;

import static grainline.sql.write.SqlBuilder.cast;
import static grainline.sql.write.SqlBuilder.operator;
import static grainline.sql.write.SqlBuilder.string;

import grainline.sql.plan.Scalar;
import grainline.sql.syntax.Expr;
import grainline.sql.write.SqlBuilder;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The values of made-up rows: a BigDecimal, a String, a LocalDateTime, a Boolean or a list of
 * texts.
 */
final class Literals {
  private Literals() {}

  /** The value that an expression is written as, or null if it is computed or NULL. */
  static @Nullable Object of(Scalar scalar) {
    return switch (scalar) {
      case Scalar.Constant constant ->
          switch (constant.kind()) {
            case NUMBER -> constant.number();
            case STRING -> constant.value();
            case BOOLEAN -> Boolean.valueOf(constant.value());
            case PARAMETER -> ValueWriter.PARAMETER;
            case NULL, KEYWORD -> null;
          };
      case Scalar.Apply call
          when call.is("unary -") && of(call.argument(0)) instanceof BigDecimal number ->
          number.negate();
      case Scalar.Apply call
          when call.arguments().size() == 1
              && Kind.of(call.type()) != Kind.ANY
              && (call.isCast() || Kind.of(call.type()).isTime()) ->
          convert(of(call.argument(0)), Kind.of(call.type()));
      default -> null;
    };
  }

  /** The same value as another kind, or null if it is none of that kind. */
  static @Nullable Object convert(@Nullable Object value, Kind kind) {
    if (value == null || kind == Kind.ANY) {
      return null;
    }
    String text = text(value);
    return switch (kind) {
      case NUMBER ->
          value instanceof Boolean flag
              ? BigDecimal.valueOf(flag ? 1 : 0)
              : text.matches("-?\\d{1,18}(\\.\\d+)?") ? new BigDecimal(text) : null;
      case TEXT, ANY -> text;
      case DATE, TIMESTAMP -> time(text, kind);
      case BOOLEAN ->
          text.matches("(?i)true|1")
              ? Boolean.TRUE
              : text.matches("(?i)false|0") ? Boolean.FALSE : null;
      case LIST -> value instanceof List<?> ? value : List.of(text);
    };
  }

  private static @Nullable LocalDateTime time(String text, Kind kind) {
    if (!text.matches("\\d{4}-\\d\\d-\\d\\d([ T].*)?")) {
      return null;
    }
    boolean clock = kind == Kind.TIMESTAMP && text.matches(".{11}\\d\\d:\\d\\d:\\d\\d.*");
    try {
      return LocalDateTime.parse(
          text.substring(0, 10) + "T" + (clock ? text.substring(11, 19) : "00:00"));
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /** As SQL writes it. A time at midnight is its date, and a list its first element. */
  static String text(Object value) {
    return switch (value) {
      case BigDecimal number -> number.toPlainString();
      case LocalDateTime time ->
          time.equals(time.toLocalDate().atStartOfDay())
              ? time.toLocalDate().toString()
              : stamp(time);
      case List<?> list -> list.isEmpty() ? "" : String.valueOf(list.getFirst());
      default -> value.toString();
    };
  }

  private static String stamp(LocalDateTime time) {
    return String.format(Locale.ROOT, "%1$tF %1$tT", time);
  }

  /** As JSON holds it. */
  static @Nullable Object plain(@Nullable Object value, Kind kind) {
    return value instanceof LocalDateTime time
        ? kind == Kind.DATE ? text(time) : stamp(time)
        : value;
  }

  static Expr sql(@Nullable Object value, Kind kind) {
    return switch (value) {
      case null -> cast(SqlBuilder.NULL, kind.type);
      case BigDecimal number ->
          cast(string(number.toPlainString()), number.scale() > 0 ? "double" : kind.type);
      case List<?> list ->
          cast(
              operator("array", list.stream().map(each -> string(String.valueOf(each))).toList()),
              kind.type);
      default -> cast(string(text(value)), kind.type);
    };
  }

  /** Null unless both are numbers, times or texts. */
  static @Nullable Integer compare(Object one, Object other) {
    return switch (one) {
      case BigDecimal number when other instanceof BigDecimal second -> number.compareTo(second);
      case LocalDateTime time when other instanceof LocalDateTime second -> time.compareTo(second);
      case String text when other instanceof String second -> text.compareTo(second);
      default -> one.equals(other) ? Integer.valueOf(0) : null;
    };
  }

  /** A value some steps above another: by ones, by days, or by a letter. */
  static Object moved(Object value, int steps) {
    return switch (value) {
      case BigDecimal number -> number.add(BigDecimal.valueOf(steps));
      case LocalDateTime time -> time.plusDays(steps);
      case Boolean flag -> !flag;
      default -> steps > 0 ? text(value) + "x" : "";
    };
  }
}
