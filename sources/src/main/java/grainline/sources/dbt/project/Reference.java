package grainline.sources.dbt.project;

import grainline.core.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A call of {@code ref} or {@code source}.
 *
 * @param scope the source's name, or for a ref its package or project, which may be ""
 * @param version "" for the latest
 */
public record Reference(boolean source, String scope, String name, String version, int line) {
  private static final Pattern CALL =
      Pattern.compile(
          "\\b(ref|source)\\s*\\(\\s*['\"]([^'\"\\n]+)['\"]\\s*(?:,\\s*['\"]([^'\"\\n]+)['\"]\\s*)?(?:,\\s*(?:v|version)\\s*=\\s*['\"]?([\\w.]+)['\"]?\\s*)?,?\\s*\\)");

  /** A call of {@code function}. Functions have names of their own, so these end in "()". */
  public static Reference function(String scope, String name, int line) {
    return new Reference(false, scope, name + "()", "", line);
  }

  /** The calls with literal arguments in text that is not rendered, outside Jinja comments. */
  public static List<Reference> scan(String text, int firstLine) {
    List<Reference> found = new ArrayList<>();
    Matcher call = CALL.matcher(text);
    int line = firstLine;
    int counted = 0;
    int end = 0;
    boolean commented = false;
    // The pattern is slow to try at every character.
    for (int at = nextName(text, 0); at >= 0; at = nextName(text, at + 1)) {
      if (at < end || !call.region(at, text.length()).useTransparentBounds(true).lookingAt()) {
        continue;
      }
      end = call.end();
      for (; counted < call.start(); counted++) {
        line += text.charAt(counted) == '\n' ? 1 : 0;
        commented =
            text.startsWith("{#", counted) || (commented && !text.startsWith("#}", counted));
      }
      if (!commented) {
        found.add(of(call, line));
      }
    }
    return found;
  }

  /** The same calls, each by where its name stands in the text. */
  public static Map<Span, Reference> byName(String text) {
    Map<Span, Reference> found = new LinkedHashMap<>();
    for (Matcher call = CALL.matcher(text); call.find(); ) {
      if (text.lastIndexOf("{#", call.start()) <= text.lastIndexOf("#}", call.start())) {
        int name = call.group(3) != null ? 3 : 2;
        found.put(new Span(call.start(name), call.end(name)), of(call, 1));
      }
    }
    return found;
  }

  private static Reference of(Matcher call, int line) {
    boolean two = call.group(3) != null;
    return new Reference(
        call.group(1).equals("source"),
        two ? call.group(2) : "",
        call.group(two ? 3 : 2),
        Objects.requireNonNullElse(call.group(4), ""),
        line);
  }

  private static int nextName(String text, int from) {
    for (int at = from; at < text.length(); at++) {
      char first = text.charAt(at);
      if ((first == 'r' && text.startsWith("ref", at))
          || (first == 's' && text.startsWith("source", at))) {
        return at;
      }
    }
    return -1;
  }

  public Reference withoutLine() {
    return new Reference(source, scope, name, version, 1);
  }

  /** The call as one would write it. */
  public String call() {
    return (source ? "source('" : name.endsWith("()") ? "function('" : "ref('")
        + (scope.isEmpty() ? "" : scope + "', '")
        + name.replace("()", "")
        + "'"
        + (version.isEmpty() ? "" : ", v=" + version)
        + ")";
  }
}
