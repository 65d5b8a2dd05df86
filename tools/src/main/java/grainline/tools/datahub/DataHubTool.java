package grainline.tools.datahub;

import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.file.AtomicFiles;
import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.sources.datahub.DataHub;
import grainline.sources.datahub.DataHubSource;
import grainline.sources.datahub.Parity;
import grainline.sources.datahub.Proposals;
import grainline.sources.datahub.Pull;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.datahub.Datasets;
import grainline.workspace.datahub.SharedFindings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads from DataHub, writes findings to it, exports lineage for it, or checks a server. */
public final class DataHubTool implements Tool<DataHubTool.Request, DataHubTool.Result> {
  /** What to do. Only {@code PUSH}, and {@code PARITY} with a probe, write to the server. */
  public enum Action {
    PULL,
    PUSH,
    EXPORT,
    PARITY
  }

  /** The action and the server. */
  public record Request(
      @Parameter(
              help =
                  "pull entities and findings, push findings, export column lineage as proposals, or check a server's parity.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          Action action,
      @Parameter(
              help =
                  "The server's GMS address; by default DATAHUB_GMS_URL. The token is read from DATAHUB_GMS_TOKEN.")
          @Nullable String url,
      @Parameter(
              help = "With push and export: the environment of the datasets to write to.",
              fallback = "PROD")
          String env,
      @Parameter(help = "With push: the address under which people can read the workspace's files.")
          @Nullable String pages,
      @Parameter(help = "With export: the file to write.", fallback = "datahub-lineage.json")
          String out,
      @Parameter(help = "With parity: an entity whose links may be written again as they are.")
          @Nullable String probe,
      Caller caller) {}

  /** What was done. {@code count} is of the entities that were read, written or exported. */
  public record Result(String summary, int count, List<Parity.Check> checks, List<String> notes) {}

  @Override
  public Offer offer() {
    return new Offer(
        "datahub",
        null,
        "Exchange entities, lineage and findings with DataHub.",
        "pull keeps DataHub's entities, lineage, owners and findings in the workspace. push adds each finding as a link on its entity, beside people's"
            + " own. export writes column lineage for `datahub ingest`. parity checks that a server behaves as these assume.",
        "grainline datahub pull --url http://localhost:8080");
  }

  @Override
  public Result run(Request request, Context context) {
    if (!request.env().matches("[A-Z_]+")) {
      throw new UsageException("--env is one of DataHub's environments, such as PROD or DEV.");
    }
    try {
      return switch (request.action()) {
        case EXPORT -> export(request, context.exporting());
        case PULL -> pull(request, context);
        case PUSH -> push(request, context.serving());
        case PARITY -> parity(request, context);
      };
    } catch (ServiceException e) {
      throw new UsageException(
          e.getMessage()
              + (request.action() == Action.PULL
                  ? "\nWhat was pulled before stays, marked with its date."
                  : ""));
    }
  }

  private static String url(Request request, Context context) {
    String url =
        request.url() != null ? request.url() : context.environment().apply("DATAHUB_GMS_URL");
    if (url == null) {
      throw new UsageException("Name the server with --url or DATAHUB_GMS_URL.");
    }
    return url;
  }

  private static DataHub connect(Request request, Context context) {
    return new DataHub(
        url(request, context),
        context.environment().apply("DATAHUB_GMS_TOKEN"),
        JsonClient.Patience.USUAL);
  }

  private static void replace(Path file, String text) {
    try {
      AtomicFiles.write(file, text);
    } catch (IOException e) {
      throw new UsageException("Cannot write " + file + ": " + e.getMessage());
    }
  }

  private static Result export(Request request, Context context) {
    Path file = request.caller().resolve(request.out(), context.workspace());
    return context.ask(
        index -> {
          Datasets datasets = new Datasets(index, request.env());
          Proposals proposals = datasets.lineage();
          replace(file, proposals.text());
          List<String> others = List.copyOf(datasets.otherEnvironments());
          return new Result(
              "Wrote the lineage of "
                  + Phrases.count(proposals.size(), "dataset")
                  + " to "
                  + file
                  + ".",
              proposals.size(),
              List.of(),
              others.isEmpty()
                  ? List.of()
                  : List.of(
                      "Its URNs are in "
                          + request.env()
                          + ", and DataHub's datasets in "
                          + Phrases.and(others)
                          + ". Choose with --env."));
        });
  }

  private static Result pull(Request request, Context context) {
    DataHub server = connect(request, context);
    Pull pull =
        new Pull(
            server, (done, total) -> context.progress().report("Reading DataHub", done, total));
    Path file = context.indexed().createStateFolder().resolve(DataHubSource.PULLED);
    if (pull.size() == 0) {
      return new Result(
          "DataHub shows no entities to this token. What was pulled before stays.",
          0,
          List.of(),
          List.of());
    }
    replace(file, pull.text());
    return context.ask(
        index -> {
          SharedFindings findings = new SharedFindings(context, index);
          int adopted = findings.adopt();
          return new Result(
              "Entities read: " + Phrases.number(pull.size()) + ". New findings: " + adopted + ".",
              pull.size(),
              List.of(),
              findings.notes);
        });
  }

  private static Result push(Request request, Context context) {
    DataHub server = connect(request, context);
    return context.ask(
        index -> {
          SharedFindings findings = new SharedFindings(context, index);
          int written =
              findings.push(
                  server,
                  new Datasets(index, request.env()),
                  Objects.requireNonNullElse(request.pages(), "https://grainline.invalid"));
          return new Result(
              "Entities whose links changed: " + written + ".", written, List.of(), findings.notes);
        });
  }

  private static Result parity(Request request, Context context) {
    DataHub server = connect(request, context);
    List<Parity.Check> checks = Parity.of(server, request.probe());
    long held = checks.stream().filter(check -> Objects.equals(check.holds(), true)).count();
    return new Result(
        held + " of " + checks.size() + " assumptions were seen to hold.", 0, checks, List.of());
  }

  @Override
  public void print(Result result, Text out) {
    for (Parity.Check check : result.checks()) {
      Boolean holds = check.holds();
      out.add(
          holds == null ? Text.Style.DIM : holds ? Text.Style.GOOD : Text.Style.ERROR,
          holds == null ? "not tried  " : holds ? "holds      " : "differs    ");
      out.line(check.assumption() + (check.detail().isEmpty() ? "" : ": " + check.detail()));
    }
    out.line(result.summary());
    Print.notes(result.notes(), out);
  }

  @Override
  public boolean isNegative(Result result) {
    return result.checks().stream().anyMatch(check -> Objects.equals(check.holds(), false));
  }
}
