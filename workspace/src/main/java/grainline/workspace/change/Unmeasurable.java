package grainline.workspace.change;

import grainline.compiler.Compiled;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.graph.Property;
import grainline.sources.BuildConfig;
import grainline.sources.Script;
import grainline.workspace.warehouse.Trial;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says why running a node's old and new SELECT would not show the whole change. A node is measured
 * only if every changed relation that it reads is of a kind that inlining is known to apply.
 */
public final class Unmeasurable {
  private final Comparison comparison;
  private final Set<String> changed;
  private final Trial trial;
  private final Map<String, Optional<String>> reasons = new HashMap<>();

  /** {@code changed} has the ids of what is affected or rewritten. */
  public Unmeasurable(Comparison comparison, Set<String> changed, Trial trial) {
    this.comparison = comparison;
    this.changed = changed;
    this.trial = trial;
  }

  /** The reason, as a sentence about the node or the ancestor that stands in the way. */
  public Optional<String> why(String id) {
    Optional<String> known = reasons.putIfAbsent(id, Optional.empty());
    if (known != null) {
      return known;
    }
    Optional<String> reason =
        parents(id).stream()
            .filter(parent -> changed.contains(parent) || comparison.change(parent).isAffected())
            .map(this::why)
            .flatMap(Optional::stream)
            .findFirst()
            .or(() -> own(id));
    reasons.put(id, reason);
    return reason;
  }

  private List<String> parents(String id) {
    return Stream.of(comparison.head(), comparison.base())
        .flatMap(side -> side.parents(id).stream())
        .distinct()
        .toList();
  }

  private Optional<String> own(String id) {
    Node node = comparison.head().node(id);
    if (node == null) {
      return Optional.empty();
    }
    String reason = obstacle(node, comparison.change(id));
    return reason.isEmpty() ? Optional.empty() : Optional.of(node.name() + " " + reason + ".");
  }

  private String obstacle(Node node, Change change) {
    if (!change.faults().isEmpty()) {
      return "will not build";
    }
    Compiled old = comparison.base().relation(node.id());
    Compiled now = comparison.head().relation(node.id());
    if (now == null) {
      return change.goesBeyondSelect() ? "changes in a way that cannot be judged" : "";
    }
    String built =
        Stream.of(now, old == null ? now : old)
            .map(Unmeasurable::howBuilt)
            .filter(how -> !how.isEmpty())
            .findFirst()
            .orElse("");
    if (!built.isEmpty()) {
      return built;
    }
    if (change.goesBeyondSelect()) {
      return "changes in its settings, its hooks or code that was not rendered, which a query does not apply";
    }
    if (old == null) {
      return "";
    }
    if (node.type() == NodeType.SEED) {
      return SeedTypes.areKept(comparison, old, now, trial.table(node))
          ? ""
          : "is a seed whose columns dbt may now load as other types";
    }
    // Whatever else makes a relation differ is not in the SQL that would be run.
    boolean explained =
        !sql(old).equals(sql(now))
            || (change.own().isEmpty()
                && parents(node.id()).stream()
                    .map(comparison::change)
                    .anyMatch(Change::isAffected));
    return explained || !change.isAffected() ? "" : "changes outside the SELECT that would be run";
  }

  /** Why a relation's table is not simply what its SELECT gives, or "". */
  private static String howBuilt(Compiled relation) {
    Node node = relation.definition().node();
    BuildConfig build = relation.definition().build();
    if (node.type() == NodeType.SNAPSHOT) {
      return "is a snapshot, whose rows depend on earlier runs";
    }
    if (build.storage().isIncremental()) {
      return "is incremental, so its rows depend on earlier runs";
    }
    if (node.get(Property.PYTHON)) {
      return "is a Python model";
    }
    if (!build.rewrites().isEmpty() || !node.get(Property.WRITING_HOOKS).isEmpty()) {
      return "is written to by a hook, which is not run";
    }
    if (build.scripts().stream().anyMatch(script -> script.phase() == Script.Phase.HEADER)) {
      return "has a sql_header, which is not run";
    }
    return build.storage() != BuildConfig.Storage.CUSTOM && relation.queries().size() < 2
        ? ""
        : "is not built by one SELECT alone";
  }

  private static List<String> sql(Compiled relation) {
    return relation.queries().stream().limit(1).map(query -> query.query().sql()).toList();
  }
}
