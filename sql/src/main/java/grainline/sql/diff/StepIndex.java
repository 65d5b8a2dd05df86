package grainline.sql.diff;

import grainline.core.Span;
import grainline.sql.grain.Deriver;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.BoundQuery;
import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Plans;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Simplifier;
import grainline.sql.step.Step;
import grainline.sql.step.Steps;
import grainline.sql.type.DataTypes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of two queries that are compared: its steps, and the keys by which they find their
 * counterparts.
 */
final class StepIndex {
  /**
   * A longer expression stands as one column in those that use it, which could otherwise double
   * with each CTE.
   */
  private static final int MAX_INLINED = 40;

  final BoundQuery query;
  final Inputs inputs;
  final Definitions definitions;
  final Simplifier simplifier;

  private final Origins origins;
  private final List<Step> steps;
  private final Map<Column, Scalar> meanings = new HashMap<>();
  private final IdentityHashMap<Plan, Set<String>> tables = new IdentityHashMap<>();
  private final IdentityHashMap<Plan, String> ctes = new IdentityHashMap<>();
  private @Nullable Map<Span, JoinFact> joins;

  StepIndex(BoundQuery query, Inputs inputs, Origins origins) {
    this.query = query;
    this.inputs = inputs;
    this.origins = origins;
    definitions = new Definitions(query);
    simplifier = origins.simplifier;
    steps = Steps.of(query, definitions);
    for (Plan plan : definitions.plans().reversed()) {
      String cte = plan instanceof Plan.Reference use ? use.name() : ctes.getOrDefault(plan, "");
      Plans.below(plan).forEach(input -> ctes.putIfAbsent(input, cte));
    }
  }

  <T extends Step> List<T> steps(Class<T> kind) {
    return steps.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The name of the CTE that a step is in, or "". */
  String cte(Step step) {
    return ctes.getOrDefault(step.plan(), "");
  }

  /** The tokens of the tables that an operator reads, at any depth. */
  Set<String> tables(Plan plan) {
    Set<String> read = tables.get(plan);
    if (read == null) {
      read =
          new HashSet<>(
              plan instanceof Plan.Scan scan ? List.of(inputs.rows(scan.table())) : List.of());
      for (Plan input : plan.inputs()) {
        read.addAll(tables(input));
      }
      tables.put(plan, read);
    }
    return read;
  }

  /** Whether a key proves that each row on the left of a join finds one row at most. */
  boolean isLookUp(Plan.Join join) {
    if (joins == null) {
      joins =
          Deriver.derive(query).joins().stream()
              .collect(Collectors.toMap(JoinFact::span, fact -> fact));
    }
    JoinFact fact = joins.get(join.span());
    return fact != null && fact.isLookUp();
  }

  /**
   * The models that it reads and the other query cannot, such as one that was extracted from it.
   */
  List<StepIndex> inlined() {
    return steps(Step.Read.class).stream()
        .flatMap(
            read ->
                Stream.ofNullable(
                    inputs.inlined(
                        read.plan().table(),
                        read.plan().columns().stream().map(Column::name).toList())))
        .map(inner -> new StepIndex(inner, inputs, origins))
        .toList();
  }

  /** An expression over the columns of tables, whatever CTEs and aliases lie between. */
  Scalar meaning(Scalar scalar) {
    // Two uses of one table would otherwise make a.id = b.id read as id = id.
    Map<Column, Scalar> told = new HashMap<>();
    Set<Scalar> taken = new HashSet<>();
    for (Column column :
        Scalars.columns(scalar).stream().sorted(Comparator.comparingInt(Column::id)).toList()) {
      Scalar meaning = meaning(column);
      while (!taken.add(meaning)) {
        meaning = origins.of(List.of("another", meaning), column.type());
      }
      told.put(column, meaning);
    }
    return simplifier.simplify(
        translate(
            scalar,
            column -> Objects.requireNonNullElseGet(told.get(column), () -> meaning(column))));
  }

  /** A condition's meaning, where NULL is as good as FALSE. */
  Scalar test(Scalar condition) {
    return simplifier.simplifyCondition(meaning(condition));
  }

  /** An expression over the names that it uses, whatever those stand for. */
  Scalar wording(Scalar scalar) {
    return simplifier.simplify(named(scalar));
  }

  private Scalar named(Scalar scalar) {
    Set<String> names = new HashSet<>();
    Map<Column, Scalar> told = new HashMap<>();
    for (Column column : operands(scalar)) {
      told.put(
          column, origins.of(List.of(names.add(column.name()), column.name()), DataTypes.UNKNOWN));
    }
    return translate(
        definitions.spelledOut(scalar),
        column -> told.getOrDefault(column, origins.of(column.name(), DataTypes.UNKNOWN)));
  }

  /** The named columns that an expression reads. */
  List<Column> operands(Scalar scalar) {
    return Scalars.columns(definitions.spelledOut(scalar)).stream()
        .sorted(Comparator.comparingInt(Column::id))
        .toList();
  }

  private Scalar translate(Scalar scalar, Function<Column, Scalar> columns) {
    return switch (scalar) {
      case Scalar.Ref ref -> columns.apply(ref.column());
      case Scalar.Constant constant -> constant;
      case Scalar.Apply apply -> Scalars.map(apply, part -> translate(part, columns));
      case Scalar.Aggregate call ->
          origins.of(Scalars.map(call, part -> translate(part, columns)), call.type());
      case Scalar.Subquery inner ->
          origins.of(
              List.of(
                  inner.keywords(),
                  Scalars.map(inner.subject(), part -> translate(part, columns)),
                  inner.columns().stream().map(Column::name).toList()),
              inner.type());
    };
  }

  private Scalar meaning(Column column) {
    Scalar meaning = meanings.get(column);
    if (meaning == null) {
      meaning = define(column);
      meanings.put(column, meaning);
    }
    return meaning;
  }

  private Scalar define(Column column) {
    Definitions.Definition definition = definitions.of(column);
    if (definition == null || definition.plan() instanceof Plan.Recursive) {
      return origins.of(column.name(), column.type());
    }
    if (definition.plan() instanceof Plan.Scan scan) {
      return origins.of(
          List.of(inputs.rows(scan.table()), inputs.column(scan.table(), column.name())),
          column.type());
    }
    List<Scalar> values = Scalars.map(definition.values(), this::meaning);
    boolean computed =
        definition.plan() instanceof Plan.Project
            || definition.plan() instanceof Plan.Reference
            || definition.plan() instanceof Plan.Aggregate;
    return computed && size(values.getFirst()) <= MAX_INLINED
        ? values.getFirst()
        : origins.of(Set.copyOf(values), column.type());
  }

  private static int size(Scalar scalar) {
    return 1 + Scalars.children(scalar).stream().mapToInt(StepIndex::size).sum();
  }
}
