package grainline.tools.joins;

import grainline.compiler.config.Configuration;
import grainline.core.Phrases;
import grainline.tools.answer.Print;
import grainline.tools.frame.Help;
import grainline.tools.frame.Parameter;
import grainline.tools.frame.Text;
import grainline.tools.frame.Tool;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.joins.Figures;
import grainline.workspace.joins.JoinFinder;
import grainline.workspace.joins.JoinPaths;
import grainline.workspace.joins.Routes;
import grainline.workspace.lookup.Lookup;
import grainline.workspace.warehouse.Probe;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ranks the ways to join two tables, and says what each does to the rows of the first. */
public final class JoinsTool implements Tool<JoinsTool.Request, JoinPaths> {
  /** The two tables. */
  public record Request(
      @Parameter(
              help = "The table whose rows you count or add up.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String from,
      @Parameter(
              help = "The table that you want columns from.",
              form = Parameter.Form.ARGUMENT,
              required = true)
          String to,
      @Parameter(help = Help.LIMIT, fallback = "5") int limit,
      @Parameter(help = Help.AT) @Nullable String at) {}

  @Override
  public Offer offer() {
    return new Offer(
        "joins",
        "joins",
        "Rank the ways to join two tables, and say which is safe.",
        "Call this before you write a join. Gives each path from one table to another with its"
            + " SQL, its evidence and a verdict: safe, fans_out (sums will be too large),"
            + " drops_rows or unknown. With a warehouse it measures the fan-out and the share of"
            + " rows lost. An unsafe path comes with a safe rewrite.",
        "grainline joins customer_arr dim_channels");
  }

  @Override
  public boolean reachesWarehouse() {
    return true;
  }

  @Override
  public JoinPaths run(Request request, Context context) {
    return context.ask(
        request.at(),
        index -> {
          String from = table(index, request.from());
          String to = table(index, request.to());
          Configuration configuration = Configuration.read(context.indexed().workingTree());
          try (Probe probe = Probe.open(context)) {
            return new JoinFinder(index, index.seenJoins(), probe)
                .answer(from, to, configuration, request.limit());
          }
        });
  }

  private static String table(Index index, String name) {
    return Lookup.relation(index, name).relation().id();
  }

  @Override
  public boolean isNegative(JoinPaths result) {
    return result.paths().isEmpty();
  }

  @Override
  public void print(JoinPaths result, Text out) {
    String ends = " from " + result.from().name() + " to " + result.to().name();
    if (!result.paths().isEmpty() && result.paths().getFirst().guessed()) {
      out.add(Text.Style.WARNING, "guess: ")
          .line("only names suggest the first path; no model, test or data confirms it.");
    }
    if (result.paths().isEmpty()) {
      out.line("No path of up to " + Routes.MAX_HOPS + " joins is known" + ends + ".");
      out.line(
          "If there is one, add a relationships test, or list it under `joins` in grainline.yml.");
    } else {
      out.line(
          Phrases.count(result.total(), "path")
              + ends
              + (result.total() > 1 ? ", best first." : "."));
    }
    printKeys(result, out);
    int number = 0;
    for (JoinPaths.Path path : result.paths()) {
      out.line().add(++number + ". ");
      print(path, out);
      // Beside a direct join, the SQL of a detour is seldom wanted.
      if (path.steps().size() == 1 || result.paths().getFirst().steps().size() > 1) {
        printSql(path, result.prelude(), number == 1, out);
      }
    }
    out.line();
    Print.cut(result.paths().size(), result.total(), out);
    Print.notes(result.notes(), out);
    Print.revision(result.revision(), out);
  }

  private static void printKeys(JoinPaths result, Text out) {
    JoinPaths.Usual usual = result.usual();
    if (usual != null) {
      out.line(
          "The usual join is "
              + condition(usual.fromColumns(), usual.toColumns())
              + ": "
              + Phrases.count(usual.uses(), "use")
              + (usual.ofCopies() ? " on copies of these columns" : "")
              + (usual.uses() > 1 ? ", as at " : ", at ")
              + usual.at()
              + ".");
    }
    if (!result.roles().isEmpty()) {
      out.line(
          "Other roles: "
              + result.roles().stream()
                  .map(
                      role ->
                          role.name()
                              + " ("
                              + condition(role.fromColumns(), role.toColumns())
                              + (role.uses() == 0 ? "" : ", " + Phrases.count(role.uses(), "use"))
                              + ")")
                  .collect(Collectors.joining(", "))
              + ".");
    }
  }

  private static String condition(List<String> from, List<String> to) {
    return IntStream.range(0, from.size())
        .mapToObj(i -> from.get(i) + " = " + to.get(i))
        .collect(Collectors.joining(" and "));
  }

  private static void print(JoinPaths.Path path, Text out) {
    String lost =
        path.rowsLost()
            .filter(share -> share > 0)
            .map(s -> "loses " + Figures.percent(s) + " of rows")
            .orElse("");
    String factor = path.fanOut().map(value -> " " + Figures.factor(value)).orElse("");
    switch (path.verdict()) {
      case SAFE -> out.add(Text.Style.GOOD, "safe");
      case FANS_OUT ->
          out.add(Text.Style.ERROR, "fans out" + factor + (lost.isEmpty() ? "" : " and " + lost));
      case DROPS_ROWS -> out.add(Text.Style.WARNING, lost);
      case UNKNOWN ->
          out.add(
              Text.Style.WARNING, path.fanOut().isPresent() ? "may drop rows" : "could not tell");
    }
    out.add(": ").add(Text.Style.NAME, String.join(" → ", path.tables())).line();
    out.line("   " + path.why());
    for (JoinPaths.Hop hop : path.steps()) {
      JoinPaths.Reason reason = hop.evidence().getFirst();
      String more = hop.evidence().size() > 1 ? ", and more" : "";
      out.add(
          Text.Style.DIM, "   " + hop.from() + " → " + hop.to() + ", " + hop.cardinality() + ": ");
      out.add(
              Text.Style.DIM,
              reason.detail() + (reason.at() == null ? "" : ", " + reason.at()) + more)
          .line();
    }
    if (!path.alternatives().isEmpty()) {
      out.add(
              Text.Style.DIM,
              "   the same keys also lead through " + Phrases.some(path.alternatives(), 4))
          .line();
    }
  }

  /** The CTEs of ephemeral models can be long, so only the first query is shown with them. */
  private static void printSql(JoinPaths.Path path, String prelude, boolean first, Text out) {
    UnaryOperator<String> brief =
        sql ->
            ((prelude.isEmpty() ? "" : "-- after the WITH clause of the first query\n")
                    + sql.substring(prelude.length()))
                .indent(5);
    out.add(first ? path.sql().indent(5) : brief.apply(path.sql()));
    if (path.aggregated() != null) {
      out.line("   neither is on its key, as with two facts; aggregate both, then join:");
      out.add(brief.apply(path.aggregated()));
    } else if (path.rewrite() != null) {
      out.add("   to keep each row of " + path.tables().getFirst() + " exactly once");
      boolean simple =
          path.rewrite()
              .substring(prelude.length())
              .equals(path.sql().substring(prelude.length()).replace("\njoin ", "\nleft join "));
      out.add(simple ? ", make every join a left join\n" : ":\n" + brief.apply(path.rewrite()));
    }
  }
}
