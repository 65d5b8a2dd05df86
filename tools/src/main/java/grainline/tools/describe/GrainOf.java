package grainline.tools.describe;

import grainline.graph.query.Flow;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.List;

/** A relation's grain without the rest of its description. */
public final class GrainOf {
  private GrainOf() {}

  /** Its keys and repeated measures. Its joins are left out, so no SQL is read. */
  public static Grain keys(Index index, Outline outline) {
    return new GrainReader(outline, new Flow(index.graph())).read(List.of());
  }
}
