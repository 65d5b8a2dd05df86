package grainline.sql.diff;

import grainline.sql.diff.Fingerprint.Typing;
import grainline.sql.function.Functions;
import grainline.sql.plan.Definitions;
import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Apply;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataType.Family;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * The rewrites that hold for most types and names, and not for all. Under each {@link
 * Fingerprint.Typing} it says where they may be made.
 */
record Assumptions(Typing typing, Dialect dialect, Definitions definitions) {
  private static final int MAX_DEPTH = 4;
  private static final Set<String> GIVE_NUMBERS =
      Functions.words("- * / // % round abs floor ceil sum avg count count_if interval");

  /**
   * Equal values of one such type cannot be told apart. Others can, as 1.0 and 1.00 or 0 and -0.
   */
  private static final Set<Family> EXACT =
      Set.of(Family.INTEGER, Family.TEXT, Family.DATE, Family.TIMESTAMP, Family.BOOLEAN);

  boolean supposes() {
    return typing == Typing.SUPPOSED;
  }

  /**
   * Whether either of two equal values may stand for the other. The integer 1 equals the text '01'.
   * Two columns of one name are taken to be of one type while nothing says what either is.
   */
  boolean areInterchangeable(Scalar left, Scalar right) {
    if (typing != Typing.KNOWN) {
      return supposes();
    }
    String type = Terms.type(left.type().name());
    if (type.isEmpty()) {
      return !right.type().isKnown()
          && left instanceof Scalar.Ref first
          && right instanceof Scalar.Ref second
          && first.column().name().equals(second.column().name());
    }
    Family family = left.type().family();
    String other = Terms.type(right.type().name());
    boolean exact =
        (EXACT.contains(family) && !type.startsWith("timestamp_tz"))
            || (family == Family.DECIMAL && (type.contains("(") || dialect != Dialect.POSTGRES))
            || type.equals("uuid");
    return exact
        && (type.equals(other) || (family == Family.TEXT && right.type().family() == family));
  }

  /** Whether {@code not a < b} is {@code a >= b}. In some engines a NaN fails both comparisons. */
  boolean isTotallyOrdered(Apply comparison) {
    if (supposes() || !(Terms.hasUnorderedNan(dialect) || dialect == Dialect.ANSI)) {
      return true;
    }
    List<Family> families =
        comparison.arguments().stream().map(value -> value.type().family()).toList();
    return typing == Typing.KNOWN
        && !families.contains(Family.FLOAT)
        && (!families.contains(Family.UNKNOWN)
            || !Collections.disjoint(families, Set.of(Family.TEXT, Family.DATE, Family.TIMESTAMP)));
  }

  /** Whether {@code a + b} is {@code b + a}. It joins lists in DuckDB, and strings in Redshift. */
  boolean commutes(Apply sum) {
    return switch (dialect) {
      case REDSHIFT -> false;
      case DUCKDB, ANSI -> supposes() || (typing == Typing.KNOWN && isNumber(sum, 0));
      case SNOWFLAKE, BIGQUERY, POSTGRES, DATABRICKS, SPARK, TRINO, ATHENA -> true;
    };
  }

  /** Whether a function takes only numbers or times, so that a {@code +} in it joins nothing. */
  boolean takesNumbers(String function) {
    return typing == Typing.KNOWN
        && dialect != Dialect.REDSHIFT
        && GIVE_NUMBERS.contains(function)
        && !function.equals("count");
  }

  private boolean isNumber(Scalar scalar, int depth) {
    Scalar value = definitions.resolve(scalar);
    return switch (value.type().family()) {
      case INTEGER, DECIMAL, FLOAT, DATE, TIMESTAMP -> true;
      case TEXT, BOOLEAN, OTHER -> false;
      case UNKNOWN ->
          switch (value) {
            case Scalar.Aggregate call -> GIVE_NUMBERS.contains(call.name());
            case Apply call when call.is("+") || call.is("coalesce") ->
                depth < MAX_DEPTH
                    && call.arguments().stream().anyMatch(part -> isNumber(part, depth + 1));
            case Apply call -> GIVE_NUMBERS.contains(call.name());
            default -> false;
          };
    };
  }

  /**
   * The case of its names, where that may matter: a struct's field is found in any, and JSON's is
   * not.
   */
  String spelling(Apply apply) {
    boolean ofStruct =
        typing == Typing.KNOWN
            && apply.is("field")
            && apply.argument(0).type() instanceof DataType.Struct;
    return supposes() || ofStruct ? "" : apply.spelling();
  }

  /**
   * Whether another name for a function or type means the same. In Redshift SUBSTR counts a
   * negative start from the end and SUBSTRING does not, and TEXT holds 256 bytes. In PostgreSQL
   * only SUBSTRING takes a pattern.
   */
  boolean hasSynonym(Apply apply) {
    return supposes()
        || switch (dialect) {
          case REDSHIFT -> !apply.is("substr") && !apply.detail().equals("varchar");
          case POSTGRES ->
              !apply.is("substr")
                  || apply.arguments().stream()
                      .skip(1)
                      .noneMatch(value -> value.type().family() == Family.TEXT);
          default -> true;
        };
  }
}
