package grainline.workspace.impact;

import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Strength;
import grainline.graph.EdgeKind;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Walk;
import grainline.workspace.code.CodeSummary;
import grainline.workspace.code.CodeSymbol;
import grainline.workspace.code.Usage;
import grainline.workspace.index.Index;
import grainline.workspace.lookup.DiagnosticView;
import grainline.workspace.lookup.Stamp;
import grainline.workspace.symbols.Codebase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What depends on a symbol, or on a table or column, in code. Nearest first. */
public final class CodeReach {
  private static final List<EdgeKind> TELLING =
      List.of(
          EdgeKind.IMPLEMENTS,
          EdgeKind.EXTENDS,
          EdgeKind.HOLDS,
          EdgeKind.TAKES,
          EdgeKind.RETURNS,
          EdgeKind.WRITES,
          EdgeKind.READS,
          EdgeKind.CALLS,
          EdgeKind.USES,
          EdgeKind.REEXPORTS,
          EdgeKind.IMPORTS);

  private final Codebase code;
  private final Map<Long, Step> reached = new LinkedHashMap<>();
  private final Set<Long> own = new HashSet<>();
  private final Map<String, List<Usage>> implementing = new HashMap<>();

  /** How a symbol is reached: after another, or after a path through the data. */
  private record Step(
      long key,
      int hops,
      EdgeKind kind,
      String file,
      int line,
      Strength strength,
      @Nullable Step before,
      List<Impact.Hop> lead,
      List<String> columns) {}

  private CodeReach(Codebase code) {
    this.code = code;
  }

