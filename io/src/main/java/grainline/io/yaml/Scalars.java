package grainline.io.yaml;

import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The types of unquoted scalars under YAML 1.1, as PyYAML has them. */
final class Scalars {
  private static final Set<String> TRUE =
      Set.of("true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON");
  private static final Set<String> FALSE =
      Set.of("false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF");
  private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
  private static final Pattern INTEGER =
      Pattern.compile("[-+]?(0|[1-9][0-9_]*|0[0-7_]+|0x[0-9a-fA-F][0-9a-fA-F_]*|0b[01][01_]*)");
  private static final Pattern FLOAT =
      Pattern.compile("([-+]?[0-9][0-9_]*\\.[0-9_]*|\\.[0-9][0-9_]*)([eE][-+][0-9]+)?");

  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(?=.{10})(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:(?:[Tt]|[ \\t]+)(\\d\\d?):(\\d\\d):(\\d\\d)(?:\\.(\\d*))?"
              + "(?:[ \\t]*(Z|([-+]\\d\\d?)(?::(\\d\\d))?))?)?");

  private Scalars() {}

  static Yaml.Kind kind(String text) {
    if (NULL.contains(text)) {
      return Yaml.Kind.NULL;
    }
    if (TRUE.contains(text) || FALSE.contains(text)) {
      return Yaml.Kind.BOOLEAN;
    }
    char first = text.charAt(0);
    if (first > '9' || text.length() > 200) {
      return Yaml.Kind.STRING;
    }
    if (INTEGER.matcher(text).matches()) {
      return Yaml.Kind.INTEGER;
    }
    if (FLOAT.matcher(text).matches()) {
      return Yaml.Kind.FLOAT;
    }
    return isTimestamp(text) ? Yaml.Kind.TIMESTAMP : Yaml.Kind.STRING;
  }

  private static boolean isTimestamp(String text) {
    if (!TIMESTAMP.matcher(text).matches()) {
      return false;
    }
    try {
      timestamp(text);
      return true;
    } catch (DateTimeException noSuchDay) {
      return false;
    }
  }

  static Temporal timestamp(String text) {
    MatchResult parts = TIMESTAMP.matcher(text).results().findFirst().orElseThrow();
    IntUnaryOperator number =
        group -> Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0"));
    LocalDate date = LocalDate.of(number.applyAsInt(1), number.applyAsInt(2), number.applyAsInt(3));
    if (parts.group(4) == null) {
      return date;
    }
    String micros = (Objects.requireNonNullElse(parts.group(7), "") + "000000").substring(0, 6);
    LocalDateTime time =
        date.atTime(
            number.applyAsInt(4),
            number.applyAsInt(5),
            number.applyAsInt(6),
            Integer.parseInt(micros) * 1000);
    String zone = parts.group(8);
    return zone == null
        ? time
        : time.atOffset(
            ZoneOffset.ofHoursMinutes(
                number.applyAsInt(9), (zone.startsWith("-") ? -1 : 1) * number.applyAsInt(10)));
  }

  static boolean isTrue(String text) {
    return TRUE.contains(text);
  }

  static Number integer(String text) {
    boolean negative = text.startsWith("-");
    String digits = text.substring(negative || text.startsWith("+") ? 1 : 0).replace("_", "");
    BigInteger size;
    if (digits.startsWith("0x") || digits.startsWith("0b")) {
      size = new BigInteger(digits.substring(2), digits.charAt(1) == 'x' ? 16 : 2);
    } else {
      size = new BigInteger(digits, digits.startsWith("0") ? 8 : 10);
    }
    BigInteger value = negative ? size.negate() : size;
    return value.bitLength() < 64 ? Long.valueOf(value.longValue()) : value;
  }

  static double decimal(String text) {
    return Double.parseDouble(text.replace("_", ""));
  }
}
