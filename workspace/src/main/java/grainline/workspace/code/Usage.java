package grainline.workspace.code;

import grainline.core.Strength;
import grainline.graph.EdgeKind;

/** One place where {@code source} depends on {@code target}. Both are keys of symbols. */
public record Usage(
    long source, long target, EdgeKind kind, String file, int line, Strength strength) {}
