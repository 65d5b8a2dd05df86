package grainline.sql.grain;

import grainline.sql.plan.Plan;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.syntax.Query;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Set operations. UNION ALL has a key only where its arms provably share no row. */
final class Unions {
  /** The most arms that are told apart by several tags, which is done pair by pair. */
  private static final int MAX_PAIRED = 500;

  private final Deriver deriver;
  private final Plan.SetOperation combine;
  private final List<Facts> arms = new ArrayList<>();
  private final List<List<Variable>> values = new ArrayList<>();

  private Unions(Deriver deriver, Plan.SetOperation combine) {
    this.deriver = deriver;
    this.combine = combine;
    for (Plan.Arm arm : combine.arms()) {
      arms.add(deriver.derive(arm.plan()));
      values.add(deriver.expressions.of(arm.values(), arms.getLast()));
    }
  }

  static Facts derive(Deriver deriver, Plan.SetOperation combine) {
    Unions unions = new Unions(deriver, combine);
    return combine.kind() == Query.Combine.Kind.UNION ? unions.union() : unions.subset();
  }

  /** INTERSECT and EXCEPT keep some of the first arm's rows. */
  private Facts subset() {
    Facts facts = arms.getFirst();
    for (int i = 0; i < combine.columns().size(); i++) {
      deriver.bind(combine.columns().get(i), values.getFirst().get(i));
    }
    if (!combine.all()) {
      Groups.collapse(deriver, facts, values.getFirst(), combine.kind() + " removes duplicates");
    }
    facts.someRowsMayGo();
    return facts;
  }

  private List<Variable> column(int position) {
    List<Variable> column = new ArrayList<>(values.size());
    for (List<Variable> arm : values) {
      column.add(arm.get(position));
    }
    return column;
  }

  private @Nullable Basis notNull(int position) {
    Basis basis = Basis.PROVED;
    for (int arm = 0; arm < arms.size(); arm++) {
      Basis own = arms.get(arm).notNull.get(values.get(arm).get(position));
      if (own == null) {
        return null;
      }
      basis = basis.and(own);
    }
    return basis;
  }

