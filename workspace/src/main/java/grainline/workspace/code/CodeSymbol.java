package grainline.workspace.code;

import grainline.graph.NodeType;

/** A symbol as it is stored. */
public record CodeSymbol(
    long key,
    String id,
    NodeType kind,
    String name,
    String qualified,
    long owner,
    String file,
    int line,
    int lastLine,
    String signature,
    String doc,
    String visibility) {}
