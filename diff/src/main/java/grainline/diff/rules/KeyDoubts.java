package grainline.diff.rules;

import grainline.compiler.Compiled;
import grainline.core.Code;
import grainline.core.Intent;
import grainline.core.Location;
import grainline.core.Phrases;
import grainline.diff.Change;
import grainline.diff.Comparison;
import grainline.diff.GrainChange;
import grainline.diff.edit.Attribution;
import grainline.sources.Definition;
import grainline.sql.Analysis;
import grainline.sql.schema.Constraint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Follows each change of grain downstream, as far as the repeated rows themselves get. */
final class KeyDoubts {
  /** A key that a model states, and that a change may have broken. */
  record Doubted(Change model, Constraint.Unique key, Location at, boolean wasProved) {
    Intent intent(Change edit) {
      boolean own = model.id().equals(edit.id());
      return Intent.at(
          at,
          own ? Intent.Source.DECLARED_KEY : Intent.Source.READER_KEY,
          key.strength(),
          "the " + key.reason() + " expects one row per " + Phrases.and(key.columns()));
    }
  }

  private final Comparison comparison;
  private final Attribution attribution;
  private final Map<String, Set<String>> passedOn = new HashMap<>();

  KeyDoubts(Comparison comparison, Attribution attribution) {
    this.comparison = comparison;
    this.attribution = attribution;
  }

  /** The ids of the edits that change the grain of a node, or of what it reads. */
  Set<String> changers(Change change) {
    return changers(change, parent -> true);
  }

  private Set<String> changers(Change change, Predicate<String> isRead) {
    Set<String> edits = new TreeSet<>(changesGrain(change) ? List.of(change.id()) : List.of());
    comparison.parents(change.id()).stream()
        .filter(isRead)
        .forEach(parent -> edits.addAll(passedOn(comparison.change(parent))));
    edits.retainAll(change.roots());
    return edits;
  }

  private boolean changesGrain(Change change) {
    return change.isEdit()
        && comparison.head.node(change.id()) != null
        && attribution.editOf(change).kind() == Code.GRAIN_CHANGE;
  }

  /** Whether a change of grain, here or upstream, shows in a node's own rows. */
  boolean carriesRepeats(Change change) {
    return !passedOn(change).isEmpty();
  }

  /** A DISTINCT or a grouping gives the same grain whatever it reads. */
  private Set<String> passedOn(Change change) {
    Set<String> edits = passedOn.get(change.id());
    if (edits == null) {
      passedOn.put(change.id(), Set.of());
      edits =
          change.isAffected()
              ? changers(
                  change, parent -> change.after().isEmpty() || change.passedOn().contains(parent))
              : Set.of();
      passedOn.put(change.id(), edits);
    }
    return edits;
  }

  /**
   * The analysis to judge a node's SQL by. After any edit that might repeat rows, {@code affected}
   * trusts no key test downstream. A finding needs more than "might", so it sets those tests aside
   * only where a grain is seen to change. Where no SQL was edited, what was found in it before is
   * not news.
   */
  Analysis analysis(Change change, Compiled now, int query) {
    Supplier<Analysis> doubting = () -> change.analyses().get(query);
    boolean sameSql =
        !change.roots().isEmpty()
            && change.roots().stream().allMatch(root -> comparison.change(root).own().isEmpty());
    return (!change.grainChanged() && !sameSql) || !changers(change).isEmpty()
        ? doubting.get()
        : now.queries().get(query).analysis().orElseGet(doubting);
  }

  /** The keys that both revisions state for a model, and that do not follow from its new SQL. */
  List<Doubted> doubted(Change change) {
    Compiled old = comparison.base.relation(change.id());
    Compiled now = comparison.head.relation(change.id());
    if (old == null
        || now == null
        || !change.isAffected()
        || change.broken()
        || change.before().isEmpty()
        || change.analyses().isEmpty()) {
      return List.of();
    }
    List<Doubted> doubted = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    for (Definition.Stated stated : now.definition().constraints()) {
      if (stated.constraint() instanceof Constraint.Unique key
          && seen.add(key.columns())
          && Collections.disjoint(key.columns(), change.total().removed())
          && !GrainChange.hasKey(analysis(change, now, 0).result(), key.columns())) {
        boolean wasProved = GrainChange.hasKey(change.grainBefore().result(), key.columns());
        if (wasProved
            || old.definition().constraints().stream()
                .anyMatch(
                    was ->
                        was.constraint() instanceof Constraint.Unique same
                            && same.columns().equals(key.columns()))) {
          doubted.add(new Doubted(change, key, stated.location(), wasProved));
        }
      }
    }
    return doubted;
  }

  /**
   * The keys that rows repeated in a model would break: its own, then those of the readers that
   * pass its rows on.
   */
  List<Doubted> downstream(Change edit) {
    Set<String> carrying = new HashSet<>(Set.of(edit.id()));
    List<Doubted> keys = new ArrayList<>(doubted(edit));
    for (Change change : comparison.changes()) {
      if (change.roots().contains(edit.id())
          && !Collections.disjoint(comparison.parents(change.id()), carrying)
          && !Collections.disjoint(change.passedOn(), carrying)
          && carrying.add(change.id())) {
        keys.addAll(doubted(change));
      }
    }
    return keys;
  }

  /** The same, as evidence. */
  List<Intent> relyingOn(Change edit) {
    return downstream(edit).stream().map(key -> key.intent(edit)).toList();
  }
}
