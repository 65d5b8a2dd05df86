package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Tuple;
import grainline.jinja.value.Unknown;
import grainline.jinja.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The methods of Python's string. */
final class Strings {
  private Strings() {}

  /** The result, or null if there is no such method. */
  static @Nullable Object invoke(String text, String name, Arguments arguments) {
    return switch (name) {
      case "lower", "casefold" -> text.toLowerCase(Locale.ROOT);
      case "upper" -> text.toUpperCase(Locale.ROOT);
      case "capitalize" ->
          text.isEmpty()
              ? text
              : text.substring(0, 1).toUpperCase(Locale.ROOT)
                  + text.substring(1).toLowerCase(Locale.ROOT);
      case "title" -> title(text, c -> !Character.isLetter(c));
      case "strip" -> strip(text, arguments, true, true);
      case "lstrip" -> strip(text, arguments, true, false);
      case "rstrip" -> strip(text, arguments, false, true);
      case "replace" ->
          replace(
              text,
              arguments.text(0, "old"),
              arguments.text(1, "new"),
              arguments.integer(2, "count", -1));
      case "split" -> split(text, arguments);
      case "rsplit" -> splitFromRight(text, arguments);
      case "splitlines" -> new ArrayList<>(text.lines().toList());
      case "join" -> Printer.join(text, Values.items(arguments.required(0, "iterable")));
      case "format" -> Formats.braces(text, arguments);
      case "startswith", "endswith" ->
          hasAffix(text, name.equals("startswith"), arguments.required(0, "prefix"));
      case "removeprefix" ->
          text.startsWith(arguments.text(0, "prefix"))
              ? text.substring(arguments.text(0, "prefix").length())
              : text;
      case "removesuffix" ->
          text.endsWith(arguments.text(0, "suffix"))
              ? text.substring(0, text.length() - arguments.text(0, "suffix").length())
              : text;
      case "find", "rfind", "index", "rindex" -> find(text, name, arguments);
      case "count" ->
          arguments.text(0, "sub").isEmpty()
              ? text.length() + 1L
              : split(text, arguments.text(0, "sub"), -1).size() - 1L;
      case "partition", "rpartition" ->
          partition(text, arguments.text(0, "sep"), name.equals("partition"));
      case "zfill" -> Formats.pad(text, arguments.integer(0, "width", 0), '=', "0");
      case "ljust", "rjust", "center" ->
          Formats.pad(
              text,
              arguments.integer(0, "width", 0),
              name.equals("ljust") ? '<' : name.equals("rjust") ? '>' : 'c',
              arguments.text(1, "fillchar", " "));
      case "isdigit", "isnumeric", "isdecimal" -> isDigits(text);
      case "isalpha" -> !text.isEmpty() && text.codePoints().allMatch(Character::isLetter);
      case "isalnum" -> !text.isEmpty() && text.codePoints().allMatch(Character::isLetterOrDigit);
      case "isspace" -> !text.isEmpty() && text.isBlank();
      case "isascii" -> text.chars().allMatch(c -> c < 128);
      case "isidentifier" -> text.matches("[\\p{L}_][\\p{L}\\p{N}_]*");
      case "islower" ->
          text.equals(text.toLowerCase(Locale.ROOT)) && !text.equals(text.toUpperCase(Locale.ROOT));
      case "isupper" ->
          text.equals(text.toUpperCase(Locale.ROOT)) && !text.equals(text.toLowerCase(Locale.ROOT));
      case "istitle" ->
          text.equals(title(text, c -> !Character.isLetter(c)))
              && !text.equals(text.toLowerCase(Locale.ROOT));
      case "isprintable" ->
          text.codePoints()
              .allMatch(c -> c == ' ' || !(Character.isISOControl(c) || Character.isSpaceChar(c)));
      case "swapcase" -> swapCase(text);
      case "expandtabs" -> expandTabs(text, arguments.integer(0, "tabsize", 8));
      case "format_map" -> {
        Map<String, Object> named = new LinkedHashMap<>();
        Values.asMap(arguments.required(0, "mapping"))
            .forEach((key, value) -> named.put(Printer.text(key), value));
        yield Formats.braces(text, new Arguments(List.of(), named, arguments.budget()));
      }
      case "encode", "decode" -> text;
      default -> null;
    };
  }

  private static String swapCase(String text) {
    StringBuilder out = new StringBuilder();
    text.codePoints()
        .map(c -> Character.isUpperCase(c) ? Character.toLowerCase(c) : Character.toUpperCase(c))
        .forEach(out::appendCodePoint);
    return out.toString();
  }

