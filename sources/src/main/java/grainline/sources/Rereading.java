package grainline.sources;

import grainline.io.snapshot.Snapshot;
import java.util.Optional;

/** A shortcut from what a source found in one snapshot to what it would find in a similar one. */
@FunctionalInterface
public interface Rereading {
  /**
   * What reading would give with the same settings, or nothing if the snapshot differs too much.
   * The result may read unchanged files through the first snapshot.
   */
  Optional<Contribution> read(Snapshot snapshot, Cache cache);
}
