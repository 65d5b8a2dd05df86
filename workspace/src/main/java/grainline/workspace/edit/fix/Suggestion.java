package grainline.workspace.edit.fix;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.workspace.edit.Patch;
import java.util.List;

/**
 * The verified fix of the finding at a place.
 *
 * @param safe it alters no result that the model gives now
 */
public record Suggestion(
    Code rule, String file, int line, String title, boolean safe, List<Patch.Edit> edits) {
  public boolean fixes(Diagnostic finding) {
    return finding.code() == rule && finding.file().equals(file) && finding.line() == line;
  }
}
