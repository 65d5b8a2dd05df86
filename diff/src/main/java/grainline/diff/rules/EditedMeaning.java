package grainline.diff.rules;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.diff.edit.Attribution;
import grainline.diff.edit.Edit;
import grainline.graph.Node;
import java.util.List;

/**
 * An edit changes a node's grain, rows or values, or cannot be judged.
 *
 * <pre>- where is_paid</pre>
 *
 * Nothing is wrong if that is meant, but the numbers before and after cannot be compared.
 */
final class EditedMeaning {
  private EditedMeaning() {}

  static void check(Change change, Node node, Report report) {
    boolean alone = change.own().isEmpty() || change.after().isEmpty();
    if (!change.isEdit() || (!change.buildings().isEmpty() && alone && change.doubt().isEmpty())) {
      return;
    }
    Attribution attribution = report.attribution();
    Edit edit = attribution.editOf(change);
    List<Node> reached = attribution.reached(change.id());
    boolean written = attribution.isWritten(change.id());
    if (!change.doubt().isEmpty() && !change.own().rows()) {
      String message =
          written
              ? Edit.doubt(change, node.name())
              : "could not tell what becomes of " + node.name() + ": " + change.doubt();
      report.addOwn(
          change,
          Diagnostic.at(
                  edit.at(), edit.kind(), Code.CANNOT_TELL, Severity.WARNING, message, Edit.READ_IT)
              .explained(written ? edit.details() : List.of()));
      return;
    }
    // Each reader of a lost column has an error of its own.
    boolean explained =
        edit.kind() == Code.BROKEN_REFERENCE
            && reached.stream()
                .allMatch(
                    below ->
                        report.comparison().change(below.id()).indirect().isEmpty()
                            && (below.type().isRelation()
                                || report.comparison().change(below.id()).broken()));

    // A column that is renamed along with the models that read it is one step of a refactor.
    boolean followed =
        change.own().renamed().values().containsAll(change.own().removed())
            && report.comparison().changes().stream()
                .anyMatch(reader -> report.head().parents(reader.id()).contains(change.id()));
    report.addOwn(
        change,
        Diagnostic.at(
                edit.at(),
                edit.kind(),
                edit.kind(),
                (explained && node.type().isRelation() && (!reached.isEmpty() || followed))
                        || edit.slight()
                    ? Severity.NOTE
                    : Severity.WARNING,
                attribution.message(change),
                edit.help())
            .explained(edit.details())
            .moving(change.own().rows() ? change.direction() : null));
  }
}
