package grainline.workspace.cause;

import grainline.core.Location;
import org.jspecify.annotations.Nullable;

/**
 * A place in a model's SQL that could explain a symptom. {@code sort} is the same for those of one
 * pattern.
 */
record Mark(
    Object sort, Sign sign, double weight, String text, Location at, @Nullable Proof proof) {}
