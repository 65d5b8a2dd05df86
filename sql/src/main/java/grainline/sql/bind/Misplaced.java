package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Aggregate;
import grainline.sql.plan.Scalars;
import grainline.sql.text.Dialect;
import java.util.List;
import java.util.Set;

/** Finds aggregates and window functions where none may stand. */
final class Misplaced {
  private Misplaced() {}

  /** A clause that is evaluated for each row of {@code fields}, before any grouping. */
  static void beforeGrouping(
      Binder binder, String clause, Scalar value, Span span, List<Field> fields) {
    if (value instanceof Aggregate call
        && (call.isWindow() || (isSure(call, binder.dialect) && !isOuter(call, fields)))) {
      report(binder, call, clause, span, fields);
    } else if (isUnderstood(value)) {
      Scalars.children(value).forEach(child -> beforeGrouping(binder, clause, child, span, fields));
    }
  }

  /** HAVING, which is evaluated before window functions are. */
  static void inHaving(Binder binder, Scalar value, Span span, List<Field> fields) {
    if (value instanceof Aggregate call && call.isWindow()) {
      report(binder, call, "HAVING", span, fields);
    } else if (isUnderstood(value)) {
      Scalars.children(value).forEach(child -> inHaving(binder, child, span, fields));
    }
  }

  /** A call that comes in by an alias counts only if no column can have that name. */
  private static void report(
      Binder binder, Aggregate call, String clause, Span span, List<Field> fields) {
    boolean written = isInside(call.span(), span);
    if (written || fields.stream().allMatch(Field::isNamed)) {
      binder.gap(
          Code.INVALID_SQL,
          describe(call) + " cannot stand in " + clause,
          written ? call.span() : span);
    }
  }

  /** Only a window function may hold an aggregate, and neither may hold a window function. */
  static void inside(Binder binder, Aggregate outer, Scope scope) {
    // Plain SQL may be Oracle's, which nests aggregates, and Spark nests window functions.
    boolean lenient =
        outer.isWindow()
            ? binder.dialect == Dialect.SPARK || binder.dialect == Dialect.DATABRICKS
            : binder.dialect == Dialect.ANSI || !isSure(outer, binder.dialect);
    for (Scalar child : lenient ? List.<Scalar>of() : Scalars.children(outer)) {
      Scalars.each(
          child,
          part -> {
            if (part instanceof Aggregate inner
                && isInside(inner.span(), outer.span())
                && (inner.isWindow()
                    || (!outer.isWindow()
                        && isSure(inner, binder.dialect)
                        && !isOuter(inner, Names.columnsOf(scope))))) {
              binder.gap(
                  Code.INVALID_SQL,
                  describe(inner) + " cannot stand inside " + describe(outer),
                  inner.span());
            }
          });
    }
  }

  /** A call that is written with no OVER. Spark's {@code first_value} is also an aggregate. */
  static void withoutWindow(Binder binder, String name, Span span) {
    if (Functions.of(name, binder.dialect).is(Trait.WINDOW) && !name.endsWith("_value")) {
      binder.gap(Code.INVALID_SQL, "the window function " + name + " needs an OVER clause", span);
    }
  }

  private static String describe(Aggregate call) {
    return (call.isWindow() ? "the window function " : "the aggregate ") + call.name();
  }

  private static boolean isInside(Span inner, Span outer) {
    return inner.start() >= outer.start() && inner.end() <= outer.end();
  }

  private static boolean isUnderstood(Scalar value) {
    return !(value instanceof Scalar.Apply apply
        && (apply.is(Scalar.Apply.GUESS) || apply.is(Scalar.Apply.OPAQUE)));
  }

  /** SQLite's {@code min} and {@code max} of several values are functions of one row. */
  private static boolean isSure(Aggregate call, Dialect dialect) {
    SqlFunction function = Functions.of(call.name(), dialect);
    return function.is(Trait.AGGREGATE)
        && !function.is(Trait.AMBIGUOUS)
        && (dialect != Dialect.ANSI || call.arguments().size() < 2);
  }

  /** An aggregate of an enclosing query's columns alone belongs to that query. */
  private static boolean isOuter(Aggregate call, List<Field> fields) {
    Set<Column> columns = Scalars.columns(call);
    return !columns.isEmpty()
        && fields.stream().noneMatch(field -> columns.contains(field.column()));
  }
}
