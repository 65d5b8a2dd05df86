package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether an aggregate meets a value more than once. It does not if the row ids that the value
 * comes from, with the grouping columns, are a key of its input.
 */
final class Measures {
  private static final int MAX_TERMS = 24;

  /**
   * One added part of a value.
   *
   * @param origins the row ids that it comes from
   * @param conditions what is true on the rows where it counts
   * @param divisor the count by which it is shared out, or null
   */
  record Term(
      BitSet origins, List<Variable> conditions, Variable value, @Nullable Variable divisor) {
    Term(BitSet origins, List<Variable> conditions, Variable value) {
      this(origins, conditions, value, null);
    }

    boolean isPlain() {
      return conditions.isEmpty() && divisor == null;
    }

    Term where(List<Variable> more) {
      return new Term(origins, Facts.concat(conditions, more), value, divisor);
    }
  }

  private Measures() {}

  static List<Term> terms(Variable variable) {
    return terms(variable, new HashMap<>());
  }

  static List<Term> terms(Variable variable, Map<Variable, List<Term>> known) {
    List<Term> terms = known.get(variable);
    if (terms != null) {
      return terms;
    }
    terms = new ArrayList<>();
    if (variable.origins != null) {
      for (BitSet origins : variable.origins) {
        terms.add(new Term(origins, List.of(), variable));
      }
    } else if (variable.is("+")
        || (variable.is("-") && !isDuration(variable) && !isChange(variable, known))
        || variable.is("coalesce")) {
      for (Variable argument : variable.arguments) {
        terms.addAll(terms(argument, known));
      }
    } else if (variable.is("case")) {
      branches(variable, terms, known);
    } else if (countDividedBy(variable) != null) {
      Variable count = Objects.requireNonNull(countDividedBy(variable));
      for (Term term : terms(variable.argument(0), known)) {
        // A total over a count of the same group is an average, and shares nothing out.
        terms.add(
            !count.grouping.isEmpty() && List.of(term.origins()).equals(count.origins)
                ? term
                : new Term(term.origins(), term.conditions(), term.value(), count));
      }
    } else if (variable.is("*")
        && variable.arguments.stream().filter(Measures::isTally).count() == 1
        && variable.arguments.stream().allMatch(each -> each.constant == null)) {
      int flag = isTally(variable.argument(0)) ? 0 : 1;
      for (Term selecting : terms(variable.argument(flag), known)) {
        for (Term term : terms(variable.argument(1 - flag), known)) {
          terms.add(term.where(selecting.conditions()));
        }
      }
    } else {
      for (Variable argument : variable.arguments) {
        terms = product(terms, terms(argument, known));
      }
    }
    terms = terms.size() > 1 ? fewest(terms) : terms;
    known.put(variable, terms);
    return terms;
  }

  /** The time between two events belongs to the pair. Neither time is an amount. */
  private static boolean isDuration(Variable difference) {
    return difference.arguments.stream()
        .map(argument -> argument.type.family())
        .anyMatch(family -> family == DataType.Family.DATE || family == DataType.Family.TIMESTAMP);
  }

