package grainline.agent.eval.run;

import grainline.agent.ask.Answer;
import grainline.agent.ask.Asker;
import grainline.agent.ask.Question;
import grainline.agent.context.Rung;
import grainline.agent.context.SchemaIndex;
import grainline.agent.eval.score.Grid;
import grainline.agent.eval.score.RowMatch;
import grainline.agent.eval.score.Verdict;
import grainline.agent.eval.suite.Disjointness;
import grainline.agent.eval.suite.Golden;
import grainline.agent.eval.suite.Suite;
import grainline.agent.examples.Examples;
import grainline.agent.loop.Transcript;
import grainline.agent.model.Model;
import grainline.agent.model.ModelSettings;
import grainline.agent.model.Prompt;
import grainline.agent.model.Reply;
import grainline.core.Digest;
import grainline.core.Phrases;
import grainline.core.UsageException;
import grainline.io.json.Json;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Golden questions, asked with one more layer of {@code ask} on each rung. It only reads. */
public final class Ladder implements Exam {
  public static final List<String> ARMS =
      IntStream.rangeClosed(1, Rung.values().length)
          .mapToObj(count -> count + "-" + Json.label(List.copyOf(Rung.upTo(count)).getLast()))
          .toList();
  private static final int MAX_ROWS = 20_000;

  private final Suite suite;
  private final Context context;
  private final Asker asker;
  private final int replyTokens;
  private final Map<String, Golden> questions = new LinkedHashMap<>();
  private final Map<String, Grid> references = new HashMap<>();

  public Ladder(Suite suite, Context context, ModelSettings settings) {
    this.suite = suite;
    this.context = context;
    asker = new Asker(context, settings);
    replyTokens = settings.replyTokens();
    suite.questions().forEach(golden -> questions.put(golden.id(), golden));
  }

  private Golden golden(Attempt.Slot slot) {
    return Objects.requireNonNull(questions.get(slot.id()));
  }

  private String digest(Golden golden) {
    return Digest.of(golden.question());
  }

  @Override
  public List<Entry> entries() {
    return suite.questions().stream()
        .map(
            golden ->
                new Entry(
                    golden.id(),
                    golden.sql().isEmpty() ? "decline" : "question",
                    digest(golden),
                    golden.sql().isEmpty()
                        ? "It must be declined."
                        : String.join("\n-- or\n", golden.sql())))
        .toList();
  }

  private Grid rows(String sql) {
    QueryTool.Result result =
        context.ask(index -> QueryTool.forPerson(sql, MAX_ROWS, context, index));
    if (result.refused() != null || result.cut() != null) {
      throw new UsageException(
          Objects.requireNonNullElse(result.refused(), "It has too many rows to compare."));
    }
    return new Grid(result.columns().size(), result.rows());
  }

