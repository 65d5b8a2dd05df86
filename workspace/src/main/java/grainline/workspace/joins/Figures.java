package grainline.workspace.joins;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Writes measures so that rounding never makes a harmful one look harmless. */
public final class Figures {
  private Figures() {}

  /** "12%", "0.03%", "99.98%". */
  public static String percent(double share) {
    return apartFrom(100 * share, share < 0.5 ? 0 : 100, 0) + "%";
  }

  /** "7×", "1.13×", "1.0003×". */
  public static String factor(double factor) {
    return apartFrom(factor, 1, factor < 10 ? 2 : 0) + "×";
  }

  /** With at least so many decimals, and enough to show two digits of the way from a bound. */
  private static String apartFrom(double value, double bound, int decimals) {
    double gap = Math.abs(value - bound);
    int needed = gap == 0 ? 0 : 1 - (int) Math.floor(Math.log10(gap));
    return BigDecimal.valueOf(value)
        .setScale(Math.max(decimals, needed), RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
