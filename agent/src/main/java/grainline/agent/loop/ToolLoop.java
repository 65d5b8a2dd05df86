package grainline.agent.loop;

import grainline.agent.model.Message;
import grainline.agent.model.Model;
import grainline.agent.model.ModelException;
import grainline.agent.model.Prompt;
import grainline.agent.model.Replies;
import grainline.agent.model.Reply;
import grainline.agent.model.ToolCall;
import grainline.agent.model.Usage;
import grainline.core.Phrases;
import grainline.core.UsageException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lets a model call tools until it answers or meets a limit. A bad call is told to it, not thrown.
 */
public final class ToolLoop {
  private static final int CALLS_PER_TURN = 8;

  private final Model model;
  private final List<LoopTool> tools;
  private final Limits limits;

  /**
   * The bounds, beside the model's own cap.
   *
   * @param turns the most calls of the model
   * @param time no turn starts after this long
   * @param resultLength the most characters of one tool's result
   */
  public record Limits(int turns, Duration time, int resultLength) {}

  public ToolLoop(Model model, List<LoopTool> tools, Limits limits) {
    this.model = model;
    this.tools = tools;
    this.limits = limits;
  }

  /** The first prompt of a run. */
  public static Prompt opening(String system, String task, List<LoopTool> tools) {
    return new Prompt(
        system, List.of(new Message.User(task)), tools.stream().map(LoopTool::spec).toList(), null);
  }

  public Transcript run(String system, String task) {
    return run(opening(system, task, tools));
  }

  /** Goes on with a conversation. */
  public Transcript run(Prompt conversation) {
    Run run = new Run(conversation);
    long deadline = System.nanoTime() + limits.time().toNanos();
    try {
      for (int turn = 0; turn < limits.turns(); turn++) {
        if (System.nanoTime() - deadline > 0) {
          return run.end(Transcript.Ending.TIME, null);
        }
        Transcript.Ending ending = run.turn();
        if (ending != null) {
          return run.end(ending, run.refusal);
        }
      }
      return run.end(Transcript.Ending.TURNS, null);
    } catch (ModelException e) {
      return run.end(
          e.kind() == ModelException.Kind.CAP ? Transcript.Ending.CAP : Transcript.Ending.FAILED,
          e.reason());
    }
  }

  private final class Run {
    private final List<Transcript.Step> steps = new ArrayList<>();
    private Prompt prompt;
    private Usage usage = Usage.NONE;
    private String answer = "";
    private boolean finished;
    private @Nullable String refusal;

    Run(Prompt prompt) {
      this.prompt = prompt;
    }

    Transcript.@Nullable Ending turn() {
      Reply reply = model.chat(prompt);
      usage = usage.plus(reply.usage());
      refusal = reply.refusal();
      if (refusal != null) {
        answer = "";
        return Transcript.Ending.REFUSED;
      }
      if (reply.cutOff()) {
        // A call that was cut off may still parse, with arguments missing.
        prompt =
            prompt.then(
                new Message.Assistant(Phrases.brief(reply.text(), 200), List.of()),
                new Message.User(
                    "Your reply was cut off at its limit. Reply again, more briefly."));
        return null;
      }
      prompt = prompt.then(reply.message());
      answer = Replies.withoutThoughts(reply.text());
      int made = 0;
      for (ToolCall call : reply.calls()) {
        String result =
            finished || ++made > CALLS_PER_TURN
                ? "Not run: too many calls in one turn."
                : step(call).result();
        prompt = prompt.then(new Message.ToolResult(call, Replies.data("result", result)));
      }
      return finished
          ? Transcript.Ending.FINISHED
          : reply.calls().isEmpty() ? Transcript.Ending.ANSWERED : null;
    }

    private Transcript.Step step(ToolCall call) {
      Transcript.Step step = call(call, tools, limits.resultLength());
      steps.add(step);
      finished =
          !step.failed()
              && tools.stream()
                  .anyMatch(tool -> tool.ends() && tool.spec().name().equals(call.name()));
      return step;
    }

    Transcript end(Transcript.Ending ending, @Nullable String error) {
      return new Transcript(ending, answer, List.copyOf(steps), usage, error, prompt);
    }
  }

  /** Makes one call, and gives what a model is shown of it. */
  public static Transcript.Step call(ToolCall call, List<LoopTool> tools, int resultLength) {
    long started = System.nanoTime();
    String result;
    boolean failed = false;
    try {
      LoopTool tool =
          tools.stream()
              .filter(each -> each.spec().name().equals(call.name()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new UsageException(
                          "There is no tool '"
                              + Phrases.brief(call.name(), 60)
                              + "'. Use one of "
                              + tools.stream()
                                  .map(each -> each.spec().name())
                                  .collect(Collectors.joining(", "))
                              + "."));
      result =
          tool.action()
              .apply(
                  call.values()
                      .orElseThrow(
                          () ->
                              new UsageException(
                                  "The arguments are not one JSON object. Call it again.")));
    } catch (UsageException | InvalidPathException e) {
      result = "error: " + e.getMessage();
      failed = true;
    }
    return new Transcript.Step(
        call.name(),
        call.arguments(),
        cut(result, resultLength),
        failed,
        (System.nanoTime() - started) / 1_000_000);
  }

  /** The text, or its start with a line that says how much is left out. */
  public static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    String note = "\n[Cut from " + Phrases.number(text.length()) + " characters. Ask for less.]";
    int end = Math.max(1, length - note.length());
    return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end)
        + note;
  }
}
