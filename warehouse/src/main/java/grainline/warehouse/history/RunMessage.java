package grainline.warehouse.history;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts another program's message down to its kind and the names in it.
 *
 * <p>An engine quotes rows and SQL in many ways, and some write a value with no quotes at all. So
 * only what is known to be no data stays, and an ellipsis stands for the rest.
 */
public final class RunMessage {
  private static final String GAP = "…";
  private static final int LONGEST_READ = 2000;
  private static final int LONGEST = 300;

  /** What dbt says of a statement that worked, and what Grainline says of a source's freshness. */
  private static final Pattern STATUS =
      Pattern.compile(
          "(SELECT|INSERT|UPDATE|DELETE|MERGE|SUCCESS|CREATE (TABLE|VIEW)|OK|PASS)( \\d+){0,2}"
              + "( \\([\\d.]+\\w? (rows, [\\d.]+ \\w+ )?processed\\))?"
              + "|its newest row was loaded at [\\d:.TZ-]+");

  private static final Pattern SQL =
      Pattern.compile(
          "\\bLINE \\d+:|\\[SQL:|== SQL|(?i:\\b(select(?! list| clause)|insert into|merge into"
              + "|delete from|update \\S+ set|copy \\S+ from|with \\S+ as|create or replace"
              + "|create (table|view|secret|user))\\b)");

  private static final String BARE = "[\\p{L}_][\\p{L}\\p{N}_$-]*+";
  private static final String DOTTED = BARE + "(?:[.:]" + BARE + "){0,3}";
  private static final String PART = "(?:%1$s|\"%1$s\"|'%1$s'|`%1$s`)".formatted(DOTTED);
  private static final String NAME = PART + "(?:\\." + PART + "){0,3}(?=[,;:.)!?]?(?: |$))";

  private static final Pattern KEPT =
      Pattern.compile(
          String.join(
              "|",
              "in (?:model|seed|snapshot|test|macro) \\w+ \\([\\w./-]+\\.(?:sql|py|ya?ml|csv)\\)",
              "Key \\([\\w, \"]+\\)(?==)",
              "(?i:(?:column|relation|table|view|model|constraint|function|object|invalid identifier"
                  + "|unrecognized name:|with name|node named) )(?!with name )"
                  + NAME,
              "(?:[a-z]\\w*+\\.){0,8}(?:[A-Z][a-z]*+){1,8}(?<=Error|Exception)\\b",
              "\\[[A-Z]+_[A-Z_.]+]",
              "\\d{6} \\(\\w{5}\\):",
              "\\d{1,12} (?:results?|rows?|seconds|minutes)\\b",
              "(?i:line|position|exit code|return code|status code) \\d{1,5}\\b",
              "if [!=<>]{1,2} ?\\d+\\b"));

  /** A quote that is never closed, as in a message that was cut short, runs to the end. */
  private static final Pattern QUOTED =
      Pattern.compile(
          "(?<==|contains )\\(.*\\)|\"[^\"]*+\"?|'[^']*+'?|`[^`]*+`?|\\([^)]*+\\)?|\\[[^]]*+]?|\\{[^}]*+}?");

  private static final Pattern WORD = Pattern.compile("\\p{L}+n't|[^\\s\"'`(\\[{=…]+");

  private RunMessage() {}

  /** The message on one line, without data or SQL. It gives the same if it is applied again. */
  public static String reduced(String message) {
    String line = message.strip().replaceAll("\\s+", " ");
    if (STATUS.matcher(line).matches()) {
      return line;
    }
    Matcher sql = SQL.matcher(line);
    int end = Math.min(sql.find() ? sql.start() : line.length(), LONGEST_READ);
    String kept =
        (sifted(line.substring(0, end)) + (end < line.length() ? GAP : ""))
            .replaceAll("…[\\s…,;:.=]*…", GAP);
    return kept.length() <= LONGEST
        ? kept
        : reduced(kept.substring(0, Math.max(0, kept.lastIndexOf(' ', LONGEST - 3))) + " " + GAP);
  }

  private static String sifted(String text) {
    StringBuilder out = new StringBuilder();
    Matcher kept = KEPT.matcher(text);
    Matcher quoted = QUOTED.matcher(text).useTransparentBounds(true);
    Matcher word = WORD.matcher(text);
    int at = 0;
    while (at < text.length()) {
      if (kept.region(at, text.length()).lookingAt()) {
        out.append(kept.group());
        at = kept.end();
      } else if (quoted.region(at, text.length()).lookingAt()) {
        out.append(GAP);
        at = quoted.end();
      } else if (word.region(at, text.length()).lookingAt()) {
        out.append(isKnown(word.group()) ? word.group() : GAP);
        at = word.end();
      } else {
        out.append(text.charAt(at++));
      }
    }
    return out.toString();
  }

  private static boolean isKnown(String word) {
    return Arrays.stream(word.toLowerCase(Locale.ROOT).replaceFirst("[,;:.!?]$", "").split("-", -1))
        .allMatch(part -> part.isEmpty() || ErrorWords.has(part));
  }
}
