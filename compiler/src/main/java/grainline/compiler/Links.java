package grainline.compiler;

import grainline.graph.Star;
import grainline.sources.LinkContext;
import grainline.warehouse.history.Run;
import java.util.List;
import java.util.Map;

/**
 * What sources add once the SQL is compiled, beside nodes and edges.
 *
 * @param attachments records by their node's id and their name
 * @param runs the runs that the snapshot's files report
 */
public record Links(
    List<Star> stars,
    List<LinkContext.Join> joins,
    Map<String, Map<String, Record>> attachments,
    List<Run> runs) {}
