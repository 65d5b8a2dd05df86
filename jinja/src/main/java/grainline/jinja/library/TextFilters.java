package grainline.jinja.library;

import grainline.jinja.value.Arguments;
import grainline.jinja.value.Budget;
import grainline.jinja.value.JinjaException;
import grainline.jinja.value.None;
import grainline.jinja.value.Printer;
import grainline.jinja.value.Undefined;
import grainline.jinja.value.Values;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Jinja's filters that lay text out, or prepare it for the web. */
final class TextFilters {
  private static final Pattern CHUNK = Pattern.compile("[ \\t]+|[^ \\t]+");

  private TextFilters() {}

  static String indent(String text, Arguments arguments) {
    String margin =
        arguments.optional(0, "width") instanceof String given
            ? given
            : Formats.pad("", arguments.integer(0, "width", 4), '<', " ");
    List<String> lines = Strings.split(text, "\n", -1);
    Budget.checkText((long) lines.size() * margin.length());
    for (int i = 0; i < lines.size(); i++) {
      if (i == 0
          ? arguments.flag(1, "first", false)
          : !lines.get(i).isEmpty() || arguments.flag(2, "blank", false)) {
        lines.set(i, margin + lines.get(i));
      }
    }
    return String.join("\n", lines);
  }

  static String truncate(String text, Arguments arguments) {
    int length = arguments.integer(0, "length", 255);
    String end = arguments.text(2, "end", "...");
    if (text.length() <= (long) length + arguments.integer(3, "leeway", 5)) {
      return text;
    }
    String kept = text.substring(0, Math.max(0, length - end.length()));
    int space = kept.lastIndexOf(' ');
    return (arguments.flag(1, "killwords", false) || space < 0 ? kept : kept.substring(0, space))
        + end;
  }

  static String fileSize(double bytes, boolean binary) {
    int base = binary ? 1024 : 1000;
    if (bytes < base) {
      return bytes == 1 ? "1 Byte" : (long) bytes + " Bytes";
    }
    int power = 1;
    while (power < 8 && bytes >= Math.pow(base, power + 1)) {
      power++;
    }
    return Formats.percent("%.1f ", bytes / Math.pow(base, power))
        + (binary ? "KMGTPEZY".charAt(power - 1) + "iB" : "kMGTPEZY".charAt(power - 1) + "B");
  }

  static String wrap(String text, Arguments arguments) {
    int width = arguments.integer(0, "width", 79);
    if (width < 1) {
      throw new JinjaException("the width must be at least 1");
    }
    List<String> lines = new ArrayList<>();
    for (String paragraph : text.lines().toList()) {
      if (paragraph.length() > width
          && paragraph.contains("-")
          && arguments.flag(3, "break_on_hyphens", true)) {
        throw JinjaException.unsupported("wordwrap at hyphens");
      }
      int before = lines.size();
      wrap(paragraph, width, arguments.flag(1, "break_long_words", true), lines);
      if (lines.size() == before) {
        lines.add("");
      }
    }
    return Printer.join(arguments.text(2, "wrapstring", "\n"), lines);
  }

  private static void wrap(String paragraph, int width, boolean breaksWords, List<String> lines) {
    Deque<String> chunks = new ArrayDeque<>();
    CHUNK.matcher(paragraph).results().forEach(chunk -> chunks.add(chunk.group()));
    int first = lines.size();
    while (!chunks.isEmpty()) {
      if (lines.size() > first && chunks.getFirst().isBlank()) {
        chunks.removeFirst();
      }
      List<String> line = new ArrayList<>();
      int room = width;
      while (!chunks.isEmpty() && chunks.getFirst().length() <= room) {
        line.add(chunks.removeFirst());
        room -= line.getLast().length();
      }
      if (!chunks.isEmpty() && chunks.getFirst().length() > width) {
        if (breaksWords) {
          String word = chunks.removeFirst();
          line.add(word.substring(0, room));
          chunks.addFirst(word.substring(room));
        } else if (line.isEmpty()) {
          line.add(chunks.removeFirst());
        }
      }
      if (!line.isEmpty() && line.getLast().isBlank()) {
        line.removeLast();
      }
      if (!line.isEmpty()) {
        lines.add(String.join("", line));
      }
    }
  }

  static String escape(Object value) {
    return Printer.text(value)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("'", "&#39;")
        .replace("\"", "&#34;");
  }

  static String attributes(Map<Object, Object> values, boolean leadingSpace) {
    List<String> pairs = new ArrayList<>();
    values.forEach(
        (key, value) -> {
          if (value != None.NONE && !(value instanceof Undefined)) {
            pairs.add(escape(key) + "=\"" + escape(value) + "\"");
          }
        });
    return (leadingSpace && !pairs.isEmpty() ? " " : "") + Printer.join(" ", pairs);
  }

  /** A text as part of a path, or pairs as a query string. */
  static String urlEncode(Object value) {
    if (!(value instanceof Map<?, ?> || value instanceof Collection<?>)) {
      return quoted(value).replace("+", "%20").replace("%2F", "/");
    }
    List<Object> pairs =
        value instanceof Map<?, ?> map ? CollectionMethods.pairs(map) : Values.items(value);
    return Printer.join(
        "&",
        pairs.stream()
            .map(pair -> quoted(Members.item(pair, 0L)) + "=" + quoted(Members.item(pair, 1L)))
            .toList());
  }

  private static String quoted(Object value) {
    return URLEncoder.encode(Printer.text(value), StandardCharsets.UTF_8)
        .replace("*", "%2A")
        .replace("%7E", "~");
  }
}
