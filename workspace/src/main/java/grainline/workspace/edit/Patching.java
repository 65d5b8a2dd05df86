package grainline.workspace.edit;

import org.jspecify.annotations.Nullable;

/** An answer that may hold a patch, which is of no use in part and so is never cut. */
public interface Patching {
  @Nullable Patch patch();
}
