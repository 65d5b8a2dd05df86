package grainline.diff.edit;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sql.diff.ColumnChange;
import grainline.sql.schema.Table;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a change does to one model that it edits.
 *
 * @param direction what it can do to the number of rows, or null if the rows are the same
 * @param retyped columns whose types are known to differ, as in {@code total: integer → text}
 * @param recomputed the columns that are computed differently
 */
public record ChangedModel(
    String id,
    String name,
    ChangedModel.Status status,
    @Nullable Direction direction,
    List<String> added,
    List<String> dropped,
    List<String> retyped,
    List<String> recomputed) {
  /** What became of it as a whole. */
  public enum Status {
    NEW,
    DELETED,
    CHANGED,
    /** Its existing rows and values are proved to be as they were. */
    SAME,
    BROKEN,
    /** The edit could not be judged. */
    UNKNOWN
  }

  /** Parents first. */
  public static List<ChangedModel> of(Comparison comparison) {
    Set<Node> rewritten = Set.copyOf(comparison.rewritten());
    Set<Location> seen = new HashSet<>();
    List<ChangedModel> models = new ArrayList<>();
    for (Change change : comparison.changes()) {
      Compiled old = comparison.base.relation(change.id());
      Compiled now = comparison.head.relation(change.id());
      Node node =
          now != null ? now.definition().node() : old != null ? old.definition().node() : null;
      if (node != null
          && node.type() != NodeType.SOURCE
          && !node.isUndefined()
          && !node.isInstalled()
          && (old == null || now == null || change.isEdit() || rewritten.contains(node))
          && seen.add(node.location())) {
        models.add(
            old == null || now == null
                ? new ChangedModel(
                    node.id(),
                    node.name(),
                    now == null ? Status.DELETED : change.broken() ? Status.BROKEN : Status.NEW,
                    null,
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of())
                : of(change, node, old.table(), now.table()));
      }
    }
    return models;
  }

  private static ChangedModel of(Change change, Node node, Table old, Table now) {
    Map<String, DataType> types = new HashMap<>();
    old.columns().forEach(column -> types.put(column.name(), column.type()));
    List<String> added = new ArrayList<>();
    List<String> retyped = new ArrayList<>();
    for (Table.Column column : now.columns()) {
      DataType was = types.get(column.name());
      if (was == null) {
        added.add(column.name());
      } else if (was.isKnown()
          && column.type().isKnown()
          && was.family() != column.type().family()) {
        retyped.add(column.name() + ": " + was.name() + " → " + column.type().name());
      }
    }
    boolean unknown =
        !change.doubt().isEmpty()
            || change.buildings().stream()
                .anyMatch(building -> building.code() == Code.CANNOT_TELL);
    Status status =
        change.broken()
            ? Status.BROKEN
            : unknown ? Status.UNKNOWN : change.isEdit() ? Status.CHANGED : Status.SAME;
    boolean rows =
        change.own().rows()
            || change.buildings().stream().anyMatch(building -> building.effect().rows());
    Collection<String> recomputed =
        !change.own().rows()
            ? change.own().changed()
            : change.diff(0).columns(ColumnChange.Recomputed.class).stream()
                .flatMap(value -> value.outputs().stream())
                .distinct()
                .toList();
    return new ChangedModel(
        node.id(),
        node.name(),
        status,
        !rows ? null : change.direction() == Direction.NONE ? Direction.EITHER : change.direction(),
        added,
        List.copyOf(change.own().removed()),
        retyped,
        List.copyOf(recomputed));
  }
}
