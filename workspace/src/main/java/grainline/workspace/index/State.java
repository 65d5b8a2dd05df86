package grainline.workspace.index;

import grainline.compiler.config.Remembered;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Disclosure;
import grainline.sources.warehouse.Observations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything outside the store that decides what it should hold.
 *
 * @param warehouse the version of the observations when it was taken
 * @param allowed all that its templates may ask of private values, or null for no limit
 */
record State(
    Snapshot files,
    Remembered options,
    RootState roots,
    Observations observations,
    String warehouse,
    String head,
    @Nullable List<String> allowed) {

  /** The same setting around other files. */
  State with(Snapshot other, String checkedOut) {
    return new State(other, options, roots, observations, warehouse, checkedOut, allowed);
  }

  State limitedTo(List<String> questions) {
    return new State(files, options, roots, observations, warehouse, head, questions);
  }

  /** What a new reading of it may learn. */
  Disclosure disclosure() {
    return allowed == null ? Disclosure.unlimited() : Disclosure.limitedTo(allowed);
  }
}
