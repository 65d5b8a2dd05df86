package grainline.tools.check;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.graph.Address;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Problem;
import grainline.sources.snapshot.Digest;
import grainline.sql.SqlAnalyzer;
import grainline.sql.diff.Difference;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.diff.Inputs;
import grainline.sql.plan.BoundQuery;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares two revisions node by node, parents first. Work stops where nothing differs. */
public final class Comparison {
  /** Problems that dbt or the warehouse would stop at. */
  private static final Set<String> FATAL =
      Set.of("missing_ref", "unknown_column", "invalid_sql", "cycle", "duplicate_name");

  private static final Set<NodeType> UNREPORTED =
      Set.of(NodeType.TEST, NodeType.MACRO, NodeType.GROUP, NodeType.PROJECT, NodeType.COLUMN);

  final Side base;
  final Side head;
  final MetricChanges metrics;
  final EstateChanges estate;
  private final Map<String, Change> changes = new HashMap<>();
  private final List<Change> ordered = new ArrayList<>();

  /** Needs a deep stack. */
  public Comparison(Side base, Side head) {
    this.base = base;
    this.head = head;
    metrics = new MetricChanges(base, head, this::change);
    estate = new EstateChanges(base, head);
    head.revision().relations().keySet().forEach(this::change);
    base.revision().relations().keySet().forEach(this::change);
    head.revision().nodes().stream()
        .filter(node -> !UNREPORTED.contains(node.type()))
        .forEach(node -> change(node.id()));
  }

  public Side base() {
    return base;
  }

  public Side head() {
    return head;
  }

  /** Every node's change, parents first. */
  List<Change> changes() {
    return ordered;
  }

  /** The nodes whose rows or values may differ, or that will not build, parents first. */
  public List<Node> affected() {
    List<Node> affected = new ArrayList<>();
    for (Change change : ordered) {
      Node node = head.node(change.id);
      if (node != null
          && change.isAffected()
          && node.type() != NodeType.SOURCE
          && (change.broken || base.node(change.id) != null)) {
        affected.add(node);
      }
    }
    return affected;
  }

  /** The models that are new, or whose SQL differs in any way. */
  public List<Node> rewritten() {
    List<Node> rewritten = new ArrayList<>();
    for (Change change : ordered) {
      Compiled now = head.relation(change.id);
      Compiled old = base.relation(change.id);
      if (now != null && (old == null || !sameSql(old, now)) && !now.queries().isEmpty()) {
        rewritten.add(now.definition().node());
      }
    }
    return rewritten;
  }

  Change change(String id) {
    Change change = changes.get(id);
    if (change != null) {
      return change;
    }
    change = new Change(id);
    changes.put(id, change);
    List<Change> parents = new ArrayList<>();
    for (String parent : head.parents(id)) {
      parents.add(change(parent));
    }
    faults(change, parents);
    Compiled old = base.relation(id);
    Compiled now = head.relation(id);
    if (old != null && now != null) {
      compare(change, old, now, parents);
    } else if (now != null) {
      change.reshaped = true;
      change.regrained = parents.stream().anyMatch(parent -> parent.regrained);
      analyze(change, now);
      if (parents.stream().anyMatch(Change::isAffected)) {
        change.total = inherited(change, now, parents);
      }
    } else if (old != null) {
      change.reshaped = true;
    } else if (!estate.compare(change, parents) && !metrics.compare(change, parents)) {
      reader(change, parents);
    }
    blame(change, parents);
    ordered.add(change);
    return change;
  }

  /** Finds the edits that reach a node. */
  private void blame(Change change, List<Change> parents) {
    if (change.isEdit()
        || (!change.faults.isEmpty()
            && parents.stream().allMatch(parent -> parent.roots.isEmpty()))) {
      change.roots.add(change.id);
    }
    List<Change> causes =
        parents.stream()
            .filter(parent -> change.isAffected() && parent.isAffected() && matters(parent, change))
            .toList();
    for (Change parent : causes) {
      if (change.uses(parent, parent.total)) {
        boolean ownEdit =
            !parent.doubt.isEmpty() || parent.building != null || change.uses(parent, parent.own);
        parent.roots.stream()
            .filter(root -> ownEdit || !root.equals(parent.id))
            .forEach(change.roots::add);
      }
    }
    if (change.roots.isEmpty()) {
      causes.forEach(parent -> change.roots.addAll(parent.roots));
    }
  }

  /** What the edits upstream do to a new model, through which they may reach an old one. */
  private Difference inherited(Change change, Compiled now, List<Change> parents) {
    if (change.after.size() != 1
        || now.understanding() != Understanding.ANALYZED
        || parents.stream().anyMatch(parent -> parent.total.rows())) {
      return Change.allRows("");
    }
    return Difference.between(
        change.after.getFirst(),
        new Tokens(head, base, this::change, false),
        change.after.getFirst(),
        new Tokens(head, base, this::change, true),
        List.of(Reliance.NONE));
  }

