package grainline.sources.bi.lookml;

import grainline.sources.bi.FieldSql;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the parameters of a block that decide a value, leaving out those that only present it. */
final class Written {
  private static final Set<String> MEANING =
      Set.of(
          "type",
          "filters",
          "field",
          "value",
          "case",
          "when",
          "else",
          "tiers",
          "style",
          "percentile",
          "datatype",
          "convert_tz",
          "list_field",
          "direction",
          "approximate",
          "approximate_threshold",
          "expression",
          "default_value",
          "relationship",
          "foreign_key",
          "from",
          "view_name",
          "always_filter",
          "conditionally_filter",
          "unless",
          "access_filter",
          "user_attribute",
          "always_join",
          "required_joins",
          "symmetric_aggregates",
          "column",
          "derived_column",
          "limit",
          "outer_only",
          "expression_custom_filter");

  static final Set<String> FILTERS = Set.of("filters");

  /** The parameters of a field that its SQL does not show. */
  static final Set<String> SETTINGS =
      Set.of(
          "convert_tz", "datatype", "direction", "style", "approximate", "approximate_threshold");

  private Written() {}

  /** Some of a block's parameters. */
  static Stream<String> parts(Entry block, Set<String> keys, LookmlFiles files) {
    return block.children().stream()
        .filter(child -> keys.contains(child.key()))
        .map(child -> child.key() + ": " + value(child, files))
        .sorted();
  }

  /** In an order of its own, so that moving a line changes nothing. */
  static String of(Entry block, LookmlFiles files) {
    Stream<String> parts =
        block.children().stream()
            .filter(
                child ->
                    MEANING.contains(child.key())
                        || child.key().startsWith("sql")
                        || (block.key().equals("when") && child.key().equals("label")))
            .map(child -> child.key() + ": " + value(child, files));
    return (block.key().equals("case") ? parts : parts.sorted()).collect(Collectors.joining("; "));
  }

  private static String value(Entry entry, LookmlFiles files) {
    if (entry.children().isEmpty()) {
      return FieldSql.tidy(files.resolve(entry.value(), entry.at().file()));
    }
    if (entry.key().equals("filters") || entry.children().getFirst().key().isEmpty()) {
      List<Entry> items =
          entry.key().equals("filters")
              ? new Entry("", "", entry.at(), List.of(entry)).filters()
              : entry.children();
      return items.stream()
          .map(item -> (item.key().isEmpty() ? "" : item.key() + ": ") + item.value())
          .sorted()
          .collect(Collectors.joining(", ", "[", "]"));
    }
    return (entry.value() + " {" + of(entry, files) + "}").strip();
  }
}
