package grainline.sources.dbt.project;

import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The versions of a model, each with the properties that it inherits and overrides. */
public final class Versions {
  /** One version, and the names that its file may have. */
  record Version(
      String model,
      String number,
      boolean latest,
      List<String> stems,
      Resource.Properties properties) {}

  private Versions() {}

  static List<Version> of(String model, String file, Yaml entry) {
    String highest = "";
    for (Yaml version : entry.get("versions").items()) {
      String number = version.get("v").text();
      highest = isHigher(number, highest) ? number : highest;
    }
    String latest = entry.get("latest_version").textOr(highest);
    List<Version> versions = new ArrayList<>();
    for (Yaml version : entry.get("versions").items()) {
      String number = version.get("v").text();
      String stem = version.get("defined_in").textOr(model + "_v" + number);
      versions.add(
          new Version(
              model,
              number,
              number.equals(latest),
              number.equals(latest) && !version.has("defined_in")
                  ? List.of(stem, model)
                  : List.of(stem),
              new Resource.Properties(file, merge(entry, version))));
    }
    // A version that names its file wins over the latest, which may go by the model's own name.
    versions.sort(Comparator.comparing(version -> !version.latest()));
    return versions;
  }

  public static boolean isHigher(String number, String other) {
    try {
      return Double.parseDouble(number) > Double.parseDouble(other);
    } catch (NumberFormatException notNumbers) {
      return number.compareTo(other) > 0;
    }
  }

  /** As in dbt, mappings merge at any depth, and the version's items go before the model's. */
  private static Yaml deepMerge(Yaml model, Yaml version) {
    if (version.isList() && model.isList()) {
      List<Yaml> items = Stream.concat(version.items().stream(), model.items().stream()).toList();
      return new Yaml(Yaml.Kind.LIST, "", version.line(), items, Map.of());
    }
    if (!version.isMap()) {
      return version;
    }
    Map<String, Yaml> entries = new LinkedHashMap<>(model.entries());
    version.entries().forEach((key, value) -> entries.merge(key, value, Versions::deepMerge));
    return new Yaml(Yaml.Kind.MAP, "", version.line(), List.of(), entries);
  }

  private static Yaml merge(Yaml entry, Yaml version) {
    Map<String, Yaml> merged = new LinkedHashMap<>(entry.entries());
    merged.remove("versions");
    merged.putAll(version.entries());
    merged.put(
        "config",
        deepMerge(
            entry.get("config"), version.get("config").or(Yaml.of(Map.of(), version.line()))));
    Yaml choice =
        version.get("columns").items().stream()
            .filter(item -> !item.has("name"))
            .findFirst()
            .orElse(Yaml.ABSENT);
    boolean all = !choice.get("include").isList();
    Map<String, Yaml> columns = new LinkedHashMap<>();
    for (Yaml column : entry.get("columns").items()) {
      String name = column.get("name").text();
      if (all
          ? !choice.get("exclude").texts().contains(name)
          : choice.get("include").texts().contains(name)) {
        columns.put(name, column);
      }
    }
    for (Yaml column : version.get("columns").items()) {
      if (column.has("name")) {
        columns.put(column.get("name").text(), column);
      }
    }
    merged.put(
        "columns",
        new Yaml(Yaml.Kind.LIST, "", version.line(), List.copyOf(columns.values()), Map.of()));
    return new Yaml(Yaml.Kind.MAP, "", version.line(), List.of(), merged);
  }
}
