package grainline.workspace.meaning;

import grainline.core.Address;
import grainline.core.Phrases;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.NodeType;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.step.Step;
import grainline.sql.step.StepText;
import grainline.sql.step.Steps;
import grainline.sql.syntax.From;
import grainline.sql.syntax.Query;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps, from the sources up, that decide a table's rows or the values of its columns. */
public final class Derivation {
  /** A step of a model, or with none a whole table that is a source or is not understood. */
  record Taken(String table, @Nullable Model model, @Nullable Step step) {
    @Override
    @SuppressWarnings("ReferenceEquality") // Each step is listed once, and holds a whole plan.
    public boolean equals(@Nullable Object other) {
      return other instanceof Taken that && that.table.equals(table) && that.step == step;
    }

    @Override
    public int hashCode() {
      return table.hashCode() * 31 + System.identityHashCode(step);
    }
  }

  /** The columns of one table that are wanted, and those that filters test. */
  private record Demand(Set<String> wanted, Set<String> tested) {}

  final ModelPlans plans;
  private final boolean forValues;
  private final Set<String> roots = new LinkedHashSet<>();
  private final Map<String, Demand> demands = new LinkedHashMap<>();
  private final Map<String, Needs> needs = new HashMap<>();
  private final Map<String, Map<Taken, Scope>> ofTables = new HashMap<>();
  private final IdentityHashMap<Plan, Map<Taken, Scope>> ofPlans = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, List<Step>> steps = new IdentityHashMap<>();
  private final Deque<String> waiting = new ArrayDeque<>();

  private Derivation(ModelPlans plans, boolean forValues) {
    this.plans = plans;
    this.forValues = forValues;
  }

  /** What decides which rows a table holds. */
  public static Derivation ofRows(ModelPlans plans, String table) {
    return new Derivation(plans, false).start(List.of(new Address(table, "")), List.of());
  }

  /** What decides the values of some columns, over the rows that filters on others leave. */
  public static Derivation ofValues(ModelPlans plans, List<Address> wanted, List<Address> tested) {
    return new Derivation(plans, true).start(wanted, tested);
  }

  private Derivation start(List<Address> wanted, List<Address> tested) {
    wanted.forEach(
        column ->
            demand(
                column.node(), column.isColumn() ? Set.of(column.column()) : Set.of(), Set.of()));
    tested.forEach(column -> demand(column.node(), Set.of(), Set.of(column.column())));
    roots.addAll(demands.keySet());
    while (!waiting.isEmpty()) {
      spread(waiting.pop());
    }
    return this;
  }

  private void demand(String table, Set<String> wanted, Set<String> tested) {
    boolean grew = !demands.containsKey(table);
    Demand demand =
        demands.computeIfAbsent(table, key -> new Demand(new HashSet<>(), new HashSet<>()));
    grew |= demand.wanted().addAll(wanted);
    grew |= forValues && demand.tested().addAll(tested);
    if (grew && !waiting.contains(table)) {
      waiting.add(table);
    }
  }

  private void spread(String table) {
    Demand demand = Objects.requireNonNull(demands.get(table));
    Model model = plans.of(table).orElse(null);
    if (model == null) {
      inputs(table).forEach(input -> demand(input, demand.wanted(), demand.tested()));
      return;
    }
    Needs own = needs.computeIfAbsent(table, key -> new Needs(model, forValues));
    own.add(demand.wanted(), demand.tested());
    for (Plan plan : model.definitions().plans()) {
      if (plan instanceof Plan.Scan scan && own.followed().contains(scan)) {
        demand(
            scan.table().id(),
            names(scan, own.wanted, demand.wanted()),
            names(scan, own.tested, demand.tested()));
      }
    }
  }

  /** A star stands for whichever of the demanded columns the query does not name. */
  private static Set<String> names(Plan.Scan scan, Set<Column> needed, Set<String> demanded) {
    return scan.columns().stream()
        .filter(needed::contains)
        .flatMap(
            column ->
                column.name().equals(ColumnUse.ALL_COLUMNS)
                    ? demanded.stream()
                    : Stream.of(column.name()))
        .collect(Collectors.toSet());
  }

