package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.text.Dialect;
import grainline.sql.write.SqlBuilder;
import grainline.sql.write.Unparser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says of each side of a join whether its rows may be repeated or dropped. */
final class JoinClassifier {
  private static final int NAMED = 6;
  private static final int WIDE = 4;

  private final Plan.Join join;
  private final JoinSide left;
  private final JoinSide right;
  private final Facts matched;
  private final ToIntFunction<Column> idOf;
  private final Dialect dialect;
  private final List<List<Variable>> pairs;
  private final List<Facts.Repetition> repetitions = new ArrayList<>();

  private @Nullable Mismatch mismatch;

  JoinClassifier(
      Plan.Join join,
      JoinSide left,
      JoinSide right,
      Facts matched,
      List<List<Variable>> pairs,
      ToIntFunction<Column> idOf,
      Dialect dialect) {
    this.dialect = dialect;
    this.idOf = idOf;
    this.join = join;
    this.left = left;
    this.right = right;
    this.matched = matched;
    this.pairs = pairs;
  }

  JoinFact classify() {
    List<JoinFact.Pair> on = new ArrayList<>();
    for (List<Variable> pair : pairs) {
      Plan.Scan first = pair.get(0).scan;
      Plan.Scan second = pair.get(1).scan;
      if (first != null && second != null) {
        on.add(
            new JoinFact.Pair(
                first.table().id(), pair.get(0).name, second.table().id(), pair.get(1).name));
      }
    }
    return new JoinFact(
        join.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '),
        join.label(),
        shape(),
        side(left, right, 0),
        side(right, left, 1),
        on,
        join.span());
  }

  /** There is no condition, or a table is joined back to a summary of all its own rows. */
  boolean everyLeftRowSeemsToMatch() {
    if (Scalars.terms("and", join.condition()).size() != pairs.size()) {
      return shape() == JoinFact.Shape.CROSS;
    }
    for (List<Variable> pair : pairs) {
      Plan.Scan own = pair.get(0).scan;
      Plan.Scan other = pair.get(1).scan;
      if (own == null
          || other == null
          || !own.table().id().equals(other.table().id())
          || !pair.get(0).name.equals(pair.get(1).name)
          || !right.facts().whole.contains(pair.get(1))) {
        return false;
      }
    }
    return true;
  }

  List<Facts.Repetition> repetitions() {
    return repetitions;
  }

  /**
   * Why a row of the left may meet several of the right, or null if a key says that it does not.
   */
  @Nullable Mismatch mismatch() {
    return mismatch;
  }

  private JoinFact.Shape shape() {
    if (join.kind() == Kind.ASOF_INNER || join.kind() == Kind.ASOF_LEFT) {
      return JoinFact.Shape.AS_OF;
    }
    if (!join.lateral().isEmpty()) {
      return JoinFact.Shape.LATERAL;
    }
    boolean range =
        Scalars.any(
            join.condition(),
            part ->
                part instanceof Scalar.Apply apply
                    && Set.of("<", "<=", ">", ">=", "between").contains(apply.name())
                    && Scalars.columns(apply).size() > 1);
    return range
        ? JoinFact.Shape.RANGE
        : Scalars.columns(join.condition()).isEmpty()
            ? JoinFact.Shape.CROSS
            : JoinFact.Shape.EQUALITY;
  }

  private JoinFact.Side side(JoinSide side, JoinSide other, int index) {
    boolean dropped = mayBeDropped(side, other, index);
    boolean filters = join.kind() == Kind.SEMI || join.kind() == Kind.ANTI;
    Basis once =
        filters || (index == 1 && !join.lateral().isEmpty())
            ? Basis.PROVED
            : matched.proof(side.facts().row, other.facts().row, matched.notNull);
    List<Variable> equated = pairs.stream().map(pair -> pair.get(1 - index)).distinct().toList();
    if (once != null && once.mayFail()) {
      String why = "the key of " + other.label(equated) + " is only assumed: " + once.reason();
      repetitions.add(
          new Facts.Repetition(
              side.first(),
              side.end(),
              other.facts().row,
              new Observation.Cause(
                  Risk.UNKNOWN,
                  Ground.INCIDENTAL,
                  "matching row of " + other.label(equated),
                  why,
                  false,
                  test(equated, index == 0),
                  join.span())));
      return new JoinFact.Side(Risk.UNKNOWN, dropped, once.strength(), why);
    }
    if (once != null) {
      return new JoinFact.Side(Risk.NEVER, dropped, once.strength(), once.reason());
    }
    Mismatch found = mismatch(side, other, equated, index == 0);
    mismatch = index == 0 ? found : mismatch;
    Observation.Cause cause =
        other.earlierCause(equated).map(found.cause()::explainedBy).orElse(found.cause());
    repetitions.add(
        new Facts.Repetition(
            side.first(),
            side.end(),
            other.facts().row,
            cause,
            join.lateral().isEmpty()
                && !Scalars.any(
                    join.condition(), part -> part instanceof Scalar.Apply apply && apply.is("=")),
            index == 1 && mismatch == null,
            index == 0 && rightInput() instanceof Plan.Unnest));
    return new JoinFact.Side(cause.risk(), dropped, Strength.PROVED, cause.detail());
  }

