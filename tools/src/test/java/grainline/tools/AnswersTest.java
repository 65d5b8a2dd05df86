package grainline.tools;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.core.UsageException;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the cases in {@code src/test/resources/answers}. Each is a dbt project with no profile and a
 * source {@code raw}, and has these lines after its {@code # title}:
 *
 * <pre>
 * PATH: TEXT                 a file, with \n for a line break
 * $ COMMAND NAME=VALUE ...   a question, with + for a space in a value
 * | TEXT                     a line of its answer; -Dgrainline.rewrite=true writes these anew
 * </pre>
 */
class AnswersTest {
  private static final Path FOLDER = Path.of("src", "test", "resources", "answers");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"checkout", "joins", "choice", "witnesses", "rename", "fix"})
  void answers(String name) throws IOException {
    Path file = FOLDER.resolve(name + ".txt");
    List<String> answered = new ArrayList<>();
    for (String fixture : Files.readString(file).split("\n\n(?=# )", -1)) {
      answered.add(check(fixture, folder.resolve("project" + answered.size())));
    }
    String text = String.join("\n", answered);
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
  }

  private static String check(String fixture, Path root) throws IOException {
    write(root, "dbt_project.yml", "name: library\nprofile: library\n");
    write(
        root,
        "models/sources.yml",
        "sources: [{name: raw, tables: [{name: loans}, {name: members}, {name: books}, {name: fines}]}]");
    StringBuilder text = new StringBuilder();
    for (String line : fixture.lines().filter(each -> !each.startsWith("|")).toList()) {
      text.append(line).append('\n');
      if (line.startsWith("$ ")) {
        answer(root, line.substring(2).split(" ", -1))
            .replaceAll("(?m)^.*revision [0-9a-f]{8} .*\n|^\\\\ No newline.*\n", "")
            .strip()
            .lines()
            .forEach(each -> text.append(("| " + each).stripTrailing()).append('\n'));
      } else if (!line.startsWith("# ")) {
        String[] file = line.split(": ", 2);
        write(root, file[0], file[1].replace("\\n", "\n"));
      }
    }
    return text.toString();
  }

  private static String answer(Path root, String[] words) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 1; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      values.put(pair[0], pair[1].replace('+', ' '));
    }
    Tool<?, ?> tool =
        Tools.all().stream()
            .filter(each -> each.offer().command().equals(words[0]))
            .findFirst()
            .orElseThrow();
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      return Outcome.of(tool, values, Caller.PERSON, context).text(false);
    } catch (UsageException refusal) {
      return "refused: " + refusal.getMessage();
    }
  }

  private static void write(Path root, String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }
}
