import grainline.compiler.Compiled;
import grainline.compiler.Progress;
import grainline.compiler.Revision;
import grainline.compiler.view.RevisionView;
import grainline.core.Address;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.core.UsageException;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.rules.Findings;
import grainline.io.snapshot.Snapshot;
import grainline.sql.lineage.ColumnUse;
import grainline.sql.lineage.Lineage;
import grainline.workspace.Context;
import grainline.workspace.edit.Draft;
import grainline.workspace.edit.DryRun;
import grainline.workspace.edit.Manual;
import grainline.workspace.edit.Patch;
import grainline.workspace.edit.rename.Rename;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Renames random columns that other models read, one at a time and in memory, and then renames each
 * back. The arguments are a workspace, a seed, how many columns to draw, and optionally {@code
 * through}.
 *
 * <p>A broken reference is an error of {@code check}. It is named if a manual step is in its file,
 * or in a model upstream that is still to be edited. Meanings are restored if {@code check} finds
 * nothing affected between the project as it was and as it is after both renames.
 */
final class Renames {
  private final Path folder;
  private final DryRun project;
  private final boolean through;
  private final Map<String, Integer> counts = new TreeMap<>();
  private RevisionView last;

  private Renames(Path folder, DryRun project, boolean through) {
    this.folder = folder;
    this.project = project;
    this.through = through;
    last = project.base();
  }

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]).toAbsolutePath();
    try (Context context = new Context(folder, name -> null, Progress.SILENT)) {
      DryRun.onWorkingTree(
          context,
          project -> {
            List<String> columns = new ArrayList<>(read(project.base()));
            Collections.shuffle(columns, new Random(Long.parseLong(arguments[1])));
            Renames renames = new Renames(folder, project, arguments.length > 3);
            columns.stream().limit(Long.parseLong(arguments[2])).forEach(renames::measure);
            System.out.println("Of " + columns.size() + " columns with readers: " + renames.counts);
            return renames;
          });
    }
  }

  /** The columns of the project's own SQL models that another model names or passes on. */
  private static Set<String> read(RevisionView view) {
    Set<String> columns = new TreeSet<>();
    for (Compiled reader : view.revision().relations().values()) {
      reader.queries().stream()
          .flatMap(query -> query.analysis().stream())
          .flatMap(analysis -> uses(analysis.lineage()))
          .filter(use -> !use.table().equals(reader.id()) && !use.guessed())
          .filter(use -> !use.column().equals(ColumnUse.ALL_COLUMNS))
          .filter(use -> view.relation(use.table()) != null)
          .filter(use -> view.relation(use.table()).definition().counted())
          .forEach(use -> columns.add(new Address(use.table(), use.column()).id()));
    }
    return columns;
  }

  private static Stream<ColumnUse> uses(Lineage lineage) {
    return Stream.concat(
        lineage.mentions().stream(),
        lineage.outputs().stream().flatMap(each -> each.uses().stream()));
  }

  /** Keeps what a rename compiles to verify itself, which is the project after it. */
  private Revision compile(Snapshot files) {
    last = new RevisionView(project.compiler().apply(files), files);
    return last.revision();
  }

  private Patch rename(RevisionView from, Address column, String name) {
    Draft draft = new Draft(folder, from.files());
    new Rename(column, name, through).draft(new DryRun(from, this::compile), draft);
    return draft.finish("", false);
  }

  private void measure(String id) {
    Address column = Address.of(id);
    String name = column.column().replaceAll("\\W", "_").toLowerCase() + "_renamed";
    count("drawn");
    try {
      Patch patch = rename(project.base(), column, name);
      RevisionView renamed = last;
      List<Manual> byHand =
          patch.manual().stream()
              .filter(step -> Set.of(Manual.Kind.SQL, Manual.Kind.UNVERIFIED).contains(step.kind()))
              .toList();
      count(byHand.isEmpty() ? "no manual step in SQL" : "a manual step in SQL");
      patch.manual().stream().map(Manual::kind).distinct().forEach(kind -> count("with " + kind));
      patch.manual().stream()
          .filter(
              step -> step.kind() != Manual.Kind.MIGRATION && step.kind() != Manual.Kind.OUTSIDE)
          .limit(3)
          .forEach(step -> System.out.println(id + ": " + step));
      unnamed(renamed, patch).forEach(finding -> fault(id, "an unnamed break", finding.location()));
      back(id, renamed, new Address(column.node(), name), byHand.isEmpty());
    } catch (UsageException e) {
      fault(id, "refused", e.getMessage());
    }
  }

  private List<Diagnostic> unnamed(RevisionView renamed, Patch patch) {
    Set<String> files = new HashSet<>();
    patch.manual().stream()
        .filter(step -> step.kind() != Manual.Kind.MIGRATION)
        .forEach(step -> files.add(step.file()));
    Comparison comparison = new Comparison(project.base(), renamed);
    Set<String> waiting = new HashSet<>();
    for (Change change : comparison.changes()) {
      Compiled model = renamed.relation(change.id());
      if ((model != null && files.contains(model.definition().node().location().file()))
          || renamed.parents(change.id()).stream().anyMatch(waiting::contains)) {
        waiting.add(change.id());
      }
    }
    return Findings.of(comparison).stream()
        .filter(each -> each.kind() == Code.BROKEN_REFERENCE && each.severity() == Severity.ERROR)
        .filter(each -> !files.contains(each.file()) && !waiting.contains(each.node()))
        .toList();
  }

  /** A rename that is not finished by hand has nothing whole to rename back. */
  private void back(String id, RevisionView renamed, Address column, boolean whole) {
    if (!whole) {
      return;
    }
    rename(renamed, column, Address.of(id).column());
    RevisionView restored = last;
    Comparison comparison = new Comparison(project.base(), restored);
    List<String> differing =
        comparison.changes().stream()
            .filter(change -> change.isAffected() || change.isEdit())
            .map(Change::id)
            .toList();
    if (differing.isEmpty()) {
      count("meanings restored");
    } else {
      fault(id, "meanings not restored", differing);
    }
    Snapshot files = restored.files();
    if (files.files().stream()
        .filter(files::isProposed)
        .allMatch(file -> files.text(file).equals(project.base().files().text(file)))) {
      count("text restored");
    }
  }

  private void fault(String id, String kind, Object detail) {
    count(kind);
    System.out.println(id + ": " + kind + ": " + detail);
  }

  private void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }
}
