package grainline.sql.simplify;

import grainline.sql.plan.Scalar;
import grainline.sql.plan.Scalar.Constant;
import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataType.Family;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Says where a rewrite that holds for most types, and not for all, may be made. */
public record Assumptions(Dialect dialect, Trust trust) {
  /** How much is taken from types. */
  public enum Trust {
    /** Every value is supposed to have a type that allows the rewrite. This proves nothing. */
    SUPPOSED,
    /**
     * The types that the binder found decide, and values that meet are taken to be of one type
     * unless they are known to differ. This serves keys and findings, and proves no two queries the
     * same.
     */
    LIKELY,
    /** The types that the binder found decide, and one that is not known may be any. */
    KNOWN,
    /** Only the types of literals and of conditions are used. */
    NONE
  }

  /**
   * Equal values of one such type cannot be told apart. Others can, as 1.0 and 1.00 or 0 and -0.
   */
  private static final Set<Family> EXACT =
      Set.of(Family.INTEGER, Family.TEXT, Family.DATE, Family.TIMESTAMP, Family.BOOLEAN);

  public boolean supposes() {
    return trust == Trust.SUPPOSED;
  }

  /** Whether a rewrite has to hold for every type that an unknown one may be. */
  public boolean proves() {
    return trust == Trust.KNOWN || trust == Trust.NONE;
  }

  boolean usesTypes() {
    return trust == Trust.LIKELY || trust == Trust.KNOWN;
  }

  /**
   * Whether the engine converts a text or a boolean that meets a number. The others refuse the
   * query.
   */
  boolean convertsFreely() {
    return switch (dialect) {
      case POSTGRES, BIGQUERY, TRINO, ATHENA -> false;
      case SNOWFLAKE, REDSHIFT, DUCKDB, DATABRICKS, SPARK, ANSI -> true;
    };
  }

  /**
   * Whether a comparison of two values may be NULL. Outside its ANSI mode, Spark makes a NULL of a
   * text that it cannot convert.
   */
  boolean mayFailToConvert(List<Scalar> operands) {
    return proves()
        && (dialect == Dialect.SPARK || dialect == Dialect.DATABRICKS)
        && !areOfOneKind(operands);
  }

  /** The family of a value's type, as far as it is trusted. */
  public Family family(Scalar value) {
    return usesTypes() || value instanceof Constant ? value.type().family() : Family.UNKNOWN;
  }

  boolean isInteger(Scalar value) {
    return supposes() || family(value) == Family.INTEGER;
  }

  boolean isExactNumber(Scalar value) {
    return isInteger(value) || family(value) == Family.DECIMAL;
  }

  boolean isBoolean(Scalar value) {
    return supposes() || family(value) == Family.BOOLEAN || Logic.isPredicate(value);
  }

  /** Whether a value that stands where a boolean must is one. Some engines take a number there. */
  boolean mustBeBoolean(Scalar value) {
    return isBoolean(value)
        || switch (dialect) {
          case POSTGRES, BIGQUERY, TRINO, ATHENA -> true;
          default -> false;
        };
  }

  /** Whether {@code not a < b} is {@code a >= b}. In some engines a NaN fails both comparisons. */
  boolean isTotallyOrdered(List<Scalar> operands) {
    boolean unorderedNan =
        switch (dialect) {
          case BIGQUERY, TRINO, ATHENA, ANSI -> true;
          default -> false;
        };
    if (supposes() || !unorderedNan) {
      return true;
    }
    List<Family> families = operands.stream().map(this::family).toList();
    return !families.contains(Family.FLOAT)
        && (!families.contains(Family.UNKNOWN)
            || !Collections.disjoint(families, Set.of(Family.TEXT, Family.DATE, Family.TIMESTAMP)));
  }

  /**
   * Whether values may be given one type in steps as well as at once. A number that becomes a float
   * and then a text is not the text that it would have been.
   */
  public boolean mayShareType(List<Scalar> values) {
    Set<Family> families = kinds(values);
    boolean unknown = families.remove(Family.UNKNOWN);
    if (unknown && proves()) {
      boolean texts =
          values.stream()
              .anyMatch(value -> value instanceof Constant && family(value) == Family.TEXT);
      long others = values.stream().filter(value -> !(value instanceof Constant)).count();
      // One value of any type gives its type to all the literals, in steps or at once.
      if (others > 1 && (convertsFreely() || texts)) {
        return false;
      }
    }
    return supposes() || families.size() <= 1;
  }

  /** Whether all are known to be of one kind, such as exact numbers or texts. */
  public boolean areOfOneKind(List<Scalar> values) {
    Set<Family> families = kinds(values);
    return families.size() <= 1 && !families.contains(Family.UNKNOWN);
  }

  private static Set<Family> kinds(List<Scalar> values) {
    Set<Family> families = new HashSet<>();
    for (Scalar value : values) {
      if (!value.equals(Scalar.NULL)) {
        Family family = value.type().family();
        families.add(family == Family.DECIMAL ? Family.INTEGER : family);
      }
    }
    return families;
  }

  /**
   * Whether {@code kept} has the same values with and without {@code dropped} as another branch.
   */
  boolean keepsType(Scalar kept, Scalar dropped) {
    Family own = family(kept);
    Family other = family(dropped);
    return supposes()
        || Pool.same(kept, dropped)
        || dropped.equals(Scalar.NULL)
        || (isBoolean(kept) && isBoolean(dropped))
        || (own != Family.UNKNOWN && kept.type().sameAs(dropped.type()))
        || (own == Family.TEXT
            && other == Family.TEXT
            && !isPadded(kept.type())
            && !isPadded(dropped.type()))
        || (own != Family.UNKNOWN
            && kept.type().isNumber()
            && dropped instanceof Constant
            && other == Family.INTEGER);
  }

  private static boolean isPadded(DataType type) {
    return type instanceof DataType.Text text && text.padded();
  }

  /** Whether a comparison of the two converts neither. */
  public boolean compareAlike(DataType first, DataType second) {
    if (!first.isKnown() || !second.isKnown()) {
      return !proves();
    }
    Family family = first.family();
    return first.sameAs(second)
        || first.name().equals(second.name())
        || (family == second.family()
            && (family == Family.INTEGER
                || (family == Family.TEXT && !isPadded(first) && !isPadded(second))));
  }

  /**
   * Whether one value of the first type equals one of the second at most. The integer 1 equals both
   * '1' and '01'.
   */
  public static boolean determines(DataType from, DataType to) {
    Family source = from.family();
    Family target = to.family();
    return !((target == Family.TEXT && source != Family.TEXT && source != Family.UNKNOWN)
        || (source == Family.FLOAT && (target == Family.INTEGER || target == Family.DECIMAL)));
  }

  /** Whether two equal values of this type are known to be the same in every way. */
  public boolean isExact(DataType type) {
    return (EXACT.contains(type.family())
            && !(type instanceof DataType.Timestamp time && time.zone() == DataType.Zone.OFFSET))
        || (type instanceof DataType.Decimal decimal
            && (decimal.precision() != DataType.UNSIZED || dialect != Dialect.POSTGRES))
        || type.name().equals("uuid");
  }

  /** Whether either of two equal values may stand for the other. */
  public boolean areInterchangeable(DataType first, DataType second) {
    if (!usesTypes()) {
      return supposes();
    }
    return second.isKnown()
        && isExact(first)
        && compareAlike(first, second)
        && (first.family() == Family.TEXT
            || first.sameAs(second)
            || first.name().equals(second.name()));
  }
}
