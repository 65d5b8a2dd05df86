package grainline.sql.type;

import static grainline.sql.type.DataType.UNSIZED;

import grainline.sql.text.Dialect;
import grainline.sql.type.DataType.Family;
import grainline.sql.type.DataType.Zone;

/** The types that a dialect converts values to. Where that is not certain, it is unknown. */
public final class Coercion {
  private Coercion() {}

  /** The type of a value that may come from either of two, as in CASE or UNION. */
  public static DataType common(DataType a, DataType b, Dialect dialect) {
    if (a.equals(b) || a.sameAs(b)) {
      boolean twoNames =
          dialect == Dialect.POSTGRES
              && a instanceof DataType.Text
              && isPlainText(a) != isPlainText(b);
      return twoNames ? unsized(a, dialect) : a;
    }
    if (a.isNumber() && b.isNumber()) {
      return wider(a, b, dialect);
    }
    if (a instanceof DataType.Text first && b instanceof DataType.Text second) {
      return first.padded() || second.padded() ? DataTypes.UNKNOWN : unsized(a, dialect);
    }
    if (dialect == Dialect.POSTGRES || dialect == Dialect.DUCKDB) {
      int first = fineness(a);
      int second = fineness(b);
      if (first > 0 && second > 0 && first != second) {
        return first > second ? a : b;
      }
    }
    return DataTypes.UNKNOWN;
  }

  private static int fineness(DataType type) {
    return switch (type) {
      case DataType.Date date -> 1;
      case DataType.Timestamp stamp
          when stamp.precision() == UNSIZED && stamp.zone() != Zone.UNKNOWN ->
          stamp.zone() == Zone.NONE ? 2 : 3;
      default -> 0;
    };
  }

  private static boolean isPlainText(DataType type) {
    return type.name().equals("text");
  }

  /** The type of a value that is computed from one of this type, and need not keep its size. */
  public static DataType unsized(DataType type, Dialect dialect) {
    return switch (type) {
      case DataType.Text text when text.padded() -> DataTypes.UNKNOWN;
      case DataType.Text text ->
          dialect == Dialect.POSTGRES && !isPlainText(text)
              ? new DataType.Text("varchar", UNSIZED, false)
              : DataTypes.text(dialect);
      // BigQuery has only two decimals.
      case DataType.Decimal decimal when dialect == Dialect.BIGQUERY ->
          DataTypes.parse(isBig(decimal) ? "bignumeric" : "numeric", dialect);
      case DataType.Decimal decimal ->
          decimal.scale() == 0 && dialect == Dialect.SNOWFLAKE
              ? DataTypes.integer(64, dialect)
              : DataTypes.decimal(dialect);
      default -> type;
    };
  }

  private static boolean isBig(DataType type) {
    return type.name().startsWith("big");
  }

  /** The number that two numbers are converted to. */
  public static DataType wider(DataType a, DataType b, Dialect dialect) {
    if (dialect == Dialect.ANSI) {
      return a.family() == Family.INTEGER && b.family() == Family.INTEGER
          ? DataTypes.INTEGER
          : DataTypes.UNKNOWN;
    }
    if (isDouble(a) || isDouble(b)) {
      return DataTypes.floating(dialect);
    }
    if (a instanceof DataType.Floating
        || b instanceof DataType.Floating
        || isUnusual(a)
        || isUnusual(b)) {
      return DataTypes.UNKNOWN;
    }
    if (a instanceof DataType.Int first && b instanceof DataType.Int second) {
      return first.bits() >= second.bits() ? a : b;
    }
    if (dialect == Dialect.BIGQUERY) {
      return unsized(
          a instanceof DataType.Int || (b instanceof DataType.Decimal && isBig(b)) ? b : a,
          dialect);
    }
    boolean whole = a.family() == Family.INTEGER && b.family() == Family.INTEGER;
    return whole && dialect == Dialect.SNOWFLAKE
        ? DataTypes.integer(64, dialect)
        : DataTypes.decimal(dialect);
  }

  private static boolean isDouble(DataType type) {
    return type instanceof DataType.Floating floating && floating.bits() == 64;
  }

