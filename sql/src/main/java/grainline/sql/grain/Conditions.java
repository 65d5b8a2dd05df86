package grainline.sql.grain;

import grainline.sql.text.Dialect;
import grainline.sql.type.DataType.Family;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What follows from a condition being true. */
final class Conditions {
  private record Pair(Variable first, Variable second) {
    static Pair unordered(Variable a, Variable b) {
      return a.id <= b.id ? new Pair(a, b) : new Pair(b, a);
    }

    Pair reversed() {
      return new Pair(/* first= */ second, /* second= */ first);
    }
  }

  private final Map<Variable, Basis> notNull = new LinkedHashMap<>();
  private final Set<Pair> equal = new LinkedHashSet<>();
  private final Set<Variable> constant = new LinkedHashSet<>();
  private final Set<Variable> nulls = new LinkedHashSet<>();

  /** They are equal, or one of them is NULL. */
  private final Set<Pair> equalOrNull = new HashSet<>();

  /** The first is at most the second. */
  private final Set<Pair> atMost = new HashSet<>();

  /** The first is less than the second, or the second is NULL. */
  private final Set<Pair> before = new HashSet<>();

  Conditions(Variable condition) {
    assume(condition, true);
  }

  private Conditions() {}

  boolean rejectsNull(Variable variable) {
    return notNull.containsKey(variable);
  }

  /** The equated pairs with one variable in the set and the other outside, the former first. */
  List<List<Variable>> equalities(BitSet side) {
    List<List<Variable>> pairs = new ArrayList<>();
    for (Pair pair : equal) {
      if (side.get(pair.first.id) != side.get(pair.second.id)
          && pair.first.constant == null
          && pair.second.constant == null) {
        pairs.add(
            side.get(pair.first.id)
                ? List.of(pair.first, pair.second)
                : List.of(pair.second, pair.first));
      }
    }
    return pairs;
  }

  private void assume(Variable condition, boolean truth) {
    Facts.spreadNotNull(condition, Basis.PROVED, notNull);
    if (condition.type.family() == Family.BOOLEAN) {
      constant.add(condition);
    }
    List<Variable> arguments = condition.arguments;
    switch (condition.operator) {
      case "and", "or" -> {
        if (condition.is("and") == truth) {
          arguments.forEach(argument -> assume(argument, truth));
        } else {
          either(arguments, truth);
        }
      }
      case "not" -> assume(arguments.getFirst(), !truth);
      case "is null" -> {
        if (truth) {
          nulls.add(arguments.getFirst());
        } else {
          Facts.spreadNotNull(arguments.getFirst(), Basis.PROVED, notNull);
        }
      }
      case "=", "<>", "<=>", "in" -> {
        if (truth != condition.is("<>") && arguments.size() == 2) {
          equate(arguments.get(0), arguments.get(1), !condition.is("<=>"));
        }
      }
      default -> {
        if (truth) {
          assumeTrue(condition);
        }
      }
    }
  }

  private void assumeTrue(Variable condition) {
    List<Variable> arguments = condition.arguments;
    switch (condition.operator) {
      case "is true", "is false" -> assume(arguments.getFirst(), condition.is("is true"));
      case "<", "<=" -> order(arguments.get(0), arguments.get(1), condition.is("<"));
      case ">", ">=" -> order(arguments.get(1), arguments.get(0), condition.is(">"));
      case "between" -> {
        arguments.forEach(argument -> Facts.spreadNotNull(argument, Basis.PROVED, notNull));
        order(arguments.get(1), arguments.get(0), false);
        order(arguments.get(0), arguments.get(2), false);
      }
      case "case" -> chosen(condition, "true");
      case "coalesce" -> {
        if (arguments.size() == 2 && isLiteral(arguments.get(1), "false")) {
          assume(arguments.getFirst(), true);
        }
      }
      case "<subquery>" -> {
        if (condition.detail.equals("in")) {
          Facts.spreadNotNull(arguments.getFirst(), Basis.PROVED, notNull);
        }
      }
      default -> {}
    }
  }

  private static boolean isLiteral(Variable variable, String value) {
    return variable.constant != null && value.equals(Expressions.comparable(variable.constant));
  }

