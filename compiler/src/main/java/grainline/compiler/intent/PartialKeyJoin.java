package grainline.compiler.intent;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.sql.grain.ColumnWords;
import grainline.sql.grain.Ground;
import grainline.sql.grain.Multiplier;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A join matches on a part of its right side's key, and nothing uses the rest. Each row is then
 * repeated for every value of the columns that were left out, and nothing tells the copies apart.
 *
 * <pre>
 * with fees as (select member_id, branch, sum(fee) fee from fines group by 1, 2)
 * select loans.*, fee from loans left join fees using (member_id)
 * </pre>
 *
 * Join on the whole key, or group the right side by the join's columns alone.
 */
final class PartialKeyJoin {
  private PartialKeyJoin() {}

  static Optional<Diagnostic> check(JoinCase found) {
    Multiplier join = found.join();
    List<Multiplier.Missing> unread =
        join.missing().stream()
            .filter(
                each ->
                    !each.read()
                        && !ColumnWords.isDescriptive(each.name())
                        && !ColumnWords.isBookkeeping(each.name()))
            .toList();
    // A surrogate key mostly follows from the natural columns that are matched.
    boolean surrogate =
        unread.stream().allMatch(each -> ColumnWords.isSurrogate(each.name()))
            && join.matched().stream().noneMatch(ColumnWords::isSurrogate);
    if (surrogate
        || join.form() != Multiplier.Form.EQUALITY
        || join.cause().ground() == Ground.INCIDENTAL
        || unread.isEmpty()) {
      return Optional.empty();
    }
    boolean forgotten =
        unread.size() == join.missing().size() && join.cause().risk() == Risk.BY_DESIGN;
    List<Multiplier.Missing> needed =
        unread.stream()
            .filter(
                each ->
                    isInOwnKey(each, found) || (!found.isSettled() && isIndependent(each, found)))
            .toList();
    if (!needed.isEmpty()) {
      boolean certain =
          forgotten
              && found.isUnguarded()
              && needed.stream().anyMatch(Multiplier.Missing::namesake);
      return Optional.of(finding(found, needed, certain ? Severity.ERROR : Severity.WARNING));
    }
    if (!forgotten
        || join.counted()
        || (join.cause().ground() == Ground.STATED_KEY && !found.isUnguarded())) {
      return Optional.empty();
    }
    // Rows were summed up for one thing and then split, and the join takes them for one row each.
    boolean split = join.matched().size() == 1 && !join.distinct();
    boolean builtHere = !join.madeAt().equals(Span.NONE);
    boolean loud =
        (!found.keys().isEmpty() && !found.isUnguarded())
            ? split
                && (builtHere || !join.table().isEmpty())
                && unread.stream().noneMatch(each -> ColumnWords.isIdentifier(each.name()))
            : found.isUnguarded()
                || (builtHere && (split || unread.stream().allMatch(Multiplier.Missing::namesake)));
    return loud || (builtHere && !found.isSettled())
        ? Optional.of(finding(found, unread, loud ? Severity.WARNING : Severity.NOTE))
        : Optional.empty();
  }

  /**
   * Whether something says that the matched columns do not determine this one. Most columns of a
   * GROUP BY are attributes, which they do.
   */
  private static boolean isIndependent(Multiplier.Missing column, JoinCase found) {
    Multiplier join = found.join();
    boolean narrow = join.cause().risk() == Risk.BY_DESIGN;
    if (column.period()) {
      return join.matched().stream().noneMatch(ColumnWords::isTime)
          && join.leftColumns().stream().anyMatch(ColumnWords::isPeriod)
          && (ColumnWords.isOwnPeriod(column.name()) || (narrow && column.namesake()));
    }
    return column.namesake()
        && narrow
        && ((column.stated() && !join.counted()) || column.name().endsWith("version"));
  }

  /** The model's own key needs the column too, so rows are meant to differ in it alone. */
  private static boolean isInOwnKey(Multiplier.Missing column, JoinCase found) {
    return column.namesake()
        && !(found.isSettled()
            && (ColumnWords.isIdentifier(column.name())
                || (found.join().matched().size() > 1 && !ColumnWords.isVersion(column.name()))))
        && found.join().cause().risk() == Risk.BY_DESIGN
        && found.keys().stream()
            .anyMatch(key -> key.own() && key.columns().contains(column.name()));
  }

  private static Diagnostic finding(
      JoinCase found, List<Multiplier.Missing> missing, Severity severity) {
    Multiplier join = found.join();
    String columns = Phrases.and(missing.stream().map(Multiplier.Missing::name).toList());
    List<Intent> evidence = new ArrayList<>();
    if (!join.madeAt().equals(Span.NONE)) {
      evidence.add(
          Intent.inQuery(
              join.madeAt(),
              Strength.PROVED,
              join.label() + " is built to keep a row for each " + columns));
    }
    if (missing.stream().allMatch(Multiplier.Missing::namesake)) {
      evidence.add(
          new Intent(
              Intent.Source.WORDS,
              Strength.ASSUMED,
              "both sides have " + columns,
              "",
              0,
              join.span()));
    }
    return found
        .finding(
            Code.PARTIAL_KEY_JOIN,
            severity,
            "the join to "
                + join.label()
                + " leaves out "
                + columns
                + ", a part of its key, so rows can repeat",
            evidence,
            "join on "
                + columns
                + " too, or reduce "
                + join.label()
                + " to one row per "
                + Phrases.and(join.matched()))
        .hinting(
            new Diagnostic.Hint(
                join.span(), "", missing.stream().map(Multiplier.Missing::name).toList()));
  }
}
