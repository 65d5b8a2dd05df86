package grainline.tools.frame;

import grainline.core.UsageException;
import grainline.io.file.FileErrors;
import grainline.workspace.Caller;
import grainline.workspace.Context;
import grainline.workspace.edit.Patching;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A tool's answer, in each form that an entry point needs. */
public final class Outcome {
  private static final String LIMIT = "limit";

  private final Record result;
  private final boolean negative;
  private final Consumer<Text> printer;

  private final Consumer<Text> aside;

  private Outcome(Record result, boolean negative, Consumer<Text> printer, Consumer<Text> aside) {
    this.aside = aside;
    this.result = result;
    this.negative = negative;
    this.printer = printer;
  }

  /** Binds the values and runs the tool. Throws {@link UsageException} for bad usage or input. */
  public static <Q extends Record, R extends Record> Outcome of(
      Tool<Q, R> tool, Map<String, ?> values, Caller caller, Context context) {
    try {
      R result = tool.run(Requests.bind(tool.requestType(), values, caller), context);
      return new Outcome(
          result,
          tool.isNegative(result),
          text -> tool.print(result, text),
          text -> tool.printAside(result, text));
    } catch (UncheckedIOException e) {
      throw FileErrors.explain(e);
    } catch (InvalidPathException e) {
      throw new UsageException("That is not a path: " + e.getReason() + ".");
    }
  }

  /** The text that an agent is sent: with no {@code limit}, as many entries as fit the budget. */
  public static String forAgent(Tool<?, ?> tool, Map<String, ?> values, Context context) {
    Outcome first = of(tool, values, Caller.AGENT, context);
    String text = first.text(false);
    if (tool.budget() == 0
        || (first.result instanceof Patching answer && answer.patch() != null)
        || values.get(LIMIT) != null) {
      return text;
    }
    int limit =
        Requests.inputs(tool.requestType(), true).stream()
            .filter(input -> input.name().equals(LIMIT))
            .mapToInt(input -> Integer.parseInt(input.parameter().fallback()))
            .findFirst()
            .orElseThrow();
    while (text.length() > tool.budget() && limit > 1) {
      limit = Math.max(1, (int) (0.95 * limit * tool.budget() / text.length()));
      Map<String, Object> fewer = new HashMap<>(values);
      fewer.put(LIMIT, limit);
      text = of(tool, fewer, Caller.AGENT, context).text(false);
    }
    return text;
  }

  public Record result() {
    return result;
  }

  public boolean isNegative() {
    return negative;
  }

  /** What goes to standard error beside the text. */
  public String aside(boolean colour) {
    Text text = new Text(colour);
    aside.accept(text);
    return text.toString();
  }

  public String text(boolean colour) {
    Text text = new Text(colour);
    printer.accept(text);
    return text.toString();
  }
}
