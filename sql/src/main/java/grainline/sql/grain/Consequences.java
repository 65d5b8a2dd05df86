package grainline.sql.grain;

import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Assumptions;
import grainline.sql.simplify.Simplifier;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The facts about variables that follow from a condition being true. The simplifier does the logic.
 */
final class Consequences {
  private static final Set<String> LOGIC = Set.of("and", "or", "not", "is true", "is false");
  private static final Set<String> TESTS =
      Set.of("is null", "=", "<>", "<", "<=", ">", ">=", "<=>", "in", "between");

  private final Deriver deriver;
  private final Simplifier simplifier;
  private final Map<Variable, Basis> notNull = new LinkedHashMap<>();
  private final Set<List<Variable>> equal = new LinkedHashSet<>();
  private final Set<Variable> constant = new LinkedHashSet<>();
  private final Set<Variable> nulls = new LinkedHashSet<>();

  /** All that is taken to be true, and the variables in it. */
  private final List<Scalar> premises = new ArrayList<>();

  private final Set<Variable> operands = new LinkedHashSet<>();
  private final Map<Scalar.Constant, Variable> literals = new HashMap<>();

  Consequences(Deriver deriver, Variable condition) {
    this.deriver = deriver;
    simplifier = deriver.simplifier;
    assume(condition, true);
  }

  boolean rejectsNull(Variable variable) {
    return notNull.containsKey(variable);
  }

  /** The equated pairs with one variable in the set and the other outside, the former first. */
  List<List<Variable>> equalities(BitSet side) {
    return equal.stream()
        .filter(
            pair ->
                side.get(pair.getFirst().id) != side.get(pair.getLast().id)
                    && pair.getFirst().constant == null
                    && pair.getLast().constant == null)
        .map(pair -> side.get(pair.getFirst().id) ? pair : pair.reversed())
        .toList();
  }

  private void assume(Variable condition, boolean truth) {
    Facts.spreadNotNull(condition, Basis.PROVED, notNull);
    if (condition.type.family() == Family.BOOLEAN) {
      constant.add(condition);
    }
    if (isComposite(condition)) {
      assume(truth ? unfold(condition) : Apply.of("not", unfold(condition)));
    } else if (truth && condition.is("<subquery>") && condition.detail.equals("in")) {
      Facts.spreadNotNull(condition.argument(0), Basis.PROVED, notNull);
    }
  }

  private void assume(Scalar condition) {
    // The terms are taken one by one, so that their order stays and a contradiction hides no key.
    for (Scalar written : Scalars.terms("and", condition)) {
      Scalar canonical = simplifier.simplifyCondition(written);
      premises.add(canonical);
      simplifier
          .notNullWhere(
              canonical,
              value -> {
                Map<Variable, Basis> known = new LinkedHashMap<>();
                if (value instanceof Scalar.Ref ref) {
                  Facts.spreadNotNull(variable(ref), Basis.PROVED, known);
                }
                return known.entrySet();
              })
          .forEach(
              entry ->
                  notNull.merge(
                      entry.getKey(),
                      entry.getValue(),
                      (first, second) -> second.strongerThan(first) ? second : first));
      simplifier.conjuncts(canonical).forEach(this::read);
    }
  }

  /** Takes in one term of a canonical condition. */
  private void read(Scalar term) {
    if (term instanceof Scalar.Ref flag) {
      assume(variable(flag), true);
    } else if (term instanceof Apply test && test.argument(0) instanceof Scalar.Ref subject) {
      Variable variable = variable(subject);
      switch (test.name()) {
        case "not" -> assume(variable, false);
        case "is null" -> nulls.add(variable);
        case "=", "<=>" -> {
          if (test.argument(1) instanceof Scalar.Ref other) {
            equate(variable, variable(other));
          } else if (test.argument(1) instanceof Scalar.Constant literal) {
            pin(variable, literal);
          }
        }
        default -> {}
      }
    }
  }

  private void equate(Variable first, Variable second) {
    if (first.is("row") && second.is("row") && first.arguments.size() == second.arguments.size()) {
      for (int i = 0; i < first.arguments.size(); i++) {
        equate(first.argument(i), second.argument(i));
      }
    } else {
      equal.add(first.id <= second.id ? List.of(first, second) : List.of(second, first));
    }
  }

  private void pin(Variable variable, Scalar.Constant literal) {
    if (Assumptions.determines(literal.type(), variable.type) && !variable.is("collate")) {
      constant.add(variable);
    }
    Variable written = literals.get(literal);
    if (written != null) {
      equate(variable, written);
    }
    if (literal.equals(Scalar.TRUE)) {
      assume(variable, true);
    } else if (variable.is("case")
        && Nulls.results(variable).stream().allMatch(result -> result.constant != null)) {
      assume(Apply.of("=", unfold(variable), literal));
    }
  }

