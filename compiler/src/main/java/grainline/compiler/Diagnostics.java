package grainline.compiler;

import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.sources.Rendering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Places what the analysis of a statement found in the file as it is written. */
public final class Diagnostics {
  private Diagnostics() {}

  /** A statement's finding, placed by its rendering. {@code lines} are those of its file. */
  public static Diagnostic of(
      Diagnostic finding, Rendering.Query query, List<String> lines, @Nullable String name) {
    Location at = query.locate(finding.span().start());
    String source = at.line() <= lines.size() ? lines.get(at.line() - 1) : null;
    String marked = finding.span().of(query.sql()).lines().findFirst().orElse("").strip();
    List<Diagnostic.Place> because = new ArrayList<>();
    for (Diagnostic.Place note : finding.because()) {
      Location place = query.locate(note.span().start());
      because.add(new Diagnostic.Place(place.file(), place.line(), note.text()));
    }
    return new Diagnostic(
        finding.kind(),
        finding.code(),
        finding.severity(),
        finding.message(),
        at.file(),
        at.line(),
        name,
        source,
        source != null && !marked.isEmpty() && source.contains(marked) ? marked : null,
        finding.label(),
        because,
        List.of(),
        finding.help(),
        null);
  }
}
