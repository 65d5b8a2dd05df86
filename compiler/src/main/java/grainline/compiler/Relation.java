package grainline.compiler;

import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sql.text.TableName;

/**
 * What decides whether a name in SQL means a definition.
 *
 * @param project the id of its project's node, or ""
 */
public record Relation(String id, NodeType type, String project, TableName name) {
  public static Relation of(Definition definition) {
    return new Relation(
        definition.id(), definition.node().type(), definition.project(), definition.relation());
  }

  /** The id of a table that SQL reads and nothing defines. */
  public static String undefinedId(TableName name) {
    return NodeType.TABLE.id(name.toString());
  }
}
