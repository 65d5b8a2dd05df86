package grainline.workspace.joins;

import grainline.workspace.joins.KeyName.Kind;
import grainline.workspace.joins.KeyName.Likeness;
import grainline.workspace.joins.Precedents.Precedent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Proposes the columns on which two tables join directly, and scores each proposal. The weights are
 * listed in docs/joins.md, and {@code benchmarks/HiddenJoins.java} measures them.
 */
final class Matcher {
  private static final int MAX_COLUMNS = 6;

  private final Side from;
  private final Side to;
  private final Precedents precedents;

  /** The pairs of columns that have anything in common. */
  private final Map<Equality, Pair> pairs = new LinkedHashMap<>();

  private record Pair(KeyName from, KeyName to, Likeness likeness, boolean sameOrigin, int uses) {
    Equality equality() {
      return new Equality(from.column(), to.column());
    }

    Kind kind() {
      return to.kind() == Kind.OTHER ? from.kind() : to.kind();
    }

    boolean isNamesake() {
      return likeness == Likeness.SAME || likeness == Likeness.SUBJECT;
    }

    boolean isRelated() {
      return sameOrigin || (likeness != Likeness.NONE && likeness != Likeness.BARE);
    }

    double closeness() {
      double name =
          switch (likeness) {
            case SAME -> 3;
            case SUBJECT -> 2.5;
            case TABLE -> 2;
            case ROLE -> 1;
            case PERIOD, BARE -> 0.5;
            case NONE -> 0;
          };
      return name + (sameOrigin ? 1.5 : 0) + Math.min(1.5, 0.7 * Math.log1p(uses));
    }
  }

  Matcher(Side from, Side to, List<Link> known) {
    this.from = from;
    this.to = to;
    this.precedents = new Precedents(from, to, known);
    for (String left : from.columns()) {
      for (String right : to.columns()) {
        Pair pair = compare(new Equality(left, right));
        if (pair.closeness() > 0) {
          pairs.put(pair.equality(), pair);
        }
      }
    }
  }

  private Pair compare(Equality equality) {
    KeyName left = from.name(equality.from());
    KeyName right = to.name(equality.to());
    boolean origin = !Collections.disjoint(from.origins(left.column()), to.origins(right.column()));
    Likeness likeness = left.like(right);
    return new Pair(
        left,
        right,
        likeness == Likeness.BARE && origin ? Likeness.SAME : likeness,
        origin,
        precedents.uses(equality));
  }

  /** Every proposal, the best first. */
  List<Match> matches() {
    return proposals().stream()
        .filter(on -> columns(on, Equality::from).size() == on.size())
        .filter(on -> columns(on, Equality::to).size() == on.size())
        .map(this::match)
        .sorted(Comparator.comparingDouble(match -> -match.score()))
        .toList();
  }

  private Set<Set<Equality>> proposals() {
    Set<Set<Equality>> found = precedents.proposals();
    complete(to, Equality::to, found);
    complete(from, Equality::from, found);
    List<Equality> ids = new ArrayList<>();
    for (Pair pair : pairs.values()) {
      if (pair.kind() != Kind.OTHER
          || from.hasKeyIn(Set.of(pair.from().column()))
          || to.hasKeyIn(Set.of(pair.to().column()))) {
        found.add(Set.of(pair.equality()));
      }
      if (pair.kind() == Kind.ID && pair.isNamesake()) {
        ids.add(pair.equality());
      }
    }
    pairs.values().stream()
        .filter(pair -> pair.kind() == Kind.PERIOD && pair.likeness() != Likeness.NONE)
        .sorted(Comparator.comparingDouble(pair -> -pair.closeness()))
        .limit(2)
        .forEach(
            period ->
                ids.forEach(id -> found.add(new LinkedHashSet<>(List.of(id, period.equality())))));
    if (ids.size() == 2 || ids.size() == 3) {
      found.add(new LinkedHashSet<>(ids));
    }
    return found;
  }

  /** Finds the other table's columns for each key of one table, and for each way it is joined. */
  private void complete(Side side, Function<Equality, String> own, Set<Set<Equality>> found) {
    for (List<String> end :
        Stream.concat(side.keys.stream(), precedents.ends(side).stream()).toList()) {
      Set<Equality> on = new LinkedHashSet<>();
      end.forEach(column -> closest(column, own).ifPresent(on::add));
      if (on.size() == end.size() && on.size() <= MAX_COLUMNS) {
        found.add(on);
      }
    }
  }

  private Optional<Equality> closest(String column, Function<Equality, String> own) {
    return pairs.values().stream()
        .filter(pair -> own.apply(pair.equality()).equals(column))
        .max(Comparator.comparingDouble(Pair::closeness))
        .map(Pair::equality);
  }

