package grainline.io.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrackedTest {
  @TempDir Path top;

  private void write(String... paths) throws IOException {
    for (String path : paths) {
      Files.createDirectories(top.resolve(path).getParent());
      Files.writeString(top.resolve(path), "text");
    }
  }

  private void link(String path, String target) throws IOException {
    Files.createSymbolicLink(top.resolve(path), Path.of(target));
  }

  private void add(String folder, String pattern) throws GitAPIException {
    try (Git git = Git.init().setDirectory(top.resolve(folder).toFile()).call()) {
      git.add().addFilepattern(pattern).call();
      git.commit().setMessage("Add").setAuthor("t", "t@example.org").setSign(false).call();
    }
  }

  private Snapshot scan(String folder) {
    return Tracked.scan(List.of(new Root("", "", top.resolve(folder))));
  }

  private List<String> shown(String folder) {
    return Tracked.shown(scan(folder)).files();
  }

  @Test
  void onlyTrackedFilesShowAndInputsAreWithheld() throws IOException, GitAPIException {
    write("shop/dbt_project.yml", "shop/a.sql", "shop/profiles.yml", "shop/ci.env", "other.md");
    Files.writeString(top.resolve("shop/dbt_project.yml"), "packages-install-path: libs\n");
    add("", ".");
    write("shop/b.sql", "shop/.env", "shop/libs/kit/m.sql", "shop/target/manifest.json");
    write("shop/grainline.yml", "shop/key.json");

    assertThat(shown("shop")).containsExactly("a.sql", "dbt_project.yml");
    assertThat(scan("shop").files().stream().filter(scan("shop")::isWithheld))
        .containsExactly(
            ".env", "grainline.yml", "libs/kit/m.sql", "profiles.yml", "target/manifest.json");
    assertThatThrownBy(() -> scan("shop").text("b.sql")).hasMessageContaining("b.sql");

    Files.writeString(top.resolve("shop/a.sql"), "edited");
    add("", "shop/b.sql");
    assertThat(scan("shop").text("a.sql")).isEqualTo("edited");
    assertThat(shown("shop")).contains("b.sql");
  }

  @Test
  void aLinkShowsOnlyIfItAndItsTargetAreTracked() throws IOException, GitAPIException {
    write("docs/a.md", "profiles.yml", "swapped.md");
    link("good.md", "docs/a.md");
    link("folder", "docs");
    link("login.md", "profiles.yml");
    link("note.md", "docs/private.md");
    link("remote.md", ".git/config");
    add("", ".");
    write("docs/private.md");
    link("untracked.md", "docs/a.md");
    Files.delete(top.resolve("swapped.md"));
    link("swapped.md", "docs/private.md");

    assertThat(shown("")).containsExactly("docs/a.md", "folder/a.md", "good.md");
  }

  @Test
  void aSubmoduleSharesWhatItTracksAndAStrayCloneNothing() throws IOException, GitAPIException {
    write("part/a.md", "stray/b.md");
    add("part", ".");
    add("stray", ".");
    add("", "part");
    write("part/new.md");
    assertThat(shown("")).containsExactly("part/a.md");
  }

  @Test
  void outsideGitIgnoredAndHiddenFilesDoNotShow() throws IOException, GitAPIException {
    write("shop/a.sql", "shop/notes/n.md", "shop/.netrc", "shop/profiles.yml.bak");
    Files.writeString(top.resolve("shop/.gitignore"), "notes/\n");
    assertThat(shown("shop")).containsExactly(".gitignore", "a.sql");

    Files.writeString(top.resolve(".gitignore"), "shop/\n");
    add("", ".gitignore");
    assertThat(shown("shop"))
        .as("in a folder that git ignores whole")
        .containsExactly(".gitignore", "a.sql");
  }

  @Test
  void aModelMayBeCalledProfiles() throws IOException, GitAPIException {
    write("models/profiles.yml");
    Files.writeString(top.resolve("models/profiles.yml"), "models: [{name: profiles}]\n");
    add("", ".");
    assertThat(shown("")).containsExactly("models/profiles.yml");
  }

  @Test
  void anIndexThatCannotBeReadSharesNothing() throws IOException, GitAPIException {
    write("a.sql");
    add("", ".");
    Files.writeString(top.resolve(".git/index"), "not an index at all");
    assertThatThrownBy(() -> scan("")).isInstanceOf(GitException.class);
  }
}
