package grainline.io.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedVersionsTest {
  @TempDir Path folder;

  private void write(String name, String text, long second) throws IOException {
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve(name), text), FileTime.fromMillis(1000 * second));
  }

  @BeforeEach
  void commit() throws IOException, GitAPIException {
    write("same.sql", "select 1", 1);
    write("edited.sql", "select 2", 1);
    try (var git = org.eclipse.jgit.api.Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern(".").call();
      git.commit().setMessage("first").setSign(false).call();
    }
    write("edited.sql", "select 3", 2);
  }

  @Test
  void onlyAFileWithTheSameBytesTakesTheVersionOnDisk() {
    WorkingTree disk = WorkingTree.scan(folder);
    try (GitTree commit = GitTree.open(folder, "HEAD", disk)) {
      Snapshot shared = new SharedVersions(commit, disk);
      assertThat(shared.version("same.sql")).isEqualTo(disk.version("same.sql"));
      assertThat(shared.version("edited.sql")).isEqualTo(commit.version("edited.sql"));
      assertThat(shared.text("edited.sql")).isEqualTo("select 2");
    }
  }

  @Test
  void anEditThatIsUndoneAfterTheListingDoesNotLendItsVersion() throws IOException {
    WorkingTree disk = WorkingTree.scan(folder);
    write("edited.sql", "select 2", 3);
    try (GitTree commit = GitTree.open(folder, "HEAD", disk)) {
      assertThat(new SharedVersions(commit, disk).version("edited.sql"))
          .isEqualTo(commit.version("edited.sql"));
    }
  }
}
