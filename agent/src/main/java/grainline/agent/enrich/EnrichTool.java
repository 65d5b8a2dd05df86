package grainline.agent.enrich;

import grainline.agent.model.Model;
import grainline.agent.model.ModelSettings;
import grainline.agent.model.Prompt;
import grainline.agent.model.Usage;
import grainline.core.Address;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.core.UsageException;
import grainline.tools.answer.Print;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.generated.Aspect;
import grainline.workspace.generated.Blank;
import grainline.workspace.generated.Filled;
import grainline.workspace.generated.Generated;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code enrich}: has a model fill in the names and summaries that nobody has written. */
public final class EnrichTool implements Tool<EnrichTool.Request, EnrichTool.Result> {
  /** What to do. */
  public enum Action {
    ESTIMATE,
    RUN,
    LIST,
    CORRECT,
    EXPORT
  }

  /** What to do, and with which blanks. */
  public record Request(
      @Parameter(
              help = "What to do. Only run calls a model.",
              form = Parameter.Form.ARGUMENT,
              fallback = "estimate")
          Action action,
      @Parameter(
              help = "Only this model, column, symbol or domain.",
              form = Parameter.Form.ARGUMENT)
          @Nullable String name,
      @Parameter(help = "Only a dbt selection, such as tag:finance or marts.")
          @Nullable String select,
      @Parameter(help = "Only this question.") @Nullable Aspect only,
      @Parameter(help = "With correct, the right text.") @Nullable String text,
      @Parameter(help = ModelSettings.HELP) @Nullable String model,
      @Parameter(help = "Ask again what a model has answered. Corrections stay.") boolean fresh,
      @Parameter(help = "How many calls to have under way at once.", fallback = "4") int threads,
      @Parameter(help = "Print the first prompts, one unless --limit says more, and call no model.")
          boolean showContext,
      @Parameter(
              help =
                  "The most questions to ask (by default all), or texts to list (by default 50).")
          @Nullable Integer limit) {}

  /**
   * What a run would take.
   *
   * @param answered how many blanks are filled already
   */
  public record Estimate(int questions, int answered, Usage usage) {
    String sentence() {
      return Phrases.count(questions, "question")
          + ", about "
          + Phrases.count(usage.tokens(), "token")
          + (usage.cost() == null ? "" : String.format(Locale.ROOT, " and $%.4f", usage.cost()));
    }
  }

  /** What a run did. {@code left} counts the malformed replies too. */
  public record Work(int done, int malformed, int left, @Nullable String stopped, Usage usage) {}

  /** The parts that the action gives. {@code total} counts the texts, listed or not. */
  public record Result(
      Action action,
      @Nullable Estimate estimate,
      @Nullable Work work,
      List<Filled> texts,
      int total,
      @Nullable String yaml,
      @Nullable List<Prompt.Part> prompt,
      List<String> notes) {
    static Result listing(Action action, List<Filled> texts, int limit, @Nullable String yaml) {
      return new Result(
          action, null, null, Phrases.first(texts, limit), texts.size(), yaml, null, List.of());
    }
  }

  @Override
  public Offer offer() {
    return new Offer(
        "enrich",
        null,
        "Have a language model write the names and summaries that are missing.",
        "Asks one small question for each item: is a column a measure or a dimension, what is its business name, what is a model or a symbol for, what is a domain called. Alone, it gives an estimate; `enrich run` asks. Answers are marked as generated and never replace a person's text. A run that is stopped goes on where it was.",
        "grainline enrich run --select marts --only summary");
  }

  @Override
  public Result run(Request request, Context context) {
    if ((request.text() != null) != (request.action() == Action.CORRECT)
        || (request.text() != null && request.name() == null)) {
      throw new UsageException(
          "A correction is written so: grainline enrich correct NAME --only label --text 'Net revenue'");
    }
    if (request.name() != null && request.select() != null) {
      throw new UsageException("Give a name or --select, not both.");
    }
    if (request.action().compareTo(Action.RUN) <= 0 && !request.showContext()) {
      ModelSettings.read(context, request.model()).provider();
    }
    return context.ask(
        index -> {
          Blanks source = new Blanks(context, index);
          List<Blank> blanks =
              (request.name() != null
                      ? source.named(request.name())
                      : request.select() != null ? source.selected(request.select()) : source.all())
                  .stream()
                      .filter(blank -> request.only() == null || blank.aspect() == request.only())
                      .toList();
          try (Generated store = new Generated(context)) {
            Supplier<List<Filled>> filled =
                () -> blanks.stream().flatMap(blank -> store.find(blank).stream()).toList();
            return switch (request.action()) {
              case ESTIMATE, RUN -> ask(request, blanks, store, context);
              case LIST ->
                  Result.listing(
                      Action.LIST,
                      filled.get(),
                      Objects.requireNonNullElse(request.limit(), 50),
                      null);
              case CORRECT ->
                  Result.listing(Action.CORRECT, List.of(correct(request, blanks, store)), 0, null);
              case EXPORT ->
                  Result.listing(Action.EXPORT, List.of(), 0, DbtYaml.write(filled.get(), index));
            };
          }
        });
  }