  /** Only what every branch says holds: {@code n = 1 or n = 2} makes nothing constant. */
  private void either(List<Variable> branches, boolean truth) {
    List<Conditions> all = new ArrayList<>();
    Set<Variable> endless = new HashSet<>();
    for (Variable branch : branches) {
      all.add(new Conditions());
      all.getLast().assume(branch, truth);
      endless.addAll(all.getLast().nulls);
    }
    Conditions shared = all.getFirst();
    for (Conditions branch : all) {
      for (Pair pair : branch.before) {
        if (all.stream()
            .allMatch(other -> other.before.contains(pair) || other.nulls.contains(pair.second))) {
          before.add(pair);
        }
      }
      for (Pair pair : branch.equal) {
        if (all.stream()
            .allMatch(
                other ->
                    other.equal.contains(pair)
                        || other.nulls.contains(pair.first)
                        || other.nulls.contains(pair.second))) {
          equalOrNull.add(pair);
        }
      }
    }
    for (Conditions branch : all.subList(1, all.size())) {
      shared.notNull.keySet().retainAll(branch.notNull.keySet());
      shared.equal.retainAll(branch.equal);
    }
    notNull.putAll(shared.notNull);
    equal.addAll(shared.equal);
    // a = b or (a is null and b is null)
    if (truth && branches.size() == 2 && endless.size() == 2) {
      for (int i = 0; i < 2; i++) {
        Variable test = branches.get(i);
        if (test.is("=") && all.get(1 - i).nulls.containsAll(test.arguments)) {
          equal.add(Pair.unordered(test.argument(0), test.argument(1)));
        }
      }
    }
  }

  private void equate(Variable a, Variable b, boolean strict) {
    if (a.is("row") && b.is("row") && a.arguments.size() == b.arguments.size()) {
      for (int i = 0; i < a.arguments.size(); i++) {
        equate(a.argument(i), b.argument(i), false);
      }
      return;
    }
    equal.add(Pair.unordered(a, b));
    for (Pair pair : List.of(new Pair(a, b), new Pair(b, a))) {
      String value =
          pair.second.constant == null ? null : Expressions.comparable(pair.second.constant);
      if (strict) {
        Facts.spreadNotNull(pair.first, Basis.PROVED, notNull);
      }
      if (value != null && strict && pair.first.is("case")) {
        chosen(pair.first, value);
      } else if (strict && "true".equals(value) && pair.first.constant == null) {
        assume(pair.first, true);
      }
    }
  }

  /** A CASE of literals has this value, so the one branch that gives it was taken. */
  private void chosen(Variable choice, String value) {
    List<Variable> results = Nulls.results(choice);
    if (choice.values != null
        && results.stream().allMatch(result -> result.constant != null)
        && results.stream().filter(result -> isLiteral(result, value)).count() == 1) {
      for (int i = 0; i < results.size() - 1; i++) {
        if (isLiteral(results.get(i), value)) {
          assume(choice.argument(2 * i), true);
        }
      }
    }
  }

  private void order(Variable low, Variable high, boolean strict) {
    atMost.add(new Pair(low, high));
    if (strict) {
      before.add(
          new Pair(
              low, high.is("coalesce") && !high.arguments.isEmpty() ? high.argument(0) : high));
    }
    if (low.ranks && isLiteral(high, strict ? "2" : "1")) {
      constant.add(low);
    }
  }

  /** Adds all of it to the facts of the rows that pass. */
  void applyTo(Facts facts, Deriver deriver) {
    notNull.forEach(facts::markNotNull);
    for (Pair pair : equal) {
      determine(pair.first, pair.second, facts);
      determine(pair.second, pair.first, facts);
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
      lookUp(validity, facts, deriver.dialect);
    }
  }

  /**
   * A point in time lies in one window at most. BETWEEN would also match the window that it ends.
   */
  private void lookUp(Facts.Validity validity, Facts facts, Dialect dialect) {
    List<Variable> row = List.of(validity.row());
    if (isOpen(validity, dialect)) {
      facts.determine(
          validity.partition(), row, Facts.concat(validity.partition(), row), validity.basis());
    }
    for (Pair pair : before) {
      if (pair.second.equals(validity.to())
          && atMost.contains(new Pair(validity.from(), pair.first))) {
        facts.determine(
            Facts.concat(validity.partition(), List.of(pair.first)),
            row,
            validity.partition(),
            validity.basis());
      }
    }
  }

  /** Whether only windows that have not ended pass. */
  private boolean isOpen(Facts.Validity validity, Dialect dialect) {
    if (validity.openEnd().isEmpty()) {
      return nulls.contains(validity.to());
    }
    return Stream.concat(equal.stream(), equalOrNull.stream())
        .flatMap(pair -> Stream.of(pair, pair.reversed()))
        .anyMatch(
            pair ->
                pair.first.equals(validity.to())
                    && OpenEnds.isOpenEnd(pair.second, validity, dialect));
  }

  /**
   * The integer 1 equals both '1' and '01', so a number does not determine the text that it equals.
   */
  private static void determine(Variable from, Variable to, Facts facts) {
    Family source = from.type.family();
    Family target = to.type.family();
    boolean coerced =
        (target == Family.TEXT && source != Family.TEXT && source != Family.UNKNOWN)
            || (source == Family.FLOAT && (target == Family.INTEGER || target == Family.DECIMAL));
    if (!coerced && !from.is("collate") && !to.is("collate")) {
      facts.determine(List.of(from), to);
    }
  }
}