  /** Whether it is a condition that is made of others, or compares values. */
  private static boolean isComposite(Variable variable) {
    return LOGIC.contains(variable.operator)
        || TESTS.contains(variable.operator)
        || (variable.is("case")
            && Nulls.results(variable).stream().allMatch(Consequences::isTruthValue))
        || (variable.is("coalesce")
            && variable.arguments.size() == 2
            && isTruthValue(variable.argument(1)));
  }

  private static boolean isTruthValue(Variable variable) {
    return variable.constant != null
        && (variable.constant.isNull() || variable.type.family() == Family.BOOLEAN);
  }

  /**
   * The expression that defines a variable. A part that is a column too stays a column, and is
   * unfolded once it is known to be true or false: after an outer join, it may be NULL where its
   * expression would not be.
   */
  private Scalar unfold(Variable variable) {
    List<Scalar> parts = new ArrayList<>();
    for (Variable part : variable.arguments) {
      boolean own = part.marker == null || part.marker.equals(variable.marker);
      if (own && part.constant != null) {
        literals.put(part.constant, part);
        parts.add(part.constant);
      } else {
        parts.add(
            own && !part.named && !TESTS.contains(variable.operator) && isComposite(part)
                ? unfold(part)
                : reference(part));
      }
    }
    return new Apply(variable.operator, "", parts, "", variable.type);
  }

  private Scalar reference(Variable variable) {
    operands.add(variable);
    Scalar reference =
        new Scalar.Ref(
            new Column(variable.id, "", variable.ranks ? DataTypes.BIGINT : variable.type));
    if (variable.ranks) {
      simplifier.declareRank(reference);
    }
    return reference;
  }

  private Variable variable(Scalar.Ref reference) {
    return deriver.variable(reference.column().id());
  }

  private boolean implies(Scalar conclusion) {
    return simplifier.implies(Scalars.and(List.copyOf(premises)), conclusion);
  }

  /** Adds all of it to the facts of the rows that pass. */
  void applyTo(Facts facts) {
    notNull.forEach(facts::markNotNull);
    for (List<Variable> pair : equal) {
      determine(pair.getFirst(), pair.getLast(), facts);
      determine(pair.getLast(), pair.getFirst(), facts);
    }
    facts.determine(List.of(), List.copyOf(constant), Basis.PROVED);
    for (Variable variable : nulls) {
      facts.determine(List.of(), variable);
      Variable.Match match = variable.marker == null ? null : variable.marker.match;
      Basis unmatched = match == null ? null : match.notNull().get(variable);
      if (match != null && unmatched != null) {
        facts.determine(
            List.of(),
            deriver.members(match.extended()),
            unmatched.and(Basis.proved("only rows without a match are kept")));
      }
    }
    for (Facts.Validity validity : facts.validities) {
      lookUp(validity, facts);
    }
  }

  /**
   * A point in time lies in one window at most. BETWEEN would also match the window that it ends.
   */
  private void lookUp(Facts.Validity validity, Facts facts) {
    List<Variable> row = List.of(validity.row());
    List<Variable> mentioned = Facts.concat(List.copyOf(operands), List.copyOf(literals.values()));
    List<Variable> ends =
        mentioned.stream()
            .filter(
                end ->
                    end.equals(validity.to())
                        || (end.is("coalesce") && end.arguments.indexOf(validity.to()) == 0))
            .toList();
    if (ends.isEmpty()) {
      return;
    }
    Scalar to = reference(validity.to());
    Scalar endless = Apply.of("is null", to);
    boolean open =
        validity.openEnd().isEmpty()
            ? nulls.contains(validity.to())
            : mentioned.stream()
                .anyMatch(
                    end ->
                        OpenEnds.isOpenEnd(end, validity, deriver.dialect)
                            && implies(Apply.of("or", Apply.of("=", to, operand(end)), endless)));
    if (open) {
      facts.determine(
          validity.partition(), row, Facts.concat(validity.partition(), row), validity.basis());
    }
    for (Variable time : mentioned) {
      if (implies(Apply.of("<=", reference(validity.from()), operand(time)))
          && ends.stream()
              .anyMatch(
                  end ->
                      implies(
                          Apply.of("or", Apply.of("<", operand(time), reference(end)), endless)))) {
        facts.determine(
            Facts.concat(validity.partition(), List.of(time)),
            row,
            validity.partition(),
            validity.basis());
      }
    }
  }

  private Scalar operand(Variable variable) {
    return variable.constant != null && !operands.contains(variable)
        ? variable.constant
        : reference(variable);
  }

  private static void determine(Variable from, Variable to, Facts facts) {
    if (Assumptions.determines(from.type, to.type) && !from.is("collate") && !to.is("collate")) {
      facts.determine(List.of(from), to);
    }
  }
}
