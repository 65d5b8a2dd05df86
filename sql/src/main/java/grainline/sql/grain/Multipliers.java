package grainline.sql.grain;

import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.From.Join.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows each join that can repeat the rows on its left, to see whether the copies last. */
final class Multipliers {
  /** Each costs a closure at every union and count, and at the end. */
  private static final int MAX_FOLLOWED = 60;

  /**
   * A join whose copies are still among the rows. Two copies agree on {@code left} and differ in
   * {@code right}.
   */
  record Open(Seen join, List<Variable> left, List<Variable> right) {}

  /**
   * What was known at a join.
   *
   * @param clock the deriver's clock before the join's condition was read
   */
  record Seen(
      Plan.Join plan,
      Multiplier.Form form,
      Observation.Cause cause,
      List<Variable> matched,
      List<Variable> missing,
      List<Variable> namesakes,
      List<Variable> table,
      Set<Variable> filtered,
      List<String> leftColumns,
      Map<String, Variable> shared,
      int clock) {}

  /** The names of a join's right columns, and of those among them that it equates. */
  private record Sibling(Set<String> columns, List<String> matched) {}

  private final Deriver deriver;
  private final Map<Span, Multiplier> found = new LinkedHashMap<>();
  private final Map<Span, Seen> counted = new LinkedHashMap<>();
  private final Set<Repetitions.Joined> joined = new LinkedHashSet<>();
  private final Map<Span, Sibling> siblings = new HashMap<>();
  private int followed;

  Multipliers(Deriver deriver) {
    this.deriver = deriver;
  }

  List<Multiplier> found() {
    return List.copyOf(found.values());
  }

  List<Repetitions.Joined> joined() {
    return List.copyOf(joined);
  }

  /** Notes a join before its sides' facts are merged, and gives it back if it is to be followed. */
  @Nullable Open see(
      Plan.Join join,
      Facts left,
      Facts right,
      List<List<Variable>> pairs,
      @Nullable Mismatch mismatch,
      int clock) {
    List<Variable> matched = pairs.stream().map(List::getLast).distinct().toList();
    Plan.Scan scan = scanOf(matched);
    List<Variable> table =
        scan == null
            ? List.of()
            : right.variables.stream()
                .filter(each -> each.scan != null && each.scan.span().equals(scan.span()))
                .toList();
    boolean plain =
        scan != null
            && right.row.size() == 1
            && List.of(Variable.set(right.row)).equals(matched.getFirst().origins);
    boolean reduced = mismatch == null && !madeAt(join.right()).equals(Span.NONE);
    if (scan != null && (plain || reduced)) {
      joined.add(
          new Repetitions.Joined(
              scan.table().id(),
              names(matched),
              used(table, right.filtered, clock),
              reduced,
              join.span()));
    }
    Map<String, Variable> ofRight = visible(join.right());
    siblings.put(join.span(), new Sibling(ofRight.keySet(), names(matched)));
    if (mismatch == null
        || mismatch.lacksOnlyPeriodsOf(matched)
        || !Set.of(Kind.INNER, Kind.LEFT).contains(join.kind())
        || followed++ >= MAX_FOLLOWED) {
      return null;
    }
    Map<String, Variable> ofLeft = visible(join.left());
    Map<String, Variable> shared = new TreeMap<>(ofRight);
    shared.keySet().retainAll(ofLeft.keySet());
    Seen seen =
        new Seen(
            join,
            form(join, right, matched),
            mismatch.cause(),
            matched,
            mismatch.missing(),
            namesakes(mismatch.missing(), ofLeft, left, pairs),
            plain ? table : List.of(),
            Set.copyOf(right.filtered),
            List.copyOf(ofLeft.keySet()),
            shared,
            clock);
    return new Open(seen, left.row, right.row);
  }

  private static Plan.@Nullable Scan scanOf(List<Variable> columns) {
    Plan.Scan scan = columns.isEmpty() ? null : columns.getFirst().scan;
    return scan != null
            && columns.stream()
                .allMatch(each -> each.scan != null && each.scan.span().equals(scan.span()))
        ? scan
        : null;
  }

  private Map<String, Variable> visible(Plan plan) {
    Map<String, Variable> byName = new TreeMap<>();
    Plans.columns(plan).stream()
        .sorted(Comparator.comparingInt(Column::id))
        .filter(column -> deriver.idOf(column) >= 0)
        .forEach(
            column -> byName.putIfAbsent(column.name(), deriver.variable(deriver.idOf(column))));
    return byName;
  }

