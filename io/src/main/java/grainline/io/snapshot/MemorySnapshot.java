package grainline.io.snapshot;

import grainline.core.Digest;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Files held in memory. */
public final class MemorySnapshot extends SortedSnapshot {
  private final Map<String, String> contents;

  /** Takes each file's text by its path. */
  public MemorySnapshot(Map<String, String> contents) {
    super(contents.keySet());
    this.contents = Map.copyOf(contents);
  }

  /** Takes a path, its text, the next path, its text, and so on. */
  public static MemorySnapshot of(String... pathsAndTexts) {
    Map<String, String> contents = new HashMap<>();
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      contents.put(pathsAndTexts[i], pathsAndTexts[i + 1]);
    }
    return new MemorySnapshot(contents);
  }

  @Override
  public boolean exists(String path) {
    return contents.containsKey(path);
  }

  @Override
  public String version(String path) {
    String text = contents.get(path);
    return text == null ? "" : Digest.of(text);
  }

  @Override
  public InputStream open(String path) {
    String text = contents.get(path);
    if (text == null) {
      throw missing(path);
    }
    return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
  }
}
