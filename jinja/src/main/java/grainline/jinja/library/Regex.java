package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.HostObject;
import grainline.jinja.value.Inspecting;
import grainline.jinja.value.Invocable;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Python's {@code re}, and a compiled pattern. Matching spends from the budget, so it ends. */
final class Regex implements HostObject, Inspecting {
  private static final int ASCII = 256;

  /** Java's flag for each of Python's. */
  private static final Map<Integer, Integer> FLAGS =
      Map.of(
          2,
          Pattern.CASE_INSENSITIVE,
          8,
          Pattern.MULTILINE,
          16,
          Pattern.DOTALL,
          64,
          Pattern.COMMENTS);

  private final String written;
  private final Pattern pattern;
  private final Map<String, Integer> names = new LinkedHashMap<>();

  private Regex(String python, int flags) {
    int mode = Pattern.UNIX_LINES | ((flags & ASCII) == 0 ? Pattern.UNICODE_CHARACTER_CLASS : 0);
    for (Map.Entry<Integer, Integer> flag : FLAGS.entrySet()) {
      mode |= (flags & flag.getKey()) == 0 ? 0 : flag.getValue();
    }
    written = python;
    pattern = Pattern.compile(translate(python), mode);
  }

  @Override
  public String signature() {
    return "re " + pattern.flags() + " " + names + " " + pattern.pattern();
  }

  static @Nullable Object flag(String name) {
    return switch (name) {
      case "I", "IGNORECASE" -> 2L;
      case "M", "MULTILINE" -> 8L;
      case "S", "DOTALL" -> 16L;
      case "U", "UNICODE" -> 32L;
      case "X", "VERBOSE" -> 64L;
      case "A", "ASCII" -> (long) ASCII;
      case "NOFLAG" -> 0L;
      default -> null;
    };
  }

  static @Nullable Object function(String name, Arguments arguments) {
    if (name.equals("purge")) {
      return None.NONE;
    }
    if (name.equals("escape")) {
      return arguments.text(0, "pattern").replaceAll("[()\\[\\]{}?*+\\-|^$\\\\.&~#\\s]", "\\\\$0");
    }
    int flagsAt =
        switch (name) {
          case "compile" -> 1;
          case "split" -> 3;
          case "sub", "subn" -> 4;
          default -> 2;
        };
    Regex regex =
        arguments.required(0, "pattern") instanceof Regex compiled
            ? compiled
            : new Regex(arguments.text(0, "pattern"), arguments.integer(flagsAt, "flags", 0));
    return name.equals("compile") ? regex : regex.invoke(name, arguments.skip(1));
  }

  /** Java differs in named groups, literal braces, and brackets inside a class. */
  private String translate(String python) {
    StringBuilder out = new StringBuilder();
    int classStart = -1;
    int groups = 0;
    int at = 0;
    while (at < python.length()) {
      char c = python.charAt(at++);
      if (c == '\\' && at < python.length()) {
        out.append(c).append(python.charAt(at) == 'Z' ? 'z' : python.charAt(at));
        at++;
      } else if (classStart >= 0) {
        boolean literal = c == '[' || c == '&' || (c == ']' && at - 1 == classStart);
        classStart = c == ']' && !literal ? -1 : classStart;
        out.append(literal ? "\\" : "").append(c);
      } else if (c == '(' && (python.startsWith("?P<", at) || python.startsWith("?P=", at))) {
        boolean defines = python.charAt(at + 2) == '<';
        int end = python.indexOf(defines ? '>' : ')', at);
        String name = python.substring(at + 3, end);
        if (defines) {
          names.put(name, ++groups);
        }
        out.append(defines ? "(" : "\\" + names.get(name));
        at = end + 1;
      } else if (c == '{' && !python.substring(at).matches("(?s)\\d+(,\\d*)?\\}.*")) {
        out.append(python.substring(at).matches("(?s),\\d+\\}.*") ? "{0" : "\\{");
      } else {
        groups += c == '(' && !python.startsWith("?", at) ? 1 : 0;
        classStart = c != '[' ? -1 : python.startsWith("^", at) ? at + 1 : at;
        out.append(c);
      }
    }
    return out.toString();
  }

  @Override
  public @Nullable Object attribute(String name) {
    Unsupported.refuse("re.Pattern", name);
    return switch (name) {
      case "pattern" -> written;
      case "groups" -> (long) pattern.matcher("").groupCount();
      case "groupindex" -> Values.from(names);
      default -> null;
    };
  }

