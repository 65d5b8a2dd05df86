package grainline.diff;

import grainline.core.Diagnostic;
import grainline.sql.diff.Difference;
import grainline.sql.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The {@link Change} of the node that is being compared, which explains each field. */
final class ChangeDraft {
  final String id;
  Difference own = Difference.NONE;
  Difference total = Difference.NONE;
  List<Diagnostic> faults = List.of();
  boolean broken;
  String doubt = "";
  final List<MaterializationChange> buildings = new ArrayList<>();
  final Set<String> indirect = new TreeSet<>();
  final Map<String, Set<List<String>>> fields = new HashMap<>();
  final Set<String> added = new LinkedHashSet<>();
  final Set<String> absent = new LinkedHashSet<>();
  String refresh = "";
  boolean onlyLaterRuns;
  final List<Unchecked> unchecked = new ArrayList<>();
  boolean grainChanged;
  boolean reshaped;
  final Set<String> roots = new TreeSet<>();
  @Nullable Lazy<Table> table;
  Queries queries = Queries.none();

  ChangeDraft(String id) {
    this.id = id;
  }

  /** The change as far as it is known. */
  Change finish() {
    return new Change(this);
  }

  boolean isAffected() {
    return broken || !total.isEmpty();
  }

  /** Notes why it will not build, unless that is known already. */
  void fail(List<Diagnostic> causes) {
    if (!broken && !causes.isEmpty()) {
      faults = causes;
      broken = true;
    }
  }

  /** Adds to what may differ in all. */
  void widen(Difference more) {
    fields.keySet().removeIf(column -> more.rows() || more.changed().contains(column));
    Set<String> changed = new LinkedHashSet<>(total.changed());
    changed.addAll(more.changed());
    total =
        total.rows() || more.rows()
            ? new Difference(true, Set.of(), total.removed(), Map.of(), "")
            : new Difference(false, changed, total.removed(), total.renamed(), total.hash());
  }

  /** Adds what other nodes' changes do to it in a way that its query does not show. */
  void inherit(Difference more, List<Change> causes) {
    if (!causes.isEmpty()
        && (more.rows()
            || !total.changed().containsAll(more.changed())
            || more.changed().stream().anyMatch(fields::containsKey))) {
      widen(more);
      causes.forEach(cause -> indirect.add(cause.id));
    }
  }
}
