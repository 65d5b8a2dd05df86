package grainline.sql.grain;

import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import grainline.sql.syntax.From.Join.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Joins. The facts of the matched rows come first, and an outer join then weakens them. */
final class Joins {
  private final Deriver deriver;
  private final Plan.Join join;
  private boolean idle;
  private final JoinSide left;
  private final JoinSide right;
  private final Map<Scalar, Variable> oneSided = new HashMap<>();

  Joins(Deriver deriver, Plan.Join join) {
    this.deriver = deriver;
    this.join = join;
    int first = deriver.nextId();
    Facts leftFacts = deriver.derive(join.left());
    int middle = deriver.nextId();
    Facts rightFacts = deriver.correlated(join.right(), join.lateral());
    left = new JoinSide(leftFacts, first, middle, "");
    right = new JoinSide(rightFacts, middle, deriver.nextId(), join.label());
    if (!join.lateral().isEmpty()) {
      // What holds inside a lateral query holds for one outer row.
      rightFacts.dependencies.replaceAll(
          known ->
              new Dependency(
                  Facts.concat(known.from(), leftFacts.row),
                  known.to(),
                  known.guard(),
                  known.basis()));
      rightFacts.determine(rightFacts.row, leftFacts.row, Basis.PROVED);
      rightFacts.expressions.clear();
      rightFacts.validities.clear();
      rightFacts.whole.clear();
    }
  }

  Facts derive() {
    Kind kind = join.kind();
    boolean asOf = kind == Kind.ASOF_INNER || kind == Kind.ASOF_LEFT;
    Scalar on = Scalars.and(List.of(join.condition(), join.match()));
    int clock = deriver.clock();
    List<Variable> leftInputs = new ArrayList<>();
    List<Variable> rightInputs = new ArrayList<>();
    split(
        on,
        Variable.set(left.facts().variables),
        Variable.set(right.facts().variables),
        leftInputs,
        rightInputs);
    Facts matched = left.facts().copy();
    matched.absorb(right.facts());
    matched.row = Facts.concat(left.facts().row, right.facts().row);
    OpenEnds.reportNullTests(deriver, on, matched);
    Consequences conditions = new Consequences(deriver, evaluate(on, matched));
    conditions.applyTo(matched);
    if (asOf || kind == Kind.POSITIONAL) {
      matched.determine(
          left.facts().row, right.facts().row, Basis.proved("the join takes one row at most"));
    }
    List<List<Variable>> pairs = conditions.equalities(Variable.set(left.facts().variables));
    JoinClassifier classifier =
        new JoinClassifier(join, left, right, matched, pairs, deriver::idOf, deriver.dialect);
    JoinFact fact = classifier.classify();
    idle = classifier.everyLeftRowSeemsToMatch();
    deriver.record(join, fact);
    Multipliers.Open copies =
        deriver.multipliers.see(
            join, left.facts(), right.facts(), pairs, classifier.mismatch(), clock);
    Scalars.columns(on).stream()
        .mapToInt(deriver::idOf)
        .filter(id -> id >= 0)
        .forEach(id -> deriver.variable(id).joined = true);
    if (deriver.shortcuts != null && kind == Kind.SEMI) {
      deriver.shortcuts.add(join, left.facts().row, right.facts().row, matched);
    }
    boolean repeatable =
        join.lateral().isEmpty()
            && !Scalars.any(
                on,
                part ->
                    part instanceof Scalar.Subquery
                        || (part instanceof Scalar.Apply apply
                            && Functions.isVolatile(apply.name())));
    Facts facts =
        switch (kind) {
          case SEMI, ANTI -> left.facts();
          case INNER, ASOF_INNER -> matched;
          case LEFT, ASOF_LEFT ->
              outer(left.facts(), matched, repeatable ? leftInputs : left.facts().row);
          case RIGHT -> outer(right.facts(), matched, repeatable ? rightInputs : right.facts().row);
          case FULL, POSITIONAL -> full(matched, pairs, repeatable);
        };
    if (kind != Kind.SEMI && kind != Kind.ANTI) {
      facts.repetitions.addAll(classifier.repetitions());
      if (copies != null) {
        facts.multipliers.add(copies);
      }
      if (fact.left().repeated() == Risk.UNKNOWN
          && fact.right().repeated() != Risk.NEVER
          && !pairs.isEmpty()) {
        facts.addHeuristic(pairs.stream().map(List::getLast).toList(), right.facts().row);
      }
    }
    boolean inhabited =
        (left.facts().inhabited && !fact.left().mayBeDropped())
            || (right.facts().inhabited && !fact.right().mayBeDropped());
    Set<Variable> whole = new HashSet<>(fact.left().mayBeDropped() ? Set.of() : left.facts().whole);
    whole.addAll(fact.right().mayBeDropped() ? Set.of() : right.facts().whole);
    facts.someRowsMayGo();
    facts.whole.addAll(whole);
    facts.inhabited = inhabited;
    return facts;
  }

