package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.ChangedFiles;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Phrases;
import grainline.sources.BuildConfig;
import grainline.sources.BuildConfig.Storage;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.sql.schema.Table;
import grainline.sql.text.Dialect;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a changed query does to a table that keeps its rows from one run to the next. */
final class StoredRows {
  private static final String REFRESH = "rebuild it in full along with this change";

  private final Comparison comparison;
  private final ChangeDraft change;
  private final Compiled now;
  private final BuildConfig build;

  StoredRows(Comparison comparison, ChangeDraft change, Compiled now) {
    this.comparison = comparison;
    this.change = change;
    this.now = now;
    build = now.definition().build();
  }

  /** Judges a table that both revisions have, once its queries have been compared. */
  void judge(Compiled old, List<Change> parents) {
    BuildConfig before = old.definition().build();
    findAdded(old);
    boolean incremental =
        before.materialized().startsWith("incremental")
            && build.materialized().startsWith("incremental");
    if (incremental || build.storage() == Storage.SNAPSHOT) {
      rowChoice(parents);
    }
    if (before.storage().isIncremental() && build.storage().isIncremental()) {
      columns();
    }
    change.onlyLaterRuns =
        change.isAffected()
            && change.buildings.isEmpty()
            && change.indirect.isEmpty()
            && !old.queries().isEmpty()
            && !now.queries().isEmpty()
            && old.queries().getFirst().query().sql().equals(now.queries().getFirst().query().sql())
            && parents.stream().allMatch(parent -> parent.onlyLaterRuns || !parent.isAffected());
    if (incremental
        && !change.onlyLaterRuns
        && change.refresh.isEmpty()
        && (change.total.rows()
            || !change.total.changed().isEmpty()
            || !change.buildings.isEmpty())) {
      change.refresh = "the stored rows keep the old logic";
    }
    if (build.storage() == Storage.RELOADED) {
      seed(old);
    }
  }

  /** DuckDB fills the old table by position, and the others by name. */
  private void seed(Compiled old) {
    if (!change.added.isEmpty()
        || (change.reshaped && now.definition().dialect() == Dialect.DUCKDB)) {
      change.refresh = "the seed will not load as written";
      change.buildings.add(
          MaterializationChange.of(
                  Code.BROKEN_REFERENCE,
                  "has other columns than its table, which dbt seed keeps, so it will not load as written",
                  "run dbt seed --full-refresh along with this change, or set full_refresh: true for seeds")
              .identified(now.table().columns().toString())
              .under(Code.NEEDS_FULL_REFRESH));
    } else if (change.reshaped || !Seeds.retyped(old, now).isEmpty()) {
      change.refresh = "the seed's table keeps its old columns and types";
    }
  }

  /** A column that YAML newly lists for a source, and that a star passes on, was there before. */
  private void findAdded(Compiled old) {
    if (!change.reshaped
        || (change.queries.analyses.isEmpty() && build.storage() == Storage.EXTERNAL)) {
      return;
    }
    Set<String> known =
        old.table().columns().stream().map(Table.Column::name).collect(Collectors.toSet());
    if (!old.table().open()) {
      now.table().columns().stream()
          .map(Table.Column::name)
          .filter(name -> !known.contains(name))
          .forEach(change.added::add);
      return;
    }
    for (Lineage.Output output : outputs()) {
      boolean passedOn =
          output.uses().size() == 1
              && output.uses().getFirst().column().equals(output.name())
              && !comparison.change(output.uses().getFirst().table()).added.contains(output.name());
      if (!known.contains(output.name()) && !passedOn && !output.opaque()) {
        change.added.add(output.name());
      }
    }
  }

  private List<Lineage.Output> outputs() {
    return change.queries.analyses.isEmpty()
        ? List.of()
        : change.queries.analyses.getFirst().lineage().outputs();
  }

  private Stream<ColumnUse> mentions() {
    return change.queries.analyses.stream()
        .flatMap(analysis -> analysis.lineage().mentions().stream());
  }

