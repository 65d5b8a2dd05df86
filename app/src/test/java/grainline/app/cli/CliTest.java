package grainline.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.EchoTool;
import grainline.tools.Tools;
import grainline.tools.frame.Tool;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CliTest {
  @TempDir Path folder;

  private Run run(String... words) {
    return Run.of(List.of(new EchoTool()), folder, Map.of(), "\uFEFFselect 1\r\n", words);
  }

  @Test
  void everyFormOfParameterReachesTheTool() {
    Run run =
        run(
            "echo",
            "héllo",
            "@world",
            "--down",
            "--limit",
            "0",
            "--read-input",
            "--select",
            "a",
            "b",
            "--json");
    assertThat(run.out())
        .isEqualTo(
            """
        {"query":"héllo @world","limit":0,"direction":"down","input":"select 1\\n",\
        "select":["a","b"],"rows_lost":null,"from_agent":false}
        """);
    assertThat(run.err()).isEmpty();
  }

  @Test
  void absentParametersTakeTheirFallback() {
    assertThat(run("echo", "x", "--json").out())
        .contains("\"limit\":20")
        .doesNotContain("direction");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      echo yes                 | 0 | ''
      echo no                  | 1 | ''
      echo misuse              | 2 | error: Cause. Fix.
      echo                     | 2 | QUERY
      ehco x                   | 2 | There is no command
      echo x --limt 3          | 2 | Did you mean --limit?
      echo x --limit many      | 2 | whole number
      echo x --limit=-1        | 2 | whole number
      echo x --up --down       | 2 | not both
      echo x -C .              | 2 | -C goes before the command
      --json echo x            | 2 | --json goes after the command
      -C nowhere echo x        | 2 | is not a folder
      echo defect              | 3 | This is a defect
      """)
  void exitStatusAndMessage(String line, int status, String message) {
    Run run = run(line.split(" "));
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.err()).contains(message).doesNotContain("\tat ");
    assertThat(run.err().lines().count()).isLessThanOrEqualTo(2);
  }

  @Test
  void anErrorIsStillOneJsonObject() {
    assertThat(run("echo", "misuse", "--json").out()).isEqualTo("{\"error\":\"Cause. Fix.\"}\n");
  }

  @Test
  void colourFollowsTheEnvironmentAndUsersTextStaysText() {
    List<EchoTool> tools = List.of(new EchoTool());
    assertThat(run("echo", "a\033[2Jb").out()).isEqualTo("a?[2Jb\n");
    assertThat(Run.of(tools, folder, Map.of("FORCE_COLOR", "1"), "", "echo", "a").out())
        .startsWith("\033[36ma");
    assertThat(
            Run.of(tools, folder, Map.of("FORCE_COLOR", "1", "NO_COLOR", "1"), "", "echo", "a")
                .out())
        .isEqualTo("a\n");
  }

  @Test
  void theWorkspaceIsTheNearestMarkedFolderThenTheGitRoot() throws IOException {
    Path deep = Files.createDirectories(folder.resolve("repo/project/models"));
    assertThat(Workspaces.find(deep, "..")).isEqualTo(deep.getParent());
    Files.createDirectory(folder.resolve("repo/.git"));
    assertThat(Workspaces.find(deep, null)).isEqualTo(folder.resolve("repo"));
    Files.createFile(folder.resolve("repo/project/grainline.yml"));
    assertThat(Workspaces.find(deep, null)).isEqualTo(folder.resolve("repo/project"));
    assertThat(run("-C", "repo", "echo", "where").out()).isEqualTo(folder.resolve("repo") + "\n");
  }

  @Test
  void everyCommandsHelpHasAnExampleOfItself() {
    for (Tool<?, ?> tool : Tools.all()) {
      String command = tool.offer().command();
      assertThat(Run.in(folder, command, "--help").out())
          .contains("Example:", "grainline " + command);
      assertThat(Run.in(folder, "--help").out()).contains("\n  " + command + " ");
    }
    assertThat(run("help", "echo").out()).contains("100% of them", "Default: 20");
    assertThat(run("--version").out()).matches("grainline \\d+\\.\\d+\\.\\d+\n");
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    Path script = Files.writeString(folder.resolve("completion.bash"), run("completion").out());
    String ask =
        "source \"$0\"; COMP_WORDS=(grainline echo --li); COMP_CWORD=2; COMP_LINE='grainline echo --li'; _complete_grainline; echo \"${COMPREPLY[*]}\"";
    Process bash = new ProcessBuilder("bash", "-c", ask, script.toString()).start();
    assertThat(bash.inputReader().readLine()).isEqualTo("--limit");
  }

  @Test
  void aLogGetsEachStepOnce() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    AtomicLong clock = new AtomicLong();
    try (ProgressLine progress =
        new ProgressLine(new PrintStream(err, true, StandardCharsets.UTF_8), false, clock::get)) {
      for (int i = 0; i < 3; i++) {
        clock.addAndGet(TimeUnit.MINUTES.toNanos(1));
        progress.report("Asking", i, 3);
        progress.report("Running", 0, 0);
      }
    }
    assertThat(err.toString(StandardCharsets.UTF_8).lines()).containsExactly("Asking", "Running");
  }

  @Test
  void progressWaitsThenRedrawsOneLineAndErasesIt() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    AtomicLong clock = new AtomicLong();
    try (ProgressLine progress =
        new ProgressLine(new PrintStream(err, true, StandardCharsets.UTF_8), true, clock::get)) {
      progress.report("Analyzing", 1, 4);
      assertThat(err.size()).isZero();
      progress.report("Analyzing", 2, 4);
      clock.set(TimeUnit.SECONDS.toNanos(1));
      progress.report("Analyzing", 2, 4);
    }
    assertThat(err.toString(StandardCharsets.UTF_8))
        .isEqualTo("\r\033[KAnalyzing " + "█".repeat(10) + "░".repeat(10) + " 2/4\r\033[K");
  }
}
