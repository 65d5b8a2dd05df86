package grainline.tools.check;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.compiler.view.RevisionView;
import grainline.diff.Mutations;
import grainline.diff.Project;
import grainline.tools.Commits;
import grainline.tools.cause.RootCauseTool;
import grainline.tools.frame.Requests;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.cause.Diagnosis;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hides one fault among harmless commits, and asks for the cause by the dashboard's name alone. */
class InjectedFaultTest {
  private static final int FAULTS = 40;
  private static final List<String> SHOWN = List.of("arr", "regions", "cash", "mailing");

  @TempDir Path folder;

  private static Project project() {
    Project project = new Project();
    project.others.put(
        "models/dashboards.yml",
        SHOWN.stream()
            .map(
                model ->
                    "- {name: %s_page, type: dashboard, owner: {name: Data}, depends_on: [\"ref('%s')\"]}\n"
                        .formatted(model, model))
            .collect(Collectors.joining("", "exposures:\n", "")));
    return project;
  }

  @Test
  void theCauseRanksFirst() throws Exception {
    List<Integer> ranks = new ArrayList<>();
    try (Context context = new Context(folder, name -> null, Progress.SILENT);
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement database = connection.createStatement()) {
      RevisionView base = project().compile();
      Mutations.fill(database, new Random(1));
      Map<String, String> good = Mutations.build(database, project(), base);
      for (int seed = 0; ranks.size() < FAULTS; seed++) {
        Random random = new Random(seed * 7919L + 3);
        List<Map<String, String>> history = new ArrayList<>(List.of(project().files()));
        Project project = project();
        String shown = SHOWN.get(seed % SHOWN.size());
        int faulty = 1 + random.nextInt(4);
        List<String> edited = List.of();
        for (int step = 1; step <= 5; step++) {
          Map<String, String> before = new HashMap<>(project.models);
          if (step != faulty && random.nextInt(4) == 0) {
            project.others.put(
                "models/extra_" + step + ".sql", "select count(*) as n from {{ ref('facts') }}");
          } else {
            Mutations.mutate(
                project, step == faulty ? Mutations.CHANGES : Mutations.REWRITES, random);
          }
          if (step == faulty) {
            edited =
                before.keySet().stream()
                    .filter(name -> !before.get(name).equals(project.models.get(name)))
                    .toList();
          }
          history.add(project.files());
        }
        Map<String, String> now = Mutations.build(database, project, base);
        if (!now.containsValue("fails") && !now.get(shown).equals(good.get(shown))) {
          ranks.add(
              rank(
                  folder.resolve("case" + seed),
                  history,
                  faulty,
                  edited.getFirst(),
                  shown + "_page"));
        }
      }
    }
    System.out.println("Ranks of the cause: " + ranks);
    assertThat(ranks).allMatch(rank -> rank >= 1 && rank <= 3);
    assertThat(ranks).filteredOn(rank -> rank == 1).hasSizeGreaterThanOrEqualTo(FAULTS * 9 / 10);
  }

  private static int rank(
      Path root, List<Map<String, String>> history, int faulty, String model, String dashboard)
      throws Exception {
    List<String> commits = new ArrayList<>();
    for (Map<String, String> files : history) {
      commits.add(
          Commits.add(
              root,
              files,
              Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofDays(3L * commits.size()))));
    }
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      Diagnosis diagnosis =
          new RootCauseTool()
              .run(
                  Requests.bind(
                      RootCauseTool.Request.class, Map.of("name", dashboard), Caller.AGENT),
                  context);
      return diagnosis.candidates().stream()
              .map(candidate -> candidate.name() + candidate.commit())
              .toList()
              .indexOf(model + commits.get(faulty))
          + 1;
    }
  }
}
