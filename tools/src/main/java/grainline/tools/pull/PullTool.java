package grainline.tools.pull;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.file.FileErrors;
import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.sources.pull.Service;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.lookup.Stamp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Saves a service's dashboards, runs or schemas where the index reads them. */
public final class PullTool implements Tool<PullTool.Request, PullTool.Result> {
  private final Supplier<JsonClient.Patience> patience;

  /** What to ask, and where. */
  public record Request(
      @Parameter(
              help = "looker, airflow, fivetran or mlflow.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          Service service,
      @Parameter(
              help = "The address of its API, with no password in it.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String url,
      @Parameter(help = "How many days of Airflow's or MLflow's runs to read.", fallback = "14")
          int days) {}

  /** How many of each thing were read, and the file that holds them. */
  public record Result(String service, Map<String, Integer> counts, String file, Stamp revision) {}

  public PullTool() {
    this(() -> JsonClient.Patience.USUAL);
  }

  PullTool(Supplier<JsonClient.Patience> patience) {
    this.patience = patience;
  }

  @Override
  public Offer offer() {
    return new Offer(
        "pull",
        null,
        "Read dashboards, runs or schemas from Looker, Airflow, Fivetran or MLflow.",
        "Asks the service, writes nothing to it, and keeps the reply in .grainline/ for later commands. Credentials come from the environment:"
            + " LOOKERSDK_CLIENT_ID and LOOKERSDK_CLIENT_SECRET; AIRFLOW_TOKEN, or AIRFLOW_USERNAME and AIRFLOW_PASSWORD;"
            + " FIVETRAN_API_KEY and FIVETRAN_API_SECRET; MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD.",
        "grainline pull looker https://looker.example.com");
  }

  @Override
  public Result run(Request request, Context context) {
    Path folder = context.withStore(context.indexed()::createStateFolder);
    if (!folder.startsWith(context.workspace().toAbsolutePath().normalize())) {
      throw new UsageException("The workspace is read-only, so the reply could not be kept in it.");
    }
    Path file = folder.resolve(request.service().name().toLowerCase(Locale.ROOT) + ".json");
    try {
      Service.Pulled pulled = pull(request, context, file);
      AtomicFiles.write(file, pulled.json());
      return context.ask(
          index ->
              new Result(
                  request.service().title(),
                  pulled.counts(),
                  ".grainline/" + file.getFileName(),
                  Stamp.of(index)));
    } catch (IOException e) {
      throw FileErrors.explain(new UncheckedIOException(e));
    }
  }

  private Service.Pulled pull(Request request, Context context, Path file) throws IOException {
    try {
      return request
          .service()
          .pull(request.url(), context.environment(), request.days(), patience.get());
    } catch (ServiceException e) {
      throw new UsageException(
          e.getMessage()
              + (Files.exists(file)
                  ? "\nWhat was read at "
                      + Files.getLastModifiedTime(file).toInstant().truncatedTo(ChronoUnit.SECONDS)
                      + " stays in use."
                  : ""));
    }
  }

  @Override
  public void print(Result result, Text out) {
    List<String> counts =
        result.counts().entrySet().stream()
            .filter(each -> !each.getKey().equals(Service.REFUSED))
            .map(
                each ->
                    Phrases.count(
                        each.getValue(),
                        each.getKey()
                            .replaceFirst("s$", "")
                            .replace('_', ' ')
                            .replace("dag", "DAG")))
            .toList();
    out.add("Read ")
        .add(Text.Style.STRONG, Phrases.and(counts))
        .line(" from " + result.service() + ", into " + result.file() + ".");
    int refused = result.counts().getOrDefault(Service.REFUSED, 0);
    if (refused > 0) {
      out.line(
          result.service()
              + " refused "
              + Phrases.count(refused, "call")
              + ", so there may be more. That file lists them under `refused`.");
    }
    Print.revision(result.revision(), out);
  }
}
