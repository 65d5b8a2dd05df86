package grainline.agent.loop;

import grainline.agent.model.ToolSpec;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Schemas;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * A tool that a model may call.
 *
 * @param action gives the text for the model. It throws {@link UsageException} for a bad call, and
 *     the model is told why.
 * @param ends whether a call that succeeds ends the loop
 */
public record LoopTool(ToolSpec spec, Function<Map<String, Object>, String> action, boolean ends) {
  /** One of Grainline's tools, under the name and the rules that it has over MCP. */
  public static LoopTool of(Tool<?, ?> tool, Context context) {
    return new LoopTool(spec(tool), values -> Outcome.forAgent(tool, values, context), false);
  }

  public static ToolSpec spec(Tool<?, ?> tool) {
    Tool.Offer offer = tool.offer();
    return new ToolSpec(
        Objects.requireNonNullElse(offer.mcpName(), offer.command()),
        offer.description(),
        Schemas.ofRequest(tool.requestType()));
  }
}
