package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Severity;
import grainline.diff.Change;
import grainline.graph.Node;
import grainline.sources.BuildConfig;
import java.util.stream.Stream;

/**
 * A model is built under another name, and what reads the old table by name keeps reading stale
 * rows.
 */
final class MovedTable {
  private MovedTable() {}

  static void check(Change change, Node node, Report report) {
    Compiled old = report.base().relation(change.id());
    Compiled now = report.head().relation(change.id());
    // A template that does not render has no config, and so no known place.
    if (old == null
        || now == null
        || now.isSameAs(old)
        || now.queries().isEmpty()
        || old.queries().isEmpty()
        || old.definition().relation().equals(now.definition().relation())
        || Stream.of(old, now)
            .anyMatch(
                model -> model.definition().build().storage() == BuildConfig.Storage.EPHEMERAL)) {
      return;
    }

    report.addOwn(
        change,
        Diagnostic.at(
            node.location(),
            Code.BROKEN_REFERENCE,
            Code.MOVED_TABLE,
            Severity.WARNING,
            node.name()
                + " moves from "
                + old.definition().relation()
                + " to "
                + now.definition().relation(),
            "whatever reads the old table by name will keep reading stale rows"));
  }
}
