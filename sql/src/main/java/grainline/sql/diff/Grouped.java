package grainline.sql.diff;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Assumptions;
import grainline.sql.simplify.Rule;
import grainline.sql.simplify.Simplifier;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A block under a GROUP BY with no subtotals, or under DISTINCT. */
final class Grouped extends Source {
  private static final Set<String> COMPARISONS =
      Set.of("and", "or", "not", "is null", "=", "<>", "<", "<=", "<=>", "in");

  private final Symbols symbols;
  private final Simplifier simplifier;
  final Block block;

  /** The keys that tell its groups apart. */
  private final List<Scalar> keys;

  /** Those, and the keys that they determine. */
  private final List<Scalar> allKeys;

  Grouped(
      Symbols symbols,
      Block block,
      List<Scalar> keys,
      List<Scalar> allKeys,
      List<Scalar> parameters) {
    super(parameters);
    this.symbols = symbols;
    simplifier = symbols.simplifier;
    this.block = block;
    this.keys = keys;
    this.allKeys = allKeys;
  }

  @Override
  @Nullable Source filter(Scalar condition) {
    if (keys.isEmpty() || !readsOnlyKeys(condition)) {
      return null;
    }
    simplifier.fired(Rule.FILTER_THROUGH_GROUPING);
    return new Grouped(symbols, block.where(symbols.inner(condition)), keys, allKeys, parameters());
  }

  /**
   * Whether a value over its columns is the same for every row of a group. 1.0 and 1.00 are one
   * group, and two texts.
   */
  private boolean readsOnlyKeys(Scalar value) {
    return !simplifier.isVolatile(value)
        && symbols.columns(value).stream()
            .allMatch(
                column ->
                    Symbols.contains(allKeys, symbols.leaf(column).inner())
                        && (isAlikeInGroup(value, column.type())
                            || value instanceof Scalar.Ref
                            || Symbols.isPlainTest(value)));
  }

  boolean hasKeys() {
    return !keys.isEmpty();
  }

  boolean isKey(Scalar inner) {
    return Symbols.contains(allKeys, inner);
  }

  /**
   * Whether a value over a key of this type is the same on every row of a group. Equal keys may
   * differ, as 1.0 and 1.00 do, but no comparison tells them apart.
   */
  boolean isAlikeInGroup(Scalar value, DataType key) {
    return simplifier.assumptions().supposes()
        || simplifier.assumptions().isExact(key)
        || (!key.isKnown() && onlyCompares(value));
  }

  private static boolean onlyCompares(Scalar value) {
    return !(value instanceof Scalar.Apply test)
        || (COMPARISONS.contains(test.name())
            && test.arguments().stream().allMatch(Grouped::onlyCompares));
  }

  @Override
  Hashes hash(Map<Scalar, String> outer) {
    Hasher hasher = new Hasher(symbols, block, outer);
    String groups = hasher.value(symbols.set(keys));
    String allRows = hasher.rows();
    symbols.groupedRows.add(allRows);
    Function<Scalar, String> counted = value -> Hasher.digest(allRows, groups, hasher.value(value));
    Grouped finer = finer(hasher.rewritten);
    if (finer == null && symbols.countsRepeats) {
      return new Hashes(Hasher.digest(allRows, groups), hasher::value);
    }
    if (finer == null) {
      boolean nested =
          hasher.rewritten.block.factors.stream()
              .anyMatch(factor -> factor.source() instanceof Grouped);
      Hasher distinct = nested ? new Hasher(symbols, block, outer, keys) : hasher;
      return new Hashes(
          Hasher.digest(distinct.distinctRows(), distinct.value(symbols.set(keys))),
          value ->
              ignoresRepeats(value) && distinct.has(value)
                  ? distinct.value(value)
                  : counted.apply(value));
    }
    simplifier.fired(Rule.MERGE_AGGREGATES);
    List<Scalar> merged = Scalars.map(keys, key -> symbols.inner(hasher.rewritten.value(key)));
    Hashes once = new Grouped(symbols, finer.block, merged, merged, List.of()).hashes(List.of());
    return new Hashes(
        once.rows(),
        value -> {
          Scalar direct = finer.inOneStep(hasher.rewritten.value(value), merged);
          return direct == null ? counted.apply(value) : once.column().apply(direct);
        });
  }

