package grainline.app.live;

import grainline.core.UsageException;
import grainline.io.snapshot.Clones;
import grainline.io.snapshot.Git;
import grainline.io.snapshot.Repositories;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a checkout at the head of a remote's branch. It only fast-forwards, so nothing in the
 * checkout is lost, and ignored files such as installed packages stay in use.
 */
public final class Follower implements AutoCloseable {
  private final Path folder;
  private final String remote;
  private final String branch;
  private final CountDownLatch closing = new CountDownLatch(1);

  /** Throws {@link UsageException} unless the folder has that branch checked out. */
  public Follower(Path folder, String branch) {
    this.folder = folder;
    this.branch = branch;
    String current = Repositories.branch(folder).orElse("");
    if (!current.equals(branch)) {
      throw new UsageException(
          "--follow needs a clone that has '"
              + branch
              + "' checked out, and "
              + folder
              + (current.isEmpty() ? " is on no branch." : " is on '" + current + "'."));
    }
    remote = Repositories.remote(folder, branch).orElse("origin");
  }

  /** Brings the branch in, or says why it could not. */
  public Optional<String> pull() {
    String name = Clones.withoutSecrets(remote) + "/" + branch;
    if (Git.read(
            folder,
            "-c",
            "http.lowSpeedLimit=1",
            "-c",
            "http.lowSpeedTime=60",
            "fetch",
            "--quiet",
            "--",
            remote,
            "refs/heads/" + branch)
        .isEmpty()) {
      return Optional.of(name + " could not be fetched. `git fetch` in the checkout says why.");
    }
    return Git.read(folder, "merge", "--quiet", "--ff-only", "FETCH_HEAD").isEmpty()
        ? Optional.of(
            "The checkout cannot be fast-forwarded to "
                + name
                + ": it has commits or edits of its own, or the branch was rewritten.")
        : Optional.empty();
  }

  /** Pulls now and after each pause, along with the roots that have a URL. */
  public void start(Live live, Duration pause) {
    Thread.ofPlatform().daemon().name("follower").start(() -> follow(live, pause));
  }

  private void follow(Live live, Duration pause) {
    try {
      do {
        try {
          live.followed(
              pull()
                  .or(() -> live.context().indexed().fetchRoots().stream().findFirst())
                  .orElse(null));
        } catch (RuntimeException e) {
          live.followed(String.valueOf(e.getMessage()));
        }
      } while (!closing.await(pause.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    closing.countDown();
  }
}
