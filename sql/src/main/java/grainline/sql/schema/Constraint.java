package grainline.sql.schema;

import grainline.core.Strength;
import grainline.sql.text.TimeUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constraint about a table's rows, made by DDL, a test, a configuration or a profile. */
public sealed interface Constraint {
  Strength strength();

  /** Where the constraint comes from, such as "unique test on orders.order_id". */
  String reason();

  /**
   * No two rows agree on the columns. Unless {@code strict}, rows with a NULL in them are exempt,
   * as under SQL's UNIQUE and dbt's {@code unique} test.
   *
   * @param mayFail it rests on more than that hashes do not collide, such as on a test that only
   *     warns or skips old rows. Such a key says what a row is meant to be, and makes no join safe.
   */
  record Unique(
      List<String> columns,
      boolean strict,
      Strength strength,
      String reason,
      boolean mayFail,
      Derivation derivation)
      implements Constraint {
    /** A key that is given, and not derived from a query. */
    public Unique(List<String> columns, boolean strict, Strength strength, String reason) {
      this(columns, strict, strength, reason, strength == Strength.ASSUMED, Derivation.GIVEN);
    }
  }

  /**
   * How a query comes by a key, which decides whether the key holds over the results of several
   * runs.
   *
   * @param made the query makes it, as GROUP BY does, and does not only pass it on from a table
   * @param implied other columns that are computed from the key, or that it is a hash of
   */
  record Derivation(boolean made, List<String> implied) {
    public static final Derivation GIVEN = new Derivation(false, List.of());
  }

  /**
   * Rows that agree on the columns come from one run of the table's query, because each run
   * replaces such rows. With no columns, each run replaces the whole table.
   *
   * @param batch if not null, each run fills one such period of the only column
   */
  record OneRun(List<String> columns, @Nullable TimeUnit batch, Strength strength, String reason)
      implements Constraint {}

  /**
   * The columns would be a key if the tables with no known key had the keys that they seem to. This
   * proves nothing. It tells a repetition that rests on a missing test from one that is built in.
   */
  record Probable(List<String> columns) implements Constraint {
    @Override
    public Strength strength() {
      return Strength.ASSUMED;
    }

    @Override
    public String reason() {
      return "untested tables upstream are unique where they seem to be";
    }
  }

  /** The column is never NULL. */
  record NotNull(String column, Strength strength, String reason) implements Constraint {}

  /** Each non-NULL value is found in another table, given by its {@link Table#id()}. */
  record References(
      List<String> columns,
      String table,
      List<String> tableColumns,
      Strength strength,
      String reason)
      implements Constraint {}

  /** The column holds no other values, NULL aside. */
  record Values(String column, List<String> values, Strength strength, String reason)
      implements Constraint {}

  /**
   * The column has at most one distinct value in each period of the unit.
   *
   * @param aligned each value is the start of its period
   */
  record Period(String column, TimeUnit unit, boolean aligned, Strength strength, String reason)
      implements Constraint {}

  /** The column's earliest and latest days, as ISO dates. */
  record Covers(String column, String first, String last, Strength strength, String reason)
      implements Constraint {}

  /**
   * The columns' values are defined at a coarser grain than the table's, so that adding them up
   * over all rows counts each more than once. A balance on each day's row is declared so too.
   *
   * @param grain the columns that say which value a row carries, or none if they are not there
   * @param across the columns that tell apart the rows of one value, or none if they are not there
   * @param reason what repeats them, to follow "once for each"
   * @param companions the columns of any type on which the rows of one value agree. A repeated
   *     column that also comes from another table's row is not among them.
   */
  record Repeats(
      List<String> columns,
      List<String> grain,
      List<String> across,
      Risk risk,
      Strength strength,
      String reason,
      List<String> companions)
      implements Constraint {
    public Repeats(
        List<String> columns,
        List<String> grain,
        List<String> across,
        Risk risk,
        Strength strength,
        String reason) {
      this(columns, grain, across, risk, strength, reason, List.of());
    }

    /**
     * Whether the rows that share a value agree on these columns, which as a key would rule it out.
     */
    public boolean agreeOn(List<String> key) {
      return key.stream().allMatch(each -> grain.contains(each) || companions.contains(each));
    }
  }

  /** The column's values do not add up over rows that differ in {@code across}. */
  record NotAdditive(String column, NotAdditive.Kind kind, List<String> across)
      implements Constraint {
    /** What the column holds. */
    public enum Kind {
      SUBTOTAL("totals beside their parts"),
      DISTINCT_COUNT("distinct counts"),
      AVERAGE("averages"),
      RATIO("ratios"),
      BALANCE("balances");
      private final String plural;

      Kind(String plural) {
        this.plural = plural;
      }
    }

    @Override
    public Strength strength() {
      return kind == Kind.BALANCE ? Strength.ASSUMED : Strength.PROVED;
    }

    @Override
    public String reason() {
      return "it holds " + kind.plural;
    }
  }

  /**
   * Among rows that agree on {@code partition}, the half-open windows do not overlap.
   *
   * @param openEnd the SQL of the value that {@code to} has in a window that has not ended, or ""
   *     for NULL
   */
  record DisjointWindows(
      List<String> partition,
      String from,
      String to,
      String openEnd,
      Strength strength,
      String reason)
      implements Constraint {}

  /**
   * A functional dependency that is no key: rows that agree on {@code columns}, NULLs counted as
   * equal, agree on {@code dependents}. With no columns, each dependent has one value throughout.
   */
  record Determines(List<String> columns, List<String> dependents, Strength strength, String reason)
      implements Constraint {}
}
