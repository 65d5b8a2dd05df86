package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.view.RevisionView;
import grainline.sql.diff.ColumnChange;
import grainline.sql.diff.Difference;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.diff.HiddenReads;
import grainline.sql.diff.Inputs;
import grainline.sql.diff.PlanDiff;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Table;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the queries of two versions of one table. */
final class QueryComparison {
  /** Each model that is read through is bound again for every reader. */
  private static final int MAX_THROUGH = 4;

  private final Comparison comparison;
  private final RevisionView base;
  private final RevisionView head;
  private final Compiled old;
  private final Compiled now;

  /**
   * The plans of each version's queries, the new ones over the tables as the change leaves them.
   */
  final List<BoundQuery> before;

  final List<BoundQuery> after;

  /** With {@code lazily}, both are known to bind, and that waits until a plan is asked for. */
  QueryComparison(Comparison comparison, Compiled old, Compiled now, boolean lazily) {
    this.comparison = comparison;
    base = comparison.base;
    head = comparison.head;
    this.old = old;
    this.now = now;
    Supplier<List<BoundQuery>> was = () -> base.bind(old, base::table);
    Supplier<List<BoundQuery>> is = () -> head.bind(now, comparison::table);
    before = lazily ? Lazy.list(old.queries().size(), was) : was.get();
    after = lazily ? Lazy.list(now.queries().size(), is) : is.get();
  }

  static boolean sameSql(Compiled old, Compiled now) {
    return old.isSameAs(now)
        || old.queries().stream()
            .map(query -> query.query().sql())
            .toList()
            .equals(now.queries().stream().map(query -> query.query().sql()).toList());
  }

  /** Whether both versions have queries, and all of them parse. */
  boolean isBound() {
    return !before.isEmpty() && !after.isEmpty();
  }

  /**
   * Logic that moves between a model and a parent shows only when the parent is read through.
   *
   * @param spread whether the changes upstream count, or are taken as given
   */
  Difference difference(boolean spread) {
    Difference found = withSharedLogic(difference(spread, Set.of()), spread);
    return spread ? withEditedCases(found) : found;
  }

  private Difference withSharedLogic(Difference plain, boolean spread) {
    Set<String> through =
        head.parents(now.id()).stream()
            .filter(id -> mayShareLogic(comparison.change(id)))
            .collect(Collectors.toSet());
    if (through.isEmpty() || (!plain.rows() && plain.changed().isEmpty()) || sameSql(old, now)) {
      return plain;
    }
    Difference whole = difference(spread, through);
    return !whole.rows() && (plain.rows() || whole.changed().size() < plain.changed().size())
        ? whole
        : plain;
  }

  /**
   * A reader that tests for one result of a CASE is not touched by an edit to the arm for another,
   * which shows only when the models down from that CASE are read through.
   */
  private Difference withEditedCases(Difference plain) {
    if (!plain.rows() && plain.changed().isEmpty()) {
      return plain;
    }
    Set<String> through = new LinkedHashSet<>();
    collectRevalued(now.id(), through);
    if (through.size() > MAX_THROUGH || through.stream().noneMatch(this::editsCase)) {
      return plain;
    }
    Difference whole = difference(true, through);
    if (whole.rows() || plain.rows()) {
      return whole.rows() ? plain : whole;
    }
    Set<String> changed = new LinkedHashSet<>(plain.changed());
    changed.retainAll(whole.changed());
    return new Difference(false, changed, plain.removed(), plain.renamed(), plain.hash());
  }

  /** The models upstream whose rows are the same, and whose values differ by their SQL alone. */
  private void collectRevalued(String id, Set<String> found) {
    for (String each : head.parents(id)) {
      Change parent = comparison.change(each);
      if (found.size() <= MAX_THROUGH
          && !each.equals(now.id())
          && !parent.broken
          && !parent.total.rows()
          && !parent.total.changed().isEmpty()
          && isItsQuery(parent)
          && found.add(each)) {
        collectRevalued(each, found);
      }
    }
  }