  private boolean ignoresRepeats(Scalar value) {
    return value instanceof Scalar.Aggregate call
        ? call.distinct()
            || Functions.of(call.name(), simplifier.assumptions().dialect())
                .is(Trait.IGNORES_DUPLICATES)
        : Symbols.contains(allKeys, value);
  }

  /** The grouping that this one only gathers the groups of, or null. */
  private @Nullable Grouped finer(BlockRewriter rewritten) {
    Block input = rewritten.block;
    return parameters().isEmpty()
            && input.factors.size() == 1
            && input.conditions.isEmpty()
            && input.factors.getFirst().source() instanceof Grouped finer
            && !finer.keys.isEmpty()
            && finer.parameters().isEmpty()
            && keys.stream().allMatch(key -> finer.readsOnlyKeys(rewritten.value(key)))
        ? finer
        : null;
  }

  /**
   * A value of a coarser grouping over this one, as a value of that grouping over this one's input;
   * or null.
   */
  private @Nullable Scalar inOneStep(Scalar value, List<Scalar> coarser) {
    if (!(value instanceof Scalar.Aggregate call)) {
      return readsOnlyKeys(value) && !Symbols.is(value, Symbols.SORTED)
          ? symbols.inner(value)
          : null;
    }
    if (ignoresRepeats(call) && Scalars.children(call).stream().allMatch(this::readsOnlyKeys)) {
      return symbols.inner(call);
    }
    if (call.distinct() || !call.order().isEmpty() || !readsOnlyKeys(call.filter())) {
      return null;
    }
    Scalar filter = symbols.inner(call.filter());
    if (call.arguments().isEmpty()) {
      return call.name().equals("count") ? countOfGroups(call, filter, coarser) : null;
    }
    if (call.arguments().size() != 1
        || !(call.arguments().getFirst() instanceof Scalar.Ref ref
            && symbols.leaf(ref).inner() instanceof Scalar.Aggregate part)) {
      return null;
    }
    boolean merges =
        switch (call.name()) {
          case "min", "max" -> part.name().equals(call.name());
          case "sum" ->
              !part.distinct()
                  && sumsAlike(part)
                  && (part.name().equals("sum")
                      || (part.name().equals("count")
                          && !coarser.isEmpty()
                          && filter.equals(Scalar.TRUE)));
          default -> false;
        };
    return merges
        ? simplifier.simplify(part.withFilter(Scalars.and(List.of(part.filter(), filter))))
        : null;
  }

  /**
   * Floats round at each step. PostgreSQL's sum of bigints is a numeric, which divides otherwise
   * than a bigint.
   */
  private boolean sumsAlike(Scalar.Aggregate part) {
    Assumptions assumptions = simplifier.assumptions();
    DataType type =
        part.arguments().isEmpty() ? DataTypes.UNKNOWN : part.arguments().getFirst().type();
    boolean widens =
        assumptions.dialect() == Dialect.POSTGRES
            && !(type instanceof DataType.Decimal || type.sameAs(DataTypes.BIGINT));
    return assumptions.supposes() || (type.family() != Family.FLOAT && !widens);
  }

  /** With one key more, the groups are that key's distinct values, and NULL if it occurs. */
  private @Nullable Scalar countOfGroups(
      Scalar.Aggregate count, Scalar filter, List<Scalar> coarser) {
    List<Scalar> further = keys.stream().filter(key -> !Symbols.contains(coarser, key)).toList();
    if (further.size() != 1) {
      return null;
    }
    Scalar present = simplifier.simplifyCondition(Symbols.isNotNull(further.getFirst()));
    boolean everyValue =
        Symbols.same(filter, present)
            || (filter.equals(Scalar.TRUE)
                && simplifier.implies(Scalars.and(block.conditions), present));
    return everyValue
        ? simplifier.simplify(
            new Scalar.Aggregate(
                "count",
                further,
                true,
                Scalar.TRUE,
                List.of(),
                null,
                "",
                count.span(),
                count.type()))
        : null;
  }
}
