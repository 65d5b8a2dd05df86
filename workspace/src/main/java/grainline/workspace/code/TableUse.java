package grainline.workspace.code;

import grainline.core.Strength;
import grainline.graph.EdgeKind;

/**
 * One place where a symbol reads or writes a table.
 *
 * @param table the id of the table's node, or its name as written if the graph has none
 * @param column a column that it names, {@code *} if it takes them all, or "" for the rows alone
 */
public record TableUse(
    long source,
    String table,
    String column,
    EdgeKind kind,
    String file,
    int line,
    Strength strength) {}
