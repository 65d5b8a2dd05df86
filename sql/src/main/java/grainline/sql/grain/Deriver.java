package grainline.sql.grain;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Risk;
import grainline.sql.schema.Table;
import grainline.sql.simplify.Simplifier;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Walks a plan bottom-up. A CTE is derived afresh for each use, since each use has its own rows.
 */
public final class Deriver {
  /** Past this many operators, a CTE is derived once more and its summary stands for later uses. */
  private static final int BUDGET = 2000;

  /** A query is vast if it has more operators than this with each use of a CTE written out. */
  private static final int VAST = 100_000;

  /** The budget of a vast query, where it also bounds the CTEs whose facts are passed on whole. */
  private static final int VAST_BUDGET = 100;

  final Dialect dialect;
  final Simplifier simplifier;
  final Expressions expressions = new Expressions(this);
  final SetCalls setCalls = new SetCalls(this);
  final Multipliers multipliers = new Multipliers(this);
  final Set<Repetitions.Inherited> inherited = new LinkedHashSet<>();
  private final List<Variable> variables = new ArrayList<>();
  private final Map<Column, Variable> bound = new HashMap<>();
  private final IdentityHashMap<Plan, Table> summaries = new IdentityHashMap<>();
  private final Map<Span, JoinFact> joins = new LinkedHashMap<>();
  private final Set<Observation> observations = new LinkedHashSet<>();
  private final Set<Column> parameters = new HashSet<>();
  private final Effort effort = new Effort();
  private final boolean vast;
  private int operators;

  /** Counts the reads of columns, to tell which come after a join. */
  private int clock;

  /** Set only when they are asked for, since finding them costs more closures. */
  @Nullable Shortcuts shortcuts;

  private Deriver(BoundQuery query) {
    dialect = query.dialect();
    simplifier = new Simplifier(dialect);
    vast = size(query.plan(), new IdentityHashMap<>()) > VAST;
  }

  private static int size(Plan plan, IdentityHashMap<Plan, Integer> known) {
    Integer size = known.get(plan);
    if (size == null) {
      size = 1;
      for (Plan input : plan.inputs()) {
        size = Math.min(size + size(input, known), VAST + 1);
      }
      known.put(plan, size);
    }
    return size;
  }

  public static Grain derive(BoundQuery query) {
    Deriver deriver = new Deriver(query);
    List<Table.Column> columns = new ArrayList<>();
    for (BoundQuery.Output output : query.outputs()) {
      columns.add(new Table.Column(output.name(), output.column().type()));
    }
    List<Constraint> constraints = List.of();
    try {
      Effort.allow(query);
      constraints = deriver.constraints(query);
    } catch (Effort.Exhausted e) {
      deriver.observe(new Observation.Abandoned());
    }
    return new Grain(
        new Table("", columns, !query.rests().isEmpty() || renamesDuplicates(query), constraints),
        List.copyOf(deriver.joins.values()),
        List.copyOf(deriver.observations),
        new Repetitions(
            deriver.multipliers.found(),
            deriver.multipliers.joined(),
            List.copyOf(deriver.inherited)));
  }

  /**
   * DuckDB stores a second column of one name under a name of its own making, such as {@code id_1}.
   */
  private static boolean renamesDuplicates(BoundQuery query) {
    return query.dialect() == Dialect.DUCKDB
        && query.outputs().stream().map(BoundQuery.Output::name).distinct().count()
            < query.outputs().size();
  }

  /** The parts of a query that its keys make needless. */
  public static Shortcuts shortcuts(BoundQuery query) {
    Deriver deriver = new Deriver(query);
    Shortcuts found = new Shortcuts();
    deriver.shortcuts = found;
    try {
      Effort.allow(query);
      deriver.derive(query.plan());
      return found;
    } catch (Effort.Exhausted e) {
      return found;
    }
  }

