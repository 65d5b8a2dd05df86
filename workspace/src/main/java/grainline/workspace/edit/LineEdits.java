package grainline.workspace.edit;

import grainline.core.Replacement;
import java.util.ArrayList;
import java.util.List;

/** Says replacements in whole lines, as a person or an agent makes them. */
public final class LineEdits {
  private LineEdits() {}

  /** Replacements that touch the same line are one edit. */
  public static List<Patch.Edit> of(String file, String text, List<Replacement> replacements) {
    List<Patch.Edit> edits = new ArrayList<>();
    List<Replacement> ordered = Replacement.ordered(replacements);
    for (int next = 0; next < ordered.size(); ) {
      int start = text.lastIndexOf('\n', ordered.get(next).span().start() - 1) + 1;
      int end = start;
      List<Replacement> together = new ArrayList<>();
      do {
        Replacement each = ordered.get(next++);
        together.add(new Replacement(each.span().moved(-start), each.text()));
        end = (text + "\n").indexOf('\n', each.span().end());
      } while (next < ordered.size() && ordered.get(next).span().start() <= end);
      String old = text.substring(start, end);
      int line = 1 + (int) text.chars().limit(start).filter(c -> c == '\n').count();
      edits.add(new Patch.Edit(file, line, old, Replacement.apply(old, together)));
    }
    return edits;
  }
}
