package grainline.agent.eval;

import grainline.agent.eval.make.Importer;
import grainline.agent.eval.make.Miner;
import grainline.agent.eval.report.Board;
import grainline.agent.eval.report.BoardPage;
import grainline.agent.eval.retrieval.Retrieval;
import grainline.agent.eval.run.Agent;
import grainline.agent.eval.run.Arm;
import grainline.agent.eval.run.Batch;
import grainline.agent.eval.run.CommandAgent;
import grainline.agent.eval.run.Exam;
import grainline.agent.eval.run.Ladder;
import grainline.agent.eval.run.LoopAgent;
import grainline.agent.eval.run.Run;
import grainline.agent.eval.run.RunFolder;
import grainline.agent.eval.run.Tasks;
import grainline.agent.eval.site.Folders;
import grainline.agent.eval.site.Sites;
import grainline.agent.eval.suite.Suite;
import grainline.agent.eval.suite.SuiteReader;
import grainline.agent.eval.suite.SuiteWriter;
import grainline.agent.model.Model;
import grainline.agent.model.ModelException;
import grainline.agent.model.ModelSettings;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.workspace.Checkout;
import grainline.workspace.Context;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call of {@code eval}. */
final class Evaluation {
  private final EvalTool.Request request;
  private final Context context;
  private final List<String> notes = new ArrayList<>();
  private @Nullable Model model;

  Evaluation(EvalTool.Request request, Context context) {
    this.request = request;
    this.context = context;
  }

  EvalTool.Result run() {
    if (request.tries() == 0 || request.timeout() == 0 || request.turns() == 0) {
      throw new UsageException("--tries, --timeout and --turns must each be at least 1.");
    }
    if ((request.prompts() != null || request.answers() != null)
        && request.job() != EvalTool.Job.ASK) {
      throw new UsageException(
          "--prompts and --answers are for `eval ask`. To run an agent elsewhere, use --agent.");
    }
    return switch (request.job()) {
      case RETRIEVAL -> retrieval();
      case MINE -> mine();
      case IMPORT -> {
        if (request.from().isEmpty() || request.from().size() > 2 || request.out() == null) {
          throw new UsageException(
              "Use `eval import --from ACME --out DIR`, or `eval import --from SQL_EVAL DEFOG_DATA/defog_data/NAME --out DIR`.");
        }
        yield EvalTool.Result.of(
            Importer.run(
                request.from().stream().map(this::path).toList(), path(request.out()), context));
      }
      case ASK, AGENT, VALIDATE -> {
        Suite suite =
            suite(
                request.suite() == null
                    ? context.workspace().resolve(Suite.FILE)
                    : path(request.suite()));
        try (Sites sites = new Sites(suite, context)) {
          yield request.job() == EvalTool.Job.ASK
              ? ask(suite, sites)
              : request.job() == EvalTool.Job.AGENT ? agent(suite, sites) : validate(suite, sites);
        } catch (ModelException e) {
          throw new UsageException(e.reason());
        }
      }
    };
  }

  private Path path(String written) {
    return request.caller().resolve(written, context.workspace()).toAbsolutePath().normalize();
  }

