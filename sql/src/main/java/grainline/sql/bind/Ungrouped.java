package grainline.sql.bind;

import grainline.core.Code;
import grainline.core.Span;
import grainline.sql.function.Functions;
import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Query;
import grainline.sql.text.Dialect;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds selected columns that are neither grouped nor aggregated, where an engine is sure to
 * refuse.
 */
final class Ungrouped {
  /** Any other function may be an aggregate that a user has defined. */
  private static final Set<String> OF_ONE_ROW =
      Functions.words(
          "+ - * / || = <> < <= > >= and or not case cast try_cast coalesce nullif lower upper round");

  /** Other aggregates share their names with functions of one row in some engines. */
  private static final Set<String> SURE = Functions.words("sum count avg min max");

  private Ungrouped() {}

  static void report(
      Binder binder,
      Query.@Nullable Grouping grouping,
      List<Selected> items,
      List<Scalar> keys,
      Set<Column> own) {
    // PostgreSQL accepts what a primary key determines, and plain SQL may be MySQL's or SQLite's.
    boolean lenient =
        binder.dialect == Dialect.ANSI || (binder.dialect == Dialect.POSTGRES && !keys.isEmpty());
    boolean groups =
        grouping != null
            ? !grouping.all()
            : items.stream()
                .anyMatch(item -> Scalars.any(item.value(), Ungrouped::isSureAggregate));
    if (lenient
        || !groups
        || Stream.concat(keys.stream(), items.stream().map(Selected::value))
            .anyMatch(value -> Scalars.any(value, Ungrouped::isUnsure))) {
      return;
    }
    Set<Column> suspects = new HashSet<>(own);
    Set<String> keyNames = new HashSet<>();
    for (Scalar key : keys) {
      for (Column column : Scalars.columns(key)) {
        suspects.remove(column);
        keyNames.add(column.name());
      }
    }
    for (Selected item : items) {
      // A key that is also an alias may mean either.
      if (keyNames.contains(item.name())) {
        suspects.removeAll(Scalars.columns(item.value()));
      }
      if (Grouping.aggregates(item.value())) {
        suspects.removeIf(column -> column.name().equals(item.name()));
      }
    }
    items.forEach(item -> report(binder, item.value(), suspects));
  }

  private static void report(Binder binder, Scalar value, Set<Column> suspects) {
    if (value instanceof Scalar.Ref ref
        && !ref.span().equals(Span.NONE)
        && suspects.remove(ref.column())) {
      binder.gap(
          Code.INVALID_SQL,
          ref.column().name() + " is neither in GROUP BY nor inside an aggregate",
          ref.span());
    } else if (value instanceof Scalar.Apply apply && OF_ONE_ROW.contains(apply.name())) {
      apply.arguments().forEach(argument -> report(binder, argument, suspects));
    }
  }

  private static boolean isSureAggregate(Scalar scalar) {
    return scalar instanceof Scalar.Aggregate call
        && !call.isWindow()
        && SURE.contains(call.name())
        && call.arguments().size() < 2;
  }

  private static boolean isUnsure(Scalar scalar) {
    return scalar instanceof Scalar.Apply apply
        && (apply.is(Scalar.Apply.OPAQUE) || apply.is(Scalar.Apply.GUESS));
  }
}