  /** What a table with no plan is made from. */
  List<String> inputs(String table) {
    return plans.index().graph().dependencies(table).stream()
        .filter(edge -> edge.kind() == EdgeKind.READS)
        .map(Edge::from)
        .filter(input -> plans.index().outline(input).isPresent())
        .distinct()
        .toList();
  }

  /** The ids of all tables whose steps may bear on the result. */
  public Set<String> tables() {
    return demands.keySet();
  }

  /** The steps in words, without those that repeat or follow from others. */
  public List<Clause> clauses() {
    return List.copyOf(new Wording(this, new Origins(plans)).clauses().values());
  }

  boolean isForValues() {
    return forValues;
  }

  boolean isWanted(String table, Column column) {
    Needs own = needs.get(table);
    return own != null && own.wanted.contains(column);
  }

  /** Whether a wanted value or a filter uses what an outer join looks up. */
  boolean isUsed(String table, Plan.Join join) {
    Needs own = needs.get(table);
    return own != null && own.isUsed(Needs.optional(join));
  }

  /** Whether a wanted value or a filter uses one of a grouping's aggregates. */
  boolean isAggregateUsed(String table, Plan grouping) {
    Needs own = needs.get(table);
    return own != null
        && Scalars.assignments(grouping).stream()
            .anyMatch(
                each -> own.wanted.contains(each.column()) || own.tested.contains(each.column()));
  }

  Map<Taken, Scope> steps() {
    Map<Taken, Scope> all = new LinkedHashMap<>();
    roots.forEach(root -> addAll(all, ofTable(root), scope -> scope));
    return all;
  }

  private Map<Taken, Scope> ofTable(String table) {
    Map<Taken, Scope> known = ofTables.get(table);
    if (known != null) {
      return known;
    }
    // A table that reads itself adds no steps by that.
    ofTables.put(table, Map.of());
    Map<Taken, Scope> all = new LinkedHashMap<>();
    Needs own = needs.get(table);
    if (own == null) {
      inputs(table).forEach(input -> addAll(all, ofTable(input), scope -> scope));
    } else {
      for (Step step : Steps.of(own.model.query(), own.model.definitions())) {
        steps.computeIfAbsent(step.plan(), plan -> new ArrayList<>()).add(step);
      }
      all.putAll(ofPlan(own, own.model.query().plan()));
      addLater(own.model, all);
    }
    all.put(new Taken(table, null, null), Scope.ALL);
    ofTables.put(table, all);
    return all;
  }

  /** The filters that only later runs have, apart from those that look for new rows. */
  private void addLater(Model first, Map<Taken, Scope> all) {
    boolean incremental = first.node().type() == NodeType.MODEL;
    for (Model later :
        forValues || !incremental ? plans.later(first.node().id()) : List.<Model>of()) {
      for (Step step : Steps.of(later.query(), later.definitions())) {
        if (step instanceof Step.Filter filter
            ? !incremental || !Scalars.any(filter.condition(), Scalar.Subquery.class::isInstance)
            : !incremental && !(step instanceof Step.Read)) {
          String label = incremental ? "on incremental runs" : "in a later statement";
          all.put(
              new Taken(first.node().id(), later, step), Scope.ALL.within(Scope.Kind.LATER, label));
        }
      }
    }
  }

  private Map<Taken, Scope> ofPlan(Needs own, Plan plan) {
    Map<Taken, Scope> known = ofPlans.get(plan);
    if (known != null) {
      return known;
    }
    Map<Taken, Scope> all = new LinkedHashMap<>();
    if (plan instanceof Plan.Scan scan) {
      all.putAll(ofTable(scan.table().id()));
    } else if (plan instanceof Plan.SetOperation union
        && union.kind() == Query.Combine.Kind.UNION) {
      unite(own, union, all);
    } else {
      for (Plan input : Plans.below(plan)) {
        if (own.follows(plan, input)) {
          addAll(all, ofPlan(own, input), scope -> seenFrom(plan, input, scope));
        }
      }
    }
    String table = own.model.node().id();
    boolean generated =
        all.keySet().stream().noneMatch(this::readsRows)
            && !(roots.contains(table) && own.model.query().scans().isEmpty());
    for (Step step : steps.getOrDefault(plan, List.of())) {
      if (generated ? picksDays(step) : bears(own, step)) {
        all.put(new Taken(table, own.model, step), Scope.ALL);
      }
    }
    ofPlans.put(plan, all);
    return all;
  }

