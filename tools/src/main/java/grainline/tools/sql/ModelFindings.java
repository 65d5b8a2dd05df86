package grainline.tools.sql;

import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.graph.Node;
import grainline.workspace.index.Index;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** The errors and warnings that {@code sql} gives each model of the workspace. */
public final class ModelFindings {
  private final Review review;

  public ModelFindings(Path workspace, Index index) {
    review = new Review(workspace, index, null);
  }

  /** Errors first. */
  public List<Diagnostic> of(Node model) {
    review.findings.clear();
    review.stored(model, false);
    return review.findings.stream()
        .filter(finding -> finding.reaches(Severity.WARNING))
        .sorted(Comparator.comparing(Diagnostic::severity))
        .toList();
  }
}
