package grainline.tools.sql;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.core.Diagnostic;
import grainline.core.Witness;
import grainline.tools.answer.WitnessText;
import grainline.tools.frame.Requests;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code sql --witness} on each query in {@code witness.txt}, over the tables of its first
 * paragraph. A query follows its {@code # dialect: title}, and the answer's lines start with a bar.
 * {@code -Dgrainline.rewrite=true} writes those anew.
 */
class WitnessTest {
  private static final Path FILE = Path.of("src", "test", "resources", "sql", "witness.txt");

  @TempDir Path folder;

  @Test
  void answers() throws IOException {
    List<String> parts = List.of(Files.readString(FILE).split("\n\n(?=# )", -1));
    Files.writeString(folder.resolve("tables.sql"), parts.getFirst());
    List<String> answered = new ArrayList<>(List.of(parts.getFirst()));
    for (String fixture : parts.subList(1, parts.size())) {
      String question = fixture.replaceAll("(?m)^\\|.*\n?", "").strip();
      answered.add(question + "\n" + answer(question).replaceAll("(?m)^", "| ").strip());
    }
    String text = String.join("\n\n", answered) + "\n";
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(FILE, text);
    }
    assertThat(text).isEqualTo(Files.readString(FILE));
  }

  private String answer(String question) {
    Map<String, Object> request =
        Map.of(
            "sql", question.substring(question.indexOf('\n')),
            "dialect", question.substring(2, question.indexOf(':')),
            "ddl", folder.resolve("tables.sql").toString(),
            "witness", true);
    try (Context context = new Context(folder, name -> null, Progress.SILENT)) {
      List<Diagnostic> findings =
          new SqlTool()
              .run(Requests.bind(SqlTool.Request.class, request, Caller.PERSON), context)
              .findings();
      StringBuilder text = new StringBuilder(findings.isEmpty() ? "nothing" : "");
      for (Diagnostic finding : findings) {
        Witness witness = finding.witness();
        text.append(finding.code())
            .append(": ")
            .append(
                witness == null
                    ? "none: " + finding.noWitness() + "\n"
                    : witness.summary() + "\n" + WitnessText.tables(witness));
      }
      return text.toString().strip();
    }
  }
}
