package grainline.sql.identity;

import grainline.sql.grain.ColumnWords;
import grainline.sql.identity.Value.Kind;
import grainline.sql.plan.Plan;
import grainline.sql.syntax.From;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides whether a join looks a row up or adds to what a row stands for. */
final class Joins {
  private static final Set<String> RANGES = Set.of("<", "<=", ">", ">=", "between");

  private final Plan.Join join;
  private final Walker walker;
  private final Dependencies dependencies;
  private final Set<Value> ofLeft;
  private final Set<Value> ofRight;
  private final List<Value> leftColumns = new ArrayList<>();
  private final List<Value> rightColumns = new ArrayList<>();

  /** The values of the right side that the condition bounds by those of the left. */
  private final Set<Value> bounds = new LinkedHashSet<>();

  private final Set<Value> leftBounds = new LinkedHashSet<>();
  private final Rows left;
  private Rows right;

  Joins(Walker walker, Plan.Join join) {
    this.walker = walker;
    this.join = join;
    dependencies = walker.dependencies;
    boolean swapped = join.kind() == From.Join.Kind.RIGHT;
    int first = walker.expressions.count();
    left = walker.rows(swapped ? join.right() : join.left());
    int middle = walker.expressions.count();
    right =
        walker.expressions.correlated(
            join.lateral(), () -> walker.rows(swapped ? join.left() : join.right()));
    ofLeft = new HashSet<>(walker.expressions.between(first, middle));
    ofRight = new HashSet<>(walker.expressions.between(middle, walker.expressions.count()));
  }

  Rows rows() {
    From.Join.Kind kind = join.kind();
    if (kind == From.Join.Kind.SEMI || kind == From.Join.Kind.ANTI) {
      return left;
    }
    boolean inner = kind == From.Join.Kind.INNER || kind == From.Join.Kind.ASOF_INNER;
    boolean full = kind == From.Join.Kind.FULL || kind == From.Join.Kind.POSITIONAL;
    Value condition = walker.expressions.of(join.condition(), new Rows(both(right.key())));
    read(condition);
    // The left side's own grain is settled before the equalities make the right side's follow.
    boolean leftIsUnique =
        !leftColumns.isEmpty() && dependencies.determines(leftColumns, left.key());
    Set<Value> before = dependencies.closure(left.key());
    Predicate<Value> tested = value -> inner || (reads(value, ofRight) && !reads(value, ofLeft));
    if (!full) {
      right = new Conditions(dependencies, right, tested).assume(condition);
    }
    for (int i = 0; i < leftColumns.size(); i++) {
      walker.expressions.noteEqual(leftColumns.get(i), rightColumns.get(i));
      if (full || isElement(leftColumns.get(i))) {
        dependencies.equate(leftColumns.get(i), rightColumns.get(i));
      }
    }
    if (!inner) {
      walker.expressions.pad(List.copyOf(ofRight));
      walker.expressions.pad(full ? List.copyOf(ofLeft) : List.of());
    }
    Set<Value> matched =
        dependencies.closure(Stream.concat(before.stream(), leftColumns.stream()).toList());
    List<Value> rest = right.key().stream().filter(part -> !matched.contains(part)).toList();
    boolean sure =
        walker.isLookUp(join)
            || kind == From.Join.Kind.ASOF_INNER
            || kind == From.Join.Kind.ASOF_LEFT
            || kind == From.Join.Kind.POSITIONAL;
    if (full && !sure && merges()) {
      dependencies.addKey(leftColumns, both(right.key()));
      return new Rows(Narrowing.opened(dependencies.reduce(leftColumns, List.of())))
          .presuming(Premise.Kind.JOIN, join.label());
    }
    if (sure || rest.isEmpty() || looksUp(rest, leftIsUnique, inner)) {
      boolean byEqualities = bounds.isEmpty() && !leftColumns.isEmpty();
      dependencies.addKey(byEqualities ? leftColumns : left.key(), right.key());
      // A join to each thing's latest time leaves one of its rows.
      Rows kept =
          inner && rest.isEmpty() ? left.withKey(dependencies.reduce(left.key(), List.of())) : left;
      return sure ? kept : kept.presuming(Premise.Kind.JOIN, join.label());
    }
    if (!full
        && !leftColumns.isEmpty()
        && (!inner || (!leftIsUnique && bounds.isEmpty() && !right.isVague()))) {
      rest.forEach(part -> part.doubtfulJoin = join.label());
    }
    List<Value> key = both(inner ? right.key() : rest);
    return left.withKey(dependencies.reduce(key, left.isVague() ? List.of() : left.key()))
        .presuming(right.premises());
  }

