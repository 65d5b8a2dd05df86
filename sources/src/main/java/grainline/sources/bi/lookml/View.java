package grainline.sources.bi.lookml;

import grainline.graph.NodeType;
import grainline.sources.LinkContext;
import grainline.sources.bi.Draft;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One form of a view, with its fields by every name that they go by. */
final class View {
  private static final List<String> TIMEFRAMES =
      List.of(
          "raw",
          "time",
          "date",
          "week",
          "month",
          "quarter",
          "year",
          "hour",
          "minute",
          "second",
          "millisecond",
          "microsecond",
          "time_of_day",
          "hour_of_day",
          "day_of_week",
          "day_of_week_index",
          "day_of_month",
          "day_of_year",
          "week_of_year",
          "month_num",
          "month_name",
          "quarter_of_year",
          "fiscal_month_num",
          "fiscal_quarter",
          "fiscal_quarter_of_year",
          "fiscal_year");
  private static final List<String> INTERVALS =
      List.of("second", "minute", "hour", "day", "week", "month", "quarter", "year");

  final Entry entry;

  /** What its ids are made from, after their type. */
  final String path;

  /** Whether it extends or refines something that is not in the workspace. */
  final boolean partial;

  final List<Field> fields = new ArrayList<>();

  /** The relations that it may read, once it is linked. */
  final List<LinkContext.Match> tables = new ArrayList<>();

  private final Map<String, Field> byName = new HashMap<>();

  /**
   * A field. For a dimension group, {@code frame} is the timeframe or interval that was asked for.
   */
  record Field(View view, Entry entry, String frame) {
    boolean isMeasure() {
      return entry.key().equals("measure");
    }

    String name() {
      boolean clash =
          entry.key().equals("dimension_group") && view.byName.containsKey(entry.value());
      return entry.value() + (clash ? "_group" : "");
    }

    String id() {
      return Draft.id(isMeasure() ? NodeType.METRIC : NodeType.FIELD, view.path, name());
    }

    String type() {
      return entry.text("type");
    }

    /** The names of the fields that a dimension group makes, each with its frame. */
    Map<String, String> members(boolean implied) {
      Map<String, String> members = new LinkedHashMap<>();
      if (entry.key().equals("dimension_group")) {
        boolean duration = type().equals("duration");
        List<String> listed = entry.items(duration ? "intervals" : "timeframes");
        for (String each :
            listed.isEmpty() && implied ? (duration ? INTERVALS : TIMEFRAMES) : listed) {
          members.put(
              duration
                  ? each + "s_" + entry.value()
                  : entry.value() + (each.equals("yesno") ? "" : "_" + each),
              each);
        }
      }
      return members;
    }
  }

  View(Entry entry, String path, boolean partial) {
    this.entry = entry;
    this.path = path;
    this.partial = partial;
    for (Entry child : entry.children()) {
      if (Entry.FIELDS.contains(child.key())) {
        Field field = new Field(this, child, "");
        fields.add(field);
        if (!child.key().equals("dimension_group")) {
          byName.put(child.value(), field);
        }
        field
            .members(true)
            .forEach((name, frame) -> byName.putIfAbsent(name, new Field(this, child, frame)));
        child.items("alias").forEach(alias -> byName.putIfAbsent(alias, field));
      }
    }
  }

  String name() {
    return entry.value();
  }

  String id() {
    return Draft.id(NodeType.DATASET, path);
  }

  Optional<Field> field(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  Optional<Field> primaryKey() {
    return fields.stream()
        .filter(field -> field.entry().text("primary_key").equals("yes"))
        .findFirst();
  }

  /** The one relation that it reads, or "". */
  String table() {
    return tables.size() == 1 ? tables.getFirst().id() : "";
  }

  /** What a derived table is made from, if that is a query of an explore. */
  Optional<Entry> exploreSource() {
    return entry.child("derived_table").flatMap(table -> table.child("explore_source"));
  }
}
