package grainline.workspace.rowdiff;

import grainline.core.Phrases;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.schema.Constraint;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.profile.ColumnKind;
import grainline.workspace.warehouse.Trial;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the key and the columns by which one model's versions are compared, and runs that. */
final class ModelDiff {
  /** Each key that fails its check costs a scan. */
  private static final int MAX_KEYS_TRIED = 3;

  private static final int MAX_SHOWN_VALUES = 6;

  private final Node model;
  private final Change change;
  private final Versions versions;
  private final double tolerance;
  private final List<ColumnPair> pairs = new ArrayList<>();
  private final List<String> unpaired = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final List<List<ColumnPair>> keys;

  /** Gives the mask for samples of some columns. */
  @FunctionalInterface
  interface Masks {
    SampleMask of(List<ColumnPair> columns);
  }

  /** Asks the warehouse for the columns of both versions, and for no rows. */
  ModelDiff(Node model, Comparison comparison, Versions versions, double tolerance) {
    this.model = model;
    this.versions = versions;
    this.tolerance = tolerance;
    change = comparison.change(model.id());
    List<StoredTable.Column> after = versions.columns(Side.AFTER);
    for (StoredTable.Column old : versions.columns(Side.BEFORE)) {
      StoredName.find(after, StoredTable.Column::name, old.name())
          .flatMap(now -> ColumnPair.of(old, now, versions.engine()))
          .ifPresentOrElse(pairs::add, () -> unpaired.add(old.name()));
    }
    keys = keys(comparison);
  }

  /** The keys that either revision has or seems to have. One that keeps its values comes first. */
  private List<List<ColumnPair>> keys(Comparison comparison) {
    return Stream.of(comparison.base(), comparison.head())
        .flatMap(side -> side.table(model.id()).constraints().stream())
        .sorted(Comparator.comparing(Constraint::strength))
        .flatMap(
            constraint ->
                switch (constraint) {
                  case Constraint.Unique key -> spelled(key.columns()).stream();
                  case Constraint.Probable key -> spelled(key.columns()).stream();
                  default -> Stream.<List<ColumnPair>>empty();
                })
        .distinct()
        .sorted(Comparator.comparing(key -> key.stream().anyMatch(this::isReached)))
        .limit(MAX_KEYS_TRIED)
        .toList();
  }

  /** A float is no part of a key, since its last digits may differ from run to run. */
  private Optional<List<ColumnPair>> spelled(List<String> key) {
    List<ColumnPair> found =
        key.stream()
            .flatMap(name -> StoredName.find(pairs, ColumnPair::name, name).stream())
            .filter(pair -> pair.kind() != ColumnKind.FLOAT)
            .sorted(Comparator.comparingInt(pairs::indexOf))
            .toList();
    return found.size() == key.size() ? Optional.of(found) : Optional.empty();
  }

  private boolean isReached(ColumnPair pair) {
    return isReached(pair.name()) || !pair.before().type().equals(pair.after().type());
  }

  private boolean isReached(String column) {
    return Stream.of(ColumnUse.ALL_COLUMNS, column, column.toLowerCase(Locale.ROOT))
        .anyMatch(change::alters);
  }

  private List<String> notCompared() {
    return unpaired.stream().filter(this::isReached).toList();
  }

  /** What would be done, if the first key passes its check. */
  RowDiff plan(List<RowDiff.Read> reads) {
    return RowDiff.uncounted(
        model,
        keys.isEmpty() ? RowDiff.Matching.WHOLE_ROWS : RowDiff.Matching.KEY,
        keys.isEmpty() ? List.of() : names(keys.getFirst()),
        notCompared(),
        reads,
        "This is a dry run.");
  }

