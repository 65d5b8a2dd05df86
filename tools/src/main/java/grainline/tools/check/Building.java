package grainline.tools.check;

import grainline.compiler.Compiled;
import grainline.graph.Node;
import grainline.graph.NodeType;
import grainline.sources.snapshot.Digest;
import grainline.sql.schema.Constraint;
import grainline.tools.answer.Phrases;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to how a table is built, which alters its rows although its SQL may be the same.
 *
 * @param summary what changes, to follow the table's name
 */
record Building(String kind, String summary, String help) {
  private static final List<String> OF_GRAIN =
      List.of("unique_key", "incremental_strategy", "strategy");
  private static final List<String> OF_HISTORY =
      List.of(
          "check_cols",
          "updated_at",
          "hard_deletes",
          "invalidate_hard_deletes",
          "dbt_valid_to_current",
          "merge_update_columns",
          "merge_exclude_columns",
          "incremental_predicates",
          "lookback");
  private static final String REBUILD =
      "rows that are already there were kept by the old rule; rebuild it in full if they should follow the new one";

  /** The first such change between two versions of a table, or null. */
  static @Nullable Building between(Compiled old, Compiled now) {
    Node was = old.definition().node();
    Node is = now.definition().node();
    if (old.queries().isEmpty() || now.queries().isEmpty()) {
      return null;
    }
    if (is.type() == NodeType.SNAPSHOT || (isIncremental(was) && isIncremental(is))) {
      for (String setting : Stream.concat(OF_GRAIN.stream(), OF_HISTORY.stream()).toList()) {
        if (!value(was, setting).equals(value(is, setting))) {
          return new Building(
              OF_GRAIN.contains(setting) && !keepsGrain(was, is)
                  ? "grain_change"
                  : "population_change",
              changes(setting, was, is),
              REBUILD);
        }
      }
    }
    if (appendsAll(now) && !appendsAll(old)) {
      return appending("now");
    }
    if (isIncremental(was) && isIncremental(is) && old.queries().size() != now.queries().size()) {
      return new Building(
          "population_change",
          now.queries().size() > 1
              ? "now runs other SQL on incremental runs than on a full build"
              : "no longer has SQL of its own for incremental runs",
          "make sure that late rows and updates still arrive as its readers expect");
    }
    return value(was, "hooks").equals(value(is, "hooks"))
        ? null
        : new Building(
            "population_change",
            was.attribute("hooks").isEmpty()
                ? "now has a hook that writes to it: " + hooks(is)
                : is.attribute("hooks").isEmpty()
                    ? "no longer has the hook that wrote to it: " + hooks(was)
                    : "has a different hook that writes to it",
            "read the hook: its SQL is compared as text");
  }

  /** Runs find the rows to replace by their key, so other values in it keep other rows. */
  static @Nullable Building rekeyed(Compiled old, Compiled now, Set<String> changed) {
    Node is = now.definition().node();
    boolean stored =
        is.type() == NodeType.SNAPSHOT
            || (isIncremental(old.definition().node()) && isIncremental(is));
    List<String> key = stored && !changed.isEmpty() ? value(is, "unique_key") : List.of();
    return changed.stream().noneMatch(column -> key.contains(column.toLowerCase(Locale.ROOT)))
        ? null
        : new Building(
            "population_change",
            "has other values in its unique_key "
                + is.attribute("unique_key")
                + ", so a run may not find the stored rows that it should replace",
            "rebuild it in full along with this change");
  }

  /** What is wrong with how a new model is built, or null. */
  static @Nullable Building ofNew(Compiled model) {
    return appendsAll(model) ? appending("is incremental and") : null;
  }

  private static Building appending(String lead) {
    return new Building(
        "grain_change",
        lead + " adds all of its rows again on every run",
        "give it a unique_key, or choose the new rows under is_incremental()");
  }

  private static String hooks(Node node) {
    return Phrases.brief(node.attribute("hooks").replaceAll("\\s+", " "), 140);
  }

  /** A seed's file no longer keeps a key that a test promises. */
  static Building repeating(Constraint.Unique key) {
    return new Building(
        "grain_change",
        "now has several rows for one "
            + Phrases.and(key.columns())
            + ", against the "
            + key.reason(),
        "remove the repeated rows");
  }

  /** Rows are replaced by a key that they had before, or that is the first. No more can repeat. */
  private static boolean keepsGrain(Node was, Node is) {
    boolean replaces =
        !is.attribute("unique_key").isEmpty()
            && Set.of("", "merge", "delete+insert").contains(is.attribute("incremental_strategy"));
    return isIncremental(is)
        && replaces
        && (was.attribute("unique_key").isEmpty()
            || value(was, "unique_key").equals(value(is, "unique_key")));
  }

  static boolean isIncremental(Node node) {
    return node.attribute("materialized").startsWith("incremental");
  }

  /** With no key to merge on and no rows chosen, these strategies insert everything each time. */
  private static boolean appendsAll(Compiled relation) {
    Node node = relation.definition().node();
    String strategy = node.attribute("incremental_strategy");
    return node.attribute("materialized").equals("incremental")
        && relation.queries().size() == 1
        && (strategy.equals("append")
            || (node.attribute("unique_key").isEmpty()
                && Set.of("", "merge", "delete+insert").contains(strategy)));
  }

  /** Layout, the case of names and the order of a list mean nothing. */
  private static List<String> value(Node node, String setting) {
    String text = node.attribute(setting).replaceAll("\\s+", "");
    return text.contains("'")
        ? List.of(text)
        : Stream.of(text.toLowerCase(Locale.ROOT).split(",", -1)).sorted().toList();
  }

  private static String changes(String setting, Node was, Node is) {
    return "changes its "
        + setting
        + " from '"
        + was.attribute(setting)
        + "' to '"
        + is.attribute(setting)
        + "'";
  }

  /** Tells two changes apart in a fingerprint. */
  String hash(Node now) {
    return Digest.of(summary, value(now, "hooks").toString());
  }
}
