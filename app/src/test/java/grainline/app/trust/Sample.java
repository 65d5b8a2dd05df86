package grainline.app.trust;

import static org.assertj.core.api.Assertions.assertThat;

import grainline.app.cli.Run;
import grainline.io.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;

/**
 * A small workspace with a file of each stored format, as the first release wrote them. Never edit
 * those in {@code resources/stored}: a new format gets a sample beside them.
 */
record Sample(Path root) {
  static final Path CHECKOUT = Path.of(System.getProperty("grainline.checkout", "."));
  private static final Path FROZEN = CHECKOUT.resolve("app/src/test/resources/stored");

  static Sample at(Path root) throws IOException {
    Sample sample = new Sample(root);
    copy(FROZEN, root);
    Files.move(root.resolve("state"), sample.state(""));
    Files.writeString(sample.state(".gitignore"), "*\n");
    for (String name : List.of("history", "generated")) {
      Path dump = sample.state(name + ".sql");
      sample.execute(name + ".db", Files.readAllLines(dump).toArray(String[]::new));
      Files.delete(dump);
    }
    return sample;
  }

  Path state(String name) {
    return root.resolve(".grainline").resolve(name);
  }

  void execute(String database, String... statements) {
    try (Database opened = Database.open(state(database))) {
      Stream.of(statements).forEach(opened::run);
    }
  }

  /** Writes a file with a time long past, so that it counts as settled. */
  Sample write(String path, String text) throws IOException {
    Files.setLastModifiedTime(Files.writeString(root.resolve(path), text), FileTime.fromMillis(0));
    return this;
  }

  Sample commit() throws GitAPIException {
    try (Git git = Git.init().setDirectory(root.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Base").setAuthor("t", "t@example.com").setSign(false).call();
    }
    return this;
  }

  String head() throws IOException {
    try (Git git = Git.open(root.toFile())) {
      return git.getRepository().resolve("HEAD").name();
    }
  }

  String findings(String base) {
    return Run.in(root, "check", "--base", base).out();
  }

  /** The output of a command that has to succeed. */
  String run(String... words) {
    Run run = Run.in(root, words);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static void copy(Path from, Path to) throws IOException {
    for (Path file : files(from)) {
      Path copy = to.resolve(from.relativize(file).toString());
      Files.createDirectories(copy.getParent());
      Files.setLastModifiedTime(Files.copy(file, copy), FileTime.fromMillis(0));
    }
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
