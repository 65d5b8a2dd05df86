package grainline.sql.grain;

import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A union of slices of one table under filters that contradict one another keeps its keys. */
final class Partitions {

  /** One arm, with its columns replaced by their positions in the source. */
  private record Slice(
      Plan source, List<Column> columns, Scalar condition, List<Integer> outputs) {}

  /** Each pair of arms takes a proof. */
  private static final int MAX_ARMS = 64;

  private Partitions() {}

  static void derive(
      Deriver deriver, Plan.SetOperation combine, List<Variable> outputs, Facts facts) {
    if (combine.arms().size() > MAX_ARMS) {
      return;
    }
    List<Slice> slices = new ArrayList<>();
    for (Plan.Arm arm : combine.arms()) {
      Slice slice = slice(arm);
      if (slice == null
          || !slices.stream()
              .allMatch(
                  other ->
                      sameSource(slice, other)
                          && deriver.simplifier.isNeverTrue(
                              Scalars.and(List.of(slice.condition(), other.condition()))))) {
        return;
      }
      slices.add(slice);
    }
    // The source's own keys: a filter may have made a smaller key that the arms share values of.
    Slice first = slices.getFirst();
    Facts source = deriver.derive(first.source());
    Map<Variable, Variable> shared = new LinkedHashMap<>();
    for (int i = 0; i < outputs.size(); i++) {
      int output = i;
      int position = first.outputs().get(i);
      if (position >= 0
          && slices.stream().allMatch(slice -> slice.outputs().get(output) == position)) {
        shared.put(deriver.of(first.columns().get(position), source), outputs.get(i));
      }
    }
    for (List<Variable> key : new KeyFinder(source).all(List.copyOf(shared.keySet()))) {
      Basis basis = Objects.requireNonNull(source.proof(key, source.row, source.notNull));
      facts.determine(
          key.stream().map(shared::get).toList(),
          facts.row,
          basis.and(
              Basis.proved(
                  "the arms of the union filter one table in ways that exclude each other")));
    }
  }

  private static @Nullable Slice slice(Plan.Arm arm) {
    Map<Column, Scalar> computed = new HashMap<>();
    Plan plan = arm.plan();
    if (plan instanceof Plan.Project compute) {
      compute
          .assignments()
          .forEach(assignment -> computed.put(assignment.column(), assignment.value()));
      plan = compute.input();
    }
    if (!(plan instanceof Plan.Filter filter)
        || Scalars.any(
            filter.condition(),
            part ->
                part instanceof Scalar.Subquery
                    || (part instanceof Apply apply && Functions.isVolatile(apply.name())))) {
      return null;
    }
    List<Column> columns =
        filter.input() instanceof Plan.Scan scan
            ? scan.columns()
            : filter.input() instanceof Plan.Reference reference && isRepeatable(reference, 0)
                ? reference.columns()
                : null;
    if (columns == null || !columns.containsAll(Scalars.columns(filter.condition()))) {
      return null;
    }
    List<Integer> outputs = new ArrayList<>();
    for (Scalar value : arm.values()) {
      Scalar source =
          value instanceof Scalar.Ref ref ? computed.getOrDefault(ref.column(), value) : value;
      outputs.add(source instanceof Scalar.Ref ref ? columns.indexOf(ref.column()) : -1);
    }
    return new Slice(filter.input(), columns, positional(filter.condition(), columns), outputs);
  }

  /** Whether two evaluations of a CTE give the same rows. Ties in a window may fall either way. */
  private static boolean isRepeatable(Plan plan, int depth) {
    boolean steady =
        depth < 12
            && !(plan instanceof Plan.Limit)
            && !(plan instanceof Plan.Aggregate group
                && group.form() == Plan.Aggregate.Form.DISTINCT_ON);
    for (Scalar scalar : Scalars.of(plan)) {
      steady &=
          !Scalars.any(
              scalar,
              part ->
                  part instanceof Scalar.Subquery
                      || (part instanceof Scalar.Aggregate call
                          && (call.isWindow() || call.name().equals("any_value")))
                      || (part instanceof Apply apply && Functions.isVolatile(apply.name())));
    }
    return steady && plan.inputs().stream().allMatch(input -> isRepeatable(input, depth + 1));
  }

  /** The ids are negative, since the simplifier knows the others as variables. */
  private static Scalar positional(Scalar scalar, List<Column> columns) {
    return scalar instanceof Scalar.Ref ref
        ? new Scalar.Ref(new Column(-1 - columns.indexOf(ref.column()), "", ref.column().type()))
        : Scalars.map(scalar, child -> positional(child, columns));
  }

  @SuppressWarnings("ReferenceEquality") // Uses of one CTE share its plan.
  private static boolean sameSource(Slice a, Slice b) {
    return (a.source() instanceof Plan.Scan first
            && b.source() instanceof Plan.Scan second
            && first.table().id().equals(second.table().id()))
        || (a.source() instanceof Plan.Reference one
            && b.source() instanceof Plan.Reference other
            && one.target() == other.target());
  }
}