  private Facts union() {
    Facts facts = deriver.unknown(List.of(), "");
    List<Variable> outputs = deriver.define(combine.columns(), facts);
    facts.inhabited = arms.stream().anyMatch(arm -> arm.inhabited);
    List<Integer> tags = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      List<Variable> column = column(i);
      Variable output = outputs.get(i);
      Basis notNull = notNull(i);
      output.values = Expressions.union(column);
      output.listed = column.stream().allMatch(variable -> variable.listed);
      Constraint.Period period = column.getFirst().period;
      output.period =
          period != null
                  && period.aligned()
                  && column.stream().allMatch(variable -> period.equals(variable.period))
              ? period
              : null;
      if (notNull != null) {
        facts.markNotNull(output, notNull);
      }
      if (notNull != null && output.values != null) {
        tags.add(i);
        if (output.values.values().size() == 1) {
          facts.determine(List.of(), List.of(output), notNull.and(output.values.basis()));
        }
      }
    }
    if (!combine.all()) {
      facts.determine(outputs, facts.row, Basis.making("UNION removes duplicates"));
    }
    if (!converts()) {
      tagged(facts, outputs, tags);
      Partitions.derive(deriver, combine, outputs, facts);
    }
    repeats(facts, outputs);
    for (int arm = 0; arm < arms.size() && combine.all(); arm++) {
      deriver.multipliers.unite(arms.get(arm), values.get(arm), facts, outputs);
    }
    return facts;
  }

  /**
   * Whether an arm's values may be changed to fit another's type, which can make two of them one.
   */
  private boolean converts() {
    for (int i = 0; i < combine.columns().size(); i++) {
      Set<DataType.Family> families = new HashSet<>();
      column(i).forEach(variable -> families.add(variable.type.family()));
      families.remove(DataType.Family.UNKNOWN);
      if (families.size() > 1
          && families.contains(DataType.Family.TEXT)
          && column(i).stream()
              .anyMatch(
                  variable ->
                      variable.constant == null
                          && variable.type.family() == DataType.Family.TEXT)) {
        return true;
      }
    }
    return false;
  }

  /** Arms that differ in a tag: the tag and a key of each arm are a key. */
  private void tagged(Facts facts, List<Variable> outputs, List<Integer> tags) {
    Set<Integer> needed = new TreeSet<>();
    Basis basis = Basis.PROVED;
    Integer likely = arms.size() < 2 ? null : separating(tags, 1, 0);
    boolean alone = likely != null && separatesAll(likely);
    if (likely != null) {
      needed.add(likely);
    }
    if (!alone && arms.size() > MAX_PAIRED) {
      return;
    }
    for (int a = 0; a < arms.size() && !alone; a++) {
      for (int b = 0; b < a; b++) {
        Integer tag = separating(needed, a, b);
        tag = tag == null ? separating(tags, a, b) : tag;
        if (tag == null) {
          return;
        }
        needed.add(tag);
      }
    }
    for (int tag : needed) {
      basis =
          basis
              .and(Objects.requireNonNull(notNull(tag)))
              .and(Objects.requireNonNull(outputs.get(tag).values).basis())
              .and(Basis.proved("the arms of the union differ in " + outputs.get(tag).name));
    }
    for (List<Variable> first : new KeyFinder(arms.getFirst()).all(values.getFirst())) {
      Set<Integer> key = new TreeSet<>(needed);
      first.forEach(variable -> key.add(values.getFirst().indexOf(variable)));
      Basis all = basis;
      for (int arm = 0; arm < arms.size() && all != null; arm++) {
        Basis own = widen(key, arm);
        all = own == null ? null : all.and(own);
      }
      if (all != null) {
        facts.determine(key.stream().map(outputs::get).toList(), facts.row, all);
      }
    }
  }

  /** Adds to the positions what makes them a key of this arm too. */
  private @Nullable Basis widen(Set<Integer> key, int arm) {
    Facts facts = arms.get(arm);
    List<Variable> own = values.get(arm);
    List<Variable> more = new KeyFinder(facts).one(key.stream().map(own::get).toList(), own);
    if (more == null) {
      return null;
    }
    more.forEach(variable -> key.add(own.indexOf(variable)));
    return facts.proof(key.stream().map(own::get).toList(), facts.row, facts.notNull);
  }

  private boolean separatesAll(int tag) {
    Set<String> seen = new HashSet<>();
    return values.stream()
        .flatMap(arm -> Objects.requireNonNull(arm.get(tag).values).values().stream().distinct())
        .allMatch(seen::add);
  }

  private @Nullable Integer separating(Collection<Integer> tags, int a, int b) {
    for (int tag : tags) {
      if (Collections.disjoint(
          Objects.requireNonNull(values.get(a).get(tag).values).values(),
          Objects.requireNonNull(values.get(b).get(tag).values).values())) {
        return tag;
      }
    }
    return null;
  }

  /** What an arm repeats stays repeated. */
  private void repeats(Facts facts, List<Variable> outputs) {
    List<String> names = new ArrayList<>();
    Map<String, Variable> byName = new HashMap<>();
    for (Variable output : outputs) {
      names.add(String.valueOf(names.size()));
      byName.put(names.getLast(), output);
    }
    Set<Variable> repeated = new HashSet<>();
    Map<List<List<String>>, Constraint.Repeats> all = new LinkedHashMap<>();
    for (int arm = 0; arm < arms.size(); arm++) {
      for (Constraint.Repeats repeats :
          new Summary(deriver, arms.get(arm), names, values.get(arm), Basis.PROVED)
              .repeats(Risk.UNKNOWN)) {
        all.merge(
            List.of(repeats.grain(), repeats.across(), List.of(repeats.risk().name())),
            repeats,
            Summary::both);
      }
    }
    all.values()
        .forEach(
            repeats ->
                Scans.repeats(
                    deriver, facts, repeats, byName, repeated, "the union", combine.span()));
  }
}
