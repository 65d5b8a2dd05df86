package grainline.tools.lake;

import com.fasterxml.jackson.databind.ObjectMapper;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.io.plugin.Companion;
import grainline.io.plugin.Plugins;
import grainline.io.process.Subprocess;
import grainline.warehouse.connect.Drivers;
import grainline.warehouse.pipeline.Loaded;
import grainline.warehouse.pipeline.Pipeline;
import grainline.workspace.Context;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.stream.Stream;

/** Runs the load's job in a process of its own, through Spark's launcher or the user's. */
final class SparkSubmit {
  static final String LOG = "load.log";

  private static final long SMALL_BYTES = 50 << 20;
  private static final int MANY_FILES = 10_000;
  private static final String PROGRESS = "grainline: ";

  /** A class from each library of Grainline's that the job needs and Spark lacks. */
  private static final List<String> READERS =
      List.of(
          "grainline.core.Span",
          "grainline.io.text.TextDecoder",
          "grainline.sql.write.Unparser",
          "de.siegmar.fastcsv.reader.CsvReader",
          "org.dhatim.fastexcel.reader.ReadableWorkbook",
          "com.fasterxml.aalto.stax.InputFactoryImpl",
          "org.codehaus.stax2.XMLInputFactory2");

  /** What Spark's own scripts open up. */
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.util.calendar");

  private final LoadTool.Request request;
  private final Context context;
  private final Path libraries;

  SparkSubmit(LoadTool.Request request, Context context) {
    this.request = request;
    this.context = context;
    libraries = new Drivers(context.environment()).folder("spark");
  }

