package grainline.workspace.meaning;

import grainline.sql.plan.Column;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.workspace.meaning.ModelPlans.Model;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the columns that are numbers by the way they are computed, whatever their types are. */
public final class Numbers {
  private static final Set<String> ARITHMETIC =
      Set.of(
          "*",
          "/",
          "div0",
          "safe_divide",
          "round",
          "abs",
          "datediff",
          "date_diff",
          "timestamp_diff");
  private static final Set<String> PASSING =
      Set.of("coalesce", "ifnull", "nvl", "nullif", "greatest", "least", "+", "-", "unary -");
  private static final Pattern COUNTS =
      Pattern.compile("sum|(approx_)?count.*|avg|median|stddev.*");
  private static final Pattern PICKS =
      Pattern.compile("min|max|any_value|lag|lead|(first|last)_value");

  private record Place(String table, Column column) {}

  private final ModelPlans plans;
  private final Map<Place, Boolean> known = new HashMap<>();

  public Numbers(ModelPlans plans) {
    this.plans = plans;
  }

  /** Whether a column is a sum, a count, an average or a product, here or upstream. */
  public boolean isComputed(String table, String name) {
    Model model = plans.of(table).orElse(null);
    return model != null
        && model.query().outputs().stream()
            .anyMatch(output -> output.name().equals(name) && isNumber(model, output.column()));
  }

  private boolean isNumber(Model model, Column column) {
    Place place = new Place(model.node().id(), column);
    Boolean before = known.putIfAbsent(place, false);
    Definitions.Definition definition = model.definitions().of(column);
    if (before != null || definition == null) {
      return Boolean.TRUE.equals(before);
    }
    boolean number =
        definition.plan() instanceof Plan.Scan scan
            ? isComputed(scan.table().id(), column.name())
            : definition.values().stream().anyMatch(value -> isNumber(model, value));
    known.put(place, number);
    return number;
  }

  private boolean isNumber(Model model, Scalar value) {
    return switch (value) {
      case Scalar.Ref ref -> isNumber(model, ref.column());
      case Scalar.Aggregate call ->
          COUNTS.matcher(call.name()).matches()
              || (PICKS.matcher(call.name()).matches()
                  && call.arguments().stream().limit(1).anyMatch(first -> isNumber(model, first)));
      case Scalar.Apply apply
          when (apply.is("case") || apply.is("iff") || apply.is("if"))
              && apply.arguments().size() > 1 ->
          isNumber(model, apply.argument(1)) || isNumber(model, apply.arguments().getLast());
      case Scalar.Apply apply ->
          ARITHMETIC.contains(apply.name())
              || (PASSING.contains(apply.name())
                  && apply.arguments().stream().anyMatch(each -> isNumber(model, each)));
      case Scalar.Constant constant -> constant.value().equals("0") && constant.number() != null;
      case Scalar.Subquery query -> false;
    };
  }
}