  /** A use of one of a symbol's members is a use of it. */
  public static Impact ofSymbol(Codebase code, CodeSymbol subject, Index index, int limit) {
    CodeReach reach = new CodeReach(code);
    List<CodeSymbol> parts = new ArrayList<>(List.of(subject));
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(code.graph().members(parts.get(i).key()));
    }
    parts.forEach(part -> reach.own.add(part.key()));
    reach.spread(
        Stream.concat(
                parts.stream().flatMap(part -> reach.uses(part.key(), null)),
                reach.dispatched(subject, null))
            .toList());
    List<Impact.Unknown> unknown = reach.guesses(subject);
    Map<NodeType, Integer> totals = new TreeMap<>();
    List<Impact.Affected> all = reach.affected(totals);
    List<String> notes = new ArrayList<>();
    CodeSummary summary = code.graph().summary();
    if (!summary.skipped().isEmpty() || !summary.problems().isEmpty()) {
      notes.add("`status` lists code that was skipped or not understood, which may hide more.");
    }
    return new Impact(
        Codebase.item(subject),
        Phrases.first(all, limit),
        all.size(),
        totals,
        Phrases.first(unknown, limit),
        unknown.size(),
        SignOff.of(nodes(all), limit),
        0,
        List.of(),
        notes,
        null,
        List.of(),
        false,
        Stamp.of(index));
  }

  private static List<Node> nodes(List<Impact.Affected> all) {
    return all.stream()
        .filter(each -> !each.owners().isEmpty())
        .map(
            each ->
                new Node(
                    each.id(),
                    each.type(),
                    each.name(),
                    new Location(each.file(), each.line()),
                    "",
                    each.owners(),
                    List.of()))
        .toList();
  }

  /**
   * The answer on data, with the code that uses what it reaches. {@code data} gives it for a limit.
   */
  public static Impact beside(Codebase code, IntFunction<Impact> data, int limit) {
    Impact whole = data.apply(0);
    CodeReach reach = new CodeReach(code);
    Address subject = Address.of(whole.subject().id());
    List<Step> first =
        new ArrayList<>(
            reach.tableUses(
                subject.node(),
                subject.isColumn() ? List.of(subject.column()) : null,
                0,
                List.of()));
    for (Impact.Affected table : whole.affected()) {
      if (table.type().isRelation() && table.effect() != Impact.Effect.NAMES) {
        first.addAll(
            reach.tableUses(
                table.id(),
                table.effect() == Impact.Effect.ROWS ? null : table.columns(),
                table.hops(),
                table.path()));
      }
    }
    reach.spread(first);
    Map<NodeType, Integer> totals = new TreeMap<>(whole.totals());
    List<Impact.Affected> symbols = reach.affected(totals);
    int shown =
        limit == 0
            ? symbols.size()
            : Math.min(symbols.size(), Math.max(limit / 3, limit - whole.total()));
    Impact cut = limit == 0 ? whole : data.apply(Math.max(1, limit - shown));
    return new Impact(
        cut.subject(),
        Stream.concat(cut.affected().stream(), symbols.stream().limit(shown)).toList(),
        cut.total() + symbols.size(),
        totals,
        cut.unknown(),
        cut.totalUnknown(),
        Stream.concat(cut.owners().stream(), SignOff.of(nodes(symbols), limit).stream()).toList(),
        cut.tests(),
        cut.namedBy(),
        cut.notes(),
        null,
        List.of(),
        false,
        cut.revision());
  }

  /**
   * With no columns, the rows may change, and every use counts. What writes a table does not depend
   * on what feeds it.
   */
  private List<Step> tableUses(
      String table, @Nullable List<String> columns, int hops, List<Impact.Hop> lead) {
    return code.graph().usesOfTable(table).stream()
        .filter(use -> hops == 0 || use.kind() == EdgeKind.READS)
        .filter(
            use ->
                columns == null
                    || columns.contains(use.column())
                    || use.column().equals(Address.ANY_COLUMN))
        .map(
            use -> {
              boolean whole = use.column().isEmpty() || use.column().equals(Address.ANY_COLUMN);
              return new Step(
                  use.source(),
                  hops + 1,
                  use.kind(),
                  use.file(),
                  use.line(),
                  columns != null && whole ? Strength.ASSUMED : use.strength(),
                  null,
                  lead,
                  whole ? List.of() : List.of(use.column()));
            })
        .toList();
  }

  private Stream<Step> uses(long target, @Nullable Step before) {
    return code.graph().usesOf(target).stream()
        .map(
            use ->
                new Step(
                    use.source(),
                    before == null ? 1 : before.hops() + 1,
                    use.kind(),
                    use.file(),
                    use.line(),
                    before == null ? use.strength() : use.strength().weakest(before.strength()),
                    before,
                    List.of(),
                    List.of()));
  }

  /** A call of a trait's or a supertype's method may run any method that implements it. */
  private Stream<Step> dispatched(CodeSymbol method, @Nullable Step before) {
    Set<Long> declared = new LinkedHashSet<>();
    Walk.breadthFirst(
        method.kind() == NodeType.METHOD ? List.of(method) : List.<CodeSymbol>of(),
        (next, onward) ->
            implementing
                .computeIfAbsent(
                    next.file(),
                    file ->
                        code.graph().usesIn(file).stream()
                            .filter(use -> use.kind() == EdgeKind.IMPLEMENTS)
                            .toList())
                .stream()
                .filter(use -> use.source() == next.key() && declared.add(use.target()))
                .forEach(use -> code.symbol(use.target()).ifPresent(onward)));
    return declared.stream()
        .flatMap(key -> uses(key, before))
        .filter(step -> step.kind() != EdgeKind.IMPLEMENTS)
        .map(
            step ->
                new Step(
                    step.key(),
                    step.hops(),
                    step.kind(),
                    step.file(),
                    step.line(),
                    Strength.ASSUMED,
                    before,
                    List.of(),
                    List.of()));
  }

  private void spread(List<Step> first) {
    Comparator<Step> order =
        Comparator.comparingInt(Step::hops)
            .thenComparing(step -> step.strength() == Strength.ASSUMED)
            .thenComparing(step -> step.columns().isEmpty())
            .thenComparingInt(step -> TELLING.indexOf(step.kind()))
            .thenComparing(Step::file)
            .thenComparingInt(Step::line)
            .thenComparingLong(Step::key);
    Walk.inOrder(
        first,
        order,
        (step, onward) -> {
          // Whoever imports a module does not use all that the module does.
          if (!own.contains(step.key()) && reached.putIfAbsent(step.key(), step) == null) {
            code.symbol(step.key()).filter(symbol -> symbol.kind() != NodeType.MODULE).stream()
                .flatMap(
                    symbol ->
                        Stream.concat(
                            uses(step.key(), step),
                            step.kind() == EdgeKind.IMPLEMENTS
                                ? Stream.empty()
                                : dispatched(symbol, step)))
                .filter(next -> !reached.containsKey(next.key()))
                .forEach(onward);
          }
        });
  }

  private List<Impact.Affected> affected(Map<NodeType, Integer> totals) {
    List<Impact.Affected> all = new ArrayList<>();
    for (Step step : reached.values()) {
      code.symbol(step.key())
          .ifPresent(
              symbol -> {
                totals.merge(symbol.kind(), 1, Integer::sum);
                all.add(
                    new Impact.Affected(
                        symbol.id(),
                        symbol.qualified(),
                        symbol.kind(),
                        step.hops(),
                        Impact.Effect.DEPENDS,
                        step.columns(),
                        step.file(),
                        step.line(),
                        path(step),
                        step.strength(),
                        code.owners(symbol.file()),
                        null));
              });
    }
    return all;
  }

  private List<Impact.Hop> path(Step step) {
    Step before = step.before();
    List<Impact.Hop> path = new ArrayList<>(before == null ? step.lead() : path(before));
    code.symbol(step.key())
        .ifPresent(
            symbol ->
                path.add(
                    new Impact.Hop(
                        symbol.id(), symbol.qualified(), step.kind(), step.file(), step.line())));
    return path;
  }

  /**
   * Calls of a method of this name on values of unknown type may or may not be calls of this one.
   */
  private List<Impact.Unknown> guesses(CodeSymbol subject) {
    Map<Long, Impact.Unknown> unknown = new LinkedHashMap<>();
    for (Usage call :
        subject.kind() == NodeType.METHOD
            ? code.graph().looseCalls(subject.name())
            : List.<Usage>of()) {
      Step known = reached.get(call.source());
      code.symbol(call.source())
          .filter(caller -> known == null || known.hops() > 1)
          .ifPresent(
              caller ->
                  unknown.putIfAbsent(
                      caller.key(),
                      new Impact.Unknown(
                          caller.id(),
                          caller.qualified(),
                          caller.kind(),
                          1,
                          new DiagnosticView(
                              caller.id(),
                              caller.qualified(),
                              Code.UNKNOWN_RECEIVER,
                              call.file(),
                              call.line(),
                              "calls " + subject.name() + " on a value whose type is not known",
                              "Read the line, or add a compiler's index."))));
    }
    return List.copyOf(unknown.values());
  }
}
