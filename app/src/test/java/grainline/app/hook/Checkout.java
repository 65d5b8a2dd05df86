package grainline.app.hook;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.cli.Run;
import grainline.app.install.Example;
import grainline.io.snapshot.Git;
import grainline.tools.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The example in a git repository, for tests of what runs {@code check}. */
final class Checkout {
  static final String PERIODS = "models/intermediate/reporting_periods.sql";

  final Path folder;

  Checkout(Path repository) {
    folder = repository.resolve("an alytics");
    Example.copyTo(folder);
    assertThat(Git.read(repository, "init", "--initial-branch=main")).isPresent();
    git("add", ".");
    git("commit", "-m", "Start");
  }

  void git(String... arguments) {
    String[] words =
        Stream.concat(
                Stream.of(
                    "-c",
                    "user.name=t",
                    "-c",
                    "user.email=t@example.org",
                    "-c",
                    "commit.gpgsign=false"),
                Stream.of(arguments))
            .toArray(String[]::new);
    assertThat(Git.read(folder, words)).as(String.join(" ", arguments)).isPresent();
  }

  void periods(String from, String to) throws IOException {
    Files.writeString(
        folder.resolve(PERIODS),
        Files.readString(folder.resolve(PERIODS)).replace("'" + from + "'", "'" + to + "'"));
  }

  Run hook(String host, Map<String, String> environment, String input) {
    return Run.of(Tools.all(), folder, environment, input, "-C", ".", "hook", host);
  }
}