  private static String expandTabs(String text, int size) {
    StringBuilder out = new StringBuilder();
    int lineStart = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '\t') {
        out.append(c);
        lineStart = c == '\n' || c == '\r' ? out.length() : lineStart;
      } else if (size > 0) {
        Budget.checkText((long) out.length() + size);
        out.append(" ".repeat(size - (out.length() - lineStart) % size));
      }
    }
    return out.toString();
  }

  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!Character.isDigit(text.charAt(i))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  static String title(String text, IntPredicate endsWord) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      out.append(
          i == 0 || endsWord.test(text.charAt(i - 1))
              ? Character.toUpperCase(c)
              : Character.toLowerCase(c));
    }
    return out.toString();
  }

  private static String strip(String text, Arguments arguments, boolean left, boolean right) {
    String letters = arguments.text(0, "chars", " \t\n\r\f\u000b\u00a0");
    int start = 0;
    int end = text.length();
    while (left && start < end && letters.indexOf(text.charAt(start)) >= 0) {
      start++;
    }
    while (right && end > start && letters.indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return text.substring(start, end);
  }

  private static String replace(String text, String old, String replacement, int count) {
    if (!old.isEmpty()) {
      return Printer.join(replacement, split(text, old, count));
    }
    Budget.checkText((text.length() + 1L) * (replacement.length() + 1));
    return text.replace(old, replacement);
  }

  /** Splits at most {@code limit} times, or everywhere if that is negative. */
  static List<String> split(String text, String separator, int limit) {
    if (separator.isEmpty()) {
      throw new JinjaException("cannot split on an empty separator");
    }
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int at = text.indexOf(separator);
        at >= 0 && parts.size() != limit;
        at = text.indexOf(separator, start)) {
      parts.add(text.substring(start, at));
      start = at + separator.length();
    }
    parts.add(text.substring(start));
    return parts;
  }

  private static List<String> split(String text, Arguments arguments) {
    int limit = arguments.integer(1, "maxsplit", -1);
    if (arguments.optional(0, "sep") != None.NONE) {
      return split(text, arguments.text(0, "sep"), limit);
    }
    List<String> words = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      int end = at;
      while (end < text.length() && !Character.isWhitespace(text.charAt(end))) {
        end++;
      }
      if (end > at) {
        end = words.size() == limit ? text.length() : end;
        words.add(text.substring(at, end));
      }
      at = end + 1;
    }
    return words;
  }

  static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  private static List<String> splitFromRight(String text, Arguments arguments) {
    Object separator =
        arguments.optional(0, "sep") instanceof String given ? reverse(given) : None.NONE;
    List<String> parts = new ArrayList<>();
    for (String part :
        split(reverse(text), arguments.with(separator, arguments.optional(1, "maxsplit")))
            .reversed()) {
      parts.add(reverse(part));
    }
    return parts;
  }

  private static Object hasAffix(String text, boolean prefix, Object affixes) {
    if (affixes instanceof Unknown) {
      return affixes;
    }
    for (Object affix : affixes instanceof List<?> several ? several : List.of(affixes)) {
      if (prefix ? text.startsWith(Printer.text(affix)) : text.endsWith(Printer.text(affix))) {
        return true;
      }
    }
    return false;
  }

  private static long find(String text, String name, Arguments arguments) {
    int start = arguments.integer(1, "start", 0);
    int from = Math.clamp(start < 0 ? start + text.length() : start, 0, text.length());
    int stop = arguments.integer(2, "end", text.length());
    String within =
        text.substring(
            from, Math.clamp(stop < 0 ? stop + text.length() : stop, from, text.length()));
    int at =
        name.startsWith("r")
            ? within.lastIndexOf(arguments.text(0, "sub"))
            : within.indexOf(arguments.text(0, "sub"));
    if (at < 0 && name.endsWith("index")) {
      throw new JinjaException("the substring is not found");
    }
    return at < 0 ? -1 : at + from;
  }

  private static Tuple partition(String text, String separator, boolean first) {
    int at = first ? text.indexOf(separator) : text.lastIndexOf(separator);
    if (at < 0) {
      return first ? Tuple.of(text, "", "") : Tuple.of("", "", text);
    }
    return Tuple.of(text.substring(0, at), separator, text.substring(at + separator.length()));
  }
}
