package grainline.tools.answer;

import grainline.core.UsageException;
import java.math.BigDecimal;

/** The option that says how fine a grouping is. */
public final class Resolution {
  public static final String HELP =
      "Above 1 gives more and smaller groups, below 1 fewer and larger.";

  private Resolution() {}

  public static double parse(String text) {
    double value = text.matches("\\d{1,4}(\\.\\d*)?|\\.\\d+") ? Double.parseDouble(text) : 0;
    if (value <= 0) {
      throw new UsageException(
          "'resolution' takes a number above 0, such as 0.5 or 2, not '" + text + "'.");
    }
    return value;
  }

  /** "1" or "0.5". */
  public static String text(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }
}