  private boolean editsCase(String id) {
    Change change = comparison.change(id);
    return !change.own.changed().isEmpty()
        && change.diff(0).columns(ColumnChange.Recomputed.class).stream()
            .anyMatch(
                value ->
                    Scalars.any(
                        value.after().value(),
                        part -> part instanceof Scalar.Apply call && call.is("case")));
  }

  /** A run that reads the model's own table finds a renamed column there, once it is migrated. */
  private record OwnRenames(Inputs others, String id, Map<String, String> renamed)
      implements Inputs {
    @Override
    public String rows(Table table) {
      return others.rows(table);
    }

    @Override
    public String column(Table table, String name) {
      return table.id().equals(id) && renamed.containsKey(name)
          ? renamed.get(name)
          : others.column(table, name);
    }

    @Override
    public @Nullable BoundQuery inlined(Table table, List<String> read) {
      return others.inlined(table, read);
    }
  }

  /** What the model's own edit does to one of its queries. */
  PlanDiff steps(int query) {
    return query >= Math.min(before.size(), after.size())
        ? PlanDiff.NONE
        : PlanDiff.between(
            before.get(query),
            Tokens.ofBase(comparison, Set.of()),
            after.get(query),
            Tokens.ofHead(comparison, false, Set.of()));
  }

  /** Whether the edit alters something that a part which is not understood may read. */
  boolean feedsOpaquePart() {
    return IntStream.range(0, Math.min(before.size(), after.size()))
        .anyMatch(
            query ->
                HiddenReads.mayDiffer(
                    before.get(query),
                    Tokens.ofBase(comparison, Set.of()),
                    after.get(query),
                    Tokens.ofHead(comparison, false, Set.of())));
  }

  private boolean mayShareLogic(Change parent) {
    return parent.reshaped && isItsQuery(parent);
  }

  private boolean isItsQuery(Change parent) {
    return !parent.goesBeyondSelect()
        && Stream.of(base, head).allMatch(side -> comparison.isItsQuery(side, parent.id));
  }

  /**
   * A foreign key to a table whose rows have changed may no longer hold, so it is not relied on.
   */
  private Difference difference(boolean spread, Set<String> through) {
    List<Reliance> levels =
        spread
            ? List.of(Reliance.KEYS)
            : List.of(Reliance.KEYS, Reliance.KEYS_AND_REFERENCES, Reliance.NONE);
    Predicate<String> isSame =
        id -> !comparison.change(id).reshaped && !comparison.change(id).isAffected();
    List<BoundQuery> bound = spread ? after : head.bind(now, head::table);
    List<BoundQuery> current =
        new Guesses(head, now, spread ? comparison::table : head::table, isSame)
            .settled(bound, before);
    List<BoundQuery> former = new Guesses(base, old, base::table, isSame).settled(before, bound);
    Inputs was = Tokens.ofBase(comparison, through);
    Inputs is = Tokens.ofHead(comparison, spread, through);
    Difference first = Difference.between(former.getFirst(), was, current.getFirst(), is, levels);
    // Further queries are an incremental run, or the statements that write to a table.
    boolean rest = before.size() != current.size() && now.id().startsWith("table:");
    Inputs stored = new OwnRenames(is, now.id(), first.renamed());
    for (int i = 1; i < Math.min(before.size(), current.size()) && !first.rows(); i++) {
      Difference later = Difference.between(former.get(i), was, current.get(i), stored, levels);
      if (later.rows() || !first.changed().containsAll(later.changed())) {
        Set<String> changed = new LinkedHashSet<>(first.changed());
        changed.addAll(later.changed());
        first =
            new Difference(
                later.rows(),
                changed,
                first.removed(),
                first.renamed(),
                first.hash() + later.hash());
      }
    }
    return rest ? new Difference(true, Set.of(), first.removed(), Map.of(), first.hash()) : first;
  }
}
