package grainline.diff;

import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.sql.Analysis;
import grainline.sql.diff.ColumnChange;
import grainline.sql.diff.Difference;
import grainline.sql.diff.PlanDiff;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Grain;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one node differs between the revisions. {@link Comparison} fills it in once, parents first,
 * and outside this package it can only be read.
 */
public final class Change {
  final String id;

  /** What its own edit does, given the same inputs. */
  Difference own = Difference.NONE;

  /** What its edit and all edits upstream do together. */
  Difference total = Difference.NONE;

  /** Problems that the change brought and that stop it from building. */
  List<Diagnostic> faults = List.of();

  /** It, or something that it reads, will not build. */
  boolean broken;

  /** Why its own edit cannot be judged, or "". */
  String doubt = "";

  /** The changes to it that its query, as rendered, does not show. */
  final List<MaterializationChange> buildings = new ArrayList<>();

  /** What it depends on only through a hook, a function or a branch, and that has changed. */
  final Set<String> indirect = new TreeSet<>();

  /** For a changed column of which only some fields may differ, the paths of those. */
  final Map<String, Set<List<String>>> fields = new HashMap<>();

  /** The columns that its query gains. */
  final Set<String> added = new LinkedHashSet<>();

  /** The columns that its query gives, and that its table will lack until a full refresh. */
  final Set<String> absent = new LinkedHashSet<>();

  /** What is amiss until it is rebuilt in full, or "" if nothing is. */
  String refresh = "";

  /** Whether a full build, of it and of all that it reads, gives what it did. */
  boolean onlyLaterRuns;

  final List<Unchecked> unchecked = new ArrayList<>();

  /** What one row stands for may have changed here or upstream, so its key tests prove nothing. */
  boolean grainChanged;

  /** Its readers may be bound differently: its columns or its name differ. */
  public boolean reshaped;

  /** The nodes whose edits reach it. */
  final Set<String> roots = new TreeSet<>();

  /** Its table as the edit leaves it, without constraints that the edit may have broken. */
  @Nullable Table table;

  List<BoundQuery> before = List.of();
  List<BoundQuery> after = List.of();

  /** The analysis of each query of {@code after}. */
  List<Analysis> analyses = List.of();

  private @Nullable Grain grainBefore;

  /** What its own edit does to each of its queries, once that is asked for. */
  IntFunction<PlanDiff> differ = query -> PlanDiff.NONE;

  private final Map<Integer, PlanDiff> diffs = new HashMap<>();

  Change(String id) {
    this.id = id;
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
    return Collections.unmodifiableList(buildings);
  }

  public Set<String> indirect() {
    return Collections.unmodifiableSet(indirect);
  }

  public Set<String> absent() {
    return Collections.unmodifiableSet(absent);
  }

  public String refresh() {
    return refresh;
  }

  public List<Unchecked> unchecked() {
    return Collections.unmodifiableList(unchecked);
  }

  public boolean grainChanged() {
    return grainChanged;
  }

  public Set<String> roots() {
    return Collections.unmodifiableSet(roots);
  }

  public List<BoundQuery> before() {
    return before;
  }

  public List<BoundQuery> after() {
    return after;
  }

  public List<Analysis> analyses() {
    return analyses;
  }

  /** The grain of the first query of {@code before}. */
  public Grain grainBefore() {
    if (grainBefore == null) {
      grainBefore = Deriver.derive(before.getFirst());
    }
    return grainBefore;
  }

  /** What its own edit does to one of its queries, step by step. */
  public PlanDiff diff(int query) {
    return diffs.computeIfAbsent(query, differ::apply);
  }

  /**
   * The first of its queries in which a step differs. A model's second is that of its incremental
   * runs.
   */
  public int editedQuery() {
    return IntStream.range(0, Math.min(before.size(), after.size()))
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
        : goesBeyondSelect() || before.isEmpty() || before.size() != after.size()
            ? Direction.EITHER
            : IntStream.range(0, before.size())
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

  /** Notes why it will not build, unless that is known already. */
  void fail(List<Diagnostic> causes) {
    if (!broken && !causes.isEmpty()) {
      faults = causes;
      broken = true;
    }
  }

  /** Adds to what may differ in all. */
  void widen(Difference more) {
    fields.keySet().removeIf(column -> more.rows() || more.changed().contains(column));
    Set<String> changed = new LinkedHashSet<>(total.changed());
    changed.addAll(more.changed());
    total =
        total.rows() || more.rows()
            ? new Difference(true, Set.of(), total.removed(), Map.of(), "")
            : new Difference(false, changed, total.removed(), total.renamed(), total.hash());
  }

  /** Adds what other nodes' changes do to it in a way that its query does not show. */
  void inherit(Difference more, List<Change> causes) {
    if (!causes.isEmpty()
        && (more.rows()
            || !total.changed().containsAll(more.changed())
            || more.changed().stream().anyMatch(fields::containsKey))) {
      widen(more);
      causes.forEach(cause -> indirect.add(cause.id));
    }
  }

  /** Whether it may use what a difference of its parent alters. */
  boolean uses(Change parent, Difference difference) {
    if (parent.broken || alters(difference, "*") || !faults.isEmpty() || analyses.isEmpty()) {
      return true;
    }
    return analyses.stream()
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
