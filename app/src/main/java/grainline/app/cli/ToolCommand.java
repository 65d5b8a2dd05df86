package grainline.app.cli;

import grainline.core.UsageException;
import grainline.graph.query.NearMisses;
import grainline.tools.frame.LineTool;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Tool;
import grainline.tools.search.SearchTool;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** The subcommand of a tool, derived from its request record. */
record ToolCommand(Tool<?, ?> tool) implements Command {
  private static final String LINES = "--jsonl";

  @Override
  public Tool.Offer offer() {
    return tool.offer();
  }

  @Override
  public void declare(CommandSpec spec) {
    int position = 0;
    for (Requests.Input input : inputs()) {
      switch (input.parameter().form()) {
        case OPTION -> spec.addOption(option(input));
        case ARGUMENT, WORDS -> spec.addPositional(positional(input, position++));
        case FLAGS -> {
          String help = input.parameter().help();
          for (String choice : input.choices()) {
            spec.addOption(flag(ToolCall.optionName(choice), help));
            help = "See " + ToolCall.optionName(input.choices().getFirst()) + ".";
          }
        }
      }
    }
    if (takesAnyText()) {
      spec.parser()
          .unmatchedOptionsArePositionalParams(true)
          .posixClusteredShortOptionsAllowed(false);
    }
    spec.addOption(flag(ToolCall.JSON, "Print one JSON object and nothing else."));
    if (tool instanceof LineTool lines) {
      spec.addOption(flag(LINES, lines.linesHelp()));
    }
  }

  @Override
  public int run(ParseResult arguments, Invocation invocation) {
    Terminal terminal = invocation.terminal();
    if (tool instanceof LineTool lines && arguments.hasMatchedOption(LINES)) {
      if (arguments.matchedArgs().size() > 1) {
        throw new UsageException(LINES + " reads standard input and takes nothing else.");
      }
      return runLines(lines, terminal);
    }
    return new ToolCall(tool, values(arguments), arguments.hasMatchedOption(ToolCall.JSON))
        .run(invocation);
  }

  private static int runLines(LineTool lines, Terminal terminal) {
    try {
      Writer out =
          new BufferedWriter(new OutputStreamWriter(terminal.out(), StandardCharsets.UTF_8));
      lines.runLines(
          new BufferedReader(new InputStreamReader(terminal.in(), StandardCharsets.UTF_8)), out);
      out.flush();
      return Cli.DONE;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Requests.Input> inputs() {
    return Requests.inputs(tool.requestType(), false);
  }

  /** A search text may start with a hyphen. */
  private boolean takesAnyText() {
    return tool instanceof SearchTool;
  }

  /** A word that is nearly an option was meant as one. */
  private void refuseMistypedOptions(ParseResult arguments) {
    List<String> options = List.copyOf(arguments.commandSpec().optionsMap().keySet());
    for (String word :
        arguments.originalArgs().stream().takeWhile(word -> !word.equals("--")).toList()) {
      List<String> near =
          word.matches("--[\\w-]+") && !options.contains(word)
              ? NearMisses.of(word, options, 1)
              : List.of();
      if (!near.isEmpty()) {
        throw new UsageException(
            "There is no option "
                + word
                + ". Did you mean "
                + near.getFirst()
                + "? To search for it, put -- in front.");
      }
    }
  }

  Map<String, Object> values(ParseResult arguments) {
    if (takesAnyText()) {
      refuseMistypedOptions(arguments);
    }
    Map<String, Object> values = new HashMap<>();
    int position = 0;
    for (Requests.Input input : inputs()) {
      Object value =
          switch (input.parameter().form()) {
            case OPTION ->
                arguments.<@Nullable Object>matchedOptionValue(
                    ToolCall.optionName(input.name()), null);
            case ARGUMENT, WORDS ->
                arguments.<@Nullable Object>matchedPositionalValue(position++, null);
            case FLAGS -> chosen(input, arguments);
          };
      if (value != null) {
        values.put(input.name(), value);
      }
    }
    return values;
  }

  private static @Nullable String chosen(Requests.Input input, ParseResult arguments) {
    List<String> chosen =
        input.choices().stream()
            .filter(c -> arguments.hasMatchedOption(ToolCall.optionName(c)))
            .toList();
    if (chosen.size() > 1) {
      throw new UsageException(
          "Give "
              + ToolCall.optionName(chosen.get(0))
              + " or "
              + ToolCall.optionName(chosen.get(1))
              + ", not both.");
    }
    return chosen.isEmpty() ? null : chosen.getFirst();
  }

  private static OptionSpec option(Requests.Input input) {
    if (input.isFlag()) {
      return flag(ToolCall.optionName(input.name()), input.parameter().help());
    }
    OptionSpec.Builder option =
        OptionSpec.builder(ToolCall.optionName(input.name()))
            .description(help(input))
            .paramLabel(input.isNumber() ? "N" : label(input))
            .required(input.parameter().required());
    if (input.isList()) {
      option.type(List.class).auxiliaryTypes(String.class).arity("1..*");
    } else {
      option.type(String.class);
    }
    return (input.choices().isEmpty() ? option : option.completionCandidates(input.choices()))
        .build();
  }

  private static PositionalParamSpec positional(Requests.Input input, int position) {
    String least = input.parameter().required() ? "1" : "0";
    PositionalParamSpec.Builder argument =
        PositionalParamSpec.builder()
            .description(help(input))
            .paramLabel(label(input))
            .required(input.parameter().required());
    if (input.isList() || input.parameter().form() == Parameter.Form.WORDS) {
      argument
          .index(position + "..*")
          .arity(least + "..*")
          .type(List.class)
          .auxiliaryTypes(String.class);
    } else {
      argument.index(String.valueOf(position)).arity(least + "..1").type(String.class);
    }
    return (input.choices().isEmpty() ? argument : argument.completionCandidates(input.choices()))
        .build();
  }

  private static OptionSpec flag(String name, String help) {
    return OptionSpec.builder(name).type(boolean.class).description(Cli.literal(help)).build();
  }

  private static String help(Requests.Input input) {
    String fallback = input.parameter().fallback();
    String choices =
        input.choices().isEmpty() ? "" : " One of " + String.join(", ", input.choices()) + ".";
    return Cli.literal(
        input.parameter().help()
            + choices
            + (fallback.isEmpty() ? "" : " Default: " + fallback + "."));
  }

  private static String label(Requests.Input input) {
    return input.name().toUpperCase(Locale.ROOT);
  }
}