  /** Without masks, no samples are taken. */
  RowDiff run(@Nullable Masks masks) {
    if (pairs.isEmpty()) {
      return RowDiff.untaken(model, "The revisions share no column that can be compared.");
    }
    for (List<ColumnPair> key : keys) {
      KeyCheck check = KeyCheck.of(versions, key);
      if (check.repeats() == 0) {
        return byKey(key, check, masks);
      }
      notes.add(
          key.isEmpty()
              ? "It had more than one row before the change."
              : "Before the change, "
                  + Phrases.count(check.repeats(), "row")
                  + " repeated a value of "
                  + String.join(", ", names(key))
                  + (check.nullable().contains(true) ? ", NULL included" : "")
                  + ", so that is no key.");
    }
    return wholeRows(masks);
  }

  private RowDiff byKey(List<ColumnPair> key, KeyCheck check, @Nullable Masks masks) {
    List<ColumnPair> values =
        pairs.stream().filter(pair -> !key.contains(pair) && isReached(pair)).toList();
    KeyedDiff diff = new KeyedDiff(versions, key, check, values, tolerance);
    KeyedDiff.Counts counts = diff.count();
    List<RowDiff.Column> columns =
        IntStream.range(0, values.size())
            .mapToObj(
                i ->
                    new RowDiff.Column(
                        values.get(i).name(),
                        counts.columns().get(i),
                        counts.columns().get(i) / (double) Math.max(1, counts.matched())))
            .toList();
    List<ColumnPair> shown =
        values.stream()
            .sorted(Comparator.comparingLong(pair -> -counts.columns().get(values.indexOf(pair))))
            .limit(MAX_SHOWN_VALUES)
            .toList();
    RowDiff.Samples samples =
        counts.added() + counts.removed() + counts.changed() + counts.repeated() == 0
            ? null
            : samples(
                masks,
                Stream.concat(key.stream(), shown.stream()).toList(),
                // The warehouse logs its queries, so a personal value is never written into one.
                mask -> diff.samples(counts, shown, mask.shows(counts.leads())));
    return new RowDiff(
        model.id(),
        model.name(),
        RowDiff.Matching.KEY,
        names(key),
        Optional.of(counts.added()),
        Optional.of(counts.removed()),
        Optional.of(counts.changed()),
        Optional.of(counts.repeated()),
        columns,
        notCompared(),
        samples,
        notes,
        List.of(),
        null);
  }

  private RowDiff wholeRows(@Nullable Masks masks) {
    MultisetDiff diff = new MultisetDiff(versions, pairs, tolerance);
    MultisetDiff.Counts counts = diff.count();
    List<ColumnPair> shown =
        pairs.stream()
            .sorted(Comparator.comparing(pair -> !isReached(pair)))
            .limit(MAX_SHOWN_VALUES)
            .sorted(Comparator.comparingInt(pairs::indexOf))
            .toList();
    RowDiff.Samples samples =
        counts.added() + counts.removed() == 0
            ? null
            : samples(masks, shown, mask -> diff.samples(shown));
    return new RowDiff(
        model.id(),
        model.name(),
        RowDiff.Matching.WHOLE_ROWS,
        List.of(),
        Optional.of(counts.added()),
        Optional.of(counts.removed()),
        Optional.empty(),
        Optional.of(counts.repeated()),
        List.of(),
        List.copyOf(unpaired),
        samples,
        notes,
        List.of(),
        null);
  }

  /** The counts stand even if the samples cannot be had. */
  private RowDiff.@Nullable Samples samples(
      @Nullable Masks masks,
      List<ColumnPair> columns,
      Function<SampleMask, List<RowDiff.Sample>> fetch) {
    if (masks == null || columns.isEmpty()) {
      return null;
    }
    if (versions.holdsPrivateValues()) {
      notes.add("No rows are shown, since its SQL holds a private value.");
      return null;
    }
    try {
      SampleMask mask = masks.of(columns);
      return mask.apply(fetch.apply(mask));
    } catch (Trial.Failure failure) {
      notes.add("No rows are shown. " + failure.getMessage());
      return null;
    }
  }

  static List<String> names(List<ColumnPair> columns) {
    return columns.stream().map(ColumnPair::name).toList();
  }
}