  /** A full join most often merges two tables of one grain, unless it is on a part of a key. */
  private boolean merges() {
    return !leftColumns.isEmpty()
        && bounds.isEmpty()
        && !dependencies.determines(leftColumns, both(right.key()))
        && Collections.disjoint(leftColumns, left.key())
        && Collections.disjoint(rightColumns, right.key());
  }

  /** An element of an array is better told by the row that it finds. */
  private boolean isElement(Value column) {
    return left.key().stream()
        .anyMatch(
            part ->
                part.is(Kind.ELEMENT) && dependencies.determines(List.of(column), List.of(part)));
  }

  private List<Value> both(List<Value> more) {
    return Stream.concat(left.key().stream(), more.stream()).toList();
  }

  /** Whether the author seems to expect one match, though the rest of the key is not matched. */
  private boolean looksUp(List<Value> rest, boolean leftIsUnique, boolean inner) {
    if (!join.lateral().isEmpty() || rest.stream().anyMatch(part -> part.is(Kind.ELEMENT))) {
      return false;
    }
    if (bounds.size() > 1 && leftBounds.size() == 1) {
      // A moment within a window picks a version. With no equality, it picks one of each thing.
      return !leftColumns.isEmpty()
          || (right.isVague() && !left.key().stream().allMatch(Value::isTime));
    }
    if (leftColumns.isEmpty() || (!bounds.isEmpty() && rest.stream().anyMatch(Value::isTime))) {
      return false;
    }
    boolean byOwnKey = IntStream.range(0, rightColumns.size()).anyMatch(this::namesRightKey);
    if (right.isVague() || right.key().size() > Narrowing.WIDE) {
      return !inner || byOwnKey || (!leftIsUnique && !followsForeignKey());
    }
    boolean partOfKey = dependencies.closure(rightColumns).stream().anyMatch(right.key()::contains);
    return !leftIsUnique && !partOfKey && bounds.isEmpty() && (byOwnKey || !followsForeignKey());
  }

  /** Whether the right side is matched by an identifier that is another table's. */
  private boolean followsForeignKey() {
    return rightColumns.stream().anyMatch(column -> ColumnWords.isIdentifier(column.name));
  }

  private boolean namesRightKey(int pair) {
    Value column = rightColumns.get(pair);
    return Role.isGeneric(column.name)
        || Stream.of(column.name, leftColumns.get(pair).name)
            .anyMatch(
                name -> Role.namesKeyOf(name, join.label()) || Role.namesKeyOf(name, column.table));
  }

  private void read(Value condition) {
    List<Value> operands = condition.arguments;
    if (condition.operator.equals("and")) {
      operands.forEach(this::read);
    } else if (condition.operator.equals("or")) {
      operands.stream().limit(1).forEach(this::read);
    } else if (reads(condition, ofLeft) && reads(condition, ofRight)) {
      List<Value> own = operands.stream().filter(each -> !reads(each, ofRight)).toList();
      List<Value> other = operands.stream().filter(each -> reads(each, ofRight)).toList();
      if (RANGES.contains(condition.operator)) {
        leftBounds.addAll(own);
        bounds.addAll(other);
      } else if (own.size() == 1 && other.size() == 1 && condition.operator.matches("=|<=>")) {
        leftColumns.add(own.getFirst());
        rightColumns.add(other.getFirst());
      }
    }
  }

  private boolean reads(Value value, Set<Value> side) {
    return (ofLeft.contains(value) || ofRight.contains(value))
        ? side.contains(value)
        : value.arguments.stream().anyMatch(argument -> reads(argument, side));
  }
}