  private List<Constraint> constraints(BoundQuery query) {
    Facts facts = derive(query.plan());
    Map<String, Variable> outputs = new LinkedHashMap<>();
    for (BoundQuery.Output output : query.outputs()) {
      // A later query's name reaches only the first column of that name.
      outputs.putIfAbsent(output.name(), of(output.column(), facts));
    }
    boolean unread = query.gaps().stream().anyMatch(gap -> gap.code() == Code.UNRENDERED_PART);
    Basis floor =
        unread
            ? Basis.unchecked("the parts that could not be rendered change no key")
            : Basis.PROVED;
    List<Constraint> constraints =
        new Summary(
                this, facts, List.copyOf(outputs.keySet()), List.copyOf(outputs.values()), floor)
            .constraints(Risk.LIKELY);
    if (!unread || !hasUnreadFilter(query)) {
      multipliers.finish(
          facts, outputs, query.rests().stream().map(rest -> of(rest.column(), facts)).toList());
    }
    return constraints;
  }

  /** A condition that did not render may be the one that removes a join's copies. */
  private static boolean hasUnreadFilter(BoundQuery query) {
    return Plans.reachable(query.plan()).stream()
        .anyMatch(
            plan ->
                (plan instanceof Plan.Filter || plan instanceof Plan.Join)
                    && Scalars.of(plan).stream()
                        .anyMatch(
                            scalar ->
                                Scalars.any(
                                    scalar,
                                    part ->
                                        part instanceof Scalar.Apply apply
                                            && apply.is(Scalar.Apply.OPAQUE))));
  }

  Facts derive(Plan plan) {
    operators++;
    return switch (plan) {
      case Plan.Scan scan -> Scans.table(this, scan);
      case Plan.Values values -> Scans.values(this, values);
      case Plan.Unnest expand -> Scans.expansion(this, expand);
      case Plan.Feedback feedback -> unknown(feedback.columns(), "the recursion");
      case Plan.Recursive recursive -> derive(recursive.body());
      case Plan.Opaque opaque ->
          unknown(
              opaque.columns().stream().map(Plan.Assignment::column).toList(), "an unknown part");
      case Plan.Project compute -> compute(compute);
      case Plan.Filter filter -> Filters.apply(this, filter);
      case Plan.Join join -> {
        Effort.allow(join);
        yield new Joins(this, join).derive();
      }
      case Plan.Aggregate group -> new Groups(this, group).derive();
      case Plan.SetOperation combine -> Unions.derive(this, combine);
      case Plan.Limit limit -> limit(limit);
      case Plan.Reference reference -> reference(reference);
    };
  }

  /** Derives a plan for one row of an enclosing query, whose columns are constants there. */
  Facts correlated(Plan plan, List<Column> outer) {
    Set<Column> before = Set.copyOf(parameters);
    parameters.addAll(outer);
    Facts facts = derive(plan);
    parameters.retainAll(before);
    return facts;
  }

  /** The number of a column's variable, or -1 for an outer query's column. */
  int idOf(Column column) {
    Variable variable = parameters.contains(column) ? null : bound.get(column);
    return variable == null ? -1 : variable.id;
  }

  /** A column's variable. An outer column gets one of its own in each set of facts. */
  Variable of(Column column, Facts facts) {
    Variable known = parameters.contains(column) ? null : bound.get(column);
    if (known != null) {
      known.readAt = ++clock;
      return known;
    }
    Facts.Shape shape = new Facts.Shape("<outer>", String.valueOf(column.id()), List.of());
    Variable variable = facts.expressions.get(shape);
    if (variable == null) {
      variable = variable(column.name(), facts);
      variable.type = column.type();
      variable.origins = List.of();
      facts.determine(parameters.contains(column) ? List.of() : facts.row, variable);
      facts.expressions.put(shape, variable);
    }
    return variable;
  }

  void bind(Column column, Variable variable) {
    variable.named = true;
    bound.put(column, variable);
    if (variable.scan == null) {
      variable.name = column.name();
    }
  }

  Variable variable(String name, Facts facts) {
    Variable variable = new Variable(variables.size(), name);
    variables.add(variable);
    facts.variables.add(variable);
    return variable;
  }

  Variable variable(int id) {
    return variables.get(id);
  }

