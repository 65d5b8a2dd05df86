package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.http.ServiceException;
import grainline.io.yaml.Yaml;
import java.util.List;
import java.util.Map;

/** The dashboards and Looks of a Looker instance, by its API 4.0. */
final class Looker {
  private static final String API = "/api/4.0";

  private final JsonClient client;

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
    return Map.of(
        "dashboards",
            looker.search("dashboards", "id").stream()
                .map(
                    each ->
                        Pages.unlessGone(
                            client,
                            API + "/dashboards/" + JsonClient.encode(each.get("id").text())))
                .filter(Yaml::isMap)
                .map(looker::dashboard)
                .toList(),
        "looks",
            looker.search("looks", "id,title,user_name,query_id,query").stream()
                .map(looker::tile)
                .toList());
  }

  private List<Yaml> search(String what, String fields) {
    return Pages.byOffset(
        offset ->
            client.get(
                API
                    + "/"
                    + what
                    + "/search?deleted=false&sorts=id&fields="
                    + fields
                    + "&limit="
                    + Pages.SIZE
                    + "&offset="
                    + offset));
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
        Pages.keep(tile, "id", "title", "user_name", "query_id", "merge_result_id");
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
    if (!tile.get("merge_result_id").isNull()) {
      Yaml merge =
          Pages.unlessGone(
              client,
              API + "/merge_queries/" + JsonClient.encode(tile.get("merge_result_id").text()));
      kept.put(
          "merged_queries",
          merge.get("source_queries").items().stream()
              .map(source -> query(Yaml.ABSENT, source))
              .toList());
    } else if (query.isMap() || !tile.get("query_id").isNull()) {
      kept.put("query", query(query, tile));
    }
    return kept;
  }

  private Map<String, Object> query(Yaml given, Yaml holder) {
    Yaml query =
        given.isMap()
            ? given
            : Pages.unlessGone(
                client, API + "/queries/" + JsonClient.encode(holder.get("query_id").text()));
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