  /** An order's customer is no part of what tells orders apart, on either side. */
  private static List<Variable> namesakes(
      List<Variable> missing,
      Map<String, Variable> ofLeft,
      Facts left,
      List<List<Variable>> pairs) {
    List<Variable> named = missing.stream().filter(each -> ofLeft.containsKey(each.name)).toList();
    if (named.isEmpty()) {
      return named;
    }
    List<Variable> matched = pairs.stream().map(List::getFirst).toList();
    Closure fixed = left.withHeuristics().closure(matched);
    return named.stream()
        .filter(each -> !fixed.contains(Objects.requireNonNull(ofLeft.get(each.name))))
        .toList();
  }

  private static Multiplier.Form form(Plan.Join join, Facts right, List<Variable> matched) {
    Plan input = join.right() instanceof Plan.Project project ? project.input() : join.right();
    if (input instanceof Plan.Unnest) {
      return Multiplier.Form.ARRAY;
    }
    Set<Column> columns = Plans.columns(join.right());
    boolean equalities =
        Scalars.terms("and", join.condition()).stream()
            .allMatch(
                term ->
                    (term instanceof Scalar.Apply apply && apply.is("="))
                        || columns.containsAll(Scalars.columns(term))
                        || Collections.disjoint(columns, Scalars.columns(term)));
    if (!equalities || matched.isEmpty() || !join.lateral().isEmpty()) {
      return Multiplier.Form.OTHER;
    }
    boolean crossed =
        right.row.size() > 1
            && right.repetitions.stream()
                .anyMatch(
                    repetition ->
                        repetition.unmatched()
                            && right.row.containsAll(repetition.other())
                            && matched.stream()
                                .allMatch(
                                    each ->
                                        each.id >= repetition.first() && each.id < repetition.end())
                            && !right.closure(matched).containsAll(repetition.other()));
    return crossed ? Multiplier.Form.REPEATED_INPUT : Multiplier.Form.EQUALITY;
  }

  /** Notes the joins whose copies a count of rows includes. */
  void count(Facts facts, List<Variable> keys) {
    for (Open open : facts.multipliers) {
      if (!fixed(open, facts, keys).containsAll(open.right())) {
        counted.putIfAbsent(open.join().plan().span(), open.join());
      }
    }
  }

  /** What the copies of one row agree on, if the other joins give it the same partners. */
  private static Closure fixed(Open open, Facts facts, List<Variable> keys) {
    List<Variable> start = Facts.concat(open.left(), keys);
    for (Open other : facts.multipliers) {
      if (other.left().containsAll(open.right())
          && other.join().form() != Multiplier.Form.ARRAY
          && other.join().matched().isEmpty()) {
        start.addAll(other.right());
      }
    }
    return new Closure(
        facts, start, facts.assumingNotNull(Facts.concat(start, open.right())), Strength.ASSUMED);
  }

  /** Carries the copies in one arm of a union over to the union's rows. */
  void unite(Facts arm, List<Variable> values, Facts union, List<Variable> outputs) {
    for (Open open : arm.multipliers) {
      Closure fixed = fixed(open, arm, List.of());
      if (!fixed.containsAll(open.right())) {
        Variable original = deriver.rowId("", union);
        union.determine(
            List.of(original),
            IntStream.range(0, outputs.size())
                .filter(i -> fixed.contains(values.get(i)))
                .mapToObj(outputs::get)
                .toList(),
            Basis.PROVED);
        union.multipliers.add(new Open(open.join(), List.of(original), union.row));
      }
    }
  }

  /** Keeps the joins whose copies reach the result or a count. */
  void finish(Facts facts, Map<String, Variable> outputs, List<Variable> rests) {
    for (Open open : facts.multipliers) {
      Closure fixed = fixed(open, facts, List.of());
      if (!fixed.containsAll(open.right())
          && (facts.row.containsAll(open.right())
              || open.join().missing().stream()
                  .anyMatch(each -> each.readAt > open.join().clock()))) {
        List<String> varying = new ArrayList<>(fixed.containsAll(rests) ? List.of() : List.of("*"));
        outputs.forEach(
            (name, value) -> {
              if (!fixed.contains(value)) {
                varying.add(name);
              }
            });
        found.putIfAbsent(open.join().plan().span(), multiplier(open.join(), false, varying));
      }
    }
    counted.forEach((span, seen) -> found.putIfAbsent(span, multiplier(seen, true, List.of())));
  }