  /** The change of one column between two rows belongs to the pair, and does add up over time. */
  private static boolean isChange(Variable difference, Map<Variable, List<Term>> known) {
    if (difference.arguments.size() != 2) {
      return false;
    }
    for (Term first : terms(difference.argument(0), known)) {
      for (Term second : terms(difference.argument(1), known)) {
        Variable a = first.value();
        Variable b = second.value();
        boolean oneColumn =
            a.scan != null
                && b.scan != null
                && !a.equals(b)
                && a.name.equals(b.name)
                && a.scan.table().id().equals(b.scan.table().id());
        if (oneColumn || a.equals(b.shifted) || b.equals(a.shifted)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Leaves out each term that is safe whenever another is: one with more row ids or conditions. */
  private static List<Term> fewest(List<Term> terms) {
    // Without its conditions a term can only look less safe.
    boolean plain = terms.size() > MAX_TERMS;
    List<Term> kept = new ArrayList<>();
    for (Term term :
        terms.stream()
            .sorted(Comparator.comparingInt(each -> each.origins().cardinality()))
            .toList()) {
      if (kept.stream().noneMatch(other -> covers(other, term))) {
        kept.add(plain ? new Term(term.origins(), List.of(), term.value()) : term);
      }
    }
    if (kept.size() <= MAX_TERMS) {
      return kept;
    }
    // So can one with fewer row ids.
    BitSet firsts = new BitSet();
    List<Term> single = new ArrayList<>();
    for (Term term : kept) {
      int first = term.origins().nextSetBit(0);
      if (!firsts.get(first)) {
        firsts.set(first);
        BitSet one = new BitSet();
        one.set(first);
        single.add(new Term(one, List.of(), term.value()));
      }
    }
    return single;
  }

  private static boolean covers(Term weaker, Term term) {
    BitSet extra = (BitSet) weaker.origins().clone();
    extra.andNot(term.origins());
    return extra.isEmpty()
        && (weaker.divisor() == null || weaker.divisor().equals(term.divisor()))
        && term.conditions().containsAll(weaker.conditions());
  }

  static boolean isDivision(Variable variable) {
    return (variable.is("/") || variable.is("div0") || variable.is("safe_divide"))
        && variable.arguments.size() == 2;
  }

  /** Dividing by a count is how an amount is shared out over the rows that repeat it. */
  private static @Nullable Variable countDividedBy(Variable variable) {
    Variable divisor = isDivision(variable) ? variable.argument(1) : null;
    while (divisor != null
        && (divisor.is("nullif") || divisor.is("cast") || divisor.is("coalesce"))
        && !divisor.arguments.isEmpty()) {
      divisor = divisor.argument(0);
    }
    return divisor != null && divisor.counts ? divisor : null;
  }

  private static void branches(Variable choice, List<Term> terms, Map<Variable, List<Term>> known) {
    List<Variable> results = Nulls.results(choice);
    for (int i = 0; i < results.size(); i++) {
      Variable result = results.get(i);
      Variable condition = i < results.size() - 1 ? choice.argument(2 * i) : null;
      List<Term> own = terms(result, known);
      if (result.constant != null
          && !result.constant.isNull()
          && !result.constant.value().equals("0")) {
        // A constant counts the rows that its condition is about.
        own = List.of(counted(condition == null ? choice.argument(0) : condition, known));
      }
      for (Term term : own) {
        if (!term.origins().isEmpty()) {
          terms.add(condition == null ? term : term.where(List.of(condition)));
        }
      }
    }
  }

  static Term counted(Variable variable, Map<Variable, List<Term>> known) {
    BitSet origins = new BitSet();
    Variable value = variable;
    for (Term term : terms(variable, known)) {
      origins.or(term.origins());
      value = term.value();
    }
    return new Term(origins, List.of(), value);
  }

  static List<Term> product(List<Term> first, List<Term> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return new ArrayList<>(first.isEmpty() ? second : first);
    }
    Map<BitSet, Term> product = new LinkedHashMap<>();
    for (Term a : first) {
      for (Term b : second) {
        BitSet origins = (BitSet) a.origins().clone();
        origins.or(b.origins());
        product.merge(
            origins,
            new Term(
                origins,
                Facts.concat(a.conditions(), b.conditions()),
                a.value(),
                a.divisor() != null ? a.divisor() : b.divisor()),
            (x, y) -> new Term(origins, List.of(), x.value()));
      }
    }
    return fewest(List.copyOf(product.values()));
  }

  /** {@code case when … then 1 else 0 end}, whose sum is a count. */
  static boolean isTally(Variable variable) {
    return variable.is("case")
        && Nulls.results(variable).stream()
            .allMatch(
                result ->
                    result.constant != null
                        && Set.of("0", "1", "null").contains(result.constant.value()));
  }

  private static boolean holds(Facts.Repetition repetition, BitSet origins) {
    int next = origins.nextSetBit(repetition.first());
    return next >= 0 && next < repetition.end();
  }

  /** What repeats a term among the rows where its conditions hold. */
  static List<Observation.Cause> causes(
      Deriver deriver, Term term, List<Variable> keys, Facts facts) {
    Variable count = term.divisor();
    List<Observation.Cause> causes = undivided(deriver, term, keys, facts);
    // Only the very rows that are counted may repeat a share.
    return count == null
        ? causes
        : causes.stream()
            .filter(
                cause ->
                    !cause.inherited()
                        && !count.tables.isEmpty()
                        && facts.repetitions.stream()
                            .anyMatch(
                                repetition ->
                                    repetition.cause().span().equals(cause.span())
                                        && holds(repetition, term.origins())
                                        && !Variable.tables(repetition.other()).isEmpty()
                                        && Collections.disjoint(
                                            count.tables, Variable.tables(repetition.other()))))
            .toList();
  }

  private static List<Observation.Cause> undivided(
      Deriver deriver, Term term, List<Variable> keys, Facts facts) {
    List<Observation.Cause> causes = causes(deriver, term.origins(), keys, facts);
    if (causes.isEmpty()
        || term.conditions().stream().allMatch(condition -> condition.constant != null)) {
      return causes;
    }
    Facts narrowed = facts.copy();
    term.conditions().forEach(condition -> new Consequences(deriver, condition).applyTo(narrowed));
    return causes(deriver, term.origins(), keys, narrowed);
  }

  /** What repeats a value within one group, worst first. Rows where it is NULL do not count. */
  static List<Observation.Cause> causes(
      Deriver deriver, BitSet origins, List<Variable> keys, Facts facts) {
    List<Variable> ids = deriver.members(origins);
    List<Facts.Repetition> suspects =
        facts.repetitions.stream().filter(repetition -> holds(repetition, origins)).toList();
    if (suspects.isEmpty()) {
      return List.of();
    }
    List<Variable> start = Facts.concat(ids, keys);
    Map<Variable, Basis> notNull = facts.assumingNotNull(ids);
    Closure closure = new Closure(facts, start, notNull, Strength.ASSUMED);
    if (closure.containsAll(facts.row)) {
      // A key that may fail leaves a doubt about each join that rests on it.
      Closure sure =
          closure.basis(facts.row).mayFail() ? facts.sureClosure(start, notNull) : closure;
      return sure.containsAll(facts.row)
          ? List.of()
          : suspects.stream()
              .filter(repetition -> !sure.containsAll(repetition.other()))
              .map(repetition -> repetition.cause().undecided())
              .toList();
    }
    boolean probable = facts.probablyDetermines(start, facts.row);
    return suspects.stream()
        .filter(repetition -> !closure.containsAll(repetition.other()))
        .map(repetition -> probable ? repetition.cause().undecided() : repetition.cause())
        .sorted(Comparator.comparing(Observation.Cause::risk).reversed())
        .toList();
  }
}
