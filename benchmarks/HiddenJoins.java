import grainline.compiler.Progress;
import grainline.compiler.config.Configuration;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.index.SeenJoin;
import grainline.workspace.joins.JoinFinder;
import grainline.workspace.joins.JoinPaths;
import grainline.workspace.warehouse.Probe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Counts how often {@code joins} finds a join that a project makes, when it is not shown that join.
 * The arguments are a workspace, a seed, and how many pairs of tables to draw (20).
 *
 * <p>Every join between the two tables of a pair is hidden, whichever model makes it and whichever
 * way round. The first path is right if it is one join, on exactly the columns of a hidden one.
 */
final class HiddenJoins {
  private HiddenJoins() {}

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]).toAbsolutePath();
    Random random = new Random(Long.parseLong(arguments[1]));
    int wanted = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 20;
    try (Context context = new Context(folder, name -> null, Progress.SILENT)) {
      System.out.println(context.<String>ask(index -> measure(context, index, random, wanted)));
    }
  }

  private static String measure(Context context, Index index, Random random, int wanted) {
    List<SeenJoin> all = index.seenJoins();
    Map<String, List<SeenJoin>> byPair = new TreeMap<>();
    for (SeenJoin join : all) {
      if (!join.left().equals(join.right())
          && index.outline(join.left()).isPresent()
          && index.outline(join.right()).isPresent()) {
        String pair = new TreeSet<>(List.of(join.left(), join.right())).toString();
        byPair.computeIfAbsent(pair, key -> new ArrayList<>()).add(join);
      }
    }
    List<List<SeenJoin>> pairs = new ArrayList<>(byPair.values());
    Collections.shuffle(pairs, random);
    List<List<SeenJoin>> drawn = pairs.subList(0, Math.min(wanted, pairs.size()));
    int right = 0;
    int close = 0;
    int keyed = 0;
    int keyedRight = 0;
    try (Probe probe = Probe.open(context)) {
      for (List<SeenJoin> hidden : drawn) {
        String from = hidden.getFirst().left();
        List<SeenJoin> shown = all.stream().filter(join -> !hidden.contains(join)).toList();
        List<JoinPaths.Path> paths =
            new JoinFinder(index, shown, probe)
                .answer(from, hidden.getFirst().right(), Configuration.read(index.files()), 1)
                .paths();
        List<JoinPaths.Hop> steps = paths.isEmpty() ? List.of() : paths.getFirst().steps();
        Set<String> found =
            steps.size() == 1
                ? equalities(steps.getFirst().fromColumns(), steps.getFirst().toColumns())
                : Set.of();
        List<Set<String>> made = hidden.stream().map(join -> equalities(join, from)).toList();
        int onKey = hidden.stream().anyMatch(join -> isOnKey(join, index)) ? 1 : 0;
        keyed += onKey;
        if (made.contains(found)) {
          right++;
          keyedRight += onKey;
          continue;
        }
        boolean nested =
            !found.isEmpty()
                && made.stream().anyMatch(on -> on.containsAll(found) || found.containsAll(on));
        close += nested ? 1 : 0;
        System.out.printf(
            "%s: %s to %s, %s%n  made  %s%n  found %s%n",
            nested ? "more or fewer columns" : "wrong",
            index.names().node(from).name(),
            index.names().node(hidden.getFirst().right()).name(),
            hidden.getFirst().location(),
            made.stream().distinct().toList(),
            steps.size() == 1 ? found : paths.isEmpty() ? "no path" : paths.getFirst().tables());
      }
    }
    return "%d of %d pairs drawn; the first path is right for %d, and has more or fewer columns for %d"
            .formatted(drawn.size(), pairs.size(), right, close)
        + ". Of the %d that are joined on a known key, it is right for %d"
            .formatted(keyed, keyedRight);
  }

  private static boolean isOnKey(SeenJoin join, Index index) {
    return hasKeyIn(index.table(join.left()), join.leftColumns())
        || hasKeyIn(index.table(join.right()), join.rightColumns());
  }

  private static boolean hasKeyIn(Table table, List<String> columns) {
    return table.constraints().stream()
        .anyMatch(
            each -> each instanceof Constraint.Unique key && columns.containsAll(key.columns()));
  }

  private static Set<String> equalities(SeenJoin join, String from) {
    return join.left().equals(from)
        ? equalities(join.leftColumns(), join.rightColumns())
        : equalities(join.rightColumns(), join.leftColumns());
  }

  private static Set<String> equalities(List<String> left, List<String> right) {
    Set<String> equalities = new TreeSet<>();
    for (int i = 0; i < left.size(); i++) {
      equalities.add(left.get(i) + " = " + right.get(i));
    }
    return equalities;
  }
}
