package grainline.tools.answer;

import grainline.core.Address;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.graph.Edge;
import grainline.graph.EdgeKind;
import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.sources.warehouse.Observations;
import grainline.tools.frame.Text;
import grainline.warehouse.connect.WarehouseException;
import grainline.warehouse.history.History;
import grainline.warehouse.history.Run;
import grainline.warehouse.pipeline.Check;
import grainline.workspace.Context;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.UpstreamClosure;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A check or a test that failed the last time it ran, or a load that published nothing.
 *
 * @param table where it failed, which may be upstream of what was asked about
 * @param severity error or warning
 * @param time when it ran, as an ISO instant
 */
public record Caveat(
    String table,
    String check,
    String severity,
    String message,
    String time,
    String file,
    int line) {
  private static final int SHOWN = 8;
  private static final String OURS = "grainline";

  /** The caveats of a node and of all that it is made from, nearest first. */
  public static List<Caveat> on(Context context, Index index, Node node) {
    return on(context, index, List.of(UpstreamClosure.whole(node)));
  }

  /** The same for some tables' rows and columns. */
  public static List<Caveat> on(Context context, Index index, Collection<Address> used) {
    Observations observations = new Observations(context.indexed().stateFolder());
    if (used.isEmpty() || !observations.exist()) {
      return List.of();
    }
    List<Caveat> caveats = new ArrayList<>();
    try (History history = observations.open()) {
      Set<String> troubled = history.everFailed();
      for (UpstreamClosure.Member member :
          troubled.isEmpty()
              ? List.<UpstreamClosure.Member>of()
              : new UpstreamClosure(index, used).members()) {
        if (troubled.contains(member.node().id())) {
          failing(history.runs(member.node().id(), List.of()))
              .forEach(run -> of(run, member, index).ifPresent(caveats::add));
        }
      }
    } catch (WarehouseException e) {
      caveats.add(
          new Caveat(
              "",
              "history",
              "warning",
              "the results of checks could not be read: " + e.reason(),
              "",
              ".grainline/history.db",
              1));
    }
    return caveats;
  }

  /** Of each check's runs, newest first, the last that gave a result, unless it passed. */
  private static List<Run> failing(List<Run> runs) {
    Set<String> seen = new HashSet<>();
    return runs.stream()
        .filter(
            run ->
                run.kind() == Run.Kind.LOAD
                    ? run.system().equals(OURS)
                    : run.status() != Run.Status.RUNNING && run.status() != Run.Status.SKIPPED)
        .filter(run -> seen.add(run.name()) && run.status() != Run.Status.SUCCEEDED)
        .sorted(Comparator.comparing(run -> run.status() == Run.Status.WARNED))
        .toList();
  }

  private static Optional<Caveat> of(Run run, UpstreamClosure.Member member, Index index) {
    Node table = member.node();
    Location at = table.location();
    boolean declared =
        run.system().equals(OURS)
            ? run.kind() != Run.Kind.LOAD && !run.name().equals(Check.REJECTS)
            : run.system().equals("dbt") && run.kind() == Run.Kind.TEST;
    if (declared) {
      List<Edge> tested =
          Stream.concat(
                  index.graph().edgesFrom(table.id()).stream(),
                  index.graph().edgesFromColumns(table.id()).stream())
              .filter(edge -> edge.kind() == EdgeKind.TESTS)
              .filter(
                  edge ->
                      edge.to().endsWith("." + run.name())
                          || index.names().node(edge.to()).name().equals(run.name()))
              .toList();
      // A test that was deleted never runs again, so its last result would stand for ever.
      if (tested.isEmpty() || !bearsOn(member, run, tested)) {
        return Optional.empty();
      }
      at = tested.getFirst().evidence().location();
    }
    String message =
        run.kind() == Run.Kind.LOAD
            ? "its last load published nothing, since " + run.message()
            : run.message();
    return Optional.of(
        new Caveat(
            Labels.label(table),
            run.name(),
            run.status() == Run.Status.WARNED ? "warning" : "error",
            Phrases.brief(message.isBlank() ? "it did not pass" : message, 300),
            run.time().truncatedTo(ChronoUnit.SECONDS).toString(),
            at.file(),
            at.line()));
  }

  /** Bad values matter only in a column that is used. Repeated, missing or old rows always do. */
  private static boolean bearsOn(UpstreamClosure.Member member, Run run, List<Edge> tested) {
    List<String> columns = tested.stream().map(edge -> Address.of(edge.from()).column()).toList();
    return columns.contains("")
        || member.needsAny(columns)
        || !run.name()
            .matches("(source_)?(not_null|accepted_values|relationships?|range|expression)[_(].*");
  }

  public static void print(List<Caveat> caveats, Text out) {
    if (!caveats.isEmpty()) {
      Print.heading("Caveats", out);
    }
    for (Caveat caveat : Phrases.first(caveats, SHOWN)) {
      Print.place(caveat.file(), caveat.line(), out)
          .add(
              caveat.severity().equals("error") ? Text.Style.ERROR : Text.Style.WARNING,
              caveat.severity() + " ")
          .add(Text.Style.NAME, caveat.table())
          .add(" " + caveat.check() + ": " + caveat.message())
          .add(
              Text.Style.DIM,
              caveat.time().isEmpty() ? "" : " (" + caveat.time().substring(0, 10) + ")")
          .line();
    }
    if (caveats.size() > SHOWN) {
      out.line("… and " + (caveats.size() - SHOWN) + " more, further upstream; --json lists all");
    }
  }
}
