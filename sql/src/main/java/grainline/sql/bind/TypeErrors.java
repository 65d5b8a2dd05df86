package grainline.sql.bind;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Types;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds values whose type the engine is sure to refuse where they stand. */
final class TypeErrors {
  /** These convert nothing to or from text unless they are told to. */
  private static final Set<Dialect> STRICT =
      Set.of(Dialect.POSTGRES, Dialect.BIGQUERY, Dialect.TRINO, Dialect.ATHENA);

  /** Values of two of these kinds do not mix in a strict dialect. */
  private enum Kind {
    NUMBER,
    TEXT,
    TIME,
    BOOLEAN,
    ANY
  }

  private TypeErrors() {}

  /** What is wrong with a call, or null. */
  static @Nullable String of(String name, String detail, List<Scalar> arguments, Dialect dialect) {
    if (arguments.isEmpty() || dialect == Dialect.ANSI) {
      return null;
    }
    boolean strict = STRICT.contains(dialect);
    boolean duck = dialect == Dialect.DUCKDB;
    return switch (name) {
      case "field" -> field(arguments.getFirst(), detail, dialect);
      case "=", "<>", "in" -> strict ? compared(arguments, dialect) : null;
      case "<", "<=", ">", ">=", "between" -> strict || duck ? compared(arguments, dialect) : null;
      case "coalesce" -> strict || duck ? mixed("coalesce", arguments, dialect) : null;
      case "case" -> strict || duck ? mixed("CASE", Types.results(arguments), dialect) : null;
      case "+", "-", "*", "/" -> strict || duck ? arithmetic(name, arguments, dialect) : null;
      default -> argument(name, arguments, dialect);
    };
  }

  /** What is wrong with the values that the arms of a set operation give one column, or null. */
  static @Nullable String ofArms(String column, List<Scalar> values, Dialect dialect) {
    return STRICT.contains(dialect)
        ? mixed("the column " + column + " of a set operation", values, dialect)
        : null;
  }

  private static @Nullable String argument(String name, List<Scalar> arguments, Dialect dialect) {
    SqlFunction function = Functions.of(name, dialect);
    if (function.is(Trait.NEEDS_TIME_SECOND) && arguments.size() > 1) {
      Scalar time = arguments.get(1);
      if (!(time instanceof Scalar.Constant)
          && (time.type().isNumber() || time.type() instanceof DataType.Text)) {
        return name + " does not take " + describe(time, dialect);
      }
    }
    Scalar value = arguments.getFirst();
    boolean nested =
        value.type() instanceof DataType.Struct || value.type() instanceof DataType.Array;
    Trait refusal =
        switch (kind(value, dialect)) {
          case TEXT -> Trait.REFUSES_TEXT;
          case NUMBER -> Trait.REFUSES_NUMBER;
          case TIME -> Trait.REFUSES_DATE;
          case BOOLEAN -> Trait.REFUSES_BOOLEAN;
          case ANY ->
              nested && function.rule() == SqlFunction.ResultRule.SUM ? Trait.REFUSES_DATE : null;
        };
    return refusal != null && !(value instanceof Scalar.Constant) && function.is(refusal)
        ? name.replace("unary ", "") + " does not take " + describe(value, dialect)
        : null;
  }

  private static @Nullable String field(Scalar owner, String name, Dialect dialect) {
    List<DataType.Field> fields = owner.type().fields();
    boolean structs =
        dialect != Dialect.SNOWFLAKE && dialect != Dialect.REDSHIFT && dialect != Dialect.POSTGRES;
    // Databricks reads paths from text.
    Kind kind = kind(owner, dialect);
    boolean plain =
        kind != Kind.ANY
            && (kind != Kind.TEXT || dialect == Dialect.DUCKDB || STRICT.contains(dialect));
    return structs
            && (plain
                || (!fields.isEmpty()
                    && fields.stream().noneMatch(field -> field.name().equalsIgnoreCase(name))))
        ? (owner instanceof Scalar.Ref ref ? ref.column().name() : "the value")
            + " has no field "
            + name
        : null;
  }

  private static @Nullable String arithmetic(
      String operator, List<Scalar> operands, Dialect dialect) {
    if (operands.size() != 2) {
      return null;
    }
    for (int i = 0; i < 2; i++) {
      Kind kind =
          operands.get(i) instanceof Scalar.Constant ? Kind.ANY : kind(operands.get(i), dialect);
      // PostgreSQL subtracts a key from a document.
      boolean key =
          operator.equals("-") && i == 1 && kind(operands.getFirst(), dialect) == Kind.ANY;
      boolean scales = operator.equals("*") || operator.equals("/");
      if ((kind == Kind.TEXT && !key) || kind == Kind.BOOLEAN || (kind == Kind.TIME && scales)) {
        return operator + " does not take " + describe(operands.get(i), dialect);
      }
    }
    return null;
  }

  private static @Nullable String compared(List<Scalar> operands, Dialect dialect) {
    for (Scalar other : operands.subList(1, operands.size())) {
      if (clash(operands.getFirst(), other, dialect)) {
        return describe(operands.getFirst(), dialect)
            + " cannot be compared with "
            + describe(other, dialect);
      }
    }
    return null;
  }

  private static @Nullable String mixed(String where, List<Scalar> values, Dialect dialect) {
    Scalar first = null;
    for (Scalar value : values) {
      if (first == null) {
        first = kind(value, dialect) == Kind.ANY ? null : value;
      } else if (clash(first, value, dialect)) {
        return where + " mixes " + describe(first, dialect) + " with " + describe(value, dialect);
      }
    }
    return null;
  }

  private static boolean clash(Scalar a, Scalar b, Dialect dialect) {
    Kind first = kind(a, dialect);
    Kind second = kind(b, dialect);
    if (first == Kind.ANY || second == Kind.ANY) {
      return false;
    }
    if (first == second) {
      return first == Kind.TIME
          && dialect == Dialect.BIGQUERY
          && isInstant(a.type()) != isInstant(b.type());
    }
    Set<Kind> both = EnumSet.of(first, second);
    return switch (dialect) {
      case DUCKDB -> !both.contains(Kind.BOOLEAN);
      // A literal may be read as a date.
      case BIGQUERY -> !both.contains(Kind.TIME) || !(isText(a) || isText(b));
      default -> true;
    };
  }

  private static boolean isText(Scalar value) {
    return value instanceof Scalar.Constant constant && constant.text() != null;
  }

  private static boolean isInstant(DataType type) {
    return type instanceof DataType.Timestamp stamp && stamp.zone() == DataType.Zone.INSTANT;
  }

  private static Kind kind(Scalar value, Dialect dialect) {
    return switch (value.type().family()) {
      case INTEGER, DECIMAL, FLOAT -> Kind.NUMBER;
      // There a literal takes whatever type is wanted.
      case TEXT ->
          isText(value) && (dialect == Dialect.POSTGRES || dialect == Dialect.DUCKDB)
              ? Kind.ANY
              : Kind.TEXT;
      case DATE, TIMESTAMP ->
          value.type() instanceof DataType.Timestamp stamp && stamp.zone() == DataType.Zone.UNKNOWN
              ? Kind.ANY
              : Kind.TIME;
      case BOOLEAN -> Kind.BOOLEAN;
      case OTHER, UNKNOWN -> Kind.ANY;
    };
  }

  private static String describe(Scalar value, Dialect dialect) {
    String type = Types.of(value, dialect).name();
    return value instanceof Scalar.Ref ref
        ? ref.column().name() + " (" + type + ")"
        : "a value of type " + (type.isEmpty() ? value.type().name() : type);
  }
}
