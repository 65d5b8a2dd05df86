package grainline.sources;

import grainline.core.Location;
import grainline.graph.Node;
import grainline.graph.Property;
import grainline.sql.schema.Constraint;
import grainline.sql.text.Dialect;
import grainline.sql.text.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that has columns: a model, seed, snapshot, source, table, view or saved query.
 *
 * @param project the id of the project's node, or "" outside any project
 * @param counted whether it is one of the workspace's own enabled SQL models
 * @param relation the name by which SQL reads it; for an ephemeral model, the name of its CTE
 * @param columns the columns that documentation, a header, DDL or a catalog lists
 * @param columnsComplete whether that list is known to be whole and in order
 * @param constraints promises from tests, contracts and configuration
 * @param dependencies definitions that it names, known even when it cannot be rendered
 * @param body how to get its SQL, or null if it has none
 * @param build what else decides its rows
 */
public record Definition(
    Node node,
    String project,
    boolean counted,
    TableName relation,
    Dialect dialect,
    List<Definition.Column> columns,
    boolean columnsComplete,
    List<Definition.Stated> constraints,
    List<Definition.Dependency> dependencies,
    @Nullable Body body,
    BuildConfig build) {
  /** A definition that dbt does not configure. */
  public Definition(
      Node node,
      String project,
      boolean counted,
      TableName relation,
      Dialect dialect,
      List<Definition.Column> columns,
      boolean columnsComplete,
      List<Definition.Stated> constraints,
      List<Definition.Dependency> dependencies,
      @Nullable Body body) {
    this(
        node,
        project,
        counted,
        relation,
        dialect,
        columns,
        columnsComplete,
        constraints,
        dependencies,
        body,
        BuildConfig.NONE);
  }

  /** One that belongs to no project, and of which only the name and perhaps the SQL are known. */
  public static Definition of(Node node, TableName relation, Dialect dialect, @Nullable Body body) {
    return new Definition(
        node, "", false, relation, dialect, List.of(), false, List.of(), List.of(), body);
  }

  /** A listed column. Its name is normalized; {@code type} and {@code description} may be "". */
  public record Column(
      String name,
      String type,
      String description,
      Location location,
      List<Node.Attribute> attributes) {}

  /** A constraint and where it is written. */
  public record Stated(Constraint constraint, Location location) {}

  /** The id of another definition and where it is named. */
  public record Dependency(String id, Location location) {}

  public String id() {
    return node.id();
  }

  /** Its hooks that write to it, as they are written, or "". */
  public String writingHooks() {
    return node.get(Property.WRITING_HOOKS);
  }

  public Definition withBody(Body other) {
    return with(node, other, build);
  }

  public Definition withBuild(BuildConfig other) {
    return with(node, body, other);
  }

  public Definition withNode(Node other) {
    return with(other, body, build);
  }

  private Definition with(Node newNode, @Nullable Body newBody, BuildConfig newBuild) {
    return new Definition(
        newNode,
        project,
        counted,
        relation,
        dialect,
        columns,
        columnsComplete,
        constraints,
        dependencies,
        newBody,
        newBuild);
  }
}
