package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The dashboards and Looks of a Looker instance, by its API 4.0. */
final class Looker {
  private static final String API = "/api/4.0";

  private final JsonClient client;
  private final Set<String> refused = new TreeSet<>();

  private Looker(JsonClient client) {
    this.client = client;
  }

  static Map<String, List<?>> pull(JsonClient client, Credentials credentials) {
    String secret = credentials.require("LOOKERSDK_CLIENT_SECRET");
    Yaml login =
        client
            .conceal(secret)
            .form(
                API + "/login",
                Map.of(
                    "client_id",
                    credentials.require("LOOKERSDK_CLIENT_ID"),
                    "client_secret",
                    secret));
    if (login.get("access_token").isNull()) {
      throw new ServiceException(
          "Looker gave no access token. Check that the address is that of its API.", 0);
    }
    Looker looker =
        new Looker(client.authorize("Authorization", "token ", login.get("access_token").text()));
    return looker.content();
  }

  private Map<String, List<?>> content() {
    Map<String, List<?>> lists = new TreeMap<>();
    // The first search has no dashboards that are defined in LookML.
    List<Yaml> listed = new ArrayList<>(search("/dashboards/search?deleted=false&fields=id"));
    listed.addAll(search("/dashboards/lookml/search?fields=id"));
    lists.put(
        "dashboards",
        listed.stream()
            .map(each -> get("/dashboards/", each.get("id")))
            .filter(Yaml::isMap)
            .map(this::dashboard)
            .toList());
    lists.put(
        "looks",
        search("/looks/search?deleted=false&fields=id,title,user_name,query_id,query").stream()
            .map(this::tile)
            .toList());
    if (!refused.isEmpty()) {
      if (lists.values().stream().allMatch(List::isEmpty)) {
        throw new ServiceException(
            "Looker refused to show any dashboard or Look. Give the API's user see_user_dashboards, see_lookml_dashboards and see_looks.",
            403);
      }
      lists.put(Service.REFUSED, List.copyOf(refused));
    }
    return lists;
  }

  /** A search that is not found is one that this Looker does not have, or hides from the user. */
  private List<Yaml> search(String path) {
    return Pages.byOffset(
        offset ->
            ask(path + "&sorts=id&limit=" + Pages.SIZE + "&offset=" + offset, Set.of(403, 404)));
  }

  /** One thing by its id. It may have been deleted since it was listed. */
  private Yaml get(String folder, Yaml id) {
    return ask(folder + JsonClient.encode(id.text()), Set.of(403));
  }

  /** A reply, or nothing. What the user may not see is noted, and does not lose the rest. */
  private Yaml ask(String path, Set<Integer> refusals) {
    try {
      return client.get(API + path);
    } catch (ServiceException e) {
      if (refusals.contains(e.status())) {
        refused.add(path.replaceFirst("\\?.*", ""));
      } else if (e.status() != 404) {
        throw e;
      }
      return Yaml.ABSENT;
    }
  }

  private Map<String, Object> dashboard(Yaml dashboard) {
    Map<String, Object> kept = Pages.keep(dashboard, "id", "title", "description", "user_name");
    kept.put(
        "dashboard_elements",
        dashboard.get("dashboard_elements").items().stream().map(this::tile).toList());
    return kept;
  }

  private Map<String, Object> tile(Yaml tile) {
    Map<String, Object> kept =
        Pages.keep(tile, "id", "title", "user_name", "query_id", "look_id", "merge_result_id");
    kept.putIfAbsent("title", tile.get("look").get("title"));
    kept.put(
        "result_maker",
        Pages.keep(
            tile.get("result_maker"),
            "filterables",
            "query_id",
            "merge_result_id",
            "sql_query_id"));
    Yaml query =
        tile.get("query")
            .or(tile.get("look").get("query"))
            .or(tile.get("result_maker").get("query"));
    Yaml merged = tile.get("merge_result_id").or(tile.get("result_maker").get("merge_result_id"));
    Yaml id =
        tile.get("query_id")
            .or(tile.get("look").get("query_id"))
            .or(tile.get("result_maker").get("query_id"));
    if (!merged.isNull()) {
      Yaml merge = get("/merge_queries/", merged);
      kept.put(
          "merged_queries",
          merge.get("source_queries").items().stream()
              .map(source -> query(Yaml.ABSENT, source.get("query_id")))
              .toList());
    } else if (query.isMap() || !id.isNull()) {
      kept.put("query", query(query, id));
    }
    return kept;
  }

  private Map<String, Object> query(Yaml given, Yaml id) {
    Yaml query = given.isMap() ? given : get("/queries/", id);
    return Pages.keep(
        query,
        "model",
        "view",
        "fields",
        "pivots",
        "sorts",
        "filters",
        "filter_expression",
        "dynamic_fields");
  }
}
