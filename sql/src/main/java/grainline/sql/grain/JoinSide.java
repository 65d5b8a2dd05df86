package grainline.sql.grain;

import grainline.core.Strength;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One input of a join. Its row ids are numbered from {@code first} up to {@code end}. */
record JoinSide(Facts facts, int first, int end, String written) {
  /** What to call its rows: of several joined tables, the one that has the matched columns. */
  String label(List<Variable> matched) {
    if (!written.isEmpty()) {
      return written;
    }
    List<Variable> own = rowsOf(matched);
    return (own.isEmpty() ? facts.row : own)
        .stream()
            .map(id -> id.name)
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("the left side");
  }

  /** What has this key: the table of the matched columns, or it with the tables joined to it. */
  String ownerOf(List<Variable> key, List<Variable> matched) {
    boolean alone = !written.isEmpty() || rowsOf(matched).containsAll(rowsOf(key));
    return label(matched) + (alone || facts.row.size() < 2 ? "" : " with its joins");
  }

  /** The row ids of its tables that have any of these columns. */
  private List<Variable> rowsOf(List<Variable> columns) {
    return facts.row.stream()
        .filter(
            id ->
                columns.stream()
                    .anyMatch(
                        each ->
                            each.origins != null
                                && each.origins.stream().anyMatch(rows -> rows.get(id.id))))
        .toList();
  }

  /**
   * An earlier join that repeats the matched columns, if it explains their repeats better than
   * their own table does: that table has one row for them, or the joined one has a known key.
   */
  Optional<Observation.Cause> earlierCause(List<Variable> matched) {
    if (!written.isEmpty() || facts.row.size() < 2 || matched.isEmpty()) {
      return Optional.empty();
    }
    List<Variable> visible = facts.variables.stream().filter(each -> !each.hidden).toList();
    Map<Variable, Basis> notNull = facts.assumingNotNull(visible);
    Closure fixed = new Closure(facts, matched, notNull, Strength.ASSUMED);
    Closure keyed = new Closure(facts, visible, notNull, Strength.ASSUMED);
    boolean unique = fixed.containsAll(rowsOf(matched));
    return facts.repetitions.stream()
        .filter(
            each ->
                !each.cause().inherited()
                    && facts.row.containsAll(each.other())
                    && !fixed.containsAll(each.other())
                    && Collections.disjoint(each.other(), rowsOf(matched))
                    && (unique || keyed.containsAll(each.other())))
        .map(Facts.Repetition::cause)
        .max(Comparator.comparing(Observation.Cause::risk));
  }
}
