package grainline.workspace.warehouse;

import grainline.core.UsageException;
import grainline.warehouse.connect.Drivers;
import grainline.warehouse.connect.Engine;
import grainline.workspace.embed.Embeddings;
import grainline.workspace.embed.Encoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Something that {@code add} installs.
 *
 * @param artifact its Maven coordinates, with spaces between several; or "" if it comes with
 *     Grainline
 * @param alone whether its jar holds all that it needs
 * @param check throws unless a folder holds a copy that works
 */
public record Extra(
    String name, String artifact, boolean alone, Consumer<Path> check, String next) {
  static final Extra NEO4J =
      new Extra(
          "neo4j",
          "org.neo4j.driver:neo4j-java-driver:6.3.0",
          false,
          folder -> requireJar(folder, "neo4j-java-driver"),
          "grainline export neo4j bolt://HOST:7687");

  static final Extra SPARK =
      new Extra(
          "spark",
          "org.apache.spark:spark-sql_2.13:4.2.0 io.delta:delta-spark_2.13:4.4.1",
          false,
          folder -> List.of("spark-sql_", "delta-spark").forEach(jar -> requireJar(folder, jar)),
          "grainline load");

  /** Kernel's own choice of Hadoop does not start on JDK 25. */
  static final Extra DELTA =
      new Extra(
          "delta",
          "io.delta:delta-kernel-api:4.4.1 io.delta:delta-kernel-defaults:4.4.1 org.apache.hadoop:hadoop-client-api:3.5.0 org.apache.hadoop:hadoop-client-runtime:3.5.0",
          false,
          folder ->
              List.of("delta-kernel-api", "delta-kernel-defaults")
                  .forEach(jar -> requireJar(folder, jar)),
          "grainline index --warehouse FOLDER, with the folder that holds your Delta tables");

  public static final Extra EMBEDDINGS =
      new Extra(
          Embeddings.NAME,
          "com.microsoft.onnxruntime:onnxruntime:1.22.0",
          true,
          folder -> new Encoder(folder).embed("a trial"),
          "grainline search --semantic WORDS; ask finds its examples with them too");

  private static final List<Extra> LIBRARIES = List.of(NEO4J, SPARK, DELTA, EMBEDDINGS);

  public static Extra named(String name) {
    for (Extra library : LIBRARIES) {
      if (name.equalsIgnoreCase(library.name())) {
        return library;
      }
    }
    String known =
        Arrays.stream(Engine.values())
            .filter(e -> !e.artifact().isEmpty())
            .map(Engine::label)
            .collect(Collectors.joining(", "));
    Engine engine =
        Engine.named(name)
            .orElseThrow(
                () ->
                    new UsageException(
                        "There is nothing called '"
                            + name
                            + "' to add. Use one of "
                            + known
                            + LIBRARIES.stream()
                                .map(Extra::name)
                                .collect(Collectors.joining(", ", ", ", "."))));
    return new Extra(
        engine.label(),
        engine.artifact(),
        true,
        folder -> Drivers.added(engine, folder),
        "grainline index --warehouse dbt, or a JDBC URL in place of dbt");
  }

  private static void requireJar(Path folder, String start) {
    String[] names =
        folder.toFile().list((parent, file) -> file.startsWith(start) && file.endsWith(".jar"));
    if (names == null || names.length == 0) {
      throw new UsageException("None of the jars is " + start + ".");
    }
  }
}
