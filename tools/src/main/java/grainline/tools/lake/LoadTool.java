package grainline.tools.lake;

import grainline.compiler.config.Configuration;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.FileTrees;
import grainline.io.snapshot.Snapshot;
import grainline.sources.lake.LakeSource;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.warehouse.pipeline.Check;
import grainline.warehouse.pipeline.Loaded;
import grainline.warehouse.pipeline.Pipeline;
import grainline.warehouse.pipeline.Stage;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code load}: raw files to checked Delta tables, on Spark. */
public final class LoadTool implements Tool<LoadTool.Request, LoadTool.Result> {
  private static final Pattern URL = Pattern.compile("\\w[\\w+.-]+://.*");

  /** The pipeline, and where it runs. */
  public record Request(
      @Parameter(
              help = "The pipeline file. Needed only if the workspace has several.",
              form = Parameter.Form.ARGUMENT)
          @Nullable String pipeline,
      @Parameter(help = "The folder of the raw files, in place of the pipeline's `from`.")
          @Nullable String from,
      @Parameter(
              help =
                  "Rebuild every table from the files that are there now, and drop the rows of all others.")
          boolean full,
      @Parameter(
              help =
                  "Spark's master, such as spark://host:7077. By default the load runs on this machine.")
          @Nullable String master,
      @Parameter(
              help =
                  "Start the job with this spark-submit, and so with your cluster's own settings.")
          @Nullable String submit,
      @Parameter(help = "A Spark setting, as KEY=VALUE. Repeat it for more.") List<String> conf,
      @Parameter(help = "The driver's heap.", fallback = "2g") String memory,
      Caller caller) {}

  /** What became of each table. */
  public record Result(String pipeline, String lake, List<Loaded> tables) {}

  @Override
  public Offer offer() {
    return new Offer(
        "load",
        null,
        "Load raw files into checked Delta tables.",
        "Runs a pipeline file on Spark: CSV and .xlsx files go to bronze as received, and to silver typed and checked. Rows that cannot be typed go to rejects. A table that fails a check is not published, and the exit status is then 1. Needs `grainline add spark`.",
        "grainline load --from ~/exports");
  }

  @Override
  public Result run(Request request, Context context) {
    if (!request.memory().matches("(?i)[1-9]\\d*[mg]")
        || !request.conf().stream().allMatch(setting -> setting.contains("="))) {
      throw new UsageException(
          "Write --memory as in 4g, and --conf as in spark.executor.memory=4g.");
    }
    Map.Entry<String, Pipeline> chosen = choose(request, context);
    Path file = context.workspace().resolve(chosen.getKey()).toAbsolutePath();
    String from = request.from();
    Pipeline pipeline =
        new Pipeline(
            from == null
                ? place(chosen.getValue().from(), file::resolveSibling)
                : place(from, path -> request.caller().resolve(path, context.workspace())),
            place(chosen.getValue().lake(), file::resolveSibling),
            chosen.getValue().stages());
    if (from != null
        && !URL.matcher(from).matches()
        && !Files.isDirectory(Path.of(pipeline.from()))) {
      throw new UsageException(
          pipeline.from() + " is no folder. --from names the folder that holds the raw files.");
    }
    List<Loaded> tables;
    try {
      tables = alone(context, work -> new SparkSubmit(request, context).run(pipeline, work));
    } catch (IOException e) {
      throw new UsageException("The load could not be started: " + e.getMessage());
    }
    Outcomes outcomes = new Outcomes();
    tables.forEach(table -> outcomes.load(table, chosen.getKey()));
    outcomes.keep(context);
    List<String> faults =
        tables.stream()
            .filter(table -> table.state() == Loaded.State.REFUSED)
            .flatMap(table -> table.reason().lines())
            .toList();
    if (!faults.isEmpty()) {
      throw new UsageException(
          "Nothing was written.\n"
              + String.join(".\n", Phrases.first(faults, 20))
              + (faults.size() > 20 ? ".\n… and " + (faults.size() - 20) + " more." : "."));
    }
    return new Result(chosen.getKey(), pipeline.lake(), tables);
  }

