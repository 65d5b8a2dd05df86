package grainline.tools.answer;

import grainline.core.Diagnostic;
import grainline.core.Witness;
import grainline.tools.frame.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Writes findings' witnesses as a YAML file of dbt unit tests. */
public final class UnitTestText {
  private UnitTestText() {}

  /** A comment names each finding that has no test. */
  public static void print(List<Diagnostic> findings, Text out) {
    Set<String> tests = new LinkedHashSet<>();
    List<String> without = new ArrayList<>();
    for (Diagnostic finding : findings) {
      Witness witness = finding.witness();
      if (witness != null && witness.unitTest() != null) {
        tests.add(witness.unitTest());
      } else if (witness != null || finding.noWitness() != null) {
        without.add(
            "# No test for "
                + finding.code()
                + " at "
                + finding.location()
                + ": "
                + (witness == null ? finding.noWitness() : obstacle(witness))
                + ".");
      }
    }
    without.stream().distinct().forEach(line -> out.line(line.replaceAll("\\R", " ")));
    out.line(tests.isEmpty() ? "unit_tests: []" : "unit_tests:");
    tests.forEach(test -> test.lines().forEach(line -> out.line("  " + line)));
  }

  private static String obstacle(Witness witness) {
    return witness.assumes().isEmpty()
        ? "a test needs one right result of one model, with no ephemeral or versioned input"
        : "its witness holds only if " + String.join("; ", witness.assumes());
  }
}
