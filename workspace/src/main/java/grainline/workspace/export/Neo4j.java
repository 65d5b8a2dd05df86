package grainline.workspace.export;

import grainline.core.Digest;
import grainline.core.UsageException;
import grainline.workspace.Context;
import grainline.workspace.library.DocumentSession;
import grainline.workspace.projection.Projection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes a Neo4j database hold this workspace's graph. Each node has the label {@code Grainline} and
 * the workspace's name; nothing without both is touched.
 */
public final class Neo4j {
  private static final int BATCH = 2000;
  private static final String NODE = "(%s:Grainline {workspace: $workspace, id: row.%s})";

  private final Neo4jSession session;
  private final String workspace;
  private final String version;

  private Neo4j(Neo4jSession session, String workspace, String version) {
    this.session = session;
    this.workspace = workspace;
    this.version = version;
  }

  public static Written write(
      String address, String workspace, DocumentSession documents, Context context) {
    if (!address.matches("(bolt|neo4j)(\\+s|\\+ssc)?://[^@]+")) {
      throw new UsageException(
          "Give the server as bolt://HOST:7687 or neo4j+s://HOST, and the login in NEO4J_USERNAME and NEO4J_PASSWORD.");
    }
    try (Neo4jSession session = new Neo4jSession(address, context.environment())) {
      session.run(
          "CREATE CONSTRAINT grainline_id IF NOT EXISTS FOR (n:Grainline) REQUIRE (n.workspace, n.id) IS UNIQUE",
          Map.of());
      Map<String, List<Map<String, Object>>> nodes = new TreeMap<>();
      Map<String, List<Map<String, Object>>> edges = new TreeMap<>();
      Map<List<String>, Integer> parallel = new HashMap<>();
      Digest content = new Digest();
      Projection.walk(
          documents,
          context,
          vertex -> {
            content.add(vertex.toString());
            nodes
                .computeIfAbsent(vertex.label(), label -> new ArrayList<>())
                .add(Map.of("id", vertex.id(), "properties", vertex.properties()));
          },
          edge -> {
            content.add(edge.toString());
            int ordinal =
                parallel.merge(List.of(edge.from(), edge.type(), edge.to()), 1, Integer::sum);
            edges
                .computeIfAbsent(edge.type(), type -> new ArrayList<>())
                .add(
                    Map.of(
                        "from",
                        edge.from(),
                        "to",
                        edge.to(),
                        "ordinal",
                        ordinal,
                        "properties",
                        edge.properties()));
          });
      return new Neo4j(session, workspace, content.finish()).send(nodes, edges, context);
    }
  }

  /** All that is written gets this export's version, and then all that has another one goes. */
  private Written send(
      Map<String, List<Map<String, Object>>> nodes,
      Map<String, List<Map<String, Object>>> edges,
      Context context) {
    nodes.forEach(
        (label, rows) ->
            batches(
                "MERGE "
                    + NODE.formatted("n", "id")
                    + " SET n = row.properties, n.workspace = $workspace, n.export = $version"
                    + " REMOVE n:Section:Term SET n:`"
                    + label
                    + "`",
                rows,
                context));
    edges.forEach(
        (type, rows) ->
            batches(
                "MATCH "
                    + NODE.formatted("a", "from")
                    + " MATCH "
                    + NODE.formatted("b", "to")
                    + " MERGE (a)-[r:`"
                    + type
                    + "` {ordinal: row.ordinal}]->(b)"
                    + " SET r = row.properties, r.ordinal = row.ordinal, r.export = $version",
                rows,
                context));
    sweep(
        "(:Grainline {workspace: $workspace})-[x]->(:Grainline {workspace: $workspace})", "DELETE");
    int removed = sweep("(x:Grainline {workspace: $workspace})", "DETACH DELETE");
    return new Written(count(nodes), count(edges), removed);
  }

  private void batches(String statement, List<Map<String, Object>> rows, Context context) {
    for (int start = 0; start < rows.size(); start += BATCH) {
      context.progress().report("Writing to Neo4j", start, rows.size());
      session.run(
          "UNWIND $rows AS row " + statement,
          Map.of(
              "rows",
              rows.subList(start, Math.min(rows.size(), start + BATCH)),
              "workspace",
              workspace,
              "version",
              version));
    }
  }

  private int sweep(String pattern, String deletion) {
    String statement =
        "MATCH "
            + pattern
            + " WHERE x.export <> $version WITH x LIMIT 10000 "
            + deletion
            + " x RETURN count(*) AS gone";
    int total = 0;
    for (int gone = -1; gone != 0; total += gone) {
      gone =
          Integer.parseInt(
              String.valueOf(
                  session
                      .run(statement, Map.of("workspace", workspace, "version", version))
                      .getFirst()
                      .get("gone")));
    }
    return total;
  }

  private static int count(Map<String, List<Map<String, Object>>> groups) {
    return groups.values().stream().mapToInt(List::size).sum();
  }
}
