package grainline.sql.grain;

import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalars;
import grainline.sql.schema.Risk;
import grainline.sql.simplify.Assumptions;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each expression a variable. Expressions that are written alike share one. */
final class Expressions {
  private static final int MAX_DEPTH = 20;

  private final Deriver deriver;

  Expressions(Deriver deriver) {
    this.deriver = deriver;
  }

  List<Variable> of(List<? extends Scalar> scalars, Facts facts) {
    List<Variable> variables = new ArrayList<>(scalars.size());
    for (Scalar scalar : scalars) {
      variables.add(of(scalar, facts));
    }
    return variables;
  }

  Variable of(Scalar scalar, Facts facts) {
    return switch (scalar) {
      case Scalar.Ref ref -> deriver.of(ref.column(), facts);
      case Scalar.Constant constant -> constant(constant, facts);
      case Scalar.Aggregate window -> Windows.derive(deriver, window, facts);
      case Scalar.Subquery subquery -> subquery(subquery, facts);
      case Apply apply -> {
        Variable element = deriver.setCalls.element(apply);
        if (element != null) {
          yield element;
        }
        List<Variable> arguments = of(apply.arguments(), facts);
        absentValues(apply, arguments);
        Variable variable = apply(apply, arguments, facts);
        if (!variable.type.isKnown()
            && (apply.name().endsWith("cast") || apply.is("date") || apply.is("to_date"))) {
          variable.type = apply.type();
        }
        yield variable;
      }
    };
  }

  /** A literal's value, if it is one that equals no other literal of its type. */
  static @Nullable String comparable(Scalar.Constant constant) {
    return switch (constant.kind()) {
      case STRING ->
          constant.value().endsWith(" ") || constant.value().contains("\\")
              ? null
              : constant.value();
      case BOOLEAN -> constant.value();
      case NUMBER -> isPlainInteger(constant.value()) ? constant.value() : null;
      case NULL, PARAMETER, KEYWORD -> null;
    };
  }

