package grainline.agent.eval.run;

import grainline.agent.eval.site.Site;
import grainline.agent.loop.LoopTool;
import grainline.agent.loop.ToolLoop;
import grainline.agent.loop.Transcript;
import grainline.agent.model.Model;
import grainline.agent.model.ModelException;
import grainline.tools.Tools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The configured model in a plain loop. All arms have the same system prompt. */
public record LoopAgent(String name, Model model, int turns, Duration time) implements Agent {
  private static final String SYSTEM =
      "You are an analytics engineer's assistant, in a dbt project. Use the tools to find out what you need, then answer briefly.";
  private static final Pattern FULL =
      Pattern.compile("(?i)context (size|length|window)|too long|too many tokens");
  private static final int RESULT_LENGTH = 8000;

  @Override
  public Work work(Site site, Arm arm, String prompt) {
    List<LoopTool> tools = new ArrayList<>(new FileTools(site).all());
    Tools.all().stream()
        .filter(
            tool ->
                arm != Arm.FILES
                    && tool.offer().mcpName() != null
                    && tool.isOffered(site.context()))
        .forEach(tool -> tools.add(LoopTool.of(tool, site.context())));
    Transcript transcript =
        new ToolLoop(model, tools, new ToolLoop.Limits(turns, time, RESULT_LENGTH))
            .run(SYSTEM, prompt);
    String error = Objects.requireNonNullElse(transcript.error(), "");
    Attempt.Ending ending =
        switch (transcript.ending()) {
          case ANSWERED, FINISHED -> Attempt.Ending.ANSWERED;
          case TURNS, REFUSED -> Attempt.Ending.GAVE_UP;
          case TIME -> Attempt.Ending.TIMED_OUT;
          case CAP, FAILED -> {
            // An outage says nothing of the agent, but filling its own context does.
            if (transcript.steps().isEmpty() || !FULL.matcher(error).find()) {
              throw new ModelException(ModelException.Kind.FAILED, error);
            }
            yield Attempt.Ending.GAVE_UP;
          }
        };
    return new Work(ending, transcript.answer(), transcript.steps(), transcript.usage().tokens());
  }
}