  private static List<String> words(List<String> given) {
    return given.stream()
        .flatMap(each -> Arrays.stream(each.split(",", -1)))
        .map(String::strip)
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private Suite suite(Path file) {
    return SuiteReader.read(file).only(words(request.only()));
  }

  private Model model() {
    if (model == null) {
      model = Model.of(context, request.model());
    }
    return model;
  }

  private EvalTool.Result retrieval() {
    Path bundled = request.suite() == null ? Checkout.folder().resolve("examples/suites") : null;
    List<Path> files =
        bundled != null
            ? Folders.sources(bundled).stream().map(bundled::resolve).toList()
            : List.of(path(Objects.requireNonNull(request.suite())));
    List<Retrieval.Found> cases =
        files.stream().flatMap(file -> Retrieval.of(suite(file), context).stream()).toList();
    if (cases.isEmpty()) {
      throw new UsageException("No task has a lookup. `eval mine` drafts some that do.");
    }
    return new EvalTool.Result(
        Retrieval.Side.of(cases.stream().map(Retrieval.Found::graph).toList()),
        Retrieval.Side.of(cases.stream().map(Retrieval.Found::grep).toList()),
        cases,
        null,
        null,
        bundled == null
            ? List.of()
            : List.of(
                "These are the bundled cases. For your own, run `eval mine` and then pass --suite evals.yml."),
        0);
  }

  private EvalTool.Result mine() {
    Path file =
        request.out() == null ? context.workspace().resolve(Suite.FILE) : path(request.out());
    if (Files.exists(file)) {
      throw new UsageException(file + " is there already. Name a new file with --out.");
    }
    Suite like =
        request.suite() != null
            ? suite(path(request.suite()))
            : new Suite(
                file,
                "",
                Objects.requireNonNullElse(request.warehouse(), ""),
                LocalDate.now(ZoneId.systemDefault()),
                List.of(),
                List.of());
    if (Path.of(like.warehouse()).isAbsolute() || like.warehouse().contains("..")) {
      throw new UsageException(
          "--warehouse takes a DuckDB file inside the workspace, as a path from its root.");
    }
    Suite drafted = Miner.draft(like, context, request.count());
    if (drafted.tasks().isEmpty()) {
      throw new UsageException(
          "No case could be drafted. That takes dbt models that read one another.");
    }
    SuiteWriter.write(
        new Suite(file, like.project(), like.warehouse(), like.today(), List.of(), drafted.tasks()),
        "Drafted by `grainline eval mine`. Read each case before you rely on it.",
        true);
    return EvalTool.Result.of(
        List.of(
            "Wrote "
                + Phrases.count(drafted.tasks().size(), "task")
                + " to "
                + file
                + "."
                + (like.warehouse().isEmpty()
                    ? " With --warehouse there would be faults to repair as well."
                    : "")));
  }

  /**
   * Questions are asked of the workspace itself, whatever its warehouse is, unless the suite names
   * a project.
   */
  private Ladder ladder(Suite suite, Sites sites) {
    return new Ladder(
        suite,
        suite.project().isEmpty() ? context : sites.of("", List.of()).context(),
        ModelSettings.read(context, request.model()));
  }

  private EvalTool.Result validate(Suite suite, Sites sites) {
    Ladder ladder = suite.questions().isEmpty() ? null : ladder(suite, sites);
    suite.refuse(
        Stream.concat(
                ladder == null ? Stream.empty() : ladder.problems().stream(),
                new Tasks(suite, sites).problems().stream())
            .toList());
    notes.add(
        Phrases.count(suite.questions().size(), "question")
            + " and "
            + Phrases.count(suite.tasks().size(), "task")
            + " are sound.");
    long tempting =
        suite.questions().stream().filter(golden -> !golden.tempting().isEmpty()).count();
    if (tempting > 0) {
      notes.add(
          "The tempting query gives other rows than the right one in all "
              + tempting
              + " that have one.");
    }
    boolean facts = suite.questions().stream().anyMatch(golden -> golden.fact() != null);
    return new EvalTool.Result(
        null,
        null,
        List.of(),
        null,
        ladder != null && facts ? ladder.separation() : null,
        notes,
        0);
  }

  private Run start(Suite suite, Exam exam, List<String> arms) {
    if (exam.entries().isEmpty()) {
      throw new UsageException(
          suite.file().getFileName()
              + " has no "
              + (exam instanceof Ladder ? "question" : "task")
              + (request.only().isEmpty() ? "." : " that --only names."));
    }
    BiPredicate<String, String> names =
        (arm, word) -> arm.equals(word) || List.of(arm.split("-", -1)).contains(word);
    List<String> wanted = words(request.arms());
    wanted.stream()
        .filter(word -> arms.stream().noneMatch(arm -> names.test(arm, word)))
        .findFirst()
        .ifPresent(
            word -> {
              throw new UsageException(
                  "There is no arm '"
                      + Phrases.brief(word, 40)
                      + "'. Use "
                      + String.join(", ", arms)
                      + ".");
            });
    suite.refuse(exam.problems());
    Path folder =
        request.run() != null
            ? path(request.run())
            : context
                .indexed()
                .createStateFolder()
                .resolve("evals")
                .resolve(
                    suite.file().getFileName().toString().replaceFirst("\\.\\w+$", "")
                        + "-"
                        + Json.label(request.job()));
    return new Run(
        exam,
        new RunFolder(folder),
        arms.stream()
            .filter(
                arm -> wanted.isEmpty() || wanted.stream().anyMatch(word -> names.test(arm, word)))
            .toList(),
        request.tries());
  }

  private EvalTool.Result ask(Suite suite, Sites sites) {
    boolean batched = request.prompts() != null || request.answers() != null;
    String name =
        request.rescore()
            ? ""
            : batched
                ? Objects.requireNonNullElse(request.model(), "model")
                : model().settings().name();
    Ladder ladder = ladder(suite, sites);
    Run run = start(suite, ladder, Ladder.ARMS);
    if (request.answers() != null) {
      notes.add(new Batch(ladder, run, name).read(path(request.answers())));
    }
    if (request.prompts() != null) {
      notes.add(new Batch(ladder, run, name).write(path(request.prompts()), request.batch()));
    }
    if (!batched && !request.rescore()) {
      notes.addAll(run.complete(name, slot -> ladder.ask(slot, model(), name), context.progress()));
    }
    return batched && request.answers() == null ? EvalTool.Result.of(notes) : finish(run, true);
  }

  private EvalTool.Result agent(Suite suite, Sites sites) {
    Duration time = Duration.ofSeconds(request.timeout());
    Agent agent =
        request.rescore()
            ? null
            : request.agent() != null
                ? new CommandAgent(request.agent(), time)
                : new LoopAgent(model().settings().name(), model(), request.turns(), time);
    Tasks tasks = new Tasks(suite, sites);
    Run run = start(suite, tasks, Arrays.stream(Arm.values()).map(Json::label).toList());
    if (agent != null) {
      notes.addAll(
          run.complete(agent.name(), slot -> tasks.attempt(slot, agent), context.progress()));
    }
    return finish(run, false);
  }

  private EvalTool.Result finish(Run run, boolean ladder) {
    if (request.judge()) {
      run.judge(model());
    }
    Board board = Board.of(run, run.score(context.progress()), ladder);
    BoardPage.write(board, run);
    return new EvalTool.Result(null, null, List.of(), board, null, notes, request.limit());
  }
}
