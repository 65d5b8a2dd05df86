package grainline.sql.diff;

import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.diff.Fingerprint.Typing;
import grainline.sql.grain.Shortcuts;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What may differ between the results of two queries.
 *
 * @param rows the rows may differ, and with them every column
 * @param changed columns of both whose values may differ; {@code *} stands for unknown ones
 * @param renamed for a new column that is an old one under another name, the old name
 * @param hash identifies this pair of meanings, however the two are written
 */
public record Difference(
    boolean rows,
    Set<String> changed,
    Set<String> removed,
    Map<String, String> renamed,
    String hash) {
  public static final Difference NONE = new Difference(false, Set.of(), Set.of(), Map.of(), "");

  /**
   * The least difference that any of the levels of reliance on keys can prove. It has the hash that
   * supposed types give, unless those hide a part of it.
   */
  public static Difference between(
      BoundQuery before,
      Inputs beforeInputs,
      BoundQuery after,
      Inputs afterInputs,
      List<Reliance> levels) {
    IdentityHashMap<BoundQuery, Shortcuts> derived = new IdentityHashMap<>();
    BiFunction<Reliance, Typing, Difference> compare =
        (level, typing) ->
            compare(
                before,
                () -> new Normalizer(before, beforeInputs, level, typing, derived),
                after,
                () -> new Normalizer(after, afterInputs, level, typing, derived));
    Difference supposed = least(levels, level -> compare.apply(level, Typing.SUPPOSED));
    if (supposed.rows) {
      return supposed;
    }
    Difference known = least(levels, level -> compare.apply(level, Typing.KNOWN));
    if (known.isWithin(supposed)) {
      return supposed;
    }
    Difference proved = known.meet(least(levels, level -> compare.apply(level, Typing.NONE)));
    return proved.isWithin(supposed) ? supposed : proved;
  }

  /**
   * A join that repeats the rows under a grouping, and so changes a sum, is told as a change to the
   * rows. Its groups may be the same, but the join is the cause.
   */
  private static Difference compare(
      BoundQuery before, Supplier<Normalizer> old, BoundQuery after, Supplier<Normalizer> now) {
    Normalizer first = old.get();
    Normalizer second = now.get();
    Difference found = of(before, first.fingerprint(), after, second.fingerprint());
    return found.rows || found.changed.isEmpty() || first.groupsSameRowsAs(second)
        ? found
        : of(
            before,
            old.get().countingRepeats().fingerprint(),
            after,
            now.get().countingRepeats().fingerprint());
  }

  private static Difference least(List<Reliance> levels, Function<Reliance, Difference> compare) {
    Difference least = null;
    for (Reliance level : levels) {
      Difference found = compare.apply(level);
      if (least == null
          || (least.rows && !found.rows)
          || (!found.rows && found.changed.size() < least.changed.size())) {
        least = found;
      }
      if (!least.rows && least.changed.isEmpty()) {
        break;
      }
    }
    return Objects.requireNonNull(least);
  }

  /** Whether it finds nothing that the other, whose rows are the same, does not. */
  private boolean isWithin(Difference other) {
    return !rows
        && other.changed.containsAll(changed)
        && renamed.entrySet().containsAll(other.renamed.entrySet());
  }

  /** What neither of two proofs shows to be the same. */
  private Difference meet(Difference other) {
    if (rows || other.rows) {
      return other.rows ? this : other;
    }
    Set<String> both = new LinkedHashSet<>(changed);
    both.retainAll(other.changed);
    Map<String, String> either = new LinkedHashMap<>(renamed);
    other.renamed.forEach(either::putIfAbsent);
    return new Difference(false, both, removed, either, hash);
  }

  public boolean isEmpty() {
    return !rows && changed.isEmpty() && removed.isEmpty();
  }

  /** Whether the result may have this column without naming it. */
  private static boolean hides(BoundQuery query, String name) {
    return query.rests().stream().anyMatch(rest -> !rest.except().contains(name));
  }

  private static Difference of(
      BoundQuery before, Fingerprint old, BoundQuery after, Fingerprint now) {
    boolean rows = !old.rows().equals(now.rows());
    boolean sameRests = !rows && Objects.equals(old.columns().get("*"), now.columns().get("*"));
    Set<String> changed = new LinkedHashSet<>();
    Set<String> removed = new LinkedHashSet<>();
    Set<String> passedOn = new LinkedHashSet<>();
    old.columns()
        .forEach(
            (name, hash) -> {
              if (!now.columns().containsKey(name)) {
                if (!hides(after, name)
                    || (sameRests
                        && hasNewName(hash, old, now)
                        && standsBesideRests(before, name))) {
                  removed.add(name);
                } else if (!rows) {
                  (isPassedOn(before, name, after) ? passedOn : changed).add(name);
                }
              } else if (!rows && !hash.equals(now.columns().get(name))) {
                changed.add(name);
              }
            });
    for (BoundQuery.Rest rest : after.rests()) {
      for (String name : rest.except()) {
        if (!old.columns().containsKey(name) && hides(before, name) && !hides(after, name)) {
          (now.columns().containsKey(name) ? changed : removed).add(name);
        }
      }
    }
    Map<String, String> renamed = new LinkedHashMap<>();
    // A star passes on a column that its table has renamed, and may still hide the old name.
    for (String name : Stream.concat(removed.stream(), passedOn.stream()).toList()) {
      now.columns()
          .forEach(
              (other, hash) -> {
                if (!rows
                    && !old.columns().containsKey(other)
                    && hash.equals(old.columns().get(name))
                    && (removed.contains(name) || isPassedOn(after, other, before))) {
                  renamed.putIfAbsent(other, name);
                }
              });
    }
    List<String> parts = new ArrayList<>(List.of(old.rows(), now.rows()));
    Stream.concat(changed.stream(), removed.stream())
        .sorted()
        .forEach(name -> parts.add(name + old.columns().get(name) + now.columns().get(name)));
    if (rows) {
      new TreeMap<>(now.columns())
          .forEach((name, hash) -> parts.add(old.columns().containsKey(name) ? name + hash : ""));
      parts.removeIf(String::isEmpty);
    }
    return new Difference(rows, changed, removed, renamed, Hasher.digest(parts));
  }

  /** A column that is only dropped may be one that a star's table has gained. */
  private static boolean hasNewName(String hash, Fingerprint old, Fingerprint now) {
    return now.columns().entrySet().stream()
        .anyMatch(
            each -> !old.columns().containsKey(each.getKey()) && each.getValue().equals(hash));
  }

  /**
   * Whether the query names an output itself, beside columns of unknown names. A table cannot have
   * a name twice, so it is none of those.
   */
  private static boolean standsBesideRests(BoundQuery query, String name) {
    return query.rests().stream().noneMatch(rest -> rest.except().contains(name))
        && starred(query, new Stars(new Definitions(query)))
            .flatMap(scan -> scan.columns().stream())
            .noneMatch(column -> column.name().equals(name));
  }

  /** The scans whose columns a star passes on. A pivot's columns only read their table. */
  private static Stream<Plan.Scan> starred(BoundQuery query, Stars stars) {
    return query.rests().stream()
        .filter(BoundQuery.Rest::ofTables)
        .flatMap(rest -> stars.scans(rest.column()).stream());
  }

  /**
   * Whether an output is a table's column of that name, which a star of the other passes on too.
   */
  private static boolean isPassedOn(BoundQuery query, String name, BoundQuery other) {
    Definitions definitions = new Definitions(query);
    Stars stars = new Stars(new Definitions(other));
    if (stars.readsTwice() || new Stars(definitions).readsTwice()) {
      return false;
    }
    List<String> starred = starred(other, stars).map(scan -> scan.table().id()).toList();
    return query.outputs().stream()
        .anyMatch(
            output ->
                output.name().equals(name)
                    && definitions.resolve(new Scalar.Ref(output.column()))
                        instanceof Scalar.Ref source
                    && source.column().name().equals(name)
                    && new Stars(definitions)
                        .scans(source.column()).stream()
                            .allMatch(scan -> starred.contains(scan.table().id())));
  }
}
