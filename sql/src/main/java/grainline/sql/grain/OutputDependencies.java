package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the functional dependencies among a query's columns that are no keys, for the queries that
 * read it. It tries what determined something within the query: the key of a joined table or of a
 * grouping, the columns that a value is computed from, and nothing at all for constants.
 */
final class OutputDependencies {
  private static final int MAX_COLUMNS = 4;
  private static final int MAX_TRIED = 24;

  private final Facts facts;
  private final List<String> names;
  private final List<Variable> outputs;

  /** The outputs, and the variables that are equated with one, each with that output. */
  private final Map<Variable, Variable> visible = new HashMap<>();

  OutputDependencies(Facts facts, List<String> names, List<Variable> outputs) {
    this.facts = facts;
    this.names = names;
    this.outputs = outputs;
  }

  List<Constraint> find() {
    Map<Variable, List<List<Variable>>> told = new HashMap<>();
    List<Constraint> found = new ArrayList<>();
    for (List<Variable> from : candidates()) {
      Closure closure =
          new Closure(
              facts,
              from,
              facts.notNull,
              basis -> !basis.mayFail() && basis.strength().atLeast(Strength.DECLARED));
      if (closure.containsAll(facts.row)) {
        continue;
      }
      Map<Basis, List<String>> byBasis = new LinkedHashMap<>();
      for (int i = 0; i < outputs.size(); i++) {
        Variable output = outputs.get(i);
        // A second column of one variable is a copy of the first.
        boolean given = from.contains(output) && outputs.indexOf(output) == i;
        if (closure.contains(output)
            && !given
            && told.getOrDefault(output, List.of()).stream()
                .noneMatch(fewer -> fewer.size() < from.size() && from.containsAll(fewer))) {
          told.computeIfAbsent(output, key -> new ArrayList<>()).add(from);
          byBasis
              .computeIfAbsent(closure.basis(List.of(output)), key -> new ArrayList<>())
              .add(names.get(i));
        }
      }
      List<String> columns =
          from.stream().map(variable -> names.get(outputs.indexOf(variable))).toList();
      byBasis.forEach(
          (basis, dependents) ->
              found.add(
                  new Constraint.Determines(
                      columns, dependents, basis.strength(), basis.reason())));
    }
    return found;
  }

  /**
   * The sets of outputs to try, small ones first. Those of keys are kept before those of
   * expressions.
   */
  private List<List<Variable>> candidates() {
    outputs.forEach(output -> visible.put(output, output));
    Set<Variable> own = new HashSet<>(outputs);
    for (Dependency known : facts.dependencies) {
      List<Variable> from = withoutMarkers(known.from());
      if (from.size() == 1
          && known.to().size() == 1
          && own.contains(from.getFirst())
          && known.to().getFirst().operator.isEmpty()
          && !known.to().getFirst().hidden) {
        visible.putIfAbsent(known.to().getFirst(), from.getFirst());
      }
    }
    Set<List<Variable>> candidates = new LinkedHashSet<>(List.of(List.of()));
    for (Dependency known : facts.dependencies) {
      if (!known.to().isEmpty() && known.to().getFirst().operator.isEmpty()) {
        add(known.from(), candidates);
      }
    }
    for (Variable output : outputs) {
      add(output.arguments, candidates);
    }
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.indexOf(outputs.get(i)) < i) {
        candidates.add(List.of(outputs.get(i)));
      }
    }
    return candidates.stream()
        .limit(MAX_TRIED)
        .sorted(Comparator.comparingInt(List::size))
        .toList();
  }

  private static List<Variable> withoutMarkers(List<Variable> variables) {
    return variables.size() < 2
        ? variables
        : variables.stream().filter(variable -> variable.match == null).toList();
  }

  private void add(List<Variable> variables, Set<List<Variable>> candidates) {
    Set<Variable> from = new HashSet<>();
    if (candidates.size() < MAX_TRIED
        && variables.size() <= 2 * MAX_COLUMNS
        && collect(variables, from, 0)
        && from.size() <= MAX_COLUMNS) {
      candidates.add(from.stream().sorted(Comparator.comparingInt(outputs::indexOf)).toList());
    }
  }

  /** Adds the outputs that give these variables, and says whether there are such for all. */
  private boolean collect(List<Variable> variables, Set<Variable> from, int depth) {
    for (Variable variable : variables) {
      Variable output = visible.get(variable);
      if (variable.constant != null || variable.match != null) {
        continue;
      }
      if (output != null) {
        from.add(output);
      } else if (variable.arguments.isEmpty()
          || depth == MAX_COLUMNS
          || !collect(variable.arguments, from, depth + 1)) {
        return false;
      }
    }
    return true;
  }
}
