package grainline.sql.diff;

import grainline.core.Span;
import grainline.sql.diff.Fingerprint.Reliance;
import grainline.sql.diff.Fingerprint.Typing;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.Shortcuts;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SetFunctions;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.From.Join.Kind;
import grainline.sql.syntax.Query;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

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
  private final Assumptions assumptions;
  private final Stars stars;
  private final Map<Column, Term> terms = new HashMap<>();
  private final IdentityHashMap<Plan, Block> ctes = new IdentityHashMap<>();

  /** Each call of a function such as {@code random()} is a value of its own. */
  private IdentityHashMap<Scalar, Integer> draws = new IdentityHashMap<>();

  /**
   * Takes each left join to find one row at most, which explains a difference and proves nothing.
   */
  boolean supposesLookUps;

  Normalizer(BoundQuery query, Inputs inputs, Reliance reliance, Typing typing) {
    this(query, inputs, reliance, typing, new IdentityHashMap<>());
  }

  /** {@code derived} keeps what keys make needless in each query, for the next to normalize it. */
  Normalizer(
      BoundQuery query,
      Inputs inputs,
      Reliance reliance,
      Typing typing,
      IdentityHashMap<BoundQuery, Shortcuts> derived) {
    this.query = query;
    this.inputs = inputs;
    this.reliance = reliance;
    stars = new Stars(new Definitions(query));
    assumptions = new Assumptions(typing, query.dialect(), stars.definitions());
    shortcuts =
        reliance == Reliance.NONE
            ? Shortcuts.NONE
            : derived.computeIfAbsent(query, Deriver::shortcuts);
  }

  /** The result's columns by name, once the plan is normalized. */
  Map<String, Term> outputs() {
    Map<String, Term> outputs = new LinkedHashMap<>();
    for (BoundQuery.Output output : query.outputs()) {
      // Readers cannot find a column under a spelling that the engine takes for another name.
      boolean apart =
          query.dialect().has(Dialect.Behaviour.QUOTED_NAMES_KEEP_CASE)
              && !output.spelling().equals(output.name());
      outputs.putIfAbsent(
          output.name(), spelled(term(output.column()), apart ? output.spelling() : ""));
    }
    if (!query.rests().isEmpty()) {
      outputs.put(
          "*",
          Term.unordered("rest", query.rests().stream().map(rest -> term(rest.column())).toList()));
    }
    return outputs;
  }

  Block normalize(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan(scan);
      case Plan.Values values -> values(values);
      case Plan.Reference reference -> reference(reference);
      case Plan.Join join -> join(join);
      case Plan.Aggregate group -> group(group);
      case Plan.SetOperation combine -> combine(combine);
      case Plan.Feedback feedback -> leaf("feedback", feedback.columns(), String::valueOf);
      case Plan.Project compute -> {
        Block block = normalize(compute.input());
        for (Plan.Assignment assignment : compute.assignments()) {
          define(block, assignment.column(), term(assignment.value(), block));
          multiply(block, assignment.value());
        }
        yield block;
      }
      case Plan.Filter filter -> filter(filter);
      case Plan.Limit limit -> limit(limit);
      case Plan.Recursive recursive ->
          seal(
              normalize(recursive.body()),
              Term.of("recursive", recursive.results().stream().map(this::term).toList()));
      case Plan.Unnest expand -> {
        Block block = new Block();
        expand
            .columns()
            .forEach(
                assignment -> define(block, assignment.column(), term(assignment.value(), block)));
        List<Term> all =
            terms(
                expand.function().equals("unpivot") ? Scalars.of(expand) : expand.arguments(),
                block);
        yield seal(block, Term.of("expand " + expand.function(), all));
      }
      case Plan.Opaque opaque -> {
        Block block = new Block();
        opaque.sources().forEach(source -> block.absorb(normalize(source)));
        opaque
            .columns()
            .forEach(
                assignment -> define(block, assignment.column(), term(assignment.value(), block)));
        yield seal(
            block,
            Term.of(
                "opaque " + opaque.text().replaceAll("\\s+", " "),
                terms(Scalars.of(opaque), block)));
      }
    };
  }

  private Block filter(Plan.Filter filter) {
    Block block = normalize(filter.input());
    if (filter.clause() == Plan.Filter.Clause.SAMPLE) {
      // A sample or a point in time belongs to its own table, and not to what is joined to it.
      return seal(block, term(filter.condition(), block));
    }
    for (Scalar term : Scalars.terms("and", Terms.withoutTruisms(filter.condition()))) {
      if (!shortcuts.isAlwaysTrue(term)) {
        block.require(term(asExists(term), block));
      }
    }
    return block;
  }

  private Block limit(Plan.Limit limit) {
    Block block = normalize(limit.input());
    limit.order().forEach(key -> multiply(block, key.value()));
    List<Term> parts = terms(Scalars.of(limit), block);
    if (limit.order().isEmpty()) {
      parts.addAll(block.order);
    } else {
      block.order.clear();
    }
    Term how = Term.of("limit " + Sorting.directions(limit.order(), query.dialect()), parts);
    if (limit.cuts()) {
      return seal(block, how);
    }
    if (!limit.order().isEmpty()) {
      block.order.add(how);
    }
    return block;
  }

  private void define(Block block, Column column, Term term) {
    terms.put(column, term);
    block.columns.add(column);
  }

  private Block leaf(String hash, List<Column> columns, IntFunction<String> token) {
    Block block = new Block();
    Factor factor = new Factor(hash, false);
    block.factors.add(factor);
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      define(block, columns.get(i), Term.column(factor, () -> token.apply(position)));
    }
    return block;
  }

  private Block scan(Plan.Scan scan) {
    BoundQuery inlined =
        inputs.inlined(scan.table(), scan.columns().stream().map(Column::name).toList());
    if (inlined == null) {
      return leaf(
          "table " + inputs.rows(scan.table()) + scan.options(),
          scan.columns(),
          i -> inputs.column(scan.table(), scan.columns().get(i).name()));
    }
    Normalizer inner = new Normalizer(inlined, inputs, reliance, assumptions.typing());
    inner.supposesLookUps = supposesLookUps;
    inner.draws = draws;
    Block block = inner.normalize(inlined.plan());
    Map<String, Term> outputs = inner.outputs();
    block.columns.clear();
    // The order of a table's rows is no part of it.
    block.order.clear();
    for (Column column : scan.columns()) {
      Term known = outputs.get(column.name());
      define(
          block,
          column,
          known != null
              ? known
              : Term.of("field " + column.name(), outputs.getOrDefault("*", Term.of("missing"))));
    }
    return block;
  }

  private Block values(Plan.Values values) {
    Block block = new Block();
    for (int i = 0; i < values.columns().size(); i++) {
      int position = i;
      List<Term> column =
          terms(values.rows().stream().map(row -> row.get(position)).toList(), block);
      define(
          block,
          values.columns().get(i),
          column.size() == 1 ? column.getFirst() : Term.of("values", column));
    }
    return values.rows().size() == 1
        ? block
        : seal(block, Term.of("values " + values.rows().size()));
  }

  private Block reference(Plan.Reference reference) {
    Block shared = ctes.get(reference.target());
    if (shared == null) {
      shared = normalize(reference.target());
      shared = shared.factors.size() > MAX_FACTORS ? seal(shared, Term.of("cte")) : shared;
      ctes.put(reference.target(), shared);
    }
    List<Term> values = new ArrayList<>(reference.sources().stream().map(this::term).toList());
    Block block = shared.copy(values);
    for (int i = 0; i < values.size(); i++) {
      define(block, reference.columns().get(i), values.get(i));
    }
    return block;
  }

  private Block seal(Block block, Term how) {
    return seal(block, how, false);
  }

  /** The block as one factor, whose rows also depend on {@code how}. */
  private Block seal(Block block, Term how, boolean lookUp) {
    Hasher hasher = new Hasher(block);
    Factor factor = new Factor(Hasher.digest(hasher.rows(), hasher.value(how)), lookUp);
    Block sealed = new Block();
    sealed.factors.add(factor);
    for (Column column : new LinkedHashSet<>(block.columns)) {
      Term inner = term(column);
      define(sealed, column, Term.column(factor, () -> hasher.value(inner)));
    }
    block.order.forEach(key -> sealed.order.add(Term.column(factor, () -> hasher.value(key))));
    return sealed;
  }

  /** Normalizes a plan with the outer columns that it reads as numbered parameters. */
  private <T> T correlated(List<Column> outer, Supplier<T> work) {
    List<Term> saved = outer.stream().map(this::term).toList();
    for (int i = 0; i < outer.size(); i++) {
      terms.put(outer.get(i), Term.of("$" + i));
    }
    T result = work.get();
    for (int i = 0; i < outer.size(); i++) {
      terms.put(outer.get(i), saved.get(i));
    }
    return result;
  }

  private Block join(Plan.Join join) {
    Block left = normalize(join.left());
    Block right = correlated(join.lateral(), () -> normalize(join.right()));
    Kind kind = shortcuts.isUndone(join) ? Kind.INNER : join.kind();
    boolean trusts =
        join.kind() == Kind.INNER
            && reliance == Reliance.KEYS_AND_REFERENCES
            && join.lateral().isEmpty()
            && !join.condition().equals(Scalar.TRUE);
    if (trusts && shortcuts.neverRepeats(join, true) && shortcuts.neverDrops(join, true)) {
      kind = Kind.LEFT;
    } else if (trusts && shortcuts.neverRepeats(join, false) && shortcuts.neverDrops(join, false)) {
      kind = Kind.RIGHT;
    }
    Scalar condition = Terms.withoutTruisms(join.condition());
    if (kind == Kind.INNER && join.lateral().isEmpty()) {
      left.absorb(right);
      left.require(term(condition, left));
      return left;
    }
    if (kind == Kind.FULL || kind == Kind.POSITIONAL) {
      Block both = seal(left, Term.of("side"));
      both.absorb(seal(right, Term.of("side")));
      return seal(both, Term.of(kind.name(), term(condition, both)));
    }
    boolean mirrored = kind == Kind.RIGHT;
    boolean lookUp =
        (kind == Kind.LEFT || mirrored || kind == Kind.ASOF_LEFT)
            && ((supposesLookUps && join.lateral().isEmpty())
                || shortcuts.neverRepeats(join, !mirrored));
    Block kept = mirrored ? right : left;
    Block joined =
        seal(mirrored ? left : right, Term.of(mirrored ? Kind.LEFT.name() : kind.name()), lookUp);
    kept.absorb(joined);
    List<Term> own = joined.factors.getFirst().inputs;
    own.add(term(condition, kept));
    own.add(term(join.match(), kept));
    join.lateral().forEach(column -> own.add(term(column)));
    return kept;
  }

  private Block group(Plan.Aggregate group) {
    Block block = normalize(group.input());
    if (group.aggregates().isEmpty() && shortcuts.isAlreadyDistinct(group)) {
      return block;
    }
    if (group.form() == Plan.Aggregate.Form.DISTINCT_ON) {
      block.require(Terms.isFirst(term(group.firstRow(), block)));
      return block;
    }
    List<Term> keys = new ArrayList<>();
    for (int i = 0; i < group.keys().size(); i++) {
      if (!shortcuts.isDetermined(group, i)) {
        keys.add(term(group.keys().get(i), block));
      }
    }
    group
        .aggregates()
        .forEach(assignment -> define(block, assignment.column(), term(assignment.value(), block)));
    block.order.clear();
    if (!group.sets().isEmpty()) {
      return seal(
          block,
          Term.unordered(
              "sets",
              group.sets().stream()
                  .map(set -> Term.unordered("keys", set.stream().map(keys::get).toList()))
                  .toList()));
    }
    keys.addAll(leftOut(group.keys().stream().map(Scalar.Ref::column).toList()));
    return seal(block, Term.unordered("keys", keys));
  }

  private Block combine(Plan.SetOperation combine) {
    boolean union = combine.kind() == Query.Combine.Kind.UNION;
    Combination arms = new Combination(combine);
    for (Plan.Arm arm : combine.arms()) {
      Block rows = normalize(arm.plan());
      arms.add(rows, terms(arm.values(), rows));
    }
    Block block = leaf(arms.rows(), combine.columns(), arms::column);
    List<Term> keys =
        new ArrayList<>(union && combine.all() ? List.of() : leftOut(combine.columns()));
    if (union && !combine.all()) {
      combine.columns().forEach(column -> keys.add(term(column)));
    }
    return keys.isEmpty() ? block : seal(block, Term.unordered("keys", keys));
  }

  /** Where whole rows are compared or packed, what a star leaves out is part of the meaning. */
  private List<Term> leftOut(Collection<Column> columns) {
    return stars.leftOut(columns).stream().map(name -> Term.of("without " + name)).toList();
  }

  private Term spelled(Term column, String spelling) {
    return spelling.isEmpty() || assumptions.supposes()
        ? column
        : Term.of("spelled " + spelling, column);
  }

  /** A call that may return a set has a part in which rows there are. */
  private void multiply(Block block, Scalar item) {
    if (!assumptions.supposes()) {
      for (Scalar call : SetFunctions.possibleIn(item, query.dialect())) {
        block.require(Term.of("each row of", term(call, block)));
      }
    }
  }

  private Term term(Column column) {
    Term term = terms.get(column);
    return term != null ? term : Term.of("unbound " + column.name());
  }

  private List<Term> terms(List<? extends Scalar> scalars, Block block) {
    List<Term> all = new ArrayList<>(scalars.size());
    scalars.forEach(scalar -> all.add(term(scalar, block)));
    return all;
  }

  private Term term(Scalar scalar, Block block) {
    return switch (scalar) {
      case Scalar.Ref ref -> spelled(term(ref.column()), ref.spelling());
      case Scalar.Constant constant -> Terms.constant(constant);
      case Scalar.Apply apply -> {
        List<Term> operands = terms(apply.arguments(), block);
        if (apply.is("struct")) {
          operands.addAll(leftOut(Scalars.columns(apply)));
        }
        Term value = Terms.apply(apply, operands, assumptions);
        yield Terms.isDrawn(apply)
            ? Term.of(
                "draw " + draws.computeIfAbsent(apply, key -> draws.size()), value, block.rows())
            : value;
      }
      case Scalar.Aggregate call -> aggregate(call, block);
      case Scalar.Subquery subquery -> subquery(subquery, block);
    };
  }

  private Term subquery(Scalar.Subquery subquery, Block block) {
    List<Term> operands = terms(subquery.subject(), block);
    subquery.outer().forEach(column -> operands.add(term(column)));
    String hash =
        correlated(
            subquery.outer(),
            () -> {
              Block rows = normalize(asSet(subquery));
              List<Term> row = new ArrayList<>();
              subquery.columns().forEach(column -> row.add(term(column)));
              if (subquery.form() == SubqueryForm.ARRAY) {
                row.addAll(rows.order);
              }
              Hasher hasher = new Hasher(rows);
              return hasher.rows() + hasher.value(Term.of("row", row));
            });
    return Term.of(subquery.keywords() + " " + hash, operands);
  }

  /** IN and EXISTS do not see duplicates. */
  private static Plan asSet(Scalar.Subquery subquery) {
    return (subquery.form() == SubqueryForm.IN || subquery.form() == SubqueryForm.EXISTS)
            && subquery.plan() instanceof Plan.Aggregate group
            && group.form() == Plan.Aggregate.Form.DISTINCT
        ? group.input()
        : subquery.plan();
  }

  /** IN as EXISTS. They differ only in NULL against FALSE, which a filter does not tell apart. */
  private static Scalar asExists(Scalar condition) {
    if (!(condition instanceof Scalar.Subquery in
        && in.form() == SubqueryForm.IN
        && in.columns().size() == 1
        && !Stars.isStar(in.columns().getFirst())
        && !Scalars.any(in.subject().getFirst(), Terms::isDrawn))) {
      return condition;
    }
    Scalar subject = in.subject().getFirst();
    LinkedHashSet<Column> outer = new LinkedHashSet<>(in.outer());
    outer.addAll(Scalars.columns(subject));
    Scalar equal = Scalar.Apply.of("=", subject, new Scalar.Ref(in.columns().getFirst()));
    Plan matches = new Plan.Filter(asSet(in), equal, Plan.Filter.Clause.WHERE, Span.NONE);
    return new Scalar.Subquery(
        SubqueryForm.EXISTS, "", List.of(), matches, List.of(), List.copyOf(outer));
  }

  private Term aggregate(Scalar.Aggregate call, Block block) {
    // count(t.*) skips rows with a NULL in Snowflake, and rows without a match in Postgres.
    boolean ofRow =
        call.arguments().stream()
            .anyMatch(value -> value instanceof Scalar.Apply row && row.is("struct"));
    boolean countsRows =
        (!ofRow && shortcuts.countsRows(call))
            || (call.name().equals("count")
                && !call.distinct()
                && call.arguments().size() == 1
                && call.arguments().getFirst() instanceof Scalar.Constant constant
                && constant.kind() == Expr.Literal.Kind.NUMBER);
    List<Term> order = terms(call.ordering(), block);
    List<Term> arguments = countsRows ? List.of() : terms(call.arguments(), block);
    if (Sorting.followsInput(call)) {
      order.addAll(block.order);
    }
    Term value =
        Term.of(
            Terms.name(call.name())
                + (call.distinct() && !countsRows ? " distinct " : " ")
                + Sorting.options(call, query.dialect()),
            Term.of(
                "of", assumptions.takesNumbers(call.name()) ? Terms.numbers(arguments) : arguments),
            term(call.filter(), block),
            Term.of("order", order));
    List<Scalar> partition = call.partition();
    return partition == null
        ? value
        : Term.of("window", value, Term.unordered("keys", terms(partition, block)), block.rows());
  }
}
