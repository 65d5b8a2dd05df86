package grainline.sql.grain;

import grainline.core.Strength;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.schema.Constraint;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Time grain: truncation, steps from a start, and series. */
final class Times {

  /** A whole number of units. {@code count} is null for exactly one. */
  private record Step(TimeUnit unit, @Nullable Variable count) {}

  private Times() {}

  private static @Nullable TimeUnit unit(Variable variable) {
    return variable.constant == null
        ? null
        : TimeUnit.named(variable.constant.value().toLowerCase(Locale.ROOT));
  }

  static Constraint.@Nullable Period period(Variable variable) {
    return variable.period == null && variable.type.family() == Family.DATE
        ? period(TimeUnit.DAY, true, Strength.PROVED)
        : variable.period;
  }

  private static Constraint.Period period(TimeUnit unit, boolean aligned, Strength strength) {
    return new Constraint.Period("", unit, aligned, strength, "");
  }

  static void derive(Variable variable, Facts facts) {
    List<Variable> arguments = variable.arguments;
    if (variable.has(Trait.TRUNCATES) && arguments.size() == 2) {
      for (int i = 0; i < 2; i++) {
        TimeUnit unit = unit(arguments.get(i));
        if (unit != null) {
          truncate(variable, arguments.get(1 - i), unit, facts);
          return;
        }
      }
    } else if (arguments.size() == 1
        && (variable.is("date")
            || variable.is("to_date")
            || (variable.is("cast") && variable.detail.equals("date")))) {
      truncate(variable, arguments.getFirst(), TimeUnit.DAY, facts);
    } else if (variable.is("year") && arguments.size() == 1) {
      label(variable, arguments.getFirst(), TimeUnit.YEAR, facts);
    } else if ((variable.is("extract") || variable.is("date_part"))
        && arguments.size() == 2
        && unit(arguments.getFirst()) == TimeUnit.YEAR) {
      label(variable, arguments.getLast(), TimeUnit.YEAR, facts);
    } else if (variable.is("cast")
        && variable.detail.equals("timestamp")
        && period(arguments.getFirst()) != null) {
      variable.period = period(arguments.getFirst());
      variable.covers = arguments.getFirst().covers;
      facts.determine(List.of(variable), arguments.getFirst());
    } else if ((variable.is("dateadd") || variable.is("date_add") || variable.is("timestampadd"))
        && arguments.size() == 3) {
      TimeUnit unit = unit(arguments.getFirst());
      stepped(
          variable,
          arguments.get(2),
          unit == null ? null : new Step(unit, arguments.get(1)),
          facts);
    } else if ((variable.is("+") || variable.is("date_add")) && arguments.size() == 2) {
      stepped(variable, arguments.get(0), step(arguments.get(1)), facts);
    }
  }

  /** A number that names the period of {@code source}, and is no time itself. */
  private static void label(Variable result, Variable source, TimeUnit unit, Facts facts) {
    truncate(result, source, unit, facts);
    result.period = null;
    result.covers = null;
  }

  /** The start of the period of {@code source}. Of two such, the finer determines the coarser. */
  private static void truncate(Variable result, Variable source, TimeUnit unit, Facts facts) {
    Constraint.Period own = period(source);
    boolean keeps = own != null && unit.determines(own.unit());
    result.period = own != null && keeps ? own : period(unit, true, Strength.PROVED);
    result.covers = source.covers;
    if (own != null && keeps) {
      facts.determine(List.of(result), List.of(source), Basis.of(own.strength(), ""));
    }
    Variable root = source;
    for (Facts.Truncation earlier : facts.truncations) {
      if (earlier.result().equals(source) && earlier.unit().determines(unit)) {
        root = earlier.source();
      }
    }
    for (Facts.Truncation other : facts.truncations) {
      if (other.source().equals(root) && other.unit().determines(unit)) {
        facts.determine(List.of(other.result()), result);
      }
      if (other.source().equals(root) && unit.determines(other.unit())) {
        facts.determine(List.of(result), other.result());
      }
    }
    facts.truncations.add(new Facts.Truncation(root, unit, result));
  }

