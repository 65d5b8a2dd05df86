package grainline.io.snapshot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.PersonIdent;

/**
 * Makes the history of a generated project. It needs no git program and reads none of the user's
 * hooks or keys.
 */
public final class Commits {
  private Commits() {}

  /** Commits all files of a folder, which becomes a repository if it is none. */
  public static void all(Path folder, String message, String author, String email, Instant time)
      throws IOException {
    PersonIdent person = new PersonIdent(author, email, time, ZoneOffset.UTC);
    try (Git git =
        Files.exists(folder.resolve(".git/HEAD"))
            ? Git.open(folder.toFile())
            : Git.init().setDirectory(folder.toFile()).setInitialBranch("main").call()) {
      git.add().addFilepattern(".").call();
      git.commit()
          .setMessage(message)
          .setAuthor(person)
          .setCommitter(person)
          .setSign(false)
          .setNoVerify(true)
          .call();
    } catch (GitAPIException e) {
      throw new IOException(e);
    }
  }
}
