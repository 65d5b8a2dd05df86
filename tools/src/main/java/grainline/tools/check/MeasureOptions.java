package grainline.tools.check;

import grainline.core.UsageException;
import grainline.workspace.rowdiff.DiffOptions;
import java.math.BigDecimal;
import java.time.Duration;

/**
 * The options of {@code --measure}.
 *
 * @param limit how many models and metrics to run, or 0 for all
 * @param budget the seconds after which no further one is started, or 0 for no limit
 */
record MeasureOptions(int limit, Duration timeout, int budget, DiffOptions diff) {
  static final String TOLERANCE = "1e-9";

  /** Throws {@link UsageException}. */
  static MeasureOptions of(CheckTool.Request request) {
    if (!request.measure() && (request.dryRun() || !request.diff().isEmpty())) {
      throw new UsageException("--dry-run and --diff go with --measure.");
    }
    return new MeasureOptions(
        request.limit(),
        request.timeout() == 0 ? Duration.ofDays(7) : Duration.ofSeconds(request.timeout()),
        request.budget(),
        new DiffOptions(
            request.diff(),
            request.dryRun(),
            request.maxRows(),
            tolerance(request.tolerance()),
            !request.noSamples()));
  }

  private static double tolerance(String text) {
    double value =
        text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?")
            ? new BigDecimal(text).doubleValue()
            : -1;
    if (value < 0 || value >= 1) {
      throw new UsageException(
          "'tolerance' takes a share from 0 to below 1, such as 1e-6, not '" + text + "'.");
    }
    return value;
  }
}
