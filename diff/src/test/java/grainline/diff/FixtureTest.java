package grainline.diff;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.compiler.Workers;
import grainline.compiler.view.Exclusions;
import grainline.compiler.view.RevisionView;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.rules.Findings;
import grainline.diff.rules.UncheckedFiles;
import grainline.diff.rules.Verdict;
import grainline.graph.Node;
import grainline.io.json.Json;
import grainline.io.snapshot.MemorySnapshot;
import grainline.io.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the cases in {@code src/test/resources/check}. Each starts from the files of {@code
 * base.txt}, and has these lines after its {@code # title}:
 *
 * <pre>
 * = PATH               a file of both revisions, with its text indented below
 * + PATH               a file as the change leaves it
 * - PATH               a file that the change deletes
 * ~ PATH: OLD => NEW   an edit
 * | TEXT               a line of the answer; -Dgrainline.rewrite=true writes these anew
 * </pre>
 */
class FixtureTest {
  private static final Path FOLDER = Path.of("src", "test", "resources", "check");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "settings",
        "incremental",
        "scripts",
        "branches",
        "builds",
        "files",
        "regressions",
        "types"
      })
  void answers(String name) throws IOException {
    Path file = FOLDER.resolve(name + ".txt");
    String base = Files.readString(FOLDER.resolve("base.txt"));
    List<String> answered = new ArrayList<>();
    for (String fixture : Files.readString(file).split("\n\n(?=# )", -1)) {
      String question = fixture.replaceAll("(?m)^\\|.*\n?", "").strip();
      answered.add(question + "\n" + answer(base + question));
    }
    String text = String.join("\n", answered);
    if (Boolean.getBoolean("grainline.rewrite")) {
      Files.writeString(file, text);
    }
    assertThat(text).isEqualTo(Files.readString(file));
  }

  private String answer(String fixture) {
    Map<String, String> before = new HashMap<>();
    Map<String, String> after = new HashMap<>();
    for (String step : fixture.split("\n(?=\\S)", -1)) {
      String path = step.substring(2).split("[:\n]", -1)[0];
      String rest = step.substring(2 + path.length());
      String text = rest.replace("\n  ", "\n").replaceFirst("^\n", "") + "\n";
      switch (step.charAt(0)) {
        case '=' -> Stream.of(before, after).forEach(files -> files.put(path, text));
        case '+' -> after.put(path, text);
        case '-' -> after.remove(path);
        case '~' -> {
          String[] edit = rest.substring(2).replace("\\n", "\n").split(" => ?", -1);
          assertThat(after.get(path)).contains(edit[0]);
          after.put(path, after.get(path).replace(edit[0], edit[1]));
        }
        default -> assertThat(step).startsWith("# ");
      }
    }
    Snapshot base = new MemorySnapshot(before);
    Snapshot head = new MemorySnapshot(after);
    Exclusions compiled = Exclusions.agreed(base, head);
    return Workers.call(
        () ->
            lines(
                new Comparison(
                    new RevisionView(Project.compile(compiled.base()), base),
                    new RevisionView(Project.compile(compiled.head()), head))));
  }

  private static String lines(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    Verdict verdict = new Verdict(comparison);
    for (Diagnostic finding : Findings.of(comparison)) {
      lines.add(
          "%s%s %s %s:%d: %s"
              .formatted(
                  Json.label(finding.severity()),
                  finding.severity() != Severity.ERROR && verdict.fails(finding)
                      ? " that fails"
                      : "",
                  finding.code(),
                  finding.file(),
                  finding.line(),
                  finding.message()));
      finding
          .intent()
          .forEach(
              intent ->
                  lines.add(
                      "  intent %s:%d: %s".formatted(intent.file(), intent.line(), intent.text())));
    }
    comparison.changes().stream()
        .filter(change -> !change.refresh().isEmpty())
        .forEach(
            change ->
                lines.add(
                    "refresh " + comparison.head.name(change.id()) + ": " + change.refresh()));
    UncheckedFiles.of(comparison, file -> file.endsWith(".py"))
        .forEach(each -> lines.add("unchecked " + each.file() + ": " + each.reason()));
    lines.add("affected: " + comparison.affected().stream().map(Node::name).sorted().toList());
    return lines.stream().map(line -> "| " + line + "\n").collect(Collectors.joining());
  }
}
