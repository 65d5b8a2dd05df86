package grainline.sql.plan;

import grainline.core.Span;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.syntax.Frame;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bound expression. Two that are written alike are equal, wherever they are written. */
public sealed interface Scalar {
  Constant NULL = new Constant(Literal.Kind.NULL, "null");
  Constant TRUE = new Constant(Literal.Kind.BOOLEAN, "true");
  Constant FALSE = new Constant(Literal.Kind.BOOLEAN, "false");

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

    public static Constant of(boolean value) {
      return value ? TRUE : FALSE;
    }

    public static Constant of(BigDecimal value) {
      return new Constant(Literal.Kind.NUMBER, value.toPlainString());
    }

    public static Constant of(String text) {
      return new Constant(Literal.Kind.STRING, text);
    }

    /** Its value if it is a number in decimal digits, else null. */
    public @Nullable BigDecimal number() {
      if (kind != Literal.Kind.NUMBER) {
        return null;
      }
      try {
        return new BigDecimal(value);
      } catch (NumberFormatException e) {
        return null;
      }
    }

    /** Its value if it is a string, else null. */
    public @Nullable String text() {
      return kind == Literal.Kind.STRING ? value : null;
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
   * A function of many rows: of a group, or of a window if it has one.
   *
   * @param order the function's own sort keys, among its arguments or in WITHIN GROUP
   * @param options other words that change its meaning, such as {@code ignore nulls}
   */
  record Aggregate(
      String name,
      List<Scalar> arguments,
      boolean distinct,
      Scalar filter,
      List<SortKey> order,
      @Nullable Window window,
      String options,
      Span span,
      DataType type)
      implements Scalar {
    /** A call with no DISTINCT, FILTER, order or options. */
    public static Aggregate of(
        String name, List<Scalar> arguments, @Nullable Window window, Span span) {
      return new Aggregate(
          name,
          arguments,
          false,
          TRUE,
          List.of(),
          window,
          "",
          span,
          Types.of(name, "", arguments, Dialect.ANSI));
    }

    public static Aggregate anyValue(Scalar value) {
      return of("any_value", List.of(value), null, Span.NONE);
    }

    public Aggregate withFilter(Scalar condition) {
      return new Aggregate(
          name, arguments, distinct, condition, order, window, options, span, type);
    }

    public boolean isWindow() {
      return window != null;
    }

    /** Whether it is an ordered-set aggregate, whose last arguments repeat its sort keys. */
    public boolean sortsArguments() {
      return !order.isEmpty()
          && (name.startsWith("percentile_")
              || (name.equals("mode") && arguments.equals(SortKey.values(order))));
    }

    public boolean ignoresNulls() {
      return options.contains("ignore nulls");
    }

    /** Its window's partition keys, or null if it has no window. */
    public @Nullable List<Scalar> partition() {
      return window == null ? null : window.partition();
    }

    public @Nullable Frame<Scalar> frame() {
      return window == null ? null : window.frame();
    }

    /** Its own sort keys, then its window's. */
    public List<SortKey> sortKeys() {
      return window == null
          ? order
          : Stream.concat(order.stream(), window.order().stream()).toList();
    }

    /** The values that order and frame its rows: the sort keys, then the frame's offsets. */
    public List<Scalar> ordering() {
      Frame<Scalar> frame = frame();
      List<Scalar> keys = SortKey.values(sortKeys());
      return frame == null ? keys : Stream.concat(keys.stream(), frame.offsets().stream()).toList();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Aggregate that
          && that.name.equals(name)
          && that.arguments.equals(arguments)
          && that.distinct == distinct
          && that.filter.equals(filter)
          && Objects.equals(that.window, window)
          && that.order.equals(order)
          && that.options.equals(options);
    }

    @Override
    public int hashCode() {
      return name.hashCode() * 31 + arguments.hashCode();
    }
  }

  /**
   * A query used as a value.
   *
   * @param comparison the operator before ANY or ALL, or ""
   * @param outer the columns of enclosing queries that it reads
   */
  record Subquery(
      SubqueryForm form,
      String comparison,
      List<Scalar> subject,
      Plan plan,
      List<Column> columns,
      List<Column> outer)
      implements Scalar {
    @Override
    public DataType type() {
      DataType only = columns.size() == 1 ? columns.getFirst().type() : DataTypes.UNKNOWN;
      return switch (form) {
        case SCALAR -> only;
        case ARRAY -> only.isKnown() ? DataTypes.array(only, Dialect.ANSI) : only;
        case EXISTS, IN, ANY, ALL -> DataTypes.BOOLEAN;
      };
    }

    /** The same use of a query, with another subject and plan. */
    public Subquery with(List<Scalar> otherSubject, Plan otherPlan) {
      return new Subquery(form, comparison, otherSubject, otherPlan, columns, outer);
    }

    /** The words before its query, such as {@code exists} or {@code > all}, or "". */
    public String keywords() {
      return form == SubqueryForm.SCALAR
          ? ""
          : (comparison + " " + form.name().toLowerCase(Locale.ROOT)).strip();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A plan is a graph: it is compared by identity.
    public boolean equals(Object other) {
      return other instanceof Subquery that
          && that.plan == plan
          && that.form == form
          && that.comparison.equals(comparison)
          && that.subject.equals(subject);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(plan);
    }
  }
}
