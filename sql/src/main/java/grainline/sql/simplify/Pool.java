package grainline.sql.simplify;

import grainline.sql.function.Functions;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Keeps one object for each canonical expression, so that they are compared by identity. An
 * expression that reads another twice shares it, and walking it as a tree could take exponential
 * time: nothing in this package calls {@code hashCode} on one.
 */
final class Pool {

  /** The rank sorts operands, and depends only on what the expression says. */
  private record Entry(int id, long rank, boolean isVolatile) {}

  private final Map<List<Object>, Scalar> byKey = new HashMap<>();
  private final IdentityHashMap<Scalar, Entry> entries = new IdentityHashMap<>();

  Pool() {
    List.of(Scalar.TRUE, Scalar.FALSE, Scalar.NULL).forEach(this::intern);
  }

  @SuppressWarnings("ReferenceEquality") // Two calls of random() are equal, and are not the same.
  static boolean same(Scalar first, Scalar second) {
    return first == second;
  }

  static boolean is(Scalar scalar, String operator) {
    return scalar instanceof Apply apply && apply.is(operator);
  }

  static Scalar operand(Scalar scalar, int position) {
    return ((Apply) scalar).argument(position);
  }

  static boolean contains(List<Scalar> all, Scalar wanted) {
    for (Scalar scalar : all) {
      if (same(scalar, wanted)) {
        return true;
      }
    }
    return false;
  }

  static Set<Scalar> newSet() {
    return Collections.newSetFromMap(new IdentityHashMap<>(4));
  }

  boolean has(Scalar scalar) {
    return entries.containsKey(scalar);
  }

  private Entry entry(Scalar scalar) {
    return Objects.requireNonNull(entries.get(scalar));
  }

  boolean isVolatile(Scalar scalar) {
    return entry(scalar).isVolatile();
  }

  /**
   * The one object for an expression whose children are in the pool. Each volatile call is its own.
   */
  Scalar intern(Scalar scalar) {
    if (has(scalar)) {
      return scalar;
    }
    List<Scalar> children = Scalars.children(scalar);
    List<Integer> ids = new ArrayList<>(children.size());
    long rank =
        switch (scalar) {
          case Scalar.Ref ref -> ref.column().id();
          case Constant constant ->
              constant.value().hashCode() * 31L + constant.kind().name().length();
          case Apply apply -> apply.name().hashCode() * 31L + apply.detail().hashCode();
          case Scalar.Aggregate call -> call.name().hashCode();
          case Scalar.Subquery subquery -> subquery.keywords().hashCode();
        };
    boolean drawn = scalar instanceof Apply apply && Functions.isVolatile(apply.name());
    boolean isVolatile = drawn;
    for (Scalar child : children) {
      Entry entry = entry(child);
      ids.add(entry.id());
      rank = Long.rotateLeft((rank + 1) * 0x9E3779B97F4A7C15L, 29) + entry.rank();
      isVolatile |= entry.isVolatile();
    }
    Scalar known = drawn ? null : byKey.putIfAbsent(List.of(head(scalar), ids), scalar);
    if (known != null) {
      return known;
    }
    entries.put(scalar, new Entry(entries.size(), rank, isVolatile));
    return scalar;
  }

  /** All that tells an expression from another with the same children. */
  private static Object head(Scalar scalar) {
    return switch (scalar) {
      case Scalar.Ref ref -> List.of(ref.column(), ref.type().name(), ref.spelling());
      case Apply apply -> List.of(apply.name(), apply.detail(), apply.spelling());

      case Constant constant -> constant;
      default -> Scalars.map(scalar, child -> Scalar.NULL);
    };
  }

  Scalar call(String name, List<Scalar> arguments, DataType type) {
    return intern(new Apply(name, "", List.copyOf(arguments), "", type));
  }

  Scalar test(String name, Scalar... arguments) {
    return call(name, List.of(arguments), DataTypes.BOOLEAN);
  }

  Scalar number(BigDecimal value) {
    return intern(Constant.of(value));
  }

  /** The operands in their canonical order, with literals last. */
  List<Scalar> sorted(List<Scalar> operands) {
    List<Scalar> sorted = new ArrayList<>(operands);
    sorted.sort(
        Comparator.comparing((Scalar operand) -> operand instanceof Constant)
            .thenComparingLong(operand -> entry(operand).rank()));
    return sorted;
  }
}
