package grainline.diff;

import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.sql.Analysis;
import grainline.sql.diff.ColumnChange;
import grainline.sql.diff.Difference;
import grainline.sql.diff.PlanDiff;
import grainline.sql.grain.Grain;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one node differs between the revisions. */
public final class Change {
  final String id;

  /** What its own edit does, given the same inputs. */
  final Difference own;

  /** What its edit and all edits upstream do together. */
  final Difference total;

  /** Problems that the change brought and that stop it from building. */
  final List<Diagnostic> faults;

  /** It, or something that it reads, will not build. */
  final boolean broken;

  /** Why its own edit cannot be judged, or "". */
  final String doubt;

  /** The changes to it that its query, as rendered, does not show. */
  final List<MaterializationChange> buildings;

  /** What it depends on only through a hook, a function or a branch, and that has changed. */
  final Set<String> indirect;

  /** For a changed column of which only some fields may differ, the paths of those. */
  final Map<String, Set<List<String>>> fields;

  /** The columns that its query gains. */
  final Set<String> added;

  /** The columns that its query gives, and that its table will lack until a full refresh. */
  final Set<String> absent;

  /** What is amiss until it is rebuilt in full, or "" if nothing is. */
  final String refresh;

  /** Whether a full build, of it and of all that it reads, gives what it did. */
  final boolean onlyLaterRuns;

  final List<Unchecked> unchecked;

  /** What one row stands for may have changed here or upstream, so its key tests prove nothing. */
  final boolean grainChanged;

  /** Its readers may be bound differently: its columns or its name differ. */
  final boolean reshaped;

  /** The nodes whose edits reach it. */
  final Set<String> roots;

  /** Its table as the edit leaves it, without constraints that the edit may have broken. */
  final @Nullable Lazy<Table> table;

  final Queries queries;

  Change(ChangeDraft draft) {
    id = draft.id;
    own = draft.own;
    total = draft.total;
    faults = List.copyOf(draft.faults);
    broken = draft.broken;
    doubt = draft.doubt;
    buildings = List.copyOf(draft.buildings);
    indirect = Collections.unmodifiableSet(new LinkedHashSet<>(draft.indirect));
    fields = Map.copyOf(draft.fields);
    added = Collections.unmodifiableSet(new LinkedHashSet<>(draft.added));
    absent = Collections.unmodifiableSet(new LinkedHashSet<>(draft.absent));
    refresh = draft.refresh;
    onlyLaterRuns = draft.onlyLaterRuns;
    unchecked = List.copyOf(draft.unchecked);
    grainChanged = draft.grainChanged;
    reshaped = draft.reshaped;
    roots = Collections.unmodifiableSet(new LinkedHashSet<>(draft.roots));
    table = draft.table;
    queries = draft.queries;
  }

  public boolean reshaped() {
    return reshaped;
  }

  public String id() {
    return id;
  }

  public Difference own() {
    return own;
  }

  public Difference total() {
    return total;
  }

  /**
   * For each column that is an old one under a new name, the old name. Changes upstream are taken
   * as given.
   */
  public Map<String, String> renamed() {
    Map<String, String> renamed = new LinkedHashMap<>(total.renamed());
    renamed.putAll(own.renamed());
    return renamed;
  }

  /** The ids of the tables whose rows reach its new result with no grouping or dedupe. */
  public List<String> passedOn() {
    return queries.structures.isEmpty() ? List.of() : queries.structures.getFirst().passedOn();
  }

  public List<Diagnostic> faults() {
    return faults;
  }

  public boolean broken() {
    return broken;
  }

  public String doubt() {
    return doubt;
  }

  public List<MaterializationChange> buildings() {
    return buildings;
  }

  public Set<String> indirect() {
    return indirect;
  }

  public Set<String> absent() {
    return absent;
  }

  public String refresh() {
    return refresh;
  }

  public List<Unchecked> unchecked() {
    return unchecked;
  }

  public boolean grainChanged() {
    return grainChanged;
  }

  public Set<String> roots() {
    return roots;
  }

  public List<BoundQuery> before() {
    return queries.before;
  }

  public List<BoundQuery> after() {
    return queries.after;
  }

  public List<Analysis> analyses() {
    return queries.analyses;
  }

  /** The grain of the first query of {@link #before}. */
  public Grain grainBefore() {
    return queries.grainBefore();
  }

  /** What its own edit does to one of its queries, step by step. */
  public PlanDiff diff(int query) {
    return queries.diff(query);
  }

  /**
   * The first of its queries in which a step differs. A model's second is that of its incremental
   * runs.
   */
  public int editedQuery() {
    return IntStream.range(0, Math.min(queries.before.size(), queries.after.size()))
        .filter(
            query ->
                !diff(query).rows().isEmpty()
                    || !diff(query).columns(ColumnChange.Recomputed.class).isEmpty())
        .findFirst()
        .orElse(0);
  }

  /** What its own edit can do to the number of its rows. */
  public Direction direction() {
    return !own.rows()
        ? Direction.NONE
        : goesBeyondSelect()
                || queries.before.isEmpty()
                || queries.before.size() != queries.after.size()
            ? Direction.EITHER
            : IntStream.range(0, queries.before.size())
                .mapToObj(query -> diff(query).direction())
                .reduce(Direction.NONE, Direction::and);
  }

  static Difference allRows(String hash) {
    return new Difference(true, Set.of(), Set.of(), Map.of(), hash);
  }

  public boolean isAffected() {
    return broken || !total.isEmpty();
  }

  public boolean isEdit() {
    return !own.isEmpty() || !doubt.isEmpty() || !buildings.isEmpty();
  }

  /** Whether it differs in a way that running its new SELECT would not show. */
  public boolean goesBeyondSelect() {
    return !buildings.isEmpty() || !doubt.isEmpty() || !indirect.isEmpty();
  }

  /** Whether it may use what a difference of its parent alters. */
  boolean uses(Change parent, Difference difference) {
    if (parent.broken
        || alters(difference, "*")
        || !faults.isEmpty()
        || queries.analyses.isEmpty()) {
      return true;
    }
    return queries.structures.stream()
        .map(Analysis::lineage)
        .anyMatch(lineage -> uses(lineage, parent, difference));
  }

  private static boolean uses(Lineage lineage, Change parent, Difference difference) {
    return lineage.opaqueRows()
        || lineage.opaqueColumns()
        || lineage.outputs().stream().anyMatch(Lineage.Output::opaque)
        || lineage.openStars().stream().anyMatch(star -> star.table().equals(parent.id))
        || Stream.concat(
                lineage.influences().stream(),
                lineage.outputs().stream().flatMap(output -> output.uses().stream()))
            .anyMatch(use -> use.table().equals(parent.id) && alters(difference, use.column()));
  }

  public boolean alters(String column) {
    return alters(total, column);
  }

  private static boolean alters(Difference difference, String column) {
    return difference.rows()
        || difference.changed().contains(column)
        || difference.removed().contains(column);
  }
}
