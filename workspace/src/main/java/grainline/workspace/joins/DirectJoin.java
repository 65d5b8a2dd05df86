package grainline.workspace.joins;

import grainline.compiler.config.Configuration;
import grainline.core.Address;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * One join between two tables, as keys judge it. The warehouse is not asked.
 *
 * @param toOne whether the right side is unique on its columns
 * @param fromOne the same for the left side, which is the unique one only if both are
 * @param guessed whether only names suggest it
 */
public record DirectJoin(
    String left,
    List<String> leftColumns,
    String right,
    List<String> rightColumns,
    boolean fromOne,
    boolean toOne,
    boolean guessed) {
  /** Every join that is declared, configured or written in SQL. */
  public static List<DirectJoin> known(Index index) {
    Tables tables = new Tables(index);
    Links links = new Links();
    KnownJoins known = new KnownJoins(index, tables, links);
    known.addReferences();
    known.addConfigured(Configuration.read(index.files()));
    known.addSeen(index.seenJoins());
    return links.all().stream().map(link -> of(link, tables)).toList();
  }

  /** The joins among these tables that their names suggest. */
  public static List<DirectJoin> guessed(Index index, List<Outline> among) {
    if (among.isEmpty()) {
      return List.of();
    }
    Tables tables = new Tables(index, among);
    Links links = new Links();
    String first = among.getFirst().relation().id();
    new Discovery(tables, links).propose(first, first);
    return links.all().stream()
        .filter(link -> link.guess != null && !link.guess.weak())
        .map(link -> of(link, tables))
        .toList();
  }

  private static DirectJoin of(Link link, Tables tables) {
    Link.Step step =
        link.from(
            tables.isUnique(link.left) && !tables.isUnique(link.right) ? link.right : link.left);
    return new DirectJoin(
        step.near().table(),
        step.near().columns(),
        step.far().table(),
        step.far().columns(),
        tables.isSurelyUnique(step.near()) && tables.isSurelyUnique(step.far()),
        tables.isSurelyUnique(step.far()),
        link.guess != null);
  }

  /** The columns that it equates, whichever way round it is written. */
  public Set<String> columns() {
    Set<String> ids = new TreeSet<>();
    leftColumns.forEach(column -> ids.add(new Address(left, column).id()));
    rightColumns.forEach(column -> ids.add(new Address(right, column).id()));
    return ids;
  }
}
