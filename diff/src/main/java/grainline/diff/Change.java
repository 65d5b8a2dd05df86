package grainline.diff;

import grainline.core.Diagnostic;
import grainline.sql.Analysis;
import grainline.sql.diff.Difference;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Grain;
import grainline.sql.lineage.Lineage;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one node differs between the revisions. It is filled in once, parents first. */
public final class Change {
  public final String id;

  /** What its own edit does, given the same inputs. */
  public Difference own = Difference.NONE;

  /** What its edit and all edits upstream do together. */
  public Difference total = Difference.NONE;

  /** Problems that the change brought and that stop it from building. */
  public List<Diagnostic> faults = List.of();

  /** It, or something that it reads, will not build. */
  public boolean broken;

  /** Why its own edit cannot be judged, or "". */
  public String doubt = "";

  /** The changes to it that its query, as rendered, does not show. */
  final List<MaterializationChange> buildings = new ArrayList<>();

  /** What it depends on only through a hook, a function or a branch, and that has changed. */
  final Set<String> indirect = new TreeSet<>();

  /** The columns that its query gains. */
  final Set<String> added = new LinkedHashSet<>();

  /** The columns that its query gives, and that its table will lack until a full refresh. */
  final Set<String> absent = new LinkedHashSet<>();

  /** What is amiss until it is rebuilt in full, or "" if nothing is. */
  public String refresh = "";

  /** Whether a full build, of it and of all that it reads, gives what it did. */
  boolean onlyLaterRuns;

  final List<Unchecked> unchecked = new ArrayList<>();

  /** What one row stands for may have changed here or upstream, so its key tests prove nothing. */
  boolean grainChanged;

  /** Its readers may be bound differently: its columns or its name differ. */
  boolean reshaped;

  /** The nodes whose edits reach it. */
  public final Set<String> roots = new TreeSet<>();

  /** Its table as the edit leaves it, without constraints that the edit may have broken. */
  @Nullable Table table;

  public List<BoundQuery> before = List.of();
  public List<BoundQuery> after = List.of();

  /** The analysis of each query of {@code after}. */
  public List<Analysis> analyses = List.of();

  private @Nullable Grain grainBefore;

  Change(String id) {
    this.id = id;
  }

  /** The grain of the first query of {@code before}. */
  Grain grainBefore() {
    if (grainBefore == null) {
      grainBefore = Deriver.derive(before.getFirst());
    }
    return grainBefore;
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
    Set<String> changed = new LinkedHashSet<>(total.changed());
    changed.addAll(more.changed());
    total =
        total.rows() || more.rows()
            ? new Difference(true, Set.of(), total.removed(), Map.of(), "")
            : new Difference(false, changed, total.removed(), total.renamed(), total.hash());
  }

  /** Adds what other nodes' changes do to it in a way that its query does not show. */
  void inherit(Difference more, List<Change> causes) {
    if (!causes.isEmpty() && (more.rows() || !total.changed().containsAll(more.changed()))) {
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
