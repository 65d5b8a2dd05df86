package grainline.sql.grain;

import grainline.sql.function.Functions;
import grainline.sql.parse.LoneExpression;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr;
import grainline.sql.text.Dialect;
import grainline.sql.text.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The value that ends a window which is still open, where that is not NULL. */
final class OpenEnds {
  private static final Set<String> CONVERSIONS =
      Functions.words(
          "cast date to_date datetime timestamp to_timestamp to_timestamp_ntz make_date date_from_parts");

  private OpenEnds() {}

  /** Whether the variable is that value: the same literals, under whichever casts. */
  static boolean isOpenEnd(Variable variable, Facts.Validity validity, Dialect dialect) {
    List<String> literals = new ArrayList<>();
    return !validity.openEnd().isEmpty()
        && collect(variable, literals)
        && literals.equals(literals(validity.openEnd(), dialect));
  }

  private static boolean collect(Variable variable, List<String> literals) {
    if (variable.constant != null) {
      return literals.add(variable.constant.value());
    }
    return CONVERSIONS.contains(variable.operator)
        && !variable.arguments.isEmpty()
        && variable.arguments.stream().allMatch(argument -> collect(argument, literals));
  }

  private static List<String> literals(String sql, Dialect dialect) {
    List<String> literals = new ArrayList<>();
    try {
      return collect(LoneExpression.parse(sql, dialect).expression(), literals)
          ? literals
          : List.of();
    } catch (SqlException e) {
      return List.of();
    }
  }

  private static boolean collect(Expr expression, List<String> literals) {
    return switch (expression) {
      case Expr.Literal literal -> literals.add(literal.value());
      case Expr.Cast cast -> collect(cast.value(), literals);
      case Expr.Call call ->
          CONVERSIONS.contains(call.name())
              && call.arguments().stream().allMatch(argument -> collect(argument, literals));
      default -> false;
    };
  }

  /** Reports each term of a condition that keeps only the rows whose end is NULL. */
  static void reportNullTests(Deriver deriver, Scalar condition, Facts facts) {
    for (Facts.Validity validity : facts.validities) {
      // After an outer join, NULL stands for a row with no match.
      if (validity.openEnd().isEmpty() || validity.to().marker != null) {
        continue;
      }
      for (Scalar term : Scalars.terms("and", condition)) {
        if (term instanceof Scalar.Apply test
            && test.is("is null")
            && test.argument(0) instanceof Scalar.Ref ref
            && deriver.idOf(ref.column()) == validity.to().id) {
          deriver.observe(
              new Observation.NeverNull(validity.to().label(), validity.openEnd(), ref.span()));
        }
      }
    }
  }
}
