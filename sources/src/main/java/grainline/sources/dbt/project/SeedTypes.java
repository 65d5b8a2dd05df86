package grainline.sources.dbt.project;

import grainline.sql.text.Dialect;
import grainline.sql.type.DataType;
import grainline.sql.type.DataTypes;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;

/** The types that dbt gives a seed's columns from their cells, where those leave no doubt. */
public final class SeedTypes {
  private static final Pattern NULL = Pattern.compile("(?i)|null");
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,8}");
  private static final Pattern FRACTION = Pattern.compile("-?(0|[1-9]\\d{0,8})\\.\\d*[1-9]\\d*");
  private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");

  /** Letters alone, which no reader takes for a number, a truth value, a date or NULL. */
  private static final Pattern WORDS =
      Pattern.compile(
          "(?i)(?!(true|false|null|s?nan|inf|infinity|today|tomorrow|yesterday|now) *$)\\p{L}[\\p{L}_/ -]*");

  /** What all the cells of a column are. */
  public enum Cells {
    UNKNOWN,
    INTEGERS,
    FRACTIONS,
    BOOLEANS,
    DATES,
    TEXT;

    /** The name of the type, or "". */
    public String typeIn(Dialect dialect) {
      DataType type =
          switch (this) {
            case UNKNOWN -> DataTypes.UNKNOWN;
            case INTEGERS ->
                DataTypes.integer(
                    dialect == Dialect.SPARK || dialect == Dialect.DATABRICKS ? 64 : 32, dialect);
            case FRACTIONS -> DataTypes.floating(dialect);
            case BOOLEANS -> DataTypes.BOOLEAN;
            case DATES -> DataTypes.DATE;
            case TEXT -> DataTypes.text(dialect);
          };
      return dialect == Dialect.ANSI
          ? ""
          : dialect == Dialect.SNOWFLAKE && this == INTEGERS ? "integer" : type.name();
    }
  }

  private SeedTypes() {}

  /** Unless the cells are {@code all} of the column's, only text is certain. */
  static Cells of(List<String> column, boolean all) {
    List<String> cells = column.stream().filter(cell -> !NULL.matcher(cell).matches()).toList();
    if (cells.stream().anyMatch(WORDS.asMatchPredicate())) {
      return Cells.TEXT;
    }
    if (!all || cells.isEmpty()) {
      return Cells.UNKNOWN;
    }
    if (cells.stream().allMatch(INTEGER.asMatchPredicate())) {
      return Cells.INTEGERS;
    }
    if (cells.stream().allMatch(INTEGER.asMatchPredicate().or(FRACTION.asMatchPredicate()))) {
      return Cells.FRACTIONS;
    }
    if (cells.stream().allMatch(BOOLEAN.asMatchPredicate())) {
      return Cells.BOOLEANS;
    }
    return cells.stream().allMatch(SeedTypes::isDate) ? Cells.DATES : Cells.UNKNOWN;
  }

  private static boolean isDate(String cell) {
    try {
      return LocalDate.parse(cell).getYear() > 0;
    } catch (DateTimeParseException e) {
      return false;
    }
  }
}