  /**
   * Whether it stands for a table that has rows of its own, as a calendar that SQL makes up has
   * not.
   */
  private boolean readsRows(Taken taken) {
    return taken.step() == null && !needs.containsKey(taken.table());
  }

  /** Of the making of a calendar, only a filter that does more than end it is worth telling. */
  private static boolean picksDays(Step step) {
    return step instanceof Step.Filter filter
        && !(filter.condition() instanceof Scalar.Apply test && (test.is("<") || test.is("<=")));
  }

  private boolean bears(Needs own, Step step) {
    return switch (step) {
      case Step.Read read -> false;
      case Step.Filter filter -> true;
      case Step.Limit limit -> true;
      case Step.Arm arm -> arm.index() == 0;
      case Step.Join join -> own.matters(join.plan());
      case Step.Grouping group -> group.dedupes() || (forValues && !group.keys().isEmpty());
      case Step.Value value ->
          forValues && (own.wanted.contains(value.column()) || own.tested.contains(value.column()));
    };
  }

  private static Scope seenFrom(Plan plan, Plan input, Scope scope) {
    boolean first = !plan.inputs().isEmpty() && Plans.isSame(plan.inputs().getFirst(), input);
    String name = StepText.subject(input);
    if (plan instanceof Plan.Join join && (first || Plans.isSame(join.right(), input))) {
      boolean optional = Plans.isSame(Needs.optional(join), input);
      if (optional || (!first && join.kind() == From.Join.Kind.ANTI)) {
        return scope.within(Scope.Kind.MATCH, name).joinedAs(name);
      }
      return join.kind() == From.Join.Kind.FULL
          ? scope.within(Scope.Kind.ARM, name)
          : first || join.kind() == From.Join.Kind.RIGHT ? scope : scope.joinedAs(name);
    }
    return first ? scope : scope.within(Scope.Kind.MATCH, name).joinedAs(name);
  }

  /** A step that every arm takes is one of all rows. */
  private void unite(Needs own, Plan.SetOperation union, Map<Taken, Scope> all) {
    Map<Taken, List<String>> arms = new HashMap<>();
    Map<Taken, Scope> found = new LinkedHashMap<>();
    List<String> subjects = union.arms().stream().map(arm -> StepText.subject(arm.plan())).toList();
    for (int i = 0; i < subjects.size(); i++) {
      String subject = subjects.get(i);
      String name =
          Collections.frequency(subjects, subject) == 1
              ? subject
              : "arm " + (i + 1) + " of the union";
      Plan.Arm arm = union.arms().get(i);
      Map<Taken, Scope> taken = ofPlan(own, arm.plan());
      addAll(found, taken, scope -> scope);
      taken.forEach(
          (step, scope) -> {
            List<String> names = arms.computeIfAbsent(step, key -> new ArrayList<>());
            if (scope.kind() == Scope.Kind.ALL) {
              names.add(name);
            }
          });
    }
    found.forEach(
        (step, scope) -> {
          List<String> names = arms.getOrDefault(step, List.of());
          String label = Phrases.some(names, 2);
          all.put(
              step,
              names.size() == union.arms().size() ? scope : scope.within(Scope.Kind.ARM, label));
        });
  }

  private static void addAll(
      Map<Taken, Scope> all, Map<Taken, Scope> more, UnaryOperator<Scope> seen) {
    more.forEach(
        (step, scope) ->
            all.merge(
                step,
                seen.apply(scope),
                (one, other) -> one.kind().compareTo(other.kind()) <= 0 ? one : other));
  }
}
