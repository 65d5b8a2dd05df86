package grainline.sql.plan;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.syntax.SubqueryForm;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.Coercion;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Gives a call its type, from the table of functions and the types of its arguments. */
public final class Types {
  private Types() {}

  /** The type of a function or operator that is not a cast. */
  public static DataType of(String name, String detail, List<Scalar> arguments, Dialect dialect) {
    DataType first = arguments.isEmpty() ? DataTypes.UNKNOWN : of(arguments.getFirst(), dialect);
    if (name.equals("field")) {
      return first.field(detail);
    }
    if (name.equals("struct")) {
      return struct(detail, arguments, dialect);
    }
    SqlFunction function = Functions.of(name, dialect);
    return switch (function.rule()) {
      case FIXED -> function.fixedType();
      case UNKNOWN -> DataTypes.UNKNOWN;
      case FIRST -> dialect == Dialect.POSTGRES ? Coercion.unsized(first, dialect) : first;
      case EXTREME -> arguments.size() != 1 ? DataTypes.UNKNOWN : extreme(first, dialect);
      case COMMON -> common(arguments, dialect);
      case CASE -> common(results(arguments), dialect);
      case OFFSET ->
          arguments.size() > 2 && dialect != Dialect.DUCKDB
              ? withDefault(arguments.getFirst(), arguments.get(2), dialect)
              : dialect == Dialect.POSTGRES ? Coercion.unsized(first, dialect) : first;
      case ARRAY_OF_FIRST ->
          arrayOf(dialect == Dialect.POSTGRES ? Coercion.unsized(first, dialect) : first, dialect);
      case ARRAY_OF_COMMON -> arrayOf(common(arguments, dialect), dialect);
      case ELEMENT -> dialect == Dialect.SNOWFLAKE ? DataTypes.UNKNOWN : first.element();
      case TEXT_OF_TEXT ->
          first instanceof DataType.Text text && !text.padded()
              ? DataTypes.text(dialect)
              : DataTypes.UNKNOWN;
      case NUMBER -> first.isNumber() ? Coercion.unsized(first, dialect) : DataTypes.UNKNOWN;
      case ROUNDED ->
          dialect == Dialect.BIGQUERY && first instanceof DataType.Int
              ? DataTypes.floating(dialect)
              : Coercion.inexactOrDecimal(first, dialect);
      case SUM -> Coercion.sum(first, dialect);
      case AVERAGE -> Coercion.average(first, dialect);
      case ARITHMETIC ->
          arguments.size() == 2
              ? Coercion.arithmetic(
                  name,
                  beside(arguments.getFirst(), arguments.getLast().type(), dialect),
                  beside(arguments.getLast(), first, dialect),
                  dialect)
              : DataTypes.UNKNOWN;
      case CONCATENATION -> concatenation(arguments, dialect);
      case MOMENT ->
          first instanceof DataType.Timestamp
                  || (first instanceof DataType.Date && name.startsWith("date_"))
              ? first
              : DataTypes.UNKNOWN;
      case TRUNCATED ->
          arguments.size() == 2
              ? truncated(arguments.getLast().type(), dialect)
              : DataTypes.UNKNOWN;
      case SHIFTED ->
          arguments.size() == 3
              ? shifted(arguments.getFirst(), arguments.getLast().type())
              : DataTypes.UNKNOWN;
    };
  }

  /**
   * The type of a column that holds the value. A literal gets the type that the dialect gives it.
   */
  public static DataType of(Scalar value, Dialect dialect) {
    if (dialect == Dialect.ANSI) {
      return value.type();
    }
    return switch (value) {
      case Scalar.Constant constant when constant.text() != null -> DataTypes.text(dialect);
      case Scalar.Constant constant when constant.type().isNumber() ->
          number(constant.value(), dialect);
      case Scalar.Subquery query when query.form() == SubqueryForm.ARRAY ->
          arrayOf(query.type().element(), dialect);
      default -> value.type();
    };
  }

  private static DataType number(String written, Dialect dialect) {
    boolean whole = true;
    for (int i = written.startsWith("-") ? 1 : 0; i < written.length(); i++) {
      char c = written.charAt(i);
      if (c != '.' && !Character.isDigit(c)) {
        return DataTypes.UNKNOWN;
      }
      whole &= c != '.';
    }
    if (written.length() > 18 || (whole && written.length() == 10)) {
      return DataTypes.UNKNOWN;
    }
    return whole
        ? DataTypes.integer(written.length() < 10 ? 32 : 64, dialect)
        : dialect == Dialect.BIGQUERY ? DataTypes.floating(dialect) : DataTypes.decimal(dialect);
  }