  /** A column that is gone does not touch a reader that was mended along with it. */
  private boolean matters(Change parent, Change reader) {
    boolean onlyRemoves =
        !parent.broken && !parent.total.rows() && parent.total.changed().isEmpty();
    return !onlyRemoves || !reader.isEdit() || !reader.faults.isEmpty();
  }

  private void faults(Change change, List<Change> parents) {
    Set<String> known =
        base.problems(change.id).stream()
            .map(Problem::message)
            .collect(Collectors.toCollection(HashSet::new));
    Compiled old = base.relation(change.id);
    Compiled now = head.relation(change.id);
    boolean reshaped =
        now != null
            && (old == null
                || !sameSql(old, now)
                || !sameSettings(old, now)
                || parents.stream().anyMatch(parent -> parent.reshaped));
    Shape.faults(reshaped ? old : null).forEach(problem -> known.add(problem.message()));
    change.faults =
        Stream.of(
                head.problems(change.id),
                new Removals(head, parents).faults(change.id),
                Shape.faults(reshaped ? now : null),
                estate.faults(change.id, parents))
            .flatMap(List::stream)
            .filter(problem -> FATAL.contains(problem.code()) && known.add(problem.message()))
            .toList();
    change.broken = !change.faults.isEmpty() || parents.stream().anyMatch(parent -> parent.broken);
  }

  /** A dashboard, a metric or the like. Where it names columns, only those count. */
  private void reader(Change change, List<Change> parents) {
    Node old = base.node(change.id);
    Node now = head.node(change.id);
    if (old != null
        && now != null
        && !old.attribute("definition").equals(now.attribute("definition"))) {
      change.own =
          new Difference(
              false,
              Set.of("definition"),
              Set.of(),
              Map.of(),
              Digest.of(old.attribute("definition"), now.attribute("definition")));
      change.total = change.own;
    }
    for (Change parent : parents) {
      List<String> columns =
          head.edgesInto(change.id).stream()
              .map(edge -> Address.of(edge.from()))
              .filter(from -> from.isColumn() && from.node().equals(parent.id))
              .map(Address::column)
              .toList();
      if (parent.total.rows()) {
        change.total = Change.allRows("");
      } else if (!change.total.rows()
          && (columns.isEmpty()
              ? !parent.total.isEmpty()
              : columns.stream().anyMatch(parent::alters))) {
        change.total = new Difference(false, Set.of("value"), Set.of(), Map.of(), "");
      }
    }
  }

  private static boolean sameSettings(Compiled old, Compiled now) {
    return old.definitionHash().equals(now.definitionHash())
        || (old.definition().columns().equals(now.definition().columns())
            && old.definition().node().attributes().equals(now.definition().node().attributes()));
  }

  private static boolean sameSql(Compiled old, Compiled now) {
    return old.isSameAs(now)
        || old.queries().stream()
            .map(query -> query.query().sql())
            .toList()
            .equals(now.queries().stream().map(query -> query.query().sql()).toList());
  }

  private static List<String> columns(Compiled relation) {
    return relation.table().columns().stream().map(Table.Column::name).toList();
  }

  private Table table(String id) {
    Table table = change(id).table;
    return table != null ? table : head.table(id);
  }

  private void compare(Change change, Compiled old, Compiled now, List<Change> parents) {
    boolean moved = parents.stream().anyMatch(Change::isAffected);
    if (!moved && now.isSameAs(old) && parents.stream().noneMatch(parent -> parent.reshaped)) {
      return;
    }
    change.reshaped =
        !columns(old).equals(columns(now)) || old.table().open() != now.table().open();
    change.regrained = parents.stream().anyMatch(parent -> parent.regrained);
    change.doubt = new Unrendered(base, head).doubt(old, now);
    if (old.queries().isEmpty() && now.queries().isEmpty()) {
      listed(change, old, now, parents);
    } else if (moved
        || !sameSql(old, now)
        || parents.stream().anyMatch(parent -> parent.reshaped)) {
      change.before = base.bind(old, base::table);
      analyze(change, now);
      boolean edited = !sameSql(old, now) || parents.stream().anyMatch(parent -> parent.reshaped);
      if (change.before.isEmpty() || change.after.isEmpty()) {
        change.total = moved ? Change.allRows("") : Difference.NONE;
      } else {
        change.own = edited ? difference(change, false) : Difference.NONE;
        change.total = moved ? difference(change, true) : change.own;
        followRemovals(change, parents);
        change.total = new Removals(head, parents).passedOn(change.id, change.total);
      }
    }
    if (change.building == null) {
      change.building = Building.between(old, now);
    }
    if (change.building == null) {
      change.building = Building.rekeyed(old, now, change.own.changed());
    }
    if (!change.doubt.isEmpty()
        || Building.rekeyed(old, now, change.total.changed()) != null
        || change.building != null
        || (moved
            && now.understanding() != Understanding.ANALYZED
            && !now.queries().isEmpty()
            && change.faults.isEmpty()
            && Unrendered.hasPlaceholder(now))) {
      change.total = new Difference(true, Set.of(), change.total.removed(), Map.of(), "");
    }
    change.regrained |=
        !change.doubt.isEmpty() || (change.own.rows() && Regraining.mayRepeatRows(change));
    change.regrained &= change.isAffected();
    if (change.building != null && change.building.kind().equals("grain_change")) {
      change.regrained = true;
      change.table = Regraining.withoutKeys(now.table());
      return;
    }
    if (change.isAffected() && !change.analyses.isEmpty()) {
      change.table = Regraining.table(change, now);
    }
  }

