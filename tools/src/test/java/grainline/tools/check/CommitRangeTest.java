package grainline.tools.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import grainline.compiler.Progress;
import grainline.core.Diagnostic;
import grainline.core.UsageException;
import grainline.io.snapshot.Git;
import grainline.tools.frame.Requests;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** main edits a after the branch left it, the branch edits b and c, and d is edited on disk. */
class CommitRangeTest {
  @TempDir static Path root;

  @BeforeAll
  static void history() throws IOException {
    Files.createDirectories(root.resolve("models"));
    Files.writeString(root.resolve("dbt_project.yml"), "name: shop\n");
    for (String model : "a b c d".split(" ", -1)) {
      write(model, 1);
    }
    git("init", "--initial-branch=main");
    commit("first");
    git("checkout", "-b", "branch");
    write("b", 2);
    commit("second");
    write("c", 2);
    commit("third");
    git("checkout", "main");
    write("a", 2);
    commit("fourth");
    write("d", 2);
  }

  private static void write(String model, int least) throws IOException {
    Files.writeString(
        root.resolve("models/" + model + ".sql"), "select id from raw.t where id > " + least);
  }

  private static void commit(String tag) {
    git("add", ".");
    git("commit", "-m", tag);
    git("tag", tag);
  }

  private static void git(String... words) {
    git(root, words);
  }

  private static void git(Path folder, String... words) {
    Stream<String> settings =
        Stream.of("user.name=t", "user.email=t@example.org", "commit.gpgsign=false")
            .flatMap(setting -> Stream.of("-c", setting));
    assertThat(Git.read(folder, Stream.concat(settings, Stream.of(words)).toArray(String[]::new)))
        .isPresent();
  }

  private static CheckTool.Result check(String commit, String base) {
    return check(root, commit, base);
  }

  private static CheckTool.Result check(Path workspace, String commit, String base) {
    Map<String, String> options = new HashMap<>(Map.of("commit", commit, "base", base));
    options.values().removeIf(String::isEmpty);
    try (Context context = new Context(workspace, name -> null, Progress.SILENT)) {
      return new CheckTool()
          .run(Requests.bind(CheckTool.Request.class, options, Caller.PERSON), context);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "second, '', b",
    "'', second^!, b",
    "first..third, '', b c",
    "'', first..third, b c",
    "third, first, b c",
    "main..branch, '', a b c",
    "main...branch, '', b c",
    "first.., '', a",
    "'', first, a d"
  })
  void onlyWhatLiesBetweenTheEndsIsFound(String commit, String base, String models) {
    assertThat(check(commit, base).findings())
        .extracting(Diagnostic::name)
        .containsExactlyInAnyOrder(models.split(" ", -1));
  }

  @Test
  void aRangeOfOneRootLeavesTheEditsOfTheOthersOut(@TempDir Path other) throws IOException {
    Files.writeString(
        other.resolve("grainline.yml"), "roots: [{name: shop, path: '" + root + "'}]");
    Files.writeString(other.resolve("e.sql"), "create view e as select 1 as one");
    git(other, "init", "--initial-branch=main");
    git(other, "add", ".");
    git(other, "commit", "-m", "e");
    Files.writeString(other.resolve("e.sql"), "create view e as select 2 as one");
    assertThat(check(other, "shop=main...branch", "").findings())
        .extracting(Diagnostic::name)
        .containsExactlyInAnyOrder("b", "c");
  }

  @Test
  void theVerdictNamesBothEnds() {
    assertThat(ReportParts.verdict(check("second", "")))
        .matches("Passed at \\p{XDigit}{8} against \\p{XDigit}{8}: .*");
    assertThat(check("", "first").head()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "first, '', first has no parent",
    "first..nope, '', no revision nope",
    "nope...third, '', no merge base",
    "first..third, first, its own base",
    "a..b..c, '', no revision b..c"
  })
  void aWrongRangeSaysWhy(String commit, String base, String reason) {
    assertThatThrownBy(() -> check(commit, base))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("null");
  }
}
