package grainline.warehouse.catalog;

import grainline.core.UsageException;
import grainline.warehouse.connect.Engine;
import grainline.warehouse.connect.Session;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** BigQuery keeps the history of jobs apart for each region. */
public final class BigQueryRegion {
  private BigQueryRegion() {}

  /**
   * The qualifier of the log-in's location, or else of BigQuery's default. Throws {@link
   * UsageException} if the project has no dataset there, since that history would look empty.
   */
  public static String of(Session session) {
    Engine engine = Engine.BIGQUERY;
    Optional<String> location = session.login().setting("Location");
    String region = engine.quote("region-" + location.orElse("us").toLowerCase(Locale.ROOT));
    if (location.isEmpty() && !session.database().isEmpty()) {
      String datasets =
          "select schema_name from "
              + engine.quote(session.database())
              + "."
              + region
              + ".INFORMATION_SCHEMA.SCHEMATA limit 1";
      List<List<String>> any = session.query(datasets, Duration.ofMinutes(1), 0, Session::texts);
      if (any.isEmpty()) {
        throw new UsageException(
            "The project has no dataset in the US, where BigQuery looks by default. Set location in the dbt target, or Location in the URL.");
      }
    }
    return region;
  }
}
