package grainline.app.http;

import grainline.app.live.Live;
import grainline.app.mcp.HttpAgents;
import grainline.core.UsageException;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A caller with its scopes. Every call of a tool, by the API or by MCP, goes through here. */
record Visitor(Live live, Set<Scope> scopes, String client) implements HttpAgents.Peer {
  @Override
  public boolean isOffered(Tool<?, ?> tool) {
    return live.ask(
        false,
        context ->
            scopes.contains(Routes.scope(tool, Map.of(), context)) && tool.isOffered(context));
  }

  /** Over MCP a refusal is the tool's error, which the agent gets to read. */
  @Override
  public <R> R call(Tool<?, ?> tool, Map<String, Object> arguments, Function<Context, R> work) {
    try {
      return run(tool, arguments, work);
    } catch (Refusal e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  <R> R run(Tool<?, ?> tool, Map<String, Object> values, Function<Context, R> work) {
    Gate.require(scopes, Routes.scope(tool, values, live.context()));
    R result =
        live.ask(
            Routes.isSlow(tool, values),
            context -> {
              Routes.checkFile(tool, values, context);
              return work.apply(context);
            });
    if (tool.writes()) {
      // So that the caller's next question sees what it wrote.
      live.refresh();
    }
    return result;
  }
}
