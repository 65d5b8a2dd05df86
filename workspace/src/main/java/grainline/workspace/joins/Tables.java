package grainline.workspace.joins;

import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.sql.Ephemerals;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What is known of the relations that a path may cross. */
final class Tables {
  private final Index index;
  private final Map<String, Outline> outlines = new LinkedHashMap<>();
  private final Map<String, List<List<String>>> keys = new HashMap<>();

  Tables(Index index) {
    this(index, index.outlines());
  }

  Tables(Index index, List<Outline> among) {
    this.index = index;
    for (Outline outline : among) {
      if (outline.relation().type() != NodeType.QUERY) {
        outlines.put(outline.relation().id(), outline);
      }
    }
  }

  Collection<Outline> all() {
    return outlines.values();
  }

  boolean has(String id) {
    return outlines.containsKey(id);
  }

  Outline outline(String id) {
    return index.outline(id).orElseThrow();
  }

  Node node(String id) {
    return index.names().node(id);
  }

  String name(String id) {
    return node(id).name();
  }

  /** What a table's name says that one of its rows is. */
  List<String> entity(String id) {
    return new Entities(List.of())
        .of(outline(id).relation().name().table().replaceFirst("__c$", ""));
  }

  String label(End end) {
    return name(end.table()) + "." + String.join("+", end.columns());
  }

  List<String> columns(String id) {
    return index.table(id).columns().stream().map(Table.Column::name).toList();
  }

  /** Whether no path may lead through it, since no query can name it. */
  boolean isEphemeral(String id) {
    return Ephemerals.isEphemeral(outline(id));
  }

  /** Its keys. One that exempts nulls will do, since a null matches nothing. */
  List<List<String>> keys(String id) {
    return keys.computeIfAbsent(
        id,
        table ->
            index.table(table).constraints().stream()
                .filter(Constraint.Unique.class::isInstance)
                .map(constraint -> ((Constraint.Unique) constraint).columns())
                .distinct()
                .toList());
  }

  boolean isUnique(End end) {
    return keys(end.table()).stream().anyMatch(end.columns()::containsAll);
  }

  /**
   * Whether it is unique by more than a test that only warns or skips rows, or a like assumption.
   */
  boolean isSurelyUnique(End end) {
    return keysWithin(end).anyMatch(key -> !key.mayFail());
  }

  Stream<Constraint.Unique> keysWithin(End end) {
    return index.table(end.table()).constraints().stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .filter(key -> end.columns().containsAll(key.columns()));
  }

  boolean isNeverNull(End end) {
    Set<String> filled = new HashSet<>();
    for (Constraint constraint : index.table(end.table()).constraints()) {
      if (constraint instanceof Constraint.NotNull notNull
          && notNull.strength().atLeast(Strength.DECLARED)) {
        filled.add(notNull.column());
      }
    }
    return filled.containsAll(end.columns());
  }

  /** Whether a step is expected to find several rows: by a key that it misses, or by its sense. */
  boolean isToMany(Link.Step step) {
    Link.Guess guess = step.link().guess;
    boolean fromParent =
        step.link().contained.contains(step.far())
            || (guess != null && guess.child().equals(step.far()));
    return !isUnique(step.far()) && (fromParent || !keys(step.far().table()).isEmpty());
  }
}
