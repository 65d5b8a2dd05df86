package grainline.compiler;

import grainline.sources.Rereading;
import grainline.sources.Source;
import java.util.Map;

/** What a lazy compilation leaves behind, so that a similar snapshot costs only its differences. */
public final class PreviousCompilation {
  private final Revision revision;
  final Map<Source, Rereading> rereadings;
  final Compilation compilation;

  PreviousCompilation(
      Revision revision, Map<Source, Rereading> rereadings, Compilation compilation) {
    this.revision = revision;
    this.rereadings = rereadings;
    this.compilation = compilation;
  }

  public Revision revision() {
    return revision;
  }
}
