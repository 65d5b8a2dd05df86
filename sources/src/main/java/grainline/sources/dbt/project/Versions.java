package grainline.sources.dbt.project;

import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The versions of a model, each with the properties that it inherits and overrides. */
final class Versions {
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

  private static boolean isHigher(String number, String other) {
    try {
      return Double.parseDouble(number) > Double.parseDouble(other);
    } catch (NumberFormatException notNumbers) {
      return number.compareTo(other) > 0;
    }
  }

  private static Yaml merge(Yaml entry, Yaml version) {
    Map<String, Yaml> merged = new LinkedHashMap<>(entry.entries());
    merged.remove("versions");
    merged.putAll(version.entries());
    Map<String, Yaml> config = new LinkedHashMap<>(entry.get("config").entries());
    config.putAll(version.get("config").entries());
    merged.put("config", new Yaml(Yaml.Kind.MAP, "", version.line(), List.of(), config));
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
