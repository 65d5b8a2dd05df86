package grainline.tools.sql;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.core.Diagnostic;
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
 * Runs {@code sql --all} on each project in {@code intent.txt}. After its {@code # title}, a
 * project has a line {@code FILE: TEXT} for each file of its models folder, and then the answer's
 * lines, which start with a bar. {@code -Dgrainline.rewrite=true} writes those anew.
 */
class IntentTest {
  private static final Path FILE = Path.of("src", "test", "resources", "sql", "intent.txt");

  @TempDir Path folder;

  @Test
  void answers() throws IOException {
    List<String> answered = new ArrayList<>();
    for (String fixture : Files.readString(FILE).split("\n\n(?=# )", -1)) {
      String question = fixture.replaceAll("(?m)^\\|.*\n?", "").strip();
      answered.add(question + "\n" + answer(question, folder.resolve("project" + answered.size())));
    }
    String text = String.join("\n", answered);
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(FILE, text);
    }
    assertThat(text).isEqualTo(Files.readString(FILE));
  }

  private static String answer(String project, Path root) throws IOException {
    Path models = Files.createDirectories(root.resolve("models"));
    Files.writeString(root.resolve("dbt_project.yml"), "name: library\n");
    Files.writeString(root.resolve("grainline.yml"), "dialect: snowflake\n");
    for (String line : project.lines().skip(1).toList()) {
      String[] file = line.split(": ", 2);
      Files.writeString(models.resolve(file[0]), file[1].replace("\\n", "\n"));
    }
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      SqlTool.Result result =
          new SqlTool()
              .run(
                  Requests.bind(SqlTool.Request.class, Map.of("all", true), Caller.PERSON),
                  context);
      assertThat(result.unknown()).isEmpty();
      StringBuilder text = new StringBuilder(result.findings().isEmpty() ? "| nothing\n" : "");
      for (Diagnostic finding : result.findings()) {
        text.append(
            "| %s %s %s: %s\n"
                .formatted(
                    finding.severity(), finding.code(), finding.location(), finding.message()));
        finding
            .because()
            .forEach(
                each ->
                    text.append(
                        "|   because %s:%d: %s\n"
                            .formatted(each.file(), each.line(), each.text())));
        finding
            .intent()
            .forEach(
                each ->
                    text.append(
                        "|   %s %s: %s\n".formatted(each.source(), each.file(), each.text())));
        finding.reaches().forEach(each -> text.append("|   reaches " + each + "\n"));
        text.append("|   help " + finding.help() + "\n");
      }
      return text.toString();
    }
  }
}