  /** Why one row may meet several of {@code other}, which is matched on these of its columns. */
  private Mismatch mismatch(
      JoinSide side, JoinSide other, List<Variable> equated, boolean isRight) {
    Facts facts = other.facts();
    String label = other.label(equated);
    if (isRight && rightInput() instanceof Plan.Unnest expand) {
      return new Mismatch(
          new Observation.Cause(
              Risk.BY_DESIGN,
              // Rows are copied for a list of constants on purpose, to be labelled or filtered.
              join.lateral().isEmpty() ? Ground.MADE_KEY : Ground.STRUCTURE,
              "element that " + expand.function() + " gives",
              "",
              false,
              "",
              join.span()),
          List.of());
    }
    List<Variable> columns = new ArrayList<>(equated);
    facts.variables.stream()
        .filter(variable -> !variable.hidden && !variable.name.equals("*"))
        .forEach(columns::add);
    Map<Variable, Basis> notNull = facts.assumingNotNull(columns);
    KeyFinder finder = new KeyFinder(facts, notNull, facts.row);
    List<Variable> key = finder.one(List.of(), columns);
    if (key != null && isRight && Collections.disjoint(key, equated)) {
      // A surrogate key hides the natural one, of which the join may match a part.
      key =
          finder.all(columns).stream()
              .min(
                  Comparator.<List<Variable>, Boolean>comparing(
                          each -> Collections.disjoint(each, equated))
                      .thenComparingInt(List::size))
              .orElse(key);
    }
    String matchedOn = equated.isEmpty() ? "" : ", and the join matches on " + names(equated);
    String test = test(equated, isRight);
    if (key == null) {
      return new Mismatch(
          new Observation.Cause(
              Risk.UNKNOWN,
              Ground.INCIDENTAL,
              "matching row of " + label,
              "no key of " + label + " is known" + matchedOn,
              false,
              test,
              join.span()),
          List.of());
    }
    List<Variable> rest = finder.one(equated, key);
    boolean partOfKey = rest != null && rest.size() < key.size();
    boolean foreign = equated.stream().anyMatch(variable -> variable.references != null);
    boolean calendar =
        shape() == JoinFact.Shape.RANGE && key.size() == 1 && key.getFirst().period != null;
    Risk risk =
        partOfKey || foreign || calendar || shape() == JoinFact.Shape.CROSS
            ? Risk.BY_DESIGN
            : Risk.LIKELY;
    // A wide key is what grouping by every column gives. The real one is somewhere inside it.
    if (!foreign
        && !equated.isEmpty()
        && (key.size() > WIDE || matched.probablyDetermines(side.facts().row, facts.row))) {
      risk = Risk.UNKNOWN;
    }
    List<String> filters = unexplainedFilters(facts, equated);
    boolean picked = filters.stream().anyMatch(ColumnWords::isRowNumber);
    if (picked || (!foreign && rest != null && isNaturalKey(equated, key, rest))) {
      risk = Risk.UNKNOWN;
    }
    List<Variable> missing =
        rest == null || picked
            ? List.of()
            : rest.stream()
                .filter(
                    each ->
                        partOfKey
                            || shape() == JoinFact.Shape.CROSS
                            || (!equated.isEmpty() && ColumnWords.isOwnPeriod(each.name)))
                .toList();
    // A relationships test is written for any id, also where there is one row for each parent.
    boolean child =
        equated.stream()
            .anyMatch(
                each -> each.references != null && each.references.strength() == Strength.ENFORCED);
    Ground ground = child || calendar ? Ground.STRUCTURE : Mismatch.ground(key, equated, missing);
    if (ground != Ground.INCIDENTAL && filters.stream().anyMatch(ColumnWords::isChoice)) {
      ground = Ground.MADE_KEY;
    }
    if (!child && !calendar && !equated.isEmpty() && picksVersion(facts, missing)) {
      ground = Ground.INCIDENTAL;
    }
    return new Mismatch(
        new Observation.Cause(
            risk,
            ground,
            "matching row of " + label,
            other.ownerOf(key, equated) + " has one row per " + names(key) + matchedOn,
            false,
            risk == Risk.BY_DESIGN && ground == Ground.STRUCTURE && missing.isEmpty() ? "" : test,
            join.span()),
        missing);
  }

