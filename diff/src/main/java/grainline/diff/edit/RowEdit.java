package grainline.diff.edit;

import grainline.core.Code;
import grainline.core.Phrases;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.plan.Column;
import grainline.sql.plan.Plan;
import grainline.sql.schema.Risk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** An edit that changes which rows a model has, and not what one of them stands for. */
final class RowEdit {
  private static final int MAX_PHRASES = 3;

  private RowEdit() {}

  static Edit of(QueryEdit edit) {
    List<RowChange> steps = edit.steps();
    List<String> phrases = edit.phrases().of(steps);
    if (phrases.isEmpty()) {
      return edit.as(
          Code.POPULATION_CHANGE,
          edit.name()
              + " may hold a different set of rows"
              + edit.runs()
              + ": "
              + (edit.change().diff(edit.change().after().size() - 1).rows().stream()
                      .allMatch(RowChange.Unexplained.class::isInstance)
                  ? "its steps read alike, and could not be proved to mean the same"
                  : "its incremental runs choose them differently")
              + rewritten(edit),
          "its rows are chosen differently",
          help(steps));
    }
    List<String> shown = new ArrayList<>(Phrases.first(phrases, MAX_PHRASES));
    if (phrases.size() > shown.size()) {
      shown.add("makes " + Phrases.count(phrases.size() - shown.size(), "more change"));
    }
    String summary = String.join(", and ", shown);
    String lead =
        phrases.size() == 1
            ? " " + summary + edit.runs()
            : switch (edit.change().direction()) {
                  case MORE -> " may gain rows";
                  case FEWER -> " may lose rows";
                  case EITHER, NONE -> " may hold a different set of rows";
                }
                + edit.runs()
                + ": it "
                + summary;
    boolean lone =
        steps.size() == 1
            && (steps.getFirst() instanceof RowChange.FilterAdded
                || steps.getFirst() instanceof RowChange.FilterRemoved);
    return edit.as(
        Code.POPULATION_CHANGE,
        edit.name() + lead + (lone ? "" : unkeyedJoins(edit)) + rewritten(edit),
        (lone ? "" : "it ") + summary,
        unkeyed(edit).stream()
            .findFirst()
            .map(join -> LookUpEdit.DECLARE_KEY + edit.settling(join.span()))
            .orElse(help(steps)));
  }

  /**
   * The result has the rows that it had, and some of its values come from other rows than before.
   */
  static Edit behindValues(QueryEdit edit) {
    String what = Edit.recomputed(edit.name(), edit.change().own().changed()) + edit.runs();
    Optional<JoinFact> join = unkeyed(edit).stream().findFirst();
    return edit.as(
        join.isPresent() ? Code.POPULATION_CHANGE : Code.DEFINITION_CHANGE,
        what + ": it " + Phrases.some(edit.phrases().of(edit.steps()), 2) + unkeyedJoins(edit),
        what,
        join.map(each -> LookUpEdit.DECLARE_KEY + edit.settling(each.span()))
            .orElse(help(List.of())));
  }

  private static String help(List<RowChange> steps) {
    return switch (steps.size() == 1 ? steps.getFirst() : new RowChange.Unexplained()) {
      case RowChange.FilterAdded filter ->
          "rows that fail the new filter leave every number downstream; filter in the reader if only it needs this";
      case RowChange.FilterRemoved filter ->
          "rows that failed the filter now enter every number downstream; restore it if that is not meant";
      case RowChange.GroupingChanged group
          when group.added().stream().anyMatch(step -> step.plan() instanceof Plan.SetOperation) ->
          "these columns decide which rows count as the same; UNION ALL does not compare them";
      default -> "compare row counts and sums before and after with --measure";
    };
  }

  /** The columns whose expressions are new, as a sentence to append, or "". */
  private static String rewritten(QueryEdit edit) {
    Set<Column> told =
        edit.diff().rows(RowChange.ValueReplaced.class).stream()
            .map(value -> value.after().column())
            .collect(Collectors.toSet());
    List<String> names =
        edit.recomputed().stream()
            .filter(each -> !told.contains(each.after().column()))
            .flatMap(each -> each.outputs().stream())
            .distinct()
            .toList();
    return names.isEmpty() ? "" : ". It also rewrites " + Phrases.some(names, 5);
  }

  private static List<JoinFact> unkeyed(QueryEdit edit) {
    return LookUpEdit.widened(edit).stream()
        .filter(join -> !join.isLookUp() && join.right().repeated() != Risk.NEVER)
        .toList();
  }

  /** The new and loosened joins that may repeat rows, as a sentence to append, or "". */
  private static String unkeyedJoins(QueryEdit edit) {
    List<String> labels = unkeyed(edit).stream().map(JoinFact::label).distinct().toList();
    return labels.isEmpty()
        ? ""
        : ". No key keeps the join to " + Phrases.some(labels, 3) + " from repeating rows";
  }
}