  /** {@code work} is an empty folder for the job's own files. */
  List<Loaded> run(Pipeline pipeline, Path work) throws IOException {
    if (Plugins.jars(libraries).isEmpty()) {
      throw new UsageException(
          "A load needs Spark, which is not installed. Run: grainline add spark");
    }
    context.progress().report("Starting Spark", 0, 0);
    ObjectMapper json = Json.mapper();
    Path plan = work.resolve("pipeline.json");
    Path report = work.resolve("report.json");
    json.writeValue(plan.toFile(), pipeline);
    List<String> command = command(work, isSmall(pipeline));
    Collections.addAll(command, plan.toString(), report.toString(), String.valueOf(request.full()));
    Path log = context.indexed().stateFolder().resolve(LOG);
    Subprocess builder = new Subprocess(work, command).merged();
    if (isOnThisMachine()) {
      builder.with("SPARK_LOCAL_IP", "127.0.0.1");
    }
    Process spark = builder.start();
    String cause = "";
    try (BufferedReader output = spark.inputReader(StandardCharsets.UTF_8);
        Writer out = Files.newBufferedWriter(log)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        out.append(line).append('\n').flush();
        if (line.startsWith(PROGRESS)) {
          context.progress().report(line.substring(PROGRESS.length()), 0, 0);
        } else if (cause.isEmpty()
            && line.matches("(Exception in thread|Error|Invalid|\\S+ \\S+ ERROR).*")) {
          cause =
              ": "
                  + Phrases.brief(
                      line.replaceFirst(
                          "^(Exception in thread \"[^\"]*\" \\S+:|\\S+ \\S+ ERROR) ", ""),
                      300);
        }
      }
    } finally {
      spark.destroy();
    }
    if (!Files.exists(report)) {
      throw new UsageException(
          "Spark ended before the load did"
              + cause
              + "\nEach table is whole, in its old version or its new. The log is "
              + log
              + ".");
    }
    return List.of(json.readValue(report.toFile(), Loaded[].class));
  }

  /** Whether all that the load could read is on this machine, and is little. */
  private boolean isSmall(Pipeline pipeline) {
    if (!isOnThisMachine() || (pipeline.from() + pipeline.lake()).contains("://")) {
      return false;
    }
    try (Stream<Path> raw = Files.walk(Path.of(pipeline.from()));
        Stream<Path> lake =
            Files.exists(Path.of(pipeline.lake()))
                ? Files.walk(Path.of(pipeline.lake()))
                : Stream.empty()) {
      LongSummaryStatistics sizes =
          Stream.concat(raw, lake)
              .limit(MANY_FILES)
              .mapToLong(file -> file.toFile().length())
              .summaryStatistics();
      return sizes.getCount() < MANY_FILES && sizes.getSum() < SMALL_BYTES;
    } catch (IOException | UncheckedIOException e) {
      return false;
    }
  }

  private String master() {
    return Objects.requireNonNullElse(request.master(), request.submit() == null ? "local[*]" : "");
  }

  private boolean isOnThisMachine() {
    return master().matches("local.*|spark://(localhost|127\\.0\\.0\\.1):\\d+");
  }

  private List<String> command(Path work, boolean small) throws IOException {
    List<String> command = new ArrayList<>();
    if (request.submit() == null) {
      Collections.addAll(
          command,
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-Xmx" + request.memory(),
          "-Xss8m",
          "-XX:+UseParallelGC",
          "-XX:+ExitOnOutOfMemoryError",
          "--enable-native-access=ALL-UNNAMED",
          "-Djava.io.tmpdir=" + work);
      // Most of a small load is start-up, in which the optimizing compiler costs more than it
      // saves.
      command.addAll(
          small ? List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m") : List.of());
      OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
      String more = context.environment().apply("SPARK_SUBMIT_OPTS");
      command.addAll(
          more == null || more.isBlank() ? List.of() : List.of(more.strip().split("\\s+", -1)));
      Collections.addAll(
          command, "-cp", libraries + File.separator + "*", "org.apache.spark.deploy.SparkSubmit");
    } else {
      Path named = request.caller().resolve(request.submit(), context.workspace());
      Collections.addAll(
          command,
          Files.isRegularFile(named) ? named.toAbsolutePath().toString() : request.submit(),
          "--driver-memory",
          request.memory());
    }
    if (!master().isEmpty()) {
      Collections.addAll(command, "--master", master());
    }
    List<String> settings =
        new ArrayList<>(
            List.of(
                "spark.ui.enabled=false",
                "spark.ui.showConsoleProgress=false",
                "spark.log.level=WARN"));
    if (isOnThisMachine()) {
      int cores = Runtime.getRuntime().availableProcessors();
      Collections.addAll(
          settings,
          "spark.driver.host=127.0.0.1",
          "spark.driver.bindAddress=127.0.0.1",
          "spark.sql.shuffle.partitions=" + 2 * cores,
          "spark.databricks.delta.snapshotPartitions=1");
    }
    if (small) {
      settings.add("spark.sql.codegen.wholeStage=false");
    }
    settings.addAll(request.conf());
    settings.forEach(setting -> Collections.addAll(command, "--conf", setting));
    Collections.addAll(
        command,
        "--deploy-mode",
        "client",
        "--class",
        "grainline.lake.spark.LoadJob",
        "--jars",
        String.join(",", shipped()),
        Companion.jar(
                libraries,
                List.of("lake.spark", "warehouse.pipeline", "warehouse.sheet", "io.text"))
            .toUri()
            .toString());
    return command;
  }

  /** The jars that a plain Spark lacks. */
  private List<String> shipped() throws IOException {
    List<String> jars = new ArrayList<>();
    for (String name : READERS) {
      try {
        jars.add(
            Class.forName(name, false, SparkSubmit.class.getClassLoader())
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()
                .toString());
      } catch (ClassNotFoundException | URISyntaxException e) {
        throw new IllegalStateException(e);
      }
    }
    if (request.submit() != null || !master().matches("local(\\[.*)?")) {
      Plugins.jars(libraries).stream()
          .filter(jar -> jar.getFileName().toString().matches("(delta|unitycatalog)-.*"))
          .forEach(jar -> jars.add(jar.toUri().toString()));
    }
    // Named here, since --jars would hide the setting.
    request.conf().stream()
        .filter(setting -> setting.startsWith("spark.jars="))
        .forEach(setting -> jars.add(setting.substring("spark.jars=".length())));
    return jars;
  }
}
