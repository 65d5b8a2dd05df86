package grainline.sources.bi.lookml;

import grainline.io.json.Json;
import grainline.io.yaml.Yaml;
import grainline.sources.BadFileException;
import grainline.sources.pull.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The dashboards and Looks of one file: LookML dashboards, or a reply of Looker's API. {@code
 * refused} counts what Looker would not show to a pull.
 */
record Content(
    List<Content.Dashboard> dashboards, List<Content.Tile> looks, String asOf, int refused) {
  private static final Pattern FIELD =
      Pattern.compile(
          "(?:\\$\\{\\s*|\"(?:based_on|field)\"\\s*:\\s*\")(\\w+\\.\\w+)|\"(\\w+\\.\\w+)\"\\s*:");

  /** {@code key} is its name in LookML, or its id. */
  record Dashboard(
      String key,
      String name,
      String title,
      String description,
      String owner,
      List<String> parents,
      List<Tile> tiles,
      int line) {}

  /** {@code opaque} says that it shows a merged result whose queries are not in the file. */
  record Tile(
      String key, String title, String owner, List<Query> queries, boolean opaque, int line) {}

  /** {@code filters} has each filtered field with its expression. */
  record Query(
      String model,
      String explore,
      List<String> fields,
      Map<String, String> filters,
      String limit,
      int line) {}

  static Content ofLookml(Yaml file) throws BadFileException {
    if (!file.isList() && !file.isNull()) {
      throw new BadFileException("expected a list that starts with `- dashboard:`", file.line());
    }
    List<Dashboard> dashboards = new ArrayList<>();
    for (Yaml each : file.items()) {
      String name = each.get("dashboard").text();
      if (!name.isEmpty()) {
        dashboards.add(
            new Dashboard(
                name,
                name,
                each.get("title").text(),
                each.get("description").text(),
                "",
                each.get("extends").texts(),
                tiles(each.get("elements")),
                each.line()));
      }
    }
    return new Content(dashboards, List.of(), "", 0);
  }

  /**
   * Without a reply's copies of the LookML dashboards that have these names. Their ids are {@code
   * model::name}.
   */
  Content without(Set<String> inLookml) {
    return new Content(
        dashboards.stream()
            .filter(
                each ->
                    !each.key().contains("::")
                        || !inLookml.contains(each.key().replaceFirst(".*::", "")))
            .toList(),
        looks,
        asOf,
        refused);
  }

  /** One dashboard or Look, a list of them, or what {@code pull} saves. */
  static Content ofReply(Yaml reply) {
    List<Yaml> items = new ArrayList<>(reply.isList() ? reply.items() : List.of(reply));
    items.addAll(reply.get("dashboards").items());
    items.addAll(reply.get("looks").items());
    List<Dashboard> dashboards = new ArrayList<>();
    List<Tile> looks = new ArrayList<>();
    for (Yaml each : items) {
      String id = each.get("id").text();
      if (each.get("deleted").flagOr(false)) {
        continue;
      }
      if (each.has("dashboard_elements")) {
        String title = each.get("title").textOr(id);
        dashboards.add(
            new Dashboard(
                id,
                title,
                "",
                each.get("description").text(),
                owner(each),
                List.of(),
                tiles(each.get("dashboard_elements")),
                each.line()));
      } else if (each.has("query") || each.has("query_id")) {
        looks.add(tile(each, id));
      }
    }
    return new Content(
        dashboards,
        looks,
        reply.get("fetched_at").text(),
        reply.get(Service.REFUSED).items().size());
  }

  private static String owner(Yaml content) {
    return content.get("user_name").or(content.get("user").get("display_name")).text();
  }

  private static List<Tile> tiles(Yaml elements) {
    List<Tile> tiles = new ArrayList<>();
    for (Yaml element : elements.items()) {
      Tile tile =
          tile(
              element,
              element
                  .get("name")
                  .or(element.get("id"))
                  .or(element.get("title"))
                  .textOr("tile_" + (tiles.size() + 1)));
      if (tile.opaque() || !tile.queries().isEmpty()) {
        tiles.add(tile);
      }
    }
    return tiles;
  }

  private static Tile tile(Yaml element, String key) {
    Map<String, String> listened = new TreeMap<>();
    element
        .get("listen")
        .entries()
        .forEach((filter, field) -> listened.put(field.text(), "as the dashboard's " + filter));
    for (Yaml filterable : element.get("result_maker").get("filterables").items()) {
      filterable
          .get("listen")
          .items()
          .forEach(
              listen ->
                  listened.put(
                      listen.get("field").text(),
                      "as the dashboard's " + listen.get("dashboard_filter_name").text()));
    }
    List<Yaml> written = new ArrayList<>(element.get("merged_queries").items());
    written.add(
        element
            .get("query")
            .or(element.get("look").get("query"))
            .or(element.get("result_maker").get("query"))
            .or(element));
    List<Query> queries =
        written.stream()
            .filter(query -> query.has("explore") || query.has("view"))
            .map(query -> query(query, written.size() == 1 ? listened : Map.of()))
            .toList();
    boolean opaque =
        queries.size() < element.get("merged_queries").items().size()
            || (queries.isEmpty()
                && Stream.of("merge_result_id", "query_id", "look_id", "sql_query_id")
                    .anyMatch(
                        id -> !element.get(id).or(element.get("result_maker").get(id)).isNull()));
    return new Tile(
        key,
        element.get("title").or(element.get("look").get("title")).textOr(key),
        owner(element),
        queries,
        opaque,
        element.line());
  }

  private static Query query(Yaml query, Map<String, String> listened) {
    Set<String> fields = new TreeSet<>();
    for (String key : List.of("fields", "dimensions", "measures", "pivots", "sorts")) {
      query.get(key).texts().forEach(field -> fields.add(field.replaceFirst("\\s.*", "")));
    }
    Yaml custom = query.get("dynamic_fields");
    fields.addAll(named(custom.isScalar() ? custom.text() : Json.write(custom)));
    Map<String, String> filters = new TreeMap<>(listened);
    query
        .get("filters")
        .entries()
        .forEach((field, value) -> filters.put(field, String.join(",", value.texts())));
    named(query.get("filter_expression").text())
        .forEach(
            field ->
                filters.merge(
                    field,
                    query.get("filter_expression").text(),
                    (old, now) -> old + " and " + now));
    // A name with no view before it is that of a custom field or a table calculation.
    fields.removeIf(field -> !field.contains("."));
    filters.keySet().removeIf(field -> !field.contains("."));
    return new Query(
        query.get("model").text(),
        query.get("explore").or(query.get("view")).text(),
        List.copyOf(fields),
        filters,
        query.get("limit").text(),
        query.line());
  }

  private static List<String> named(String text) {
    return FIELD
        .matcher(text)
        .results()
        .map(found -> found.group(found.group(1) == null ? 2 : 1))
        .toList();
  }
}
