package grainline.app.hook;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.cli.Run;
import grainline.app.install.Example;
import grainline.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HookTest {
  private static final String EDIT =
      "{\"session_id\":\"s\",\"tool_name\":\"Edit\",\"tool_input\":{\"file_path\":\"/x/a.sql\"}}";

  @TempDir Path repository;

  @Test
  void beforeACommitWhatIsStagedCountsAndNotTheWorkingTree() throws IOException {
    Checkout checkout = new Checkout(repository);
    checkout.periods("month", "week");
    Files.writeString(checkout.folder.resolve("models/fresh.sql"), "select 1 as one");
    checkout.git("add", "models/fresh.sql");
    assertThat(checkout.hook("git", Map.of(), "").status()).isZero();

    checkout.git("add", Checkout.PERIODS);
    checkout.periods("week", "month");
    byte[] index = Files.readAllBytes(repository.resolve(".git/index"));
    Run run = checkout.hook("git", Map.of(), "");
    assertThat(run.status()).as(run.err()).isOne();
    assertThat(run.out()).contains("board_deck", "--no-verify");
    assertThat(repository.resolve(".git/index")).hasBinaryContent(index);
  }

  @Test
  void filesInFoldersThatAreNotReadDoNotStopACommit() throws IOException {
    Checkout checkout = new Checkout(repository);
    for (String file :
        List.of(
            ".claude/edited.md", ".cursor/deleted.md", ".agents/new.md", "node_modules/a.sql")) {
      Files.createDirectories(checkout.folder.resolve(file).getParent());
      Files.writeString(checkout.folder.resolve(file), "select 1");
    }
    checkout.git("add", ".claude", ".cursor");
    checkout.git("commit", "-m", "Skills");
    Files.writeString(checkout.folder.resolve(".claude/edited.md"), "Edited");
    Files.delete(checkout.folder.resolve(".cursor/deleted.md"));
    Files.writeString(checkout.folder.resolve("models/fresh.sql"), "select 1 as one");
    checkout.git("add", "models/fresh.sql");
    Run run = checkout.hook("git", Map.of(), "");
    assertThat(run.status()).as(run.err()).isZero();

    checkout.periods("month", "week");
    checkout.git("add", Checkout.PERIODS);
    Files.delete(checkout.folder.resolve(Checkout.PERIODS));
    assertThat(checkout.hook("git", Map.of(), "").out()).contains("4.3×");
  }

  @Test
  void aFolderThatIsDeletedButNotStagedStillCounts() throws IOException {
    Checkout checkout = new Checkout(repository);
    List<String> files = List.of("reports/old.sql", "node_modules/a.sql", "drafts/new.sql");
    for (String file : files) {
      Files.createDirectories(checkout.folder.resolve(file).getParent());
      Files.writeString(checkout.folder.resolve(file), "create table t as select 1 as one");
    }
    checkout.git("add", "reports", "node_modules");
    checkout.git("commit", "-m", "Reports");
    checkout.git("add", "drafts");
    String before = checkout.hook("git", Map.of(), "").out();
    for (String file : files) {
      Files.delete(checkout.folder.resolve(file));
      Files.delete(checkout.folder.resolve(file).getParent());
    }
    Run run = checkout.hook("git", Map.of(), "");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).isNotEmpty().isEqualTo(before);
  }

  @Test
  void aCommitThatOnlyDeletesAModelOrEditsOtherInputsIsChecked() throws IOException {
    Checkout checkout = new Checkout(repository);
    Files.writeString(
        checkout.folder.resolve("models/scored.py"),
        "def model(dbt, session):\n    return dbt.ref('plans')\n");
    checkout.git("add", ".");
    checkout.git("commit", "-m", "Score");
    checkout.git("rm", Checkout.PERIODS);
    assertThat(checkout.hook("git", Map.of(), "").status()).isOne();
    for (String file :
        List.of(
            "models/scored.py",
            "seeds/plans.csv",
            "dbt_project.yml",
            "macros/unused.sql",
            "models/fresh.sql.j2",
            "fresh.view.lkml")) {
      checkout.git("reset", "--hard");
      Files.writeString(
          checkout.folder.resolve(file),
          "\n\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
      checkout.git("add", file);
      assertThat(checkout.hook("git", Map.of(), "").out()).as(file).isNotEmpty();
    }
    assertThat(Path.of("..", ".pre-commit-hooks.yaml")).content().contains("always_run: true");
  }

  @Test
  void withNoMainBranchCheckStopsAndTheHooksGoOn(@TempDir Path elsewhere) throws IOException {
    Checkout checkout = new Checkout(repository);
    checkout.periods("month", "week");
    assertThat(Run.in(checkout.folder, "-C", ".", "check").status()).isOne();
    checkout.git("branch", "-m", "prod");
    Run run = Run.in(checkout.folder, "-C", ".", "check");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("no main branch", "--base");
    assertThat(checkout.hook("claude", Map.of(), EDIT).out()).contains("board_deck");

    checkout.git("branch", "main");
    checkout.git("commit", "-am", "Weekly");
    checkout.git("clone", "--depth=1", repository.toUri().toString(), elsewhere.toString());
    assertThat(Run.in(elsewhere, "check").err()).contains("only one branch");
  }

  @Test
  void anAgentHearsOfABreakingEditOnceAndOfNothingElse() throws IOException {
    Checkout checkout = new Checkout(repository);
    assertThat(checkout.hook("claude", Map.of(), EDIT).out()).isEmpty();
    checkout.periods("month", "week");
    assertThat(checkout.hook("claude", Map.of(), EDIT.replace("Edit", "Read")).out()).isEmpty();
    Run run = checkout.hook("claude", Map.of(), EDIT);
    assertThat(run.status()).isZero();
    assertThat(run.out()).startsWith("{\"hookSpecificOutput\":").contains("board_deck");
    assertThat(checkout.hook("claude", Map.of(), EDIT).out()).isEmpty();
    assertThat(checkout.hook("cursor", Map.of(), EDIT.replace("\"s\"", "\"t\"")).out())
        .startsWith("{\"additional_context\":");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"file_path": "/x/my views/a.view.lkml"}                                  | true
      {"file_path": "/x/a.sql.j2"}                                              | true
      {"replacements": [{"filePath": "/x/Sales.tmdl"}]}                         | true
      {"command": "*** Begin Patch\\n*** Update File: a.lkml\\n@@\\n*** End Patch"} | true
      {"file_path": "/x/a.png", "content": "one\\nsee a.sql"}                    | false
      """)
  void anEditOfAnyFileThatIsReadIsChecked(String input, boolean checked) {
    String event = "{\"tool_name\": \"Edit\", \"tool_input\": " + input + "}";
    assertThat(
            Run.of(Tools.all(), repository, Map.of(), event, "hook", "claude")
                .out()
                .contains("could not check"))
        .isEqualTo(checked);
  }

  @Test
  void withoutGitAnAgentIsToldThatNothingWasChecked() {
    Example.copyTo(repository);
    assertThat(Run.of(Tools.all(), repository, Map.of(), EDIT, "hook", "codex").out())
        .contains("could not check");
  }
}
