package grainline.sql.plan;

import grainline.core.Span;
import grainline.sql.syntax.Expr.Literal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bound expression. Two that are written alike are equal, wherever they are written. */
public sealed interface Scalar {
  Constant NULL = new Constant(Literal.Kind.NULL, "null");
  Constant TRUE = new Constant(Literal.Kind.BOOLEAN, "true");

  /**
   * A column. The span is {@link Span#NONE} where the text does not name it.
   *
   * @param spelling the name that the engine looks up, if the column is known in another case; or
   *     ""
   */
  record Ref(Column column, Span span, String spelling) implements Scalar {
    public Ref(Column column, Span span) {
      this(column, span, "");
    }

    public Ref(Column column) {
      this(column, Span.NONE);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Ref ref && ref.column.equals(column);
    }

    @Override
    public int hashCode() {
      return column.id();
    }
  }

  /** A literal, a parameter, or a keyword such as a unit of time. */
  record Constant(Literal.Kind kind, String value) implements Scalar {
    public static Constant keyword(String word) {
      return new Constant(Literal.Kind.KEYWORD, word);
    }

    public boolean isNull() {
      return kind == Literal.Kind.NULL;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Constant that && that.kind == kind && that.value.equals(value);
    }

    @Override
    public int hashCode() {
      return value.hashCode();
    }
  }

  /**
   * An operator or a function of one row. {@code case} takes conditions and results in turn, then
   * the ELSE. {@code detail} is the type of a {@code cast}, the name of a {@code field}, the names
   * of a {@code struct}'s fields, or a function's options.
   *
   * @param spelling the names in it as they are written, where their case may change its value; or
   *     ""
   */
  record Apply(String name, String detail, List<Scalar> arguments, String spelling)
      implements Scalar {
    /** A value that is not understood, and that depends on its arguments at least. */
    public static final String OPAQUE = "<opaque>";

    /** One of the arguments, though it is not known which table has the name. */
    public static final String GUESS = "<guess>";

    /** Each of the arguments in turn, as in UNPIVOT. */
    public static final String EACH = "<each>";

    /** Separates the names in a struct's detail. */
    public static final String SEPARATOR = "\n";

    public Apply(String name, String detail, List<Scalar> arguments) {
      this(name, detail, arguments, "");
    }

    /** The same, with its names written so. */
    public Apply spelled(String written) {
      return new Apply(name, detail, arguments, written.equals(detail) ? "" : written);
    }

    public static Apply of(String name, Scalar... arguments) {
      return new Apply(name, "", List.of(arguments));
    }

    public static Apply field(Scalar owner, String name) {
      return new Apply("field", name, List.of(owner));
    }

    public boolean is(String wanted) {
      return name.equals(wanted);
    }

    public Scalar argument(int index) {
      return arguments.get(index);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Apply that
          && that.name.equals(name)
          && that.detail.equals(detail)
          && that.spelling.equals(spelling)
          && that.arguments.equals(arguments);
    }

    @Override
    public int hashCode() {
      return name.hashCode() * 31 + arguments.hashCode();
    }
  }

  /**
   * A function of many rows: of a group, or of a window if {@code partition} is not null.
   *
   * @param order the function's own sort keys, then the window's
   * @param options directions, the frame, and other words that change its meaning
   */
  record Aggregate(
      String name,
      List<Scalar> arguments,
      boolean distinct,
      Scalar filter,
      @Nullable List<Scalar> partition,
      List<Scalar> order,
      String options,
      Span span)
      implements Scalar {
    public static Aggregate anyValue(Scalar value) {
      return new Aggregate(
          "any_value", List.of(value), false, TRUE, null, List.of(), "", Span.NONE);
    }

    public boolean isWindow() {
      return partition != null;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Aggregate that
          && that.name.equals(name)
          && that.arguments.equals(arguments)
          && that.distinct == distinct
          && that.filter.equals(filter)
          && Objects.equals(that.partition, partition)
          && that.order.equals(order)
          && that.options.equals(options);
    }

    @Override
    public int hashCode() {
      return name.hashCode() * 31 + arguments.hashCode();
    }
  }

  /**
   * A query used as a value. Its forms are those of the syntax tree.
   *
   * @param outer the columns of enclosing queries that it reads
   */
  record Subquery(
      String form, List<Scalar> subject, Plan plan, List<Column> columns, List<Column> outer)
      implements Scalar {
    @Override
    @SuppressWarnings("ReferenceEquality") // A plan is a graph: it is compared by identity.
    public boolean equals(Object other) {
      return other instanceof Subquery that && that.plan == plan && that.subject.equals(subject);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(plan);
    }
  }
}
