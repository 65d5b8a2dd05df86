package grainline.workspace.domains;

import grainline.graph.Labels;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.graph.store.Words;
import grainline.sql.schema.Constraint;
import grainline.sql.schema.Table;
import grainline.workspace.index.Index;
import grainline.workspace.index.Outline;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a model has that others may share. A trait is written as its kind, a space and its value.
 */
final class Traits {
  /** Words that say how a model is built, and nothing of its subject. */
  private static final Set<String> LAYERS =
      Set.of(
          "stg",
          "staging",
          "base",
          "int",
          "intermediate",
          "fct",
          "fact",
          "dim",
          "dimension",
          "mart",
          "rpt",
          "report",
          "reporting",
          "agg",
          "raw",
          "src",
          "source",
          "tmp",
          "temp",
          "model",
          "seed",
          "snapshot",
          "view",
          "table",
          "sql",
          "dbt",
          "warehouse",
          "main",
          "public",
          "bronze",
          "silver",
          "gold",
          "by",
          "per",
          "to",
          "of",
          "and",
          "with",
          "the",
          "all",
          "day",
          "daily",
          "week",
          "weekly",
          "month",
          "monthly",
          "hourly",
          "nightly",
          "latest",
          "history",
          "hist",
          "new",
          "old",
          "final",
          "summary",
          "prod",
          "dev",
          "qa",
          "test",
          "detail",
          "data",
          "date",
          "bridge",
          "joined",
          "union",
          "unioned");

  /** Words that say who may read a model or where it is kept, and nothing of its subject. */
  private static final Set<String> SHELVES =
      Set.of(
          "restricted",
          "sensitive",
          "confidential",
          "private",
          "secure",
          "safe",
          "pii",
          "internal",
          "external",
          "common",
          "shared",
          "core",
          "general",
          "generic",
          "global",
          "misc",
          "miscellaneous",
          "other",
          "default",
          "util",
          "utility",
          "helper",
          "legacy",
          "deprecated",
          "archive",
          "sandbox",
          "scratch",
          "adhoc",
          "wip",
          "experimental",
          "prep",
          "clean",
          "curated",
          "transform",
          "transformed",
          "presentation",
          "dimensional",
          "analytics",
          "analytic",
          "analysis",
          "extract",
          "export",
          "integration",
          "subquery",
          "layer");

  private Traits() {}

  /**
   * Each trait of a model with its weight. {@code keys} are the columns that identify some model.
   */
  static Map<String, Double> of(Node node, Outline outline, Index index, Set<String> keys) {
    Map<String, Double> traits = new TreeMap<>();
    List<String> words = subjects(node.name());
    words.forEach(word -> traits.put("word " + word, 1.5 / Math.sqrt(words.size())));
    String file = node.location().file();
    String folders =
        file.substring(0, file.lastIndexOf('/') + 1)
            .replaceFirst("^(.*/)?(models|seeds|snapshots)/", "");
    for (String folder : folders.split("/", -1)) {
      // restricted_finance and workspace_finance hold the same subject as finance.
      String subject =
          Words.of(folder).stream().filter(word -> !isShelf(word)).collect(Collectors.joining("_"));
      if (!subjects(subject).isEmpty()) {
        traits.put(
            "folder " + (Words.of(subject).equals(Words.of(folder)) ? Words.fold(folder) : subject),
            2.0);
      }
    }
    for (String declared : List.of(node.get(Property.meta("domain")), node.get(Property.GROUP))) {
      if (!declared.isEmpty()) {
        traits.put("declared " + Words.fold(declared), 8.0);
        break;
      }
    }
    List<String> own =
        outline.table().columns().stream()
            .map(Table.Column::name)
            .filter(keys::contains)
            .distinct()
            .toList();
    own.forEach(key -> traits.put("key " + key, 1.0 / Math.sqrt(own.size())));
    for (String id : outline.dependencies()) {
      if (id.startsWith(NodeType.SOURCE.id("")) && index.graph().node(id).isPresent()) {
        String label = Labels.label(id, "");
        traits.put("source " + label.substring(0, Math.max(0, label.indexOf('.'))), 1.0);
      }
    }
    return traits;
  }

  private static boolean isShelf(String word) {
    return SHELVES.contains(singular(word)) || word.equals("workspace");
  }

  /** The columns that are a model's whole key, and say what they identify. */
  static Set<String> keys(Collection<Outline> outlines) {
    Set<String> keys = new HashSet<>();
    for (Outline outline : outlines) {
      for (Constraint constraint : outline.table().constraints()) {
        if (constraint instanceof Constraint.Unique unique
            && unique.columns().size() == 1
            && unique.columns().getFirst().matches("(?i).{2,}(id|key|sk|code|number)")) {
          keys.add(unique.columns().getFirst());
        }
      }
    }
    return keys;
  }

  /** The words of a name that tell its subject, each in the singular. */
  static List<String> subjects(String name) {
    return Words.of(name).stream()
        .map(Traits::singular)
        .filter(
            word ->
                word.length() > 1
                    && !LAYERS.contains(word)
                    && !SHELVES.contains(word)
                    && !word.matches("v?\\d+"))
        .distinct()
        .toList();
  }

  private static String singular(String word) {
    return word.length() < 4
        ? word
        : word.replaceFirst("(?<=..)ies$", "y").replaceFirst("(?<![sui]|sale|tic|ie)s$", "");
  }
}
