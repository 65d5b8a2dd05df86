package grainline.workspace.edit.fix;

import grainline.compiler.AnalyzedQuery;
import grainline.compiler.Compiled;
import grainline.compiler.Diagnostics;
import grainline.compiler.intent.Models;
import grainline.compiler.view.RevisionView;
import grainline.core.Diagnostic;
import grainline.core.Replacement;
import grainline.diff.rules.Silencing;
import grainline.sources.Rendering;
import grainline.sql.SqlAnalyzer;
import grainline.sql.bind.NameUses;
import grainline.sql.edit.Fix;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.Placement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A finding of a rule that has fixes.
 *
 * @param fix with its edits placed in the model's file, or null if there is none
 * @param obstacle why there is none, or ""
 */
record Candidate(String model, Diagnostic finding, @Nullable Fix fix, String obstacle) {
  /** Those of a model that no comment silences. An incremental run's repeat the full build's. */
  static List<Candidate> in(
      RevisionView view, Compiled model, Draft draft, Predicate<Diagnostic> wanted) {
    Map<List<Object>, Candidate> found = new LinkedHashMap<>();
    Models.Model judged = Models.Model.of(model);
    for (AnalyzedQuery analyzed : model.queries()) {
      Rendering.Query query = analyzed.query();
      List<Diagnostic> findings =
          analyzed
              .analysis()
              .map(analysis -> view.judge().findings(judged, analysis))
              .orElse(List.of());
      for (Diagnostic finding :
          findings.stream().filter(each -> Fix.RULES.contains(each.code())).toList()) {
        String text = draft.text(query.file());
        List<String> lines = text.lines().toList();
        Diagnostic placed = Diagnostics.of(finding, query, lines, judged.name());
        if (wanted.test(placed) && !Silencing.silences(lines, placed)) {
          NameUses names =
              SqlAnalyzer.names(
                  query.sql(), model.definition().dialect(), analyzed.catalog(view::table));
          found.putIfAbsent(
              List.of(placed.code(), placed.location(), placed.span(), placed.message()),
              placed(
                  model.id(),
                  placed,
                  Fix.of(finding, names).orElse(null),
                  new Placement(query, text)));
        }
      }
    }
    return List.copyOf(found.values());
  }

  private static Candidate placed(
      String model, Diagnostic finding, @Nullable Fix fix, Placement placement) {
    if (fix == null) {
      return new Candidate(model, finding, null, "no one fix is certain");
    }
    List<Replacement> edits =
        fix.edits().stream().flatMap(edit -> placement.place(edit).stream()).toList();
    return edits.size() < fix.edits().size()
        ? new Candidate(
            model, finding, null, "a macro or a variable builds the text that the fix would edit")
        : new Candidate(model, finding, new Fix(fix.title(), fix.safe(), edits), "");
  }

  List<Replacement> edits() {
    return fix == null ? List.of() : fix.edits();
  }

  Candidate without(String reason) {
    return new Candidate(model, finding, null, reason);
  }
}
