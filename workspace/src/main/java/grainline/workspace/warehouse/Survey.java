package grainline.workspace.warehouse;

import grainline.compiler.Compiler;
import grainline.compiler.Workers;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.io.snapshot.Snapshot;
import grainline.sources.Definition;
import grainline.sources.warehouse.Observed;
import grainline.sources.warehouse.Recipes;
import grainline.sql.schema.Constraint;
import grainline.warehouse.catalog.Inventory;
import grainline.warehouse.catalog.StoredName;
import grainline.warehouse.catalog.StoredTable;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.profile.ColumnKind;
import grainline.warehouse.profile.JoinMeasure;
import grainline.warehouse.profile.JoinPath;
import grainline.warehouse.profile.Profiler;
import grainline.warehouse.profile.TableProfile;
import grainline.workspace.index.Index;
import grainline.workspace.index.PersonalColumns;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of profiling: which tables need it, in what order, and what came of each. */
public final class Survey {
  public static final String TIMEOUT = "120";
  public static final String BUDGET = "600";
  public static final String MAX_ROWS = "100000000";
  private static final Set<NodeType> BUILT =
      Set.of(NodeType.MODEL, NodeType.SNAPSHOT, NodeType.SEED);

  /** What to profile and how hard to try. Times are in seconds, and 0 lifts a limit. */
  public record Options(
      List<String> select,
      boolean dryRun,
      boolean force,
      boolean views,
      int timeout,
      int budget,
      int maxRows) {
    public static final Options USUAL =
        new Options(
            List.of(),
            false,
            false,
            false,
            Integer.parseInt(TIMEOUT),
            Integer.parseInt(BUDGET),
            Integer.parseInt(MAX_ROWS));
  }

  private final Access access;
  private final Index index;
  private final Options options;
  private final Inventory inventory;
  private final Placement placement;
  private final Map<String, History.Kept> profiles;
  private final PersonalColumns personal;
  private @Nullable Map<String, String> recipes;
  private final long started = System.nanoTime();
  private final List<String> contradictions = new ArrayList<>();
  private @Nullable String lost;

  public Survey(Access access, Index index, Options options) {
    this.access = access;
    this.index = index;
    this.options = options;
    inventory = access.current().inventory();
    placement = new Placement(access, index);
    profiles = access.history().latest();
    personal = new PersonalColumns(index, inventory.tables(), profiles);
  }

  public SurveyReport run() {
    boolean asked = !options.select().isEmpty();
    Set<StoredTable> chosen =
        asked
            ? Placement.select(options.select(), access, index)
            : new LinkedHashSet<>(
                inventory.engine().isMetered() && !options.dryRun()
                    ? List.of()
                    : inventory.tables());
    List<SurveyReport.Table> tables = new ArrayList<>();
    for (StoredTable table : upstreamFirst()) {
      if (chosen.contains(table)) {
        access
            .context()
            .progress()
            .report("Profiling " + table.relation().name(), tables.size(), chosen.size());
        tables.add(visit(table));
      }
    }
    List<SurveyReport.Join> joins = options.dryRun() ? List.of() : measureJoins(chosen);
    return new SurveyReport(tables, joins, contradictions, lost);
  }

  /** So that a column found to be personal is known as such before those made from it are read. */
  private Collection<StoredTable> upstreamFirst() {
    Map<StoredName, StoredTable> order = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (StoredTable table : inventory.tables()) {
      placement.of(table).forEach(node -> addAfterParents(node.id(), seen, order));
      order.putIfAbsent(table.relation(), table);
    }
    return order.values();
  }

  private void addAfterParents(String id, Set<String> seen, Map<StoredName, StoredTable> order) {
    if (seen.add(id)) {
      index
          .outline(id)
          .ifPresent(
              outline ->
                  outline.dependencies().forEach(parent -> addAfterParents(parent, seen, order)));
      index
          .graph()
          .node(id)
          .flatMap(access::table)
          .ifPresent(table -> order.putIfAbsent(table.relation(), table));
    }
  }