  /** A run finds the rows to read and replace by some columns, so other values keep other rows. */
  private void rowChoice(List<Change> parents) {
    Map<String, String> deciding = new LinkedHashMap<>();
    build.columns().stream()
        .filter(named -> named.need() == BuildConfig.Need.CHOOSES_ROWS)
        .forEach(
            named ->
                deciding.merge(
                    named.column(),
                    named.setting(),
                    (one, other) -> other.equals("unique_key") ? other : one));
    mentions()
        .filter(use -> use.table().equals(change.id))
        .forEach(use -> deciding.putIfAbsent(use.column(), "incremental filter"));
    boolean tracksAll =
        build.storage() == Storage.SNAPSHOT && build.meaning("check_cols").equals("all");
    Optional<String> own =
        deciding.keySet().stream()
            .filter(change.own.changed()::contains)
            .min(Comparator.comparing(column -> !"unique_key".equals(deciding.get(column))));
    if (own.isPresent() && change.buildings.isEmpty()) {
      String setting = Objects.requireNonNull(deciding.get(own.get()));
      change.buildings.add(
          setting.equals("unique_key")
              ? MaterializationChange.of(
                  Code.POPULATION_CHANGE,
                  "has other values in its unique_key "
                      + build.text(setting)
                      + ", so a run may not find the stored rows that it should replace",
                  REFRESH)
              : MaterializationChange.of(
                      Code.POPULATION_CHANGE,
                      "has other values in "
                          + own.get()
                          + ", by which its "
                          + setting
                          + " chooses rows",
                      REFRESH)
                  .identified(""));
    }
    if (tracksAll && (!change.added.isEmpty() || !change.total.removed().isEmpty())) {
      List<String> columns =
          Stream.concat(change.added.stream(), change.total.removed().stream()).toList();
      change.buildings.add(
          MaterializationChange.of(
                  Code.POPULATION_CHANGE,
                  "checks all of its columns, so "
                      + (change.added.isEmpty()
                          ? "without " + Phrases.some(columns, 5) + " it records fewer changes"
                          : "with "
                              + Phrases.some(columns, 5)
                              + " it records a new version of every row"),
                  "list the columns to compare in check_cols")
              .identified(""));
    }
    for (Change parent : build.storage() == Storage.MICROBATCH ? parents : List.<Change>of()) {
      String column = eventTime(parent);
      if (parent.total.removed().contains(column)
          && build.meaning(BuildConfig.BATCH_FILTERS).contains(column)) {
        change.fail(
            List.of(
                Diagnostic.problem(
                    change.id,
                    Code.INVALID_CONFIG,
                    now.definition().node().location(),
                    "its batches filter "
                        + comparison.head.name(parent.id)
                        + " by its event_time "
                        + column
                        + ", which is gone",
                    "keep the column, or change the event_time")));
      }
    }
    boolean batches =
        build.storage() == Storage.MICROBATCH
            && parents.stream().anyMatch(parent -> parent.alters(eventTime(parent)));
    if (batches
        || (tracksAll && !change.total.changed().isEmpty())
        || deciding.keySet().stream().anyMatch(change.total.changed()::contains)) {
      change.widen(Change.allRows(""));
    }
  }

  private String eventTime(Change parent) {
    Compiled table = comparison.head.relation(parent.id);
    return table == null ? "" : table.definition().build().meaning("event_time");
  }

  private void columns() {
    String policy = build.text("on_schema_change");
    boolean appends = policy.equals("append_new_columns") || policy.equals("sync_all_columns");
    List<String> lost = List.copyOf(change.total.removed());
    List<String> gained = List.copyOf(change.added);
    if (!lost.isEmpty() && !appends) {
      fails("loses " + Phrases.some(lost, 5), policy);
    } else if (!gained.isEmpty() && policy.equals("fail")) {
      fails("gains " + Phrases.some(gained, 5), policy);
    } else if (!gained.isEmpty()) {
      change.refresh =
          appends
              ? "the stored rows will have no " + Phrases.some(gained, 5)
              : "the table will lack " + Phrases.some(gained, 5);
      change.absent.addAll(appends ? List.of() : gained);
    }
  }

  private void fails(String what, String policy) {
    change.refresh = "the next incremental run will fail";
    change.buildings.add(
        MaterializationChange.of(
                Code.BROKEN_REFERENCE,
                what
                    + ", so its next incremental run will fail under on_schema_change='"
                    + (policy.isEmpty() ? "ignore" : policy)
                    + "'",
                REFRESH + ", or set on_schema_change to sync_all_columns")
            .identified("")
            .under(Code.NEEDS_FULL_REFRESH));
  }

  /** Finds the columns that it reads, or passes on, which a parent's table will not have. */
  void absentInputs() {
    if (now.metadata().tables().stream().allMatch(id -> comparison.change(id).absent.isEmpty())) {
      return;
    }
    Predicate<ColumnUse> absent =
        use -> !use.guessed() && comparison.change(use.table()).absent.contains(use.column());
    List<ColumnUse> read = mentions().filter(absent).toList();
    // A macro that lists a table's columns will ask the warehouse, and so not name it.
    String text =
        read.isEmpty() ? "" : String.join(" ", Unrendered.written(comparison.head, now, true));
    read.stream()
        .filter(use -> ChangedFiles.names(text, Set.of(use.column())))
        .findFirst()
        .ifPresent(
            use ->
                change.buildings.add(
                    MaterializationChange.of(
                            Code.BROKEN_REFERENCE,
                            "will fail: it reads "
                                + use.column()
                                + ", which "
                                + comparison.head.name(use.table())
                                + " will not have until a full refresh",
                            "rebuild the incremental model in full along with this change, or set its on_schema_change to append_new_columns")
                        .identified("")
                        .under(Code.NEEDS_FULL_REFRESH)
                        .from(now.queries().getFirst().query().locate(use.span().start()), "")));
    outputs().stream()
        .filter(output -> output.uses().stream().anyMatch(absent))
        .forEach(output -> change.absent.add(output.name()));
  }
}