  List<Variable> members(BitSet set) {
    List<Variable> members = new ArrayList<>();
    for (int id = set.nextSetBit(0); id >= 0; id = set.nextSetBit(id + 1)) {
      members.add(variables.get(id));
    }
    return members;
  }

  boolean has(Scalar.Aggregate call, Trait trait) {
    return Functions.of(call.name(), dialect).is(trait);
  }

  int clock() {
    return clock;
  }

  int nextId() {
    return variables.size();
  }

  Variable rowId(String name, Facts facts) {
    Variable id = variable(name, facts);
    id.hidden = true;
    facts.notNull.put(id, Basis.PROVED);
    return id;
  }

  /** Rows of which nothing is known, with a variable for each column. */
  Facts unknown(List<Column> columns, String name) {
    Facts facts = new Facts(List.of(), effort);
    facts.row = List.of(rowId(name, facts));
    define(columns, facts);
    return facts;
  }

  /** New variables for columns whose values are defined at the present grain. */
  List<Variable> define(List<Column> columns, Facts facts) {
    List<Variable> defined = new ArrayList<>(columns.size());
    List<BitSet> origins = List.of(Variable.set(facts.row));
    for (Column column : columns) {
      Variable variable = variable(column.name(), facts);
      variable.type = column.type();
      variable.origins = origins;
      bound.put(column, variable);
      defined.add(variable);
    }
    facts.determine(facts.row, defined, Basis.PROVED);
    return defined;
  }

  void observe(Observation observation) {
    observations.add(observation);
  }

  void record(Plan.Join plan, JoinFact join) {
    if (shortcuts != null) {
      shortcuts.add(plan, join);
    }
    joins.put(join.span(), join);
  }

  private Facts compute(Plan.Project compute) {
    Facts facts = derive(compute.input());
    for (Plan.Assignment assignment : compute.assignments()) {
      Variable variable = setCalls.evaluate(assignment, facts);
      variable.type = !variable.type.isKnown() ? assignment.column().type() : variable.type;
      bind(assignment.column(), variable);
    }
    return facts;
  }

  private Facts limit(Plan.Limit limit) {
    Facts facts = derive(limit.input());
    setCalls.sortBy(limit, facts);
    if (limit.cuts()) {
      facts.someRowsMayGo();
    }
    if (limit.count() instanceof Scalar.Constant count
        && (count.value().equals("1") || count.value().equals("0"))) {
      facts.determine(List.of(), facts.row, Basis.making("LIMIT " + count.value()));
    }
    return facts;
  }

  private Facts reference(Plan.Reference reference) {
    Table known = summaries.get(reference.target());
    if (known != null) {
      return summarized(reference, known);
    }
    int before = operators;
    Facts facts = derive(reference.target());
    List<Variable> outputs = new ArrayList<>(reference.sources().size());
    for (int i = 0; i < reference.sources().size(); i++) {
      outputs.add(of(reference.sources().get(i), facts));
      bound.put(reference.columns().get(i), outputs.getLast());
    }
    // Its facts would otherwise be carried through every closure of all that reads it.
    boolean large = vast && operators - before > VAST_BUDGET;
    if (large || before > (vast ? VAST_BUDGET : BUDGET)) {
      Summary all = new Summary(this, facts, names(reference), outputs, Basis.PROVED);
      Table summary = new Table("", List.of(), false, all.constraints(Risk.UNKNOWN));
      summaries.put(reference.target(), summary);
      if (large) {
        return summarized(reference, summary);
      }
    }
    if (facts.row.size() == 1 && facts.row.getFirst().name.isEmpty()) {
      facts.row.getFirst().name = reference.name();
    }
    return facts;
  }

  private static List<String> names(Plan.Reference reference) {
    List<String> names = new ArrayList<>();
    reference.sources().forEach(column -> names.add(column.name() + "\0" + names.size()));
    return names;
  }

  private Facts summarized(Plan.Reference reference, Table summary) {
    Facts facts = unknown(List.of(), reference.name());
    List<Variable> columns = define(reference.columns(), facts);
    Scans.stated(this, facts, names(reference), columns, summary, reference.name(), Span.NONE);
    return facts;
  }
}
