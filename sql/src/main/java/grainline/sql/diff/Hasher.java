package grainline.sql.diff;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Rule;
import grainline.sql.simplify.Simplifier;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Hashes the rows of a finished block, and values over them. */
final class Hasher {
  /** Operators for which a repeated operand changes nothing. */
  private static final Set<String> IDEMPOTENT = Set.of("and", "or", Symbols.SET);

  final BlockRewriter rewritten;
  private final Symbols symbols;
  private final Map<Factor.Id, Factor> factors = new HashMap<>();
  private final Map<Factor.Id, String> labels = new HashMap<>();
  private final Map<Factor.Id, Source.Hashes> sources = new HashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private final IdentityHashMap<Scalar, String> exact;
  private final IdentityHashMap<Scalar, String> merged = new IdentityHashMap<>();

  /** Columns that the conditions equate, each mapped towards the least of its class. */
  private final Map<String, String> equal = new HashMap<>();

  /** The same for those that may also stand for one another. */
  private final Map<String, String> identical = new HashMap<>();

  private final Set<String> conditions = new TreeSet<>();

  /** {@code outer} has the hashes of the columns of enclosing blocks. */
  Hasher(Symbols symbols, Block block, Map<Scalar, String> outer) {
    this(symbols, block, outer, null);
  }

  /** The same for a block of which only the {@code distinct} values of some expressions count. */
  Hasher(Symbols symbols, Block block, Map<Scalar, String> outer, @Nullable List<Scalar> distinct) {
    this.symbols = symbols;
    rewritten = new BlockRewriter(symbols, block, distinct);
    exact = new IdentityHashMap<>();
    outer.forEach(exact::put);
    rewritten.block.factors.forEach(factor -> factors.put(factor.id(), factor));
    rewritten.block.factors.forEach(this::label);
    List<Scalar> others = new ArrayList<>();
    for (Scalar condition : rewritten.block.conditions) {
      if (condition instanceof Apply test
          && test.is("=")
          && test.arguments().stream().allMatch(Scalar.Ref.class::isInstance)
          && symbols.compareAlike(test.argument(0), test.argument(1))
          && !hash(test.argument(0), false).equals(hash(test.argument(1), false))) {
        if (symbols.areInterchangeable(test.argument(0), test.argument(1))) {
          unite(identical, test);
        }
        unite(equal, test);
      } else {
        others.add(condition);
      }
    }
    equal.keySet().forEach(column -> conditions.add(column + "=" + root(equal, column)));
    others.forEach(condition -> conditions.add(hash(condition, true)));
  }

  private String label(Factor factor) {
    String label = labels.get(factor.id());
    if (label == null) {
      Source.Hashes source =
          factor
              .source()
              .hashes(factor.arguments().stream().map(argument -> hash(argument, false)).toList());
      sources.put(factor.id(), source);
      // Two look-ups that are alike find the same row.
      label =
          source.rows()
              + (factor.role() == Factor.Role.LOOK_UP
                  ? 1
                  : uses.merge(source.rows(), 1, Integer::sum));
      labels.put(factor.id(), label);
    }
    return label;
  }

  private void unite(Map<String, String> classes, Apply equality) {
    String first = root(classes, hash(equality.argument(0), false));
    String second = root(classes, hash(equality.argument(1), false));
    if (!first.equals(second)) {
      boolean less = first.compareTo(second) < 0;
      classes.put(less ? second : first, less ? first : second);
    }
  }

