package grainline.compiler;

import grainline.core.Location;
import grainline.core.Strength;
import grainline.graph.NodeType;
import grainline.sources.Definition;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A difference between the keys that a model declares and those that its SQL gives.
 *
 * @param model the model's name
 */
public record KeyNote(
    String model, KeyNote.Kind kind, List<String> columns, String message, Location location) {

  /** A key that is wider by more columns is a DISTINCT, which says nothing against a narrow one. */
  private static final int MAX_WIDER = 4;

  /** How the two differ, worst first. */
  public enum Kind {
    /** The SQL is written so that it can give several rows for the declared key. */
    UNSUPPORTED,

    /** The SQL proves a key, and no test would notice if an edit broke it. */
    UNTESTED
  }

  /** The notes on a model whose SQL is all understood. */
  static List<KeyNote> of(Definition definition, Compiled.Detail model) {
    if (definition.node().type() != NodeType.MODEL) {
      return List.of();
    }
    // What a hook adds or alters does not follow from the query.
    Table result =
        definition.build().rewrites().isEmpty()
            ? Objects.requireNonNull(model.queries().getFirst().summary().result())
            : Table.unknown(definition.id());
    List<KeyNote> notes = new ArrayList<>();
    Set<Set<String>> declared = new HashSet<>();
    boolean tested = false;
    for (Definition.Stated stated : definition.constraints()) {
      if (stated.constraint() instanceof Constraint.Unique key
          && key.strength() != Strength.OBSERVED) {
        tested |= key.strength().atLeast(Strength.TESTED) || key.reason().contains("test");
        if (declared.add(Set.copyOf(key.columns()))) {
          doubt(definition.node().name(), key.columns(), result, stated.location())
              .ifPresent(notes::add);
        }
      }
    }
    if (!tested) {
      keys(model.table()).stream()
          .filter(key -> key.strength() == Strength.PROVED && !key.columns().isEmpty())
          .findFirst()
          .map(key -> untested(definition, key.columns()))
          .ifPresent(notes::add);
    }
    return notes;
  }

  private static Optional<KeyNote> doubt(
      String name, List<String> declared, Table result, Location at) {
    List<Constraint.Unique> derived = keys(result);
    if (derived.stream().anyMatch(key -> declared.containsAll(key.columns()))) {
      return Optional.empty();
    }
    String claim = String.join(", ", declared) + " is declared unique, but ";
    for (Constraint.Unique key : derived) {
      if (key.strength() == Strength.PROVED
          && key.columns().containsAll(declared)
          && key.columns().size() <= declared.size() + MAX_WIDER) {
        String message =
            claim + "the SQL guarantees only the wider key " + String.join(", ", key.columns());
        return Optional.of(new KeyNote(name, Kind.UNSUPPORTED, declared, message, at));
      }
    }
    for (Constraint constraint : result.constraints()) {
      if (constraint instanceof Constraint.Repeats repeats
          && repeats.risk() == Risk.BY_DESIGN
          && declared.stream()
              .allMatch(c -> repeats.columns().contains(c) || repeats.grain().contains(c))) {
        String message = claim + "the SQL can repeat it for each " + repeats.reason();
        return Optional.of(new KeyNote(name, Kind.UNSUPPORTED, declared, message, at));
      }
    }
    return Optional.empty();
  }

  private static KeyNote untested(Definition definition, List<String> key) {
    String test = key.size() == 1 ? "unique" : "dbt_utils.unique_combination_of_columns";
    String message =
        "the key " + String.join(", ", key) + " is proved but has no test; add " + test;
    return new KeyNote(
        definition.node().name(), Kind.UNTESTED, key, message, definition.node().location());
  }

  private static List<Constraint.Unique> keys(Table table) {
    return table.constraints().stream()
        .filter(Constraint.Unique.class::isInstance)
        .map(Constraint.Unique.class::cast)
        .toList();
  }
}