  /** At least two joins on these columns also match on it, and none that could leaves it out. */
  private List<String> skipped(Seen seen) {
    List<String> matched = names(seen.matched());
    List<String> tested =
        Scalars.columns(seen.plan().condition()).stream().map(Column::name).toList();
    List<String> skipped = new ArrayList<>();
    if (tested.stream()
        .anyMatch(name -> ColumnWords.isRowNumber(name) || ColumnWords.isVersion(name))) {
      return skipped;
    }
    seen.shared()
        .forEach(
            (name, column) -> {
              List<Sibling> able =
                  siblings.entrySet().stream()
                      .filter(each -> !each.getKey().equals(seen.plan().span()))
                      .map(Map.Entry::getValue)
                      .filter(
                          each ->
                              each.columns().contains(name)
                                  && !Collections.disjoint(each.matched(), matched))
                      .toList();
              if (!isRead(column, seen)
                  && !Mismatch.isAlias(column, seen.matched())
                  && tested.stream()
                      .noneMatch(each -> each.equals(name) || ColumnWords.nameOnePeriod(each, name))
                  && able.size() > 1
                  && able.stream().allMatch(each -> each.matched().contains(name))) {
                skipped.add(name);
              }
            });
    return skipped;
  }

  private static boolean isRead(Variable column, Seen seen) {
    return column.listed
        || column.readAt > seen.clock()
        || seen.filtered().stream()
            .anyMatch(
                each ->
                    each.equals(column)
                        || each.arguments.contains(column)
                        || column.arguments.contains(each));
  }

  private Multiplier multiplier(Seen seen, boolean counted, List<String> varying) {
    Plan.Scan scan = scanOf(seen.table());
    return new Multiplier(
        seen.plan().span(),
        seen.plan().label(),
        seen.form(),
        seen.cause(),
        names(seen.matched()),
        seen.missing().stream()
            .filter(each -> !Mismatch.isAlias(each, seen.matched()))
            .map(
                each ->
                    new Multiplier.Missing(
                        each.name,
                        seen.namesakes().contains(each),
                        Mismatch.isInStatedKey(each, true)
                            && seen.matched().stream()
                                .allMatch(key -> Mismatch.isInStatedKey(key, true)),
                        each.isPeriod(),
                        isRead(each, seen)
                            || seen.matched().stream()
                                .anyMatch(key -> Additivity.reads(key, List.of(each)))))
            .toList(),
        madeAt(seen.plan().right()),
        maker(seen.plan().right()) instanceof Plan.Aggregate group
            && group.form() == Plan.Aggregate.Form.DISTINCT,
        scan == null ? "" : scan.table().id(),
        used(seen.table(), seen.filtered(), seen.clock()),
        seen.leftColumns(),
        skipped(seen),
        counted,
        varying);
  }

  private static List<String> used(List<Variable> table, Set<Variable> filtered, int clock) {
    return names(
        table.stream().filter(each -> each.readAt > clock || filtered.contains(each)).toList());
  }

  private static List<String> names(List<Variable> variables) {
    return variables.stream().map(each -> each.name).toList();
  }

  private static Span madeAt(Plan plan) {
    return switch (maker(plan)) {
      case Plan.Aggregate group -> group.span();
      case Plan.Project project -> numbering(project).orElseThrow().span();
      default -> Span.NONE;
    };
  }

  /** The last grouping or numbering of the rows that a plan gives, or else what they come from. */
  private static Plan maker(Plan plan) {
    boolean passes =
        plan instanceof Plan.Filter
            || plan instanceof Plan.Reference
            || plan instanceof Plan.Limit
            || (plan instanceof Plan.Project project && numbering(project).isEmpty());
    return passes ? maker(plan.inputs().getFirst()) : plan;
  }

  private static Optional<Plan.Assignment> numbering(Plan.Project project) {
    return project.assignments().stream()
        .filter(
            each ->
                each.value() instanceof Scalar.Aggregate call && call.name().equals("row_number"))
        .findFirst();
  }
}