  private static Set<String> columns(Set<Equality> on, Function<Equality, String> side) {
    return on.stream().map(side).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private Match match(Set<Equality> on) {
    Set<String> left = columns(on, Equality::from);
    Set<String> right = columns(on, Equality::to);
    List<Pair> own = on.stream().map(this::compare).toList();
    List<Precedent> known = precedents.of(on);
    boolean onKey = from.hasKeyIn(left) || to.hasKeyIn(right);
    boolean excess = from.hasSmallerKeyIn(left) || to.hasSmallerKeyIn(right);
    boolean origin = own.stream().allMatch(Pair::sameOrigin);
    boolean namesakes = own.stream().allMatch(Pair::isNamesake);
    double score =
        scoreOfUse(known)
            - 0.9 * Math.log1p(precedents.widerThan(on))
            + (onKey ? 1 : 0)
            + (to.hasKeyIn(right) ? 0.4 : 0)
            - (excess ? 1.2 : 0)
            + (to.hasKeyIn(right) && !excess && origin && namesakes ? 1 : 0)
            + (isEntityAndPeriod(own) ? 1 : 0);
    for (Pair pair : own) {
      score += scoreOfColumns(pair) / own.size() + scoreOfRole(pair);
      // A column that no join uses belongs only if the key needs it.
      score -=
          own.size() > 1 && pair.uses() == 0 && !(onKey && !excess) && !isEntityAndPeriod(own)
              ? 1
              : 0;
    }
    boolean credible =
        known.stream().anyMatch(each -> each.isOfBoth() || (each.isOfOne() && onKey))
            || (onKey && own.stream().allMatch(pair -> pair.isRelated() || pair.uses() > 0))
            || own.stream()
                .anyMatch(pair -> pair.to().identifies() && (pair.isRelated() || pair.uses() > 0));
    return new Match(
        new End(from.table, List.copyOf(left)),
        new End(to.table, List.copyOf(right)),
        score,
        known,
        origin,
        onKey,
        credible);
  }

  /** A join that the project makes between these very tables outweighs all else. */
  private static double scoreOfUse(List<Precedent> known) {
    int direct =
        known.stream()
            .filter(Precedent::isOfBoth)
            .mapToInt(each -> each.step().link().evidence.size())
            .sum();
    return (known.isEmpty() ? 0 : 2.2)
        + 1.3 * Math.log1p((double) known.stream().filter(Precedent::isOfOne).count())
        + (direct == 0 ? 0 : 6 + 2 * Math.log(direct));
  }

  private double scoreOfColumns(Pair pair) {
    double name =
        switch (pair.likeness()) {
          case TABLE -> 0.6;
          case SAME, SUBJECT, PERIOD -> 0;
          case ROLE, BARE, NONE -> -0.6;
        };
    double kind =
        switch (pair.kind()) {
          case ID, CODE -> 0.3;
          case PERIOD -> -0.8;
          case OTHER -> 0;
        };
    boolean first = from.startsWith(pair.from().column()) || to.startsWith(pair.to().column());
    return name
        + kind
        + (first ? 1.1 : 0)
        + 0.4 * Math.log1p(precedents.usesByOrigin(pair.equality()));
  }

  /** A role counts if the other table is named with it, and otherwise yields to a namesake. */
  private double scoreOfRole(Pair pair) {
    boolean named =
        pair.likeness() == Likeness.ROLE
            && (to.isNamedWith(pair.from().beyond(pair.to()))
                || from.isNamedWith(pair.to().beyond(pair.from())));
    boolean rivalled =
        !pair.isNamesake()
            && pairs.values().stream()
                .filter(Pair::isNamesake)
                .anyMatch(
                    other -> other.from().equals(pair.from()) || other.to().equals(pair.to()));
    return (named ? 1.8 : 0) - (rivalled ? 1.3 : 0);
  }

  /** Whether it matches an entity, and the period that the rows of either table are about. */
  private boolean isEntityAndPeriod(List<Pair> on) {
    return on.size() == 2
        && on.stream().anyMatch(pair -> pair.kind() == Kind.ID)
        && on.stream()
            .filter(pair -> pair.kind() == Kind.PERIOD && pair.isRelated())
            .anyMatch(pair -> isPeriodOfRows(from, pair.from()) && isPeriodOfRows(to, pair.to()));
  }

  private static boolean isPeriodOfRows(Side side, KeyName period) {
    return side.keys.isEmpty()
        ? period.isOwnPeriod()
        : side.keys.stream().anyMatch(key -> key.contains(period.column()));
  }
}
