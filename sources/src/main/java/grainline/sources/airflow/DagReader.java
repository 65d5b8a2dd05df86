package grainline.sources.airflow;

import grainline.sources.BadFileException;
import grainline.sources.airflow.PythonExpression.Call;
import grainline.sources.airflow.PythonLines.Statement;
import grainline.sources.airflow.PythonLines.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
  private record Function(Statement definition, String decorator, Call settings) {}

  private DagReader() {}

  static Dags read(String text) throws BadFileException {
    DagReader reader = new DagReader();
    reader.run(PythonLines.parse(text));
    new TreeMap<>(reader.names)
        .forEach(
            (name, value) -> {
              if (value instanceof Function function
                  && function.decorator().equals("dag")
                  && !reader.called.contains(name)) {
                reader.call(
                    new Call(
                        PythonExpression.UNKNOWN,
                        name,
                        List.of(),
                        Map.of(),
                        function.settings().line()));
              }
            });
    if (reader.steps > MAX_STEPS) {
      throw new BadFileException("its loops are too long to follow", 1);
    }
    return reader.builder.dags();
  }

  private void run(List<Statement> block) {
    List<Token> decorator = List.of();
    for (Statement statement : block) {
      List<Token> tokens = statement.tokens();
      if (++steps > MAX_STEPS) {
        return;
      }
      switch (tokens.getFirst().kind() == PythonLines.Kind.CODE ? tokens.getFirst().text() : "") {
        case "@" ->
            decorator =
                tokens.size() > 1 && tokens.get(1).text().matches("dag|task|task_group")
                    ? tokens
                    : decorator;
        case "def" -> {
          define(statement, decorator);
          decorator = List.of();
        }
        case "with" -> enter(statement);
        case "for" -> loop(statement);
        case "if", "elif", "else", "try", "finally" -> run(statement.block());
        case "return" -> {
          returned = value(tokens, 1);
          if (commands != null && running.size() == taskDepth + 1) {
            commands.add(PythonExpression.text(returned));
          }
        }
        case "class", "import", "from", "except", "while", "async" -> decorator = List.of();
        default -> assign(tokens);
      }
    }
  }

  private Object value(List<Token> tokens, int from) {
    return new PythonExpression(tokens.subList(Math.min(from, tokens.size()), tokens.size()), this)
        .value();
  }

  private static int index(List<Token> tokens, String code) {
    return IntStream.range(0, tokens.size())
        .filter(i -> tokens.get(i).is(code))
        .findFirst()
        .orElse(-1);
  }

  private void assign(List<Token> tokens) {
    String name = tokens.getFirst().text();
    if (tokens.size() > 2 && (tokens.get(1).is("=") || tokens.get(1).is(":"))) {
      names.put(name, value(tokens, index(tokens, "=") + 1));
    } else if (tokens.size() > 2 && tokens.get(1).is("+=")) {
      List<Token> sum = new ArrayList<>(tokens);
      sum.set(1, new Token(PythonLines.Kind.CODE, "+", 0));
      names.put(name, value(sum, 0));
    } else if (tokens.size() > 4
        && (tokens.get(2).is("append") || tokens.get(2).is("extend"))
        && lookUp(name) instanceof List<?> list) {
      Object more = value(tokens, 3);
      List<?> added = tokens.get(2).is("append") ? List.of(more) : PythonExpression.items(more);
      names.put(name, PythonExpression.joined(list, added));
    } else {
      value(tokens, 0);
    }
  }

  private void define(Statement statement, List<Token> decorator) {
    int open = index(decorator, "(");
    List<Token> call = new ArrayList<>(List.of(new Token(PythonLines.Kind.CODE, "dict", 0)));
    call.addAll(open < 0 ? List.of() : decorator.subList(open, decorator.size()));
    Map<String, Object> settings = new HashMap<>();
    if (value(call, 0) instanceof Map<?, ?> map) {
      map.forEach((key, value) -> settings.put(String.valueOf(key), value));
    }
    if (open > 0
        && open + 1 < decorator.size()
        && decorator.get(open + 1).kind() == PythonLines.Kind.STRING) {
      settings.put("dag_id", decorator.get(open + 1).text());
    }
    if (statement.tokens().size() > 1) {
      Token name = statement.tokens().get(1);
      names.put(
          name.text(),
          new Function(
              statement,
              decorator.isEmpty() ? "" : decorator.get(1).text(),
              new Call(PythonExpression.UNKNOWN, "@task", List.of(), settings, name.line())));
    }
  }

  private void enter(Statement statement) {
    PythonExpression items =
        new PythonExpression(statement.tokens().subList(1, statement.tokens().size()), this);
    List<Object> values = new ArrayList<>();
    do {
      values.add(items.value());
      if (items.accept("as")) {
        names.put(items.word(), values.getLast());
      }
    } while (items.accept(","));
    builder.within(values, () -> run(statement.block()));
  }

  private void loop(Statement statement) {
    int in = index(statement.tokens(), "in");
    for (Object item :
        in < 0 ? List.of() : PythonExpression.items(value(statement.tokens(), in + 1))) {
      with(statement.tokens().subList(1, in), item, () -> run(statement.block()));
    }
  }

  @Override
  public void with(List<Token> targets, Object value, Runnable work) {
    List<String> words =
        targets.stream().map(Token::text).filter(text -> text.matches("\\w+")).toList();
    for (int i = 0; i < words.size(); i++) {
      names.put(
          words.get(i),
          words.size() == 1
              ? value
              : value instanceof List<?> parts && i < parts.size()
                  ? parts.get(i)
                  : PythonExpression.UNKNOWN);
    }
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
  public Object call(Call call) {
    if (call.name().equals("override") && call.owner() instanceof Function function) {
      // The call that follows goes by this name too.
      return call.keywords().isEmpty() ? function : invoke(function, call, call.keywords());
    }
    Object callee = call.name().startsWith("expand") ? call.owner() : lookUp(call.name());
    // Within a function called run, `subprocess.run` is not that function.
    if (callee instanceof Function function && !running.contains(call.name())) {
      return invoke(function, call, Map.of());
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

  private Object invoke(Function function, Call call, Map<String, Object> overrides) {
    String name = function.definition().tokens().get(1).text();
    called.add(name);
    if (function.decorator().equals("task") && commands == null) {
      String id =
          PythonExpression.text(
              overrides.getOrDefault(
                  "task_id", function.settings().keywords().getOrDefault("task_id", name)));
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
    bind(function.definition().tokens(), call);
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
    builder.within(List.of(frame), () -> run(function.definition().block()));
    running.removeLast();
    names = outer;
    return frame.equals("") ? returned : frame;
  }

  private void bind(List<Token> header, Call call) {
    int position = 0;
    int nesting = 0;
    for (int i = 2; i + 1 < header.size(); i++) {
      Token token = header.get(i);
      nesting +=
          token.is("(") || token.is("[") || token.is("{")
              ? 1
              : token.is(")") || token.is("]") || token.is("}") ? -1 : 0;
      if (nesting == 1 && (token.is("(") || token.is(","))) {
        String name = header.get(i + 1).text();
        Object fallback =
            i + 2 < header.size() && header.get(i + 2).is("=")
                ? value(header, i + 3)
                : PythonExpression.UNKNOWN;
        names.put(
            name,
            position < call.arguments().size()
                ? call.arguments().get(position)
                : call.keywords().getOrDefault(name, fallback));
        position++;
      }
    }
  }

  /** The calls of dbt in the commands that a task's function passes to anything, or returns. */
  private List<DbtCall> commandsOf(Function function, Call call) {
    List<String> found = new ArrayList<>();
    commands = found;
    taskDepth = running.size();
    invoke(function, call, Map.of());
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
