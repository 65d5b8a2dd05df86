package grainline.diff.rules;

import grainline.core.Diagnostic;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Comments that silence a rule: {@code -- grainline: ignore fan_out}. */
public final class Silencing {
  private static final Pattern COMMENT =
      Pattern.compile(
          "(?:--|/\\*|\\{#|//|#)\\s*grainline:\\s*ignore(-file)?\\s+(\\w+(?:\\s*,\\s*\\w+)*)");

  private Silencing() {}

  /**
   * Whether its line, a comment alone on the line above, or its whole file names its rule or kind.
   */
  public static boolean silences(List<String> lines, Diagnostic finding) {
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1);
      Matcher comment = line.contains("grainline:") ? COMMENT.matcher(line) : null;
      if (comment != null && comment.find()) {
        boolean applies =
            comment.group(1) != null
                || number == finding.line()
                || (number == finding.line() - 1 && line.substring(0, comment.start()).isBlank());
        List<String> rules = List.of(comment.group(2).split("\\s*,\\s*", -1));
        if (applies
            && (rules.contains(finding.code().label()) || rules.contains(finding.kind().label()))) {
          return true;
        }
      }
    }
    return false;
  }
}
