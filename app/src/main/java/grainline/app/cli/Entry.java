package grainline.app.cli;

import grainline.agent.Agents;
import grainline.app.page.Site;
import grainline.tools.export.ExportTool;
import grainline.tools.frame.Tool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs a command line: at once if it is a {@link PlainLine}, else through the full parser. */
public final class Entry {
  private final Terminal terminal;
  private final List<? extends Tool<?, ?>> tools;

  public Entry(Terminal terminal) {
    this(terminal, tools());
  }

  Entry(Terminal terminal, List<? extends Tool<?, ?>> tools) {
    this.terminal = terminal;
    this.tools = tools;
  }

  /** The page belongs to this module, so only here can `export` be told how to write it. */
  static List<Tool<?, ?>> tools() {
    List<Tool<?, ?>> all = new ArrayList<>();
    for (Tool<?, ?> tool : Agents.withTools()) {
      all.add(tool instanceof ExportTool ? new ExportTool(new Site()) : tool);
    }
    return all;
  }

  /** Returns the exit status. */
  public int run(String... words) {
    int first = words.length > 2 && words[0].equals("-C") && !words[1].startsWith("-") ? 2 : 0;
    for (Tool<?, ?> tool : tools) {
      if (first < words.length && tool.offer().command().equals(words[first])) {

        Optional<ToolCall> call =
            PlainLine.read(tool, List.of(words).subList(first + 1, words.length));
        if (call.isPresent()) {
          Command.Invocation invocation =
              new Command.Invocation(terminal, first == 0 ? null : words[1]);
          return Failures.caught(terminal, words, () -> call.get().run(invocation));
        }
      }
    }
    return new Cli(terminal, tools).run(words);
  }
}
