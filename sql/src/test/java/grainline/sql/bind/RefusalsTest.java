package grainline.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.core.Diagnostic;
import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.text.Dialect;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class RefusalsTest {
  private static final String TABLES =
      "create table a (k int, x int, v text, d date, y boolean); create table b (k int, z int)";

  /** {@code a} and {@code b} are known in full. Any other table is open. */
  @ParameterizedTest
  @CsvFileSource(resources = "refusals.txt", delimiterString = " ~ ", quoteCharacter = '¬')
  void saysWhatTheEngineRefuses(Dialect dialect, String sql, String expected) {
    String found =
        SqlAnalyzer.analyze(sql, dialect, Fixtures.catalog(TABLES)).gaps().stream()
            .map(Diagnostic::message)
            .collect(Collectors.joining("; "));
    assertThat(found.isEmpty() ? "nothing" : found).isEqualTo(expected);
  }
}
