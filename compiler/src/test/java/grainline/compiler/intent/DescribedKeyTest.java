package grainline.compiler.intent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescribedKeyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          One row per server.                                | server_id
          Activity, with a single row per server per day     | server_id date
          One record for each `server_id`, date and license. | server_id date license_key
          One row per server with a license                  | server_id
          One row per server with a license, per day         | ''
          One row per server and user                        | ''
          There can be more than one row per server.         | ''
          Servers                                            | ''
          """)
  void readsAKeyOnlyIfEachPartIsAColumn(String description, String key) {
    List<String> columns = List.of("server_id", "date", "license_key");
    assertThat(String.join(" ", DescribedKey.of(description, columns))).isEqualTo(key);
  }
}
