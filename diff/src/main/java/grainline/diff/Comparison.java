package grainline.diff;

import grainline.compiler.Compiled;
import grainline.compiler.Understanding;
import grainline.compiler.view.ChangedFiles;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Digest;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.BuildConfig;
import grainline.sql.Analysis;
import grainline.sql.diff.Difference;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.lineage.UseKind;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares two revisions node by node, parents first. Work stops where nothing differs. */
public final class Comparison {
  /** Problems that dbt or the warehouse would stop at. */
  public static final Set<Code> FATAL =
      Set.of(
          Code.MISSING_REF,
          Code.INVALID_CONFIG,
          Code.UNKNOWN_COLUMN,
          Code.INVALID_SQL,
          Code.CYCLE,
          Code.DUPLICATE_NAME);

  private static final Set<NodeType> UNREPORTED =
      Set.of(NodeType.TEST, NodeType.MACRO, NodeType.GROUP, NodeType.PROJECT, NodeType.COLUMN);

  public final RevisionView base;
  public final RevisionView head;
  public final MetricChanges metrics;
  public final BiChanges linking;
  public final ChangedFiles files;
  public final TemplateChanges templates;
  public final ScriptChanges scripts;
  public final OutsideInputs inputs;
  private final ParseErrors oldErrors;
  private final ParseErrors newErrors;
  private final Map<String, Change> changes = new HashMap<>();

  /** The nodes that are being compared. A cycle, or a query of its own table, leads back to one. */
  private final Map<String, ChangeDraft> unfinished = new HashMap<>();

  private final List<Change> ordered = new ArrayList<>();

  /** Needs a deep stack. */
  public Comparison(RevisionView base, RevisionView head) {
    this.base = base;
    this.head = head;
    files = new ChangedFiles(base, head);
    templates = new TemplateChanges(this);
    scripts = new ScriptChanges(this);
    inputs = new OutsideInputs(base, head, files);
    oldErrors = new ParseErrors(base);
    newErrors = new ParseErrors(head);
    metrics = new MetricChanges(this);
    linking = new BiChanges(base, head);
    head.revision().relations().keySet().forEach(this::change);
    base.revision().relations().keySet().forEach(this::change);
    head.revision().nodes().stream()
        .filter(node -> !UNREPORTED.contains(node.type()))
        .forEach(node -> change(node.id()));
  }

  public RevisionView base() {
    return base;
  }

  public RevisionView head() {
    return head;
  }

