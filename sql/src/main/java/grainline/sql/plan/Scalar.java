package grainline.sql.plan;

import grainline.core.Span;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bound expression. Two that are written alike are equal, wherever they are written. */
public sealed interface Scalar {
  Constant NULL = new Constant(Literal.Kind.NULL, "null");
  Constant TRUE = new Constant(Literal.Kind.BOOLEAN, "true");

  /** The type of its value, as the binder found it. */
  DataType type();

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
    public DataType type() {
      return column.type();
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

    /** A number's size is left open, and so is whether the engine reads a fraction as a float. */
    @Override
    public DataType type() {
      return switch (kind) {
        case STRING -> DataTypes.TEXT;
        case BOOLEAN -> DataTypes.BOOLEAN;
        case NUMBER -> value.contains(".") ? DataTypes.DECIMAL : DataTypes.INTEGER;
        case NULL, PARAMETER, KEYWORD -> DataTypes.UNKNOWN;
      };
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
   * the ELSE. {@code detail} is the name of a {@code cast}'s type, the name of a {@code field}, the
   * names of a {@code struct}'s fields, or a function's options.
   *
   * @param spelling the names in it as they are written, where their case may change its value; or
   *     ""
   */
  record Apply(String name, String detail, List<Scalar> arguments, String spelling, DataType type)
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
      this(name, detail, arguments, "", Types.of(name, detail, arguments, Dialect.ANSI));
    }

    /** A cast, which gives NULL in place of an error if {@code safe}. */
    public static Apply cast(Scalar value, DataType type, boolean safe) {
      return new Apply(safe ? "try_cast" : "cast", type.name(), List.of(value), "", type);
    }

    public boolean isCast() {
      return is("cast") || is("try_cast");
    }

    /** The same call, of the same type, over other arguments. */
    public Apply withArguments(List<Scalar> others) {
      return new Apply(name, detail, others, spelling, type);
    }

    /** The names of a {@code struct}'s fields. */
    public List<String> fieldNames() {
      return arguments.isEmpty() ? List.of() : List.of(detail.split(SEPARATOR, -1));
    }

    /** The same, with its names written so. */
    public Apply spelled(String written) {
      return new Apply(name, detail, arguments, written.equals(detail) ? "" : written, type);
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
      Span span,
      DataType type)
      implements Scalar {
    public Aggregate(
        String name,
        List<Scalar> arguments,
        boolean distinct,
        Scalar filter,
        @Nullable List<Scalar> partition,
        List<Scalar> order,
        String options,
        Span span) {
      this(
          name,
          arguments,
          distinct,
          filter,
          partition,
          order,
          options,
          span,
          Types.of(name, "", arguments, Dialect.ANSI));
    }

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
    public DataType type() {
      DataType only = columns.size() == 1 ? columns.getFirst().type() : DataTypes.UNKNOWN;
      return switch (form) {
        case "scalar" -> only;
        case "array" -> only.isKnown() ? DataTypes.array(only, Dialect.ANSI) : only;
        default -> DataTypes.BOOLEAN;
      };
    }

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
