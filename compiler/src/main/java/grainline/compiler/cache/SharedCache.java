package grainline.compiler.cache;

import grainline.core.Digest;
import grainline.io.store.Database;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Carries cached analyses between machines. They are keyed by content, so each one is good wherever
 * the same code runs. {@link Build#STAMP} is quick but local, so a shared file names its build by a
 * hash of the classes.
 */
public final class SharedCache {
  /** SQLite's {@code application_id} of a shared file: "Grai". */
  private static final int SIGN = 0x47726169;

  private SharedCache() {}

  /** Writes entries of a cache into a new file. */
  public static void write(Map<String, Record> entries, Path file) {
    try (Database out = Database.open(file)) {
      out.run("PRAGMA application_id = " + SIGN);
      out.run("CREATE TABLE build (classes TEXT)");
      out.update("INSERT INTO build VALUES (?)", classes());
      out.run("CREATE TABLE shared (key TEXT, value BLOB)");
      out.run("BEGIN");
      entries.forEach(
          (key, value) -> out.update("INSERT INTO shared VALUES (?, ?)", key, Codec.encode(value)));
      out.run("COMMIT");
    }
  }

  /** Whether {@link #write} wrote this file. */
  public static boolean isShared(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] header = in.readNBytes(72);
      return header.length == 72 && ByteBuffer.wrap(header).getInt(68) == SIGN;
    }
  }

  /** Adds a shared file's entries to a cache. Gives how many, or nothing for another build's. */
  public static OptionalInt read(Path file, Path cache) {
    try (Database in = Database.open(file)) {
      if (in.number("SELECT count(*) FROM build WHERE classes = ?", classes()) == 0) {
        return OptionalInt.empty();
      }
      try (DiskCache own = new DiskCache(cache, DiskCache.DEFAULT_CAPACITY)) {
        in.each(
            "SELECT key, value FROM shared",
            row -> own.write(Build.STAMP + row.getString(1), row.getBytes(2)));
      }
      return OptionalInt.of((int) in.number("SELECT count(*) FROM shared"));
    }
  }

  private static String classes() {
    Map<String, Long> sums = new TreeMap<>();
    for (Class<?> member : Build.MODULES) {
      CodeSource source = member.getProtectionDomain().getCodeSource();
      try (ZipFile jar = new ZipFile(new File(source.getLocation().toURI()))) {
        for (ZipEntry entry : Collections.list(jar.entries())) {
          if (!entry.getName().startsWith("META-INF/")) {
            sums.put(entry.getName(), entry.getCrc());
          }
        }
      } catch (IOException | URISyntaxException | IllegalArgumentException e) {
        // Classes that are in no jar are a developer's, and shared with no other machine.
        return Build.STAMP;
      }
    }
    return Digest.of(sums.toString());
  }
}
