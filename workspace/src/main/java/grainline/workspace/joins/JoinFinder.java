package grainline.workspace.joins;

import grainline.compiler.config.Configuration;
import grainline.core.Phrases;
import grainline.workspace.index.Index;
import grainline.workspace.index.SeenJoin;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.sql.Ephemerals;
import grainline.workspace.warehouse.Probe;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds, checks and ranks the paths between two tables. */
public final class JoinFinder {
  /** However few paths are asked for, so many are judged, lest a safe one is passed over. */
  private static final int JUDGED = 10;

  private static final int REASONS = 4;
  private static final int LOOK_UPS = 3;

  private static final Comparator<Judged> BEST =
      Comparator.comparingInt((Judged path) -> path.judgement().rank())
          .thenComparingLong(path -> Math.round(10 * path.cost()))
          .thenComparingDouble(path -> path.judgement().fanOut().orElse(Double.MAX_VALUE))
          .thenComparingDouble(path -> path.judgement().rowsLost().orElse(1.0));

  private final Index index;
  private final List<SeenJoin> seen;
  private final Probe probe;
  private final Tables tables;
  private final Measures measures;
  private final Links links = new Links();
  private final List<String> notes = new ArrayList<>();

  private record Judged(Routes.Route route, Judgement judgement) {
    /** Each tenfold fan-out counts as half a hop: an explosion is seldom the join that is meant. */
    double cost() {
      return route.cost() + Math.log10(Math.max(1, judgement.fanOut().orElse(1.0))) / 2;
    }
  }

  /** {@code seen} has the joins that models and queries are known to make. */
  public JoinFinder(Index index, List<SeenJoin> seen, Probe probe) {
    this.index = index;
    this.seen = seen;
    this.probe = probe;
    this.tables = new Tables(index);
    this.measures = new Measures(tables, probe);
  }

  public JoinPaths answer(String from, String to, Configuration configuration, int limit) {
    int wanted = limit == 0 ? Integer.MAX_VALUE : Math.max(limit, JUDGED);
    KnownJoins known = new KnownJoins(index, tables, links);
    known.addReferences();
    notes.addAll(known.addConfigured(configuration));
    known.addSeen(seen);
    Kinship kinship = new Kinship(index.graph(), tables);
    DirectKeys keys = new DirectKeys(from, to, tables, kinship, links.all());
    kinship.extend(links, from, to);
    new Discovery(tables, links).propose(from, to);
    Optional<Link.Step> best = keys.best().flatMap(match -> link(match, keys));
    List<Link.Step> direct = new ArrayList<>(best.stream().toList());
    List<JoinPaths.Role> roles = new ArrayList<>();
    for (Match role : best.isEmpty() ? List.<Match>of() : keys.roles()) {
      link(role, keys)
          .ifPresent(
              step -> {
                direct.add(step);
                roles.add(keys.role(role));
              });
    }
    List<Routes.Route> routes =
        search(new Routes(tables, links, kinship, from, to), direct, wanted);
    List<Judged> judged = new ArrayList<>();
    for (Routes.Route route : Phrases.first(routes, wanted)) {
      judged.add(new Judged(route, Judgement.of(route.steps(), tables, measures)));
    }
    judged.sort(BEST);
    best.ifPresent(step -> lead(judged, step, keys.best().orElseThrow()));
    Ephemerals ephemerals = new Ephemerals(index, List.of(from, to));
    List<JoinPaths.Path> paths =
        Phrases.first(judged, limit).stream().map(each -> path(each, ephemerals)).toList();
    notes.addAll(paths.isEmpty() ? List.of() : ephemerals.notes());
    if (paths.isEmpty()) {
      notes.add(neighbours(from) + " " + neighbours(to));
    }
    notes.addAll(probe.notes());
    return new JoinPaths(
        Item.of(tables.node(from)),
        Item.of(tables.node(to)),
        paths,
        routes.size(),
        roles,
        keys.usual().orElse(null),
        ephemerals.prelude(),
        notes,
        Stamp.of(index));
  }

  /** The link for a match. Where there is data, a guess is used only if the data confirms it. */
  private Optional<Link.Step> link(Match match, DirectKeys keys) {
    boolean checkable = measures.isPhysical(match.from()) && measures.isPhysical(match.to());
    if (!links.has(match.from(), match.to()) && !(checkable && DirectKeys.isGuess(match))) {
      Link link = links.add(match.from(), match.to(), keys.reason(match)).link();
      if (DirectKeys.isGuess(match)) {
        link.guess =
            new Link.Guess(
                tables.isUnique(match.from()) ? match.to() : match.from(), 1, !match.onKey());
      }
    } else if (!checkable && !DirectKeys.isGuess(match)) {
      // Names proposed it first, but more speaks for it.
      links
          .find(match.from(), match.to())
          .map(Link.Step::link)
          .filter(link -> link.guess != null)
          .ifPresent(
              link -> {
                link.guess = null;
                link.evidence.set(0, keys.reason(match));
              });
    }
    return links
        .find(match.from(), match.to())
        .filter(step -> !checkable || measures.confirm(step.link()));
  }

