package grainline.sql.diff;

import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The leaves of the expressions in one query's blocks: the columns of factors, and the values of
 * nested blocks. Every expression here is in the simplifier's canonical form, shares its parts with
 * others, and is compared by identity.
 */
final class Symbols {
  /** An aggregate, then how its input is sorted. */
  static final String SORTED = "<sorted>";

  /** Operands whose order and repetition mean nothing. */
  static final String SET = "<set>";

  /** What tells the rows of a factor apart, as if it were a column. */
  static final Scalar ROW = Constant.keyword("<row>");

  /**
   * A column of a factor.
   *
   * @param inner what it is within the factor's source: a value, a position or {@link #ROW}
   * @param origin the table and column that it is a copy of, or ""
   */
  record Leaf(Factor.Id factor, Scalar inner, String origin) {}

  /**
   * A value of a block that is no factor, such as a subquery. The call's first operands are the
   * source's arguments.
   */
  record Nested(Sealed source, Scalar inner) {}

  /** Another use of a block, and how to read the first one's values from it. */
  record Copy(Block block, UnaryOperator<Scalar> values) {}

  /** Conditions that are moved into shared CTEs can multiply them, so only so many are. */
  private static final int MAX_REWRITES = 2000;

  final Simplifier simplifier;
  private final List<Leaf> leaves = new ArrayList<>();
  private final List<Nested> nested = new ArrayList<>();
  private final IdentityHashMap<Scalar, Integer> draws = new IdentityHashMap<>();
  private int rewrites;

  /**
   * A grouping's rows are taken to differ whenever its input's do, even if only in their
   * repetition.
   */
  boolean countsRepeats;

  /** The hashes of the rows that groupings read, repeats included. */
  final Set<String> groupedRows = new HashSet<>();

  Symbols(Simplifier simplifier) {
    this.simplifier = simplifier;
  }

  @SuppressWarnings("ReferenceEquality") // Canonical forms are shared.
  static boolean same(Scalar first, Scalar second) {
    return first == second;
  }

  static boolean contains(List<Scalar> all, Scalar wanted) {
    return all.stream().anyMatch(each -> same(each, wanted));
  }

  static boolean is(Scalar scalar, String name) {
    return scalar instanceof Apply call && call.is(name);
  }

  static Scalar isNotNull(Scalar value) {
    return Apply.of("not", Apply.of("is null", value));
  }

  static int position(Scalar inner) {
    return Integer.parseInt(((Constant) inner).value());
  }

  /**
   * Whether it only tests columns for NULL, or compares them with numbers and words, which no
   * conversion of a column alters.
   */
  static boolean isPlainTest(Scalar condition) {
    return condition instanceof Apply test
        && switch (test.name()) {
          case "and", "or", "not" -> test.arguments().stream().allMatch(Symbols::isPlainTest);
          case "is null" -> test.argument(0) instanceof Scalar.Ref;
          case "=", "<>", "<", "<=", "in" ->
              test.arguments().stream().filter(Scalar.Ref.class::isInstance).count() == 1
                  && test.arguments().stream()
                      .allMatch(
                          operand ->
                              operand instanceof Scalar.Ref
                                  || (operand instanceof Constant literal
                                      && (literal.number() != null
                                          || (!test.is("<")
                                              && !test.is("<=")
                                              && literal
                                                  .value()
                                                  .chars()
                                                  .noneMatch(Character::isDigit)))));
          default -> false;
        };
  }

  boolean mayRewrite() {
    return rewrites++ < MAX_REWRITES;
  }

  /** A number for each call of a function such as {@code random()}, as it is written. */
  int draw(Scalar call) {
    return draws.computeIfAbsent(call, key -> draws.size());
  }

  /** A value that the simplifier knows nothing about. */
  Scalar call(String label, List<Scalar> operands) {
    return simplifier.simplify(new Apply("<value>", label, operands, "", DataTypes.UNKNOWN));
  }

  Scalar call(String label, Scalar... operands) {
    return call(label, List.of(operands));
  }

  Scalar set(List<Scalar> members) {
    return simplifier.simplify(new Apply(SET, "", members, "", DataTypes.UNKNOWN));
  }

  /** The column of a factor. It is the same object each time. */
  Scalar column(Factor.Id factor, Scalar inner, DataType type, String origin, boolean neverNull) {
    Scalar column = factor.columns.get(inner);
    if (column == null) {
      column = simplifier.simplify(new Scalar.Ref(new Column(leaves.size(), "", type)));
      leaves.add(new Leaf(factor, inner, origin));
      factor.columns.put(inner, column);
      if (neverNull) {
        simplifier.declareNotNull(column);
      }
      simplifier.declareLike(column, inner);
    }
    return column;
  }

  /**
   * The column that a value within a factor's source becomes. {@code padded} says that the factor
   * adds rows of NULLs.
   */
  Scalar column(Factor factor, Scalar inner, boolean padded) {
    return column(
        factor.id(), inner, inner.type(), origin(inner), !padded && simplifier.isNeverNull(inner));
  }

  Leaf leaf(Scalar column) {
    return leaves.get(((Scalar.Ref) column).column().id());
  }

  String origin(Scalar value) {
    return value instanceof Scalar.Ref ? leaf(value).origin() : "";
  }

  /** Whether both are copies of one column, and so of one type even if that is not known. */
  boolean haveOneOrigin(Scalar first, Scalar second) {
    return !origin(first).isEmpty() && origin(first).equals(origin(second));
  }

  boolean compareAlike(Scalar first, Scalar second) {
    return haveOneOrigin(first, second)
        || simplifier.assumptions().compareAlike(first.type(), second.type());
  }

  boolean areInterchangeable(Scalar first, Scalar second) {
    return simplifier.assumptions().areInterchangeable(first.type(), second.type());
  }

