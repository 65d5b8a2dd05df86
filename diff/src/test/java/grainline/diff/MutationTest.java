package grainline.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.view.RevisionView;
import grainline.diff.rules.Findings;
import grainline.graph.Node;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * Makes seeded edits, runs both revisions on DuckDB, and compares what changed with what was said.
 */
class MutationTest {
  private static final int ROUNDS = Integer.getInteger("grainline.mutations", 120);

  @Test
  void nothingThatChangesIsMissedAndRewritesAreSilent() throws SQLException {
    int silent = 0;
    int really = 0;
    int rewrites = 0;
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      RevisionView base = new Project().compile();
      Map<String, String> before = Map.of();
      for (int round = 0; round < ROUNDS; round++) {
        Random random = new Random(round * 7919L + 1);
        if (round % 20 == 0) {
          Mutations.fill(database, random);
          before = Mutations.build(database, new Project(), base);
          assertThat(before).doesNotContainValue("fails");
        }
        boolean harmless = round % 2 == 0;
        Project project = new Project();
        Mutations.mutate(project, harmless ? Mutations.REWRITES : Mutations.CHANGES, random);
        for (int more = random.nextInt(3); more > 0; more--) {
          Mutations.mutate(project, Mutations.REWRITES, random);
        }
        Comparison comparison = new Comparison(base, project.compile());
        Map<String, String> after = Mutations.build(database, project, base);
        Map<String, String> old = before;
        List<String> changed =
            after.keySet().stream().filter(name -> !after.get(name).equals(old.get(name))).toList();
        assertThat(comparison.affected())
            .extracting(Node::name)
            .as(project.models.toString())
            .containsAll(changed);
        assertThat(changed.isEmpty() || !Findings.of(comparison).isEmpty())
            .as(project.models.toString())
            .isTrue();
        really += changed.isEmpty() ? 0 : 1;
        // Two rewrites together can make a model that does not build.
        harmless &= changed.isEmpty();
        rewrites += harmless ? 1 : 0;
        if (harmless && comparison.affected().isEmpty() && Findings.of(comparison).isEmpty()) {
          silent++;
        } else if (harmless) {
          Map<String, String> edited = new HashMap<>(project.models);
          edited.entrySet().removeAll(new Project().models.entrySet());
          System.out.println("Not silent: " + edited);
        }
      }
    }
    System.out.println(
        silent + " of " + rewrites + " rewrites silent; " + really + " edits changed a result");
    assertThat(silent).isGreaterThanOrEqualTo(rewrites * 95 / 100).isGreaterThan(ROUNDS / 3);
    assertThat(really).isGreaterThan(ROUNDS / 3);
  }
}
