package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Symbol;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Python's two ways of formatting: {@code "%s" % x} and {@code "{}".format(x)}. */
final class Formats {
  private static final Pattern PERCENT =
      Pattern.compile(
          "%(?:\\(([^)]*)\\))?([-+ 0#]*)(\\d{0,7})(?:\\.(\\d{1,3}))?(.?)", Pattern.DOTALL);
  private static final Pattern SPECIFICATION =
      Pattern.compile(
          "(?:(.)?([<>^=]))?([-+ ])?#?(0)?(\\d{0,7})([,_])?(?:\\.(\\d{1,3}))?([a-zA-Z%])?");

  private Formats() {}

  static String percent(String format, Object given) {
    List<?> values = given instanceof Tuple tuple ? tuple : List.of(given);
    StringBuilder out = new StringBuilder();
    Matcher field = PERCENT.matcher(format);
    int done = 0;
    int next = 0;
    while (field.find()) {
      out.append(format, done, field.start());
      done = field.end();
      String type = field.group(5);
      if (type.equals("%")) {
        out.append('%');
        continue;
      }
      if (field.group(1) == null && next == values.size()) {
        throw new JinjaException("not enough arguments for the format string");
      }
      Object value =
          field.group(1) != null ? Members.item(given, field.group(1)) : values.get(next++);
      String flags = field.group(2);
      String text = convert(value, type, field.group(4), "", flags.contains("+"));
      boolean zeros = flags.contains("0") && !flags.contains("-") && !type.equals("s");
      out.append(
          pad(
              text,
              width(field.group(3)),
              flags.contains("-") ? '<' : zeros ? '=' : '>',
              zeros ? "0" : " "));
      Budget.checkText(out.length());
    }
    if (next < values.size() && !(given instanceof Map<?, ?>)) {
      throw new JinjaException("too many arguments for the format string");
    }
    return out.append(format, done, format.length()).toString();
  }

  static String braces(String format, Arguments arguments) {
    StringBuilder out = new StringBuilder();
    int next = 0;
    int at = 0;
    while (at < format.length()) {
      char c = format.charAt(at);
      if (c != '{' || format.startsWith("{{", at)) {
        out.append(c);
        at += c == '{' || format.startsWith("}}", at) ? 2 : 1;
        continue;
      }
      int end = format.indexOf('}', at);
      if (end < 0) {
        throw new JinjaException("a '{' in the format string is never closed");
      }
      List<String> field = Strings.split(format.substring(at + 1, end), ":", 1);
      List<String> name = Strings.split(field.getFirst(), "!", 1);
      List<String> path = Strings.split(name.getFirst().replace('[', '.').replace("]", ""), ".", 1);
      String key = path.getFirst();
      int index = key.isEmpty() ? next++ : Strings.isDigits(key) ? width(key) : Integer.MAX_VALUE;
      Object value =
          Members.path(
              arguments.required(index, key), path.size() > 1 ? path.getLast() : None.NONE);
      value = name.size() > 1 && name.getLast().equals("r") ? Printer.repr(value) : value;
      out.append(field.size() > 1 ? specified(value, field.getLast()) : Printer.text(value));
      Budget.checkText(out.length());
      at = end + 1;
    }
    return out.toString();
  }

  private static String specified(Object value, String specification) {
    if (value instanceof Moment moment) {
      return moment.format(specification);
    }
    Matcher parts = SPECIFICATION.matcher(specification);
    if (!parts.matches()) {
      throw new JinjaException("the format '" + specification + "' is not valid");
    }
    boolean number = value instanceof Number;
    String plain =
        value instanceof Double ? (parts.group(7) == null ? "s" : "g") : number ? "d" : "s";
    String text =
        convert(
            value,
            Objects.requireNonNullElse(parts.group(8), plain),
            parts.group(7),
            Objects.requireNonNullElse(parts.group(6), ""),
            "+".equals(parts.group(3)));
    boolean zeros = parts.group(4) != null;
    char align =
        parts.group(2) != null ? parts.group(2).charAt(0) : !number ? '<' : zeros ? '=' : '>';
    return pad(
        text,
        width(parts.group(5)),
        align,
        Objects.requireNonNullElse(parts.group(1), zeros ? "0" : " "));
  }

  private static int width(String digits) {
    return digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }

  private static String convert(
      Object value, String type, @Nullable String precision, String grouping, boolean plus) {
    if (type.equals("s")
        || type.equals("r")
        || value instanceof Unknown
        || value instanceof Symbol) {
      String text = type.equals("r") ? Printer.repr(value) : Printer.text(value);
      return precision == null
          ? text
          : text.substring(0, Math.min(text.length(), width(precision)));
    }

    Number number = Values.number(value);
    BigDecimal exact =
        number instanceof Double d ? new BigDecimal(d) : new BigDecimal(Values.big(number));
    int digits = precision == null ? 6 : width(precision);
    String fixed = (grouping.isEmpty() ? "%." : "%,.") + digits + "f";
    String text =
        switch (type) {
          case "d", "i" ->
              String.format(Locale.ROOT, grouping.isEmpty() ? "%d" : "%,d", exact.toBigInteger());
          case "f", "F" ->
              String.format(Locale.ROOT, fixed, exact.setScale(digits, RoundingMode.HALF_EVEN));
          case "%" ->
              String.format(
                      Locale.ROOT,
                      fixed,
                      exact.movePointRight(2).setScale(digits, RoundingMode.HALF_EVEN))
                  + "%";
          case "e", "E" -> String.format(Locale.ROOT, "%." + digits + type, number.doubleValue());
          case "g" ->
              exact
                  .round(new java.math.MathContext(Math.max(1, digits), RoundingMode.HALF_EVEN))
                  .stripTrailingZeros()
                  .toPlainString();
          case "x" -> exact.toBigInteger().toString(16);
          case "X" -> exact.toBigInteger().toString(16).toUpperCase(Locale.ROOT);
          case "o" -> exact.toBigInteger().toString(8);
          case "b" -> exact.toBigInteger().toString(2);
          default -> throw new JinjaException("the format type '" + type + "' is not valid");
        };
    return (plus && exact.signum() >= 0 ? "+" : "") + text.replace(",", grouping);
  }

  /** Aligns as a format does. {@code c} centres as {@code str.center}, which rounds differently. */
  static String pad(String text, int width, char align, String fill) {
    Budget.checkText((long) width * fill.length());
    int missing = Math.max(0, width - text.length());
    if (align == '=' && (text.startsWith("-") || text.startsWith("+"))) {
      return text.charAt(0) + fill.repeat(missing) + text.substring(1);
    }
    int before =
        switch (align) {
          case '<' -> 0;
          case '^' -> missing / 2;
          case 'c' -> missing / 2 + (missing & width & 1);
          default -> missing;
        };
    return fill.repeat(before) + text + fill.repeat(missing - before);
  }
}
