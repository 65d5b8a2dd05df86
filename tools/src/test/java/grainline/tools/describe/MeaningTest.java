package grainline.tools.describe;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Progress;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.tools.metric.MetricTool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Asks a question of each project in {@code resources/meaning}. After its {@code # title}, a
 * project has a line {@code FILE: TEXT} for each file of its models folder, a line that starts with
 * {@code ?} for each question, and the answers' lines, which start with a bar. A question is a
 * section of {@code describe} and a model, or {@code metric} and one or two names. {@code
 * -Dgrainline.rewrite=true} writes the answers anew.
 */
class MeaningTest {
  @TempDir Path folder;

  @Test
  void grain() throws IOException {
    check("grain.txt");
  }

  @Test
  void population() throws IOException {
    check("population.txt");
  }

  @Test
  void numbers() throws IOException {
    check("numbers.txt");
  }

  private void check(String name) throws IOException {
    Path file = Path.of("src", "test", "resources", "meaning", name);
    List<String> answered = new ArrayList<>();
    for (String fixture : Files.readString(file).split("\n\n(?=# )", -1)) {
      List<String> lines =
          fixture.lines().filter(line -> !line.isBlank() && !line.startsWith("|")).toList();
      answered.add(answer(lines, folder.resolve("project" + answered.size())));
    }
    String text = String.join("\n", answered);
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
  }

  private static String answer(List<String> lines, Path root) throws IOException {
    Path models = Files.createDirectories(root.resolve("models"));
    Files.writeString(root.resolve("dbt_project.yml"), "name: library\n");
    Files.writeString(root.resolve("grainline.yml"), "dialect: snowflake\n");
    StringBuilder text = new StringBuilder();
    try (Context context = new Context(root, name -> null, Progress.SILENT)) {
      for (String line : lines) {
        text.append(line).append('\n');
        if (line.startsWith("? ")) {
          ask(line.split(" ", -1), context)
              .forEach(each -> text.append("| " + each.strip() + "\n"));
        } else if (!line.startsWith("# ")) {
          String[] file = line.split(": ", 2);
          Path place = file[0].equals("grainline.yml") ? root : models;
          Files.writeString(place.resolve(file[0]), file[1].replace("\\n", "\n"));
        }
      }
    }
    return text.toString();
  }

  private static Stream<String> ask(String[] words, Context context) {
    if (words[1].equals("metric")) {
      Map<String, Object> arguments =
          words.length > 3
              ? Map.of("name", words[2], "against", words[3])
              : Map.of("name", words[2]);
      return lines(new MetricTool(), arguments, context)
          .filter(line -> !line.isBlank() && !line.startsWith("revision "));
    }
    return lines(new DescribeTool(), Map.of("name", words[2]), context)
        .dropWhile(line -> !line.startsWith(words[1]))
        .skip(1)
        .takeWhile(line -> !line.isBlank());
  }

  private static <Q extends Record, R extends Record> Stream<String> lines(
      Tool<Q, R> tool, Map<String, Object> arguments, Context context) {
    Text out = new Text(false);
    tool.print(tool.run(Requests.bind(tool.requestType(), arguments, Caller.PERSON), context), out);
    return out.toString().lines();
  }
}
