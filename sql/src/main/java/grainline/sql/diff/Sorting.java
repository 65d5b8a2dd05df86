package grainline.sql.diff;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.SortKey;
import grainline.sql.plan.Window;
import grainline.sql.syntax.Frame;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Sort directions and window frames without the words that only repeat an engine's default. */
final class Sorting {

  /** Their default frame is the standard's everywhere. Snowflake's LAST_VALUE has another. */
  private static final Set<String> TOTALS = Functions.words("sum count avg min max");

  private Sorting() {}

  /** Directions, separated by commas, without a NULLS FIRST or LAST that changes nothing. */
  static String directions(List<SortKey> keys, Dialect dialect) {
    return keys.stream()
        .map(key -> key.direction().withoutDefaults(dialect).sql() + ",")
        .collect(Collectors.joining());
  }

  static String options(Scalar.Aggregate call, Dialect dialect) {
    String own = call.options() + directions(call.order(), dialect);
    Window window = call.window();
    if (window == null) {
      return own;
    }
    Frame<Scalar> frame = window.frame();
    return own
        + " over "
        + directions(window.order(), dialect)
        + (frame == null || (frame.isStandardDefault() && TOTALS.contains(call.name()))
            ? ""
            : frame.sql(offset -> "?"));
  }

  /** Whether its value follows the order in which rows happen to arrive. */
  static boolean followsInput(Scalar.Aggregate call, Dialect dialect) {
    Frame<Scalar> frame = call.frame();
    boolean framed = frame != null && frame.unit() == Frame.Unit.ROWS;
    return call.sortKeys().isEmpty()
        && (framed || !Functions.of(call.name(), dialect).is(Trait.IGNORES_ORDER));
  }
}
