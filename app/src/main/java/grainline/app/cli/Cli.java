package grainline.app.cli;

import grainline.app.hook.HookTool;
import grainline.app.install.Installation;
import grainline.app.setup.SetupTool;
import grainline.core.UsageException;
import grainline.tools.frame.Tool;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses any command line, and runs the command. */
final class Cli {
  static final int DONE = 0;
  static final int ANSWER_IS_NO = 1;
  static final int BAD_USAGE = 2;
  static final int DEFECT = 3;

  private final Terminal terminal;
  private final Map<String, Command> commands = new LinkedHashMap<>();

  Cli(Terminal terminal) {
    this(terminal, Entry.tools());
  }

  Cli(Terminal terminal, List<? extends Tool<?, ?>> tools) {
    this.terminal = terminal;
    tools.forEach(tool -> add(new ToolCommand(tool)));
    add(new DemoCommand(this::run));
    add(new McpCommand(tools));
    add(new ServeCommand(tools));
    add(new ToolCommand(new SetupTool()));
    add(new ToolCommand(new HookTool()));
    add(new CompletionCommand(this::everything));
  }

  /** All commands, with their options. */
  CommandLine everything() {
    return commandLine(commands.keySet());
  }

  private void add(Command command) {
    commands.put(command.offer().command(), command);
  }

  /** Returns the exit status. */
  int run(String... words) {
    return Failures.caught(
        terminal,
        words,
        () -> {
          try {
            return dispatch(words);
          } catch (ParameterException e) {
            throw new UsageException(explain(e));
          }
        });
  }

  private int dispatch(String[] given) {
    String[] words = given.clone();
    if (words.length > 0 && words[0].equals("help")) {
      words = words.length > 1 ? new String[] {words[1], "--help"} : new String[0];
    }
    int first = words.length > 0 && words[0].equals("-C") ? 2 : 0;
    // Declaring a command reflects over its request, so declare only the one that is named.
    boolean named = first < words.length && commands.containsKey(words[first]);
    // picocli takes any word that starts with -h for that option, and search ignores a space.
    boolean search = named && words[first].equals("search");
    String[] line =
        Arrays.stream(words)
            .map(word -> search && word.matches("-h.+") ? " " + word : word)
            .toArray(String[]::new);
    ParseResult root =
        commandLine(named ? Set.of(words[first]) : commands.keySet()).parseArgs(line);
    if (root.isVersionHelpRequested()) {
      terminal.out().println("grainline " + Installation.version());
      return DONE;
    }
    ParseResult sub = root.subcommand();
    if (sub == null || sub.isUsageHelpRequested() || root.isUsageHelpRequested()) {
      Ansi ansi = terminal.hasColour(Terminal.Channel.OUT) ? Ansi.ON : Ansi.OFF;
      terminal
          .out()
          .print((sub == null ? root : sub).commandSpec().commandLine().getUsageMessage(ansi));
      return DONE;
    }
    String folder = root.<@Nullable String>matchedOptionValue("-C", null);
    return Objects.requireNonNull(commands.get(sub.commandSpec().name()))
        .run(sub, new Command.Invocation(terminal, folder));
  }

  private CommandLine commandLine(Set<String> names) {
    CommandSpec root = spec("grainline");
    root.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Print the version.")
            .build());
    root.addOption(
        OptionSpec.builder("-C")
            .type(String.class)
            .paramLabel("DIR")
            .description(
                "The workspace. Default: the nearest folder above with grainline.yml or .grainline/, else the git root, else the current folder.")
            .build());
    root.usageMessage()
        .description("Says what one row means, which join is safe and what depends on a column.")
        .footer("", "Example:", "  grainline -C ~/analytics impact orders.total");
    for (String name : names) {
      Command command = Objects.requireNonNull(commands.get(name));
      Tool.Offer offer = command.offer();
      CommandSpec spec = spec(name);
      spec.usageMessage()
          .header(literal(offer.summary()))
          .description(literal(offer.description()))
          .footer("", "Example:", "  " + literal(offer.example()));
      command.declare(spec);
      root.addSubcommand(name, spec);
    }
    return new CommandLine(root).setExpandAtFiles(false).setSeparator("=").setUsageHelpWidth(100);
  }

  private static CommandSpec spec(String name) {
    CommandSpec spec = CommandSpec.create().name(name);
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Print this help.").build());
    spec.usageMessage()
        .sortOptions(false)
        .sortSynopsis(false)
        .synopsisHeading("%nUsage: ")
        .descriptionHeading("%n")
        .parameterListHeading("%n")
        .optionListHeading("%n")
        .commandListHeading("%nCommands:%n");
    return spec;
  }

  /** Help text that picocli prints as it stands. */
  static String literal(String text) {
    return text.replace("%", "%%").replace("${", "$${");
  }

  private static String explain(ParameterException e) {
    CommandSpec spec = e.getCommandLine().getCommandSpec();
    String cause = String.valueOf(e.getMessage());
    String help = "See '" + spec.qualifiedName() + " --help'.";
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().getFirst();
      if (word.equals("-C")) {
        return "-C goes before the command: grainline -C DIR " + spec.name() + " …";
      }
      if (spec.parent() == null && word.equals(ToolCall.JSON)) {
        return "--json goes after the command, as in: grainline status --json";
      }
      if (spec.parent() == null && !unmatched.isUnknownOption()) {
        cause = "There is no command '" + word + "'";
      }
      List<String> near = unmatched.getSuggestions();
      help = (near.isEmpty() ? "" : "Did you mean " + near.getFirst() + "? ") + help;
    }
    return cause + ".\n" + help;
  }
}
