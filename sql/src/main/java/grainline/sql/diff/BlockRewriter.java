package grainline.sql.diff;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Rule;
import grainline.sql.simplify.Simplifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies the rules that relate a finished block's conditions to its factors. They wait until then,
 * so that it does not matter in which CTE a condition is written.
 */
final class BlockRewriter {
  /** The block in its normal form. */
  final Block block;

  private final Symbols symbols;
  private final Simplifier simplifier;

  /** What has become of the columns of factors that were taken apart, in order. */
  private final List<UnaryOperator<Scalar>> moves = new ArrayList<>();

  /** If {@code distinct} is not null, only the distinct values of those expressions count. */
  BlockRewriter(Symbols symbols, Block original, @Nullable List<Scalar> distinct) {
    this.symbols = symbols;
    simplifier = symbols.simplifier;
    block = original.snapshot();
    if (!block.conditions.isEmpty() || distinct != null) {
      do {
        simplifyConditions();
      } while ((undoOuterJoin() || joinExists() || (distinct != null && openGrouping(distinct)))
          && symbols.mayRewrite());
      pushConditions();
    }
  }

  /** A value of the original block, over the rewritten one. */
  Scalar value(Scalar original) {
    Scalar value = original;
    for (UnaryOperator<Scalar> move : moves) {
      value = move.apply(value);
    }
    return value;
  }

  private void simplifyConditions() {
    List<Scalar> terms = simplifier.conjuncts(Scalars.and(List.copyOf(block.conditions)));
    block.conditions.clear();
    block.conditions.addAll(terms);
  }

  /** Makes one left join an inner join or a NOT EXISTS, and says whether it did. */
  private boolean undoOuterJoin() {
    Set<Factor.Id> matched = null;
    for (int i = 0; i < block.factors.size(); i++) {
      Factor factor = block.factors.get(i);
      if (factor.source() instanceof Sealed right && right.form == Sealed.Form.LEFT_JOIN) {
        matched =
            matched != null
                ? matched
                : simplifier.notNullWhere(
                    Scalars.and(List.copyOf(block.conditions)),
                    value ->
                        value instanceof Scalar.Ref
                            ? Set.of(symbols.leaf(value).factor())
                            : Set.of());
        if (matched.contains(factor.id())) {
          simplifier.fired(Rule.OUTER_TO_INNER_JOIN);
          open(i, right.block, inner -> true);
          return true;
        }
        if (block.conditions.removeIf(condition -> failsEveryMatch(condition, factor, right))) {
          simplifier.fired(Rule.ANTI_JOIN);
          block.conditions.add(
              simplifier.simplify(
                  Apply.of(
                      "not", symbols.exists(right.as(Sealed.Form.EXISTS), factor.arguments()))));
          // Its columns can still be read, and are NULL.
          block.factors.set(
              i,
              new Factor(
                  factor.id(),
                  right.as(Sealed.Form.OTHER),
                  Factor.Role.LOOK_UP,
                  factor.arguments()));
          return true;
        }
      }
    }
    return false;
  }

  private boolean failsEveryMatch(Scalar condition, Factor factor, Sealed right) {
    return condition instanceof Apply test
        && test.is("is null")
        && test.argument(0) instanceof Scalar.Ref column
        && symbols.leaf(column).factor().equals(factor.id())
        && simplifier.implies(
            Scalars.and(right.block.conditions), Symbols.isNotNull(symbols.leaf(column).inner()));
  }

  /**
   * Puts the input of one grouping in its place if only its keys are read, and says whether it did.
   */
  private boolean openGrouping(List<Scalar> distinct) {
    List<Scalar> read = new ArrayList<>(block.conditions);
    read.addAll(Scalars.map(distinct, this::value));
    block.factors.forEach(factor -> read.addAll(factor.arguments()));
    for (int i = 0; i < block.factors.size(); i++) {
      Factor factor = block.factors.get(i);
      if (factor.source() instanceof Grouped grouping
          && grouping.hasKeys()
          && read.stream().allMatch(value -> readsOnlyKeys(value, factor, grouping))) {
        simplifier.fired(Rule.DISTINCT_OF_DISTINCT);
        open(i, grouping.block, grouping::isKey);
        return true;
      }
    }
    return false;
  }

  private boolean readsOnlyKeys(Scalar value, Factor factor, Grouped grouping) {
    return symbols.columns(value).stream()
        .map(symbols::leaf)
        .allMatch(
            leaf ->
                !leaf.factor().equals(factor.id())
                    || (grouping.isKey(leaf.inner())
                        && grouping.isAlikeInGroup(value, leaf.inner().type())));
  }

  /**
   * Replaces a factor by the block within it. Only the values that {@code survives} accepts can be
   * read afterwards.
   */
  private void open(int position, Block within, Predicate<Scalar> survives) {
    Factor factor = block.factors.remove(position);
    Symbols.Copy copy = symbols.copy(within, factor.source().parameters(), factor.arguments());
    UnaryOperator<Scalar> move =
        symbols.substitution(
            column -> {
              Symbols.Leaf leaf = symbols.leaf(column);
              return !leaf.factor().equals(factor.id()) || !survives.test(leaf.inner())
                  ? column
                  : Symbols.same(leaf.inner(), Symbols.ROW)
                      ? symbols.row(copy.block())
                      : copy.values().apply(leaf.inner());
            });
    moves.add(move);
    block.factors.replaceAll(other -> other.withArguments(move));
    block.conditions.replaceAll(move);
    block.factors.addAll(position, copy.block().factors);
    block.conditions.addAll(copy.block().conditions);
  }

