package grainline.sql.diff;

import grainline.sql.function.Functions;
import grainline.sql.grain.Shortcuts;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Rule;
import grainline.sql.simplify.Simplifier;
import grainline.sql.syntax.SubqueryForm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Turns the expressions of a plan into canonical ones over the columns of factors. */
final class ValueNormalizer {
  private final Symbols symbols;
  private final Simplifier simplifier;
  private final Shortcuts shortcuts;
  private final Stars stars;
  private final Function<Plan, Block> normalizer;
  private final Map<Column, Scalar> values = new HashMap<>();

  /** The blocks for each row of which the present one is evaluated anew. */
  private final List<Block> enclosing = new ArrayList<>();

  ValueNormalizer(
      Symbols symbols, Shortcuts shortcuts, Stars stars, Function<Plan, Block> normalizer) {
    this.symbols = symbols;
    simplifier = symbols.simplifier;
    this.shortcuts = shortcuts;
    this.stars = stars;
    this.normalizer = normalizer;
  }

  void define(Block block, Column column, Scalar value) {
    values.put(column, value);
    block.columns.add(column);
  }

  Scalar of(Column column) {
    Scalar value = values.get(column);
    return value != null ? value : symbols.call("unbound " + column.name());
  }

  List<Scalar> of(Collection<Column> columns) {
    return columns.stream().map(this::of).toList();
  }

  List<Scalar> of(List<? extends Scalar> scalars, Block block) {
    List<Scalar> all = new ArrayList<>(scalars.size());
    scalars.forEach(scalar -> all.add(of(scalar, block)));
    return all;
  }

  Scalar of(Scalar scalar, Block block) {
    return switch (scalar) {
      case Scalar.Ref ref -> spelled(of(ref.column()), ref.spelling());
      case Constant constant -> simplifier.simplify(constant);
      case Apply apply -> apply(apply, block);
      case Scalar.Aggregate call -> aggregate(call, block, false, inner -> window(inner, block));
      case Scalar.Subquery subquery -> subquery(subquery, block, false);
    };
  }

  /** The same where NULL counts as false. */
  Scalar condition(Scalar condition, Block block) {
    if (condition instanceof Apply chain && (chain.is("and") || chain.is("or"))) {
      return simplifier.simplify(Scalars.map(chain, term -> condition(term, block)));
    }
    return condition instanceof Scalar.Subquery subquery
        ? subquery(subquery, block, true)
        : of(condition, block);
  }

  Scalar spelled(Scalar column, String spelling) {
    return spelling.isEmpty() || simplifier.assumptions().supposes()
        ? column
        : symbols.call("spelled " + spelling, column);
  }

  /** Where whole rows are compared or packed, what a star leaves out is part of the meaning. */
  List<Scalar> leftOut(Collection<Column> columns) {
    return stars.leftOut(columns).stream().map(name -> symbols.call("without " + name)).toList();
  }

  /** Normalizes a plan that may read {@code outer} columns of a block. */
  Block correlated(Plan plan, List<Column> outer, Block block) {
    enclosing.add(outer.isEmpty() ? new Block() : block);
    Block rows = normalizer.apply(plan);
    enclosing.removeLast();
    return rows;
  }

  private Scalar apply(Apply apply, Block block) {
    List<Scalar> operands = of(apply.arguments(), block);

    if (apply.is("struct")) {
      operands.addAll(leftOut(Scalars.columns(apply)));
    }
    if (!Functions.isVolatile(apply.name()) || apply.name().startsWith("<")) {
      return simplifier.simplify(apply.withArguments(operands));
    }
    // Each call of a function such as random() is a column of its own, with a value for each row.
    operands.add(symbols.row(block));
    enclosing.stream()
        .filter(outer -> !outer.factors.isEmpty())
        .forEach(outer -> operands.add(symbols.row(outer)));
    return symbols.call(
        "draw " + symbols.draw(apply) + " " + apply.name() + " " + apply.detail(), operands);
  }

  /**
   * A call over many rows, with each aggregate in its canonical form replaced by what {@code lift}
   * makes of it.
   *
   * @param inhabited it is never made over no rows
   */
  Scalar aggregate(
      Scalar.Aggregate call, Block block, boolean inhabited, UnaryOperator<Scalar> lift) {
    boolean ofRow = call.arguments().stream().anyMatch(value -> Symbols.is(value, "struct"));
    Scalar.Aggregate written =
        !ofRow && shortcuts.countsRows(call)
            ? Scalar.Aggregate.of("count", List.of(), call.window(), call.span())
                .withFilter(call.filter())
            : call;
    Scalar.Aggregate over = (Scalar.Aggregate) Scalars.map(written, operand -> of(operand, block));
    // A window with no frame of its own has the current row in it.
    boolean hasRow = inhabited || (call.isWindow() && call.frame() == null);
    return lifted(
        hasRow ? simplifier.simplifyInGroup(over) : simplifier.simplify(over), block, lift);
  }

