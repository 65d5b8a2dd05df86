package grainline.sources.airflow;

import grainline.io.syntax.Syntax;
import grainline.sources.BadFileException;
import grainline.sources.PythonSource;
import grainline.sources.airflow.PythonExpression.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the statements of a DAG file as far as their text shows what they do: through loops over
 * literals, both sides of an {@code if}, and the file's own functions. Nothing is imported or run.
 */
final class DagReader implements PythonExpression.Scope {
  private static final int MAX_STEPS = 50_000;
  private static final int DEEPEST = 8;

  private static final Pattern MESSAGES =
      Pattern.compile(
          "print|log|debug|info|warn|warning|error|exception|critical|\\w*(Error|Exception)");
  private final DagBuilder builder = new DagBuilder();
  private final PythonExpression expressions = new PythonExpression(this);
  private final Set<String> called = new HashSet<>();
  private Map<String, Object> names = new HashMap<>();
  private Object returned = PythonExpression.UNKNOWN;
  private int steps;

  /** The names of the functions that are being followed, innermost last. */
  private final List<String> running = new ArrayList<>();

  /** While the function of a task is followed, the texts that may be commands. */
  private @Nullable List<String> commands;

  private int taskDepth;

  /** A function, with its decorator's first word and settings. */
  private record Function(Syntax definition, String decorator, Call settings) {}

  private DagReader() {}

  static Dags read(String text) throws BadFileException {
    DagReader reader = new DagReader();
    Dags dags = PythonSource.read(text, reader::module);
    if (reader.steps > MAX_STEPS) {
      throw new BadFileException("its loops are too long to follow", 1);
    }
    return dags;
  }

  private Dags module(Syntax tree) {
    run(tree);
    new TreeMap<>(names)
        .forEach(
            (name, value) -> {
              if (value instanceof Function function
                  && function.decorator().equals("dag")
                  && !called.contains(name)) {
                call(
                    function,
                    new Call(
                        PythonExpression.UNKNOWN,
                        name,
                        List.of(),
                        Map.of(),
                        function.settings().line()));
              }
            });
    return builder.dags();
  }

  private void run(Syntax block) {
    for (Syntax statement : PythonSource.parts(block)) {
      if (++steps > MAX_STEPS) {
        return;
      }
      switch (statement.kind) {
        case "decorated_definition" ->
            define(statement.get("definition"), statement.all("decorator"));
        case "function_definition" -> define(statement, List.of());
        case "with_statement" -> enter(statement);
        case "for_statement" ->
            PythonExpression.items(value(statement.get("right")))
                .forEach(
                    item -> with(statement.get("left"), item, () -> run(statement.get("body"))));
        case "block",
            "if_statement",
            "elif_clause",
            "else_clause",
            "try_statement",
            "finally_clause" ->
            run(statement);
        case "return_statement" -> {
          returned = value(statement.last());
          if (commands != null && running.size() == taskDepth + 1) {
            commands.add(PythonExpression.text(returned));
          }
        }
        case "expression_statement" -> evaluate(statement.first());
        default -> {}
      }
    }
  }

  private Object value(Syntax expression) {
    return expressions.value(expression);
  }

  /** Evaluates an expression that may assign to names. */
  private Object evaluate(Syntax node) {
    if (node.is("assignment") || node.is("augmented_assignment")) {
      Object value = node.is("assignment") ? evaluate(node.get("right")) : value(node);
      assign(node.get("left"), value);
      return value;
    }
    Syntax owner = node.get("function").get("object");
    String method = node.get("function").get("attribute").text();
    if (method.matches("append|extend") && lookUp(owner.text()) instanceof List<?> list) {
      List<Object> arguments = new ArrayList<>();
      expressions.entries(node.get("arguments"), arguments);
      names.put(
          owner.text(),
          PythonExpression.joined(
              list,
              method.equals("append") || arguments.isEmpty()
                  ? arguments
                  : PythonExpression.items(arguments.getFirst())));
      return PythonExpression.UNKNOWN;
    }
    return value(node);
  }

  private void assign(Syntax target, Object value) {
    if (target.is("identifier")) {
      names.put(target.text(), value);
    } else if (target.kind.matches("pattern_list|(tuple|list)_pattern")) {
      List<Syntax> targets = PythonSource.parts(target);
      for (int i = 0; i < targets.size(); i++) {
        assign(
            targets.get(i),
            value instanceof List<?> parts && i < parts.size()
                ? parts.get(i)
                : PythonExpression.UNKNOWN);
      }
    }
  }

  private void define(Syntax definition, List<Syntax> decorators) {
    String kind = "";
    Map<String, Object> settings = new HashMap<>();
    for (Syntax decorator : decorators) {
      Syntax applied = PythonSource.parts(decorator).getFirst();
      String word = applied.text().replaceFirst("(?s)\\W.*", "");
      if (word.matches("dag|task|task_group")) {
        kind = word;
        List<Object> arguments = new ArrayList<>();
        settings.putAll(expressions.entries(applied.get("arguments"), arguments));
        if (!arguments.isEmpty() && !arguments.getFirst().equals(PythonExpression.UNKNOWN)) {
          settings.put("dag_id", arguments.getFirst());
        }
      }
    }
    if (definition.is("function_definition")) {
      Syntax name = definition.get("name");
      names.put(
          name.text(),
          new Function(
              definition,
              kind,
              new Call(PythonExpression.UNKNOWN, "@task", List.of(), settings, name.line)));
    }
  }