  @FunctionalInterface
  private interface Job {
    List<Loaded> run(Path work) throws IOException;
  }

  /**
   * Runs the one load of the workspace, in a folder that even a killed load leaves for the next to
   * clear.
   */
  private static List<Loaded> alone(Context context, Job job) throws IOException {
    Path state = context.indexed().createStateFolder().toAbsolutePath();
    try (FileChannel lock =
        FileChannel.open(
            state.resolve("load.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (lock.tryLock() == null) {
        throw new UsageException("Another load is running in this workspace. Wait for it to end.");
      }
      Path work = Files.createDirectories(state.resolve("load"));
      FileTrees.delete(work);
      try {
        return job.run(Files.createDirectory(work));
      } finally {
        FileTrees.delete(work);
      }
    }
  }

  private static String place(String written, Function<String, Path> resolve) {
    return URL.matcher(written).matches()
        ? written
        : resolve
            .apply(
                written.replaceFirst(
                    "^~(?=/|$)", Matcher.quoteReplacement(System.getProperty("user.home"))))
            .toAbsolutePath()
            .normalize()
            .toString();
  }

  private static Map.Entry<String, Pipeline> choose(Request request, Context context) {
    List<Diagnostic> problems = new ArrayList<>();
    Snapshot files = context.indexed().workingTree();
    Map<String, Pipeline> found =
        new LinkedHashMap<>(
            LakeSource.pipelines(Configuration.read(files).visible(files), problems));
    found.values().removeIf(pipeline -> pipeline.stages().stream().noneMatch(Stage::loads));
    if (request.pipeline() != null) {
      Path named =
          request
              .caller()
              .resolve(request.pipeline(), context.workspace())
              .toAbsolutePath()
              .normalize();
      Predicate<String> other =
          path -> !context.workspace().resolve(path).toAbsolutePath().normalize().equals(named);
      found.keySet().removeIf(other);
      problems.removeIf(problem -> other.test(problem.location().file()));
    }
    if (!problems.isEmpty()) {
      throw new UsageException(
          problems.getFirst().location() + ": " + problems.getFirst().message() + ".");
    }
    if (found.size() > 1) {
      throw new UsageException(
          "Name one of the pipelines: " + String.join(", ", found.keySet()) + ".");
    }
    return found.entrySet().stream()
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    (request.pipeline() == null
                            ? "This workspace has no pipeline."
                            : request.pipeline() + " is not a pipeline of this workspace.")
                        + "\nWrite a YAML file with 'pipeline' in its name, as in: tables: {orders: {file: orders.csv}}"));
  }

  @Override
  public void print(Result result, Text out) {
    for (Loaded table : result.tables()) {
      out.add(Text.Style.NAME, "silver." + table.name()).add("  ");
      out.add(
          table.current() ? Text.Style.GOOD : Text.Style.ERROR,
          table.state().name().toLowerCase(Locale.ROOT));
      if (table.current()) {
        out.add(": version " + table.version() + ", " + Phrases.count(table.rows(), "row"));
        out.add(
            table.received() > 0 && table.received() != table.rows()
                ? " of " + Phrases.number(table.received()) + " received"
                : "");
        out.line(table.rejected() > 0 ? ", " + Phrases.number(table.rejected()) + " rejected" : "");
      } else {
        out.line(
            ": "
                + table.reason().replaceFirst("\\.$", "")
                + (table.version() < 0 ? "." : ". Version " + table.version() + " stays."));
      }
      table.checks().stream()
          .filter(check -> !check.passed())
          .forEach(check -> Outcomes.print(check, out.add("  ")));
      Phrases.first(table.notes(), 5)
          .forEach(note -> out.add(Text.Style.DIM, "  note " + note + ".").line());
    }
    out.line()
        .line(
            Outcomes.summary(
                    result.tables().stream().flatMap(table -> table.checks().stream()).toList())
                + " The tables are in "
                + result.lake()
                + ".");
  }

  @Override
  public boolean isNegative(Result result) {
    return result.tables().stream()
        .anyMatch(
            table -> !table.current() || table.checks().stream().anyMatch(Check.Result::fails));
  }
}
