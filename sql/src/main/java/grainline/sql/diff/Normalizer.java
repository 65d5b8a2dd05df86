package grainline.sql.diff;

import grainline.core.Strength;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.diff.Fingerprint.Typing;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Shortcuts;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SetFunctions;
import grainline.sql.schema.Constraint;
import grainline.sql.simplify.Assumptions;
import grainline.sql.simplify.Rule;
import grainline.sql.simplify.Simplifier;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Turns a plan into a block. What does not commute with joins and filters is sealed into a factor.
 */
final class Normalizer {
  /** A CTE with more factors than this is sealed, or a chain of self-joins would double them. */
  private static final int MAX_FACTORS = 64;

  private final BoundQuery query;
  private final Inputs inputs;
  private final Reliance reliance;
  private final Shortcuts shortcuts;
  private final Symbols symbols;
  private final Simplifier simplifier;
  private final ValueNormalizer values;
  private final IdentityHashMap<BoundQuery, Shortcuts> derived;
  private final IdentityHashMap<Plan, Block> ctes = new IdentityHashMap<>();

  /**
   * Takes each left join to find one row at most, which explains a difference and proves nothing.
   */
  boolean supposesLookUps;

  /** The listener is told of each rule that fires. */
  Normalizer(
      BoundQuery query, Inputs inputs, Reliance reliance, Typing typing, Consumer<Rule> listener) {
    this(query, inputs, reliance, symbols(query, typing, listener), new IdentityHashMap<>());
  }

  /** {@code derived} keeps what keys make needless in each query, for the next to normalize it. */
  Normalizer(
      BoundQuery query,
      Inputs inputs,
      Reliance reliance,
      Typing typing,
      IdentityHashMap<BoundQuery, Shortcuts> derived) {
    this(query, inputs, reliance, symbols(query, typing, rule -> {}), derived);
  }

  private Normalizer(
      BoundQuery query,
      Inputs inputs,
      Reliance reliance,
      Symbols symbols,
      IdentityHashMap<BoundQuery, Shortcuts> derived) {
    this.query = query;
    this.inputs = inputs;
    this.reliance = reliance;
    this.symbols = symbols;
    this.derived = derived;
    simplifier = symbols.simplifier;
    shortcuts =
        reliance == Reliance.NONE
            ? Shortcuts.NONE
            : derived.computeIfAbsent(query, Deriver::shortcuts);
    values =
        new ValueNormalizer(symbols, shortcuts, new Stars(new Definitions(query)), this::normalize);
  }

  private static Symbols symbols(BoundQuery query, Typing typing, Consumer<Rule> listener) {
    Assumptions.Trust trust =
        switch (typing) {
          case SUPPOSED -> Assumptions.Trust.SUPPOSED;
          case KNOWN -> Assumptions.Trust.KNOWN;
          case NONE -> Assumptions.Trust.NONE;
        };
    return new Symbols(new Simplifier(new Assumptions(query.dialect(), trust), listener));
  }

  /** Makes it take a grouping's rows to differ whenever those of its input do. */
  Normalizer countingRepeats() {
    symbols.countsRepeats = true;
    return this;
  }

  /** Whether the groupings of both fingerprints read the same rows, equally often. */
  boolean groupsSameRowsAs(Normalizer other) {
    return symbols.groupedRows.equals(other.symbols.groupedRows);
  }

  Fingerprint fingerprint() {
    Hasher hasher = new Hasher(symbols, normalize(query.plan()), Map.of());
    Map<String, String> columns = new LinkedHashMap<>();
    outputs().forEach((name, value) -> columns.put(name, Hasher.digest(hasher.value(value))));
    return new Fingerprint(hasher.rows(), columns);
  }