  private static boolean isPlainInteger(String text) {
    for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
      if (!Character.isDigit(text.charAt(i))) {
        return false;
      }
    }
    return text.equals("0") || (!text.startsWith("0") && !text.startsWith("-0"));
  }

  private Variable constant(Scalar.Constant constant, Facts facts) {
    Facts.Shape shape = new Facts.Shape(constant.kind().name(), constant.value(), List.of());
    Variable variable = facts.expressions.get(shape);
    if (variable == null) {
      variable = deriver.variable(constant.value(), facts);
      variable.operator = Variable.CONSTANT;
      variable.constant = constant;
      variable.type = constant.type();
      facts.expressions.put(shape, variable);
      facts.determine(List.of(), variable);
      if (!constant.isNull() && constant.kind() != Literal.Kind.PARAMETER) {
        facts.notNull.put(variable, Basis.PROVED);
      }
      String value = comparable(constant);
      variable.values =
          value != null
              ? new Variable.Values(List.of(value), Basis.PROVED)
              : constant.isNull() ? new Variable.Values(List.of(), Basis.PROVED) : null;
    }
    return variable;
  }

  /** {@code j.A} and {@code j.a} may be two fields of a document. */
  Variable apply(Apply apply, List<Variable> arguments, Facts facts) {
    return apply(
        apply.name(),
        apply.spelling().isEmpty() || !apply.is("field") ? apply.detail() : apply.spelling(),
        arguments,
        facts);
  }

  Variable apply(String operator, String detail, List<Variable> arguments, Facts facts) {
    if (operator.equals("coalesce") && arguments.size() > 2) {
      Variable first = apply(operator, detail, arguments.subList(0, arguments.size() - 1), facts);
      return apply(operator, detail, List.of(first, arguments.getLast()), facts);
    }
    Facts.Shape shape = new Facts.Shape(operator, detail, arguments);
    boolean repeatable = !Functions.isVolatile(operator);
    Variable variable = repeatable ? facts.expressions.get(shape) : null;
    if (variable != null) {
      return variable;
    }
    variable = deriver.variable(operator, facts);
    for (int i = arguments.size() - 1; i >= 0; i--) {
      variable.name = arguments.get(i).constant == null ? arguments.get(i).name : variable.name;
    }
    variable.operator = operator;
    variable.traits = Functions.of(operator, deriver.dialect).traits();
    variable.detail = detail;
    if (variable.is("cast") || variable.is("try_cast")) {
      variable.type = DataTypes.parse(detail, deriver.dialect);
    }
    variable.arguments = arguments;
    facts.determine(repeatable ? arguments : facts.row, variable);
    if (!repeatable) {
      variable.origins = List.of();
      Inverses.generated(variable, facts);
      return variable;
    }
    facts.expressions.put(shape, variable);
    Basis notNull = Nulls.notNull(variable, facts);
    if (notNull != null) {
      facts.notNull.put(variable, notNull);
    }
    if (operator.equals("case") || operator.equals("coalesce")) {
      variable.values = union(operator.equals("case") ? Nulls.results(variable) : arguments);
    }
    Inverses.derive(variable, facts, deriver.dialect);
    Times.derive(variable, facts);
    return variable;
  }

  /** The values that any of the variables can take, if all are known and of one type. */
  static Variable.@Nullable Values union(List<Variable> variables) {
    Set<String> all = new LinkedHashSet<>();
    Set<DataType.Family> families = new HashSet<>();
    Basis basis = Basis.PROVED;
    for (Variable variable : variables) {
      if (variable.values == null) {
        return null;
      }
      if (variable.type.isKnown()) {
        families.add(variable.type.family());
      }
      all.addAll(variable.values.values());
      basis = basis.and(variable.values.basis());
    }
    return families.size() > 1 ? null : new Variable.Values(List.copyOf(all), basis);
  }

  /** A column of unknown type that holds only true and false may be a boolean. */
  private static boolean isText(Variable column, Variable.Values held) {
    return column.type.isKnown()
        ? column.type.family() == DataType.Family.TEXT
        : !held.values().stream()
            .allMatch(value -> value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"));
  }

  private void absentValues(Apply apply, List<Variable> arguments) {
    if (!apply.is("=") && !apply.is("<>") && !apply.is("in")) {
      return;
    }
    int subject = apply.argument(0) instanceof Scalar.Ref || apply.is("in") ? 0 : 1;
    Variable column = arguments.get(subject);
    Variable.Values held = column.values;
    if (held == null
        || held.values().isEmpty()
        || column.constant != null
        || !(apply.argument(subject) instanceof Scalar.Ref ref)) {
      return;
    }
    for (Scalar argument : apply.arguments()) {
      if (argument instanceof Scalar.Constant constant
          && constant.kind() == Literal.Kind.STRING
          && !held.values().contains(constant.value())
          && isText(column, held)) {
        deriver.observe(
            new Observation.Absent(
                column.label(),
                constant.value(),
                held.values(),
                held.basis().strength(),
                held.basis().reason(),
                ref.span()));
      }
    }
  }

  /** Whether equal outer values give equal answers, as in {@code select max(x) from t where …}. */
  private static boolean isRepeatable(Plan plan, int depth) {
    boolean plain =
        plan instanceof Plan.Scan
            || plan instanceof Plan.Project
            || plan instanceof Plan.Filter
            || plan instanceof Plan.Reference
            || (plan instanceof Plan.Aggregate group
                && group.form() != Plan.Aggregate.Form.DISTINCT_ON);
    return plain
        && depth < MAX_DEPTH
        && Scalars.of(plan).stream().noneMatch(scalar -> Scalars.any(scalar, Expressions::mayVary))
        && plan.inputs().stream().allMatch(input -> isRepeatable(input, depth + 1));
  }

  private static boolean mayVary(Scalar scalar) {
    return scalar instanceof Scalar.Subquery
        || (scalar instanceof Apply apply && Functions.isVolatile(apply.name()))
        || (scalar instanceof Scalar.Aggregate call
            && (call.isWindow() || !Set.of("min", "max", "count").contains(call.name())));
  }

  private Variable subquery(Scalar.Subquery subquery, Facts facts) {
    List<Variable> arguments = of(subquery.subject(), facts);
    subquery.outer().forEach(column -> arguments.add(deriver.of(column, facts)));
    Facts rows = deriver.correlated(subquery.plan(), subquery.outer());
    if (deriver.shortcuts != null) {
      List<Variable> sought =
          subquery.form() != SubqueryForm.IN
              ? List.of()
              : arguments.getFirst().is("row")
                  ? arguments.getFirst().arguments
                  : arguments.subList(0, 1);
      List<Variable> equated = new ArrayList<>();
      for (int i = 0; i < sought.size() && sought.size() == subquery.columns().size(); i++) {
        Column column = subquery.columns().get(i);
        if (!sought.get(i).is("collate")
            && Assumptions.determines(sought.get(i).type, column.type())) {
          equated.add(deriver.of(column, rows));
        }
      }
      deriver.shortcuts.add(subquery.plan(), equated, rows.row, rows);
    }
    Variable variable = deriver.variable("subquery", facts);
    variable.operator = "<subquery>";
    variable.detail = subquery.keywords();
    variable.arguments = arguments;
    facts.determine(
        arguments.isEmpty() || isRepeatable(subquery.plan(), 0) ? arguments : facts.row, variable);
    if (subquery.form() == SubqueryForm.SCALAR
        && arguments.size() == 1
        && arguments.getFirst().references != null) {
      lookedUp(variable, facts);
    }
    return variable;
  }

  /** A value that is looked up by a foreign key belongs to the parent, as it would after a join. */
  private void lookedUp(Variable value, Facts facts) {
    Variable parent = deriver.rowId("the subquery", facts);
    facts.determine(facts.row, parent);
    facts.determine(List.of(parent), value.arguments, Basis.PROVED);
    value.origins = List.of(Variable.set(parent));
    facts.repetitions.add(
        new Facts.Repetition(
            parent.id,
            parent.id + 1,
            facts.row,
            new Observation.Cause(
                Risk.LIKELY,
                Ground.STRUCTURE,
                "row with the same " + value.argument(0).name,
                "",
                false,
                "",
                Span.NONE)));
  }
}
