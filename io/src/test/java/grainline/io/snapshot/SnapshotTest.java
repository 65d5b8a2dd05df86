package grainline.io.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.util.FS;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
  @TempDir Path root;

  private Path write(String path, String text) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  @Test
  void aWalkKeepsInputsAndLeavesClutter() throws IOException {
    List<String> kept =
        List.of(
            ".github/CODEOWNERS",
            "dbt_packages/utils/macros/a.sql",
            "dbt_project.yml",
            "models/logs/b.sql",
            "models/target/my model.sql",
            "target/manifest.json");
    List<String> left =
        List.of(
            ".git/HEAD",
            ".grainline/graph.db",
            "env/pyvenv.cfg",
            "env/lib/dbt_project.yml",
            "logs/dbt.log",
            "models/._b.sql",
            "node_modules/x/a.sql",
            "target/compiled/a.sql");
    for (String path : Stream.concat(kept.stream(), left.stream()).toList()) {
      write(path, "");
    }
    assertThat(WorkingTree.scan(root).files()).isEqualTo(kept);
  }

  @Test
  void aLocalPackageIsFollowedOnceAndOtherLoopsAreNot() throws IOException {
    write("macros/m.sql", "");
    Files.createDirectories(root.resolve("tests/dbt_packages"));
    Files.createSymbolicLink(root.resolve("tests/dbt_packages/own"), root);
    Files.createSymbolicLink(root.resolve("macros/loop"), root);
    Files.createSymbolicLink(root.resolve("dangling.sql"), root.resolve("gone"));
    WorkingTree tree = WorkingTree.scan(root);
    assertThat(tree.files()).containsExactly("macros/m.sql", "tests/dbt_packages/own/macros/m.sql");
    assertThat(tree.unreadableFolders()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,false",
    "UTF-8,true",
    "windows-1252,false",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-16LE,false"
  })
  void everyEncodingReadsAlike(String charset, boolean mark) throws IOException {
    String saved = (mark ? "\uFEFF" : "") + "select 'café – €'\r\nfrom t\r";
    Files.write(root.resolve("a.sql"), saved.getBytes(Charset.forName(charset)));
    assertThat(WorkingTree.scan(root).text("a.sql")).isEqualTo("select 'café – €'\nfrom t\n");
  }

  @Test
  void noLinkIsFollowedOutOfTheRootsButThatOfALocalPackage(@TempDir Path away) throws IOException {
    Files.writeString(away.resolve("a.sql"), "select 1");
    Files.createDirectories(root.resolve("dbt_packages"));
    Files.createSymbolicLink(root.resolve("dbt_packages/local"), away);
    Files.createSymbolicLink(root.resolve("models"), away);
    Files.createSymbolicLink(root.resolve("b.sql"), away.resolve("a.sql"));
    WorkingTree tree = WorkingTree.scan(root);
    assertThat(tree.files()).containsExactly("b.sql", "dbt_packages/local/a.sql");
    assertThat(tree.foldersLinkedOut()).containsExactly("models");
    assertThatThrownBy(() -> tree.text("b.sql"))
        .hasMessageContaining("out of the workspace's roots");
    assertThat(WorkingTree.scan(root, List.of(root, away)).text("models/a.sql"))
        .isEqualTo("select 1");
  }

  @Test
  void aVersionIsStableOnlyOnceAFileHasSettled() throws IOException {
    Path file = write("a.sql", "1");
    Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis() / 1000 * 1000));
    String young = WorkingTree.scan(root).version("a.sql");
    assertThat(WorkingTree.scan(root).version("a.sql")).isNotEqualTo(young);
    Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
    String settled = WorkingTree.scan(root).version("a.sql");
    assertThat(WorkingTree.scan(root).version("a.sql")).isEqualTo(settled);
  }

  @Test
  void anOverlayWritesAndDeletes() {
    Snapshot base = MemorySnapshot.of("m/a", "1", "m/b", "2", "m-x/c", "3", "m0", "4");
    Snapshot edited = new Overlay(base, Map.of("m/a", "5", "m/n/d", "6"), Set.of("m/b"));
    assertThat(edited.filesUnder("m")).containsExactly("m/a", "m/n/d");
    assertThat(edited.text("m/a")).isEqualTo("5");
    assertThat(edited.version("m/a")).isNotEqualTo(base.version("m/a"));
    assertThat(edited.version("m0")).isEqualTo(base.version("m0"));
    assertThatThrownBy(() -> edited.text("m/b")).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void whatASparseCheckoutLeavesOutHasNotBeenDeleted() throws Exception {
    assumeTrue(FS.DETECTED.getGitSystemConfig() != null, "JGit cannot make a sparse checkout");
    write("kept/a.sql", "");
    write("kept/deleted.sql", "");
    write("other/b.sql", "");
    try (Git git = Git.init().setDirectory(root.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setSign(false).call();
    }
    for (String command : List.of("git update-index --refresh", "git sparse-checkout set kept")) {
      Process git = new ProcessBuilder(command.split(" ")).directory(root.toFile()).start();
      assertThat(git.waitFor()).isZero();
    }
    Files.delete(root.resolve("kept/deleted.sql"));
    try (GitTree tree = GitTree.open(root, "HEAD", WorkingTree.scan(root))) {
      assertThat(tree.files()).containsExactly("kept/a.sql", "kept/deleted.sql");
    }
  }

  @Test
  void aTrackedFileIsNewEvenIfARuleIgnoresIt() throws Exception {
    write("a.sql", "");
    try (Git git = Git.init().setDirectory(root.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setSign(false).call();
      write("downloads/tracked.sql", "");
      git.add().addFilepattern(".").call();
    }
    write(".gitignore", "downloads/\n");
    write("downloads/ignored.sql", "");
    try (GitTree tree = GitTree.open(root, "HEAD", WorkingTree.scan(root))) {
      assertThat(tree.files()).containsExactly("a.sql", "downloads/ignored.sql");
    }
  }

  @Test
  void aCommitSharesWhatGitIgnoresButNotNewFiles() throws Exception {
    write(".gitignore", "target/\n");
    write("shop/dbt_project.yml", "name: shop");
    write("shop/models/a.sql", "old");
    write("shop/node_modules/b.sql", "");
    write("other/c.sql", "");
    try (Git git = Git.init().setDirectory(root.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("Start").setSign(false).call();
    }
    write("shop/models/a.sql", "new");
    write("shop/models/untracked.sql", "");
    write("shop/target/manifest.json", "{}");
    write("shop/dbt_packages/utils/m.sql", "");
    Path shop = root.resolve("shop");
    Snapshot working = WorkingTree.scan(shop);
    try (GitTree tree = GitTree.open(shop, "HEAD", working)) {
      assertThat(tree.files())
          .containsExactly(
              "dbt_packages/utils/m.sql",
              "dbt_project.yml",
              "models/a.sql",
              "target/manifest.json");
      assertThat(tree.text("models/a.sql")).isEqualTo("old");
      assertThat(tree.text("target/manifest.json")).isEqualTo("{}");
    }
    assertThatThrownBy(() -> GitTree.open(shop, "nowhere", working))
        .isInstanceOf(GitException.class)
        .hasMessageContaining("no revision nowhere");
  }
}
