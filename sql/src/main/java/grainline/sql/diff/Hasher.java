package grainline.sql.diff;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Hashes the rows of a finished block, and values over them. */
final class Hasher {
  /** Operators for which a repeated operand changes nothing. */
  private static final Set<String> IDEMPOTENT = Set.of("and", "or", "keys");

  /** Operators that no NULL passes. */
  private static final Set<String> COMPARISONS =
      Set.of("=", "<>", "<", "<=", "= coerced", "<> coerced", "< partial", "<= partial");

  private final Block block;
  private final IdentityHashMap<Factor, String> labels = new IdentityHashMap<>();
  private final IdentityHashMap<Term, String> exact = new IdentityHashMap<>();
  private final IdentityHashMap<Term, String> merged = new IdentityHashMap<>();

  /** Columns that the conditions equate, each mapped towards the least of its class. */
  private final Map<String, String> equal = new HashMap<>();

  /** The same for those that may also stand for one another. */
  private final Map<String, String> identical = new HashMap<>();

  private final List<Term> others = new ArrayList<>();

  Hasher(Block block) {
    this.block = block;
    Map<String, Integer> uses = new HashMap<>();
    for (Factor factor : block.factors) {
      labels.put(factor, "self");
      List<String> parts = new ArrayList<>(List.of(factor.hash));
      IdentityHashMap<Term, String> scratch = new IdentityHashMap<>();
      factor.inputs.forEach(input -> parts.add(hash(input, scratch, false)));
      String label = digest(parts);
      // Two look-ups that are alike find the same row.
      labels.put(factor, factor.lookUp ? label + 1 : label + uses.merge(label, 1, Integer::sum));
    }
    Set<String> compared = new HashSet<>();
    for (Term condition : block.conditions) {
      if (COMPARISONS.contains(condition.operator)) {
        // A row of several values can be unequal to another although a part of it is NULL.
        condition.operands.stream()
            .filter(operand -> !operand.is("row"))
            .forEach(operand -> compared.add(hash(operand, exact, false)));
      }
    }
    for (Term condition : block.conditions) {
      if (condition.is("not")
          && condition.operands.getFirst().is("is null")
          && compared.contains(
              hash(condition.operands.getFirst().operands.getFirst(), exact, false))) {
        continue;
      }
      if (condition.is("=")
          && condition.operands.stream().allMatch(operand -> operand.factor != null)) {
        if (!condition.doubted) {
          unite(identical, condition);
        }
        if (unite(equal, condition)) {
          continue;
        }
      }
      others.add(condition);
    }
  }

  /** Puts both sides of an equality in one class, and says whether they were in two. */
  private boolean unite(Map<String, String> classes, Term equality) {
    String first = root(classes, hash(equality.operands.get(0), exact, false));
    String second = root(classes, hash(equality.operands.get(1), exact, false));
    if (first.equals(second)) {
      return false;
    }
    boolean less = first.compareTo(second) < 0;
    classes.put(less ? second : first, less ? first : second);
    return true;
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

  String rows() {
    Set<String> parts = new TreeSet<>();
    for (Factor factor : block.factors) {
      if (!factor.lookUp) {
        parts.add("from " + labels.get(factor));
      }
    }
    equal.keySet().forEach(column -> parts.add(column + "=" + root(equal, column)));
    others.forEach(condition -> parts.add(value(condition)));
    return digest(List.copyOf(parts));
  }

  String value(Term term) {
    return hash(term, merged, true);
  }

  private String hash(Term term, IdentityHashMap<Term, String> known, boolean merging) {
    String hash = known.get(term);
    if (hash != null) {
      return hash;
    }
    if (term.factor != null) {
      hash = digest(Objects.requireNonNull(labels.get(term.factor)), term.token.get());
      hash = merging ? root(identical, hash) : hash;
    } else if (merging && term.is("window")) {
      // It also reads rows on which later conditions do not hold.
      hash = hash(term, exact, false);
    } else {
      Collection<String> operands =
          IDEMPOTENT.contains(term.operator) ? new TreeSet<>() : new ArrayList<>();
      term.operands.forEach(operand -> operands.add(hash(operand, known, merging)));
      List<String> parts = new ArrayList<>(operands);
      if (term.unordered) {
        Collections.sort(parts);
      }
      parts.add(term.operator);
      hash = digest(parts);
    }
    known.put(term, hash);
    return hash;
  }
}
