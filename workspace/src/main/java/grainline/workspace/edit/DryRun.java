package grainline.workspace.edit;

import grainline.compiler.Compiled;
import grainline.compiler.Revision;
import grainline.compiler.Workers;
import grainline.compiler.intent.Models;
import grainline.compiler.view.RevisionView;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.io.snapshot.Snapshot;
import grainline.workspace.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The revision that a patch starts from, and the way to compile what it would leave. */
public record DryRun(RevisionView base, Function<Snapshot, Revision> compiler) {
  /** Runs work on the working tree, with a stack that is deep enough for any SQL. */
  public static <T> T onWorkingTree(Context context, Function<DryRun, T> work) {
    Snapshot files = context.workingTree();
    return context
        .indexed()
        .withCompiler(
            compiler -> {
              Function<Snapshot, Revision> compile =
                  snapshot -> compiler.compileLazily(snapshot).revision();
              DryRun dryRun = new DryRun(new RevisionView(compile.apply(files), files), compile);
              return Workers.call(() -> work.apply(dryRun));
            });
  }

  /** The revision with a draft's edits made. */
  public RevisionView after(Draft draft) {
    Snapshot files = draft.overlay();
    return new RevisionView(compiler.apply(files), files);
  }

  /** What {@code sql} finds in one query of a model, not yet placed in its file. */
  public static List<Diagnostic> findings(RevisionView view, Compiled model) {
    Models.Model judged = Models.Model.of(model);
    return judged.queries().stream()
        .flatMap(query -> view.judge().findings(judged, query.analysis()).stream())
        .toList();
  }

  /** The warnings and errors of a rule that has more of them afterwards than before. */
  public static List<Diagnostic> added(List<Diagnostic> before, List<Diagnostic> after) {
    List<Diagnostic> known =
        before.stream()
            .filter(finding -> finding.reaches(Severity.WARNING))
            .collect(Collectors.toCollection(ArrayList::new));
    List<Diagnostic> fresh =
        after.stream()
            .filter(finding -> finding.reaches(Severity.WARNING))
            .collect(Collectors.toCollection(ArrayList::new));
    known.removeIf(
        old -> fresh.stream().filter(old::saysSameAs).findFirst().map(fresh::remove).orElse(false));
    known.forEach(
        old ->
            fresh.stream()
                .filter(finding -> finding.code() == old.code())
                .findFirst()
                .ifPresent(fresh::remove));
    return fresh;
  }
}
