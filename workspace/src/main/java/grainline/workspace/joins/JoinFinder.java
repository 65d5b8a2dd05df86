package grainline.workspace.joins;

import grainline.compiler.config.Configuration;
import grainline.core.Phrases;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.Item;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.warehouse.Probe;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds, checks and ranks the paths between two tables. */
public final class JoinFinder {
  /** However few paths are asked for, so many are judged, lest a safe one is passed over. */
  private static final int JUDGED = 10;

  private static final int REASONS = 4;

  private final Index index;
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

  public JoinFinder(Index index, Probe probe) {
    this.index = index;
    this.probe = probe;
    this.tables = new Tables(index);
    this.measures = new Measures(tables, probe);
  }

  public JoinPaths answer(String from, String to, Configuration configuration, int limit) {
    int wanted = limit == 0 ? Integer.MAX_VALUE : Math.max(limit, JUDGED);
    List<Routes.Route> routes = search(routes(from, to, configuration), wanted);
    List<Judged> judged = new ArrayList<>();
    for (Routes.Route route : Phrases.first(routes, wanted)) {
      judged.add(new Judged(route, Judgement.of(route.steps(), tables, measures)));
    }
    judged.sort(
        Comparator.comparingInt((Judged path) -> path.judgement().rank())
            .thenComparingLong(path -> Math.round(10 * path.cost()))
            .thenComparingDouble(path -> path.judgement().fanOut().orElse(Double.MAX_VALUE))
            .thenComparingDouble(path -> path.judgement().rowsLost().orElse(1.0)));
    List<JoinPaths.Path> paths = Phrases.first(judged, limit).stream().map(this::path).toList();
    if (paths.isEmpty()) {
      notes.add(neighbours(from) + " " + neighbours(to));
    }
    notes.addAll(probe.notes());
    return new JoinPaths(
        Item.of(tables.node(from)),
        Item.of(tables.node(to)),
        paths,
        routes.size(),
        notes,
        Stamp.of(index));
  }

  private Routes routes(String from, String to, Configuration configuration) {
    KnownJoins known = new KnownJoins(index, tables, links);
    known.addReferences();
    notes.addAll(known.addConfigured(configuration));
    known.addSeen();
    Kinship kinship = new Kinship(index.graph(), tables);
    kinship.extend(links, from, to);
    new Discovery(tables, links).propose(from, to);
    return new Routes(tables, links, kinship, from, to);
  }

  /**
   * Only the guesses on promising paths are put to the data; when one fails, the search is made
   * again without it. Guesses that cannot be checked are a last resort.
   */
  private List<Routes.Route> search(Routes routes, int wanted) {
    List<Routes.Route> found;
    do {
      found = routes.find(measures::isCredible);
    } while (!Phrases.first(found, wanted).stream()
        .flatMap(route -> route.steps().stream())
        .allMatch(step -> measures.confirm(step.link())));
    return found.isEmpty() ? routes.find(link -> !measures.isRefuted(link)) : found;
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

  private JoinPaths.Path path(Judged judged) {
    List<Link.Step> steps = judged.route().steps();
    Judgement judgement = judged.judgement();
    List<String> names = new ArrayList<>(List.of(tables.name(steps.getFirst().near().table())));
    steps.forEach(step -> names.add(tables.name(step.far().table())));
    PathSql sql = new PathSql(steps, tables, probe);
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
        judged.route().alternatives().stream().map(tables::name).toList());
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
