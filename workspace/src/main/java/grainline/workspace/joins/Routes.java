package grainline.workspace.joins;

import grainline.graph.Walk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the cheapest paths between two tables. A hop costs 1, more if its evidence is weak or it
 * finds many rows, and most if it finds many right after many found one: two tables that merely
 * share a parent are seldom what is meant.
 */
public final class Routes {
  public static final int MAX_HOPS = 8;

  private static final int MAX_EXPANSIONS = 30_000;
  private static final int MAX_ROUTES = 40;
  private static final double TO_MANY = 0.6;
  private static final double CHASM = 1.5;
  private static final double SLACK = 4.5;

  /** Beside a direct join, a detour that costs more than this is not worth naming. */
  private static final double BESIDE_DIRECT = 4.5;

  private final Tables tables;
  private final Links links;
  private final Kinship kinship;
  private final String from;
  private final String to;

  /** A path, with the tables of costlier paths that join by the same keys. */
  record Route(List<Link.Step> steps, double cost, Set<String> alternatives) {}

  private record Partial(List<Link.Step> steps, double cost, double estimate, int serial) {}

  Routes(Tables tables, Links links, Kinship kinship, String from, String to) {
    this.tables = tables;
    this.links = links;
    this.kinship = kinship;
    this.from = from;
    this.to = to;
  }

  /** The different routes over the usable links: the given direct ones, and then the cheapest. */
  List<Route> find(List<Link.Step> direct, Predicate<Link> usable) {
    Map<String, Integer> distances = distances(usable);
    Map<List<String>, Route> routes = new LinkedHashMap<>();
    Queue<Partial> open =
        new PriorityQueue<>(
            Comparator.comparingDouble(Partial::estimate).thenComparingInt(Partial::serial));
    open.add(new Partial(List.of(), 0, 0, 0));
    double ceiling = Double.POSITIVE_INFINITY;
    for (Link.Step step : direct) {
      double cost = cost(List.of(), step);
      record(new Partial(List.of(step), cost, cost, 0), routes);
      ceiling = Math.min(ceiling, Math.max(cost, BESIDE_DIRECT));
    }
    int serial = 0;
    for (int round = 0; round < MAX_EXPANSIONS && routes.size() < MAX_ROUTES; round++) {
      Partial path = open.poll();
      if (path == null || path.estimate() > ceiling) {
        break;
      }
      String at = path.steps().isEmpty() ? from : path.steps().getLast().far().table();
      if (at.equals(to) && !path.steps().isEmpty()) {
        ceiling = Math.min(ceiling, path.cost() + SLACK);
        record(path, routes);
        continue;
      }
      for (Link.Step step : links.leaving(at)) {
        int left = distances.getOrDefault(step.far().table(), MAX_HOPS);
        if (path.steps().size() + left < MAX_HOPS
            && usable.test(step.link())
            && leadsOn(path, step)) {
          List<Link.Step> steps = new ArrayList<>(path.steps());
          steps.add(step);
          double cost = path.cost() + cost(path.steps(), step);
          open.add(new Partial(steps, cost, cost + left, ++serial));
        }
      }
    }
    return List.copyOf(routes.values());
  }

  private boolean leadsOn(Partial path, Link.Step step) {
    String next = step.far().table();
    if (from.equals(to)) {
      return next.equals(to);
    }
    // To leave two tables running by the key that led into them is only a detour.
    int size = path.steps().size();
    boolean detour =
        size >= 2
            && path.steps().getLast().far().equals(step.near())
            && path.steps().get(size - 2).far().equals(path.steps().getLast().near());
    return !detour
        && !next.equals(from)
        && (next.equals(to) || !tables.isEphemeral(next))
        && path.steps().stream().noneMatch(earlier -> earlier.far().table().equals(next));
  }

  private double cost(List<Link.Step> before, Link.Step step) {
    double cost = 1 + step.link().doubt();
    return tables.isUnique(step.far()) ? cost : cost + TO_MANY + (endsInParent(before) ? CHASM : 0);
  }

  /** Whether the last step that is not one to one is many to one. */
  private boolean endsInParent(List<Link.Step> steps) {
    for (Link.Step step : steps.reversed()) {
      if (!tables.isUnique(step.near()) || !tables.isUnique(step.far())) {
        return tables.isUnique(step.far());
      }
    }
    return false;
  }

  private void record(Partial path, Map<List<String>, Route> routes) {
    Route route =
        routes.computeIfAbsent(
            signature(path.steps()),
            key -> new Route(path.steps(), path.cost(), new LinkedHashSet<>()));
    if (path.steps().size() == route.steps().size()) {
      path.steps().forEach(step -> route.alternatives().add(step.far().table()));
      route.steps().forEach(step -> route.alternatives().remove(step.far().table()));
    }
  }

  /**
   * The keys that a path goes by, each traced to its root. Staging, intermediate and final copies
   * of a table give the same signature, and so does a stop in a table that changes no key.
   */
  private List<String> signature(List<Link.Step> steps) {
    List<String> keys = new ArrayList<>(steps.getFirst().near().columns());
    for (int i = 1; i < steps.size(); i++) {
      End leaving = steps.get(i).near();
      if (!leaving.equals(steps.get(i - 1).far()) && !leadsToCopy(steps.get(i))) {
        keys.add(kinship.root(leaving.columnId(0)));
      }
    }
    keys.addAll(steps.getLast().far().columns());
    return keys;
  }

  /** Whether a step only goes from a row to a copy of that row. */
  private boolean leadsToCopy(Link.Step step) {
    return tables.isUnique(step.near())
        && tables.isUnique(step.far())
        && kinship.root(step.near().columnId(0)).equals(kinship.root(step.far().columnId(0)));
  }

  private Map<String, Integer> distances(Predicate<Link> usable) {
    return Walk.hops(
        List.of(to),
        table ->
            links.leaving(table).stream()
                .filter(step -> usable.test(step.link()))
                .map(step -> step.far().table()));
  }
}
