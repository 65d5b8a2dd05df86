package grainline.agent.ask;

import grainline.agent.ask.Answer.State;
import grainline.agent.ask.Answer.Status;
import grainline.agent.context.Briefing;
import grainline.agent.context.Caveats;
import grainline.agent.context.Questions;
import grainline.agent.context.Review;
import grainline.agent.context.Rung;
import grainline.agent.context.SchemaIndex;
import grainline.agent.examples.Example;
import grainline.agent.examples.Examples;
import grainline.agent.model.Message;
import grainline.agent.model.ModelSettings;
import grainline.agent.model.Prompt;
import grainline.agent.model.Replies;
import grainline.agent.model.Reply;
import grainline.agent.model.Usage;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.tools.warehouse.QueryTool;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Stamp;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One question's way through the states. Each state is a method that gives the next. */
final class AskPipeline {

  private static final Proposal NOTHING = new Proposal("", List.of(), null);
  private static final Review UNREVIEWED = new Review(null, List.of(), List.of(), List.of());

  /** The rules whose messages quote what a profile saw. */
  private static final Map<Code, String> WITHOUT_VALUES =
      Map.of(
          Code.ABSENT_VALUE,
          "the column never holds that value",
          Code.PARTIAL_PERIOD,
          "the data covers only part of that period");

  private final Question question;
  private final ModelSettings settings;
  private final Context context;
  private final Index index;
  private final SchemaIndex schemaIndex;
  private final List<Answer.Step> steps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Set<String> questioned = new HashSet<>();

  private Briefing briefing = new Briefing("", Map.of());
  private Prompt prompt = Prompt.of(Asker.SYSTEM, "");
  private int promptTokens;
  private Usage usage = Usage.NONE;
  private int repairsLeft;
  private Proposal proposal = NOTHING;

  /** The last query that was only doubted, to fall back on if its repair does not run. */
  private @Nullable Proposal doubted;

  private Review review = UNREVIEWED;
  private QueryTool.@Nullable Result result;
  private Status status = Status.FAILED;
  private @Nullable String reason;

  /** What went wrong in the present state, and how the model is told of it. */
  private @Nullable String problem;

  private String feedback = "";

  AskPipeline(Question question, ModelSettings settings, Context context, Index index) {
    this.question = question;
    this.settings = settings;
    this.context = context;
    this.index = index;
    schemaIndex = SchemaIndex.of(context, index);
    repairsLeft = question.repairs();
  }

  Answer run(Function<Prompt, Optional<Reply>> model, @Nullable AnswerCache cache) {
    State state = visit(State.ASSEMBLE, model);
    String key = cache == null ? "" : cache.key(question, schemaIndex.version(), briefing.text());
    Proposal kept = cache == null ? null : cache.get(key).orElse(null);
    if (kept != null) {
      questioned.add(kept.sql());
      state = take(kept);
    }
    while (state != State.ANSWER) {
      state = visit(state, model);
    }
    steps.add(new Answer.Step(State.ANSWER, null, null, 0));
    if (cache != null && status != Status.FAILED && !proposal.equals(kept)) {
      cache.put(key, proposal).ifPresent(notes::add);
    }
    return answer(kept != null && usage.calls() == 0);
  }

  /** The context that the first prompt would hold. */
  Briefing briefing() {
    assemble();
    return briefing;
  }

  private State visit(State state, Function<Prompt, Optional<Reply>> model) {
    long started = System.nanoTime();
    problem = null;
    State next =
        switch (state) {
          case ASSEMBLE -> assemble();
          case GENERATE -> generate(model);
          case GUARD -> guard();
          case CHECK -> check();
          case EXECUTE -> execute();
          case REPAIR -> repair();
          case ANSWER -> State.ANSWER;
        };
    String sql =
        state == State.GENERATE && next == State.GUARD ? Phrases.orNull(proposal.sql()) : null;
    steps.add(
        new Answer.Step(
            state, sql, problem, Math.round((System.nanoTime() - started) / 1e4) / 100.0));
    return next;
  }