  /** A column that a star no longer passes on is the upstream edit's doing, not this model's. */
  private static void followRemovals(Change change, List<Change> parents) {
    Set<String> removed = new LinkedHashSet<>(change.own.removed());
    parents.forEach(parent -> removed.removeAll(parent.total.removed()));
    change.own =
        !change.faults.isEmpty()
            ? Difference.NONE
            : new Difference(
                change.own.rows(),
                change.own.changed(),
                removed,
                change.own.renamed(),
                change.own.hash());
  }

  private void analyze(Change change, Compiled now) {
    change.after = head.bind(now, this::table);
    change.analyses = change.after.stream().map(SqlAnalyzer::analyze).toList();
  }

  /** Logic that moves between a model and a parent shows only when the parent is read through. */
  private Difference difference(Change change, boolean spread) {
    Difference plain = difference(change, spread, Set.of());
    Set<String> through =
        head.parents(change.id).stream()
            .filter(id -> mayShareLogic(change(id)))
            .collect(Collectors.toSet());
    if (through.isEmpty()
        || (!plain.rows() && plain.changed().isEmpty())
        || sameSql(
            Objects.requireNonNull(base.relation(change.id)),
            Objects.requireNonNull(head.relation(change.id)))) {
      return plain;
    }
    Difference whole = difference(change, spread, through);
    return !whole.rows() && (plain.rows() || whole.changed().size() < plain.changed().size())
        ? whole
        : plain;
  }

  private boolean mayShareLogic(Change parent) {
    return parent.reshaped
        && parent.doubt.isEmpty()
        && parent.building == null
        && Stream.of(base, head)
            .map(side -> side.node(parent.id))
            .allMatch(
                node ->
                    node != null
                        && !node.attribute("materialized").startsWith("incremental")
                        && node.attribute("hooks").isEmpty());
  }

  /**
   * A foreign key to a table whose rows have changed may no longer hold, so it is not relied on.
   */
  private Difference difference(Change change, boolean spread, Set<String> through) {
    List<Reliance> levels =
        spread
            ? List.of(Reliance.KEYS)
            : List.of(Reliance.KEYS, Reliance.KEYS_AND_REFERENCES, Reliance.NONE);
    Compiled model = Objects.requireNonNull(head.relation(change.id));
    Predicate<String> isSame = id -> !change(id).reshaped && !change(id).isAffected();
    List<BoundQuery> bound = spread ? change.after : head.bind(model, head::table);
    List<BoundQuery> after =
        new Guesses(head, model, spread ? this::table : head::table, isSame)
            .settled(bound, change.before);
    List<BoundQuery> before =
        new Guesses(base, Objects.requireNonNull(base.relation(change.id)), base::table, isSame)
            .settled(change.before, bound);
    Inputs old = new Tokens(base, head, null, false, through);
    Inputs now = new Tokens(head, base, this::change, spread, through);
    Difference first = Difference.between(before.getFirst(), old, after.getFirst(), now, levels);
    // Further queries are an incremental run, or the statements that write to a table.
    boolean rest =
        change.before.size() != after.size() && head.table(change.id).id().startsWith("table:");
    for (int i = 1; i < Math.min(change.before.size(), after.size()) && !first.rows(); i++) {
      Difference later = Difference.between(before.get(i), old, after.get(i), now, levels);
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

  /** A seed, a source, or a model with no SQL. */
  private void listed(Change change, Compiled old, Compiled now, List<Change> parents) {
    NodeType type = now.definition().node().type();
    Set<String> removed = new LinkedHashSet<>(now.table().open() ? List.of() : columns(old));
    removed.removeAll(columns(now));
    if (type == NodeType.SEED) {
      change.own = Seeds.difference(base, old, head, now);
      if (!change.own.isEmpty() && Seeds.brokenKeys(base, old).isEmpty()) {
        Seeds.brokenKeys(head, now).stream()
            .findFirst()
            .map(Building::repeating)
            .ifPresent(found -> change.building = found);
      }
    } else if (type == NodeType.SOURCE
        && !old.definition().relation().equals(now.definition().relation())) {
      change.own =
          Change.allRows(
              Digest.of(
                  old.definition().relation().toString(), now.definition().relation().toString()));
    } else {
      change.own =
          new Difference(false, Set.of(), removed, Map.of(), Digest.of(removed.toString()));
    }
    change.total = change.own;
    for (Change parent : parents) {
      if (parent.isAffected() && !change.total.rows()) {
        change.total = type == NodeType.SOURCE ? parent.total : Change.allRows("");
      }
    }
  }
}
