package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Restates facts as constraints on named columns, for the queries that read them.
 *
 * @param floor a further premise of every key
 */
record Summary(
    Deriver deriver, Facts facts, List<String> names, List<Variable> outputs, Basis floor) {
  private static final int MAX_VALUES = 100;
  private static final int MAX_ACROSS = 12;
  private static final int MAX_PROBABLE = 4;

  /** {@code least} is the least risk of repetition that is worth passing on. */
  List<Constraint> constraints(Risk least) {
    List<Constraint> constraints = new ArrayList<>(keys());
    for (int i = 0; i < outputs.size(); i++) {
      describe(names.get(i), outputs.get(i), constraints);
    }
    for (Facts.Validity validity : facts.validities) {
      List<Variable> all =
          Facts.concat(validity.partition(), List.of(validity.from(), validity.to()));
      Basis once =
          outputs.containsAll(all) && facts.notNull.containsKey(validity.row())
              ? facts.proof(List.of(validity.row()), facts.row, facts.notNull)
              : null;
      if (once != null) {
        Basis basis = once.and(validity.basis());
        constraints.add(
            new Constraint.DisjointWindows(
                names(validity.partition()),
                name(validity.from()),
                name(validity.to()),
                validity.openEnd(),
                basis.strength(),
                basis.reason()));
      }
    }
    constraints.addAll(repeats(least));
    constraints.addAll(Additivity.constraints(facts, names, outputs));
    if (!floor.mayFail()) {
      constraints.addAll(new OutputDependencies(facts, names, outputs).find());
    }
    return constraints;
  }

  private String name(Variable variable) {
    return names.get(outputs.indexOf(variable));
  }

  private List<String> names(List<Variable> variables) {
    return variables.stream().map(this::name).toList();
  }

  private void describe(String name, Variable variable, List<Constraint> constraints) {
    Basis notNull = facts.notNull.get(variable);
    if (notNull != null) {
      constraints.add(new Constraint.NotNull(name, notNull.strength(), notNull.reason()));
    }
    Variable.Values values = variable.values;
    if (values != null && !values.values().isEmpty() && values.values().size() <= MAX_VALUES) {
      constraints.add(
          new Constraint.Values(
              name, values.values(), values.basis().strength(), values.basis().reason()));
    }
    Constraint.Period period = variable.period;
    if (period != null) {
      constraints.add(
          new Constraint.Period(
              name, period.unit(), period.aligned(), period.strength(), period.reason()));
    }
    Constraint.Covers covers = variable.covers;
    if (covers != null && variable.scan != null && !facts.filtered.contains(variable)) {
      constraints.add(
          new Constraint.Covers(
              name, covers.first(), covers.last(), covers.strength(), covers.reason()));
    }
    Constraint.References references = variable.references;
    if (references != null && references.columns().size() == 1) {
      constraints.add(
          new Constraint.References(
              List.of(name),
              references.table(),
              references.tableColumns(),
              references.strength(),
              references.reason()));
    }
  }

  private List<Constraint> keys() {
    List<Constraint> keys = new ArrayList<>();
    KeyFinder finder = new KeyFinder(facts);
    List<List<Variable>> strict = finder.all(outputs);
    List<List<Variable>> all = new ArrayList<>(strict);
    for (List<Variable> key : strict) {
      add(key, true, facts.notNull, keys);
    }
    KeyFinder lax = new KeyFinder(facts, facts.assumingNotNull(outputs), facts.row);
    if (lax.knowsMoreThan(finder)) {
      for (List<Variable> key : lax.all(outputs)) {
        if (strict.stream().noneMatch(key::containsAll)) {
          add(key, false, facts.assumingNotNull(key), keys);
          all.add(key);
        }
      }
    }
    if (!facts.heuristics.isEmpty()) {
      addProbable(all, keys);
    }
    return keys;
  }

  private void add(
      List<Variable> key, boolean strict, Map<Variable, Basis> notNull, List<Constraint> keys) {
    Basis proof = facts.proof(key, facts.row, notNull);
    if (proof == null) {
      return;
    }
    Basis basis = proof.and(floor);
    Formulas formulas = new Formulas(key);
    List<String> implied =
        IntStream.range(0, outputs.size())
            .filter(i -> !key.contains(outputs.get(i)) && formulas.follows(outputs.get(i)))
            .mapToObj(names::get)
            .toList();
    Constraint.Derivation derivation = new Constraint.Derivation(basis.made(), implied);
    for (List<String> columns : spellings(key)) {
      keys.add(
          new Constraint.Unique(
              columns, strict, basis.strength(), basis.reason(), basis.mayFail(), derivation));
    }
  }

  private void addProbable(List<List<Variable>> proved, List<Constraint> keys) {
    // A row's number makes a key of anything, and so says nothing about what a row stands for.
    List<Variable> candidates = outputs.stream().filter(output -> !output.ranks).toList();
    List<Variable> key = new KeyFinder(facts.withHeuristics()).one(List.of(), candidates);
    if (key != null
        && !key.isEmpty()
        && key.size() <= MAX_PROBABLE
        && proved.stream().noneMatch(key::containsAll)) {
      spellings(key).forEach(columns -> keys.add(new Constraint.Probable(columns)));
    }
  }

  /** Copies of a column are one variable, and each of them makes a key. */
  private List<List<String>> spellings(List<Variable> key) {
    List<List<String>> spellings = List.of(List.of());
    for (Variable variable : key) {
      List<List<String>> longer = new ArrayList<>();
      for (int i = 0; i < outputs.size(); i++) {
        for (List<String> start :
            outputs.get(i).equals(variable) ? spellings : List.<List<String>>of()) {
          if (longer.size() < KeyFinder.MAX_KEYS / 2) {
            longer.add(Stream.concat(start.stream(), Stream.of(names.get(i))).toList());
          }
        }
      }
      spellings = longer;
    }
    return spellings;
  }

  /** The columns whose values are defined at a coarser grain than the rows. */
  List<Constraint.Repeats> repeats(Risk least) {
    if (facts.repetitions.stream()
        .allMatch(repetition -> least.worseThan(repetition.cause().risk()))) {
      return List.of();
    }
    Map<BitSet, Set<String>> byOrigin = new LinkedHashMap<>();
    Map<Variable, List<Measures.Term>> known = new HashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      if (mayBeMeasure(outputs.get(i))) {
        for (Measures.Term term : Measures.terms(outputs.get(i), known)) {
          // A value that its conditions put on one row only is not known to repeat.
          if (term.isPlain() || !Measures.causes(deriver, term, List.of(), facts).isEmpty()) {
            byOrigin
                .computeIfAbsent(term.origins(), key -> new LinkedHashSet<>())
                .add(names.get(i));
          }
        }
      }
    }
    // Origins that look alike from outside become one, or they would multiply from model to model.
    Map<List<List<String>>, Constraint.Repeats> all = new LinkedHashMap<>();
    byOrigin.forEach(
        (origins, columns) -> {
          List<Observation.Cause> causes = Measures.causes(deriver, origins, List.of(), facts);
          if (!causes.isEmpty() && !least.worseThan(causes.getFirst().lastingRisk())) {
            Constraint.Repeats found =
                repeats(
                    deriver.members(origins),
                    List.copyOf(columns),
                    companions(origins, known),
                    causes.getFirst());
            all.merge(
                List.of(found.grain(), found.across(), List.of(found.risk().name())),
                found,
                Summary::both);
          }
        });
    return List.copyOf(all.values());
  }

  private List<String> companions(BitSet origins, Map<Variable, List<Measures.Term>> known) {
    return IntStream.range(0, outputs.size())
        .filter(i -> comesOnlyFrom(outputs.get(i), origins, known))
        .mapToObj(names::get)
        .toList();
  }

  private static boolean comesOnlyFrom(
      Variable output, BitSet origins, Map<Variable, List<Measures.Term>> known) {
    if (!mayBeMeasure(output)) {
      return List.of(origins).equals(uncast(output).origins);
    }
    List<Measures.Term> terms = Measures.terms(output, known);
    return !terms.isEmpty()
        && terms.stream().allMatch(term -> term.isPlain() && term.origins().equals(origins));
  }

  private static Variable uncast(Variable value) {
    return value.is("cast") ? uncast(value.argument(0)) : value;
  }

  private static boolean mayBeMeasure(Variable variable) {
    return switch (variable.type.family()) {
      case TEXT, DATE, TIMESTAMP, OTHER -> false;
      case INTEGER, DECIMAL, FLOAT, BOOLEAN, UNKNOWN -> true;
    };
  }

  static Constraint.Repeats both(Constraint.Repeats first, Constraint.Repeats second) {
    List<String> columns =
        Stream.concat(first.columns().stream(), second.columns().stream()).distinct().toList();
    return new Constraint.Repeats(
        columns,
        first.grain(),
        first.across(),
        first.risk(),
        first.strength(),
        first.reason(),
        first.companions().stream().filter(second.companions()::contains).toList());
  }

  private Constraint.Repeats repeats(
      List<Variable> ids, List<String> columns, List<String> companions, Observation.Cause cause) {
    Map<Variable, Basis> notNull = facts.assumingNotNull(ids);
    Closure own = new Closure(facts, ids, notNull, Strength.ASSUMED);
    List<Variable> fixed = outputs.stream().filter(own::contains).toList();
    List<Variable> grain = new KeyFinder(facts, notNull, ids).one(List.of(), fixed);
    if (grain == null && ids.size() == 1) {
      // A grain that was itself inherited is given by what its row id determines.
      grain =
          facts.dependencies.stream()
              .filter(
                  known ->
                      known.from().equals(ids)
                          && !known.to().isEmpty()
                          && known.to().size() < 5
                          && known.to().stream().noneMatch(variable -> variable.hidden)
                          && outputs.containsAll(known.to())
                          && cause.inherited())
              .map(Dependency::to)
              .findFirst()
              .orElse(null);
    }
    List<Variable> across = new KeyFinder(facts, notNull, facts.row).one(ids, outputs);
    return new Constraint.Repeats(
        columns,
        grain == null ? List.of() : names(grain),
        across == null || across.size() > MAX_ACROSS ? List.of() : names(across),
        // A product of several tables' values is a new value, which the join may be there to make.
        ids.size() > 1 && cause.lastingRisk() == Risk.BY_DESIGN ? Risk.LIKELY : cause.lastingRisk(),
        cause.lastingStrength(),
        cause.each(),
        companions);
  }
}
