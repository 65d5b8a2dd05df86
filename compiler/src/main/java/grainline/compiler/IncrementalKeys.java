package grainline.compiler;

import grainline.core.Strength;
import grainline.sources.Definition;
import grainline.sources.Rendering;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Constraint.OneRun;
import grainline.sql.schema.Constraint.Unique;
import grainline.sql.schema.Table;
import grainline.sql.text.TimeUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which keys of an incremental model's query hold for its table, which has the rows of many runs.
 *
 * <p>Two rows that agree on the columns by which runs replace rows come from one run, so a key of
 * the query is a key of the table together with those columns. Without them, a key that the query
 * makes does not last: {@code group by customer_id} gives a customer one row in each run.
 */
final class IncrementalKeys {
  private final Table result;
  private final List<Constraint> promised;
  private final @Nullable OneRun replaced;

  /** Whether a run picks its rows, and does not read again all that the last one did. */
  private final boolean readsNewRows;

  IncrementalKeys(Definition definition, Rendering rendering, Table result) {
    this.result = result;
    promised = definition.constraints().stream().map(Definition.Stated::constraint).toList();
    replaced =
        promised.stream()
            .filter(OneRun.class::isInstance)
            .map(OneRun.class::cast)
            .findFirst()
            .orElse(null);
    readsNewRows = rendering.queries().size() > 1 || (replaced != null && replaced.batch() != null);
  }

  List<Constraint> constraints() {
    Set<Constraint> lasting = new LinkedHashSet<>();
    for (Constraint constraint : result.constraints()) {
      if (constraint instanceof Unique key) {
        lasting.addAll(lasting(key));
      } else if (constraint instanceof Constraint.Determines dependency) {
        // A shop's rent may differ from run to run, so this lasts only if each run replaces all.
        if (replaced != null && replaced.columns().isEmpty()) {
          lasting.add(dependency);
        }
      } else if (!(constraint instanceof Constraint.DisjointWindows)) {
        lasting.add(constraint);
      }
    }
    return List.copyOf(lasting);
  }

  private List<Constraint> lasting(Unique key) {
    List<Constraint> keys = new ArrayList<>();
    List<String> scope = replaced == null ? List.of() : replaced.columns();
    if (replaced != null && !spansBatches(replaced)) {
      if (key.columns().containsAll(scope)) {
        return within(key, key.columns(), replaced, replaced.strength());
      }
      if (scope.stream()
              .allMatch(
                  column ->
                      key.columns().contains(column) || key.derivation().implied().contains(column))
          || hasBatchPeriod(key, replaced)) {
        return within(key, key.columns(), replaced, Strength.ASSUMED);
      }
      if (!isKey(scope)) {
        List<String> both =
            Stream.concat(key.columns().stream(), scope.stream()).distinct().toList();
        keys.addAll(within(key, both, replaced, replaced.strength()));
      }
    }
    // Replacing by more columns than the key says that the table is meant to repeat it.
    boolean meantToRepeat = scope.containsAll(key.columns());
    if (!key.derivation().made() && readsNewRows && !meantToRepeat) {
      String reason = key.reason() + "; incremental runs add no row that is there already";
      keys.add(new Unique(key.columns(), key.strict(), Strength.ASSUMED, reason));
    } else if (!meantToRepeat && isKey(scope)) {
      // Two keys of one model most often stand for each other.
      keys.add(new Constraint.Probable(key.columns()));
    }
    return keys;
  }

  private boolean isKey(List<String> columns) {
    return !columns.isEmpty()
        && Stream.concat(result.constraints().stream(), promised.stream())
            .anyMatch(
                constraint ->
                    constraint instanceof Unique key
                        && Set.copyOf(key.columns()).equals(Set.copyOf(columns)));
  }

  private static List<Constraint> within(
      Unique key, List<String> columns, OneRun run, Strength strength) {
    String reason = key.reason() + "; " + run.reason();
    boolean mayFail = key.mayFail() || run.strength() == Strength.ASSUMED;
    boolean whole = run.columns().isEmpty();
    // To replace rows by a hash is to declare that it does not collide.
    boolean vouched = !mayFail && run.columns().containsAll(key.columns());
    Unique sure =
        new Unique(
            columns,
            key.strict() && whole,
            vouched ? strength : key.strength().weakest(strength),
            reason,
            mayFail,
            Constraint.Derivation.GIVEN);
    // NULL matches no row to replace, so the next run may add that row again.
    return key.strict() && !whole
        ? List.of(sure, new Unique(columns, true, Strength.ASSUMED, reason))
        : List.of(sure);
  }

  /** Whether many batches give one event time, as daily ones do for the start of a month. */
  private boolean spansBatches(OneRun run) {
    TimeUnit batch = run.batch();
    return batch != null && periods(run.columns()).anyMatch(unit -> !unit.determines(batch));
  }

  private boolean hasBatchPeriod(Unique key, OneRun run) {
    TimeUnit batch = run.batch();
    return batch != null && periods(key.columns()).anyMatch(unit -> unit.determines(batch));
  }

  private Stream<TimeUnit> periods(List<String> columns) {
    return result.constraints().stream()
        .flatMap(
            constraint ->
                constraint instanceof Constraint.Period period && columns.contains(period.column())
                    ? Stream.of(period.unit())
                    : Stream.empty());
  }

  /** The constraints of the full build that the incremental run is known to keep. */
  static List<Constraint> shared(Table first, @Nullable Table later) {
    List<Constraint> theirs = later == null ? List.of() : later.constraints();
    List<Constraint> shared = new ArrayList<>();
    for (Constraint constraint : first.constraints()) {
      if (constraint instanceof Constraint.Repeats
          || constraint instanceof Constraint.NotAdditive
          || constraint instanceof Constraint.Probable) {
        shared.add(constraint);
      } else {
        theirs.stream()
            .flatMap(other -> both(constraint, other).stream())
            .min(Comparator.comparing(Constraint::strength))
            .ifPresent(shared::add);
      }
    }
    return shared;
  }

  private static Optional<Constraint> both(Constraint own, Constraint other) {
    Strength strength = own.strength().weakest(other.strength());
    return Optional.ofNullable(
        switch (own) {
          case Unique a when other instanceof Unique b && a.columns().containsAll(b.columns()) ->
              new Unique(
                  a.columns(),
                  a.strict() && b.strict(),
                  strength,
                  a.reason(),
                  a.mayFail() || b.mayFail(),
                  new Constraint.Derivation(
                      a.derivation().made() || b.derivation().made(), a.derivation().implied()));
          case Constraint.NotNull a
              when other instanceof Constraint.NotNull b && a.column().equals(b.column()) ->
              new Constraint.NotNull(a.column(), strength, a.reason());
          case Constraint.Values a
              when other instanceof Constraint.Values b && a.column().equals(b.column()) ->
              new Constraint.Values(
                  a.column(),
                  Stream.concat(a.values().stream(), b.values().stream()).distinct().toList(),
                  strength,
                  a.reason());
          default -> own.equals(other) ? own : null;
        });
  }
}
