package grainline.app.cli;

import grainline.app.mcp.AgentServer;
import grainline.compiler.Progress;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.util.List;
import picocli.CommandLine.ParseResult;

/** {@code mcp}: serves the tools until the client closes standard input. */
record McpCommand(List<? extends Tool<?, ?>> tools) implements Command {
  @Override
  public Tool.Offer offer() {
    return new Tool.Offer(
        "mcp",
        null,
        "Serve the tools to an agent over standard input and output.",
        "Speaks the Model Context Protocol. An agent's client starts this command; 'setup' registers it.",
        "grainline -C ~/analytics mcp");
  }

  @Override
  public int run(ParseResult arguments, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    // Not closed: that would wait for an index that nobody needs any more, and a refresh that is
    // cut
    // short leaves the previous graph whole.
    Context context = new Context(invocation.workspace(), terminal.environment(), Progress.SILENT);
    new AgentServer(tools, context, terminal.err()).serve(terminal.in(), terminal.out());
    return Cli.DONE;
  }
}
