package grainline.sources;

import grainline.io.snapshot.Snapshot;
import java.util.List;

/** One kind of input. A bad file becomes a problem in the result, never an exception. */
public interface Source {
  /** Whether a change to this file could change what {@link #read} returns. Must be cheap. */
  boolean watches(String path);

  /** Finds what is to be compiled. */
  default Contribution read(Snapshot snapshot, Settings settings, Cache cache) {
    return new Contribution(List.of(), List.of(), List.of(), List.of(), List.of());
  }

  /** Adds what refers to tables by name, once all SQL is compiled. It sees claimed folders too. */
  default void link(Snapshot snapshot, LinkContext linking) {}
}
