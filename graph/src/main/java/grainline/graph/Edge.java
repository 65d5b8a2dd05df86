package grainline.graph;

import grainline.core.Evidence;

/** A dependency, pointing the way that data flows: {@code to} depends on {@code from}. */
public record Edge(String from, String to, EdgeKind kind, Evidence evidence) {}
