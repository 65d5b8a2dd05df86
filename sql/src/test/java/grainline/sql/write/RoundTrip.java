package grainline.sql.write;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.Inputs;
import grainline.sql.parse.SqlParser;
import grainline.sql.schema.Catalog;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.Statement;
import grainline.sql.text.Dialect;

/** Parses a query, writes it, and checks that the result has the same fingerprint. */
public final class RoundTrip {
  private RoundTrip() {}

  static Query parse(String sql, Dialect dialect) {
    return ((Statement.Read) SqlParser.statement(sql, dialect)).query();
  }

  /** Gives the query as it was written. */
  public static String check(String sql, Dialect dialect, Catalog catalog) {
    String written = Unparser.of(dialect).query(parse(sql, dialect));
    assertThat(fingerprint(written, dialect, catalog))
        .as("%s\nwritten as\n%s", sql, written)
        .isEqualTo(fingerprint(sql, dialect, catalog));
    String lines = Unparser.of(dialect).lines(parse(written, dialect));
    assertThat(Unparser.of(dialect).query(parse(lines, dialect))).isEqualTo(written);
    return written;
  }

  private static Fingerprint fingerprint(String sql, Dialect dialect, Catalog catalog) {
    return Fingerprint.of(
        SqlAnalyzer.bind(sql, dialect, catalog), Inputs.BY_NAME, Fingerprint.Reliance.NONE);
  }
}
