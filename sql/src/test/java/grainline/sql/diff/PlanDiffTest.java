package grainline.sql.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.sql.Fixtures;
import grainline.sql.SqlAnalyzer;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.text.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each case in {@code plan-diff.txt} has a title, two queries, and the changes between them. */
class PlanDiffTest {
  static final String DDL =
      """
    create table members (member_id int primary key, branch int, age int);
    create table loans (loan_id int primary key, member_id int, branch int, days int);
    create table fines (loan_id int, branch int, fee int);
    """;

  static BoundQuery bind(String sql) {
    return SqlAnalyzer.bind(sql, Dialect.DUCKDB, Fixtures.catalog(DDL));
  }

  @Test
  void explainsEachEdit() throws IOException {
    Path file = Path.of("src", "test", "resources", "plan-diff.txt");
    List<String> answered = new ArrayList<>();
    for (String fixture : Files.readString(file).split("\n\n", -1)) {
      List<String> lines = fixture.lines().limit(3).toList();
      answered.add(
          String.join("\n", lines)
              + "\n"
              + changes(bind(lines.get(1).substring(2)), bind(lines.get(2).substring(2))));
    }
    String text = String.join("\n", answered);
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
  }

  private static String changes(BoundQuery before, BoundQuery after) {
    PlanDiff diff = PlanDiff.between(before, Inputs.BY_NAME, after, Inputs.BY_NAME);
    StringBuilder text = new StringBuilder();
    for (RowChange change : diff.rows()) {
      text.append(
          "| %s %s: %s => %s\n"
              .formatted(
                  change.getClass().getSimpleName(),
                  change.direction(),
                  steps(before, change.gone()),
                  steps(after, change.added())));
    }
    for (ColumnChange.Recomputed change : diff.columns(ColumnChange.Recomputed.class)) {
      text.append(
          "| Recomputed %s: %s => %s\n"
              .formatted(
                  change.outputs(),
                  steps(before, List.of(change.before())),
                  steps(after, List.of(change.after()))));
    }
    return text.toString();
  }

  private static List<String> steps(BoundQuery query, List<? extends Step> steps) {
    return steps.stream().map(new StepText(new Definitions(query))::of).toList();
  }
}