  /** Engines widen these by rules of their own. */
  private static boolean isUnusual(DataType type) {
    return type instanceof DataType.Int integer
        && (!integer.signed() || integer.bits() < 32 || integer.bits() > 128);
  }

  /** The type of {@code a + b}, or of {@code -}, {@code *}, {@code /} or {@code %}. */
  public static DataType arithmetic(String operator, DataType a, DataType b, Dialect dialect) {
    if (!a.isNumber() || !b.isNumber()) {
      return operator.equals("+") || operator.equals("-")
          ? temporal(operator, a, b, dialect)
          : DataTypes.UNKNOWN;
    }
    DataType wider = wider(a, b, dialect);
    if (!operator.equals("/") || !wider.isKnown()) {
      return wider;
    }
    return switch (dialect) {
      case ANSI -> DataTypes.UNKNOWN;
      case DUCKDB -> DataTypes.floating(dialect);
      case BIGQUERY, SPARK, DATABRICKS ->
          wider instanceof DataType.Int ? DataTypes.floating(dialect) : wider;
      case SNOWFLAKE -> wider instanceof DataType.Decimal ? DataTypes.decimal(dialect) : wider;
      case POSTGRES, REDSHIFT, TRINO, ATHENA -> wider;
    };
  }

  private static DataType temporal(String operator, DataType a, DataType b, Dialect dialect) {
    boolean likePostgres = dialect == Dialect.POSTGRES || dialect == Dialect.DUCKDB;
    if (a instanceof DataType.Timestamp && b instanceof DataType.Interval) {
      return a;
    }
    if (a instanceof DataType.Date && b.family() == Family.INTEGER && dialect != Dialect.ANSI) {
      return a;
    }
    if (a instanceof DataType.Date && b instanceof DataType.Interval) {
      return likePostgres || dialect == Dialect.REDSHIFT
          ? DataTypes.parse("timestamp", dialect)
          : dialect == Dialect.TRINO || dialect == Dialect.ATHENA ? a : DataTypes.UNKNOWN;
    }
    if (likePostgres && operator.equals("-") && fineness(a) > 0 && fineness(b) > 0) {
      return a instanceof DataType.Date && b instanceof DataType.Date
          ? DataTypes.integer(dialect == Dialect.DUCKDB ? 64 : 32, dialect)
          : DataTypes.parse("interval", dialect);
    }
    return DataTypes.UNKNOWN;
  }

  /** The type of the sum of a column. */
  public static DataType sum(DataType type, Dialect dialect) {
    if (!(type instanceof DataType.Int integer)) {
      return dialect == Dialect.ANSI ? DataTypes.UNKNOWN : inexactOrDecimal(type, dialect);
    }
    return !integer.signed() || integer.bits() == UNSIZED || integer.bits() > 128
        ? DataTypes.UNKNOWN
        : switch (dialect) {
          case ANSI -> DataTypes.UNKNOWN;
          case DUCKDB -> DataTypes.parse("hugeint", dialect);
          case POSTGRES -> integer.bits() == 64 ? DataTypes.decimal(dialect) : DataTypes.BIGINT;
          default -> DataTypes.integer(64, dialect);
        };
  }

  /** The type of the average of a column. */
  public static DataType average(DataType type, Dialect dialect) {
    if (!type.isNumber()) {
      return DataTypes.UNKNOWN;
    }
    boolean whole = type instanceof DataType.Int;
    return switch (dialect) {
      case ANSI -> DataTypes.UNKNOWN;
      case DUCKDB -> DataTypes.floating(dialect);
      case POSTGRES, SNOWFLAKE ->
          type instanceof DataType.Floating
              ? DataTypes.floating(dialect)
              : DataTypes.decimal(dialect);
      case REDSHIFT -> whole ? DataTypes.BIGINT : inexactOrDecimal(type, dialect);
      case BIGQUERY, SPARK, DATABRICKS, TRINO, ATHENA ->
          whole ? DataTypes.floating(dialect) : inexactOrDecimal(type, dialect);
    };
  }

  /** A double, or a decimal without its size. Any other type gives unknown. */
  public static DataType inexactOrDecimal(DataType type, Dialect dialect) {
    return isDouble(type) || type instanceof DataType.Decimal
        ? unsized(type, dialect)
        : DataTypes.UNKNOWN;
  }
}