  @Override
  public @Nullable Object invoke(String name, Arguments arguments) {
    Unsupported.refuse("re.Pattern", name);
    String text = arguments.text(name.startsWith("sub") ? 1 : 0, "string");
    Matcher matcher = pattern.matcher(new Counted(text, arguments.budget()));
    return switch (name) {
      case "match" -> matcher.lookingAt() ? new Match(matcher.toMatchResult(), names) : None.NONE;
      case "fullmatch" -> matcher.matches() ? new Match(matcher.toMatchResult(), names) : None.NONE;
      case "search" -> matcher.find() ? new Match(matcher.toMatchResult(), names) : None.NONE;
      case "findall", "finditer" -> all(matcher, name.equals("finditer"));
      case "split" -> split(matcher, text, arguments.integer(1, "maxsplit", 0));
      case "sub" -> substitute(matcher, text, arguments).getFirst();
      case "subn" -> substitute(matcher, text, arguments);
      default -> null;
    };
  }

  private List<Object> all(Matcher matcher, boolean asMatches) {
    List<Object> found = new ArrayList<>();
    while (matcher.find()) {
      Match match = new Match(matcher.toMatchResult(), names);
      Tuple groups = match.groups("");
      found.add(
          asMatches
              ? match
              : groups.isEmpty()
                  ? matcher.group()
                  : groups.size() == 1 ? groups.getFirst() : groups);
    }
    return found;
  }

  private List<Object> split(Matcher matcher, String text, int limit) {
    List<Object> parts = new ArrayList<>();
    int done = 0;
    for (int count = 0; (limit == 0 || count < limit) && matcher.find(); count++) {
      parts.add(text.substring(done, matcher.start()));
      parts.addAll(new Match(matcher, names).groups(None.NONE));
      done = matcher.end();
    }
    parts.add(text.substring(done));
    return parts;
  }

  private Tuple substitute(Matcher matcher, String text, Arguments arguments) {
    int limit = arguments.integer(2, "count", 0);
    StringBuilder out = new StringBuilder();
    int done = 0;
    long count = 0;
    while ((limit == 0 || count < limit) && matcher.find()) {
      Match match = new Match(matcher, names);
      out.append(text, done, matcher.start());
      out.append(
          arguments.required(0, "repl") instanceof Invocable function
              ? Printer.text(function.call(arguments.with(match)))
              : match.expand(arguments.text(0, "repl")));
      Budget.checkText(out.length());
      done = matcher.end();
      count++;
    }
    return Tuple.of(out.append(text, done, text.length()).toString(), count);
  }

  private record Match(MatchResult result, Map<String, Integer> names) implements HostObject {
    @Override
    public @Nullable Object attribute(String name) {
      Unsupported.refuse("re.Match", name);
      return null;
    }

    @Override
    public Object item(Object key) {
      return Objects.requireNonNullElse(result.group(index(key)), None.NONE);
    }

    private int index(Object key) {
      Integer named = names.get(Printer.text(key));
      return named != null ? named : Integer.parseInt(Printer.text(key));
    }

    Tuple groups(Object missing) {
      List<Object> groups = new ArrayList<>();
      for (int i = 1; i <= result.groupCount(); i++) {
        groups.add(Objects.requireNonNullElse(result.group(i), missing));
      }
      return new Tuple(groups);
    }

    String expand(String template) {
      StringBuilder out = new StringBuilder();
      int at = 0;
      while (at < template.length()) {
        char c = template.charAt(at++);
        if (c != '\\' || at == template.length()) {
          out.append(c);
        } else if (Character.isDigit(template.charAt(at)) || template.startsWith("g<", at)) {
          boolean named = template.charAt(at) == 'g';
          int end = named ? template.indexOf('>', at) : at + 1;
          out.append(
              Objects.requireNonNullElse(
                  result.group(index(template.substring(named ? at + 2 : at, end))), ""));
          at = named ? end + 1 : end;
        } else {
          int escape = "nrt\\".indexOf(template.charAt(at));
          out.append(escape >= 0 ? "\n\r\t\\".charAt(escape) : c);
          at += escape >= 0 ? 1 : 0;
        }
      }
      return out.toString();
    }

    @Override
    public @Nullable Object invoke(String name, Arguments arguments) {
      Object group = arguments.get(0, "group", 0L);
      return switch (name) {
        case "group" ->
            arguments.positional().size() > 1
                ? new Tuple(arguments.positional().stream().map(this::item).toList())
                : item(group);
        case "groups" -> groups(arguments.optional(0, "default"));
        case "expand" -> expand(arguments.text(0, "template"));
        case "start" -> (long) result.start(index(group));
        case "end" -> (long) result.end(index(group));
        case "span" -> Tuple.of((long) result.start(index(group)), (long) result.end(index(group)));
        case "groupdict" -> {
          Map<Object, Object> groups = new LinkedHashMap<>();
          names.keySet().forEach(key -> groups.put(key, item(key)));
          yield groups;
        }
        default -> null;
      };
    }
  }

  private record Counted(String text, Budget budget) implements CharSequence {
    @Override
    public int length() {
      return text.length();
    }

    @Override
    public char charAt(int index) {
      budget.spend(1);
      return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.substring(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
