package grainline.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @TempDir Path folder;

  @Test
  void tellsItsStoriesOnACopyAndNeverOverwritesAFolder() {
    Run demo = Run.in(folder, "demo", "--keep", "copy");
    assertThat(demo.status()).as(demo.err()).isZero();
    assertThat(demo.out())
        .contains(
            "4.3",
            "account_watchlist",
            "Measured on the warehouse",
            "board_deck",
            "359844.00",
            "Revenue policy › Reporting describes arr_by_month (Finance)",
            "plan_trip  526 rows",
            "fct_invoices.days_to_pay → churn_model",
            "Data Science <science@tidewell.example> (grainline.yml): churn_model",
            "loses 12% of rows",
            "(+40%)",
            "Tidy invoice lines",
            "error[null_guard_removed]",
            "Passed against",
            "verdict  confirmed",
            "fans out 7×",
            "error[fan_out]",
            "did you mean 'canceled'");
    assertThat(folder.resolve("copy/tidewell.duckdb")).exists();
    assertThat(Run.in(folder, "demo", "--keep", "copy").err()).contains("is not empty");
  }
}
