package grainline.sql.witness;

import grainline.core.Span;
import grainline.sql.plan.Column;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalars;
import grainline.sql.plan.SortKey;
import grainline.sql.plan.Window;
import grainline.sql.syntax.SortOrder;
import grainline.sql.type.DataTypes;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A column's shadow tells which row of which table its value comes from. An aggregate that takes
 * one row for each shadow counts no value twice.
 */
final class Shadows {
  private Shadows() {}

  static Column of(Column column) {
    return new Column(-column.id() - 1, column.name(), DataTypes.TEXT);
  }

  static boolean isShadow(Column column) {
    return column.id() < 0;
  }

  /** The column whose shadow this is, or itself. */
  static Column original(Column column) {
    return isShadow(column) ? of(column) : column;
  }

  private static List<Scalar> computed(Scalar.Apply call) {
    return call.arguments().stream().filter(each -> !Scalars.columns(each).isEmpty()).toList();
  }

  /** Something else for each row. */
  static Scalar ofRow() {
    return Scalar.Aggregate.of(
        "row_number", List.of(), new Window(List.of(), List.of(), null), Span.NONE);
  }

  /**
   * The shadow of a value that is computed from others: that of the first column which it carries,
   * or in arithmetic those of all operands.
   */
  static Scalar of(Scalar value) {
    return switch (value) {
      case Scalar.Ref ref -> new Scalar.Ref(of(ref.column()));
      case Scalar.Apply call when call.name().matches("[-+*/]") && computed(call).size() > 1 ->
          new Scalar.Apply("row", "", Scalars.map(computed(call), Shadows::of));
      case Scalar.Apply call ->
          Stream.concat(Calls.carried(call).stream(), call.arguments().stream())
              .filter(each -> !Scalars.columns(each).isEmpty())
              .findFirst()
              .map(Shadows::of)
              .orElse(Scalar.NULL);
      case Scalar.Aggregate call when call.isWindow() ->
          Scalar.Aggregate.of(
              "dense_rank",
              List.of(),
              new Window(
                  List.of(),
                  Objects.requireNonNull(call.partition()).stream()
                      .map(key -> new SortKey(key, SortOrder.ASCENDING))
                      .toList(),
                  null),
              Span.NONE);
      // Groups that have the same first row, or count the same first value, count it twice.
      case Scalar.Aggregate call ->
          call.arguments().isEmpty()
              ? Scalar.NULL
              : Scalar.Aggregate.of(
                      "min",
                      List.of(
                          call.distinct()
                              ? call.arguments().getFirst()
                              : of(call.arguments().getFirst())),
                      null,
                      Span.NONE)
                  .withFilter(call.filter());
      // A look-up finds the same row for the same outer values.
      case Scalar.Subquery lookUp ->
          new Scalar.Apply(
              "row", "", lookUp.outer().stream().<Scalar>map(Scalar.Ref::new).toList());
      case Scalar.Constant constant -> Scalar.NULL;
    };
  }
}
