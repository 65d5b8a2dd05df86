package grainline.diff.rules;

import grainline.diff.Change;
import grainline.graph.Node;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs the rules that hold an edit against what the previous revision and the tests show was meant.
 */
final class Regressions {
  private Regressions() {}

  private static final List<Consumer<EditedQuery>> RULES =
      List.of(
          JoinLoosened::check,
          DedupeLost::check,
          JoinTurnedInner::check,
          NullGuardRemoved::check,
          NormalizationRemoved::check);

  static void check(Change change, Node node, Report report) {
    List<EditedQuery> queries =
        node.type().isRelation() ? EditedQuery.of(change, report) : List.of();
    queries.forEach(query -> RULES.forEach(rule -> rule.accept(query)));
    LostKey.check(change, queries, report);
    if (change.own().rows() && !report.repeats(change.id())) {
      queries.stream().limit(1).forEach(DedupeLost::checkResult);
    }
    queries.forEach(TieBreakerRemoved::check);
  }
}