  /** Evaluates each part of the condition that reads one side alone on all of that side's rows. */
  private void split(
      Scalar scalar,
      BitSet ofLeft,
      BitSet ofRight,
      List<Variable> leftInputs,
      List<Variable> rightInputs) {
    boolean readsLeft = false;
    boolean readsRight = false;
    boolean readsOuter = false;
    for (Column column : Scalars.columns(scalar)) {
      int id = deriver.idOf(column);
      readsLeft |= id >= 0 && ofLeft.get(id);
      readsRight |= id >= 0 && ofRight.get(id);
      readsOuter |= id < 0;
    }
    boolean plain =
        !Scalars.any(
            scalar,
            part ->
                part instanceof Scalar.Subquery
                    || (part instanceof Scalar.Apply apply && Functions.isVolatile(apply.name())));
    if (readsLeft != readsRight && plain && !readsOuter) {
      JoinSide side = readsLeft ? left : right;
      Variable variable = deriver.expressions.of(scalar, side.facts());
      (readsLeft ? leftInputs : rightInputs).add(variable);
      oneSided.put(scalar, variable);

    } else {
      Scalars.children(scalar)
          .forEach(child -> split(child, ofLeft, ofRight, leftInputs, rightInputs));
    }
  }

  private Variable evaluate(Scalar scalar, Facts matched) {
    Variable known = oneSided.get(scalar);
    if (known != null) {
      return known;
    }
    if (!(scalar instanceof Scalar.Apply apply)) {
      return deriver.expressions.of(scalar, matched);
    }
    List<Variable> arguments = new ArrayList<>();
    apply.arguments().forEach(argument -> arguments.add(evaluate(argument, matched)));
    return deriver.expressions.apply(apply, arguments, matched);
  }

  /** Every row of {@code kept}, with NULLs where it has no match. */
  private Facts outer(Facts kept, Facts matched, List<Variable> inputs) {
    Set<Dependency> own = Collections.newSetFromMap(new IdentityHashMap<>());
    own.addAll(kept.dependencies);
    BitSet extended = Variable.set(matched.variables);
    extended.andNot(Variable.set(kept.variables));
    Variable marker =
        extend(
            kept,
            matched,
            extended,
            matched.dependencies.stream().filter(known -> !own.contains(known)).toList());
    kept.determine(inputs, marker);
    kept.row = matched.row;
    replace(kept, matched);
    return kept;
  }

  private static void replace(Facts facts, Facts matched) {
    facts.repetitions.clear();
    facts.repetitions.addAll(matched.repetitions);
    facts.multipliers.clear();
    facts.multipliers.addAll(matched.multipliers);
    facts.validities.clear();
    facts.validities.addAll(matched.validities);
    facts.filtered.addAll(matched.filtered);
    facts.heuristics.clear();
    facts.heuristics.addAll(matched.heuristics);
  }

