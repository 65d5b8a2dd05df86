package grainline.sources.airflow;

import grainline.io.syntax.Syntax;
import grainline.sources.PythonSource;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out as much of an expression as its text shows. A value is a string, a list, a map, what
 * the {@link Scope} makes of a call, or {@link #UNKNOWN}, which also stands for the unknown part of
 * a string.
 */
final class PythonExpression {
  static final String UNKNOWN = Placeholder.UNKNOWN;

  private static final int LONGEST = 100_000;
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");
  private static final Pattern SLOT = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}");

  private final Scope scope;

  /**
   * A call. {@code name} is the last part of its dotted name, and {@code owner} the value before
   * that.
   */
  record Call(
      Object owner, String name, List<Object> arguments, Map<String, Object> keywords, int line) {
    Object get(String keyword) {
      return keywords.getOrDefault(keyword, "");
    }
  }

  /** What names and calls mean. */
  interface Scope {
    Object lookUp(String name);

    /** {@code callee} is the value of what is called. */
    Object call(Object callee, Call call);

    /** Hears of {@code before >> after}. */
    void order(Object before, Object after, int line);

    /** Evaluates something with names bound to the parts of a value. */
    void with(Syntax names, Object value, Runnable work);
  }

  PythonExpression(Scope scope) {
    this.scope = scope;
  }

  /** A value as text: a list's items have spaces between them. */
  static String text(Object value) {
    return value instanceof List<?> list
        ? list.stream().map(PythonExpression::text).collect(Collectors.joining(" "))
        : value instanceof String text ? text : UNKNOWN;
  }

  /** What a loop over a value goes through: one unknown item, unless they are all known. */
  static List<?> items(Object value) {
    return value instanceof List<?> list
        ? list
        : value instanceof Map<?, ?> map ? List.copyOf(map.keySet()) : List.of(UNKNOWN);
  }

  Object value(Syntax node) {
    return switch (node.kind) {
      case "identifier" -> scope.lookUp(node.text());
      case "integer" -> node.text();
      case "none" -> "";
      case "string" -> string(node);
      case "concatenated_string" ->
          bounded(values(node).stream().map(PythonExpression::text).collect(Collectors.joining()));
      case "parenthesized_expression" -> values(node).getFirst();
      case "list", "tuple", "set", "expression_list" -> values(node);
      case "dictionary" -> entries(node, new ArrayList<>());
      case "list_comprehension", "set_comprehension", "generator_expression" -> {
        List<Object> items = new ArrayList<>();
        comprehend(node, 0, () -> items.add(value(node.get("body"))));
        yield items;
      }
      case "dictionary_comprehension" -> {
        Map<String, Object> entries = new LinkedHashMap<>();
        Syntax pair = node.get("body");
        comprehend(
            node, 0, () -> entries.put(text(value(pair.get("key"))), value(pair.get("value"))));
        yield entries;
      }
      case "subscript" -> {
        Object whole = value(node.get("value"));
        Object key = value(node.get("subscript"));
        yield whole instanceof Map<?, ?> map && map.containsKey(key)
            ? Objects.requireNonNull(map.get(key))
            : UNKNOWN;
      }
      case "binary_operator", "augmented_assignment" ->
          operate(value(node.get("left")), node.get("operator"), value(node.get("right")));
      case "call" -> call(node);
      case "lambda" -> UNKNOWN;
      default -> {
        // Its value is not known, but a part of it may make a task.
        PythonSource.parts(node).forEach(this::value);
        yield UNKNOWN;
      }
    };
  }

  private Object operate(Object left, Syntax operator, Object right) {
    return switch (operator.kind) {
      case ">>" -> {
        scope.order(left, right, operator.line);
        yield right;
      }
      case "<<" -> {
        scope.order(right, left, operator.line);
        yield right;
      }
      case "+", "+=" ->
          left instanceof List<?> first && right instanceof List<?> second
              ? joined(first, second)
              : bounded(text(left) + text(right));
      case "%" -> {
        Iterator<?> parts = (right instanceof List<?> list ? list : List.of(right)).iterator();
        yield bounded(
            Pattern.compile("%[sd]")
                .matcher(text(left))
                .replaceAll(
                    slot ->
                        Matcher.quoteReplacement(parts.hasNext() ? text(parts.next()) : UNKNOWN)));
      }
      default -> UNKNOWN;
    };
  }

  /** One list after another, cut so that doubling a list cannot fill the memory. */
  static List<?> joined(List<?> first, List<?> second) {
    return Stream.concat(first.stream(), second.stream()).limit(LONGEST).toList();
  }

  private static String bounded(String text) {
    return text.length() > LONGEST ? UNKNOWN : text;
  }

  private String string(Syntax node) {
    String prefix = node.first().text().toLowerCase(Locale.ROOT);
    StringBuilder text = new StringBuilder();
    int from = node.first().end();
    for (Syntax slot : node.all("interpolation")) {
      text.append(unescaped(node.slice(from, slot.start), prefix));
      Object value = value(slot.get("expression"));
      text.append(PythonSource.parts(slot).size() == 1 ? text(value) : UNKNOWN);
      from = slot.end();
    }
    return bounded(text + unescaped(node.slice(from, node.last().start), prefix));
  }

  private static String unescaped(String written, String prefix) {
    String text = prefix.contains("f") ? written.replace("{{", "{").replace("}}", "}") : written;
    return prefix.contains("r")
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    switch (escape.group(1)) {
                      case "\n" -> "";
                      case "n" -> "\n";
                      case "t" -> " ";
                      default -> "$1";
                    });
  }

  private static String fill(String template, Function<String, Object> slots) {
    return SLOT.matcher(template)
        .replaceAll(
            slot ->
                Matcher.quoteReplacement(
                    slot.group(1) == null
                        ? slot.group().substring(1)
                        : text(slots.apply(slot.group(1).strip()))));
  }

  private List<Object> values(Syntax node) {
    List<Object> items = new ArrayList<>();
    entries(node, items);
    return items;
  }

  /**
   * The entries of a dictionary or the keywords of a call. What has no key goes into {@code items}.
   */
  Map<String, Object> entries(Syntax node, List<Object> items) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (Syntax part : node.is("generator_expression") ? List.of(node) : PythonSource.parts(node)) {
      switch (part.kind) {
        case "pair" -> entries.put(text(value(part.get("key"))), value(part.get("value")));
        case "keyword_argument" -> entries.put(part.get("name").text(), value(part.get("value")));
        case "dictionary_splat" -> {
          if (value(part.last()) instanceof Map<?, ?> more) {
            more.forEach((key, value) -> entries.put(String.valueOf(key), value));
          }
        }
        case "list_splat" ->
            items(value(part.last())).stream()
                .limit(Math.max(0, LONGEST - items.size()))
                .forEach(items::add);
        default -> items.add(value(part));
      }
    }
    return entries;
  }

  /**
   * Goes through a comprehension's loops from this one on. A condition makes their items unknown.
   */
  private void comprehend(Syntax node, int depth, Runnable body) {
    List<Syntax> loops = node.all("for_in_clause");
    if (depth == loops.size()) {
      body.run();
      return;
    }
    Syntax loop = loops.get(depth);
    for (Object item :
        items(node.child("if_clause").exists() ? UNKNOWN : value(loop.get("right")))) {
      scope.with(loop.get("left"), item, () -> comprehend(node, depth + 1, body));
    }
  }

  private Object call(Syntax node) {
    Syntax function = node.get("function");
    Syntax last = function.is("attribute") ? function.get("attribute") : function;
    Object owner = function.is("attribute") ? value(function.get("object")) : UNKNOWN;
    Object callee = value(last);
    String name = last.is("identifier") ? last.text() : "";
    List<Object> arguments = new ArrayList<>();
    Map<String, Object> keywords = entries(node.get("arguments"), arguments);
    if (owner instanceof String text && !text.equals(UNKNOWN)) {
      Iterator<Object> rest = arguments.iterator();
      return switch (name) {
        case "format" ->
            bounded(
                fill(
                    text,
                    slot ->
                        slot.isEmpty() && rest.hasNext()
                            ? rest.next()
                            : keywords.getOrDefault(slot, UNKNOWN)));
        case "join" ->
            rest.hasNext()
                ? bounded(
                    items(rest.next()).stream()
                        .map(PythonExpression::text)
                        .collect(Collectors.joining(text)))
                : UNKNOWN;
        case "replace" ->
            arguments.size() == 2
                ? bounded(text.replace(text(arguments.getFirst()), text(arguments.getLast())))
                : UNKNOWN;
        case "strip" -> text.strip();
        default -> UNKNOWN;
      };
    }
    if (owner instanceof Map<?, ?> map && name.equals("items")) {
      return map.entrySet().stream()
          .map(entry -> List.of(entry.getKey(), entry.getValue()))
          .toList();
    }
    if (List.of("str", "dedent", "Path", "list").contains(name) && arguments.size() == 1) {
      return arguments.getFirst();
    }
    return name.equals("dict")
        ? keywords
        : scope.call(callee, new Call(owner, name, arguments, keywords, last.line));
  }
}
