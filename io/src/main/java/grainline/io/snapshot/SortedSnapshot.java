package grainline.io.snapshot;

import grainline.io.text.TextDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** What every snapshot shares: a sorted list of paths, and the decoding of text. */
abstract class SortedSnapshot implements Snapshot {
  private final List<String> files;

  SortedSnapshot(Collection<String> paths) {
    List<String> sorted = new ArrayList<>(paths);
    Collections.sort(sorted);
    files = Collections.unmodifiableList(sorted);
  }

  @Override
  public final List<String> files() {
    return files;
  }

  @Override
  public final List<String> filesUnder(String folder) {
    if (folder.isEmpty()) {
      return files;
    }
    String name = folder.endsWith("/") ? folder.substring(0, folder.length() - 1) : folder;
    // '0' is the character after '/'.
    return files.subList(position(name + '/'), position(name + '0'));
  }

  private int position(String path) {
    int found = Collections.binarySearch(files, path);
    return found >= 0 ? found : -found - 1;
  }

  @Override
  public final String text(String path) {
    try (InputStream in = open(path)) {
      return TextDecoder.decode(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static UncheckedIOException missing(String path) {
    return new UncheckedIOException(new NoSuchFileException(path));
  }
}
