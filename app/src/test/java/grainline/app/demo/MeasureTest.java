package grainline.app.demo;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.cli.Run;
import grainline.app.install.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The figures of {@code check --measure} are those of really building the change. */
class MeasureTest {
  @TempDir static Path staged;
  @TempDir Path project;

  @BeforeAll
  static void build() {
    Example.copyTo(staged);
    Stage.set(staged);
  }

  @BeforeEach
  void copy() throws IOException {
    try (Stream<Path> files = Files.walk(staged)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, project.resolve(staged.relativize(file)));
      }
    }
  }

  private String built(String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:duckdb:" + project.resolve("tidewell.duckdb"));
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      models/intermediate/reporting_periods.sql | 'month'     | 'week'      | arr_by_month | arr
      seeds/plans.csv                           | 2900        | 3900        | arr_by_month | arr
      models/staging/stg_payments.sql           | 'amount_cents' | 'id'     | fct_invoices | amount_paid
      """)
  void beforeAndAfterEqualTheBuiltTables(
      String file, String from, String to, String model, String column) throws Exception {
    String sum = "select sum(" + column + ") from marts." + model;
    String before = built(sum);
    Files.writeString(
        project.resolve(file), Files.readString(project.resolve(file)).replace(from, to));
    Run run = Run.in(project, "check", "--measure", "--json");
    assertThat(built(sum)).isEqualTo(before);
    ExampleWarehouse.build(project);
    assertThat(built(sum)).isNotEqualTo(before);
    assertThat(run.out())
        .contains(
            "{\"of\":\"sum(%s)\",\"before\":%s,\"after\":%s}"
                .formatted(column, before, built(sum)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      models/intermediate/int_customer_periods.sql | select | {{ config(post_hook='delete from {{ this }} where arr < 9000') }} select | hook
      models/intermediate/int_customer_periods.sql | select | {{ config(materialized='incremental') }} select | incremental
      models/intermediate/int_customer_periods.sql | is_paid | is_paid {% if var('strict', false) %} and false {% endif %} | not rendered
      models/intermediate/int_customer_periods.sql | select | {{ config(house_rule='strict') }} select | settings
      seeds/plans.csv | 2900 | 2900.4 | other types
      """)
  void whatInliningDoesNotApplyIsNotMeasuredNorAreItsReaders(
      String file, String from, String to, String reason) throws IOException {
    Files.writeString(
        project.resolve(file), Files.readString(project.resolve(file)).replace(from, to));
    assertThat(Run.in(project, "check", "--measure").out())
        .containsPattern("\n  arr_by_month +not measured\\. .*" + reason)
        .containsPattern("\n  metric arr +not measured\\. .*" + reason)
        .doesNotContain("as before");
  }

  @Test
  void onlyAmountsAreSummedAndABalanceHasNoTotal() throws IOException {
    Path periods = project.resolve("models/intermediate/reporting_periods.sql");
    Files.writeString(periods, Files.readString(periods).replace("'month'", "'week'"));
    assertThat(Run.in(project, "check", "--measure", "--json").out())
        .contains("sum(arr)", "sum(churned_customers)", "\"in 20")
        .doesNotContain(
            "sum(churn_rate)", "sum(paying_customers)", "sum(customer_id)", "over all time");
  }

  @Test
  void whatCannotBeRunSaysWhyAndNoWarehouseIsAnError() throws IOException {
    Files.writeString(
        project.resolve("models/marts/finance/cash_by_month.sql"),
        "select * from read_csv('raw/payments.csv')");
    assertThat(Run.in(project, "check", "--measure").out())
        .contains("not measured. After the change: read_csv()");
    Run.in(project, "index", "--warehouse", "");
    assertThat(Run.in(project, "check", "--measure").err()).contains("has no warehouse");
  }
}