  /** The type of a value beside one of another type, which a literal may take on. */
  private static DataType beside(Scalar value, DataType other, Dialect dialect) {
    return dialect == Dialect.BIGQUERY
            && other instanceof DataType.Decimal
            && value instanceof Scalar.Constant
            && value.type().isNumber()
        ? other
        : of(value, dialect);
  }

  /** The type that all the values are converted to, NULLs aside. */
  public static DataType common(List<Scalar> values, Dialect dialect) {
    DataType shared = null;
    for (Scalar value : values) {
      if (!(value instanceof Scalar.Constant)) {
        shared =
            shared == null
                ? of(value, dialect)
                : Coercion.common(shared, of(value, dialect), dialect);
      }
    }
    for (Scalar value : values) {
      if (value instanceof Scalar.Constant literal) {
        shared = with(shared, literal, dialect);
      }
    }
    return shared == null ? DataTypes.UNKNOWN : shared;
  }

  private static @Nullable DataType with(
      @Nullable DataType shared, Scalar.Constant literal, Dialect dialect) {
    if (shared == null) {
      return literal.isNull() ? null : of(literal, dialect);
    }
    boolean untyped =
        literal.text() != null
            && (dialect == Dialect.POSTGRES || dialect == Dialect.DUCKDB)
            && shared.family() != DataType.Family.TEXT;
    if (literal.isNull() || untyped) {
      return dialect == Dialect.POSTGRES ? Coercion.unsized(shared, dialect) : shared;
    }
    return Coercion.common(shared, beside(literal, shared, dialect), dialect);
  }

  /** The results of a {@code case}, given its arguments. */
  public static List<Scalar> results(List<Scalar> parts) {
    List<Scalar> results = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (i % 2 == 1 || i == parts.size() - 1) {
        results.add(parts.get(i));
      }
    }
    return results;
  }

  /** Engines differ in whether a default of another type is converted or converts the value. */
  private static DataType withDefault(Scalar value, Scalar otherwise, Dialect dialect) {
    DataType both = common(List.of(value, otherwise), dialect);
    return both.equals(of(value, dialect)) ? both : DataTypes.UNKNOWN;
  }

  private static DataType extreme(DataType type, Dialect dialect) {
    return dialect != Dialect.POSTGRES
        ? type
        : type instanceof DataType.Text text && !text.padded()
            ? DataTypes.text(dialect)
            : Coercion.unsized(type, dialect);
  }

  /** Snowflake's arrays hold variants, whatever they are made from. */
  private static DataType arrayOf(DataType element, Dialect dialect) {
    return DataTypes.array(dialect == Dialect.SNOWFLAKE ? DataTypes.UNKNOWN : element, dialect);
  }

  /**
   * The same operator joins arrays, bytes and documents, and a literal may stand for any of those.
   */
  private static DataType concatenation(List<Scalar> parts, Dialect dialect) {
    boolean text = !parts.isEmpty();
    for (Scalar part : parts) {
      text &=
          part.type().isKnown()
              && part.type().family() != DataType.Family.OTHER
              && !(part.type() instanceof DataType.Text fixed && fixed.padded());
    }
    return text ? DataTypes.text(dialect) : DataTypes.UNKNOWN;
  }

  private static DataType truncated(DataType type, Dialect dialect) {
    if (type instanceof DataType.Date) {
      return dialect == Dialect.POSTGRES
          ? DataTypes.parse("timestamp with time zone", dialect)
          : type;
    }
    return type instanceof DataType.Timestamp ? type : DataTypes.UNKNOWN;
  }

  /** A date that is moved by hours or less may become a timestamp. */
  private static DataType shifted(Scalar unit, DataType type) {
    TimeUnit by =
        unit instanceof Scalar.Constant word
            ? TimeUnit.named(word.value().toLowerCase(Locale.ROOT))
            : null;
    return type instanceof DataType.Timestamp
            || (type instanceof DataType.Date && by != null && by.compareTo(TimeUnit.DAY) >= 0)
        ? type
        : DataTypes.UNKNOWN;
  }

  private static DataType struct(String detail, List<Scalar> values, Dialect dialect) {
    String[] names = detail.split(Apply.SEPARATOR, -1);
    List<DataType.Field> fields = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (i >= names.length
          || names[i].isEmpty()
          || names[i].startsWith("_col_")
          || !names[i].chars().allMatch(Character::isJavaIdentifierPart)) {
        return DataTypes.UNKNOWN;
      }
      fields.add(new DataType.Field(names[i], of(values.get(i), dialect)));
    }
    return dialect == Dialect.SNOWFLAKE
        ? new DataType.Json("object")
        : DataTypes.struct(fields, dialect);
  }
}
