package grainline.tools.status;

import grainline.compiler.Understanding;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.graph.NodeType;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import grainline.workspace.lookup.DiagnosticView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A workspace's problems by their code, in the order of the harm that they do to answers. */
final class ProblemGroups {
  /** These are faults of a document, and keep nothing from being understood. */
  private static final Set<Code> LINKS = Set.of(Code.BROKEN_LINK, Code.BROKEN_ANCHOR);

  private final Index index;
  private final List<Group> groups;

  /** The problems of one code, and the models that they touch. */
  private record Group(Code code, List<Diagnostic> problems, List<String> models) {}

  ProblemGroups(Index index, List<Diagnostic> problems) {
    this.index = index;
    Map<Code, List<Diagnostic>> byCode = new LinkedHashMap<>();
    problems.stream()
        .sorted(
            Comparator.comparing((Diagnostic p) -> !isFailure(p))
                .thenComparing(p -> p.node().isEmpty()))
        .forEach(p -> byCode.computeIfAbsent(p.code(), code -> new ArrayList<>()).add(p));
    groups =
        byCode.entrySet().stream()
            .map(entry -> new Group(entry.getKey(), entry.getValue(), models(entry.getValue())))
            .sorted(
                Comparator.comparing((Group group) -> LINKS.contains(group.code()))
                    .thenComparing(group -> !isFailure(group.problems().getFirst()))
                    .thenComparingInt(group -> -group.models().size()))
            .toList();
  }

  private boolean isFailure(Diagnostic problem) {
    return index.overview().failed().contains(problem.node());
  }

  private List<String> models(List<Diagnostic> problems) {
    return problems.stream()
        .map(Diagnostic::node)
        .distinct()
        .filter(id -> index.outline(id).filter(ProblemGroups::isUnclearModel).isPresent())
        .toList();
  }

  private static boolean isUnclearModel(Outline outline) {
    return outline.relation().type() == NodeType.MODEL
        && (outline.understanding() == Understanding.PARTIAL
            || outline.understanding() == Understanding.FAILED);
  }

  Map<String, Integer> counts() {
    Map<String, Integer> counts = new LinkedHashMap<>();
    groups.forEach(group -> counts.put(group.code().label(), group.problems().size()));
    return counts;
  }

  List<StatusTool.Cause> causes() {
    List<StatusTool.Cause> causes = new ArrayList<>();
    for (Group group : groups) {
      if (!group.models().isEmpty()) {
        DiagnosticView first = DiagnosticView.of(group.problems().getFirst(), index.graph());
        String example = index.names().node(group.models().getFirst()).name();
        causes.add(
            new StatusTool.Cause(group.code(), group.models().size(), example, first.help()));
      }
    }
    return causes;
  }

  /**
   * Deals the limit out among the groups, so that one common kind does not hide the others. Beside
   * other problems, links are only counted, unless they or all problems were asked for.
   */
  List<Diagnostic> listed(int limit, boolean asked) {
    boolean links =
        asked || limit == 0 || groups.stream().allMatch(group -> LINKS.contains(group.code()));
    List<Group> shown =
        groups.stream().filter(group -> links || !LINKS.contains(group.code())).toList();
    int total = shown.stream().mapToInt(group -> group.problems().size()).sum();
    int left = limit == 0 ? total : Math.min(limit, total);
    Map<Code, Integer> taken = new LinkedHashMap<>();
    for (int round = 1; left > 0; round++) {
      for (Group group : shown) {
        if (left > 0 && group.problems().size() >= round) {
          taken.put(group.code(), round);
          left--;
        }
      }
    }
    return shown.stream()
        .flatMap(group -> group.problems().stream().limit(taken.getOrDefault(group.code(), 0)))
        .toList();
  }
}