  /** Makes one EXISTS a join, and says whether it did. */
  private boolean joinExists() {
    for (int i = 0; i < block.conditions.size(); i++) {
      Symbols.Nested nested = symbols.nested(block.conditions.get(i));
      if (nested != null && Symbols.is(block.conditions.get(i), Simplifier.EXISTS)) {
        Sealed query = nested.source();
        Block joined = query.form == Sealed.Form.EXISTS_ONCE ? query.block : distinctMatches(query);
        if (joined != null) {
          simplifier.fired(Rule.SEMI_JOIN);
          Block copy =
              symbols
                  .copy(joined, query.parameters(), Scalars.children(block.conditions.remove(i)))
                  .block();
          block.factors.addAll(copy.factors);
          block.conditions.addAll(copy.conditions);
          return true;
        }
      }
    }
    return false;
  }

  /**
   * The distinct values that a query equates with outer ones, under those equalities. Null if it is
   * correlated in another way.
   */
  private @Nullable Block distinctMatches(Sealed query) {
    Block input = query.block.snapshot();
    input.conditions.clear();
    input.order.clear();
    Block joined = new Block();
    List<Scalar> keys = new ArrayList<>();
    List<Scalar> outer = new ArrayList<>();
    Predicate<Scalar> isParameter = column -> Symbols.contains(query.parameters(), column);
    for (Scalar condition : simplifier.conjuncts(Scalars.and(query.block.conditions))) {
      if (symbols.columns(condition).stream().noneMatch(isParameter)) {
        input.conditions.add(condition);
        continue;
      }
      if (!(condition instanceof Apply equality && equality.is("="))) {
        return null;
      }
      int side = symbols.columns(equality.argument(0)).stream().anyMatch(isParameter) ? 0 : 1;
      Scalar given = equality.argument(side);
      Scalar key = equality.argument(1 - side);
      if (!symbols.columns(given).stream().allMatch(isParameter)
          || !symbols.compareAlike(given, key)
          || Symbols.is(given, "collate")) {
        return null;
      }
      outer.add(given);
      keys.add(key);
    }
    if (keys.isEmpty() || !symbols.outerColumns(input, keys).isEmpty()) {
      return null;
    }
    Factor distinct =
        new Factor(new Grouped(symbols, input, keys, keys, List.of()), Factor.Role.REQUIRED);
    joined.factors.add(distinct);
    for (int i = 0; i < keys.size(); i++) {
      joined.conditions.add(
          simplifier.simplify(
              Apply.of("=", outer.get(i), symbols.column(distinct, keys.get(i), false))));
    }
    return joined;
  }

  /** Moves each condition that reads one grouping or union alone into it. */
  private void pushConditions() {
    if (block.factors.stream()
        .noneMatch(
            factor ->
                factor.source() instanceof Grouped || factor.source() instanceof Combination)) {
      return;
    }
    spreadOverEqualities();
    block.conditions.removeIf(this::push);
  }

  private boolean push(Scalar condition) {
    List<Factor.Id> read =
        symbols.columns(condition).stream()
            .map(column -> symbols.leaf(column).factor())
            .distinct()
            .toList();
    for (int i = 0; i < block.factors.size() && read.size() == 1; i++) {
      Factor factor = block.factors.get(i);
      Source narrowed =
          factor.id().equals(read.getFirst()) ? factor.source().filtered(condition) : null;
      if (narrowed != null && symbols.mayRewrite()) {
        block.factors.set(i, factor.with(narrowed));
        return true;
      }
    }
    return false;
  }

  /**
   * Repeats a test of one column for each that is equated with it, so that it reaches every side.
   */
  private void spreadOverEqualities() {
    List<Apply> equalities = new ArrayList<>();
    for (Scalar condition : block.conditions) {
      if (condition instanceof Apply test
          && test.is("=")
          && test.argument(0) instanceof Scalar.Ref
          && test.argument(1) instanceof Scalar.Ref
          && symbols.areInterchangeable(test.argument(0), test.argument(1))) {
        equalities.add(test);
      }
    }
    int before = block.conditions.size();
    for (int i = 0; i < before && !equalities.isEmpty(); i++) {
      Scalar condition = block.conditions.get(i);
      List<Scalar> equal = symbols.columns(condition);
      for (int next = 0;
          equal.size() > next
              && (next > 0 || equal.size() == 1)
              && !simplifier.isVolatile(condition);
          next++) {
        for (Apply equality : equalities) {
          Scalar other =
              equality.argument(Symbols.same(equality.argument(0), equal.get(next)) ? 1 : 0);
          if (Symbols.contains(equality.arguments(), equal.get(next))
              && !Symbols.contains(equal, other)) {
            equal.add(other);
            block.conditions.add(symbols.substitution(column -> other).apply(condition));
          }
        }
      }
    }
    if (block.conditions.size() > before) {
      simplifyConditions();
    }
  }
}
