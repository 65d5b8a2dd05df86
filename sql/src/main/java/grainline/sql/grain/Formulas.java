package grainline.sql.grain;

import grainline.sql.function.Functions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What follows from some values by expressions alone, and so would in any other run of the query:
 * the parts of a surrogate key, and whatever is computed from them.
 */
final class Formulas {
  private final Map<Variable, Boolean> known = new HashMap<>();

  Formulas(List<Variable> given) {
    given.forEach(this::unpack);
  }

  private void unpack(Variable variable) {
    if (variable.constant == null && known.put(variable, true) == null) {
      Inverses.packed(variable).forEach(this::unpack);
    }
  }

  /** A constant does not follow: a template may write another into the next run. */
  boolean follows(Variable variable) {
    Boolean follows = known.get(variable);
    if (follows == null) {
      List<Variable> inputs =
          variable.arguments.stream().filter(argument -> argument.constant == null).toList();
      follows =
          !inputs.isEmpty()
              && !variable.is("<subquery>")
              && !Functions.isVolatile(variable.operator)
              && inputs.stream().allMatch(this::follows);
      known.put(variable, follows);
    }
    return follows;
  }
}
