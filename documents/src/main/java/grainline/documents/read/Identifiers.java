package grainline.documents.read;

import grainline.documents.store.Page;
import grainline.documents.store.Prose;
import grainline.graph.NodeType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds what a text writes like the name of something in the data. A plain word such as "orders"
 * counts only in code, or where the text calls it a table, model, column or metric.
 */
final class Identifiers {
  private static final Set<String> KINDS =
      Set.of("table", "model", "column", "metric", "view", "field", "seed", "dashboard");
  private static final Set<String> READING = Set.of("from", "join", "ref");
  private static final Pattern ABBREVIATED = Pattern.compile("(.+?)\\s*\\((.+)\\)");
  private static final int LONGEST = 200;

  private Identifiers() {}

  static List<Page.Name> in(Draft.Heading heading, int at, List<Draft.Line> lines, String body) {
    Map<String, Page.Name> names = new LinkedHashMap<>();
    scan(heading.title(), at, false, names);
    lines.forEach(line -> scan(Prose.of(line.text), line.number, line.code, names));
    List<Page.Name> found = new ArrayList<>(names.values());
    if (heading.type() == NodeType.TERM) {
      Matcher both = ABBREVIATED.matcher(heading.title());
      for (String term :
          both.matches() ? List.of(both.group(1), both.group(2)) : List.of(heading.title())) {
        found.add(new Page.Name(Slugs.of(term).replace('-', '_'), Page.Naming.TERM, at));
      }
    }
    if (!lines.isEmpty() && lines.getFirst().docsBlock && !body.isBlank()) {
      found.add(new Page.Name(body.strip(), Page.Naming.DESCRIPTION, at));
    }
    return found;
  }

  private static void scan(String text, int line, boolean code, Map<String, Page.Name> names) {
    String previous = "";
    int previousEnd = 0;
    for (int start = 0; start < text.length(); start++) {
      if (!isPart(text.charAt(start))) {
        continue;
      }
      int end = start;
      while (end < text.length()
          && (isPart(text.charAt(end))
              || (text.charAt(end) == '.'
                  && end + 1 < text.length()
                  && isPart(text.charAt(end + 1))))) {
        end++;
      }
      String word = text.substring(start, end);
      boolean quoted = start > 0 && text.charAt(start - 1) == '`' && text.startsWith("`", end);
      if (quoted
          || word.indexOf('.') > 0
          || word.indexOf('_', 1) > 0
          || (code && READING.contains(previous.toLowerCase(Locale.ROOT)))) {
        // Underscores at both ends are emphasis.
        boolean stressed = word.length() > 2 && word.startsWith("_") && word.endsWith("_");
        add(stressed ? word.replaceAll("^_+|_+$", "") : word, line, names);
      }
      if (KINDS.contains(word) && text.substring(previousEnd, start).replace("*", "").equals(" ")) {
        add(previous, line, names);
      }
      previous = word;
      previousEnd = end;
      start = end;
    }
  }

  private static void add(String name, int line, Map<String, Page.Name> names) {
    if (name.length() > 1 && name.length() < LONGEST && !Character.isDigit(name.charAt(0))) {
      String folded = name.toLowerCase(Locale.ROOT);
      names.putIfAbsent(folded, new Page.Name(folded, Page.Naming.IDENTIFIER, line));
    }
  }

  private static boolean isPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_';
  }
}
