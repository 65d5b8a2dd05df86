package grainline.tools.answer;

import grainline.core.Phrases;
import grainline.tools.frame.Text;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Patch;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes a patch: what it does, its diff, and what it leaves to a person. */
public final class PatchText {
  private PatchText() {}

  /** {@code how} says how to write the patch, for one that is not written yet. */
  public static void print(Patch patch, String how, Text out) {
    out.add(Text.Style.STRONG, patch.title()).line().line();
    patch.diff().lines().forEach(line -> diff(line, out));
    out.add(patch.diff().isEmpty() ? "" : "\n");
    Map<Manual.Kind, List<Manual>> byKind =
        patch.manual().stream()
            .collect(Collectors.groupingBy(Manual::kind, TreeMap::new, Collectors.toList()));
    byKind.forEach(
        (kind, steps) -> {
          out.add(Text.Style.WARNING, heading(kind)).line(" (" + steps.size() + ")");
          for (Manual step : steps) {
            out.add("  ")
                .add(Text.Style.PATH, step.file())
                .line(":" + step.line() + ": " + step.reason());
          }
          out.line();
        });
    String size =
        Phrases.count(patch.edits().size(), "edit")
            + (patch.moves().isEmpty() ? "" : " and " + Phrases.count(patch.moves().size(), "move"))
            + " in "
            + Phrases.count(patch.files(), "file");
    if (patch.files() == 0) {
      out.line("No edits.");
    } else if (!patch.verified()) {
      out.add(Text.Style.ERROR, "Not verified").line(", so not written: " + size + ".");
    } else {
      String verified =
          byKind.containsKey(Manual.Kind.SQL) || byKind.containsKey(Manual.Kind.PROPERTIES)
              ? ", verified but for what is left to edit by hand."
              : ", verified.";
      out.line(patch.applied() ? "Wrote " + size + verified : size + verified + " " + how);
    }
  }

  private static String heading(Manual.Kind kind) {
    return switch (kind) {
      case SQL -> "SQL to edit by hand";
      case PROPERTIES -> "Properties to edit by hand";
      case MIGRATION -> "Tables to migrate";
      case OUTSIDE -> "Other readers to look at";
      case OPT_IN -> "Fixes that are made only when named";
      case UNVERIFIED -> "Not verified";
    };
  }

  private static void diff(String line, Text out) {
    if (line.matches("(diff|rename|new file|\\+\\+\\+ b/|--- a/|--- /dev).*")) {
      out.add(Text.Style.STRONG, line);
    } else if (line.startsWith("+") || line.startsWith("-")) {
      out.add(line.startsWith("+") ? Text.Style.GOOD : Text.Style.ERROR, line);
    } else {
      out.add(line);
    }
    out.line();
  }
}
