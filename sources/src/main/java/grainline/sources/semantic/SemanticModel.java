package grainline.sources.semantic;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as a semantic layer sees it.
 *
 * @param node of the type {@code SEMANTIC_MODEL}
 * @param layer names the models and metrics that may refer to one another
 * @param name what formulas call it, in lower case
 * @param primaryEntity the name under which its own dimensions go, or ""
 * @param joins its many-to-one joins, beside those that its entities imply
 */
public record SemanticModel(
    Node node,
    String layer,
    String name,
    Dialect dialect,
    SemanticModel.Rows rows,
    String primaryEntity,
    List<SemanticModel.Entity> entities,
    List<SemanticModel.Dimension> dimensions,
    List<SemanticModel.Join> joins) {

  /**
   * The table behind it.
   *
   * @param id the table's id, or "" to have it found by its name
   * @param sql its name as one writes it in FROM, or "" if no query can read it
   */
  public record Rows(String id, String sql, Location location) {}

  /** A key. Models that have an entity of the same name join on it, towards a unique one. */
  public record Entity(String name, Entity.Kind kind, Formula value, String description) {
    /** A natural key is unique at any one moment of the rows' validity. */
    public enum Kind {
      UNIQUE,
      NATURAL,
      FOREIGN
    }
  }

  /**
   * A value of one row.
   *
   * @param grain the unit that a time is cut to, or null to take it as it is
   * @param partition whether joins also match on it where both sides have it
   */
  public record Dimension(
      String name,
      Dimension.Kind kind,
      Formula value,
      @Nullable TimeUnit grain,
      boolean partition,
      String description) {
    /** A fact is there to be aggregated, and is not offered for grouping. */
    public enum Kind {
      CATEGORY,
      FACT,
      TIME,
      VALID_FROM,
      VALID_TO
    }
  }

  /**
   * A join in which each row finds at most one row of the model with the id {@code target}.
   *
   * @param obstacle why it cannot be compiled, or ""
   */
  public record Join(
      String target,
      List<String> columns,
      List<String> targetColumns,
      String obstacle,
      Location location) {}

  public String id() {
    return node.id();
  }

  public SemanticModel with(Node newNode, Rows newRows) {
    return new SemanticModel(
        newNode, layer, name, dialect, newRows, primaryEntity, entities, dimensions, joins);
  }
}
