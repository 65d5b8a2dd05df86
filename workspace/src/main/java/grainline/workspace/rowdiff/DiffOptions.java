package grainline.workspace.rowdiff;

import java.util.List;

/**
 * Which models' rows to compare, and how.
 *
 * @param models the names of the only ones to compare, or none for all
 * @param maxRows the most rows that a model or a table under it may have, or 0 for any number
 * @param tolerance the share of its size by which a floating-point value may differ
 * @param samples whether rows may be shown
 */
public record DiffOptions(
    List<String> models, boolean dryRun, int maxRows, double tolerance, boolean samples) {}
