package grainline.sql.diff;

import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.simplify.Assumptions;
import grainline.sql.simplify.Rule;
import grainline.sql.syntax.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arms of a set operation, in no order. A UNION is taken as if it kept its duplicates. */
final class Combination extends Source {
  /** One input, with its value for each column. */
  record Arm(Block block, List<Scalar> row) {}

  private final Symbols symbols;
  private final Plan.SetOperation operation;
  private final List<Arm> arms;

  Combination(
      Symbols symbols, Plan.SetOperation operation, List<Arm> arms, List<Scalar> parameters) {
    super(parameters);
    this.symbols = symbols;
    this.operation = operation;
    this.arms = arms;
  }

  private boolean isUnion() {
    return operation.kind() == Query.Combine.Kind.UNION;
  }

  @Override
  @Nullable Source filter(Scalar condition) {
    boolean plain = Symbols.isPlainTest(condition);
    // No conversion makes or takes a NULL.
    boolean testsNull =
        Symbols.is(
            Symbols.is(condition, "not") ? Scalars.children(condition).getFirst() : condition,
            "is null");
    if (!isUnion()
        || symbols.simplifier.isVolatile(condition)
        || !symbols.columns(condition).stream()
            .allMatch(column -> isUnconverted(symbols.leaf(column).inner(), plain, testsNull))) {
      return null;
    }
    symbols.simplifier.fired(Rule.FILTER_THROUGH_UNION);
    List<Arm> narrowed = new ArrayList<>();
    for (Arm arm : arms) {
      Scalar own =
          symbols
              .substitution(column -> arm.row().get(Symbols.position(symbols.leaf(column).inner())))
              .apply(condition);
      narrowed.add(new Arm(arm.block().where(own), arm.row()));
    }
    return new Combination(symbols, operation, narrowed, parameters());
  }

  /**
   * Whether a test of a column has the same outcome on each arm's own value, before that is given
   * the column's type.
   */
  private boolean isUnconverted(Scalar position, boolean plainTest, boolean testsNull) {
    if (!(position instanceof Constant constant) || constant.number() == null) {
      return false;
    }
    List<Scalar> values =
        arms.stream().map(arm -> arm.row().get(Symbols.position(position))).toList();
    Assumptions assumptions = symbols.simplifier.assumptions();
    Scalar first = values.getFirst();
    return (plainTest && (assumptions.supposes() || testsNull || assumptions.areOfOneKind(values)))
        || values.stream()
            .allMatch(
                value ->
                    symbols.haveOneOrigin(first, value)
                        || symbols.areInterchangeable(first, value));
  }

  @Override
  Hashes hash(Map<Scalar, String> outer) {
    List<Hasher> hashers = new ArrayList<>();
    List<String> labels = new ArrayList<>();
    Map<String, Integer> uses = new HashMap<>();
    for (Arm arm : arms) {
      Hasher hasher = new Hasher(symbols, arm.block(), outer);
      String rows = hasher.rows();
      if (!isUnion()) {
        rows += hasher.value(symbols.call("row", arm.row()));
        rows += labels.isEmpty() && operation.kind() == Query.Combine.Kind.EXCEPT ? "kept" : "";
      }
      hashers.add(hasher);
      labels.add(rows + uses.merge(rows, 1, Integer::sum));
    }
    return new Hashes(
        Hasher.digest(
            operation.kind().name(),
            isUnion() ? "" : String.valueOf(operation.all()),
            Hasher.digest(labels.stream().sorted().toList())),
        position ->
            Hasher.digest(
                IntStream.range(0, arms.size())
                    .mapToObj(
                        arm ->
                            labels.get(arm)
                                + hashers
                                    .get(arm)
                                    .value(arms.get(arm).row().get(Symbols.position(position))))
                    .sorted()
                    .toList()));
  }
}
