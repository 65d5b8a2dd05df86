package grainline.agent.context;

import grainline.core.Strength;
import grainline.graph.Node;
import grainline.sql.schema.Constraint;
import grainline.warehouse.profile.ColumnProfile;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.index.Outline;
import grainline.workspace.search.Standing;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What may be said of one table that a query can name.
 *
 * @param stems those of its name, without a layer's prefix
 * @param standing how likely such a table is to be the one meant: a mart more than a staging model
 */
record Sheet(
    Node node,
    Outline outline,
    String sqlName,
    String description,
    List<Sheet.Column> columns,
    @Nullable TableProfile profile,
    List<String> stems,
    Standing.Role role,
    double standing) {
  /** A column. {@code stems} are its name's, and {@code values} all that it is known to hold. */
  record Column(
      String name,
      String type,
      String description,
      List<String> stems,
      Set<String> descriptionStems,
      List<String> values,
      @Nullable ColumnProfile profile) {}

  String id() {
    return node.id();
  }

  <T extends Constraint> List<T> constraints(Class<T> type) {
    return outline.table().constraints().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** The key that says best what a row is: a declared one before one that a profile happened on. */
  Optional<List<String>> key() {
    return constraints(Constraint.Unique.class).stream()
        .filter(
            key ->
                key.strength() != Strength.ASSUMED
                    && Collections.disjoint(key.columns(), outline.missingColumns()))
        .min(
            Comparator.comparing((Constraint.Unique key) -> key.strength() == Strength.OBSERVED)
                .thenComparingInt(key -> key.columns().size()))
        .map(Constraint.Unique::columns);
  }
}
