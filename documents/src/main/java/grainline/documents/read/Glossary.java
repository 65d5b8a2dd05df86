package grainline.documents.read;

import grainline.documents.store.Prose;
import grainline.graph.NodeType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Marks the terms of a document or section that calls itself a glossary. */
final class Glossary {
  private static final Pattern NAME =
      Pattern.compile("(?i)glossar|terminology|definitions\\b|dictionary|list.of.terms|acronyms");
  private static final Pattern ENTRY =
      Pattern.compile(
          "^(?:[-*+] +)?(?:\\*\\*|__)([^*\\n]{1,80}?)(?::(?:\\*\\*|__)|(?:\\*\\*|__) *[:–—-]) *\\S"
              + "|^(?:[-*+] +)?([\\p{L}][\\p{L}\\d ()/&'-]{0,50}?)(?::| [–—-]) +\\S");
  private static final Pattern ROW = Pattern.compile("^\\|\\s*([^|]{1,80}?)\\s*\\|.*\\p{L}");
  private static final Pattern RULE = Pattern.compile("^\\|[-:| ]+$");
  private static final Pattern ASIDE =
      Pattern.compile(
          "(?i)notes?|examples?|for example|tip|see also|owner|.* (?:is|are|includes?|following)");
  private static final int BELOW_ANY_HEADING = 100;

  private Glossary() {}

  static void mark(Draft draft, String name) {
    boolean whole = NAME.matcher(name).find();
    int inside = whole ? 0 : -1;
    List<Draft.Line> lines = draft.lines;
    int open = -1;
    for (int i = 0; i <= lines.size(); i++) {
      Draft.Heading heading = i < lines.size() ? lines.get(i).heading : null;
      if (i < lines.size() && heading == null) {
        continue;
      }
      if (inside >= 0) {
        markPart(lines, open, i, inside, heading == null ? 0 : heading.level());
      }
      if (heading != null && !whole && (inside < 0 || heading.level() <= inside)) {
        inside = NAME.matcher(heading.title()).find() ? heading.level() : -1;
      }
      open = i;
    }
  }

  /** Terms are listed under a heading, or else the heading is the term. */
  private static void markPart(
      List<Draft.Line> lines, int start, int end, int inside, int nextLevel) {
    Draft.Heading heading = start < 0 ? null : lines.get(start).heading;
    if (start >= 0 && lines.get(start).docsBlock) {
      return;
    }
    Map<Draft.Line, String> entries = new LinkedHashMap<>();
    boolean opensWithProse = false;
    for (int i = start + 1; i < end; i++) {
      Draft.Line line = lines.get(i);
      String term = line.code ? "" : term(line.text, i + 1 < end ? lines.get(i + 1).text : "");
      if (!term.isEmpty() && !ASIDE.matcher(term).matches()) {
        entries.put(line, term);
      }
      opensWithProse |= entries.isEmpty() && !line.text.isBlank() && !line.text.startsWith("|");
    }
    boolean nested = heading != null && heading.level() > inside && heading.level() >= nextLevel;
    if (heading != null && nested && opensWithProse && entries.size() < 3) {
      lines.get(start).heading = new Draft.Heading(heading.level(), heading.title(), NodeType.TERM);
    } else {
      entries.forEach(
          (line, term) -> line.heading = new Draft.Heading(BELOW_ANY_HEADING, term, NodeType.TERM));
    }
  }

  private static String term(String text, String next) {
    if (next.startsWith(": ") && !text.isBlank() && text.length() <= 80) {
      return clean(text);
    }
    Matcher entry = ENTRY.matcher(text);
    if (entry.find()) {
      return clean(entry.group(1) == null ? entry.group(2) : entry.group(1));
    }
    Matcher row = ROW.matcher(text);
    return row.find() && !RULE.matcher(next).find() ? clean(row.group(1)) : "";
  }

  private static String clean(String term) {
    return Draft.squeeze(Prose.of(term).replaceAll("[*`\\[\\]]", ""));
  }
}
