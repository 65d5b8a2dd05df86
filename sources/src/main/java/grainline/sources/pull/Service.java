package grainline.sources.pull;

import grainline.io.http.JsonClient;
import grainline.io.json.Json;
import grainline.io.yaml.Yaml;
import grainline.sources.FileKind;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The services that can be asked. Every call only reads. */
public enum Service {
  LOOKER("Looker", FileKind.LOOKER_REPLY),
  AIRFLOW("Airflow", FileKind.AIRFLOW_REPLY),
  FIVETRAN("Fivetran", FileKind.FIVETRAN),
  MLFLOW("MLflow", FileKind.MLFLOW);

  /** The list, and its count, of what a service would not show. It is absent if there is none. */
  public static final String REFUSED = "refused";

  private final String title;
  private final FileKind kind;

  Service(String title, FileKind kind) {
    this.title = title;
    this.kind = kind;
  }

  public String title() {
    return title;
  }

  /** The text of the file that is saved, and how many of each thing it holds. */
  public record Pulled(String json, Map<String, Integer> counts) {}

  /**
   * Throws {@link ServiceException}. Airflow and MLflow are asked for the runs of the last {@code
   * days}.
   */
  public Pulled pull(
      String url,
      Function<String, @Nullable String> environment,
      int days,
      JsonClient.Patience patience) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Instant since = now.minus(Duration.ofDays(days));
    Credentials credentials = new Credentials(title, environment);
    JsonClient client =
        new JsonClient(title, url.replaceFirst("(/api)?/(v\\d|\\d\\.\\d)/?$", ""), patience);
    Map<String, List<?>> lists =
        new TreeMap<>(
            switch (this) {
              case LOOKER -> Looker.pull(client, credentials);
              case AIRFLOW -> Airflow.pull(client, credentials, since);
              case FIVETRAN -> fivetran(client, credentials);
              case MLFLOW -> Mlflow.pull(client, credentials, since);
            });
    Map<String, Object> file = new LinkedHashMap<>();
    file.put(FileKind.MARK, kind.name());
    file.put("fetched_at", now.toString());
    file.putAll(lists);
    Map<String, Integer> counts = new TreeMap<>();
    lists.forEach((name, list) -> counts.put(name, list.size()));
    return new Pulled(Json.indented(file), counts);
  }

  private static Map<String, List<?>> fivetran(JsonClient client, Credentials credentials) {
    Credentials.basic(
        client,
        credentials.require("FIVETRAN_API_KEY"),
        credentials.require("FIVETRAN_API_SECRET"));
    List<Map<String, Object>> connections = new ArrayList<>();
    for (Yaml each :
        Pages.byToken(
            cursor ->
                client
                    .get(
                        "/v1/connections?limit="
                            + Pages.SIZE
                            + (cursor.isEmpty() ? "" : "&cursor=" + JsonClient.encode(cursor)))
                    .get("data"),
            "items",
            "next_cursor")) {
      Map<String, Object> kept =
          Pages.keep(each, "id", "service", "schema", "paused", "succeeded_at", "failed_at");
      kept.put(
          "schemas",
          Pages.unlessGone(
                  client,
                  "/v1/connections/" + JsonClient.encode(each.get("id").text()) + "/schemas")
              .get("data")
              .get("schemas"));
      connections.add(kept);
    }
    return Map.of("connections", connections);
  }
}
