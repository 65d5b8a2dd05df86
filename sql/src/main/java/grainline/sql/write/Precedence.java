package grainline.sql.write;

import grainline.sql.syntax.Expr;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.syntax.Verbatim;

/**
 * How tightly an expression binds, as far as all engines agree. An operator that they rank
 * differently is {@link #LOOSE}, and so gets parentheses wherever it is an operand.
 */
enum Precedence {
  LOOSE,
  OR,
  AND,
  NOT,
  COMPARISON,
  CONCATENATION,
  SUM,
  PRODUCT,
  SIGNED,
  ATOM;

  static Precedence of(Expr expression) {
    return switch (expression) {
      case Expr.Operator operator -> of(operator.name());
      case Expr.Subquery subquery ->
          subquery.subject() != null || subquery.form() == SubqueryForm.EXISTS ? COMPARISON : ATOM;
      case Expr.Literal literal ->
          literal.kind() == Expr.Literal.Kind.NUMBER && literal.value().startsWith("-")
              ? SIGNED
              : ATOM;
      case Verbatim verbatim -> verbatim.sql().matches("[\\w.]+(\\([^()]*\\))?") ? ATOM : LOOSE;
      case Expr.Lambda lambda -> LOOSE;
      default -> ATOM;
    };
  }

  static Precedence of(String operator) {
    return switch (operator) {
      case "or" -> OR;
      case "and" -> AND;
      case "not" -> NOT;
      case "=",
          "<>",
          "<",
          "<=",
          ">",
          ">=",
          "<=>",
          "in",
          "between",
          "between symmetric",
          "like",
          "ilike",
          "rlike",
          "regexp",
          "glob",
          "similar",
          "overlaps",
          "escape" ->
          COMPARISON;
      case "||" -> CONCATENATION;
      case "+", "-" -> SUM;
      case "*", "/", "%" -> PRODUCT;
      case "unary -", "interval" -> SIGNED;
      case "row", "array", "(+)", "approximate" -> ATOM;
      default ->
          operator.startsWith("[")
              ? ATOM
              : operator.startsWith("is ") || isQuantified(operator) ? COMPARISON : LOOSE;
    };
  }

  static boolean isQuantified(String operator) {
    return operator.endsWith(" any") || operator.endsWith(" all");
  }
}
