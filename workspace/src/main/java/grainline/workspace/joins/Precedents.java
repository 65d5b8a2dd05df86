package grainline.workspace.joins;

import grainline.workspace.joins.Side.Bond;
import grainline.workspace.joins.Side.Counterpart;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The joins of the whole project, each carried over to the two tables as far as it fits them. */
final class Precedents {
  private final Side from;
  private final Side to;
  private final Map<Set<Equality>, List<Precedent>> whole = new LinkedHashMap<>();
  private final Set<Set<Equality>> parts = new LinkedHashSet<>();
  private final Map<Equality, Integer> uses = new HashMap<>();
  private final Map<Equality, Integer> usesByOrigin = new HashMap<>();
  private final Set<List<String>> fromEnds = new LinkedHashSet<>();
  private final Set<List<String>> toEnds = new LinkedHashSet<>();

  /** A known join, with the weakest bond between its columns and those of each of the tables. */
  record Precedent(Link.Step step, Bond near, Bond far) {
    boolean isOfBoth() {
      return near == Bond.ITSELF && far == Bond.ITSELF;
    }

    boolean isOfCopies() {
      return near != Bond.NAME && far != Bond.NAME;
    }

    /** Whether it joins one of the two tables to another that only has the same names. */
    boolean isOfOne() {
      return !isOfCopies() && (near == Bond.ITSELF || far == Bond.ITSELF);
    }
  }

  Precedents(Side from, Side to, List<Link> known) {
    this.from = from;
    this.to = to;
    for (Link link : known) {
      carry(link.from(link.left));
      carry(link.from(link.right));
    }
  }

  private void carry(Link.Step step) {
    List<Optional<Counterpart>> near = counterparts(from, step.near(), fromEnds);
    List<Optional<Counterpart>> far = counterparts(to, step.far(), toEnds);
    Set<Equality> on = new LinkedHashSet<>();
    Bond nearBond = Bond.ITSELF;
    Bond farBond = Bond.ITSELF;
    boolean fits = true;
    for (int i = 0; i < near.size(); i++) {
      Counterpart left = near.get(i).orElse(null);
      Counterpart right = far.get(i).orElse(null);
      if (left == null || right == null) {
        fits = false;
        continue;
      }
      Equality equality = new Equality(left.column(), right.column());
      on.add(equality);
      uses.merge(equality, 1, Integer::sum);
      if (left.bond() != Bond.NAME && right.bond() != Bond.NAME) {
        usesByOrigin.merge(equality, 1, Integer::sum);
      }
      nearBond = weaker(nearBond, left.bond());
      farBond = weaker(farBond, right.bond());
    }
    if (fits) {
      whole
          .computeIfAbsent(on, key -> new ArrayList<>())
          .add(new Precedent(step, nearBond, farBond));
    } else if (!on.isEmpty()) {
      parts.add(on);
    }
  }

  private static Bond weaker(Bond one, Bond other) {
    return one.compareTo(other) <= 0 ? one : other;
  }

  private static List<Optional<Counterpart>> counterparts(
      Side side, End end, Set<List<String>> ends) {
    List<Optional<Counterpart>> found =
        end.columns().stream().map(column -> side.counterpart(end.table(), column)).toList();
    if (found.stream().allMatch(each -> each.filter(c -> c.bond() != Bond.NAME).isPresent())) {
      ends.add(found.stream().map(each -> each.orElseThrow().column()).toList());
    }
    return found;
  }

  /** Every set of equalities that some join gives, in whole or in part. */
  Set<Set<Equality>> proposals() {
    Set<Set<Equality>> all = new LinkedHashSet<>(whole.keySet());
    all.addAll(parts);
    return all;
  }

  /** The joins on just these columns, the closest first. */
  List<Precedent> of(Set<Equality> on) {
    return whole.getOrDefault(on, List.of()).stream()
        .sorted(
            Comparator.comparing((Precedent each) -> !each.isOfBoth())
                .thenComparing(each -> !each.isOfCopies())
                .thenComparing(each -> !each.isOfOne()))
        .toList();
  }

  /** How many joins there are on the commonest set of columns that holds these and more. */
  int widerThan(Set<Equality> on) {
    return whole.entrySet().stream()
        .filter(other -> other.getKey().size() > on.size() && other.getKey().containsAll(on))
        .mapToInt(other -> other.getValue().size())
        .max()
        .orElse(0);
  }

  int uses(Equality equality) {
    return uses.getOrDefault(equality, 0);
  }

  int usesByOrigin(Equality equality) {
    return usesByOrigin.getOrDefault(equality, 0);
  }

  /** The columns by which one of the two tables, or a copy of it, is joined to anything. */
  Set<List<String>> ends(Side side) {
    return side.table.equals(from.table) ? fromEnds : toEnds;
  }
}
