package grainline.jinja.syntax;

import grainline.jinja.library.Functions;
import grainline.jinja.library.Members;
import grainline.jinja.library.Operations;
import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.Undefined;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One rendering: a host, a budget and the current place. Every failure is a {@link JinjaException}.
 */
public final class Evaluation {
  private final Host host;
  private final Operations operations;
  private final UnaryOperator<Rendered> finish;
  private final Budget budget = new Budget();
  private final Map<String, Object> globals = new HashMap<>();
  private final Frame library = new Frame(this, null, false);
  private int depth;
  private int line = 1;
  private int macroLine;
  private @Nullable String failedIn;

  public Evaluation(Host host) {
    this(host, Operations.none(), UnaryOperator.identity());
  }

  /**
   * A rendering with private values.
   *
   * @param finish gets the output of each {@link #render}, to settle the symbols in it
   */
  public Evaluation(Host host, Operations operations, UnaryOperator<Rendered> finish) {
    this.host = host;
    this.operations = operations;
    this.finish = finish;
  }

  public Operations operations() {
    return operations;
  }

  /** The line of the template that is being rendered. */
  public int line() {
    return line;
  }

  public Budget budget() {
    return budget;
  }

  public Rendered render(Template template) {
    Sink sink = new Sink(true, budget);
    try {
      Statement.runAll(template.body(), new Frame(this, null, true), sink);
      return finish.apply(sink.rendered());
    } catch (RuntimeException | StackOverflowError e) {
      throw failure(e);
    }
  }

  /** The value of a template that is one expression, or else its text, as dbt reads YAML. */
  public Object value(Template template) {
    if (template.body().size() != 1
        || !(template.body().getFirst() instanceof Statement.Print only)) {
      return render(template).text();
    }
    try {
      return only.value().evaluate(new Frame(this, null, true));
    } catch (RuntimeException | StackOverflowError e) {
      throw failure(e);
    }
  }

  /** Renders text that a template hands over, such as a var that holds a ref. */
  public String renderNested(String source) {
    Sink sink = new Sink(false, budget);
    enter("render");
    try {
      budget.spend(source.length() >> 2);
      Statement.runAll(Template.parse(source).body(), library.child(), sink);
      return sink.text();
    } finally {
      leave();
    }
  }

  /** Calls a value from outside any template. */
  public Object call(Object callee, Object... arguments) {
    try {
      return Members.call(callee, new Arguments(List.of(arguments), Map.of(), budget));
    } catch (RuntimeException | StackOverflowError e) {
      throw failure(e);
    }
  }

  /** Calls a library macro from inside this rendering. It sees only the host's globals. */
  public Object call(Macro macro, Arguments arguments) {
    int callerLine = macroLine;
    macroLine = 0;
    try {
      return macro.definition().call(library, arguments);
    } catch (RuntimeException e) {
      int at = e instanceof JinjaException broken && broken.line() > 0 ? broken.line() : macroLine;
      if (failedIn == null && at > 0 && !macro.file().isEmpty()) {
        failedIn = " (in the macro " + macro.block().name() + ", " + macro.file() + ":" + at + ")";
      }
      throw e;
    } finally {
      macroLine = callerLine;
    }
  }

  /**
   * Java's own complaints about an argument, such as a bad date or pattern, are the template's
   * errors.
   */
  private JinjaException failure(Throwable cause) {
    String reason;
    if (cause instanceof StackOverflowError) {
      reason = "a value or expression is nested too deeply";
    } else if (cause instanceof Return) {
      reason = "return() is used outside a macro";
    } else if (cause instanceof JinjaException known) {
      reason = known.reason();
    } else {
      reason =
          "an argument is not valid: "
              + String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }
    return new JinjaException(reason + (failedIn == null ? "" : failedIn), line, cause);
  }

  Host host() {
    return host;
  }

  void at(int current, boolean inTemplate) {
    if (inTemplate) {
      line = current;
    } else {
      macroLine = current;
    }
  }

  void enter(String name) {
    if (depth >= Budget.MAX_CALL_DEPTH) {
      throw new JinjaException(
          "'" + name + "' recurses deeper than the limit of " + Budget.MAX_CALL_DEPTH + " calls");
    }
    depth++;
  }

  void leave() {
    depth--;
  }

  Object global(String name) {
    Object value = globals.get(name);
    if (value == null) {
      value = name.equals("return") ? Return.FUNCTION : host.global(name);
      value = value != null ? value : Functions.named(name);
      value = value != null ? value : new Undefined(name);
      globals.put(name, value);
    }
    return value;
  }
}
