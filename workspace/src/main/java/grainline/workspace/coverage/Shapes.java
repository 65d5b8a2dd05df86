package grainline.workspace.coverage;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells what is written like the codes of a column: P0420 like P0301, IC-2042-A like AB-1108-C. */
public final class Shapes {
  private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]++(?:[-_][A-Z0-9]++(?![a-z]))*+");
  private static final Pattern CODE =
      Pattern.compile("(?=.*\\d)(?=.*[A-Za-z])[\\w.-]{4,}|[A-Z]{2,}(?:[-_][A-Z]+)+");

  private final Set<String> shapes;

  public Shapes(Collection<String> values) {
    shapes = values.stream().filter(Shapes::isCode).map(Shapes::shape).collect(Collectors.toSet());
  }

  static boolean isCode(String value) {
    return CODE.matcher(value).matches();
  }

  public boolean isEmpty() {
    return shapes.isEmpty();
  }

  /** The codes of these shapes in a text. */
  public Set<String> in(String text) {
    Set<String> found = new TreeSet<>();
    for (Matcher word = WORD.matcher(text); word.find(); ) {
      String code = word.group();
      if (code.chars().anyMatch(c -> !Character.isLetter(c))
          && isCode(code)
          && shapes.contains(shape(code))) {
        found.add(code);
      }
    }
    return found;
  }

  /** Each digit counts, and letters by their case. A code without digits keeps its first word. */
  private static String shape(String code) {
    if (code.chars().noneMatch(Character::isDigit)) {
      return code.split("[-_]", 2)[0];
    }
    return code.replaceAll("\\d", "9")
        .replaceAll("[A-Z]{2,}", "AA")
        .replaceAll("[A-Z]", "A")
        .replaceAll("[a-z]+", "a");
  }
}
