package grainline.app.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Gathers the jars of a build in its folder and writes its class path. DuckDB would unpack its
 * native library at every start, so that is unpacked here, once: a query takes 1.1 s of CPU in
 * place of 1.4 s. JGit loses its signature, since the JVM caches no signed class, and would check
 * it at every start: a check takes 1.5 s in place of 1.8 s. A release's other jars never change,
 * and stay where they are. Uses the JDK alone.
 */
public final class Assemble {
  private static final String ARCH = System.getProperty("os.arch");
  private static final boolean ARM = ARCH.equals("aarch64");
  private static final boolean COMMON_ARCH = ARM || ARCH.equals("amd64") || ARCH.equals("x86_64");
  private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");

  /**
   * Jars that are read even when all classes are cached. Each jar before them would be opened: in
   * the order of their names, a search takes 0.45 s of CPU in place of 0.41 s.
   */
  private static final String FIRST = "(picocli|sqlite-jdbc)-.*";

  private Assemble() {}

  /** Takes the checkout or release, and the build's folder. */
  public static void main(String[] arguments) throws IOException {
    Path lib = Path.of(arguments[0], "lib");
    Path build = Path.of(arguments[1]);
    boolean released = Files.exists(lib.resolve("release"));
    List<String> classPath = new ArrayList<>();
    for (Path jar : released ? shipped(lib) : built(Path.of(arguments[0], "app", "target"))) {
      String name = jar.getFileName().toString();
      Path copy = build.resolve(name);
      if (name.startsWith("org.eclipse.jgit")) {
        copyWithout(jar, copy, "META-INF/[^/]*\\.(SF|RSA|MF)");
      } else if (!name.startsWith("duckdb_jdbc") || !splitDuckDb(jar, copy)) {
        copy = released ? jar : Files.copy(jar, copy);
      }
      classPath.add(name.matches(FIRST) ? 0 : classPath.size(), copy.toString());
    }
    Files.writeString(build.resolve("classpath"), String.join(File.pathSeparator, classPath));
  }

  private static List<Path> shipped(Path lib) throws IOException {
    try (Stream<Path> files = Files.list(lib)) {
      return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
    }
  }

  private static List<Path> built(Path target) throws IOException {
    List<Path> jars = new ArrayList<>();
    try (Stream<Path> files = Files.list(target)) {
      files
          .filter(file -> file.toString().endsWith(".jar"))
          .max(Comparator.comparingLong(f -> f.toFile().lastModified()))
          .ifPresent(jars::add);
    }
    Pattern.compile(File.pathSeparator)
        .splitAsStream(Files.readString(target.resolve("libraries.txt")).strip())
        .forEach(jar -> jars.add(Path.of(jar)));
    return jars;
  }

  /** DuckDB's driver looks beside its jar for a library that the jar does not hold. */
  private static boolean splitDuckDb(Path jar, Path copy) throws IOException {
    String library = "libduckdb_java.so_" + (MAC ? "macos" : "linux") + (ARM ? "_arm64" : "_amd64");
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      if (!COMMON_ARCH || !unpack(zip, library, copy.resolveSibling(library))) {
        return false;
      }
    }
    copyWithout(jar, copy, "libduckdb_java.*");
    return true;
  }

  private static void copyWithout(Path jar, Path copy, String unwanted) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(copy))) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.getName().matches(unwanted)) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          zip.getInputStream(entry).transferTo(out);
        }
      }
    }
  }

  private static boolean unpack(ZipFile zip, String name, Path file) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry != null) {
      Files.copy(zip.getInputStream(entry), file);
    }
    return entry != null;
  }
}