  private static @Nullable Step step(Variable interval) {
    if (interval.is("*")) {
      for (int i = 0; i < 2; i++) {
        Step one = step(interval.argument(i));
        if (one != null && one.count() == null) {
          return new Step(one.unit(), interval.argument(1 - i));
        }
      }
    }
    if (interval.is("cast") && interval.detail.equals("interval")) {
      return written(interval.argument(0));
    }
    if (!interval.is("interval") || interval.arguments.size() != 2) {
      return null;
    }
    TimeUnit unit = unit(interval.argument(1));
    Variable count = interval.argument(0);
    return unit == null
        ? written(count)
        : new Step(
            unit, count.constant != null && count.constant.value().equals("1") ? null : count);
  }

  /** A step such as {@code '1 month'}. */
  private static @Nullable Step written(Variable text) {
    String value = text.constant == null ? "" : text.constant.value().toLowerCase(Locale.ROOT);
    TimeUnit unit = value.startsWith("1 ") ? TimeUnit.named(value.substring(2).strip()) : null;
    return unit == null ? null : new Step(unit, null);
  }

  /** A start plus a number of units, as date spines are built. */
  private static void stepped(Variable result, Variable start, @Nullable Step step, Facts facts) {
    Variable count = step == null ? null : step.count();
    if (step == null || (count != null && count.type.family() != Family.INTEGER)) {
      return;
    }
    if (count != null) {
      facts.determine(List.of(result, start), List.of(count), List.of(start), Basis.PROVED);
    }
    result.period = after(start, step.unit(), facts);
    if (result.period != null && result.period.aligned()) {
      facts.determine(
          count == null ? List.of(result) : List.of(result, count),
          List.of(start),
          count == null ? List.of() : List.of(count),
          Basis.PROVED);
    }
  }

  /** The period of values that lie whole units after a start, if that is known. */
  private static Constraint.@Nullable Period after(Variable start, TimeUnit unit, Facts facts) {
    Constraint.Period own = period(start);
    if (own != null && own.aligned() && own.unit() == unit) {
      return own;
    }
    // An outer query's column is constant here, and differs from one outer row to the next.
    return isFixed(start) && facts.closure(List.of()).contains(start)
        ? period(unit, false, Strength.PROVED)
        : null;
  }

  private static boolean isFixed(Variable variable) {
    return !variable.operator.isEmpty() && variable.arguments.stream().allMatch(Times::isFixed);
  }

  /** The values of {@code generate_series(start, end, step)} and its kin. */
  static void series(Deriver deriver, Plan.Unnest expand, Variable element, Facts facts) {
    List<Scalar> arguments = expand.arguments();
    String function = expand.function();
    if (function.equals("unnest")
        && arguments.size() == 1
        && arguments.getFirst() instanceof Scalar.Apply call) {
      function = call.name();
      arguments = call.arguments();
    }
    if (!Set.of(
                "generate_series",
                "range",
                "sequence",
                "generate_array",
                "generate_date_array",
                "generate_timestamp_array")
            .contains(function)
        || arguments.isEmpty()) {
      return;
    }
    facts.markNotNull(element, Basis.PROVED);
    facts.determine(
        List.of(element), facts.row, Basis.proved("the values of " + function + " differ"));
    List<Variable> values = deriver.expressions.of(arguments, facts);
    Step step =
        values.size() != 3
            ? null
            : step(values.get(2)) != null ? step(values.get(2)) : written(values.get(2));
    if (step != null && step.count() == null) {
      element.period = after(values.getFirst(), step.unit(), facts);
    } else if (values.getFirst().type.family() == Family.INTEGER && !function.contains("_date_")) {
      element.type = DataTypes.BIGINT;
    }
  }
}
