package grainline.sql.simplify;

/**
 * The rewrites that bring a query to its normal form. Each says why it holds, and where the rule
 * that one is tempted to write fails. The random tester must make each of them fire.
 */
public enum Rule {
  /**
   * Small whole numbers add, multiply and compare alike in every engine. Division does not: {@code
   * 7 / 2} is 3 or 3.5.
   */
  FOLD_CONSTANTS,
  /**
   * De Morgan's laws hold in three-valued logic. {@code not a < b} is {@code a >= b} only without
   * NaN, which fails both on BigQuery and Trino.
   */
  PUSH_NOT,
  /**
   * AND distributes over OR, so a term of every branch can stand before them. {@code a or not a} is
   * not TRUE: it is NULL where {@code a} is.
   */
  FACTOR_OR,
  /**
   * Tests of one value against literals describe one set of values. {@code x > 2} is {@code x >= 3}
   * only for whole numbers, and {@code s = 'a' and s = 'A'} can be true under a collation.
   */
  MERGE_RANGES,
  /**
   * A filter keeps the same rows without a term that the others imply. A selected value needs it:
   * for a NULL, {@code x > 1 and x is not null} is FALSE and {@code x > 1} is NULL.
   */
  DROP_IMPLIED,
  /**
   * A test for NULL, or a default, does nothing to a value that is never NULL. A column that is
   * declared NOT NULL is still NULL after an outer join.
   */
  NEVER_NULL,
  /**
   * A filter drops NULL and FALSE alike, so {@code coalesce(c, false)} and {@code c is true} are
   * {@code c} there. Under NOT they are not.
   */
  NULL_AS_FALSE,
  /**
   * {@code a = b or (a is null and b is null)} is true where {@code a is not distinct from b} is.
   * For 1 and NULL it is NULL and not FALSE, so this holds only in a condition.
   */
  NULL_SAFE_EQUALITY,
  /**
   * {@code case when x is null then y else x end} is {@code coalesce(x, y)}. Not if {@code x} is
   * volatile, since the CASE reads it twice.
   */
  CASE_TO_COALESCE,
  /**
   * {@code case when x = 0 then null else x end} is {@code nullif(x, 0)}. With {@code x <> 0} and
   * no ELSE it is too, since a NULL gives NULL either way.
   */
  CASE_TO_NULLIF,
  /**
   * A CASE that gives TRUE or FALSE is a condition. {@code case when c then true else false end} is
   * {@code c is true} and not {@code c}, which may be NULL.
   */
  CASE_TO_CONDITION,
  /**
   * A CASE in an ELSE goes on with the same list, and a branch that is never taken can go. It must
   * stay if it decides the type: {@code case when false then 0.5 else 1 end} is 1.0.
   */
  FLATTEN_CASE,
  /**
   * The branches can change places if the condition is never NULL. {@code iff(x > 1, a, b)} and
   * {@code iff(x <= 1, b, a)} differ where {@code x} is NULL.
   */
  SWAP_BRANCHES,
  /**
   * A comparison with a literal can be made in each branch of a CASE or {@code coalesce} of
   * literals. Not across types, which the branches are converted between.
   */
  COMPARE_BRANCHES,
  /**
   * An aggregate that skips NULLs sees the same values through a CASE with no ELSE as through
   * FILTER. {@code array_agg} keeps the NULLs.
   */
  CASE_TO_FILTER,
  /**
   * {@code sum(case when c then 1 else 0 end)} counts the rows where {@code c} is true, if there is
   * a row at all. Over no rows the sum is NULL and the count is 0.
   */
  SUM_TO_COUNT,
  /**
   * A left join whose unmatched rows all fail a later filter is an inner join. {@code r.x = 1 or
   * l.y = 1} lets some of them pass.
   */
  OUTER_TO_INNER_JOIN,
  /**
   * A left join with {@code where r.x is null} is NOT EXISTS if no matched row can have a NULL
   * there. Otherwise it also keeps such matches.
   */
  ANTI_JOIN,
  /**
   * IN is true where EXISTS is. NOT IN is NOT EXISTS only if neither side can be NULL: one NULL in
   * the list makes it keep no row.
   */
  IN_TO_EXISTS,
  /**
   * EXISTS is a join if it finds one row at most, and otherwise a join to the distinct values that
   * it compares. A plain join would repeat a row for each match.
   */
  SEMI_JOIN,
  /**
   * A filter on grouping keys keeps or drops whole groups, so HAVING is WHERE. Not with no keys,
   * where an empty input still gives a row, nor with subtotals.
   */
  FILTER_THROUGH_GROUPING,
  /**
   * A filter on a union is that filter on each arm. Not if the union converts an arm's type: {@code
   * x / 2} differs for 1 and 1.0.
   */
  FILTER_THROUGH_UNION,
  /**
   * Sums of sums and counts, and extremes of extremes, can be taken in one step. An average of
   * averages cannot, and with no rows a sum of counts is NULL.
   */
  MERGE_AGGREGATES,
  /**
   * A left join only repeats rows, which changes neither the groups nor a {@code max} that does not
   * read it. It does change a {@code sum}.
   */
  IGNORE_REPEATS,
  /**
   * Where only distinct values count, an inner DISTINCT or GROUP BY does nothing. It does if one of
   * its aggregates is read, or its groups are counted.
   */
  DISTINCT_OF_DISTINCT,
  /**
   * A left join that finds one row at most only adds columns. With no key on its right side it may
   * repeat rows.
   */
  LOOK_UP,
  /**
   * An inner join along a foreign key finds exactly one row, as a left join does. Not if the key
   * may be NULL, or the other side is filtered.
   */
  FOREIGN_KEY_JOIN
}