  static String digest(List<String> parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part : parts) {
        digest.update((part.length() + ":" + part).getBytes(StandardCharsets.UTF_8));
      }
      return HexFormat.of().formatHex(digest.digest(), 0, 12);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java has SHA-256", e);
    }
  }

  static String digest(String... parts) {
    return digest(List.of(parts));
  }

  private static String root(Map<String, String> classes, String column) {
    String root = column;
    for (String next = classes.get(root); next != null; next = classes.get(root)) {
      root = next;
    }
    return root;
  }

  /** The hash of its rows. */
  String rows() {
    return rows(true);
  }

  /**
   * The hash of its rows where their repetition does not count. A left join then shows only in the
   * values that read it.
   */
  String distinctRows() {
    return rows(false);
  }

  private String rows(boolean repeats) {
    Set<String> parts = new TreeSet<>(conditions);
    for (Factor factor : rewritten.block.factors) {
      if (factor.role() == Factor.Role.OPTIONAL && !repeats) {
        symbols.simplifier.fired(Rule.IGNORE_REPEATS);
      } else if (factor.role() != Factor.Role.LOOK_UP) {
        parts.add("from " + label(factor));
      }
    }
    return digest(List.copyOf(parts));
  }

  /** Whether a value can still be read. An aggregate of a grouping that was opened cannot. */
  boolean has(Scalar value) {
    return symbols.columns(rewritten.value(value)).stream()
        .allMatch(
            column ->
                exact.containsKey(column) || factors.containsKey(symbols.leaf(column).factor()));
  }

  String value(Scalar value) {
    return hash(rewritten.value(value), true);
  }

  private String hash(Scalar value, boolean merging) {
    IdentityHashMap<Scalar, String> known = merging ? merged : exact;
    String hash = known.get(value);
    if (hash == null) {
      hash =
          switch (value) {
            case Scalar.Ref ref ->
                merging ? root(identical, hash(ref, false)) : column(symbols.leaf(ref));
            case Constant constant -> constant.kind().name() + ":" + constant.value();
            case Apply call -> call(call, merging);
            case Scalar.Aggregate call -> aggregate(call, merging);
            case Scalar.Subquery subquery ->
                throw new IllegalStateException("A subquery is a nested block by now");
          };
      known.put(value, hash);
    }
    return hash;
  }

  private List<String> hash(List<Scalar> values, boolean merging) {
    List<String> hashes = new ArrayList<>(values.size() + 3);
    for (Scalar value : values) {
      hashes.add(hash(value, merging));
    }
    return hashes;
  }

  private String column(Symbols.Leaf leaf) {
    String label = label(Objects.requireNonNull(factors.get(leaf.factor())));
    return digest(
        label,
        Symbols.same(leaf.inner(), Symbols.ROW)
            ? "<row>"
            : Objects.requireNonNull(sources.get(leaf.factor())).column().apply(leaf.inner()));
  }

  private String call(Apply call, boolean merging) {
    List<String> parts = hash(call.arguments(), merging);
    Symbols.Nested nested = symbols.nested(call);
    if (nested != null) {
      List<String> arguments = parts.subList(0, nested.source().parameters().size());
      Source.Hashes source = nested.source().hashes(List.copyOf(arguments));
      arguments.clear();
      Collections.addAll(parts, call.name(), source.rows(), source.column().apply(nested.inner()));
      return digest(parts);
    }
    if (IDEMPOTENT.contains(call.name())) {
      parts = new ArrayList<>(new TreeSet<>(parts));
      if (parts.size() == 1 && !call.is(Symbols.SET)) {
        return parts.getFirst();
      }
    } else if (symbols.simplifier.isUnordered(call)) {
      Collections.sort(parts);
    }
    Collections.addAll(parts, call.name(), call.detail(), call.spelling());
    return digest(parts);
  }

  /** An aggregate's filter, without the terms that every row of the block passes. */
  private Scalar filter(Scalar.Aggregate call) {
    Simplifier simplifier = symbols.simplifier;
    Scalar given = Scalars.and(rewritten.block.conditions);
    return simplifier.simplifyCondition(
        Scalars.and(
            simplifier.conjuncts(call.filter()).stream()
                .filter(term -> !simplifier.implies(given, term))
                .toList()));
  }

  private String aggregate(Scalar.Aggregate call, boolean merging) {
    List<Scalar> partition = call.partition();
    return digest(
        call.name(),
        String.valueOf(call.distinct()),
        Sorting.options(call, symbols.simplifier.assumptions().dialect()),
        digest(hash(call.arguments(), merging)),
        hash(filter(call), merging),
        digest(hash(call.ordering(), merging)),
        partition == null ? "" : hash(symbols.set(partition), merging));
  }
}