  private SurveyReport.Table visit(StoredTable table) {
    History.Kept before = profiles.get(table.relation().toString());
    Profiler.Task task =
        new Profiler.Task(table, keys(table, before), personal.of(table), options.maxRows());
    boolean reusable =
        before != null
            && !options.force()
            && Recipes.isComparable(before.madeBy())
            && answers(before.profile(), task);
    if (before != null
        && reusable
        && !table.version().isEmpty()
        && table.version().equals(before.profile().version())) {
      return report(table, SurveyReport.State.UNCHANGED, null);
    }
    if (isCostlyView(table)) {
      return report(
          table,
          SurveyReport.State.SKIPPED,
          "A view's cost cannot be estimated. Add --views to read it.");
    }
    if (options.dryRun()) {
      return report(
          table, SurveyReport.State.PLANNED, task.samples() ? "It would be sampled." : null);
    }
    if (lost != null || isSpent()) {
      return report(
          table,
          SurveyReport.State.SKIPPED,
          lost != null
              ? "There was no connection."
              : "The budget of "
                  + options.budget()
                  + " s was spent. Run `grainline profile` to go on.");
    }
    try {
      boolean same =
          before != null
              && reusable
              && Profiler.hasSameRows(access.session(), table, before.profile(), timeout());
      TableProfile profile =
          before != null && same
              ? before.profile().forVersion(table.version())
              : Profiler.profile(access.session(), task, timeout(), Instant.now());
      // A table that has not changed is still the one that the earlier SQL built.
      History.Kept kept =
          new History.Kept(
              profile,
              before != null
                      && !options.force()
                      && Recipes.isComparable(before.madeBy())
                      && profile.isOfSameRows(before.profile())
                  ? before.madeBy()
                  : recipe(table));
      access.history().add(access.current().place(), table.relation(), kept);
      profiles.put(table.relation().toString(), kept);
      return report(table, same ? SurveyReport.State.UNCHANGED : SurveyReport.State.PROFILED, null);
    } catch (WarehouseException e) {
      return report(table, SurveyReport.State.FAILED, failure(e));
    }
  }

  private String recipe(StoredTable table) {
    List<Node> nodes = placement.of(table);
    if (nodes.stream()
        .allMatch(node -> index.queries(node.id()).isEmpty() && !BUILT.contains(node.type()))) {
      return "";
    }
    if (recipes == null) {
      recipes = access.context().indexed().withCompiler(this::recipes);
    }
    return recipes.getOrDefault(nodes.getFirst().id(), "");
  }

  /** The digests by id. Models are rendered through the compiler's cache, while that is open. */
  private Map<String, String> recipes(Compiler compiler) {
    Snapshot files = index.files();
    Collection<Definition> definitions = compiler.silent().read(files).definitions();
    Map<String, StoredTable> links = new HashMap<>();
    definitions.forEach(
        definition ->
            access.table(definition.node()).ifPresent(table -> links.put(definition.id(), table)));
    Recipes all = new Recipes(files, definitions, links);
    return Workers.call(
        () -> links.keySet().stream().sorted().collect(Collectors.toMap(id -> id, all::of)));
  }

  private String failure(WarehouseException e) {
    lost = e.kind() == WarehouseException.Kind.UNREACHABLE ? e.reason() : lost;
    return e.reason();
  }

  private boolean isCostlyView(StoredTable table) {
    return table.view() && inventory.engine().isMetered() && !options.views();
  }

  /** Whether a profile of the same rows would hold all that the task asks. */
  private static boolean answers(TableProfile profile, Profiler.Task task) {
    return (!profile.sampled() || task.samples())
        && task.keys().stream().allMatch(key -> profile.check(key).isPresent());
  }

  /**
   * The keys that are declared or derived, and those checked before: a broken constraint is not in
   * the graph.
   */
  private List<List<String>> keys(StoredTable table, History.@Nullable Kept before) {
    Stream<List<String>> constrained =
        constraints(table)
            .flatMap(
                constraint ->
                    constraint instanceof Constraint.Unique unique
                            && unique.strength() != Strength.ENFORCED
                            && !unique.columns().isEmpty()
                        ? Stream.of(unique.columns())
                        : Stream.empty());
    Stream<List<String>> checked =
        before == null
            ? Stream.empty()
            : before.profile().keys().stream().map(TableProfile.KeyCheck::columns);
    return Stream.concat(constrained, checked)
        .flatMap(key -> table.spell(key).stream())
        .filter(
            key ->
                key.stream()
                    .allMatch(
                        name ->
                            table
                                .column(name)
                                .filter(column -> ColumnKind.of(column.type()) != ColumnKind.OTHER)
                                .isPresent()))
        .distinct()
        .toList();
  }

