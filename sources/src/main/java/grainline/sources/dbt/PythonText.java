package grainline.sources.dbt;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Python source without what cannot matter to it. */
public final class PythonText {
  private static final Pattern QUOTES = Pattern.compile("\"{3}|'{3}");

  private PythonText() {}

  /** The lines, without those that are blank or only a comment outside a multi-line string. */
  public static List<String> lines(String source) {
    List<String> lines = new ArrayList<>();
    String open = "";
    for (String line : source.lines().toList()) {
      if (!open.isEmpty() || !(line.isBlank() || line.strip().startsWith("#"))) {
        lines.add(line.stripTrailing());
        for (String quotes : QUOTES.matcher(line).results().map(MatchResult::group).toList()) {
          open = open.isEmpty() ? quotes : open.equals(quotes) ? "" : open;
        }
      }
    }
    return lines;
  }
}
