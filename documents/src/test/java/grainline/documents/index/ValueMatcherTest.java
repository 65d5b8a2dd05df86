package grainline.documents.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueMatcherTest {
  private static final ValueMatcher MATCHER =
      new ValueMatcher(List.of("P0300", "P0304", "IC-2042", "SP-1-A", "US", "Spark plug", "42"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          codes (p0300)/P0304.          | P0300,P0304
          P0300-P0304                   | P0300,P0304
          a P0300-related fault         | P0300
          P03001 XP0300 OLD_P0300       | ''
          IC-2042-A and X-IC-2042       | ''
          IC‑2042 with another hyphen   | IC-2042
          SP-1 A is not SP 1-A          | ''
          tell us                       | ''
          in the US, a **spark** plug   | US,Spark plug
          3.42 or 42.5                  | ''
          all 42.                       | 42
          """)
  void findsWholeValuesOnly(String text, String values) {
    assertThat(
            MATCHER.find(text).stream()
                .map(ValueMatcher.Found::value)
                .collect(Collectors.joining(",")))
        .isEqualTo(values);
  }

  @Test
  void aCodeMayBreakAtItsHyphen() {
    assertThat(MATCHER.find("part IC-\n2042"))
        .containsExactly(new ValueMatcher.Found("IC-2042", 5));
  }
}
