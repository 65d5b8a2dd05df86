package grainline.workspace.joins;

import grainline.core.JsonField;
import grainline.core.Strength;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ways to join two tables, best first.
 *
 * @param total how many different routes were found, listed or not
 * @param roles the other columns that refer to the same key as those of the best direct join
 * @param prelude the CTEs for ephemeral models that each query starts with, or ""
 */
public record JoinPaths(
    Item from,
    Item to,
    List<JoinPaths.Path> paths,
    int total,
    List<JoinPaths.Role> roles,
    JoinPaths.@Nullable Usual usual,
    @JsonField(JsonField.NONE) String prelude,
    List<String> notes,
    Stamp revision) {

  /** What a path does to the rows of its first table. One that does both harms fans out. */
  public enum Verdict {
    SAFE,
    FANS_OUT,
    DROPS_ROWS,
    UNKNOWN
  }

  /** Where the knowledge of a join comes from. */
  public enum Origin {
    /** A foreign key or a relationships test. */
    REFERENCE,
    CONFIGURATION,
    MODEL,
    QUERY_LOG,
    /** The columns are copies of ones that are known to join, or of one and the same. */
    LINEAGE,
    /** The project joins columns of these names elsewhere. */
    CONVENTION,
    /** The names match. The strength says whether the data confirms it. */
    DISCOVERY
  }

  /**
   * One way.
   *
   * @param fanOut rows out for each row of the first table that matches, if that is known
   * @param rowsLost the share of the first table's rows with no match, if that is known
   * @param measured whether those figures come from the data, and not from keys alone
   * @param rewrite SQL that keeps each row of the first table exactly once, for an unsafe path
   * @param aggregated for two facts, SQL that aggregates both to the join's columns and then joins
   * @param guessed whether names alone suggest one of its joins
   * @param alternatives other tables through which the same keys lead
   */
  public record Path(
      List<String> tables,
      Verdict verdict,
      Optional<Double> fanOut,
      Optional<Double> rowsLost,
      boolean measured,
      String why,
      List<Hop> steps,
      String sql,
      @Nullable String rewrite,
      @Nullable String aggregated,
      boolean guessed,
      List<String> alternatives) {}

  /** A direct join with a meaning of its own, such as an account's parent or its owner. */
  public record Role(String name, List<String> fromColumns, List<String> toColumns, int uses) {}

  /**
   * The direct join that the project writes most often.
   *
   * @param ofCopies whether the uses join copies of these columns, since none joins the two tables
   * @param at the place of one use
   */
  public record Usual(
      List<String> fromColumns,
      List<String> toColumns,
      int uses,
      boolean ofCopies,
      @Nullable String at) {}

  /** One join of a path. {@code cardinality} reads from left to right, as "many to one". */
  public record Hop(
      String from,
      List<String> fromColumns,
      String to,
      List<String> toColumns,
      String cardinality,
      List<Reason> evidence) {}

  /** Why two tables are thought to join. {@code at} is {@code file:line}. */
  public record Reason(Origin origin, Strength strength, String detail, @Nullable String at) {}
}
