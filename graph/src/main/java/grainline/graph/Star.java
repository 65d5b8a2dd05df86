package grainline.graph;

import grainline.core.Evidence;
import java.util.List;

/**
 * Columns that pass from one relation to another without being known by name. It stands for one
 * edge for each column of {@code from} that is not in {@code except}.
 *
 * @param kind {@link EdgeKind#COPY} if each comes out under its own name, or {@link
 *     EdgeKind#UNKNOWN} if any of them may feed any column of {@code to} that is not in {@code
 *     except}
 */
public record Star(String from, String to, EdgeKind kind, List<String> except, Evidence evidence) {}
