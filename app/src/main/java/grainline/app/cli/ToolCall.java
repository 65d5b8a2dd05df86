package grainline.app.cli;

import grainline.io.json.Json;
import grainline.tools.frame.Outcome;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import java.util.Map;

/** A tool with the values that a command line gave it. */
record ToolCall(Tool<?, ?> tool, Map<String, Object> values, boolean json) {
  static final String JSON = "--json";

  static String optionName(String snakeCase) {
    return "--" + snakeCase.replace('_', '-');
  }

  /** Prints the answer, and returns the exit status. */
  int run(Command.Invocation invocation) {
    Terminal terminal = invocation.terminal();
    Outcome outcome;
    try (ProgressLine progress =
            new ProgressLine(
                terminal.err(), terminal.isLive(Terminal.Channel.ERR), System::nanoTime);
        Context context = new Context(invocation.workspace(), terminal.environment(), progress)) {
      outcome = Outcome.of(tool, values, terminal.caller(), context);
    }
    terminal
        .out()
        .print(
            json
                ? Json.write(outcome.result()) + "\n"
                : outcome.text(terminal.hasColour(Terminal.Channel.OUT)));
    if (!json) {
      terminal.err().print(outcome.aside(terminal.hasColour(Terminal.Channel.ERR)));
    }
    return outcome.isNegative() ? Cli.ANSWER_IS_NO : Cli.DONE;
  }
}
