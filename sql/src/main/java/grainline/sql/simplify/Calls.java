package grainline.sql.simplify;

import grainline.sql.function.Functions;
import grainline.sql.function.SqlFunction.Trait;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.plan.Scalars;
import grainline.sql.syntax.Expr.Literal;
import grainline.sql.text.Dialect;
import grainline.sql.text.TimeUnit;
import grainline.sql.type.DataType;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions, casts and arithmetic, over canonical operands. */
final class Calls {
  /** The detail of a {@code +} that adds, and so does not join lists or strings. */
  static final String ADDS = "adds";

  private static final Pattern TAKES_UNIT =
      Pattern.compile("(date|time).*(trunc|add|diff|part)|interval|extract");
  private static final Map<String, String> TYPES =
      Map.of(
          "int",
          "integer",
          "int4",
          "integer",
          "int8",
          "bigint",
          "varchar",
          "text",
          "string",
          "text",
          "bool",
          "boolean",
          "float8",
          "double",
          "double precision",
          "double");

  private final Simplifier simplifier;
  private final Pool pool;
  private final Assumptions assumptions;
  private final Dialect dialect;
  private final Set<Scalar> numbers = Pool.newSet();

  Calls(Simplifier simplifier) {
    this.simplifier = simplifier;
    pool = simplifier.pool;
    assumptions = simplifier.assumptions;
    dialect = assumptions.dialect();
  }

  Scalar of(Apply call) {
    List<Scalar> operands = numbers(call.name(), call.arguments());
    Scalar known = dialect == Dialect.SNOWFLAKE ? respelled(call) : null;
    known = known != null ? known : folded(call);
    if (known != null) {
      return known;
    }
    String name = name(call);
    String detail = call.detail();
    if (call.isCast()) {
      // Redshift's TEXT holds 256 bytes.
      detail =
          dialect == Dialect.REDSHIFT && detail.equals("varchar") && !assumptions.supposes()
              ? detail
              : TYPES.getOrDefault(detail, detail);
    } else if (call.is("+") && adds(call)) {
      detail = ADDS;
    }
    // A struct's field is found in any case, and JSON's is not.
    boolean anyCase =
        assumptions.supposes()
            || (assumptions.usesTypes()
                && call.is("field")
                && call.argument(0).type() instanceof DataType.Struct);
    Apply plain =
        new Apply(name, detail, units(name, operands), anyCase ? "" : call.spelling(), call.type());
    return pool.intern(
        simplifier.isUnordered(plain) ? plain.withArguments(pool.sorted(operands)) : plain);
  }

  /** PostgreSQL's SUBSTR is its SUBSTRING unless that is given a pattern. */
  private String name(Apply call) {
    boolean substring =
        call.is("substr")
            && (assumptions.supposes()
                || (dialect == Dialect.POSTGRES
                    && call.arguments().stream()
                        .skip(1)
                        .noneMatch(value -> value.type().family() == Family.TEXT)));
    return substring ? "substring" : Functions.of(call.name(), dialect).canonical();
  }

  /** Whether {@code a + b} is {@code b + a}. It joins lists in DuckDB, and strings in Redshift. */
  private boolean adds(Apply sum) {
    return switch (dialect) {
      case REDSHIFT -> false;
      case DUCKDB, ANSI ->
          assumptions.supposes() || sum.arguments().stream().anyMatch(this::isNumber);
      case SNOWFLAKE, BIGQUERY, POSTGRES, DATABRICKS, SPARK, TRINO, ATHENA -> true;
    };
  }

  void declareLike(Scalar value, Scalar original) {
    if (!(original instanceof Constant) && isNumber(original)) {
      numbers.add(value);
    }
  }

  boolean isNumber(Scalar value) {
    return switch (assumptions.family(value)) {
      case INTEGER, DECIMAL, FLOAT, DATE, TIMESTAMP -> true;
      case TEXT, BOOLEAN, OTHER -> false;
      case UNKNOWN ->
          numbers.contains(value)
              || (value instanceof Scalar.Aggregate total
                  && simplifier.has(total.name(), Trait.NUMERIC))
              || (value instanceof Apply call
                  && (call.detail().equals(ADDS)
                      || simplifier.has(call.name(), Trait.NUMERIC)
                      || (call.is("coalesce") && call.arguments().getLast().type().isNumber())));
    };
  }

  /** The operands of a function. If it takes only numbers or times, a {@code +} among them adds. */
  List<Scalar> numbers(String function, List<Scalar> operands) {
    if (dialect == Dialect.REDSHIFT || !simplifier.has(function, Trait.NUMERIC)) {
      return operands;
    }
    return Scalars.map(
        operands,
        operand ->
            operand instanceof Apply sum && sum.is("+")
                ? pool.intern(new Apply("+", ADDS, pool.sorted(sum.arguments()), "", sum.type()))
                : operand);
  }

  /** Functions that Snowflake's manual gives as other spellings of an operator or a cast. */
  private @Nullable Scalar respelled(Apply call) {
    List<Scalar> operands = call.arguments();
    if (call.is("concat") && operands.size() > 1) {
      return operands.stream()
          .reduce((left, right) -> pool.call("||", List.of(left, right), call.type()))
          .orElseThrow();
    }
    if (operands.size() != 1) {
      return null;
    }
    return switch (call.name()) {
      case "to_date" -> pool.intern(Apply.cast(operands.getFirst(), DataTypes.DATE, false));
      case "year", "quarter", "month", "day" ->
          pool.call(
              "extract",
              List.of(pool.intern(Constant.keyword(call.name())), operands.getFirst()),
              call.type());
      default -> null;
    };
  }

  /**
   * Sums and products of small whole numbers, and joined strings, which every engine computes
   * alike.
   */
  private @Nullable Scalar folded(Apply call) {
    if (call.arguments().size() != 2
        || !(call.argument(0) instanceof Constant first
            && call.argument(1) instanceof Constant second)) {
      return null;
    }
    if (call.is("||")
        && first.kind() == Literal.Kind.STRING
        && second.kind() == Literal.Kind.STRING
        && first.value().length() < 1000
        && !first.value().contains("\\")) {
      simplifier.fired(Rule.FOLD_CONSTANTS);
      return pool.intern(new Constant(Literal.Kind.STRING, first.value() + second.value()));
    }
    Point left = Point.of(first);
    Point right = Point.of(second);
    if (left == null || right == null || !isSmall(left) || !isSmall(right)) {
      return null;
    }
    BigDecimal value =
        switch (call.name()) {
          case "+" -> left.number().add(right.number());
          case "-" -> left.number().subtract(right.number());
          case "*" -> left.number().multiply(right.number());
          default -> null;
        };
    if (value == null || value.toBigInteger().bitLength() >= Integer.SIZE) {
      return null;
    }
    simplifier.fired(Rule.FOLD_CONSTANTS);
    return pool.number(value);
  }

  private static boolean isSmall(Point point) {
    return point.kind() == Point.Kind.WHOLE
        && point.number().toBigInteger().bitLength() < Integer.SIZE;
  }

  /** A unit of time may be a word or a string, in any case and any of its spellings. */
  private List<Scalar> units(String function, List<Scalar> operands) {
    if (!TAKES_UNIT.matcher(function).matches()) {
      return operands;
    }
    return Scalars.map(
        operands,
        operand -> {
          String word =
              operand instanceof Constant constant ? constant.value().toLowerCase(Locale.ROOT) : "";
          TimeUnit unit = word.length() > 2 ? TimeUnit.named(word) : null;
          return unit != null && word.startsWith(unit.label())
              ? pool.intern(Constant.keyword(unit.label()))
              : operand;
        });
  }
}
