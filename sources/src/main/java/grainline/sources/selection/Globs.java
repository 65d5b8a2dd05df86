package grainline.sources.selection;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Python's wildcards, which tell letter case apart: {@code *}, {@code ?} and {@code [a-z]}. */
final class Globs {
  private static final Pattern PART = Pattern.compile("(?s)\\*+|\\?|\\[(!?+)(.[^]]*)]|.");

  private Globs() {}

  static boolean hasWildcard(String text) {
    return text.chars().anyMatch(c -> "*?[]".indexOf(c) >= 0);
  }

  /** As {@code fnmatch}. */
  static Predicate<String> name(String glob) {
    return Pattern.compile(regex(glob, ".")).asMatchPredicate();
  }

  /** As {@code Path.glob}, in which only {@code **} crosses folders. */
  static Predicate<String> path(String glob) {
    StringBuilder regex = new StringBuilder();
    for (String part : glob.split("/", -1)) {
      if (!part.isEmpty() && !part.equals(".")) {
        regex.append(part.equals("**") ? "(?:/.*)?" : "/" + regex(part, "[^/]"));
      }
    }
    Pattern pattern = Pattern.compile(regex.toString());
    return path -> pattern.matcher("/" + path).matches();
  }

  private static String regex(String glob, String any) {
    return PART.matcher(glob)
        .results()
        .map(
            part ->
                switch (part.group().charAt(0)) {
                  case '*' -> any + "*";
                  case '?' -> any;
                  default ->
                      part.group(2) == null
                          ? Pattern.quote(part.group())
                          : (part.group(1).isEmpty() ? "[" : "[^")
                              + part.group(2).replaceAll("[\\\\\\[\\]^&]", "\\\\$0")
                              + "]";
                })
        .collect(Collectors.joining());
  }
}
