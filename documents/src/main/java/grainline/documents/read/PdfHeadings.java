package grainline.documents.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the title and the headings of a PDF that has no bookmarks, by their numbers and size. */
final class PdfHeadings {
  private static final float LARGER = 1.12f;
  private static final int LONGEST = 140;
  private static final Pattern NO_HEADING = Pattern.compile(".*(?:[,;]|\\. ?\\. ?\\..*)");

  private final List<PdfLines.Line> lines;
  private final float body;
  private final Set<String> running = new HashSet<>();

  PdfHeadings(List<PdfLines.Line> lines) {
    this.lines = lines;
    Map<Float, Integer> letters = new TreeMap<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (PdfLines.Line line : lines) {
      letters.merge(line.size(), line.size() == 0 ? 0 : line.text().length(), Integer::sum);
      if (repeats.merge(signature(line), 1, Integer::sum)
          > Math.max(2, lines.getLast().page() / 2)) {
        running.add(signature(line));
      }
    }
    body = Collections.max(letters.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** A running head has the same words at the same height on most pages. */
  private static String signature(PdfLines.Line line) {
    return Math.round(line.y()) + " " + line.text().replaceAll("\\d+$", "");
  }

  /** Takes the largest lines of the first page for the title, unless later lines are as large. */
  String takeTitle(Draft draft) {
    int first = 0;
    for (int i = 0; i < lines.size() && lines.get(i).page() == lines.getFirst().page(); i++) {
      first = lines.get(i).size() > lines.get(first).size() ? i : first;
    }
    float size = lines.get(first).size();
    int end = first;
    while (end < lines.size() && lines.get(end).size() == size) {
      end++;
    }
    if (size < body * LARGER
        || Slugs.numberDepth(lines.get(first).text()) > 0
        || lines.stream().skip(end).anyMatch(line -> line.size() >= size)) {
      return "";
    }
    StringJoiner title = new StringJoiner(" ");
    for (Draft.Line line : draft.lines.subList(first, end)) {
      title.add(line.text);
      line.text = "";
    }
    return title.toString().replaceFirst("^\"([^\"]*)\"$", "$1");
  }

  void mark(Draft draft) {
    List<Integer> found =
        IntStream.range(0, lines.size()).filter(i -> isHeading(i, draft)).boxed().toList();
    if (found.isEmpty()) {
      found = numberedInSequence();
    }
    List<Float> sizes =
        found.stream()
            .map(i -> lines.get(i).size())
            .distinct()
            .sorted(Comparator.reverseOrder())
            .toList();
    Map<Float, Integer> numbered = new HashMap<>();
    for (int i : found) {
      int depth = Slugs.numberDepth(lines.get(i).text());
      if (depth > 0) {
        numbered.merge(lines.get(i).size(), depth, Math::min);
      }
    }
    Draft.Line open = null;
    int last = -2;
    for (int i : found) {
      PdfLines.Line line = lines.get(i);
      int depth = Slugs.numberDepth(line.text());
      if (open != null && open.heading != null && depth == 0 && last == i - 1 && continues(i)) {
        open.head(open.heading.level(), open.heading.title() + " " + line.text());
        draft.lines.get(i).text = "";
      } else {
        open = draft.lines.get(i);
        int level = numbered.getOrDefault(line.size(), sizes.indexOf(line.size()) + 1);
        open.head(depth > 0 ? depth : level, Slugs.unnumbered(line.text()));
      }
      last = i;
    }
  }

  private boolean continues(int i) {
    PdfLines.Line above = lines.get(i - 1);
    PdfLines.Line line = lines.get(i);
    return above.size() == line.size()
        && above.page() == line.page()
        && above.y() - line.y() < 1.6 * line.size();
  }

  private boolean isHeading(int i, Draft draft) {
    PdfLines.Line line = lines.get(i);
    boolean numbered = Slugs.numberDepth(line.text()) > 0;
    return !draft.lines.get(i).text.isEmpty()
        && couldHead(line)
        && (line.size() >= body * LARGER || (numbered && (line.bold() || line.size() > body)));
  }

  private boolean couldHead(PdfLines.Line line) {
    return line.text().length() <= LONGEST
        && !NO_HEADING.matcher(line.text()).matches()
        && !running.contains(signature(line));
  }

  /** In type of one size, a short numbered line is a heading if plain text follows it. */
  private List<Integer> numberedInSequence() {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i + 1 < lines.size(); i++) {
      String text = lines.get(i).text();
      int depth = Slugs.numberDepth(text);
      if (depth > 0
          && couldHead(lines.get(i))
          && Slugs.unnumbered(text).matches("\\p{Lu}.{0,58}[^.:]")
          && Slugs.numberDepth(lines.get(i + 1).text()) != depth) {
        found.add(i);
      }
    }
    return found.size() > 1 ? found : List.of();
  }
}
