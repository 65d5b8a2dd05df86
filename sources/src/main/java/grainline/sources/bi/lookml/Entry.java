package grainline.sources.bi.lookml;

import grainline.core.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One parameter of LookML.
 *
 * @param key "" for an item of a list
 * @param value its text, or the name of its block
 * @param children what its block or list holds
 */
record Entry(String key, String value, Location at, List<Entry> children) {
  static final Set<String> FIELDS =
      Set.of("dimension", "dimension_group", "measure", "filter", "parameter");

  /** Parameters that add to those of what is extended or refined, where all others replace. */
  private static final Set<String> ADDITIVE =
      Set.of("filters", "allowed_value", "access_filter", "bind_filters", "extends");

  private static final Set<String> MERGED =
      Set.of("join", "derived_table", "explore_source", "column", "derived_column", "set");

  Optional<Entry> child(String wanted) {
    for (int i = children.size() - 1; i >= 0; i--) {
      if (children.get(i).key.equals(wanted)) {
        return Optional.of(children.get(i));
      }
    }
    return Optional.empty();
  }

  List<Entry> all(String wanted) {
    return children.stream().filter(child -> child.key.equals(wanted)).toList();
  }

  /** A parameter's text, or "". */
  String text(String wanted) {
    return child(wanted).map(Entry::value).orElse("");
  }

  /** The items of every list with this key. */
  List<String> items(String wanted) {
    return all(wanted).stream().flatMap(list -> list.children.stream()).map(Entry::value).toList();
  }

  /** Each filter as an entry of a field's name and an expression, in either way of writing it. */
  List<Entry> filters() {
    List<Entry> filters = new ArrayList<>();
    for (Entry list : all("filters")) {
      boolean block = list.child("field").isPresent() && list.child("value").isPresent();
      filters.addAll(
          block
              ? List.of(new Entry(list.text("field"), list.text("value"), list.at, List.of()))
              : list.children);
    }
    return filters;
  }

  Entry without(String unwanted) {
    return new Entry(
        key, value, at, children.stream().filter(child -> !child.key.equals(unwanted)).toList());
  }

  /** This block with another laid over it, as by {@code extends} or a refinement. */
  Entry under(Entry over) {
    Map<String, Entry> merged = new LinkedHashMap<>();
    for (Entry child : children) {
      merged.put(child.slot(merged.size()), child);
    }
    for (Entry child : over.children) {
      merged.merge(
          child.slot(merged.size()),
          child,
          (old, now) ->
              old.key.equals(now.key) && (FIELDS.contains(now.key) || MERGED.contains(now.key))
                  ? old.under(now)
                  : now);
    }
    if (over.child("sql_table_name").isPresent() && over.child("derived_table").isEmpty()) {
      merged.remove("derived_table ");
    } else if (over.child("derived_table").isPresent()) {
      merged.remove("sql_table_name");
    }
    return new Entry(over.key, over.value, over.at, List.copyOf(merged.values()));
  }

  private String slot(int position) {
    if (ADDITIVE.contains(key)) {
      return key + position;
    }
    if (FIELDS.contains(key)) {
      return (key.equals("dimension_group") ? "group " : "field ") + value;
    }
    return MERGED.contains(key) ? key + " " + value : key;
  }
}
