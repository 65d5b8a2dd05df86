package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.type.DataType.Family;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A literal as a place on a line of values. Only points of one kind compare.
 *
 * @param number its value if it is a number, else zero
 * @param text its value if it is not a number, else ""
 */
record Point(Kind kind, BigDecimal number, String text, Scalar literal)
    implements Comparable<Point> {
  /**
   * A whole number and a fraction are apart because an engine may convert a text to either to
   * compare it.
   */
  enum Kind {
    WHOLE,
    FRACTION,
    /** Text such as '2024-01-31', which sorts alike as a text, a date and a timestamp. */
    DAY,
    DATE,
    /** Any other text. Its order depends on a collation, so it only counts as equal or not. */
    TEXT
  }

  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,20})?");
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  /** Texts that an engine may read as a value of another type, which has other spellings too. */
  private static final Pattern CONVERTIBLE =
      Pattern.compile(
          "[-+.]?\\d.*|[\\[{(].*|[0-9a-f-]{32,}|t|f|y|n|true|false|yes|no|on|off|[-+]?inf(inity)?|now|today|epoch",
          Pattern.DOTALL);

  static @Nullable Point of(Scalar scalar) {
    if (scalar instanceof Apply cast && cast.is("cast") && cast.type().family() == Family.DATE) {
      Point day = cast.argument(0) instanceof Constant ? of(cast.argument(0)) : null;
      return day != null && day.kind == Kind.DAY
          ? new Point(Kind.DATE, BigDecimal.ZERO, day.text, scalar)
          : null;
    }
    if (!(scalar instanceof Constant constant)) {
      return null;
    }
    String value = constant.value();
    if (constant.kind() == Literal.Kind.STRING) {
      return new Point(
          value.length() == 10 && DAY.matcher(value).matches() ? Kind.DAY : Kind.TEXT,
          BigDecimal.ZERO,
          value,
          scalar);
    }
    return constant.kind() == Literal.Kind.NUMBER && NUMBER.matcher(value).matches()
        ? new Point(
            value.contains(".") ? Kind.FRACTION : Kind.WHOLE, new BigDecimal(value), "", scalar)
        : null;
  }

  /**
   * The order of two literals, or null if it is not sure. For an {@code equality} only its being
   * zero counts.
   */
  static @Nullable Integer compare(Scalar left, Scalar right, boolean equality) {
    Point second = left instanceof Scalar.Ref ? null : of(right);
    Point first = second == null ? null : of(left);
    if (first == null
        || second == null
        || (first.kind != second.kind && !(first.isNumber() && second.isNumber()))) {
      return null;
    }
    int order = first.compareTo(second);
    boolean exact =
        first.kind == Kind.TEXT || (first.kind == Kind.WHOLE && second.kind == Kind.WHOLE);
    return order == 0
            || ((equality || first.kind != Kind.TEXT) && areDistinct(List.of(first, second), exact))
        ? Integer.valueOf(order)
        : null;
  }

  /**
   * Whether no value can equal two of these different points, under any collation or conversion.
   *
   * @param exact what they are compared with is known to be a text or an exact number, as they are
   */
  static boolean areDistinct(Iterable<Point> points, boolean exact) {
    Set<Object> seen = new HashSet<>();
    int convertible = 0;
    int foreign = 0;
    for (Point point : points) {
      String folded = point.text.strip().toLowerCase(Locale.ROOT);
      Object key =
          !point.isNumber() ? folded : exact ? point.number : (Object) point.number.floatValue();
      convertible +=
          point.kind == Kind.TEXT && !exact && CONVERTIBLE.matcher(folded).matches() ? 1 : 0;
      foreign += folded.chars().anyMatch(letter -> letter > '~' || letter == '\\') ? 1 : 0;
      if (!seen.add(key)) {
        return false;
      }
    }
    return convertible <= 1 && (foreign == 0 || seen.size() == 1);
  }

  boolean isNumber() {
    return kind == Kind.WHOLE || kind == Kind.FRACTION;
  }

  @Override
  public int compareTo(Point other) {
    return isNumber() ? number.compareTo(other.number) : text.compareTo(other.text);
  }
}
