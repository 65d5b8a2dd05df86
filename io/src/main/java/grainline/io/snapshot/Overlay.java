package grainline.io.snapshot;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A snapshot with proposed edits laid over it. */
public final class Overlay extends SortedSnapshot {
  private final Snapshot base;
  private final Snapshot edits;
  private final Set<String> deleted;

  /** {@code written} gives the whole text of each new or changed file. */
  public Overlay(Snapshot base, Map<String, String> written, Set<String> deleted) {
    super(paths(base, written, deleted));
    this.base = base;
    this.edits = new MemorySnapshot(written);
    this.deleted = Set.copyOf(deleted);
  }

  private static List<String> paths(
      Snapshot base, Map<String, String> written, Set<String> deleted) {
    List<String> paths = new ArrayList<>(base.files());
    paths.removeIf(path -> deleted.contains(path) || written.containsKey(path));
    paths.addAll(written.keySet());
    return paths;
  }

  private Snapshot holder(String path) {
    return edits.exists(path) || deleted.contains(path) ? edits : base;
  }

  @Override
  public boolean isUnshared(String path) {
    return base.isUnshared(path);
  }

  @Override
  public boolean isAsListed(String path) {
    return holder(path).isAsListed(path);
  }

  @Override
  public boolean isLive(String path) {
    return holder(path).isLive(path);
  }

  @Override
  public boolean isProposed(String path) {
    return edits.exists(path) || base.isProposed(path);
  }

  @Override
  public boolean isWithheld(String path) {
    return holder(path).isWithheld(path);
  }

  @Override
  public boolean exists(String path) {
    return holder(path).exists(path);
  }

  @Override
  public String version(String path) {
    return holder(path).version(path);
  }

  @Override
  public InputStream open(String path) {
    return holder(path).open(path);
  }
}