  /** Every node's change, parents first. */
  public List<Change> changes() {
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
          && (change.broken
              || base.node(change.id) != null
              || change.buildings.stream()
                  .anyMatch(building -> building.kind() == Code.BROKEN_REFERENCE))) {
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

  /** The ids of the nodes whose changes can reach a node. */
  public Set<String> parents(String id) {
    Set<String> parents = new LinkedHashSet<>(head.parents(id));
    parents.addAll(change(id).indirect);
    return parents;
  }

  /** Whether a model holds just what its first query gives, on every run. */
  boolean isItsQuery(RevisionView side, String id) {
    Compiled model = side.relation(id);
    if (model == null || scripts.reaches(side, id)) {
      return false;
    }
    BuildConfig build = model.definition().build();
    return Set.of(
                BuildConfig.Storage.REBUILT,
                BuildConfig.Storage.EPHEMERAL,
                BuildConfig.Storage.EXTERNAL)
            .contains(build.storage())
        && build.settings().values().stream()
            .noneMatch(setting -> setting.role() == BuildConfig.Role.UNKNOWN);
  }

  /** What dbt will refuse at a node while it parses, and did not before. */
  public List<Diagnostic> newParseErrors(String id) {
    List<Diagnostic> errors = new ArrayList<>(newErrors.at(id));
    if (!errors.isEmpty()) {
      oldErrors
          .at(id)
          .forEach(old -> errors.removeIf(error -> error.message().equals(old.message())));
    }
    return errors;
  }

  public Change change(String id) {
    Change known = changes.get(id);
    if (known != null) {
      return known;
    }
    ChangeDraft open = unfinished.get(id);
    if (open != null) {
      return open.finish();
    }
    ChangeDraft change = new ChangeDraft(id);
    unfinished.put(id, change);
    List<Change> parents = new ArrayList<>();
    for (String parent : head.parents(id)) {
      parents.add(change(parent));
    }
    faults(change, parents);
    Compiled old = base.relation(id);
    Compiled now = head.relation(id);
    if (old != null && now != null) {
      compare(change, old, now, parents);
      beyondQuery(change, old, now, parents);
      settle(change, now, parents);
    } else if (now != null) {
      created(change, now, parents);
    } else if (old != null) {
      change.reshaped = true;
    } else if (!linking.compare(change, parents) && !metrics.compare(change, parents)) {
      reader(change, parents);
    }
    new Blame(this).findRoots(change, parents);
    Change finished = change.finish();
    unfinished.remove(id);
    changes.put(id, finished);
    ordered.add(finished);
    return finished;
  }

  private void created(ChangeDraft change, Compiled now, List<Change> parents) {
    change.reshaped = true;
    change.grainChanged = parents.stream().anyMatch(parent -> parent.grainChanged);
    change.queries = Queries.created(head.bind(now, this::table));
    if (parents.stream().anyMatch(Change::isAffected)) {
      change.total = inherited(change, now, parents);
    }
    new StoredRows(this, change, now).absentInputs();
    change.buildings.forEach(building -> change.widen(building.effect()));
    change.buildings.addAll(SettingChanges.ofNew(now));
    change.fail(Shape.missingColumns(null, now, Set.of()));
    change.inherit(Change.allRows(""), scripts.alteredInputs(now));
  }

  /** What the edits upstream do to a new model, through which they may reach an old one. */
  private Difference inherited(ChangeDraft change, Compiled now, List<Change> parents) {
    if (change.queries.after.size() != 1
        || now.understanding() != Understanding.ANALYZED
        || parents.stream().anyMatch(parent -> parent.total.rows())) {
      return Change.allRows("");
    }
    return Difference.between(
        change.queries.after.getFirst(),
        Tokens.ofHead(this, false, Set.of()),
        change.queries.after.getFirst(),
        Tokens.ofHead(this, true, Set.of()),
        List.of(Reliance.NONE));
  }

  private void faults(ChangeDraft change, List<Change> parents) {
    Set<String> known =
        base.problems(change.id).stream()
            .map(Diagnostic::message)
            .collect(Collectors.toCollection(HashSet::new));
    Compiled old = base.relation(change.id);
    Compiled now = head.relation(change.id);
    boolean reshaped =
        now != null
            && !(old != null && now.isSameAs(old))
            && (old == null
                || !sameSql(old, now)
                || !sameSettings(old, now)
                || !old.table().columns().equals(now.table().columns())
                || parents.stream().anyMatch(parent -> parent.reshaped || parent.isAffected()));
    Shape.faults(reshaped ? old : null).forEach(problem -> known.add(problem.message()));
    change.faults =
        Stream.of(
                head.problems(change.id),
                new Removals(head, parents).faults(change.id),
                Shape.faults(reshaped ? now : null),
                newParseErrors(change.id),
                linking.faults(change.id, parents))
            .flatMap(List::stream)
            .filter(problem -> FATAL.contains(problem.code()) && known.add(problem.message()))
            .toList();
    change.broken = !change.faults.isEmpty() || parents.stream().anyMatch(parent -> parent.broken);
  }

  /** A dashboard, a metric or the like. Where it names columns, only those count. */
  private void reader(ChangeDraft change, List<Change> parents) {
    Node old = base.node(change.id);
    Node now = head.node(change.id);
    if (old != null && now != null && !old.definition().equals(now.definition())) {
      change.own =
          new Difference(
              false,
              Set.of("definition"),
              Set.of(),
              Map.of(),
              Digest.of(old.definition(), now.definition()));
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
            && old.definition().build().equals(now.definition().build()));
  }

  private static boolean sameSql(Compiled old, Compiled now) {
    return QueryComparison.sameSql(old, now);
  }

  private static List<String> columns(Compiled relation) {
    return relation.table().columns().stream().map(Table.Column::name).toList();
  }

  /** A table without the keys that the change may have broken. */
  Table table(String id) {
    Lazy<Table> table = change(id).table;
    return table != null ? table.get() : head.table(id);
  }

  private void compare(ChangeDraft change, Compiled old, Compiled now, List<Change> parents) {
    boolean moved = parents.stream().anyMatch(Change::isAffected);
    if (!moved && now.isSameAs(old) && parents.stream().noneMatch(parent -> parent.reshaped)) {
      return;
    }
    change.reshaped =
        !columns(old).equals(columns(now)) || old.table().open() != now.table().open();
    change.doubt = new Unrendered(base, head, files).doubt(old, now);
    if (old.queries().isEmpty() && now.queries().isEmpty()) {
      listed(change, old, now, parents);
    } else if (moved
        || !sameSql(old, now)
        || parents.stream().anyMatch(parent -> parent.reshaped)) {
      boolean edited = !sameSql(old, now) || parents.stream().anyMatch(parent -> parent.reshaped);
      List<Analysis> stored = edited ? List.of() : stored(old, now);
      boolean follows = !stored.isEmpty() && takesOtherRows(now, stored.getFirst());
      QueryComparison queries = new QueryComparison(this, old, now, !stored.isEmpty());
      change.queries = new Queries(queries.before, queries.after, queries::steps, stored);
      if (!queries.isBound()) {
        change.total = moved ? Change.allRows("") : Difference.NONE;
      } else {
        change.own = edited ? queries.difference(false) : Difference.NONE;
        change.total = follows ? Change.allRows("") : moved ? queries.difference(true) : change.own;
        if (change.doubt.isEmpty()
            && !change.own.rows()
            && !sameSql(old, now)
            && queries.feedsOpaquePart()) {
          change.doubt = "it alters what a part that is not understood may read";
        }
        followRemovals(change, parents);
        change.total = new Removals(head, parents).passedOn(change.id, change.total);
        new FieldChanges(this, change).narrow(parents);
      }
    }
    if (!change.doubt.isEmpty()
        || (moved
            && (now.understanding() != Understanding.ANALYZED || now.rendering().asksWarehouse())
            && !now.queries().isEmpty()
            && change.faults.isEmpty()
            && Unrendered.hasPlaceholder(now))) {
      change.widen(Change.allRows(""));
    }
  }

  /**
   * The analyses that the head has of a model with unedited SQL, if it is whole and on no cycle.
   */
  private List<Analysis> stored(Compiled old, Compiled now) {
    return old.understanding() == Understanding.ANALYZED
            && now.understanding() == Understanding.ANALYZED
            && now.metadata().tables().stream()
                .allMatch(id -> id.equals(now.id()) || changes.containsKey(id))
        ? now.queries().stream().flatMap(query -> query.analysis().stream()).toList()
        : List.of();
  }

  /**
   * Whether a model's rows are those of a table whose rows differ, or groups of them. Then there is
   * nothing to prove, and most readers of an edit are never bound.
   */
  private boolean takesOtherRows(Compiled now, Analysis analysis) {
    List<String> tables =
        now.metadata().tables().stream().filter(id -> !id.equals(now.id())).toList();
    Predicate<String> differs = id -> tables.contains(id) && change(id).total.rows();
    return (!tables.isEmpty() && tables.stream().allMatch(differs))
        ? analysis.passedOn().stream().anyMatch(differs)
            || analysis.lineage().influences().stream().anyMatch(use -> use.kind() == UseKind.GROUP)
        : analysis.passedOn().stream().anyMatch(differs)
            && analysis.joins().stream().allMatch(join -> join.kind().equals("inner"));
  }

  /** Everything that decides a table's rows and that its rendered query does not show. */
  private void beyondQuery(ChangeDraft change, Compiled old, Compiled now, List<Change> parents) {
    change.buildings.addAll(SettingChanges.between(this, old, now, change.own.renamed()));
    // A template that stops rendering is reported as such, and takes its statements with it.
    if (old.understanding() != Understanding.FAILED
        && now.understanding() != Understanding.FAILED) {
      change.buildings.addAll(
          scripts.between(old, now, change.finish().goesBeyondSelect() || change.own.rows()));
    }
    change.buildings.addAll(templates.building(now));
    change.buildings.addAll(inputs.building(now));
    if (now.definition().node().type() == NodeType.MODEL && now.definition().body() == null) {
      parents.stream()
          .filter(parent -> parent.reshaped && !parent.total.rows() && base.node(parent.id) != null)
          .limit(1)
          .forEach(
              parent ->
                  change.buildings.add(
                      MaterializationChange.unknown(
                          "is Python, and reads " + head.name(parent.id) + ", whose columns change",
                          "read its code",
                          head.table(parent.id).columns().toString())));
    }
    change.inherit(Change.allRows(""), scripts.alteredInputs(now));
    Set<String> readable = new LinkedHashSet<>(head.parents(change.id));
    readable.addAll(now.definition().build().latentParents());
    new BranchChanges(this, change, old, now).judge(affected(readable));
    StoredRows stored = new StoredRows(this, change, now);
    stored.judge(old, parents);
    stored.absentInputs();
    scripts.followOwnColumns(change, now);
    if (change.reshaped
        || change.isAffected()
        || !old.definitionHash().equals(now.definitionHash())) {
      change.fail(Shape.missingColumns(old, now, change.total.removed()));
    }
  }

  private List<Change> affected(Set<String> ids) {
    return ids.stream().map(this::change).filter(Change::isAffected).toList();
  }

  /** Works out what its readers can still rely on. */
  private void settle(ChangeDraft change, Compiled now, List<Change> parents) {
    change.buildings.forEach(building -> change.widen(building.effect()));
    boolean regrouped =
        change.buildings.stream().anyMatch(building -> building.kind() == Code.GRAIN_CHANGE);
    boolean unknown =
        !change.doubt.isEmpty()
            || change.buildings.stream()
                .anyMatch(
                    building ->
                        building.code() == Code.CANNOT_TELL
                            || (building.code() == Code.BRANCH_CHANGE && building.effect().rows()));
    boolean rewritten =
        change.finish().goesBeyondSelect() && !now.definition().build().rewrites().isEmpty();
    change.grainChanged =
        change.isAffected()
            && (parents.stream().anyMatch(parent -> parent.grainChanged)
                || regrouped
                || unknown
                || rewritten
                || (change.own.rows() && GrainChange.mayRepeatRows(change.finish())));
    if (regrouped || (rewritten && change.isAffected())) {
      change.table = new Lazy<>(() -> GrainChange.withoutKeys(now.table()));
    } else if (change.isAffected() && !change.queries.analyses.isEmpty()) {
      Change settled = change.finish();
      change.table = new Lazy<>(() -> GrainChange.table(settled, now));
    } else if (change.grainChanged && change.finish().goesBeyondSelect()) {
      change.table = new Lazy<>(() -> GrainChange.withoutKeys(now.table()));
    }
  }

  /** A column that a star no longer passes on is the upstream edit's doing, not this model's. */
  private static void followRemovals(ChangeDraft change, List<Change> parents) {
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

  /** A seed, a source, or a model with no SQL. */
  private void listed(ChangeDraft change, Compiled old, Compiled now, List<Change> parents) {
    NodeType type = now.definition().node().type();
    Set<String> removed = new LinkedHashSet<>(now.table().open() ? List.of() : columns(old));
    removed.removeAll(columns(now));
    if (type == NodeType.SEED) {
      change.own = Seeds.difference(base, old, head, now, files);
      if (!change.own.isEmpty() && Seeds.brokenKeys(base, old).isEmpty()) {
        Seeds.brokenKeys(head, now).stream()
            .limit(1)
            .map(Seeds::repeating)
            .forEach(change.buildings::add);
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
