package grainline.lake.spark;

import grainline.compiler.Progress;
import grainline.sources.lake.PipelineFile;
import grainline.tools.Tools;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.tools.warehouse.QueryTool;
import grainline.warehouse.pipeline.Loaded;
import grainline.warehouse.pipeline.Pipeline;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** A workspace, with a Spark in this process for the tests that need no other. */
record Workbench(Path folder) {
  static final Path HOME =
      Path.of(System.getProperty("grainline.checkout"), "lake", "target", "home")
          .toAbsolutePath()
          .normalize();

  private static final class Shared {
    static final SparkSession SPARK =
        LoadJob.session()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.log.level", "OFF")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString())
            .config("spark.sql.shuffle.partitions", "1")
            .config("spark.sql.codegen.wholeStage", "false")
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .getOrCreate();
  }

  static SparkSession spark() {
    return Shared.SPARK;
  }

  /** Installs a library, unless an earlier test has. */
  Workbench add(String name) {
    if (!Files.exists(HOME.resolve("drivers").resolve(name))) {
      run("add", "name", name);
    }
    return this;
  }

  Workbench write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
    return this;
  }

  /** Runs a command with names and values in turn. */
  Outcome run(String command, Object... arguments) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      values.put((String) arguments[i], arguments[i + 1]);
    }
    Tool<?, ?> tool =
        Tools.all().stream()
            .filter(found -> found.offer().command().equals(command))
            .findFirst()
            .orElseThrow();
    try (Context context =
        new Context(folder, Map.of("GRAINLINE_HOME", HOME.toString())::get, Progress.SILENT)) {
      return Outcome.of(tool, values, Caller.PERSON, context);
    }
  }

  /** Loads pipeline.yml in this process. */
  Map<String, Loaded> load(Consumer<String> progress) throws IOException {
    Pipeline read = PipelineFile.parse(Files.readString(folder.resolve("pipeline.yml")));
    Pipeline placed =
        new Pipeline(
            folder.resolve(read.from()).toString(),
            folder.resolve("lake").toString(),
            read.stages());
    return new Load(spark(), placed, false, progress)
        .run().stream().collect(Collectors.toMap(Loaded::name, table -> table));
  }

  Map<String, Loaded> load() throws IOException {
    return load(step -> {});
  }

  /** A query's rows, as DuckDB reads the lake through Delta Kernel. */
  String query(String sql) {
    add("delta").run("index", "warehouse", "lake", "no_profile", true);
    return ((QueryTool.Result) run("query", "sql", sql).result()).rows().toString();
  }

  /** Every file of the lake with its time. */
  List<String> lake() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("lake"))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file + " " + file.toFile().lastModified())
          .sorted()
          .toList();
    }
  }
}