  private boolean has(Rung rung) {
    return question.rungs().contains(rung);
  }

  private State assemble() {
    if (schemaIndex.isEmpty()) {
      throw new UsageException(
          "There are no tables to ask about in "
              + context.workspace()
              + ". `grainline status` says what was found, and `grainline index --warehouse URL` names a warehouse.");
    }
    List<Briefing.Passage> passages = new ArrayList<>();
    if (has(Rung.EXAMPLES)) {
      Examples examples = Examples.of(context, index, schemaIndex);
      for (Example example : examples.nearest(question.text(), context)) {
        passages.add(
            new Briefing.Passage(
                "Question: " + example.question() + "\n```sql\n" + example.sql() + "\n```\n",
                example.tables()));
      }
      notes.addAll(examples.notes());
    }
    String end =
        "Dialect: "
            + schemaIndex.dialect().label()
            + ". Today is "
            + question.today()
            + ".\nQuestion: ";
    int budget =
        settings.contextTokens()
            - Prompt.of(Asker.SYSTEM, end + Questions.normalized(question.text())).tokens()
            - 20;
    if (budget < 200) {
      throw new UsageException(
          "The question leaves no room for context. Shorten it, or raise context_tokens under model in grainline.yml.");
    }
    briefing =
        Briefing.of(
            new Briefing.Request(
                question.text(), question.rungs(), settings.dataValues(), passages, budget),
            schemaIndex,
            context,
            index);
    prompt = Prompt.of(Asker.SYSTEM, briefing.text() + end + question.text());
    promptTokens = prompt.tokens();
    return State.GENERATE;
  }

  private State generate(Function<Prompt, Optional<Reply>> model) {
    Reply reply = model.apply(prompt).orElse(null);
    if (reply == null) {
      return end(Status.NEEDS_REPLY, null);
    }
    usage = usage.plus(reply.usage());
    if (reply.refusal() != null) {
      proposal = NOTHING;
      return end(Status.FAILED, reply.refusal());
    }
    Proposal read = Proposal.read(reply.text());
    // The start of a query is often a query too, with its filter missing.
    if (reply.cutOff() && !Replies.withoutThoughts(reply.text()).matches("(?is).*```sql.*```.*")) {
      prompt = prompt.then(new Message.Assistant(Phrases.brief(reply.text(), 200), List.of()));
      proposal = NOTHING;
      return failed(
          "The reply was cut off at its limit (reply_tokens): " + Phrases.brief(reply.text(), 200),
          "Your reply was cut off. Write a shorter one.");
    }
    prompt = prompt.then(new Message.Assistant(reply.text(), List.of()));
    return take(read);
  }

  private State take(Proposal given) {
    proposal = given;
    review = UNREVIEWED;
    return given.declined() != null ? end(Status.DECLINED, given.declined()) : State.GUARD;
  }

  private State guard() {
    if (proposal.sql().isEmpty()) {
      return failed("The reply holds no SQL.", "Your reply holds no SQL in a fence.");
    }
    return Review.refusal(proposal.sql(), schemaIndex).map(this::refused).orElse(State.CHECK);
  }

  private State refused(String why) {
    return failed("The query was refused. " + why, "The query was refused. " + why);
  }

  private State check() {
    review = Review.of(proposal.sql(), schemaIndex, index);
    String fault = review.fault();
    if (fault != null && schemaIndex.warehouse().closed() != null) {
      return failed("The query cannot run: " + fault, "The query cannot run: " + fault);
    }
    // A filter that can match nothing may be meant in a model, and seldom is in an answer.
    List<Diagnostic> doubts =
        doubts().stream()
            .filter(
                finding -> finding.reaches(Severity.WARNING) || finding.code() == Code.ABSENT_VALUE)
            .toList();
    // A model that gives the same query again stands by it.
    if (fault != null
        || doubts.isEmpty()
        || !has(Rung.CHECK)
        || repairsLeft == 0
        || !questioned.add(proposal.sql())) {
      return State.EXECUTE;
    }
    doubted = proposal;
    problem = doubts.stream().map(Diagnostic::message).collect(Collectors.joining("; "));
    feedback =
        "A static check says that the query may give wrong numbers:\n"
            + doubts.stream().map(this::told).collect(Collectors.joining("\n"))
            + "\nIf it is right as it is, give it again unchanged.";
    return State.REPAIR;
  }

