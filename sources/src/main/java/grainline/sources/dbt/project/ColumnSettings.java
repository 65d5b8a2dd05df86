package grainline.sources.dbt.project;

import grainline.jinja.value.Printer;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Settles the private values in the settings that name columns. A value shows if the resource's own
 * code or list of columns holds each name in it, and else stays a symbol, which names no column.
 */
final class ColumnSettings {
  private static final List<String> KEYS =
      List.of(
          "unique_key",
          "check_cols",
          "updated_at",
          "event_time",
          "partition_by",
          "partitioned_by",
          "cluster_by",
          "clustered_by",
          "liquid_clustered_by",
          "zorder",
          "sort",
          "dist",
          "merge_update_columns",
          "merge_exclude_columns");

  private final Project project;
  private final Resource resource;

  ColumnSettings(Project project, Resource resource) {
    this.project = project;
    this.resource = resource;
  }

  void settle() {
    for (String key : KEYS) {
      Object value = resource.config().get(key);
      if (project.variables().symbols().occurIn(Printer.text(value))) {
        resource.config().apply(Map.of(key, settled(value)));
      }
    }
  }

  private Object settled(Object value) {
    return switch (value) {
      case Collection<?> items -> items.stream().map(this::settled).collect(Collectors.toList());
      case Map<?, ?> map -> {
        Map<Object, Object> copy = new LinkedHashMap<>();
        map.forEach((key, item) -> copy.put(key, settled(item)));
        yield copy;
      }
      case String text -> project.variables().columns(resource.uniqueId(), text, this::areOwn);
      default -> value;
    };
  }

  private boolean areOwn(String names) {
    String inline = resource.inlineCode();
    String code =
        inline != null
            ? inline
            : resource.kind() == Resource.Kind.SEED
                ? ""
                : project.inputs().text(resource.location().file());
    Set<String> own = new HashSet<>(words(code, "[^\\p{L}\\p{N}_$]+"));
    resource
        .properties()
        .yaml()
        .get("columns")
        .items()
        .forEach(column -> own.add(column.get("name").text().toLowerCase(Locale.ROOT)));
    return own.containsAll(words(names.strip(), "\\s*,\\s*"));
  }

  private static List<String> words(String text, String between) {
    return List.of(text.toLowerCase(Locale.ROOT).split(between, -1));
  }
}
