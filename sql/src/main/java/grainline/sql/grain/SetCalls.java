package grainline.sql.grain;

import grainline.core.Span;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SetFunctions;
import grainline.sql.plan.SortKey;
import grainline.sql.schema.Risk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Calls of functions that are not known, in engines where a function in a select list may return a
 * set. Each may give any number of rows for one, so the input's keys become only probable.
 */
final class SetCalls {
  private final Deriver deriver;
  private final Map<Scalar, Variable> elements = new HashMap<>();

  SetCalls(Deriver deriver) {
    this.deriver = deriver;
  }

  /** The value of a call that is being evaluated as a set, or null. */
  @Nullable Variable element(Scalar.Apply call) {
    return elements.isEmpty() ? null : elements.get(call);
  }

  Variable evaluate(Plan.Assignment assignment, Facts facts) {
    for (Scalar.Apply call : SetFunctions.possibleIn(assignment.value(), deriver.dialect)) {
      elements.put(call, expand(call, facts, assignment.span()));
    }
    Variable variable = deriver.expressions.of(assignment.value(), facts);
    elements.clear();
    return variable;
  }

  /** A sort key is evaluated like a select item, unless it only repeats one. */
  void sortBy(Plan.Limit limit, Facts facts) {
    Plan select =
        limit.input() instanceof Plan.Aggregate group
                && group.form() != Plan.Aggregate.Form.GROUP_BY
            ? group.input()
            : limit.input();
    List<Scalar> items = select instanceof Plan.Project ? Scalars.of(select) : List.of();
    for (Scalar key : SortKey.values(limit.order())) {
      for (Scalar.Apply call : SetFunctions.possibleIn(key, deriver.dialect)) {
        if (!items.contains(key)) {
          expand(call, facts, limit.span());
        }
      }
    }
  }

  private Variable expand(Scalar.Apply call, Facts facts, Span span) {

    List<Variable> arguments = deriver.expressions.of(call.arguments(), facts);
    List<Variable> before = facts.row;
    Variable id = deriver.rowId(call.name(), facts);
    Variable element = deriver.variable(call.name(), facts);
    element.arguments = arguments;
    element.operator = Scalar.Apply.EACH;
    facts.row = Facts.concat(before, List.of(id));
    facts.determine(List.of(id), element);
    facts.addHeuristic(before, List.of(id));
    facts.addHeuristic(arguments, List.of(element));
    facts.someRowsMayGo();
    String name = call.name() + "()";
    facts.repetitions.add(
        new Facts.Repetition(
            0,
            id.id,
            List.of(id),
            new Observation.Cause(
                Risk.UNKNOWN,
                Ground.STRUCTURE,
                "row that " + name + " gives",
                name + " is not known, and may return a set",
                false,
                "",
                span)));
    return element;
  }
}
