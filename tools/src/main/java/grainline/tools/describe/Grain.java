package grainline.tools.describe;

import grainline.compiler.KeyNote;
import grainline.core.Strength;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Risk;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one row of a relation stands for, and what its joins do to the rows.
 *
 * @param sentence such as "one row per customer_id and month". It starts with "probably" if it is
 *     presumed, and is null if nothing can be said.
 * @param presumes what a presumed sentence rests on
 * @param keys every minimal key, the one that the sentence uses first
 * @param probableKey the columns of a presumed sentence, if the relation has them all
 * @param keyNotes where the declared keys and the SQL differ
 * @param measures columns whose values are defined at a coarser grain than the rows; every other
 *     column is defined at the rows' own grain
 */
public record Grain(
    @Nullable String sentence,
    List<String> presumes,
    List<Grain.Key> keys,
    List<String> probableKey,
    List<KeyNote> keyNotes,
    List<Grain.Join> joins,
    List<Grain.Measure> measures) {

  /** Whether the sentence follows from the first key. */
  public boolean isProved() {
    return presumes.isEmpty() && !keys.isEmpty();
  }

  /** Unless {@code strict}, rows with a null in the key are exempt from it. */
  public record Key(List<String> columns, boolean strict, Strength strength, String why) {}

  /**
   * One join of the relation's SQL.
   *
   * @param table what the SQL calls the right side
   * @param lookUp whether each left row finds at most one match, as opposed to being expanded
   */
  public record Join(
      String kind,
      String table,
      JoinFact.Shape shape,
      String cardinality,
      boolean lookUp,
      JoinFact.Side left,
      JoinFact.Side right,
      String file,
      int line) {}

  /**
   * Columns that a sum over all rows would count more than once.
   *
   * @param per the columns that say which value a row carries, if the relation has them
   * @param across the columns that tell apart the rows of one value, if the relation has them
   */
  public record Measure(
      List<String> columns,
      List<String> per,
      List<String> across,
      Risk risk,
      String repeatedForEach) {}

  /** The columns of the key that the sentence uses, unless that is whole rows being distinct. */
  Set<String> columns() {
    List<String> columns = isProved() ? keys.getFirst().columns() : probableKey;
    return columns.size() > GrainWords.MAX_PARTS ? Set.of() : Set.copyOf(columns);
  }

  /** The keys that hold with nulls counted as equal. */
  List<List<String>> strictKeys() {
    return keys.stream().filter(Key::strict).map(Key::columns).toList();
  }
}
