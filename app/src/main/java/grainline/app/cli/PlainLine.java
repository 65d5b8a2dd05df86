package grainline.app.cli;

import grainline.tools.frame.Parameter;
import grainline.tools.frame.Requests;
import grainline.tools.frame.Tool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a tool's words if they are plainly right. picocli's classes are too old for the JVM to
 * cache, and loading them takes a search from 0.41 s to 0.50 s of CPU. Help, mistakes, options that
 * take a list, and every other form are still left to it.
 */
final class PlainLine {
  private final List<Requests.Input> inputs;
  private final Map<String, Object> values = new HashMap<>();
  private final Deque<String> positional = new ArrayDeque<>();

  private PlainLine(Tool<?, ?> tool) {
    inputs = Requests.inputs(tool.requestType(), false);
  }

  static Optional<ToolCall> read(Tool<?, ?> tool, List<String> words) {
    PlainLine line = new PlainLine(tool);
    Deque<String> rest = new ArrayDeque<>(words);
    boolean json = false;
    while (!rest.isEmpty()) {
      String word = rest.remove();
      if (!word.startsWith("-")) {
        line.positional.add(word);
      } else if (word.equals(ToolCall.JSON) && !json) {
        json = true;
      } else if (!line.option(word, rest)) {
        return Optional.empty();
      }
    }
    return line.place() ? Optional.of(new ToolCall(tool, line.values, json)) : Optional.empty();
  }

  /** Whether the word is an option that is new and has its value. */
  private boolean option(String word, Deque<String> rest) {
    for (Requests.Input input : inputs) {
      Parameter.Form form = input.parameter().form();
      if (form == Parameter.Form.FLAGS) {
        for (String choice : input.choices()) {
          if (word.equals(ToolCall.optionName(choice))) {
            return values.put(input.name(), choice) == null;
          }
        }
      } else if (form == Parameter.Form.OPTION && word.equals(ToolCall.optionName(input.name()))) {
        if (input.isFlag()) {
          return values.put(input.name(), true) == null;
        }
        return !input.isList()
            && !rest.isEmpty()
            && !rest.element().startsWith("-")
            && values.put(input.name(), rest.remove()) == null;
      }
    }
    return false;
  }

  /** Whether each word that is no option has its place, and nothing is missing. */
  private boolean place() {
    for (Requests.Input input : inputs) {
      Parameter.Form form = input.parameter().form();
      boolean takesWords = form == Parameter.Form.ARGUMENT || form == Parameter.Form.WORDS;
      if (takesWords && !positional.isEmpty()) {
        if (input.isList() || form == Parameter.Form.WORDS) {
          values.put(input.name(), new ArrayList<>(positional));
          positional.clear();
        } else {
          values.put(input.name(), positional.remove());
        }
      }
      if (input.parameter().required() && !values.containsKey(input.name())) {
        return false;
      }
    }
    return positional.isEmpty();
  }
}
