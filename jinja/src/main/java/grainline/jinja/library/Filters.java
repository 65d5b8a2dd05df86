package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;

/** Jinja's filters on single values, and dbt's {@code as_bool} and its kin. */
public final class Filters {
  private Filters() {}

  public static Object apply(String name, Object value, Arguments arguments) {
    if (value instanceof Unknown) {
      return value;
    }
    return switch (name) {
      case "lower", "upper", "capitalize", "replace" ->
          Members.invoke(Printer.text(value), name, arguments);
      case "trim" -> Members.invoke(Printer.text(value), "strip", arguments);
      case "center" ->
          Formats.pad(Printer.text(value), arguments.integer(0, "width", 80), 'c', " ");
      case "title" ->
          Strings.title(
              Printer.text(value), c -> Character.isWhitespace(c) || "-({[<".indexOf(c) >= 0);
      case "string", "safe" -> Printer.text(value);
      case "as_text", "as_native", "as_bool", "as_number" -> value;
      case "pprint" -> Printer.repr(value);
      case "default", "d" ->
          value instanceof Undefined
                  || (arguments.flag(1, "boolean", false) && !Values.isTrue(value))
              ? arguments.get(0, "default_value", "")
              : value;
      case "length", "count" -> length(value);
      case "int" -> integer(value, arguments);
      case "float" -> decimal(value, arguments.get(0, "default", 0.0));
      case "abs" ->
          value instanceof Interval interval
              ? new Interval(interval.duration().abs())
              : Values.compare(value, 0L) < 0 ? Operators.apply("-", 0L, value) : value;
      case "round" -> round(value, arguments);
      case "format" ->
          Formats.percent(
              Printer.text(value),
              arguments.named().isEmpty() ? new Tuple(arguments.positional()) : arguments.named());
      case "indent" -> TextFilters.indent(Printer.text(value), arguments);
      case "truncate" -> TextFilters.truncate(Printer.text(value), arguments);
      case "wordcount" ->
          Pattern.compile("(?U)\\w+").matcher(Printer.text(value)).results().count();
      case "striptags" ->
          Printer.text(value).replaceAll("<[^<>]*>", "").strip().replaceAll("\\s+", " ");
      case "escape", "e", "forceescape" -> TextFilters.escape(value);
      case "urlencode" -> TextFilters.urlEncode(value);
      case "xmlattr" ->
          TextFilters.attributes(Values.asMap(value), arguments.flag(0, "autospace", true));
      case "wordwrap" -> TextFilters.wrap(Printer.text(value), arguments);
      case "filesizeformat" ->
          TextFilters.fileSize(
              Values.number(decimal(value, value)).doubleValue(),
              arguments.flag(0, "binary", false));
      case "urlize" -> throw JinjaException.unsupported("the filter urlize");
      case "tojson" ->
          JsonWriter.write(value, true, arguments.integer(0, "indent", -1))
              .replace("<", "\\u003c")
              .replace(">", "\\u003e")
              .replace("&", "\\u0026")
              .replace("'", "\\u0027");
      case "attr" -> Members.attribute(value, arguments.text(0, "name"));
      case "is_list" -> value instanceof List<?> && !(value instanceof Tuple);
      default -> SequenceFilters.apply(name, value, arguments);
    };
  }

  /** An unknown in a list stands for any number of items. */
  private static Object length(Object value) {
    if (value instanceof List<?> items
        && !items.isEmpty()
        && items.getLast() instanceof Unknown unknown) {
      return unknown;
    }
    return Values.length(value);
  }

  private static Object integer(Object value, Arguments arguments) {
    if (value instanceof Undefined undefined) {
      throw undefined.error();
    }
    Object number = value;
    if (value instanceof String text) {
      int base = arguments.integer(1, "base", 10);
      String digits = text.strip().replace("_", "");
      try {
        return Values.narrow(
            new BigInteger(base == 10 ? digits : digits.replaceFirst("^0[xob]", ""), base));
      } catch (NumberFormatException notWhole) {
        number = decimal(text, None.NONE);
      }
    }
    if (number instanceof Double real) {
      return Double.isFinite(real)
          ? Values.narrow(new BigDecimal(real).toBigInteger())
          : arguments.get(0, "default", 0L);
    }
    return Values.isNumber(number) ? Values.number(number) : arguments.get(0, "default", 0L);
  }

  private static Object decimal(Object value, Object fallback) {
    if (Values.isNumber(value)) {
      return Values.number(value).doubleValue();
    }
    try {
      return value instanceof String text ? new BigDecimal(text.strip()).doubleValue() : fallback;
    } catch (NumberFormatException notNumber) {
      return fallback;
    }
  }

  private static Object round(Object value, Arguments arguments) {
    RoundingMode mode =
        switch (arguments.text(1, "method", "common")) {
          case "ceil" -> RoundingMode.CEILING;
          case "floor" -> RoundingMode.FLOOR;
          default -> RoundingMode.HALF_EVEN;
        };
    double number = Values.number(value).doubleValue();
    BigDecimal exact =
        mode == RoundingMode.HALF_EVEN ? new BigDecimal(number) : BigDecimal.valueOf(number);
    BigDecimal rounded =
        exact.setScale(Math.clamp(arguments.integer(0, "precision", 0), -400, 400), mode);
    return value instanceof Double || mode != RoundingMode.HALF_EVEN
        ? (Object) rounded.doubleValue()
        : Values.narrow(rounded.toBigInteger());
  }
}
