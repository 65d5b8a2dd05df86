package grainline.documents.read;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads plain text. A heading is underlined, or stands alone and is numbered or in capitals. */
final class TextReader {
  private static final Pattern RULE = Pattern.compile("([-=~^*#])\\1{2,}\\s*");
  private static final int LONGEST_HEADING = 80;

  private TextReader() {}

  static Draft read(String text) {
    Draft draft = new Draft();
    String[] lines = text.split("\n", -1);
    List<Character> rules = new ArrayList<>();
    for (int i = 0; i < lines.length; i++) {
      Draft.Line line = draft.add(RULE.matcher(lines[i]).matches() ? "" : lines[i], i + 1);
      MarkdownExtras.addresses(line.text, line);
      String words = line.text.strip();
      String next = i + 1 < lines.length ? lines[i + 1] : "";
      boolean opens = i == 0 || draft.lines.get(i - 1).text.isBlank();
      if (!opens || words.isEmpty() || words.length() > LONGEST_HEADING) {
        continue;
      }
      if (RULE.matcher(next).matches()) {
        if (!rules.contains(next.charAt(0))) {
          rules.add(next.charAt(0));
        }
        line.head(rules.indexOf(next.charAt(0)) + 1, words);
      } else if (next.isBlank() && !words.matches(".*[.,;!?]")) {
        int depth = Slugs.numberDepth(words);
        if (depth > 0 || words.matches("\\p{Lu}{3}[\\p{Lu} &/-]*")) {
          line.head(Math.max(1, rules.size()) + depth, words);
        }
      }
    }
    FrontMatter.inOpening(draft);
    return draft;
  }
}
