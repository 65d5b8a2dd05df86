package grainline.warehouse.sheet;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the lines of comment at a file's start. They are no CSV: their commas and quotes mean
 * nothing.
 */
final class Comments {
  private static final Pattern MARK = Pattern.compile("\\s*(#|//|-- |% )");
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
  private static final Pattern PROSE = Pattern.compile("[,;:] ");

  private Comments() {}

  /** How many lines stand above the table because they are comments, or blank among those. */
  static int count(String start) {
    List<String> lines = start.lines().toList();
    int first = 0;
    while (first < lines.size()
        && (lines.get(first).isBlank() || MARK.matcher(lines.get(first)).lookingAt())) {
      first++;
    }
    if (first == lines.size()) {
      return 0;
    }
    // A header such as "#,name", and rows such as "#ff0000,red", only look like comments.
    String below = lines.get(first);
    while (first > 0 && isOfTable(lines.get(first - 1), below)) {
      first--;
    }
    return lines.stream().limit(first).allMatch(String::isBlank) ? 0 : first;
  }

  private static boolean isOfTable(String line, String below) {
    // Above numbers it is the only header that there could be, as NumPy writes one.
    boolean words =
        Stream.of(below.split("[,;\t|]", -1)).noneMatch(cell -> Numbers.isNumber(cell.strip()));
    boolean prose = words && PROSE.matcher(line).find() && !PROSE.matcher(below).find();
    List<Long> counts = delimiters(below);
    List<Long> own = delimiters(line);
    if (counts.stream().allMatch(count -> count == 0)) {
      // With one column, a mark that a space follows is all there is to go by.
      return !line.isBlank() && !(words && line.matches("\\s*(#+|//|--|%)( .*)?"));
    }
    for (int i = 0; i < counts.size(); i++) {
      if (counts.get(i) > 0 && counts.get(i).equals(own.get(i))) {
        return !prose;
      }
    }
    return false;
  }

  private static List<Long> delimiters(String line) {
    String bare = QUOTED.matcher(line).replaceAll("");
    return Delimiters.CANDIDATES.stream()
        .map(mark -> bare.chars().filter(c -> c == mark).count())
        .toList();
  }
}
