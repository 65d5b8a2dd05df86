package grainline.tools.warehouse;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.FileTrees;
import grainline.io.plugin.Artifacts;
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
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code add}: installs a warehouse's JDBC driver, or Neo4j's. */
public final class AddTool implements Tool<AddTool.Request, AddTool.Result> {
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
        "Downloads the vendor's driver, under the vendor's licence, into GRAINLINE_HOME (by default ~/.local/share/grainline). DuckDB, SQLite and PostgreSQL need none.",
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

  private static void download(Extra extra, Path draft, Context context) {
    context.progress().report("Downloading " + extra.name(), 0, 0);
    try {
      new Artifacts(context.environment())
          .copy(List.of(extra.artifact().split(" ", -1)), extra.alone(), draft);
    } catch (IOException e) {
      throw new UsageException(
          "Could not get %s: %s\nDownload %s yourself and run: grainline add %s --jar FILE"
              .formatted(
                  extra.name(),
                  Phrases.brief(String.valueOf(e.getMessage()), 400),
                  extra.artifact(),
                  extra.name()));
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