  private void enter(Syntax statement) {
    List<Object> values = new ArrayList<>();
    for (Syntax item : statement.child("with_clause").all("with_item")) {
      Syntax entered = item.get("value");
      values.add(value(entered.is("as_pattern") ? entered.first() : entered));
      assign(entered.get("alias").first(), values.getLast());
    }
    builder.within(values, () -> run(statement.get("body")));
  }

  @Override
  public void with(Syntax targets, Object value, Runnable work) {
    assign(targets, value);
    if (++steps <= MAX_STEPS) {
      work.run();
    }
  }

  @Override
  public Object lookUp(String name) {
    return names.getOrDefault(name, PythonExpression.UNKNOWN);
  }

  @Override
  public void order(Object before, Object after, int line) {
    builder.order(before, after, line);
  }

  @Override
  public Object call(Object named, Call call) {
    if (call.name().equals("override") && call.owner() instanceof Function function) {
      Map<String, Object> settings = new HashMap<>(function.settings().keywords());
      settings.putAll(call.keywords());
      return new Function(
          function.definition(),
          function.decorator(),
          new Call(
              PythonExpression.UNKNOWN, "@task", List.of(), settings, function.settings().line()));
    }
    Object callee = call.name().startsWith("expand") ? call.owner() : named;
    // Within a function called run, `subprocess.run` is not that function.
    if (callee instanceof Function function && !running.contains(call.name())) {
      return invoke(function, call);
    }
    if (commands != null) {
      commands.add(command(call));
      return call;
    }
    if (call.get("python_callable") instanceof Function function
        && call.keywords().containsKey("task_id")) {
      Map<String, Object> keywords = new HashMap<>();
      if (call.get("op_kwargs") instanceof Map<?, ?> given) {
        given.forEach((key, value) -> keywords.put(String.valueOf(key), value));
      }
      List<Object> arguments =
          call.get("op_args") instanceof List<?> given ? List.copyOf(given) : List.of();
      return builder.task(
          call,
          PythonExpression.text(call.get("task_id")),
          commandsOf(function, new Call(call.owner(), "", arguments, keywords, call.line())));
    }
    return builder.call(call);
  }

  private Object invoke(Function function, Call call) {
    String name = function.definition().get("name").text();
    called.add(name);
    if (function.decorator().equals("task") && commands == null) {
      String id =
          PythonExpression.text(function.settings().keywords().getOrDefault("task_id", name));
      Object task = builder.task(function.settings(), id, commandsOf(function, call));
      builder.order(
          List.of(call.arguments(), List.copyOf(call.keywords().values())), task, call.line());
      return task;
    }
    if (running.size() >= DEEPEST) {
      return PythonExpression.UNKNOWN;
    }
    Map<String, Object> outer = names;
    names = new HashMap<>(outer);
    bind(function.definition().get("parameters"), call);
    Object frame =
        switch (function.decorator()) {
          case "dag" -> builder.dag(function.settings(), name);
          case "task_group" ->
              builder.call(
                  new Call(
                      "", "TaskGroup", List.of(name), function.settings().keywords(), call.line()));
          default -> "";
        };
    running.add(name);
    returned = PythonExpression.UNKNOWN;
    builder.within(List.of(frame), () -> run(function.definition().get("body")));
    running.removeLast();
    names = outer;
    return frame.equals("") ? returned : frame;
  }

  private void bind(Syntax parameters, Call call) {
    int position = 0;
    for (Syntax parameter : PythonSource.parts(parameters)) {
      Syntax named = parameter.is("identifier") ? parameter : parameter.first();
      if (named.is("identifier")) {
        String name = named.text();
        names.put(
            name,
            position < call.arguments().size()
                ? call.arguments().get(position)
                : call.keywords().getOrDefault(name, value(parameter.get("value"))));
        position++;
      }
    }
  }

  /** The calls of dbt in the commands that a task's function passes to anything, or returns. */
  private List<DbtCall> commandsOf(Function function, Call call) {
    List<String> found = new ArrayList<>();
    commands = found;
    taskDepth = running.size();
    invoke(function, call);
    commands = null;
    return found.stream().flatMap(line -> DbtCall.in(line).stream()).distinct().toList();
  }

  private static String command(Call call) {
    if (MESSAGES.matcher(call.name()).matches()) {
      return "";
    }
    // dbt's own runner takes the words that follow the program's name.
    return (call.name().equals("invoke") ? "dbt " : "")
        + Stream.concat(call.arguments().stream(), new TreeMap<>(call.keywords()).values().stream())
            .map(PythonExpression::text)
            .collect(Collectors.joining("\n"));
  }
}
