package grainline.sources.sqlfiles;

import grainline.sources.DialectSigns;
import grainline.sql.text.Dialect;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Picks a dialect for a file when nothing says which it is in. */
final class DialectGuess {
  private DialectGuess() {}

  /** The dialects to try, likeliest first. */
  static List<Dialect> candidates(String path, String text) {
    Set<Dialect> order = new LinkedHashSet<>();
    String folder = path.toLowerCase(Locale.ROOT);
    for (Dialect dialect : Dialect.values()) {
      if (dialect != Dialect.ANSI && folder.contains(dialect.label())) {
        order.add(dialect);
      }
    }
    DialectSigns signs = new DialectSigns();
    signs.read(text);
    order.addAll(signs.ranking());
    order.addAll(
        List.of(
            Dialect.ANSI,
            Dialect.SNOWFLAKE,
            Dialect.BIGQUERY,
            Dialect.POSTGRES,
            Dialect.DATABRICKS,
            Dialect.DUCKDB));
    return List.copyOf(order);
  }
}
