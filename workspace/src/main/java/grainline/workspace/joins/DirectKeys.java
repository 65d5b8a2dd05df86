package grainline.workspace.joins;

import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.workspace.joins.JoinPaths.Origin;
import grainline.workspace.joins.JoinPaths.Reason;
import grainline.workspace.joins.KeyName.Likeness;
import grainline.workspace.joins.Precedents.Precedent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The direct joins of two tables that are worth naming: the best, its other roles and the usual.
 */
final class DirectKeys {
  private static final int MAX_ROLES = 8;

  private final Tables tables;
  private final Side from;
  private final Side to;
  private final List<Match> matches;

  /** {@code known} has the joins that someone has declared or written. */
  DirectKeys(String from, String to, Tables tables, Kinship kinship, List<Link> known) {
    this.tables = tables;
    this.from = new Side(from, tables, kinship);
    this.to = new Side(to, tables, kinship);
    matches =
        from.equals(to)
            ? List.of()
            : namesakeFirst(new Matcher(this.from, this.to, known).matches());
  }

  /**
   * However often the project joins by a role, the key of the same name and origin goes before it.
   */
  private List<Match> namesakeFirst(List<Match> ranked) {
    List<Match> ordered = new ArrayList<>(ranked);
    ordered.sort(Comparator.comparing(match -> !match.credible()));
    if (!ordered.isEmpty() && !isNamesake(ordered.getFirst())) {
      Match best = ordered.getFirst();
      ordered.stream()
          .filter(
              match ->
                  isRival(match, best) && isNamesake(match) && match.sameOrigin() && match.onKey())
          .findFirst()
          .ifPresent(
              namesake -> {
                ordered.remove(namesake);
                ordered.addFirst(namesake);
              });
    }
    return ordered;
  }

  private boolean isNamesake(Match match) {
    return IntStream.range(0, match.from().columns().size())
        .mapToObj(i -> near(match, i).like(far(match, i)))
        .allMatch(likeness -> likeness == Likeness.SAME || likeness == Likeness.SUBJECT);
  }

  private KeyName near(Match match, int position) {
    return from.name(match.from().columns().get(position));
  }

  private KeyName far(Match match, int position) {
    return to.name(match.to().columns().get(position));
  }

  /** Whether both lead to the same key of one table, from different columns of the other. */
  private boolean isRival(Match one, Match best) {
    boolean sameTo = isSame(one.to(), best.to());
    boolean sameFrom = isSame(one.from(), best.from());
    return sameTo != sameFrom
        && (sameTo ? isParent(best.to(), best.from()) : isParent(best.from(), best.to()));
  }

  private boolean isParent(End end, End child) {
    return tables.isUnique(end) || (tables.keys(end.table()).isEmpty() && !tables.isUnique(child));
  }

  private static boolean isSame(End one, End other) {
    return Set.copyOf(one.columns()).equals(Set.copyOf(other.columns()));
  }

  Optional<Match> best() {
    return matches.stream()
        .findFirst()
        .filter(match -> match.credible() || !match.precedents().isEmpty());
  }

  /** The other columns that refer to the same key as the best join's. */
  List<Match> roles() {
    return best().stream()
        .flatMap(best -> matches.stream().filter(match -> match.credible() && isRival(match, best)))
        .filter(this::refers)
        .limit(MAX_ROLES)
        .toList();
  }

  /** Whether it is more than a likeness of names between a key and some label. */
  private boolean refers(Match match) {
    return match.isKnown()
        || match.sameOrigin()
        || IntStream.range(0, match.from().columns().size())
            .allMatch(i -> near(match, i).kind() == far(match, i).kind());
  }

  /** A role by the words that set its columns apart, such as "parent" or "owner". */
  JoinPaths.Role role(Match match) {
    List<String> words = new ArrayList<>();
    boolean outward = best().filter(best -> isSame(best.to(), match.to())).isPresent();
    for (int i = 0; i < match.from().columns().size(); i++) {
      words.addAll(
          outward ? near(match, i).beyond(far(match, i)) : far(match, i).beyond(near(match, i)));
    }
    return new JoinPaths.Role(
        words.isEmpty() ? "own" : String.join(" ", words),
        match.from().columns(),
        match.to().columns(),
        uses(match).size());
  }

  /** The join that most models and queries make between the two tables, or copies of them. */
  Optional<JoinPaths.Usual> usual() {
    boolean direct = matches.stream().anyMatch(match -> match.isKnown() && !uses(match).isEmpty());
    return matches.stream()
        .filter(
            match ->
                direct
                    ? match.isKnown()
                    : best().filter(best -> best.equals(match) || isRival(match, best)).isPresent())
        .filter(match -> !uses(match).isEmpty())
        .max(Comparator.comparingInt(match -> uses(match).size()))
        .map(
            match ->
                new JoinPaths.Usual(
                    match.from().columns(),
                    match.to().columns(),
                    uses(match).size(),
                    !direct,
                    uses(match).getFirst().at()));
  }

  /** The joins that are written between the two tables on these columns, or else between copies. */
  private static List<Reason> uses(Match match) {
    List<Reason> direct = written(match.precedents().stream().filter(Precedent::isOfBoth).toList());
    return direct.isEmpty()
        ? written(match.precedents().stream().filter(Precedent::isOfCopies).toList())
        : direct;
  }

  private static List<Reason> written(List<Precedent> precedents) {
    return precedents.stream()
        .flatMap(each -> each.step().link().evidence.stream())
        .filter(reason -> reason.origin() == Origin.MODEL || reason.origin() == Origin.QUERY_LOG)
        .distinct()
        .toList();
  }

  /** Whether nothing but the two tables' names suggests it. */
  static boolean isGuess(Match match) {
    return match.precedents().isEmpty() && !match.sameOrigin();
  }

  /** Why a match that no link stands for yet is thought to join. */
  Reason reason(Match match) {
    if (match.precedents().isEmpty()) {
      return match.sameOrigin()
          ? new Reason(Origin.LINEAGE, Strength.PROVED, "both are copies of the same columns", null)
          : new Reason(Origin.DISCOVERY, Strength.ASSUMED, "the names match", null);
    }
    Precedent closest = match.precedents().getFirst();
    Reason first = closest.step().link().evidence.getFirst();
    String join = tables.label(closest.step().near()) + " = " + tables.label(closest.step().far());
    int more = match.precedents().size() - 1;
    return closest.isOfCopies()
        ? new Reason(
            Origin.LINEAGE,
            first.strength(),
            "copied from " + join + " (" + first.detail() + ")",
            first.at())
        : new Reason(
            Origin.CONVENTION,
            Strength.ASSUMED,
            "named like " + join + (more == 0 ? "" : " and " + Phrases.count(more, "other join")),
            first.at());
  }
}