  private List<Diagnostic> doubts() {
    return review.findings().stream()
        .filter(finding -> finding.kind() != Code.BROKEN_REFERENCE)
        .toList();
  }

  private String told(Diagnostic finding) {
    String plain = settings.dataValues() ? null : WITHOUT_VALUES.get(finding.code());
    return "- line "
        + finding.line()
        + ": "
        + (plain != null
            ? plain
            : finding.message()
                + (finding.label().isEmpty() ? "" : " (" + finding.label() + ")")
                + ". "
                + finding.help());
  }

  private State execute() {
    if (schemaIndex.warehouse().closed() != null) {
      return end(Status.NOT_RUN, schemaIndex.warehouse().closed());
    }
    context.progress().report("Running the query", 0, 0);
    try {
      QueryTool.Result ran = QueryTool.forPerson(proposal.sql(), question.limit(), context, index);
      if (ran.refused() != null) {
        return refused(ran.refused());
      }
      result = ran;
      return end(Status.ANSWERED, null);
    } catch (UsageException e) {
      String message = String.valueOf(e.getMessage());
      if (!message.startsWith(QueryTool.FAILED)) {
        throw e;
      }
      // An engine quotes the value that it could not convert.
      return failed(
          message,
          settings.dataValues()
              ? message
              : QueryTool.FAILED
                  + Objects.requireNonNullElse(
                      review.fault(), "Check its types, casts and functions."));
    }
  }

  private State failed(String why, String told) {
    problem = why;
    if (has(Rung.REPAIR) && repairsLeft > 0) {
      feedback = told;
      return State.REPAIR;
    }
    Proposal earlier = doubted;
    doubted = null;
    return earlier == null || earlier.sql().equals(proposal.sql())
        ? end(Status.FAILED, why)
        : take(earlier);
  }

  private State repair() {
    repairsLeft--;
    prompt =
        prompt.then(
            new Message.User(
                Replies.data("problem", Phrases.brief(feedback, 2000))
                    + "Reply with the fixed query, in the same form."));
    return State.GENERATE;
  }

  private State end(Status ending, @Nullable String why) {
    status = ending;
    reason = why;
    return State.ANSWER;
  }

  private Answer answer(boolean cached) {
    List<String> caveats =
        new ArrayList<>(Caveats.of(review.tables(), review.used(), context, index));
    if (result != null && !result.masked().isEmpty()) {
      caveats.add(
          "Masked as personal data: "
              + String.join(", ", result.masked())
              + ". `grainline query` shows a person the values.");
    }
    if (result != null && review.fault() == null && review.tables().isEmpty()) {
      caveats.add("The query reads no table, so its values are the model's own.");
    }
    if (result != null && review.fault() != null) {
      caveats.add("The query ran, but could not be checked in full: " + review.fault());
    }
    return new Answer(
        question.text(),
        status,
        reason,
        Phrases.orNull(proposal.sql()),
        result == null ? null : result.sent(),
        result == null ? List.of() : result.columns(),
        result == null ? List.of() : result.rows(),
        result == null ? null : result.cut(),
        proposal.assumptions(),
        caveats,
        doubts(),
        List.copyOf(steps),
        briefing.tables(),
        promptTokens,
        status == Status.NEEDS_REPLY ? prompt.parts() : null,
        usage,
        cached,
        List.copyOf(notes),
        Stamp.of(index),
        Answer.Format.TABLE);
  }
}