  /**
   * Puts the best direct join first, unless it matches no row. One that is on no key, such as the
   * id of a tenant that every table has, yields to a short path that looks up one row at each step.
   */
  private void lead(List<Judged> judged, Link.Step step, Match match) {
    boolean yields =
        !match.credible()
            || (!match.onKey() && !match.isKnown() && judged.stream().anyMatch(this::isLookUp));
    judged.stream()
        .filter(path -> path.route().steps().equals(List.of(step)))
        .filter(path -> !yields && path.judgement().rowsLost().orElse(0.0) < 1)
        .findFirst()
        .ifPresent(
            path -> {
              judged.remove(path);
              judged.addFirst(path);
            });
  }

  private boolean isLookUp(Judged path) {
    List<Link.Step> steps = path.route().steps();
    return steps.size() > 1
        && steps.size() <= LOOK_UPS
        && steps.stream()
            .allMatch(step -> tables.isUnique(step.far()) && !tables.isUnique(step.near()));
  }

  /**
   * Only the guesses on promising paths are put to the data; when one fails, the search is made
   * again without it. Guesses that cannot be checked are a last resort.
   */
  private List<Routes.Route> search(Routes routes, List<Link.Step> direct, int wanted) {
    List<Routes.Route> found;
    do {
      found = routes.find(direct, measures::isCredible);
    } while (!Phrases.first(found, wanted).stream()
        .flatMap(route -> route.steps().stream())
        .allMatch(step -> direct.contains(step) || measures.confirm(step.link())));
    boolean settled =
        found.size() > direct.size()
            || direct.stream()
                .anyMatch(
                    step ->
                        !measures.isUnconfirmed(step.link())
                            || tables.isUnique(step.far())
                            || tables.isUnique(step.near()));
    return settled ? found : routes.find(direct, link -> !measures.isRefuted(link));
  }

  private String neighbours(String table) {
    List<String> names =
        links.leaving(table).stream()
            .filter(step -> !measures.isRefuted(step.link()))
            .map(step -> tables.name(step.far().table()))
            .distinct()
            .toList();
    return tables.name(table)
        + (names.isEmpty() ? " has no known join." : " joins " + Phrases.some(names, 6) + ".");
  }

  private JoinPaths.Path path(Judged judged, Ephemerals ephemerals) {
    List<Link.Step> steps = judged.route().steps();
    Judgement judgement = judged.judgement();
    List<String> names = new ArrayList<>(List.of(tables.name(steps.getFirst().near().table())));
    steps.forEach(step -> names.add(tables.name(step.far().table())));
    PathSql sql = new PathSql(steps, tables, probe, ephemerals);
    return new JoinPaths.Path(
        names,
        judgement.verdict(),
        judgement.fanOut(),
        judgement.rowsLost(),
        judgement.measured(),
        judgement.why(),
        steps.stream().map(this::hop).toList(),
        sql.plain(),
        judgement.verdict() == JoinPaths.Verdict.SAFE ? null : sql.safe(judgement.firstFanning()),
        joinsTwoFacts(steps) ? sql.aggregated() : null,
        steps.stream()
            .anyMatch(
                step ->
                    measures.isUnconfirmed(step.link())
                        || step.link().evidence.getFirst().origin() == JoinPaths.Origin.CONVENTION),
        judged.route().alternatives().stream().map(tables::name).toList());
  }

  /** Whether both ends have many rows for one value, be it directly or through a shared parent. */
  private boolean joinsTwoFacts(List<Link.Step> steps) {
    Link.Step first = steps.getFirst();
    Link.Step last = steps.getLast();
    boolean shared = steps.size() == 1 || (steps.size() == 2 && first.far().equals(last.near()));
    return shared && isFact(first.link().from(first.far())) && isFact(last);
  }

  /** A table with no known key is taken for a fact if it starts with an id that the join omits. */
  private boolean isFact(Link.Step step) {
    End end = step.far();
    return tables.isToMany(step)
        || (!tables.isUnique(end)
            && !step.link().contained.contains(step.near())
            && tables.columns(end.table()).stream()
                .limit(1)
                .anyMatch(
                    first ->
                        !end.columns().contains(first)
                            && KeyName.of(first, List.of()).kind() == KeyName.Kind.ID));
  }

  private JoinPaths.Hop hop(Link.Step step) {
    return new JoinPaths.Hop(
        tables.name(step.near().table()),
        step.near().columns(),
        tables.name(step.far().table()),
        step.far().columns(),
        multiplicity(step.link().from(step.far())) + " to " + multiplicity(step),
        Phrases.first(step.link().evidence, REASONS));
  }

  private String multiplicity(Link.Step step) {
    return tables.isSurelyUnique(step.far()) ? "one" : tables.isToMany(step) ? "many" : "unknown";
  }
}
