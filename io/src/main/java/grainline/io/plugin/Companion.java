package grainline.io.plugin;

import grainline.io.file.AtomicFiles;
import grainline.io.file.FileTrees;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Grainline's own code for an added library. The launcher's build leaves it out, since compiling it
 * would download that library. So it is compiled at its first use, and again if it has changed. A
 * release, which may have no compiler, comes with all of it in one jar.
 */
public final class Companion {
  private Companion() {}

  /**
   * A jar of some packages, compiled against the jars in {@code libraries} and kept beside them.
   *
   * @param packages names below {@code grainline}, which start with their module's
   */
  public static Path jar(Path libraries, List<String> packages) throws IOException {
    Path checkout = Path.of(System.getProperty("grainline.checkout", "."));
    Path shipped = checkout.resolve("lib/companion/grainline-lake.jar");
    if (Files.exists(shipped)) {
      return shipped;
    }
    List<Path> sources = new ArrayList<>();
    for (String name : packages) {
      Path module = checkout.resolve(name.substring(0, name.indexOf('.')));
      Path folder = module.resolve("src/main/java/grainline").resolve(name.replace('.', '/'));
      if (!Files.isDirectory(folder)) {
        throw new IOException(folder + " is missing. Run Grainline from its checkout");
      }
      sources.addAll(FileTrees.list(folder, ".java"));
    }
    StringBuilder inputs = new StringBuilder(Plugins.jars(libraries).toString());
    for (Path source : sources) {
      inputs.append(Files.readString(source));
    }
    Path built =
        Files.createDirectories(libraries.resolveSibling(libraries.getFileName() + "-code"));
    Path jar =
        built.resolve(
            "grainline-"
                + UUID.nameUUIDFromBytes(inputs.toString().getBytes(StandardCharsets.UTF_8))
                + ".jar");
    if (!Files.exists(jar)) {
      Path draft = Files.createTempDirectory(built, "draft");
      try {
        compile(sources, libraries, draft);
        AtomicFiles.publish(pack(draft), jar);
      } finally {
        FileTrees.delete(draft);
      }
    }
    return jar;
  }

  private static void compile(List<Path> sources, Path libraries, Path classes) throws IOException {
    String classPath =
        Stream.concat(
                Plugins.jars(libraries).stream().map(Path::toString),
                Stream.of(System.getProperty("java.class.path")))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--release",
                "21",
                "-g",
                "-proc:none",
                "-nowarn",
                "-encoding",
                "UTF-8",
                "-cp",
                classPath,
                "-d",
                classes.toString()));
    sources.forEach(source -> arguments.add(source.toString()));
    StringWriter log = new StringWriter();
    ToolProvider javac =
        ToolProvider.findFirst("javac")
            .orElseThrow(() -> new IOException("this Java has no compiler. Use a JDK"));
    if (javac.run(new PrintWriter(log), new PrintWriter(log), arguments.toArray(String[]::new))
        != 0) {
      throw new IOException(
          "the jars in "
              + libraries
              + " are not the ones that Grainline needs: "
              + log.toString().lines().findFirst().orElse("").replaceFirst(".*error: ", ""));
    }
  }

  private static Path pack(Path classes) throws IOException {
    List<Path> files = FileTrees.list(classes, ".class");
    Path jar = classes.resolve("draft.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Path file : files) {
        out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    return jar;
  }
}
