package grainline.workspace.rowdiff;

/** One of the two revisions. */
enum Side {
  BEFORE,
  AFTER
}
