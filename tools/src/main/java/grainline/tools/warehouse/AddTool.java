package grainline.tools.warehouse;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.FileTrees;
import grainline.io.process.Subprocess;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.warehouse.connect.Drivers;
import grainline.warehouse.connect.WarehouseException;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.embed.Weights;
import grainline.workspace.warehouse.Extra;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code add}: installs a warehouse's JDBC driver, or Neo4j's. It runs the user's own Maven, which
 * building Grainline needs anyway, so their mirrors, proxy and credentials apply.
 */
public final class AddTool implements Tool<AddTool.Request, AddTool.Result> {
  private static final String COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy";

  /** The driver, and where to get it. */
  public record Request(
      @Parameter(
              help =
                  "trino, snowflake, bigquery, redshift, databricks, neo4j, spark, delta or embeddings.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String name,
      @Parameter(help = "Use these jars, or the jars in these folders, and download nothing.")
          List<String> jar,
      @Parameter(
              help =
                  "For embeddings, a folder with model.onnx and tokenizer.json, in place of Hugging Face.")
          @Nullable String from,
      Caller caller) {}

  /** What is installed now. */
  public record Result(String name, String folder, List<String> jars) {}

  @Override
  public Offer offer() {
    return new Offer(
        "add",
        null,
        "Install a driver, Spark, Delta Kernel or embeddings.",
        "Downloads the vendor's driver with Maven, under the vendor's licence, into GRAINLINE_HOME (by default ~/.local/share/grainline). DuckDB, SQLite and PostgreSQL need none.",
        "grainline add snowflake");
  }

  @Override
  public Result run(Request request, Context context) {
    Extra extra = Extra.named(request.name());
    if (extra.artifact().isEmpty()) {
      return new Result(extra.name(), "", List.of());
    }
    Path folder = new Drivers(context.environment()).folder(extra.name());
    try {
      Path draft =
          Files.createTempDirectory(
              Files.createDirectories(Objects.requireNonNull(folder.getParent())),
              "." + extra.name());
      try {
        if (extra.equals(Extra.EMBEDDINGS)) {
          Weights.fetch(
              request.from() == null
                  ? null
                  : request.caller().resolve(request.from(), context.workspace()),
              draft,
              context);
        } else if (request.from() != null) {
          throw new UsageException("--from is for embeddings. Give jars with --jar.");
        }
        if (request.jar().isEmpty()) {
          download(extra, draft, context);
        }
        for (String given : request.jar()) {
          Path path = request.caller().resolve(given, context.workspace());
          for (Path jar : Files.isDirectory(path) ? files(path) : List.of(path)) {
            if (Files.isRegularFile(jar) || !Files.exists(jar)) {
              Files.copy(jar, draft.resolve(jar.getFileName().toString()));
            }
          }
        }
        // The driver that is there stays until the new one is known to load.
        extra.check().accept(draft);
        FileTrees.delete(folder);
        Files.move(draft, folder);
      } finally {
        FileTrees.delete(draft);
      }
      return new Result(
          extra.name(),
          folder.toString(),
          files(folder).stream().map(jar -> jar.getFileName().toString()).toList());
    } catch (WarehouseException e) {
      throw new UsageException(e.reason());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void download(Extra extra, Path draft, Context context) throws IOException {
    String help =
        "\nDownload "
            + extra.artifact()
            + " yourself and run: grainline add "
            + extra.name()
            + " --jar FILE";
    Path project = draft.resolve("pom.xml");
    if (!extra.alone()) {
      Files.writeString(project, extra.project());
    }
    Subprocess.Result maven;
    try {
      maven =
          new Subprocess(
                  draft,
                  List.of(
                      "mvn",
                      "-B",
                      "-q",
                      extra.alone() ? COPY : COPY + "-dependencies",
                      extra.alone() ? "-Dartifact=" + extra.artifact() : "-DincludeScope=runtime",
                      "-DoutputDirectory=" + draft,
                      "-DmarkersDirectory=" + draft))
              .merged()
              .ticking(
                  () ->
                      context
                          .progress()
                          .report("Downloading the " + extra.name() + " driver", 0, 0))
              .run(Duration.ofDays(1));
    } catch (InterruptedIOException e) {
      throw new UsageException("The download was interrupted.");
    } catch (IOException e) {
      throw new UsageException("Maven could not be started; is mvn on the PATH?" + help);
    }
    Files.deleteIfExists(project);
    if (!maven.succeeded()) {
      throw new UsageException(
          "Maven could not get the driver: "
              + Phrases.brief(
                  maven
                      .output()
                      .lines()
                      .filter(line -> line.contains("ERROR"))
                      .findFirst()
                      .orElse("")
                      .replaceFirst(".*standalone-pom: ", "")
                      .replaceAll("//[^/@ ]*@", "//"),
                  300)
              + help);
    }
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  @Override
  public void print(Result result, Text out) {
    out.line(
        result.jars().isEmpty()
            ? "The " + result.name() + " driver comes with Grainline."
            : "Installed " + Phrases.some(result.jars(), 3) + " in " + result.folder() + ".");
    out.line("Next: " + Extra.named(result.name()).next() + ".");
  }
}