  /** The result's columns by name, once the plan is normalized. */
  private Map<String, Scalar> outputs() {
    Map<String, Scalar> outputs = new LinkedHashMap<>();
    for (BoundQuery.Output output : query.outputs()) {
      // Readers cannot find a column under a spelling that the engine takes for another name.
      boolean apart =
          query.dialect().has(Dialect.Behaviour.QUOTED_NAMES_KEEP_CASE)
              && !output.spelling().equals(output.name());
      outputs.putIfAbsent(
          output.name(),
          values.spelled(values.of(output.column()), apart ? output.spelling() : ""));
    }
    if (!query.rests().isEmpty()) {
      outputs.put(
          "*",
          symbols.call(
              "rest " + query.rests().size(),
              symbols.set(
                  values.of(query.rests().stream().map(BoundQuery.Rest::column).toList()))));
    }
    return outputs;
  }

  private Block normalize(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan(scan);
      case Plan.Values rows -> rows(rows);
      case Plan.Reference reference -> reference(reference);
      case Plan.Join join -> join(join);
      case Plan.Aggregate group -> group(group);
      case Plan.SetOperation operation -> combine(operation);
      case Plan.Feedback feedback ->
          numbered(Source.named("feedback", String::valueOf), feedback.columns(), "", Set.of());
      case Plan.Project project -> {
        Block block = normalize(project.input());
        for (Plan.Assignment assignment : project.assignments()) {
          assign(block, assignment);
          multiply(block, assignment.value());
        }
        yield block;
      }
      case Plan.Filter filter -> filter(filter);
      case Plan.Limit limit -> limit(limit);
      case Plan.Recursive recursive ->
          seal(
              normalize(recursive.body()),
              symbols.call("recursive", values.of(recursive.results())));
      case Plan.Unnest unnest -> {
        Block block = new Block();
        unnest.columns().forEach(assignment -> assign(block, assignment));
        List<Scalar> operands =
            values.of(
                unnest.function().equals("unpivot") ? Scalars.of(unnest) : unnest.arguments(),
                block);
        yield seal(block, symbols.call("unnest " + unnest.function(), operands));
      }
      case Plan.Opaque opaque -> {
        Block block = new Block();
        opaque.sources().forEach(source -> block.absorb(normalize(source)));
        opaque.columns().forEach(assignment -> assign(block, assignment));
        yield seal(
            block,
            symbols.call(
                "opaque " + opaque.text().replaceAll("\\s+", " "),
                values.of(Scalars.of(opaque), block)));
      }
    };
  }

  private void assign(Block block, Plan.Assignment assignment) {
    values.define(block, assignment.column(), values.of(assignment.value(), block));
  }

  /** A call that may return a set has a part in which rows there are. */
  private void multiply(Block block, Scalar item) {
    if (!simplifier.assumptions().supposes()) {
      for (Scalar call : SetFunctions.possibleIn(item, query.dialect())) {
        block.conditions.add(simplifier.simplify(Apply.of(Apply.EACH, values.of(call, block))));
      }
    }
  }

  private Block filter(Plan.Filter filter) {
    Block block = normalize(filter.input());
    if (filter.clause() == Plan.Filter.Clause.SAMPLE) {
      // A sample or a point in time belongs to its own table, and not to what is joined to it.
      return seal(block, values.of(filter.condition(), block));
    }
    block.conditions.addAll(
        Scalars.terms("and", filter.condition()).stream()
            .filter(term -> !shortcuts.isAlwaysTrue(term))
            .map(term -> values.condition(term, block))
            .toList());
    return block;
  }

  private Block limit(Plan.Limit limit) {
    Block block = normalize(limit.input());
    limit.order().forEach(key -> multiply(block, key.value()));
    List<Scalar> parts = values.of(Scalars.of(limit), block);
    if (limit.order().isEmpty()) {
      parts.addAll(block.order);
    } else {
      block.order.clear();
    }
    Scalar how = symbols.call("limit " + Sorting.directions(limit.order(), query.dialect()), parts);
    if (limit.cuts()) {
      return seal(block, how);
    }
    if (!limit.order().isEmpty()) {
      block.order.add(how);
    }
    return block;
  }

  /** A block of one source whose columns are known by their positions. */
  private Block numbered(Source source, List<Column> columns, String table, Set<String> neverNull) {
    Block block = new Block();
    Factor factor = new Factor(source, Factor.Role.REQUIRED);
    block.factors.add(factor);
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Scalar position = simplifier.simplify(Constant.of(BigDecimal.valueOf(i)));
      values.define(
          block,
          column,
          symbols.column(
              factor.id(),
              position,
              column.type(),
              table.isEmpty() ? "" : table + "\0" + column.name(),
              neverNull.contains(column.name())));
    }
    return block;
  }

  private Block scan(Plan.Scan scan) {
    BoundQuery inlined =
        inputs.inlined(scan.table(), scan.columns().stream().map(Column::name).toList());
    if (inlined == null) {
      Set<String> neverNull = new HashSet<>();
      for (Constraint constraint :
          reliance == Reliance.NONE ? List.<Constraint>of() : scan.table().constraints()) {
        if (constraint instanceof Constraint.NotNull filled
            && filled.strength().atLeast(Strength.DECLARED)) {
          neverNull.add(filled.column());
        }
      }
      return numbered(
          Source.named(
              Hasher.digest("table", inputs.rows(scan.table()), scan.options()),
              i -> inputs.column(scan.table(), scan.columns().get(i).name())),
          scan.columns(),
          scan.options().isEmpty() ? scan.table().id() : "",
          neverNull);
    }
    Normalizer inner = new Normalizer(inlined, inputs, reliance, symbols, derived);
    inner.supposesLookUps = supposesLookUps;
    // The order of a table's rows is no part of it.
    Block block = inner.normalize(inlined.plan()).snapshot();
    block.order.clear();
    Map<String, Scalar> outputs = inner.outputs();
    for (Column column : scan.columns()) {
      Scalar known = outputs.get(column.name());
      values.define(
          block,
          column,
          known != null
              ? known
              : symbols.call(
                  "field " + column.name(), outputs.getOrDefault("*", symbols.call("missing"))));
    }
    return block;
  }

  private Block rows(Plan.Values rows) {
    Block block = new Block();
    for (int i = 0; i < rows.columns().size(); i++) {
      int position = i;
      List<Scalar> column =
          values.of(rows.rows().stream().map(row -> row.get(position)).toList(), block);
      values.define(
          block,
          rows.columns().get(i),
          column.size() == 1 ? column.getFirst() : symbols.call("values", column));
    }
    return rows.rows().size() == 1
        ? block
        : seal(block, symbols.call("values " + rows.rows().size()));
  }

  private Block reference(Plan.Reference reference) {
    Block shared = ctes.get(reference.target());
    Symbols.Copy use;
    if (shared == null) {
      shared = normalize(reference.target());
      shared = shared.factors.size() > MAX_FACTORS ? seal(shared, symbols.call("cte")) : shared;
      ctes.put(reference.target(), shared);
      use = new Symbols.Copy(shared.snapshot(), value -> value);
    } else {
      use = symbols.copy(shared, List.of(), List.of());
    }
    for (int i = 0; i < reference.sources().size(); i++) {
      values.define(
          use.block(),
          reference.columns().get(i),
          use.values().apply(values.of(reference.sources().get(i))));
    }
    return use.block();
  }

  private Block seal(Block block, Scalar how) {
    return seal(block, Sealed.Form.OTHER, how, Factor.Role.REQUIRED);
  }

  /**
   * The block as one factor, whose rows also depend on {@code how}. Nothing is assumed of its
   * NULLs.
   */
  private Block seal(Block block, Sealed.Form form, Scalar how, Factor.Role role) {
    return read(
        block,
        new Factor(new Sealed(symbols, block, form, how, values.of(block.columns)), role),
        true);
  }

  /** A block of one factor, from which the columns of the block within it are now read. */
  private Block read(Block within, Factor factor, boolean padded) {
    Block block = new Block();
    block.factors.add(factor);
    for (Column column : new LinkedHashSet<>(within.columns)) {
      values.define(block, column, symbols.column(factor, values.of(column), padded));
    }
    within.order.forEach(key -> block.order.add(symbols.column(factor, key, padded)));
    return block;
  }

  /**
   * An inner join that finds exactly one row for each of one side's is an outer join from that
   * side.
   */
  private Kind kind(Plan.Join join) {
    if (join.kind() == Kind.INNER
        && reliance == Reliance.KEYS_AND_REFERENCES
        && join.lateral().isEmpty()
        && !join.condition().equals(Scalar.TRUE)) {
      for (boolean left : new boolean[] {true, false}) {
        if (shortcuts.neverRepeats(join, left) && shortcuts.neverDrops(join, left)) {
          simplifier.fired(Rule.FOREIGN_KEY_JOIN);
          return left ? Kind.LEFT : Kind.RIGHT;
        }
      }
    }
    return join.kind();
  }

  private Block join(Plan.Join join) {
    Block left = normalize(join.left());
    Block right = values.correlated(join.right(), join.lateral(), left);
    Kind kind = kind(join);
    boolean whole = kind == Kind.FULL || kind == Kind.POSITIONAL;
    Block both = new Block();
    both.absorb(whole ? seal(left, symbols.call("side")) : left);
    both.absorb(whole ? seal(right, symbols.call("side")) : right);
    Scalar on = values.condition(join.condition(), both);
    if (whole) {
      return seal(both, symbols.call(kind.name(), simplifier.simplifyCondition(on)));
    }
    if (kind == Kind.INNER && join.lateral().isEmpty()) {
      both.conditions.add(on);
      return both;
    }
    if (kind == Kind.SEMI || kind == Kind.ANTI) {
      Scalar exists = values.exists(right.where(on), shortcuts.matchesOnce(join));
      left.conditions.add(
          kind == Kind.SEMI ? exists : simplifier.simplify(Apply.of("not", exists)));
      return left;
    }
    boolean mirrored = kind == Kind.RIGHT;
    boolean outer = kind == Kind.LEFT || mirrored;
    Factor.Role role = outer ? Factor.Role.OPTIONAL : Factor.Role.REQUIRED;
    if ((outer || kind == Kind.ASOF_LEFT)
        && ((supposesLookUps && join.lateral().isEmpty())
            || shortcuts.neverRepeats(join, !mirrored))) {
      simplifier.fired(Rule.LOOK_UP);
      role = Factor.Role.LOOK_UP;
    }
    Block kept = mirrored ? right : left;
    Block joined = mirrored ? left : right;
    Scalar match = values.of(join.match(), both);
    // Some engines take an as-of join's inequality from its ON clause, and not from a filter.
    boolean asOf = kind == Kind.ASOF_INNER || kind == Kind.ASOF_LEFT;
    joined.conditions.add(asOf ? Scalar.TRUE : on);
    Scalar how =
        symbols.call(outer ? Kind.LEFT.name() : kind.name(), match, asOf ? on : Scalar.TRUE);
    kept.absorb(
        seal(
            joined,
            outer && join.lateral().isEmpty() ? Sealed.Form.LEFT_JOIN : Sealed.Form.OTHER,
            how,
            role));
    return kept;
  }

  private Block group(Plan.Aggregate group) {
    Block block = normalize(group.input());
    if (group.aggregates().isEmpty() && shortcuts.isAlreadyDistinct(group)) {
      return block;
    }
    if (group.form() == Plan.Aggregate.Form.DISTINCT_ON) {
      block.conditions.add(
          simplifier.simplify(
              Apply.of("=", values.of(group.firstRow(), block), Constant.of(BigDecimal.ONE))));
      return block;
    }
    List<Scalar> allKeys = values.of(group.keys(), block);
    boolean subtotals = !group.sets().isEmpty();
    boolean inhabited = !subtotals && !allKeys.isEmpty();
    List<Scalar> read = new ArrayList<>(values.of(block.columns));
    Factor.Id id = new Factor.Id();
    List<Scalar> totals = new ArrayList<>();
    for (Plan.Assignment assignment : group.aggregates()) {
      totals.add(
          values.aggregate(
              (Scalar.Aggregate) assignment.value(),
              block,
              inhabited,
              inner -> {
                read.add(inner);
                return symbols.column(
                    id,
                    inner,
                    inner.type(),
                    "",
                    simplifier.isNeverNull(inner) || (inhabited && picksValue(inner)));
              }));
    }
    block.order.clear();
    Source source =
        subtotals
            ? new Sealed(symbols, block, Sealed.Form.OTHER, sets(group, allKeys), read)
            : new Grouped(
                symbols, block, keys(group, allKeys), allKeys, symbols.outerColumns(block, read));
    Block result =
        read(block, new Factor(id, source, Factor.Role.REQUIRED, source.parameters()), !inhabited);
    for (int i = 0; i < totals.size(); i++) {
      values.define(result, group.aggregates().get(i).column(), totals.get(i));
    }
    return result;
  }

  /** Whether it is an aggregate that gives one of its argument's values, none of which is NULL. */
  private boolean picksValue(Scalar value) {
    return value instanceof Scalar.Aggregate call
        && Functions.of(call.name(), query.dialect()).is(Trait.PICKS)
        && call.filter().equals(Scalar.TRUE)
        && call.arguments().size() == 1
        && simplifier.isNeverNull(call.arguments().getFirst());
  }

  /** The keys that tell groups apart. */
  private List<Scalar> keys(Plan.Aggregate group, List<Scalar> all) {
    List<Scalar> keys =
        new ArrayList<>(values.leftOut(group.keys().stream().map(Scalar.Ref::column).toList()));
    IntStream.range(0, all.size())
        .filter(i -> !shortcuts.isDetermined(group, i))
        .forEach(i -> keys.add(all.get(i)));
    return keys;
  }

  /**
   * Two keys that are written apart are rolled up apart, even if they are one value, so their
   * positions then count.
   */
  private Scalar sets(Plan.Aggregate group, List<Scalar> keys) {
    boolean repeated =
        IntStream.range(0, keys.size())
            .anyMatch(i -> Symbols.contains(keys.subList(0, i), keys.get(i)));
    List<Scalar> sets =
        group.sets().stream()
            .map(set -> symbols.set(set.stream().map(keys::get).toList()))
            .toList();
    boolean listed =
        repeated || group.sets().stream().map(HashSet::new).distinct().count() < sets.size();
    return listed
        ? symbols.call("sets " + group.sets(), keys)
        : symbols.call("sets", symbols.set(sets));
  }

  private Block combine(Plan.SetOperation operation) {
    List<Combination.Arm> arms = new ArrayList<>();
    List<Scalar> outer = new ArrayList<>();
    for (Plan.Arm arm : operation.arms()) {
      Block rows = normalize(arm.plan());
      arms.add(new Combination.Arm(rows, values.of(arm.values(), rows)));
      symbols.outerColumns(rows, arms.getLast().row()).stream()
          .filter(column -> !Symbols.contains(outer, column))
          .forEach(outer::add);
    }
    Block block =
        numbered(
            new Combination(symbols, operation, arms, outer), operation.columns(), "", Set.of());
    boolean union = operation.kind() == Query.Combine.Kind.UNION;
    List<Scalar> keys =
        new ArrayList<>(union && operation.all() ? List.of() : values.leftOut(operation.columns()));
    if (!union || operation.all()) {
      return keys.isEmpty() ? block : seal(block, symbols.set(keys));
    }
    keys.addAll(values.of(operation.columns()));
    return read(
        block,
        new Factor(new Grouped(symbols, block, keys, keys, outer), Factor.Role.REQUIRED),
        false);
  }
}
