package grainline.agent.eval.score;

import grainline.core.Phrases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whether a query's rows are a reference's. Columns are matched by their values, never by name. */
public final class RowMatch {
  /** Bounds the search among columns that all hold the same values. */
  private static final int MAX_TRIES = 5000;

  private final List<List<Cell>> wanted;
  private final List<List<Cell>> given;
  private final boolean ranked;
  private int tries;

  private RowMatch(List<List<Cell>> wanted, List<List<Cell>> given, boolean ranked) {
    this.wanted = wanted;
    this.given = given;
    this.ranked = ranked;
  }

  /** Why they differ, or empty if they do not. */
  public static Optional<String> difference(Grid reference, Grid answer, boolean ranked) {
    int rows = reference.rows().size();
    List<List<Cell>> wanted = columns(reference, -1);
    if (answer.rows().size() == rows) {
      if (new RowMatch(wanted, columns(answer, -1), ranked)
          .assign(new ArrayList<>(), new HashSet<>())) {
        return Optional.empty();
      }
      boolean unordered = ranked && difference(reference, answer, false).isEmpty();
      return Optional.of(
          unordered
              ? "the rows are in the wrong order"
              : answer.width() < reference.width() ? "a column is missing" : "the values differ");
    }
    for (int row = 0;
        answer.rows().size() == rows + 1 && reference.width() > 1 && row <= rows;
        row++) {
      if (isNullGroup(answer, row)
          && new RowMatch(wanted, columns(answer, row), ranked)
              .assign(new ArrayList<>(), new HashSet<>())) {
        return Optional.empty();
      }
    }
    return Optional.of(
        Phrases.count(answer.rows().size(), "row")
            + " where "
            + Phrases.number(rows)
            + (rows == 1 ? " is" : " are")
            + " right");
  }

  /**
   * The row has the only null of the first column or of a column of labels. A null amount is no
   * group.
   */
  private static boolean isNullGroup(Grid grid, int row) {
    return IntStream.range(0, grid.width())
        .anyMatch(
            column ->
                grid.rows().get(row).get(column) == null
                    && grid.rows().stream().filter(each -> each.get(column) == null).count() == 1
                    && (column == 0
                        || grid.rows().stream()
                            .allMatch(each -> Cell.of(each.get(column)).number() == null)));
  }

  private static List<List<Cell>> columns(Grid grid, int without) {
    return IntStream.range(0, grid.width())
        .mapToObj(
            column ->
                IntStream.range(0, grid.rows().size())
                    .filter(row -> row != without)
                    .mapToObj(row -> Cell.of(grid.rows().get(row).get(column)))
                    .toList())
        .toList();
  }

  /** Finds a column of the answer for each further one of the reference. */
  private boolean assign(List<List<Cell>> chosen, Set<Integer> used) {
    if (chosen.size() == wanted.size()) {
      return !ranked || inOrder(chosen);
    }
    List<Cell> target = wanted.get(chosen.size());
    for (int column = 0; column < given.size(); column++) {
      for (int power :
          used.contains(column) ? List.<Integer>of() : scales(target, given.get(column))) {
        chosen.add(given.get(column).stream().map(cell -> cell.times(power)).toList());
        used.add(column);
        if (tries++ < MAX_TRIES && sameRows(chosen) && assign(chosen, used)) {
          return true;
        }
        chosen.removeLast();
        used.remove(column);
      }
    }
    return false;
  }

  /** A share may be given in percent. Cents are no such thing. */
  private static List<Integer> scales(List<Cell> target, List<Cell> column) {
    return isShare(target) && isShare(column)
        ? List.of(0, -2, 2)
        : isShare(target) ? List.of(0, -2) : isShare(column) ? List.of(0, 2) : List.of(0);
  }

  private static boolean isShare(List<Cell> column) {
    return column.stream()
            .allMatch(cell -> cell.number() == null || cell.number().abs().doubleValue() <= 2)
        && column.stream().anyMatch(cell -> cell.number() != null && cell.number().scale() > 0);
  }

  /** Whether the rows are the same, in any order, as far as columns are chosen. */
  private boolean sameRows(List<List<Cell>> chosen) {
    List<List<Cell>> ours = sorted(wanted.subList(0, chosen.size()));
    List<List<Cell>> theirs = sorted(chosen);
    for (int row = 0; row < ours.size(); row++) {
      // Rounding can make ties, so a row's partner may be a little further on.
      List<Cell> own = ours.get(row);
      int partner =
          IntStream.range(row, theirs.size())
              .filter(
                  other ->
                      IntStream.range(0, own.size())
                          .allMatch(
                              column -> own.get(column).agrees(theirs.get(other).get(column))))
              .findFirst()
              .orElse(-1);
      if (partner < 0) {
        return false;
      }
      Collections.swap(theirs, row, partner);
    }
    return true;
  }

  private static List<List<Cell>> sorted(List<List<Cell>> columns) {
    Comparator<List<Cell>> order =
        IntStream.range(0, columns.size())
            .mapToObj(
                column ->
                    Comparator.<List<Cell>, Cell>comparing(row -> row.get(column), Cell.ORDER))
            .reduce(Comparator::thenComparing)
            .orElseThrow();
    return IntStream.range(0, columns.getFirst().size())
        .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
        .sorted(order)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Rows that tie may swap, so only the numbers must be in order, if there are any. */
  private boolean inOrder(List<List<Cell>> chosen) {
    Predicate<List<Cell>> numeric =
        column -> column.stream().allMatch(cell -> cell.isNull() || cell.number() != null);
    boolean any = wanted.stream().anyMatch(numeric);
    return IntStream.range(0, wanted.size())
        .filter(column -> !any || numeric.test(wanted.get(column)))
        .allMatch(
            column ->
                IntStream.range(0, chosen.get(column).size())
                    .allMatch(
                        row -> wanted.get(column).get(row).agrees(chosen.get(column).get(row))));
  }
}
