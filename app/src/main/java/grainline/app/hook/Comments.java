package grainline.app.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import grainline.io.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Our one comment on a pull request, known by the marker that it starts with. */
final class Comments {
  private static final int PAGE = 100;

  private final String api;
  private final String issues;
  private final int number;
  private final String token;
  private final String marker;

  Comments(String api, String repository, int number, String token, String marker) {
    this.api = api;
    this.issues = api + "/repos/" + repository + "/issues/";
    this.number = number;
    this.token = token;
    this.marker = marker;
  }

  /** Updates the comment. If there is none, it is made only with {@code create}. */
  void put(String text, boolean create) throws IOException {
    String body = marker + text;
    try (HttpClient http = HttpClient.newHttpClient()) {
      JsonNode ours = find(http);
      if (ours == null && create) {
        send(http, "POST", issues + number + "/comments", body);
      } else if (ours != null && !ours.path("body").asText().strip().equals(body.strip())) {
        send(http, "PATCH", issues + "comments/" + ours.path("id").asLong(), body);
      }
    }
  }

  private @Nullable JsonNode find(HttpClient http) throws IOException {
    for (int page = 1; ; page++) {
      JsonNode comments =
          send(http, "GET", issues + number + "/comments?per_page=" + PAGE + "&page=" + page, null);
      for (JsonNode comment : comments) {
        if (comment.path("body").asText().startsWith(marker)
            && isOurs(http, comment.path("user"))) {
          return comment;
        }
      }
      if (comments.size() < PAGE) {
        return null;
      }
    }
  }

  /**
   * A person may have pasted the marker. A job's own token is a bot's, and has no user to ask for.
   */
  private boolean isOurs(HttpClient http, JsonNode author) {
    try {
      return author.path("type").asText().equals("Bot")
          || send(http, "GET", api + "/user", null).path("login").equals(author.path("login"));
    } catch (IOException e) {
      return false;
    }
  }

  private JsonNode send(HttpClient http, String method, String url, @Nullable String body)
      throws IOException {
    try {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(Duration.ofSeconds(30))
              .header("Authorization", "Bearer " + token)
              .header("Accept", "application/vnd.github+json")
              .header("Content-Type", "application/json")
              .header("X-GitHub-Api-Version", "2022-11-28")
              .method(
                  method,
                  body == null
                      ? HttpRequest.BodyPublishers.noBody()
                      : HttpRequest.BodyPublishers.ofString(Json.write(Map.of("body", body))))
              .build();
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() / 100 != 2) {
        throw new IOException("GitHub answered " + response.statusCode());
      }
      return new ObjectMapper().readTree(response.body());
    } catch (IllegalArgumentException e) {
      // Its message would quote the header, and so the token.
      throw new IOException("the token or GITHUB_API_URL is malformed");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }
}
