package grainline.diff;

import grainline.sql.Analysis;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.PlanDiff;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Grain;
import grainline.sql.plan.BoundQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A node's queries in both revisions, and what is worked out from them when it is first asked for.
 */
final class Queries {
  final List<BoundQuery> before;
  final List<BoundQuery> after;

  /** The analysis of each query of {@code after}. */
  final List<Analysis> analyses;

  /** The same, or the head's own where it has them. Only what no key has a part in may be read. */
  final List<Analysis> structures;

  private final IntFunction<PlanDiff> differ;
  private final Map<Integer, PlanDiff> diffs = new HashMap<>();
  private @Nullable Grain grainBefore;

  Queries(List<BoundQuery> before, List<BoundQuery> after, IntFunction<PlanDiff> differ) {
    this(before, after, differ, List.of());
  }

  /** {@code known} has the stored analysis of each query of {@code after}, or is empty. */
  Queries(
      List<BoundQuery> before,
      List<BoundQuery> after,
      IntFunction<PlanDiff> differ,
      List<Analysis> known) {
    this.before = before;
    this.after = after;
    this.differ = differ;
    analyses = Lazy.list(after.size(), () -> after.stream().map(SqlAnalyzer::analyze).toList());
    structures = known.isEmpty() ? analyses : known;
  }

  static Queries none() {
    return created(List.of());
  }

  static Queries created(List<BoundQuery> after) {
    return new Queries(List.of(), after, query -> PlanDiff.NONE);
  }

  Grain grainBefore() {
    if (grainBefore == null) {
      grainBefore = Deriver.derive(before.getFirst());
    }
    return grainBefore;
  }

  PlanDiff diff(int query) {
    return diffs.computeIfAbsent(query, differ::apply);
  }
}