  /** Whether a side is cut to its current rows, or to those whose two bounds hold some time. */
  private boolean picksVersion(Facts facts, List<Variable> missing) {
    List<Variable> tested = tested(facts);
    return (shape() == JoinFact.Shape.RANGE
            && missing.stream().filter(tested::contains).count() > 1)
        || tested.stream()
            .anyMatch(each -> ColumnWords.isChoice(each.name) && ColumnWords.isVersion(each.name))
        || (tested.stream().anyMatch(each -> ColumnWords.isStart(each.name))
            && tested.stream().anyMatch(each -> ColumnWords.isEnd(each.name)));
  }

  /** The columns of a side that its filters or the join's condition read. */
  private List<Variable> tested(Facts facts) {
    List<Integer> ids = Scalars.columns(join.condition()).stream().map(idOf::applyAsInt).toList();
    return facts.variables.stream()
        .filter(each -> facts.filtered.contains(each) || ids.contains(each.id))
        .toList();
  }

  private Plan rightInput() {
    return join.right() instanceof Plan.Project compute ? compute.input() : join.right();
  }

  /** Several columns stand in for one id, as a station and a lane do for a detector's. */
  private static boolean isNaturalKey(
      List<Variable> equated, List<Variable> key, List<Variable> rest) {
    return rest.size() == 1
        && ColumnWords.isIdentifier(rest.getFirst().name)
        && equated.stream().filter(each -> !key.contains(each)).count() > 1;
  }

  /** The columns by which a side is filtered, where no key of their table says what that leaves. */
  private List<String> unexplainedFilters(Facts facts, List<Variable> equated) {
    return tested(facts).stream()
        .filter(
            each ->
                each.scan != null
                    && !equated.contains(each)
                    && each.scan.table().constraints().stream()
                        .noneMatch(
                            known ->
                                known instanceof Constraint.Unique key
                                    && key.columns().contains(each.name)))
        .map(each -> each.name)
        .toList();
  }

  private static String names(List<Variable> variables) {
    String first =
        variables.stream()
            .limit(NAMED)
            .map(variable -> variable.name)
            .collect(Collectors.joining(", "));
    return variables.size() > NAMED
        ? first + " and " + (variables.size() - NAMED) + " more"
        : first;
  }

  /** The query whose rows, if any, show that a side has several rows for the matched columns. */
  private String test(List<Variable> equated, boolean isRight) {
    if (equated.isEmpty()) {
      return "";
    }
    Plan.Scan scan = equated.getFirst().scan;
    String from = isRight && join.right() instanceof Plan.Reference cte ? cte.name() : "";
    List<String> names = new ArrayList<>();
    if (!from.isEmpty()) {
      Set<Column> own = Plans.columns(join.right());
      Scalars.columns(join.condition()).stream()
          .filter(
              column ->
                  own.contains(column)
                      && equated.stream().anyMatch(each -> each.id == idOf.applyAsInt(column)))
          .forEach(column -> names.add(column.name()));
    } else if (scan != null
        && equated.stream()
            .allMatch(each -> each.scan != null && each.scan.span().equals(scan.span()))) {
      from = scan.written();
      equated.forEach(each -> names.add(each.name));
    }
    return names.size() < equated.size()
        ? ""
        : Unparser.of(dialect)
            .query(SqlBuilder.duplicates(SqlBuilder.table(from), SqlBuilder.columns(names)));
  }

  private boolean mayBeDropped(JoinSide side, JoinSide other, int index) {
    boolean kept =
        switch (join.kind()) {
          case FULL, POSITIONAL -> true;
          case LEFT, ASOF_LEFT -> index == 0;
          case RIGHT -> index == 1;
          case INNER, SEMI, ANTI, ASOF_INNER -> false;
        };
    if (kept
        || join.kind() == Kind.ANTI
        || join.kind() == Kind.ASOF_INNER
        || (join.kind() == Kind.SEMI && index == 1)) {
      return !kept;
    }
    List<Scalar> terms = Scalars.terms("and", join.condition());
    if (terms.isEmpty()) {
      return !other.facts().inhabited;
    }
    // A foreign key that is never NULL finds its row, if none of the other table's rows has gone.
    for (List<Variable> pair : pairs) {
      Constraint.References references = pair.get(index).references;
      Variable target = pair.get(1 - index);
      Basis filled = side.facts().notNull.get(pair.get(index));
      boolean found =
          references != null
              && references.strength().atLeast(Strength.DECLARED)
              && target.scan != null
              && references.table().equals(target.scan.table().id())
              && references.columns().size() == pairs.size()
              && references.tableColumns().contains(target.name)
              && filled != null
              && !filled.mayFail()
              && other.facts().whole.contains(target);
      if (!found) {
        return true;
      }
    }
    return terms.size() != pairs.size();
  }
}
