package grainline.io.snapshot;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** The files on disk, listed once when the snapshot is taken and read when asked for. */
public final class WorkingTree extends SortedSnapshot {
  private static final long FINE_TICK_MILLIS = 20;
  private static final long COARSE_TICK_MILLIS = 2000;

  private final Root root;
  private final Map<String, Entry> entries;
  private final List<String> unreadable;
  private final List<String> linkedOut;
  private final long scannedAt;

  /**
   * A file that was listed.
   *
   * @param nanos when it was last modified
   * @param linked whether it is, or was reached through, a symbolic link
   * @param outside whether it is a link that leads out of the workspace's roots
   */
  private record Entry(Path path, String stats, long nanos, boolean linked, boolean outside) {}

  private WorkingTree(Path folder, Walk walk, long scannedAt) {
    super(walk.entries.keySet());
    this.root = new Root("", "", folder);
    this.entries = walk.entries;
    this.unreadable = List.copyOf(walk.unreadable);
    this.linkedOut = List.copyOf(walk.linkedOut);
    this.scannedAt = scannedAt;
  }

  /** Lists the files below a folder, leaving out version control, caches and build output. */
  public static WorkingTree scan(Path root) {
    return scan(root, List.of(root));
  }

  /** Lists one of several roots. A symbolic link is followed only into one of them. */
  static WorkingTree scan(Path root, List<Path> roots) {
    long now = System.currentTimeMillis();
    Walk walk = new Walk(roots);
    walk.folder(root, "", Set.of());
    return new WorkingTree(root, walk, now);
  }

  @Override
  public List<String> unreadableFolders() {
    return unreadable;
  }

  @Override
  public List<String> foldersLinkedOut() {
    return linkedOut;
  }

  @Override
  public boolean isUnshared(String path) {
    try {
      return exists(path) && !new Sharing(List.of(root)).allows(root, this, path);
    } catch (GitException | UncheckedIOException e) {
      // Nothing says that git tracks it.
      return true;
    }
  }

  @Override
  public boolean isLive(String path) {
    return true;
  }

  @Override
  public boolean isAsListed(String path) {
    Entry entry = entries.get(path);
    try {
      return entry != null
          && stats(Files.readAttributes(entry.path(), BasicFileAttributes.class))
              .equals(version(path));
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public boolean exists(String path) {
    return entries.containsKey(path);
  }

  boolean isLinked(String path) {
    Entry entry = entries.get(path);
    return entry != null && entry.linked();
  }

  @Override
  public String version(String path) {
    Entry entry = entries.get(path);
    if (entry == null) {
      return "";
    }
    if (entry.outside()) {
      return "outside";
    }
    long nanos = entry.nanos();
    String version = entry.stats();
    // A second write within one tick of the file system's clock leaves the same stats. A file
    // that young gets a version that no later scan repeats, so it is read again.
    long tick = nanos % 1_000_000_000 == 0 ? COARSE_TICK_MILLIS : FINE_TICK_MILLIS;
    boolean young = Math.abs(scannedAt - nanos / 1_000_000) < tick;
    return young ? version + ":" + scannedAt + ":" + System.identityHashCode(this) : version;
  }

  private static String stats(BasicFileAttributes attributes) {
    return attributes.size()
        + ":"
        + nanos(attributes)
        + ":"
        + Objects.hashCode(attributes.fileKey());
  }

  private static long nanos(BasicFileAttributes attributes) {
    return attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
  }

  @Override
  public InputStream open(String path) {
    Entry entry = entries.get(path);
    if (entry == null) {
      throw missing(path);
    }
    try {
      if (entry.outside()) {
        throw new IOException("it is a symbolic link out of the workspace's roots");
      }
      // A link may have taken the file's place since it was listed.
      return entry.linked()
          ? Files.newInputStream(entry.path())
          : Files.newInputStream(entry.path(), LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Walk {
    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<String> unreadable = new TreeSet<>();
    private final Set<String> linkedOut = new TreeSet<>();
    private final Set<Path> linksBeingFollowed = new HashSet<>();
    private final List<Path> roots;

    Walk(List<Path> roots) {
      this.roots = roots;
    }

    void folder(Path folder, String path, Set<String> siblings) {
      Map<String, Path> children = new HashMap<>();
      try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
        for (Path child : listing) {
          children.put(child.getFileName().toString(), child);
        }
      } catch (IOException | DirectoryIteratorException e) {
        if (Files.exists(folder) && reach(path, siblings, Set.of()) != Clutter.Reach.NOTHING) {
          unreadable.add(path);
        }
        return;
      }
      Clutter.Reach reach = reach(path, siblings, children.keySet());
      for (Map.Entry<String, Path> child : children.entrySet()) {
        String name = child.getKey();
        boolean wanted =
            reach == Clutter.Reach.ALL
                || (reach == Clutter.Reach.ARTIFACTS && Clutter.isArtifact(name));
        if (wanted && !Clutter.isLitter(name)) {
          child(child.getValue(), path.isEmpty() ? name : path + "/" + name, children.keySet());
        }
      }
    }

    private static Clutter.Reach reach(String path, Set<String> siblings, Set<String> children) {
      return path.isEmpty()
          ? Clutter.Reach.ALL
          : Clutter.reach(path, siblings::contains, children::contains);
    }

    private void child(Path file, String path, Set<String> siblings) {
      try {
        BasicFileAttributes attributes =
            Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        boolean link = attributes.isSymbolicLink();
        if (link) {
          attributes = Files.readAttributes(file, BasicFileAttributes.class);
        }
        boolean outside = link && leadsOut(file, path);
        if (link && Credentials.areIn(file.toRealPath()) && !Credentials.areIn(file)) {
          // Under another name, it would be read and stored as a document or as SQL.
          return;
        }
        if (attributes.isRegularFile()) {
          entries.put(
              path,
              new Entry(
                  file,
                  stats(attributes),
                  nanos(attributes),
                  link || !linksBeingFollowed.isEmpty(),
                  outside));
        } else if (attributes.isDirectory() && outside) {
          if (reach(path, siblings, Set.of()) == Clutter.Reach.ALL) {
            linkedOut.add(path);
          }
        } else if (attributes.isDirectory() && link) {
          follow(file, path, siblings);
        } else if (attributes.isDirectory()) {
          folder(file, path, siblings);
        }
      } catch (IOException e) {
        // A dangling link or a file deleted during the walk is simply absent.
        if (!Files.notExists(file) && !Files.isSymbolicLink(file)) {
          unreadable.add(path);
        }
      }
    }

    /** A local package that dbt installed as a link is part of its project, wherever it lies. */
    private boolean leadsOut(Path link, String path) throws IOException {
      Path target = link.toRealPath();
      for (Path root : roots) {
        if (Files.exists(root) && target.startsWith(root.toRealPath())) {
          return false;
        }
      }
      return !Clutter.isInstalled(path + "/");
    }

    /** dbt installs a local package as a link, often to a folder above; no other loop is read. */
    private void follow(Path link, String path, Set<String> siblings) throws IOException {
      Path target = link.toRealPath();
      boolean loops =
          Objects.requireNonNull(link.toAbsolutePath().getParent()).toRealPath().startsWith(target);
      if ((!loops || Clutter.isInstalled(path)) && linksBeingFollowed.add(target)) {
        folder(link, path, siblings);
        linksBeingFollowed.remove(target);
      }
    }
  }
}
