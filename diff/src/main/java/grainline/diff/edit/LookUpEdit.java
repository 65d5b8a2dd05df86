package grainline.diff.edit;

import grainline.compiler.view.RevisionView;
import grainline.core.Code;
import grainline.core.Direction;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.core.Span;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.Tokens;
import grainline.sql.diff.Fingerprint;
import grainline.sql.diff.RowChange;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Risk;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An edit in which left joins are all that could change the rows, for want of a key. What is sure
 * to change is then the values, so those are told first.
 */
final class LookUpEdit {
  static final String DECLARE_KEY =
      "join on a whole key, or declare the columns that it joins on unique with a test";

  private LookUpEdit() {}

  /** The joins that are new, or that may match rows which they did not. */
  static List<JoinFact> widened(QueryEdit edit) {
    Set<Span> spans =
        edit.diff().rows().stream()
            .filter(
                each ->
                    each instanceof RowChange.JoinAdded
                        || (each instanceof RowChange.JoinChanged join
                            && (join.matches() == Direction.MORE
                                || join.matches() == Direction.EITHER)))
            .map(each -> each.added().getFirst().span())
            .collect(Collectors.toSet());
    return edit.joins().stream()
        .filter(join -> spans.contains(join.span()))
        .sorted(Comparator.comparingInt(join -> join.span().start()))
        .toList();
  }

  static Optional<Edit> of(QueryEdit edit, Comparison comparison, boolean changesGrain) {
    Change change = edit.change();
    List<JoinFact> unsure =
        widened(edit).stream()
            .filter(join -> join.kind().equals("left"))
            .filter(join -> !join.isLookUp() || !join.left().strength().atLeast(Strength.DECLARED))
            .toList();
    if (unsure.isEmpty()
        || (changesGrain
            && unsure.stream().anyMatch(join -> join.left().repeated() == Risk.BY_DESIGN))) {
      return Optional.empty();
    }
    Fingerprint old =
        Fingerprint.supposingLookUps(
            change.before().get(edit.query()), Tokens.ofBase(comparison, Set.of()));
    Fingerprint now =
        Fingerprint.supposingLookUps(
            change.after().get(edit.query()), Tokens.ofHead(comparison, false, Set.of()));
    if (!old.rows().equals(now.rows())) {
      return Optional.empty();
    }
    List<String> changed =
        now.columns().entrySet().stream()
            .filter(
                is -> !is.getValue().equals(old.columns().getOrDefault(is.getKey(), is.getValue())))
            .map(Map.Entry::getKey)
            .toList();
    boolean added =
        edit.diff().rows(RowChange.JoinAdded.class).stream()
            .anyMatch(each -> each.after().span().equals(unsure.getFirst().span()));
    String join =
        (added ? "new" : "edited")
            + " left join to "
            + Phrases.some(unsure.stream().map(JoinFact::label).distinct().toList(), 3);
    Location at = edit.locate(unsure.getFirst().span());
    if (!changesGrain
        && unsure.stream()
            .allMatch(each -> each.isLookUp() && !readsIncremental(each, comparison.head))) {
      return Optional.of(assumed(edit, changed, join, unsure.getFirst()).at(at));
    }
    String summary =
        "may repeat its rows: no key proves that the " + join + " finds one row at most";
    return Optional.of(
        edit.as(
                changesGrain ? Code.GRAIN_CHANGE : Code.POPULATION_CHANGE,
                (changed.isEmpty()
                        ? edit.name()
                        : Edit.recomputed(edit.name(), changed) + ", and it")
                    + " "
                    + summary,
                "it " + summary,
                DECLARE_KEY + edit.settling(unsure.getFirst().span()))
            .at(at));
  }

  /** Such a model's key holds for one run's rows, and often not for all. */
  private static boolean readsIncremental(JoinFact join, RevisionView head) {
    return join.on().stream()
        .map(pair -> head.relation(pair.rightTable()))
        .anyMatch(table -> table != null && table.definition().build().storage().isIncremental());
  }

  /** A join on a key that is only assumed, as one that hashes a proved key is. */
  private static Edit assumed(QueryEdit edit, List<String> changed, String join, JoinFact first) {
    String summary =
        "its "
            + join
            + " repeats no row, on this assumption: "
            + Phrases.brief(first.left().why(), 300);
    String help = "a unique test on the columns that it joins on would settle it";
    if (!changed.isEmpty()) {
      String what = Edit.recomputed(edit.name(), changed);
      return edit.as(Code.DEFINITION_CHANGE, what + "; " + summary, what, help);
    }
    Edit same =
        edit.as(
            Code.POPULATION_CHANGE,
            edit.name() + " should keep its rows: " + summary,
            "its " + join + " rests on an assumed key",
            help);
    return new Edit(
        same.kind(), same.message(), same.summary(), same.at(), same.details(), help, true);
  }
}
