package grainline.sql.grain;

import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A value that each row has: a column, an expression or a hidden row id. Copies of a column share
 * one. An outer join may later make it NULL, so what is kept here holds only where it is not NULL.
 */
final class Variable {
  static final String CONSTANT = "<constant>";

  /** The values that it can take, other than NULL. */
  record Values(List<String> values, Basis basis) {}

  /**
   * The rows that an outer join matched. The marker is NULL on the others, and one value on these.
   *
   * @param idle the join is not expected to leave any row of its left side unmatched
   */
  record Match(BitSet extended, Map<Variable, Basis> notNull, Plan.Join join, boolean idle) {}

  final int id;
  String name;
  DataType type = DataTypes.UNKNOWN;
  boolean hidden;

  /** A column of the plan holds it. */
  boolean named;

  /** The expression that defines it, or "". */
  String operator = "";

  String detail = "";
  List<Variable> arguments = List.of();

  /** What the table of functions says of its operator. */
  Set<Trait> traits = Set.of();

  Scalar.@Nullable Constant constant;

  /** The scan that it is a column of. */
  Plan.@Nullable Scan scan;

  /** Row ids that its value is defined for, one set for each added term. Null for an expression. */
  @Nullable List<BitSet> origins;

  /** The marker of the first outer join that may make it NULL. */
  @Nullable Variable marker;

  /** Set if this is a marker. */
  @Nullable Match match;

  @Nullable Values values;
  Constraint.@Nullable Period period;
  Constraint.@Nullable Covers covers;
  Constraint.@Nullable References references;

  /** It counts rows, or numbers them from 1. */
  boolean counts;

  boolean ranks;

  /** It counts distinct dates. */
  boolean countsPeriods;

  /**
   * For a row id, the ids of the tables that its rows are made of; for a count, of those it counts.
   */
  Set<String> tables = Set.of();

  /** The keys of the grouping that it is an aggregate of. */
  List<Variable> grouping = List.of();

  /** The value that it takes from an earlier or a later row. */
  @Nullable Variable shifted;

  Additivity.@Nullable Mark notAdditive;

  /** The deriver's clock when the query last read it. */
  int readAt;

  /** A join's condition reads it. */
  boolean joined;

  /** A filter tests it by more than a range. */
  boolean picked;

  /** A filter asks for constant values of it, here or in each arm of the union that gives it. */
  boolean listed;

  Variable(int id, String name) {
    this.id = id;
    this.name = name;
  }

  boolean is(String wanted) {
    return operator.equals(wanted);
  }

  boolean isPeriod() {
    return period != null || type.family() == DataType.Family.DATE || ColumnWords.isPeriod(name);
  }

  static Set<String> tables(List<Variable> rowIds) {
    return rowIds.stream().flatMap(id -> id.tables.stream()).collect(Collectors.toSet());
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  Variable argument(int index) {
    return arguments.get(index);
  }

  /** Its name, after its table's if it has one. */
  String label() {
    return scan == null ? name : scan.label() + "." + name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Variable variable && variable.id == id;
  }

  @Override
  public int hashCode() {
    return id;
  }

  static BitSet set(Collection<Variable> variables) {
    BitSet set = new BitSet();
    for (Variable variable : variables) {
      set.set(variable.id);
    }
    return set;
  }

  static BitSet set(Variable variable) {
    BitSet set = new BitSet();
    set.set(variable.id);
    return set;
  }
}