  /**
   * Adds variables that are all NULL where a marker is. Two rows that agree on the marker are both
   * matched, so that the dependency applies, or both unmatched, so that they agree on NULL.
   */
  private Variable extend(
      Facts facts, Facts present, BitSet extended, List<Dependency> dependencies) {
    Variable marker = deriver.variable("match", facts);
    marker.hidden = true;
    marker.match = new Variable.Match(extended, new LinkedHashMap<>(present.notNull), join, idle);
    List<Variable> only = List.of(marker);
    facts.determine(List.of(), only, only, Basis.PROVED);
    for (Variable variable : deriver.members(extended)) {
      facts.variables.add(variable);
      variable.marker = variable.marker == null ? marker : variable.marker;
      Basis notNull = present.notNull.get(variable);
      if (notNull != null && variable.constant == null) {
        facts.determine(List.of(variable), only, notNull);
      }
    }
    present.expressions.forEach(
        (shape, variable) -> {
          // Such an expression gives NULL on the unmatched rows too, so it may still be shared.
          boolean allNull =
              variable.is("coalesce")
                  && variable.arguments.stream().allMatch(argument -> extended.get(argument.id));
          if (allNull) {
            facts.expressions.putIfAbsent(shape, variable);
          }
        });
    for (Dependency known : dependencies) {
      List<Variable> inside = new ArrayList<>(known.to().size());
      List<Variable> outside = new ArrayList<>(0);
      known.to().forEach(variable -> (extended.get(variable.id) ? inside : outside).add(variable));
      if (!outside.isEmpty()) {
        facts.determine(known.from(), outside, Facts.concat(known.guard(), only), known.basis());
      }
      if (!inside.isEmpty()) {
        Basis met = present.allNotNull(known.guard());
        facts.determine(
            Facts.concat(known.from(), only),
            inside,
            met == null ? known.guard() : List.of(),
            met == null ? known.basis() : known.basis().and(met));
      }
    }
    return marker;
  }

  private Facts full(Facts matched, List<List<Variable>> pairs, boolean repeatable) {
    Facts facts = new Facts(matched.row, matched.effort);
    List<Variable> markers = new ArrayList<>();
    for (JoinSide side : List.of(left, right)) {
      markers.add(
          extend(
              facts,
              side.facts(),
              Variable.set(side.facts().variables),
              side.facts().dependencies));
    }
    replace(facts, matched);
    List<Scalar> terms = Scalars.terms("and", join.condition());
    boolean equalities =
        repeatable
            && !pairs.isEmpty()
            && terms.size() == pairs.size()
            && terms.stream().allMatch(term -> term instanceof Scalar.Apply apply && apply.is("="));
    for (int i = 0; i < 2; i++) {
      Facts side = (i == 0 ? left : right).facts();
      Facts other = (i == 0 ? right : left).facts();
      Basis once = matched.proof(side.row, other.row, matched.notNull);
      if (once != null) {
        facts.determine(side.row, other.row, side.row, once);
      }
    }
    if (equalities
        && pairs.stream()
            .allMatch(
                pair ->
                    pair.get(0).type.equals(pair.get(1).type)
                        || !pair.get(0).type.isKnown()
                        || !pair.get(1).type.isKnown()
                        || pair.get(0).type.family() == pair.get(1).type.family())) {
      merged(facts, pairs, markers);
    }
    return facts;
  }

  /**
   * COALESCE of each pair gives both sides' values back. With NULL on both sides it would not: the
   * two rows do not match, and both come out as NULL.
   */
  private void merged(Facts facts, List<List<Variable>> pairs, List<Variable> markers) {
    List<Variable> merged = new ArrayList<>();
    List<Variable> sides = new ArrayList<>(markers);
    List<Variable> guard = new ArrayList<>();
    Basis basis = Basis.PROVED;
    for (List<Variable> pair : pairs) {
      Variable one = deriver.expressions.apply("coalesce", "", pair, facts);
      facts.expressions.put(new Facts.Shape("coalesce", "", pair.reversed()), one);
      Basis first = left.facts().notNull.get(pair.get(0));
      Basis second = right.facts().notNull.get(pair.get(1));
      if (first != null && second != null) {
        facts.notNull.put(one, first.and(second));
      }
      if (first == null && second == null) {
        guard.add(one);
      } else {
        basis = basis.and(first != null ? first : Objects.requireNonNull(second));
      }
      one.period =
          Objects.equals(pair.get(0).period, pair.get(1).period)
                  && pair.get(0).period != null
                  && pair.get(0).period.aligned()
              ? pair.get(0).period
              : null;
      merged.add(one);
      sides.addAll(pair);
    }
    facts.determine(merged, sides, guard, basis);
  }
}
