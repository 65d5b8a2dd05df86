package grainline.sql.write;

import grainline.core.Span;
import grainline.sql.plan.Scalar;
import grainline.sql.syntax.Expr;
import grainline.sql.syntax.Name;
import grainline.sql.text.SqlException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns a bound expression over the columns of one table back into syntax. */
public final class ScalarSyntax {
  private static final Set<String> WORD_OPERATORS =
      Set.of(
          "and",
          "or",
          "not",
          "in",
          "between",
          "like",
          "ilike",
          "rlike",
          "regexp",
          "glob",
          "similar",
          "escape",
          "overlaps",
          "collate",
          "interval",
          "row",
          "array");

  private ScalarSyntax() {}

  /** Throws {@link SqlException} for a subquery, an aggregate or what the binder did not keep. */
  public static Expr of(Scalar scalar) {
    return switch (scalar) {
      case Scalar.Ref ref ->
          ref.spelling().startsWith("\"")
              ? SqlBuilder.storedColumn(ref.spelling().substring(1, ref.spelling().length() - 1))
              : SqlBuilder.column(ref.spelling().isEmpty() ? ref.column().name() : ref.spelling());
      case Scalar.Constant constant ->
          new Expr.Literal(constant.kind(), constant.value(), Span.NONE);
      case Scalar.Apply apply -> apply(apply);
      case Scalar.Aggregate call -> throw lost(call.name());
      case Scalar.Subquery subquery -> throw lost("a subquery");
    };
  }

  private static Expr apply(Scalar.Apply apply) {
    List<Expr> arguments = apply.arguments().stream().map(ScalarSyntax::of).toList();
    String name = apply.name();
    if (apply.isCast()) {
      return new Expr.Cast(arguments.getFirst(), apply.detail(), apply.is("try_cast"), Span.NONE);
    }
    if (apply.is("field")) {
      return new Expr.Field(
          arguments.getFirst(), new Name(apply.detail(), true, Span.NONE), Span.NONE);
    }
    if (apply.is("case")) {
      List<Expr.When> branches =
          IntStream.range(0, arguments.size() / 2)
              .mapToObj(i -> new Expr.When(arguments.get(2 * i), arguments.get(2 * i + 1)))
              .toList();
      return new Expr.Case(null, branches, arguments.getLast(), Span.NONE);
    }
    if (!apply.detail().isEmpty() || name.matches("<\\w+>|struct|lambda")) {
      throw lost(name);
    }
    return name.matches("[\\w.]+") && !WORD_OPERATORS.contains(name)
        ? Expr.Call.plain(name, arguments, Span.NONE)
        : SqlBuilder.operator(name, arguments);
  }

  private static SqlException lost(String what) {
    return new SqlException(what + " cannot be written from its plan", Span.NONE);
  }
}
