package grainline.sql.grain;

import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How expressions treat NULL. */
final class Nulls {
  private Nulls() {}

  /** The arguments that cannot be NULL if the expression is not. */
  static List<Variable> needed(Variable variable) {
    if (variable.has(Trait.STRICT)) {
      return variable.arguments;
    }
    return variable.is("in") || variable.is("between") || variable.is("nullif")
        ? variable.arguments.subList(0, 1)
        : List.of();
  }

  /** The basis on which a new expression is never NULL, or null. */
  static @Nullable Basis notNull(Variable variable, Facts facts) {
    List<Variable> arguments = variable.arguments;
    if (variable.has(Trait.NEVER_NULL) || variable.is("struct")) {
      return Basis.PROVED;
    }
    if (variable.is("coalesce")) {
      return arguments.reversed().stream()
          .map(facts.notNull::get)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    if (variable.is("case")) {
      return facts.allNotNull(results(variable));
    }
    // A cast of a document gives NULL for the document's own null.
    if (variable.is("cast")
        && (variable.argument(0).is("field")
            || variable.argument(0).type.family() == DataType.Family.OTHER)) {
      return null;
    }
    boolean total = variable.has(Trait.TOTAL) || variable.is("cast");
    total |=
        (variable.is("date") || variable.is("to_date"))
            && arguments.stream().allMatch(argument -> argument.constant != null);
    return total ? facts.allNotNull(arguments) : null;
  }

  /** The branches of a CASE, its ELSE included. */
  static List<Variable> results(Variable choice) {
    List<Variable> results = new ArrayList<>();
    for (int i = 1; i < choice.arguments.size(); i += 2) {
      results.add(choice.argument(i));
    }
    results.add(choice.arguments.getLast());
    return results;
  }
}
