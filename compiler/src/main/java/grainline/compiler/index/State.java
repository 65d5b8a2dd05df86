package grainline.compiler.index;

import grainline.compiler.config.Remembered;
import grainline.sources.snapshot.Snapshot;
import grainline.sources.warehouse.Observations;

/**
 * Everything outside the store that decides what it should hold.
 *
 * @param warehouse the version of the observations when it was taken
 */
record State(
    Snapshot files,
    Remembered options,
    RootState roots,
    Observations observations,
    String warehouse,
    String head) {

  /** The same setting around other files. */
  State with(Snapshot other, String checkedOut) {
    return new State(other, options, roots, observations, warehouse, checkedOut);
  }
}
