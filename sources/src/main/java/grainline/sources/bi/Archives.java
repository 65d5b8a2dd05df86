package grainline.sources.bi;

import grainline.io.snapshot.Snapshot;
import grainline.sources.BadFileException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Reads entries of a zip file into memory. Nothing is ever written to disk. */
public final class Archives {
  private static final int MAX_BYTES = 128 << 20;

  private Archives() {}

  /** The first {@code most} entries whose names are wanted, by name. */
  public static Map<String, byte[]> read(
      Snapshot snapshot, String path, Predicate<String> wanted, int most) throws IOException {
    // Sizes are measured first, so that an archive which is too large is refused without memory.
    Map<String, byte[]> entries = read(snapshot, path, wanted, most, false);
    return entries.isEmpty() ? entries : read(snapshot, path, wanted, most, true);
  }

  private static Map<String, byte[]> read(
      Snapshot snapshot, String path, Predicate<String> wanted, int most, boolean keep)
      throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    int left = MAX_BYTES;
    // Old archivers write names in a code page, and this one can hold any byte.
    try (ZipInputStream zip =
        new ZipInputStream(snapshot.open(path), StandardCharsets.ISO_8859_1)) {
      ZipEntry entry = zip.getNextEntry();
      if (entry == null) {
        throw new BadFileException("it is not a zip archive", 1);
      }
      for (; entry != null; entry = entries.size() < most ? zip.getNextEntry() : null) {
        if (wanted.test(entry.getName()) && !entry.getName().startsWith("__MACOSX/")) {
          byte[] bytes = zip.readNBytes(keep ? left + 1 : 0);
          left -= keep ? bytes.length : (int) zip.skip(left + 1L);
          if (left < 0) {
            throw new BadFileException("it unpacks to more than 128 MB", 1);
          }
          entries.put(entry.getName(), bytes);
        }
      }
    } catch (IllegalArgumentException e) {
      throw new BadFileException("the archive is damaged", 1);
    }
    return entries;
  }
}