  private static Filled correct(Request request, List<Blank> blanks, Generated store) {
    boolean ofColumn = blanks.stream().map(Blank::id).distinct().count() == 1;
    List<Blank> own =
        blanks.stream().filter(blank -> ofColumn || !Address.of(blank.id()).isColumn()).toList();
    if (own.isEmpty()) {
      throw new UsageException(
          "Nothing of that kind is generated for "
              + request.name()
              + ". Where a person has written the text, edit it in its own file.");
    }
    if (own.size() > 1) {
      throw new UsageException("Say which to correct: --only role or --only label.");
    }
    return store.correct(
        own.getFirst(),
        new Inquiry(own.getFirst())
            .typed(String.valueOf(request.text()))
            .orElseThrow(
                () ->
                    new UsageException(
                        own.getFirst().aspect() == Aspect.ROLE
                            ? "A role is measure or dimension."
                            : "The text is empty.")));
  }

  private static Result ask(Request request, List<Blank> blanks, Generated store, Context context) {
    ModelSettings settings = ModelSettings.read(context, request.model());
    List<Blank> open =
        blanks.stream()
            .filter(
                blank ->
                    store
                        .find(blank)
                        .filter(text -> !request.fresh() || text.strength() != Strength.GENERATED)
                        .isEmpty())
            .toList();
    Set<String> hashes = new HashSet<>();
    List<Blank> distinct = open.stream().filter(blank -> hashes.add(blank.hash())).toList();
    List<Blank> asked =
        Phrases.first(
            distinct, Objects.requireNonNullElse(request.limit(), request.showContext() ? 1 : 0));
    Estimate estimate = estimate(asked, blanks.size() - open.size(), settings);
    if (request.showContext()) {
      return new Result(
          Action.ESTIMATE,
          estimate,
          null,
          List.of(),
          0,
          null,
          asked.stream().flatMap(blank -> new Inquiry(blank).prompt().parts().stream()).toList(),
          List.of());
    }
    List<String> notes = new ArrayList<>();
    Double cost = estimate.usage().cost();
    Double maxCost = settings.maxCost();
    if (estimate.usage().tokens() > settings.maxTokens()
        || (cost != null && maxCost != null && cost > maxCost)) {
      notes.add(
          "That is above the cap under model in grainline.yml, so a run stops early. The next one goes on from there.");
    }
    if (request.action() == Action.ESTIMATE) {
      notes.addAll(
          cost == null && !asked.isEmpty()
              ? List.of("For a cost in dollars, set price under model in grainline.yml.")
              : List.of());
      return new Result(Action.ESTIMATE, estimate, null, List.of(), 0, null, null, notes);
    }
    Model model = new Model(settings, context);
    Enricher.Outcome outcome =
        new Enricher(model, store, context.progress())
            .run(asked, Math.clamp(request.threads(), 1, 64), "Asking " + estimate.sentence());
    return new Result(
        Action.RUN,
        estimate,
        new Work(
            outcome.done(),
            outcome.malformed(),
            distinct.size() - outcome.done(),
            outcome.stopped(),
            model.spent()),
        List.of(),
        0,
        null,
        null,
        List.of());
  }

  private static Estimate estimate(List<Blank> asked, int answered, ModelSettings settings) {
    long input = asked.stream().mapToLong(blank -> new Inquiry(blank).prompt().tokens()).sum();
    long output = asked.stream().mapToLong(blank -> new Inquiry(blank).replyTokens()).sum();
    ModelSettings.Price price = settings.price();
    return new Estimate(
        asked.size(),
        answered,
        new Usage(
            asked.size(), input, output, price == null ? null : price.of(input, output), true));
  }

  @Override
  public void print(Result result, Text out) {
    Estimate estimate = result.estimate();
    Work work = result.work();
    List<Prompt.Part> prompt = result.prompt();
    if (result.yaml() != null) {
      out.add(result.yaml());
    } else if (prompt != null) {
      prompt.forEach(part -> part.print(out));
      out.add(Text.Style.DIM, "--- nothing was sent").line();
    } else if (estimate != null && estimate.questions() == 0) {
      out.line("Nothing is left to ask; " + Phrases.count(estimate.answered(), "text") + " kept.");
    } else if (work != null) {
      out.line(
          "Kept "
              + Phrases.count(work.done(), "answer")
              + ", "
              + Phrases.number(work.left())
              + " left to ask; "
              + work.usage().sentence()
              + ".");
      out.add(
          work.malformed() == 0
              ? ""
              : Phrases.number(work.malformed())
                  + " of the replies did not have the form asked for.\n");
      out.add(
          Text.Style.WARNING,
          work.stopped() == null ? "" : "Stopped early. " + work.stopped() + "\n");
      out.line(
          (work.left() > 0 ? "Run it again to go on. " : "")
              + "`grainline enrich list` shows the answers.");
    } else if (estimate != null) {
      out.line(
          estimate.sentence()
              + "; "
              + Phrases.number(estimate.answered())
              + " answered before. Nothing was sent: `grainline enrich run` asks them.");
    } else {
      result
          .texts()
          .forEach(
              text ->
                  out.add(Text.Style.NAME, text.name())
                      .add(Text.Style.DIM, "  " + text.heading() + "  ")
                      .line(text.text()));
      out.add(
          result.action() == Action.CORRECT
              ? "Saved as " + result.texts().getFirst().by() + ", to commit.\n"
              : result.total() == 0
                  ? "Nothing is generated for this yet. `grainline enrich` gives an estimate.\n"
                  : "");
      Print.cut(result.texts().size(), result.total(), out);
    }
    Print.notes(result.notes(), out);
  }

  @Override
  public boolean isNegative(Result result) {
    Work work = result.work();
    return work != null && (work.stopped() != null || work.malformed() > 0);
  }

  @Override
  public boolean writes() {
    return true;
  }
}
