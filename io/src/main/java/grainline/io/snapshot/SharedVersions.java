package grainline.io.snapshot;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A commit's files under the versions that they have in another snapshot, where their bytes are the
 * same. Git and the disk name versions differently, so without this a cache would hold each file's
 * results twice.
 */
public final class SharedVersions implements Snapshot {
  private static final int MAX_REMEMBERED = 100_000;

  /** Git's id of each version of a file that was read, which a server asks for after each edit. */
  private static final Map<List<String>, String> BLOBS = new ConcurrentHashMap<>();

  private final Snapshot commit;
  private final Snapshot other;
  private final Map<String, String> versions = new ConcurrentHashMap<>();

  public SharedVersions(Snapshot commit, Snapshot other) {
    this.commit = commit;
    this.other = other;
    if (BLOBS.size() > MAX_REMEMBERED) {
      BLOBS.clear();
    }
  }

  @Override
  public String version(String path) {
    String known = versions.get(path);
    if (known == null) {
      known = shared(path);
      versions.put(path, known);
    }
    return known;
  }

  private String shared(String path) {
    String own = commit.version(path);
    String theirs = other.version(path);
    if (own.equals(theirs) || !commit.exists(path) || !other.exists(path)) {
      return own;
    }
    List<String> key = List.of(path, theirs);
    String blob = BLOBS.get(key);
    if (blob == null) {
      blob = GitBlobs.id(path, other);
      // A file that was saved since the listing has other bytes than that version stands for.
      if (blob.isEmpty() || !other.isAsListed(path)) {
        return own;
      }
      BLOBS.put(key, blob);
    }
    return own.equals(blob) ? theirs : own;
  }

  @Override
  public List<String> files() {
    return commit.files();
  }

  @Override
  public List<String> filesUnder(String folder) {
    return commit.filesUnder(folder);
  }

  @Override
  public boolean exists(String path) {
    return commit.exists(path);
  }

  @Override
  public List<String> unreadableFolders() {
    return commit.unreadableFolders();
  }

  @Override
  public List<String> foldersLinkedOut() {
    return commit.foldersLinkedOut();
  }

  @Override
  public boolean isLive(String path) {
    return commit.isLive(path);
  }

  @Override
  public boolean isProposed(String path) {
    return commit.isProposed(path);
  }

  @Override
  public boolean isWithheld(String path) {
    return commit.isWithheld(path);
  }

  @Override
  public boolean isUnshared(String path) {
    return commit.isUnshared(path);
  }

  @Override
  public InputStream open(String path) {
    return commit.open(path);
  }

  @Override
  public String text(String path) {
    return commit.text(path);
  }
}
