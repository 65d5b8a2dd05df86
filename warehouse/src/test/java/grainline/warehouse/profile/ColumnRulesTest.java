package grainline.warehouse.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnRulesTest {
  @ParameterizedTest
  @CsvSource({
    "2025-01-01, 2025-03-10, 1,    [2025-03]",
    "2025-01-20, 2025-03-31, 0.01, [2025-01]",
    "2025-01-01, 2025-03-01, 29.5, []",
    "2025-01-06, 2025-03-24, 7,    []",
    "2025-01-06, 2025-03-10, 7,    [2025-03]"
  })
  void aMonthIsPartialOnlyForAGapLargerThanUsual(
      LocalDate first, LocalDate last, double step, String months) {
    assertThat(new Coverage(first, last, step).partialMonths()).hasToString(months);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"phones":["5550100","5550101"],"n":1}  | {"phones":"[masked]","n":1}
      {"addresses":[{"city":"Oslo"}]}         | {"addresses":"[masked]"}
      {"mobile":5550100,"emails":[]}          | {"mobile":"[masked]","emails":[]}
      {"a":"{\\"phoneNumbers\\":[5550100]}"}  | {"a":"{\\"phoneNumbers\\":\\"[masked]\\"}"}
      {"a":"Hi\\nvex@mail.example"}           | {"a":"Hi[masked]"}
      """)
  void maskedJsonIsStillJson(String json, String masked) {
    assertThat(Personal.masked(json)).isEqualTo(masked);
    assertThat(Personal.isIn(masked)).isFalse();
  }

  @Test
  void personalNamesAndTags() {
    assertThat(
            List.of(
                "email",
                "BillingEmailAddress",
                "LAST_NAME",
                "Phone Number",
                "address2",
                "client_ip"))
        .allMatch(Personal::isName);
    assertThat(List.of("email_status", "has_email", "plan_name", "ship", "address_id", "is_mobile"))
        .noneMatch(Personal::isName);
    assertThat(List.of("pii", "contains_pii", "Personal data")).allMatch(Personal::isTag);
    assertThat(List.of("non_pii", "graphic", "personalized", "case insensitive"))
        .noneMatch(Personal::isTag);
  }
}
