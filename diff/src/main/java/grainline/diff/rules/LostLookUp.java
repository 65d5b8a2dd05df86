package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Direction;
import grainline.core.Intent;
import grainline.core.Phrases;
import grainline.core.Severity;
import grainline.core.Strength;
import grainline.diff.Change;
import grainline.diff.edit.QueryEdit;
import grainline.graph.Node;
import grainline.sql.grain.JoinFact;
import grainline.sql.schema.Risk;
import java.util.List;

/** A join found one row at most, and an edit upstream lets it find several. */
final class LostLookUp {
  private LostLookUp() {}

  static void check(Change change, Node node, Report report) {
    Compiled now = report.head().relation(change.id());
    if (now == null
        || change.isEdit()
        || change.broken()
        || change.before().isEmpty()
        || change.analyses().isEmpty()
        || report.keys().changers(change).isEmpty()) {
      return;
    }
    List<JoinFact> old = change.grainBefore().joins();
    List<JoinFact> joins = change.analyses().getFirst().joins();
    for (int i = 0; i < joins.size() && joins.size() == old.size(); i++) {
      JoinFact join = joins.get(i);
      if (old.get(i).isLookUp()
          && !join.isLookUp()
          && old.get(i).left().strength().atLeast(Strength.DECLARED)) {
        boolean sure = join.left().repeated() == Risk.BY_DESIGN;
        report.add(
            change,
            Diagnostic.at(
                    now.queries().getFirst().query().locate(join.span().start()),
                    Code.FAN_OUT,
                    Code.BROKEN_KEY,
                    sure ? Severity.ERROR : Severity.WARNING,
                    node.name()
                        + (sure ? " will" : " may")
                        + " repeat its rows: its join to "
                        + join.label()
                        + " no longer finds one row at most",
                    "reduce "
                        + join.label()
                        + " to one row for each match, or join on its whole key"
                        + (sure
                            ? ""
                            : new QueryEdit(change, report.comparison(), 0).settling(join.span())))
                .moving(Direction.MORE)
                .against(
                    List.of(
                        Intent.at(
                            now.queries().getFirst().query().locate(join.span().start()),
                            Intent.Source.PREVIOUS_REVISION,
                            old.get(i).left().strength(),
                            "in the base it did: "
                                + Phrases.brief(old.get(i).left().why(), 200)))));
      }
    }
  }
}