  @Override
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (Golden golden : suite.questions()) {
      for (String sql : golden.sql()) {
        try {
          if (references.computeIfAbsent(sql, this::rows).isEmpty()) {
            problems.add(golden.id() + ": its query returns nothing");
          }
        } catch (UsageException e) {
          problems.add(golden.id() + ": " + Phrases.brief(String.valueOf(e.getMessage()), 200));
        }
      }
      temptingProblem(golden)
          .ifPresent(problem -> problems.add(golden.id() + ": its tempting query " + problem));
    }
    problems.addAll(
        Disjointness.problems(
            suite.questions(),
            context.ask(
                index -> Examples.of(context, index, SchemaIndex.of(context, index)).all())));
    return problems;
  }

  /** A tempting query must run, and must fail when it is scored as an answer. */
  private Optional<String> temptingProblem(Golden golden) {
    if (golden.tempting().isEmpty()) {
      return Optional.empty();
    }
    try {
      Grid rows = rows(golden.tempting());
      return golden.sql().stream()
              .map(references::get)
              .filter(Objects::nonNull)
              .anyMatch(right -> RowMatch.difference(right, rows, golden.ranked()).isEmpty())
          ? Optional.of("gives the right rows")
          : Optional.empty();
    } catch (UsageException e) {
      return Optional.of("does not run: " + Phrases.brief(String.valueOf(e.getMessage()), 200));
    }
  }

  /** Which questions' facts are in the context, with all layers and with the DDL alone. */
  public Separation separation() {
    return Separation.of(
        suite.questions(),
        context,
        (golden, rungs) ->
            asker.briefing(new Question(golden.question(), rungs, 0, MAX_ROWS, suite.today())));
  }

  private Question question(Attempt.Slot slot) {
    return new Question(
        golden(slot).question(),
        Rung.upTo(ARMS.indexOf(slot.arm()) + 1),
        2,
        MAX_ROWS,
        suite.today());
  }

  /** Throws {@link grainline.agent.model.ModelException}. */
  public Attempt ask(Attempt.Slot slot, Model model, String name) {
    long started = System.nanoTime();
    Answer answer = asker.ask(question(slot), model);
    return attempt(
        slot,
        name,
        answer,
        List.of(),
        answer.usage().tokens(),
        (System.nanoTime() - started) / 1e9);
  }

  /** Goes as far as replies that were got elsewhere lead. */
  Attempt replay(
      Attempt.Slot slot, String name, List<String> earlier, Reply last, @Nullable Long tokens) {
    List<Reply> replies = Stream.concat(finished(earlier).stream(), Stream.of(last)).toList();
    Answer answer = asker.replay(question(slot), replies);
    return attempt(slot, name, answer, replies.stream().map(Reply::text).toList(), tokens, 0);
  }

  private static List<Reply> finished(List<String> texts) {
    return texts.stream().map(text -> Reply.of(text, null)).toList();
  }

  /** The longest reply to ask of a batch, whose models may all think. */
  int batchReplyTokens() {
    return Math.max(replyTokens, ModelSettings.THINKING_REPLY_TOKENS);
  }

  /** What the model must be sent after these replies. */
  List<Prompt.Part> next(Attempt.Slot slot, List<String> replies) {
    return Objects.requireNonNullElse(
        asker.replay(question(slot), finished(replies)).prompt(), List.of());
  }

  private Attempt attempt(
      Attempt.Slot slot,
      String model,
      Answer answer,
      List<String> replies,
      @Nullable Long tokens,
      double seconds) {
    Attempt.Ending ending =
        switch (answer.status()) {
          case ANSWERED, NOT_RUN -> Attempt.Ending.ANSWERED;
          case DECLINED -> Attempt.Ending.DECLINED;
          case FAILED -> Attempt.Ending.GAVE_UP;
          case NEEDS_REPLY -> Attempt.Ending.PENDING;
        };
    List<Transcript.Step> steps =
        answer.states().stream()
            .filter(step -> step.sql() != null || step.problem() != null)
            .map(
                step ->
                    new Transcript.Step(
                        Json.label(step.state()),
                        Objects.requireNonNullElse(step.sql(), ""),
                        Objects.requireNonNullElse(step.problem(), ""),
                        step.problem() != null,
                        (long) step.millis()))
            .toList();
    List<Prompt.Part> first = next(slot, List.of());
    String said = ending == Attempt.Ending.ANSWERED ? answer.sql() : answer.reason();
    return new Attempt(
        slot,
        digest(golden(slot)),
        model,
        first.isEmpty() ? "" : first.getLast().content(),
        ending,
        Objects.requireNonNullElse(said, ""),
        replies,
        Map.of(),
        steps,
        tokens,
        seconds,
        null);
  }

  @Override
  public Verdict score(Attempt attempt) {
    Golden golden = golden(attempt.slot());
    boolean declined = attempt.ending() == Attempt.Ending.DECLINED;
    if (golden.sql().isEmpty() || declined) {
      return golden.sql().isEmpty() && declined
          ? Verdict.RIGHT
          : Verdict.wrong(declined ? "declined what the data can answer" : "did not decline");
    }
    if (attempt.ending() != Attempt.Ending.ANSWERED) {
      return Verdict.wrong("wrote no query that runs");
    }
    try {
      Grid rows = rows(attempt.answer());
      List<Verdict> verdicts =
          golden.sql().stream()
              .map(
                  sql ->
                      Verdict.of(
                          RowMatch.difference(
                              references.computeIfAbsent(sql, this::rows), rows, golden.ranked())))
              .toList();
      return verdicts.contains(Verdict.RIGHT) ? Verdict.RIGHT : verdicts.getFirst();
    } catch (UsageException e) {
      return Verdict.wrong(Phrases.brief(String.valueOf(e.getMessage()), 200));
    }
  }

  @Override
  public List<String> audit(Attempt attempt) {
    boolean constant =
        attempt.ending() == Attempt.Ending.ANSWERED
            && !Pattern.compile("(?i)\\bfrom\\b").matcher(attempt.answer()).find();
    return constant ? List.of("its query reads no table") : List.of();
  }
}