  private Stream<Constraint> constraints(StoredTable table) {
    return placement.of(table).stream()
        .flatMap(node -> index.table(node.id()).constraints().stream())
        .filter(constraint -> constraint.strength() != Strength.OBSERVED);
  }

  private SurveyReport.Table report(
      StoredTable table, SurveyReport.State state, @Nullable String reason) {
    TableProfile profile =
        Optional.ofNullable(profiles.get(table.relation().toString()))
            .map(History.Kept::profile)
            .orElse(null);
    String name =
        placement.of(table).stream().map(Node::name).findFirst().orElse(table.relation().name());
    if (profile != null && state != SurveyReport.State.PLANNED) {
      // Broken constraints are problems of the graph. What is only derived is compared here.
      Set<Constraint> constrained =
          placement.of(table).stream()
              .flatMap(node -> index.outline(node.id()).stream())
              .flatMap(outline -> outline.constraints().stream())
              .map(Definition.Stated::constraint)
              .collect(Collectors.toSet());
      constraints(table)
          .filter(
              c ->
                  c instanceof Constraint.Unique
                      && c.strength() == Strength.PROVED
                      && !constrained.contains(c))
          .forEach(
              key ->
                  Observed.contradiction(key, profile)
                      .ifPresent(
                          how ->
                              contradictions.add(
                                  name
                                      + ": "
                                      + how
                                      + ". The table may have been built from other SQL.")));
    }
    Long rows =
        state == SurveyReport.State.PLANNED || profile == null
            ? known(table.rows())
            : Long.valueOf(profile.rows());
    return new SurveyReport.Table(
        name,
        table.relation().toString(),
        state,
        rows,
        known(table.bytes()),
        profile == null ? null : profile.takenAt(),
        profile != null && profile.sampled(),
        reason);
  }

  private static @Nullable Long known(long estimate) {
    return estimate < 0 ? null : estimate;
  }

  private List<SurveyReport.Join> measureJoins(Set<StoredTable> chosen) {
    List<SurveyReport.Join> joins = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    List<KnownJoin> known =
        KnownJoin.of(
            chosen.stream().flatMap(table -> placement.of(table).stream()).toList(), index);
    for (KnownJoin join : known) {
      JoinPath path =
          Probe.path(access, join.from(), List.of(join.step()), missing -> {}).orElse(null);
      if (path == null
          || !seen.add(path.label())
          || path.tables()
              .anyMatch(
                  table ->
                      isCostlyView(table)
                          || (inventory.engine().isMetered() && !chosen.contains(table)))) {
        continue;
      }
      access.context().progress().report("Measuring joins", joins.size(), known.size());
      joins.add(measure(join, path));
    }
    return joins;
  }

  private SurveyReport.Join measure(KnownJoin join, JoinPath path) {
    JoinMeasure measure =
        access
            .history()
            .measured(path)
            .filter(
                before ->
                    !options.force()
                        && !path.version().isEmpty()
                        && before.version().equals(path.version()))
            .map(History.Measured::measure)
            .orElse(null);
    String reason = null;
    if (measure == null
        && path.tables()
            .anyMatch(table -> options.maxRows() > 0 && table.rows() > options.maxRows())) {
      reason = "A table has more rows than --max-rows.";
    } else if (measure == null && (lost != null || isSpent())) {
      reason = lost != null ? "There was no connection." : "The budget was spent.";
    } else if (measure == null) {
      try {
        measure = path.measure(access.session(), timeout(), Instant.now());
        access.history().add(access.current().place(), path, measure);
      } catch (WarehouseException e) {
        reason = failure(e);
      }
    }
    if (measure != null && measure.orphans() > 0 && !join.stated().isEmpty()) {
      contradictions.add(
          join.left()
              + ": "
              + Phrases.count(measure.orphans(), "row")
              + " found no match in "
              + join.right()
              + " on "
              + measure.takenAt().substring(0, 10)
              + " ("
              + join.stated()
              + ")");
    }
    return new SurveyReport.Join(
        join.left(),
        join.right(),
        Optional.ofNullable(measure).map(JoinMeasure::fanOut),
        Optional.ofNullable(measure).map(JoinMeasure::rowsLost),
        reason);
  }

  private boolean isSpent() {
    return options.budget() > 0
        && System.nanoTime() - started > Duration.ofSeconds(options.budget()).toNanos();
  }

  private Duration timeout() {
    return options.timeout() == 0 ? Duration.ofDays(7) : Duration.ofSeconds(options.timeout());
  }
}