  private Scalar lifted(Scalar value, Block block, UnaryOperator<Scalar> lift) {
    if (!(value instanceof Scalar.Aggregate call)) {
      return simplifier.simplify(Scalars.map(value, part -> lifted(part, block, lift)));
    }
    boolean sorted =
        !block.order.isEmpty() && Sorting.followsInput(call, simplifier.assumptions().dialect());
    return lift.apply(
        sorted
            ? simplifier.simplify(
                new Apply(
                    Symbols.SORTED,
                    "",
                    List.of(call, symbols.call("order", List.copyOf(block.order))),
                    "",
                    call.type()))
            : call);
  }

  /** A window function reads the rows as they are now, whichever of them later conditions drop. */
  private Scalar window(Scalar inner, Block block) {
    Scalar.Aggregate call =
        (Scalar.Aggregate) (inner instanceof Apply sorted ? sorted.argument(0) : inner);
    List<Scalar> place =
        new ArrayList<>(
            List.of(
                symbols.row(block),
                symbols.set(Objects.requireNonNullElse(call.partition(), List.of()))));
    place.addAll(call.ordering());
    return symbols.query(block.snapshot(), "window", inner, place, inner.type());
  }

  private Scalar subquery(Scalar.Subquery subquery, Block block, boolean isCondition) {
    List<Scalar> subject = of(subquery.subject(), block);
    SubqueryForm form = subquery.form();
    // IN and EXISTS do not see duplicates.
    Plan.Aggregate distinct =
        (form == SubqueryForm.IN || form == SubqueryForm.EXISTS)
                && subquery.plan() instanceof Plan.Aggregate group
                && group.form() == Plan.Aggregate.Form.DISTINCT
            ? group
            : null;
    Block rows =
        correlated(distinct == null ? subquery.plan() : distinct.input(), subquery.outer(), block);
    boolean once =
        shortcuts.matchesOnce(subquery.plan())
            && (distinct == null || shortcuts.isAlreadyDistinct(distinct));
    if (form == SubqueryForm.EXISTS) {
      return exists(rows, once);
    }
    List<Scalar> row = new ArrayList<>(of(subquery.columns()));
    List<Scalar> sought =
        subject.size() == 1 && Symbols.is(subject.getFirst(), "row")
            ? Scalars.children(subject.getFirst())
            : subject;
    if (form == SubqueryForm.IN
        && sought.size() == row.size()
        && subquery.columns().stream().noneMatch(Stars::isStar)
        && isExistence(sought, row, rows, isCondition)) {
      simplifier.fired(Rule.IN_TO_EXISTS);

      Block matches = rows.snapshot();
      for (int i = 0; i < row.size(); i++) {
        matches.conditions.add(simplifier.simplify(Apply.of("=", sought.get(i), row.get(i))));
      }
      return exists(matches, once);
    }
    if (form == SubqueryForm.ARRAY) {
      row.addAll(rows.order);
    }
    return symbols.query(
        rows, form + subquery.comparison(), symbols.call("row", row), subject, subquery.type());
  }

  /** Whether an IN is an EXISTS of equalities. Some engines take two NULLs within rows as equal. */
  private boolean isExistence(
      List<Scalar> sought, List<Scalar> row, Block rows, boolean isCondition) {
    for (int i = 0; i < row.size(); i++) {
      boolean given = simplifier.isNeverNull(sought.get(i));
      boolean listed =
          simplifier.implies(Scalars.and(rows.conditions), Symbols.isNotNull(row.get(i)));
      if (isCondition ? row.size() > 1 && !given && !listed : !given || !listed) {
        return false;
      }
    }
    return true;
  }

  /** Whether a block has a row. {@code once} says that it has one at most. */
  Scalar exists(Block rows, boolean once) {
    Sealed query =
        new Sealed(
            symbols,
            rows,
            once ? Sealed.Form.EXISTS_ONCE : Sealed.Form.EXISTS,
            Scalar.TRUE,
            List.of());
    return symbols.exists(query, query.parameters());
  }
}