  /** What tells the rows of a block apart. */
  Scalar row(Block block) {
    List<Scalar> rows = new ArrayList<>();
    for (Factor factor : block.factors) {
      if (factor.role() != Factor.Role.LOOK_UP) {
        rows.add(column(factor.id(), ROW, DataTypes.UNKNOWN, "", false));
      }
    }
    return set(rows);
  }

  /** Whether a block has a row. */
  Scalar exists(Sealed source, List<Scalar> arguments) {
    return nest(Simplifier.EXISTS, new Nested(source, Scalar.TRUE), arguments, DataTypes.BOOLEAN);
  }

  /** A value of a block's rows, which also depends on {@code operands} of the present row. */
  Scalar query(Block block, String label, Scalar inner, List<Scalar> operands, DataType type) {
    Sealed source = new Sealed(this, block, Sealed.Form.OTHER, call(label), List.of(inner));
    return nest(
        "<query>",
        new Nested(source, inner),
        Stream.concat(source.parameters().stream(), operands.stream()).toList(),
        type);
  }

  private Scalar nest(String name, Nested value, List<Scalar> operands, DataType type) {
    nested.add(value);
    return declared(
        simplifier.simplify(
            new Apply(name, String.valueOf(nested.size() - 1), operands, "", type)));
  }

  /** What a call stands for, or null if it is no nested block. */
  @Nullable Nested nested(Scalar scalar) {
    return scalar instanceof Apply call && (call.is(Simplifier.EXISTS) || call.is("<query>"))
        ? nested.get(Integer.parseInt(call.detail()))
        : null;
  }

  /** Tells the simplifier what it knows of a window function, which it no longer sees. */
  private Scalar declared(Scalar scalar) {
    Nested value = nested(scalar);
    Scalar inner =
        value == null
            ? scalar
            : is(value.inner(), SORTED) ? ((Apply) value.inner()).argument(0) : value.inner();
    if (value != null && inner instanceof Scalar.Aggregate) {
      if (simplifier.isNeverNull(inner)) {
        simplifier.declareNotNull(scalar);
      }
      simplifier.declareLike(scalar, inner);
    }
    return scalar;
  }

  /** The columns that a value reads. */
  List<Scalar> columns(Scalar value) {
    List<Scalar> columns = new ArrayList<>();
    collect(value, Collections.newSetFromMap(new IdentityHashMap<>()), columns);
    return columns;
  }

  private static void collect(Scalar value, Set<Scalar> seen, List<Scalar> columns) {
    if (!(value instanceof Constant) && seen.add(value)) {
      if (value instanceof Scalar.Ref) {
        columns.add(value);
      }
      for (Scalar child : Scalars.children(value)) {
        collect(child, seen, columns);
      }
    }
  }

  /** The columns of other blocks that a block and some values over it read. */
  List<Scalar> outerColumns(Block block, List<Scalar> values) {
    List<Scalar> columns = new ArrayList<>();
    Set<Scalar> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Set<Factor.Id> own = new HashSet<>();
    for (Factor factor : block.factors) {
      own.add(factor.id());
      factor.arguments().forEach(value -> collect(value, seen, columns));
    }
    for (List<Scalar> part : List.of(block.conditions, block.order, values)) {
      part.forEach(value -> collect(value, seen, columns));
    }
    columns.removeIf(column -> own.contains(leaf(column).factor()));
    return columns;
  }

  /** A function that replaces the columns in a value, and simplifies what changes. */
  UnaryOperator<Scalar> substitution(UnaryOperator<Scalar> column) {
    IdentityHashMap<Scalar, Scalar> done = new IdentityHashMap<>();
    return value -> substitute(value, column, done);
  }

  private Scalar substitute(Scalar value, UnaryOperator<Scalar> column, Map<Scalar, Scalar> done) {
    Scalar result = done.get(value);
    if (result == null) {
      if (value instanceof Scalar.Ref) {
        result = column.apply(value);
      } else if (Scalars.children(value).stream()
          .allMatch(child -> same(child, substitute(child, column, done)))) {
        result = value;
      } else {
        result =
            declared(
                simplifier.simplify(Scalars.map(value, child -> substitute(child, column, done))));
      }
      done.put(value, result);
    }
    return result;
  }

  /** A value over the columns of one factor, as a value within that factor's source. */
  Scalar inner(Scalar value) {
    return substitution(column -> leaf(column).inner()).apply(value);
  }

  /** Another use of a block, with factors of its own and with arguments in place of parameters. */
  Copy copy(Block block, List<Scalar> parameters, List<Scalar> arguments) {
    Map<Factor.Id, Factor.Id> twins = new HashMap<>();
    block.factors.forEach(factor -> twins.put(factor.id(), new Factor.Id()));
    IdentityHashMap<Scalar, Scalar> given = new IdentityHashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      given.put(parameters.get(i), arguments.get(i));
    }
    UnaryOperator<Scalar> move =
        substitution(
            column -> {
              Leaf leaf = leaf(column);
              Factor.Id twin = twins.get(leaf.factor());
              return twin == null
                  ? given.getOrDefault(column, column)
                  : column(
                      twin,
                      leaf.inner(),
                      column.type(),
                      leaf.origin(),
                      simplifier.isNeverNull(column));
            });
    Block copy = new Block();
    for (Factor factor : block.factors) {
      copy.factors.add(
          new Factor(
              Objects.requireNonNull(twins.get(factor.id())),
              factor.source(),
              factor.role(),
              Scalars.map(factor.arguments(), move)));
    }
    copy.conditions.addAll(Scalars.map(block.conditions, move));
    copy.order.addAll(Scalars.map(block.order, move));
    return new Copy(copy, move);
  }
}
