package grainline.warehouse.sheet;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the type that holds every digit of a column's numbers. */
final class Digits {
  private static final int DOUBLE_DIGITS = 15;
  private static final int SHORT_DECIMAL = 18;
  private static final int LONG_DECIMAL = 38;
  private static final int MAX_COMPARED = 1000;

  /** A product has the places of all its factors, so more would leave it too few whole digits. */
  private static final int MAX_PADDED = 8;

  private static final Pattern VERSION = Pattern.compile("\\d{1,2}(\\.(0|[1-9]\\d*))?");

  private final Map<Double, Integer> scales = new HashMap<>();
  private int whole;
  private int scale;
  private boolean fractional;
  private boolean padded;
  private boolean rounded;
  private boolean amounts;
  private String twin = "";

  /** {@code amounts} says that the numbers are known to be no versions. */
  Digits(boolean amounts) {
    this.amounts = amounts;
  }

  /** Takes a number as {@link Numbers#plain} writes it. */
  void add(String plain) {
    BigDecimal number = new BigDecimal(plain);
    whole = Math.max(whole, number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
    boolean exponent = plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0;
    if (exponent || number.precision() > DOUBLE_DIGITS) {
      rounded |= !isDouble(number, exponent);
    }
    amounts = amounts || !VERSION.matcher(plain).matches();
    if (exponent || number.scale() <= 0) {
      return;
    }
    // Programs write a whole double as 2.0, so that zero says nothing.
    padded |= number.scale() > 1 && plain.endsWith("0");
    if (number.stripTrailingZeros().scale() > 0) {
      fractional = true;
      Integer other =
          scales.size() < MAX_COMPARED
              ? scales.putIfAbsent(number.doubleValue(), number.scale())
              : null;
      if (twin.isEmpty()
          && other != null
          && other != number.scale()
          && number.precision() <= DOUBLE_DIGITS) {
        twin = number.stripTrailingZeros().toPlainString();
      }
    }
  }

  /** Whether a double gives these digits back. With an exponent, it may be written out in full. */
  private static boolean isDouble(BigDecimal number, boolean exponent) {
    double near = number.doubleValue();
    return Double.isFinite(near)
        && (BigDecimal.valueOf(near).compareTo(number) == 0
            || (exponent
                && new BigDecimal(near).round(new MathContext(number.precision())).compareTo(number)
                    == 0));
  }

  /** Whether some number is not whole. */
  boolean hasFraction() {
    return fractional;
  }

  /** Why no type of number will do, or "". */
  String whyText() {
    if (!twin.isEmpty() && !amounts) {
      return twin
          + " is written with and without zeros after it, as versions are. Cast it if these are amounts";
    }
    return rounded && whole + scale > LONG_DECIMAL
        ? "its numbers need more than " + LONG_DECIMAL + " digits"
        : "";
  }

  /** A double, unless that would drop a digit, even the zero of 1.10. */
  ValueType type() {
    if (!whyText().isEmpty()) {
      return ValueType.of(ValueType.Kind.TEXT);
    }
    return ((padded && scale <= MAX_PADDED) || rounded) && whole + scale <= LONG_DECIMAL
        ? new ValueType(
            ValueType.Kind.DECIMAL,
            whole + scale <= SHORT_DECIMAL ? SHORT_DECIMAL : LONG_DECIMAL,
            scale)
        : ValueType.of(ValueType.Kind.DOUBLE);
  }
}
