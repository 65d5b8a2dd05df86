package grainline.sources.bi.metabase;

import grainline.core.Location;
import grainline.core.Owner;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one file of Metabase holds. An export names a table or a field by its path, and the API by a
 * number, which {@code names} may explain.
 *
 * @param names the schema and name of {@code table 7}, and those and the column of {@code field 9}
 * @param parts what {@code segment KEY}, {@code measure KEY} and {@code snippet NAME} stand for
 */
record Saved(
    List<Saved.Card> cards,
    List<Saved.Dashboard> dashboards,
    Map<String, List<String>> names,
    Map<String, Yaml> parts) {
  /** A saved question, model or metric. */
  record Card(
      String key,
      String name,
      String type,
      String description,
      Owner creator,
      Yaml query,
      Location at) {}

  /** {@code filters} has the mappings of its parameters. */
  record Dashboard(
      String key,
      String name,
      String description,
      Owner creator,
      List<String> cards,
      List<Yaml> filters,
      Location at) {}

  static Saved parse(Yaml file, String path) {
    Saved saved = new Saved(new ArrayList<>(), new ArrayList<>(), new TreeMap<>(), new TreeMap<>());
    saved.add(file, path);
    return saved;
  }

  private void add(Yaml value, String path) {
    if (value.get("archived").flagOr(false)) {
      return;
    }
    // An export refers to things by their entity ids, and has no others.
    String key = value.get("id").or(value.get("entity_id")).text();
    Location at = new Location(path, value.get("name").line());
    String model =
        value.get("serdes/meta").items().reversed().stream()
            .findFirst()
            .map(step -> step.get("model").text())
            .orElse("");
    if (model.equals("Segment") || model.equals("Measure")) {
      parts.put(model.toLowerCase(Locale.ROOT) + " " + key, value.get("definition"));
    } else if (model.equals("NativeQuerySnippet")) {
      parts.put("snippet " + value.get("name").text().strip(), value.get("content"));
    } else if (value.get("dataset_query").isMap() && !key.isEmpty()) {
      cards.add(
          new Card(
              key,
              value.get("name").text(),
              value.get("type").textOr("question"),
              value.get("description").text(),
              creator(value),
              value.get("dataset_query"),
              at));
    } else if (value.has("dashcards") || value.has("ordered_cards")) {
      List<String> shown = new ArrayList<>();
      List<Yaml> filters = new ArrayList<>();
      for (Yaml tile : value.get("dashcards").or(value.get("ordered_cards")).items()) {
        shown.addAll(tile.get("card_id").texts());
        tile.get("series")
            .items()
            .forEach(series -> shown.add(series.get("card_id").or(series.get("id")).text()));
        filters.add(tile.get("parameter_mappings"));
        add(tile.get("card"), path);
        add(tile.get("series"), path);
      }
      dashboards.add(
          new Dashboard(
              key,
              value.get("name").text(),
              value.get("description").text(),
              creator(value),
              shown,
              filters,
              at));
    } else if (value.has("db_id") && value.has("schema")) {
      List<String> table = List.of(value.get("schema").text(), value.get("name").text());
      names.put("table " + key, table);
      for (Yaml field : value.get("fields").items()) {
        names.put(
            "field " + field.get("id").text(),
            List.of(table.getFirst(), table.getLast(), field.get("name").text()));
      }
    } else {
      value.items().forEach(item -> add(item, path));
      Stream.of("tables", "data")
          .map(value::get)
          .filter(Yaml::isList)
          .forEach(list -> add(list, path));
    }
  }

  private static Owner creator(Yaml value) {
    String email =
        value
            .get("creator")
            .get("email")
            .textOr(
                value.get("creator_id").text().contains("@") ? value.get("creator_id").text() : "");
    return new Owner(value.get("creator").get("common_name").textOr(email), email, "Metabase");
  }
}
