package grainline.sources.bi.powerquery;

import java.util.List;
import java.util.Map;

/** An expression in M. */
sealed interface Expression {
  /** A text, or a number as it is written. */
  record Literal(String text) implements Expression {}

  record Name(String name) implements Expression {}

  record Let(Map<String, Expression> steps, Expression result) implements Expression {}

  /** A function. That of {@code each} has the parameter {@code _}. */
  record Lambda(List<String> parameters, Expression body, String written) implements Expression {}

  record Call(Expression function, List<Expression> arguments) implements Expression {}

  record ListOf(List<Expression> items) implements Expression {}

  record RecordOf(Map<String, Expression> fields) implements Expression {}

  /** {@code target[name]}. */
  record Field(Expression target, String name) implements Expression {}

  /** An item of a list or a row of a table, by its position or by a record of keys. */
  record Item(Expression target, Expression key) implements Expression {}

  /** Texts, lists or tables with {@code &} between them. */
  record Concatenation(List<Expression> parts) implements Expression {}

  record Equality(Expression left, Expression right) implements Expression {}

  record If(Expression condition, Expression then, Expression otherwise) implements Expression {}

  /** Any other operation, of which only the operands matter. */
  record Operation(List<Expression> operands) implements Expression {}
}
