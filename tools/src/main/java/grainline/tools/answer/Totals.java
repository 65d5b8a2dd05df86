package grainline.tools.answer;

import grainline.core.Phrases;
import grainline.graph.NodeType;
import grainline.tools.frame.Text;
import grainline.workspace.index.Overview;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Words for how much a workspace holds. */
public final class Totals {
  private Totals() {}

  /** Writes "30 models: 28 analyzed, 2 partial, 0 failed", without ending the line. */
  public static Text print(Overview.Models models, String noun, Text out) {
    out.add(Text.Style.STRONG, Phrases.count(models.total(), noun)).add(": ");
    out.add(Text.Style.GOOD, Phrases.number(models.analyzed()) + " analyzed").add(", ");
    Text.Style partial = models.partial() > 0 ? Text.Style.WARNING : Text.Style.DIM;
    Text.Style failed = models.failed() > 0 ? Text.Style.ERROR : Text.Style.DIM;
    out.add(partial, Phrases.number(models.partial()) + " partial").add(", ");
    return out.add(failed, Phrases.number(models.failed()) + " failed");
  }

  /** Writes a line each for the models, for plain SQL and for all else, where there are any. */
  public static void print(
      Overview.Models models, Overview.Models statements, Map<NodeType, Integer> counts, Text out) {
    if (models.total() > 0 || counts.isEmpty()) {
      print(models, "model", out).line();
    }
    if (statements.total() > 0) {
      print(statements, "plain SQL definition", out).line();
    }
    Map<NodeType, Integer> rest = new TreeMap<>(counts);
    rest.keySet().removeAll(List.of(NodeType.MODEL, NodeType.PROJECT));
    rest.values().removeIf(count -> count == 0);
    if (!rest.isEmpty()) {
      out.line(String.join(", ", phrases(rest)));
    }
  }

  /** "3 models", "1 exposure", in the order of the types. */
  public static List<String> phrases(Map<NodeType, Integer> counts) {
    List<String> phrases = new ArrayList<>();
    new TreeMap<>(counts)
        .forEach(
            (type, count) ->
                phrases.add(
                    Phrases.count(
                        count,
                        type.label()
                            .replace("ml_", "ML ")
                            .replace("dag", "DAG")
                            .replace('_', ' '))));
    return phrases;
  }

  /** A hint for a workspace in which nothing was found. */
  public static List<String> notes(Overview overview, Path workspace) {
    return overview.counts().isEmpty()
        ? List.of(
            "There is no dbt project, manifest.json or .sql file in "
                + workspace
                + ". Name another folder with -C DIR.")
        : List.of();
  }
}
