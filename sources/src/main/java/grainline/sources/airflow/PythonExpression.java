package grainline.sources.airflow;

import grainline.sources.airflow.PythonLines.Token;
import grainline.sql.text.Placeholder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
  private static final Set<String> ENDS = Set.of(",", ")", "]", "}", ":", "as", "");
  private static final Pattern SLOT = Pattern.compile("\\{\\{|}}|\\{([^{}]*)}");

  private final List<Token> tokens;
  private final Scope scope;
  private int at;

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

    Object call(Call call);

    /** Hears of {@code before >> after}. */
    void order(Object before, Object after, int line);

    /** Evaluates something with names bound to the parts of a value. */
    void with(List<Token> names, Object value, Runnable work);
  }

  PythonExpression(List<Token> tokens, Scope scope) {
    this.tokens = tokens;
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

  private String peek() {
    return at >= tokens.size()
        ? ""
        : tokens.get(at).kind() == PythonLines.Kind.CODE ? tokens.get(at).text() : "\"";
  }

  boolean accept(String code) {
    boolean found = peek().equals(code);
    at += found ? 1 : 0;
    return found;
  }

  String word() {
    return at < tokens.size() ? tokens.get(at++).text() : "";
  }

  Object value() {
    Object value = sum();
    while (!ENDS.contains(peek()) && !peek().equals("for")) {
      Token operator = tokens.get(at++);
      Object other = sum();
      if (operator.is(">>") || operator.is("<<")) {
        scope.order(
            operator.is(">>") ? value : other, operator.is(">>") ? other : value, operator.line());
      }
      value = operator.is(">>") || operator.is("<<") ? other : UNKNOWN;
    }
    return value;
  }

  private Object sum() {
    Object value = postfix();
    while (peek().equals("+") || peek().equals("%")) {
      boolean plus = word().equals("+");
      Object other = postfix();
      if (plus && value instanceof List<?> first && other instanceof List<?> second) {
        value = joined(first, second);
      } else if (plus) {
        value = bounded(text(value) + text(other));
      } else {
        Iterator<?> parts = (other instanceof List<?> list ? list : List.of(other)).iterator();
        value =
            bounded(
                Pattern.compile("%[sd]")
                    .matcher(text(value))
                    .replaceAll(
                        slot ->
                            Matcher.quoteReplacement(
                                parts.hasNext() ? text(parts.next()) : UNKNOWN)));
      }
    }
    return value;
  }

  /** One list after another, cut so that doubling a list cannot fill the memory. */
  static List<?> joined(List<?> first, List<?> second) {
    return Stream.concat(first.stream(), second.stream()).limit(LONGEST).toList();
  }

  private static String bounded(String text) {
    return text.length() > LONGEST ? UNKNOWN : text;
  }

  private Object postfix() {
    String name = peek().matches("[\\p{L}_]\\w*") ? peek() : "";
    Object owner = UNKNOWN;
    Object value = atom();
    while (true) {
      int line = at < tokens.size() ? tokens.get(Math.max(0, at - 1)).line() : 0;
      if (accept(".")) {
        owner = value;
        name = word();
        value = UNKNOWN;
      } else if (accept("(")) {
        value = call(owner, name, line);
      } else if (accept("[")) {
        List<Object> keys = list("]");
        value =
            value instanceof Map<?, ?> map && keys.size() == 1 && map.containsKey(keys.getFirst())
                ? Objects.requireNonNull(map.get(keys.getFirst()))
                : UNKNOWN;
      } else {
        return value;
      }
    }
  }

  private Object atom() {
    if (peek().equals("\"")) {
      StringBuilder text = new StringBuilder();
      while (peek().equals("\"")) {
        Token token = tokens.get(at++);
        text.append(
            token.kind() == PythonLines.Kind.STRING
                ? token.text()
                : fill(
                    token.text(),
                    slot -> new PythonExpression(PythonLines.tokens(slot), scope).value()));
      }
      return bounded(text.toString());
    }
    if (accept("(")) {
      List<Object> items = list(")");
      return items.size() == 1 && !tokens.get(at - 2).is(",") ? items.getFirst() : items;
    }
    if (accept("[")) {
      return list("]");
    }
    if (accept("{")) {
      return entries("}", ":", new ArrayList<>());
    }
    if (ENDS.contains(peek())) {
      return UNKNOWN;
    }
    String word = word();
    return word.matches("\\d+") ? word : word.equals("None") ? "" : scope.lookUp(word);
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

  private List<Object> list(String end) {
    List<Object> items = new ArrayList<>();
    entries(end, "", items);
    return items;
  }

  /** Reads up to a closing bracket. What has no key goes into {@code items}. */
  private Map<String, Object> entries(String end, String separator, List<Object> items) {
    Map<String, Object> entries = new LinkedHashMap<>();
    while (at < tokens.size() && !accept(end)) {
      int loop = find("for", at);
      if (loop >= 0) {
        comprehend(loop, items);
      } else if (accept("**")) {
        if (value() instanceof Map<?, ?> more) {
          more.forEach((key, value) -> entries.put(String.valueOf(key), value));
        }
      } else if (accept("*")) {
        items.addAll(items(value()));
        items.subList(Math.min(LONGEST, items.size()), items.size()).clear();
      } else if (separator.equals("=") && at + 1 < tokens.size() && tokens.get(at + 1).is("=")) {
        String key = word();
        at++;
        entries.put(key, value());
      } else {
        Object value = value();
        if (separator.equals(":") && accept(":")) {
          entries.put(text(value), value());
        } else {
          items.add(value);
        }
      }
      at += peek().equals(end) || at >= tokens.size() ? 0 : 1;
    }
    return entries;
  }

  /** Where the item that starts at {@code from} has this word outside brackets; its end for "". */
  private int find(String word, int from) {
    int depth = 0;
    int i = from;
    for (; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      depth +=
          token.is("(") || token.is("[") || token.is("{")
              ? 1
              : token.is(")") || token.is("]") || token.is("}") ? -1 : 0;
      if (depth < 0 || (depth == 0 && token.is(",") && word.equals("for"))) {
        break;
      }
      if (depth == 0 && token.is(word)) {
        return i;
      }
    }
    return word.isEmpty() ? i : -1;
  }

  private void comprehend(int loop, List<Object> items) {
    int in = find("in", loop);
    int end = find("", loop);
    List<Token> item = tokens.subList(at, loop);
    for (Object each :
        in < 0
            ? List.of()
            : items(new PythonExpression(tokens.subList(in + 1, end), scope).value())) {
      scope.with(
          tokens.subList(loop + 1, in),
          each,
          () -> items.add(new PythonExpression(item, scope).value()));
    }
    at = end;
  }

  private Object call(Object owner, String name, int line) {
    List<Object> arguments = new ArrayList<>();
    Map<String, Object> keywords = entries(")", "=", arguments);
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
        : scope.call(new Call(owner, name, arguments, keywords, line));
  }
}
